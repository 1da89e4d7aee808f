"""Labelled pages, and what their labels say about each block."""

import base64
import json
import lzma
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

from sitetext.base.urls import suffixes
from sitetext.text.content.reasons import shown_blocks
from sitetext.text.html.blocks import Block, Layout, without_code_edges
from sitetext.text.html.decode import decode
from sitetext.text.html.layout import read_html
from sitetext.text.scrub.characters import visible

RUN = 4  # texts are compared by their runs of this many words
_HEAVIEST_BLOCK = 0.1  # of a page's weight
_LEAST_PAGE_WORDS = 100


@dataclass
class Page:
    benchmark: str
    site: str
    layout: Layout
    blocks: list[Block]
    words: list[list[str]]  # of each block
    text: str | None  # the wanted text; a page without it has snippets instead
    wanted: list[str]
    unwanted: list[str]


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", without_code_edges(visible(text)).casefold())


def runs_of(words: Sequence[str]) -> list[tuple[str, ...]]:
    return list(zip(*(words[n:] for n in range(RUN)), strict=False))


def read_pages(folder: Path) -> Iterator[Page]:
    """The rows of each NAME[-anything].jsonl.xz in the folder; NAME is their benchmark."""
    for file in sorted(folder.glob("*.jsonl.xz")):
        with lzma.open(file) as lines:
            for line in lines:
                yield _page(re.split(r"[-.]", file.name)[0], json.loads(line))


def labels(page: Page) -> tuple[list[float], list[float]]:
    """For each block: how much of it is content, and how much it matters."""
    return _from_snippets(page) if page.text is None else _from_text(page, page.text)


def _page(benchmark: str, row: dict[str, Any]) -> Page:
    body = base64.b64decode(row["html_base64"])
    is_utf8 = body.decode("utf-8", "ignore").encode() == body  # the real header is lost
    url = row["url"] or ""
    layout, _ = read_html(decode(body, "", url, "utf-8" if is_utf8 else None)[1])
    blocks = shown_blocks(layout)
    wanted, unwanted = (
        [phrase for snippet in row.get(key, ()) if (phrase := " ".join(words_of(snippet)))]
        for key in ("with", "without")
    )
    site = suffixes()(url).domain or row["id"]
    words = [words_of(block.text) for block in blocks]
    return Page(benchmark, site, layout, blocks, words, row.get("text"), wanted, unwanted)


def _from_text(page: Page, text: str) -> tuple[list[float], list[float]]:
    stream = [word for words in page.words for word in words]
    runs = runs_of(stream)
    wanted, present = Counter(runs_of(words_of(text))), Counter(runs)
    credit = [0.0] * len(stream)
    for start, run in enumerate(runs):
        if run in wanted:  # a run that is wanted once and found twice is half right in each place
            share = min(1.0, wanted[run] / present[run])
            credit[start : start + RUN] = [max(c, share) for c in credit[start : start + RUN]]
    spans = list(pairwise(accumulate(map(len, page.words), initial=0)))
    total = max(sum(credit), _LEAST_PAGE_WORDS)
    return (
        [sum(credit[start:end]) / max(end - start, 1) for start, end in spans],
        [min((end - start) / total, _HEAVIEST_BLOCK) for start, end in spans],
    )


def _from_snippets(page: Page) -> tuple[list[float], list[float]]:
    texts = [" ".join(words) for words in page.words]
    targets, weights = [0.0] * len(texts), [0.0] * len(texts)
    for target, phrases in (0.0, page.unwanted), (1.0, page.wanted):
        for phrase in phrases:
            holders = [n for n, text in enumerate(texts) if phrase in text]
            if len(holders) == 1 or not target:  # any one copy of a wanted phrase would do
                for n in holders:
                    targets[n], weights[n] = target, _HEAVIEST_BLOCK
    return targets, weights
