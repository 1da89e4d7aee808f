"""How the cost grows with a site and with a config, on made-up pages under a 40-link menu."""

import subprocess
import tempfile
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from measure import CRAWLER, configure, crawl, run_config, whole
from serve import serving


def make_page(size: int, path: str) -> bytes | None:
    if not path[1:].isdigit():
        return None
    number = int(path[1:])
    targets = [*range(40), *range(10 * number + 1, 10 * number + 11), number * 4421 % size]
    menu = "".join(f'<li><a href="/{n}">Part {n}</a></li>' for n in targets if n < size)
    text = "".join(
        f"<p>On day {number}, crossing {n} was late, because the ferryman waited for the baker's "
        "cart, and then for the wind to drop. Nobody on board seemed to mind.</p>"
        for n in range(10)
    )
    return f"<nav><ul>{menu}</ul></nav><main>{text}</main>".encode()


def one_site(size: int, folder: Path) -> None:
    with serving(partial(make_page, size)) as address:
        cost = crawl(folder, f"{address}/0", EVERY_HOURS=24)
        (folder / "data/data.txt").unlink()
        not_due = crawl(folder, f"{address}/0", EVERY_HOURS=24)
    pages = (folder / "data/data.txt").read_bytes().count(b"\n") // 10
    each = 1000 * cost.cpu_seconds / size
    print(f"{pages} of {size} pages: {each:.2f} ms of CPU each, {cost.peak_mb:.0f} MB")
    print(f"  to write data.txt again while it is not due: {not_due}")


def resume(killed_at: int, folder: Path) -> None:
    asked_at: list[float] = []

    def page_at(path: str) -> bytes | None:
        asked_at.append(time.monotonic())
        if len(asked_at) >= killed_at:
            process.kill()
        return make_page(2 * killed_at, path)

    with serving(page_at) as address:
        variables = configure(folder, {"SITES": [whole(f"{address}/0")]})
        for _ in range(2):
            began = time.monotonic()
            with subprocess.Popen(CRAWLER, env=variables) as process:
                process.wait()
    print(f"killed at {killed_at} pages: the next request after {asked_at[-1] - began:.1f} s")


def many_sites(count: int, folder: Path) -> None:
    with ExitStack() as servers:
        addresses = [servers.enter_context(serving(partial(make_page, 50))) for _ in range(count)]
        cost = run_config(folder, {"SITES": [whole(f"{address}/0") for address in addresses]})
    print(
        f"sites of 50 pages, {count} in one config: {cost.cpu_seconds:.2f} s, {cost.peak_mb:.0f} MB"
    )


def main() -> None:
    for bench, sizes in (
        (one_site, [2_000, 20_000]),
        (resume, [20_000]),
        (many_sites, [1, 10, 100]),
    ):
        for size in sizes:
            with tempfile.TemporaryDirectory() as folder:
                bench(size, Path(folder))


if __name__ == "__main__":
    main()
