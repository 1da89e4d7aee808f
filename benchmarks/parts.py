"""The optional parts on made-up data. Usage: parts.py [matching] [indexing] [panel]"""

import random
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache, partial
from itertools import accumulate
from pathlib import Path
from statistics import median

import requests
from measure import run_config
from serve import serving

MAKES, MODELS, ITEMS, ITEMS_ON_A_PAGE = 200, 100, 10_000, 100
PANEL_PAGES = ["/", "/page?url=999", "/page?url={site}/page/7", "/source?url={site}/page/7"]
PANEL_PAGES += ["/failures", "/log?filter=99", "/moderation", "/moderation/decided", "/reports"]
PANEL_PAGES += ["/moderation/choices?loader=cars&field=make&parent=", "/reports/daily.csv"]
PANEL_PAGES += ["/words?word={word}", "/words/unknown", "/words/restore"]
PANEL_PAGES += ["/site?name={site}/page/0", "/site/text?name={site}/page/0&filter=nowhere"]
PANEL_PAGES += [f"/site/{tab}?name={{site}}/page/0" for tab in ("text", "pages", "changes", "host")]
PANEL_PAGES += ["/page?url=nowhere", "/words/unknown?filter=zz"]


@cache
def vocabulary() -> tuple[list[str], list[float]]:
    """Words with Romanian letters, and their running weights under Zipf's law."""
    chance = random.Random(0)
    syllables = [first + second for first in "bcdflmnprstvșț" for second in "aaeeiiouă"]
    words = ["".join(chance.choices(syllables, k=chance.randint(2, 4))) for _ in range(100_000)]
    return words, list(accumulate(1 / rank for rank in range(1, len(words) + 1)))


def make_text(number: int, paragraphs: int) -> list[str]:
    chance, (words, weights) = random.Random(number), vocabulary()
    sentences = (chance.choices(words, cum_weights=weights, k=20) for _ in range(paragraphs))
    return [" ".join(sentence).capitalize() + "." for sentence in sentences]


def make_page(pages: int, path: str) -> bytes | None:
    """A site of pages of 100 words, and a market in which a third of models are misspelt."""
    kind, _, digits = path[1:].partition("/")
    number, words = int(digits or 0), vocabulary()[0]
    if kind == "page":
        targets = range(10 * number + 1, min(10 * number + 11, pages))
        menu = "".join(f'<a href="/page/{target}">More</a>' for target in targets)
        return f"<nav>{menu}</nav><main><p>{'<p>'.join(make_text(number, 5))}</main>".encode()
    if kind == "list":
        items = range(number, min(number + ITEMS_ON_A_PAGE, ITEMS))
        links = "".join(f'<a class="item" href="/item/{item}">Car</a>' for item in items)
        return f'{links}<a rel="next" href="/list/{items.stop}">Next</a>'.encode()
    model = words[2 * number] + ("x" if number % 3 == 0 else "")
    return f"<b>Make {2 * number // MODELS}</b><i>{model}</i>".encode() if kind == "item" else None


def loader_settings(folder: Path, site: str) -> dict[str, object]:
    rows = (f"Make {n // MODELS},{vocabulary()[0][n]}\n" for n in range(MAKES * MODELS))
    (folder / "cars.csv").write_text("make,model\n" + "".join(rows), "utf-8")
    loader = {"name": "cars", "start": f"{site}/list/0", "next_page": "a[rel=next]"}
    loader |= {"item_links": "a.item", "category": "make", "catalogs": "cars.csv"}
    return {"LOADERS": [loader | {"fields": {"make": "b", "model": "i"}}]}


def word_settings(folder: Path) -> dict[str, object]:
    (folder / "words.txt").write_text("\n".join(vocabulary()[0][::2]), "utf-8")
    return {"WORDS": {"language": "ro", "dictionary": "words.txt"}}


def matching(folder: Path) -> None:
    with serving(partial(make_page, 0)) as site:
        settings = loader_settings(folder, site)
        print(f"{ITEMS} items fetched, read and matched: {run_config(folder, settings)}")
    with (folder / "cars.csv").open("a") as catalog:
        catalog.write("Another,Model\n")
    cost = run_config(folder, settings | {"OFFLINE": True})
    pending = (folder / "data/records/pending.csv").read_bytes().count(b"\n") - 1
    print(f"matched again with {MAKES * MODELS} catalogue rows, {pending} pending: {cost}")


def indexing(scratch: Path) -> None:
    for pages in (2_000, 20_000):
        folder = scratch / str(pages)
        with serving(partial(make_page, pages)) as site:
            settings = {"SITES": [(f"{site}/page/0", 99, True, 10**6)], "EVERY_HOURS": 24}
            run_config(folder, settings)
            settings |= word_settings(folder)
            print(f"{100 * pages} words indexed: {run_config(folder, settings)}")
            print(f"  a rerun with nothing new: {run_config(folder, settings)}")
            (folder / "data/words/restore/text.txt").write_text("\n".join(make_text(-1, 500)))
            print(f"  learning, and restoring 10000 words: {run_config(folder, settings)}")


def panel(folder: Path) -> None:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with serving(partial(make_page, 20_000)) as site:
        settings = loader_settings(folder, site) | word_settings(folder)
        settings |= {"SITES": [(f"{site}/page/0", 99, True, 10**6)]}
        run_config(folder, settings | {"PANEL_PASSWORD": "benchmark", "PANEL_PORT": port})
    command = [Path(sys.executable).with_name("sitetext-panel")]
    with subprocess.Popen(command, cwd=folder, env={}, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout and server.stdout.readline()  # it says where it listens
            time_pages(f"http://127.0.0.1:{port}", site)
        finally:
            server.terminate()


def time_pages(address: str, site: str) -> None:
    session = requests.Session()
    session.trust_env = False

    def post(path: str, **form: str) -> requests.Response:
        return session.post(address + path, form | {"token": token})

    home = session.post(f"{address}/sign-in", {"password": "benchmark"})
    token = re.findall(r'name="token" value="(.*?)"', home.text)[0]
    for path in PANEL_PAGES:
        url = address + path.format(site=site, word=vocabulary()[0][0])
        time_page(path, partial(session.get, url))
    text = "\n".join(make_text(-1, 25)).translate(str.maketrans("ășț", "ast"))
    time_page("restoring 500 words", partial(post, "/words/restore", text=text))


def time_page(name: str, ask: Callable[[], requests.Response]) -> None:
    times = []
    for _ in range(5):
        began = time.perf_counter()
        ask().raise_for_status()
        times.append(1000 * (time.perf_counter() - began))
    print(f"{median(times):4.0f} ms, at first {times[0]:4.0f} ms: {name}")


def main() -> None:
    parts = {part.__name__: part for part in (matching, indexing, panel)}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
