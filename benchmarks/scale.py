"""The cost of a page on made-up sites of 2,000 and 20,000 pages, each under a 40-link menu."""

import tempfile
from functools import partial
from pathlib import Path

from measure import crawl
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


def main() -> None:
    for size in (2_000, 20_000):
        with serving(partial(make_page, size)) as address, tempfile.TemporaryDirectory() as folder:
            cost = crawl(Path(folder), f"{address}/0")
            lines = Path(folder, "data/data.txt").read_bytes().count(b"\n")
        each = 1000 * cost.cpu_seconds / size
        print(f"{lines // 10} of {size} pages: {each:.2f} ms of CPU each, {cost.peak_mb:.0f} MB")


if __name__ == "__main__":
    main()
