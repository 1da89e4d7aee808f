"""Crawls real sites on loopback, beside Scrapy with trafilatura. Usage: speed.py [HTML_FOLDER...]

With no folder, it takes two sites from Debian's packages. They and the peer are kept in .bench/.
"""

import json
import re
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import median
from urllib.parse import unquote

import lxml.html
import trustme
from measure import PROJECT, crawl, measure
from serve import serving

CACHE = PROJECT / ".bench"
PACKAGES = {"postgresql-doc-15": "postgresql-doc-15/html", "python3.11-doc": "python3.11/html"}
RUNS = 3


def debian_site(package: str) -> Path:
    unpacked = CACHE / package
    if not unpacked.exists():
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run(["apt-get", "download", package], cwd=folder, check=True)
            subprocess.run(["dpkg", "-x", next(Path(folder).glob("*.deb")), unpacked], check=True)
    return unpacked / "usr/share/doc" / PACKAGES[package]


def peer_python() -> Path:
    python = CACHE / "peer/bin/python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", CACHE / "peer"], check=True)
    subprocess.run([python, "-m", "pip", "install", "-q", "scrapy", "trafilatura"], check=True)
    return python


def runs_of_four_words(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", re.sub("[\u00ad\u200b]", "", text).casefold())
    return {tuple(words[at : at + 4]) for at in range(len(words) - 3)}


def long_prose(files: set[Path]) -> set[tuple[str, ...]]:
    """Paragraphs of 100 characters or more that are under 30% links."""
    prose: set[tuple[str, ...]] = set()
    for file in files:
        for block in lxml.html.parse(file).xpath("//p | //div[@class='para']"):
            text = block.text_content()
            linked = sum(len(link.text_content()) for link in block.iter("a"))
            if len(text) >= 100 and linked < 0.3 * len(text):
                prose |= runs_of_four_words(text)
    return prose


def read_page(site: Path, served: set[Path], path: str) -> bytes | None:
    file = site / unquote(path).lstrip("/")
    if file.suffix != ".html" or not file.is_file():
        return None
    served.add(file)
    return file.read_bytes()


def over_tls(site: Path, scratch: Path) -> float:
    authority, ca_file = trustme.CA(), str(scratch / "ca.pem")
    authority.cert_pem.write_to_path(ca_file)
    with serving(partial(read_page, site, set()), authority) as address:
        start = f"{address}/index.html"
        costs = [crawl(scratch / f"tls{run}", start, CA_FILE=ca_file) for run in range(RUNS)]
    return median(cost.cpu_seconds for cost in costs)


def compare(site: Path, python: Path, scratch: Path) -> None:
    served: set[Path] = set()
    with serving(partial(read_page, site, served)) as address:
        start, peer_output = f"{address}/index.html", scratch / "peer.jsonl"
        firsts = [crawl(scratch / str(run), start) for run in range(RUNS)]
        rerun = median(crawl(scratch / str(run), start).cpu_seconds for run in range(RUNS))
        peer = measure([python, PROJECT / "benchmarks/peer_spider.py", start, peer_output], {})
    cpu, prose = median(cost.cpu_seconds for cost in firsts), long_prose(served)
    peer_text = " ".join(json.loads(line)["text"] for line in peer_output.read_bytes().splitlines())
    kept, peer_kept = (
        len(prose & runs_of_four_words(text)) / len(prose)
        for text in ((scratch / "0/data/data.txt").read_text("utf-8"), peer_text)
    )
    peak = max(cost.peak_mb for cost in firsts)
    print(f"{site.parent.name}, {len(served)} pages: {peer.cpu_seconds / cpu:.1f} times less CPU")
    print(f"  sitetext {cpu:5.1f} s, {peak:3.0f} MB, prose kept {kept:.3f}, rerun {rerun:.1f} s")
    print(f"           {over_tls(site, scratch):5.1f} s over TLS with gzip")
    print(
        f"  peer     {peer.cpu_seconds:5.1f} s, {peer.peak_mb:3.0f} MB, prose kept {peer_kept:.3f}"
    )


def main() -> None:
    CACHE.mkdir(exist_ok=True)
    sites = [Path(folder).resolve() for folder in sys.argv[1:]] or map(debian_site, PACKAGES)
    python = peer_python()
    for site in sites:
        with tempfile.TemporaryDirectory() as scratch:
            compare(site, python, Path(scratch))


if __name__ == "__main__":
    main()
