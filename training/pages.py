"""Labelled pages, and what their labels say about each block."""

import base64
import json
import lzma
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise
from pathlib import Path
from typing import Any

from sitetext.base.urls import suffixes
from sitetext.text.content.reasons import shown_blocks
from sitetext.text.html.blocks import Block, Layout, without_code_edges
from sitetext.text.html.decode import decode
from sitetext.text.html.layout import read_html
from sitetext.text.scrub.characters import visible

_SUFFIXES = suffixes()
RUN = 4  # texts are compared by their runs of this many words
_SNIPPET_WORDS = 10.0  # what a block that holds a snippet counts for


@dataclass
class Page:
    """A labelled page, read as the crawler reads it."""

    benchmark: str
    id: str
    url: str  # in the benchmark of whole sites, that of the site
    language: str
    site: str
    is_article: bool
    layout: Layout
    blocks: list[Block]
    words: list[list[str]]  # of each block
    text: str | None  # the wanted text; a page without it has snippets instead
    wanted: list[str]
    unwanted: list[str]

    @property
    def key(self) -> tuple[str, str]:
        return self.id, self.url


def words_of(text: str) -> list[str]:
    words = re.findall(r"\w+", without_code_edges(visible(text)).casefold())
    return list(map(sys.intern, words))


def runs_of(words: Sequence[str]) -> list[tuple[str, ...]]:
    return list(zip(*(words[n:] for n in range(RUN)), strict=False))


def read_pages(folders: Iterable[Path]) -> Iterator[Page]:
    """The rows of each NAME[-anything].jsonl.xz in the folders; NAME is their benchmark."""
    for folder in folders:
        for file in sorted(folder.glob("*.jsonl.xz")):
            with lzma.open(file) as lines:
                for line in lines:
                    yield _page_of(re.split(r"[-.]", file.name)[0], json.loads(line))


def labels(page: Page) -> tuple[list[float], list[float]]:
    """For each block: how much of it is content, and for how many words it counts."""
    if page.text is None:
        return _from_snippets(page)
    return content_shares(page.words, page.text), [float(len(words)) for words in page.words]


def content_shares(blocks: Sequence[Sequence[str]], text: str) -> list[float]:
    """The share of each block's words that the text has.

    Words that are wanted once and found twice count where they match for longest: in the article,
    not in its teaser or its pull quote.
    """
    stream = [word for words in blocks for word in words]
    runs, wanted = runs_of(stream), Counter(runs_of(words_of(text)))
    matches = groupby(range(len(runs)), lambda start: runs[start] in wanted)
    stretches = [list(starts) for is_wanted, starts in matches if is_wanted]
    credit = [0] * len(stream)
    for starts in sorted(stretches, key=len, reverse=True):
        for start in starts:
            if wanted[runs[start]]:
                wanted[runs[start]] -= 1
                credit[start : start + RUN] = [1] * RUN
    spans = pairwise(accumulate(map(len, blocks), initial=0))
    return [sum(credit[start:end]) / max(end - start, 1) for start, end in spans]


def _page_of(benchmark: str, row: dict[str, Any]) -> Page:
    url, text, body = row["url"] or "", row.get("text"), base64.b64decode(row["html_base64"])
    is_utf8 = body.decode("utf-8", "ignore").encode() == body  # the real header is lost
    content_type = "text/html; charset=utf-8" if is_utf8 else "text/html"
    layout, _ = read_html(decode(body, content_type, url, None)[1])
    blocks = shown_blocks(layout)
    wanted, unwanted = (
        [phrase for snippet in row.get(key, ()) if (phrase := " ".join(words_of(snippet)))]
        for key in ("with", "without")
    )
    return Page(
        benchmark=benchmark,
        id=row["id"],
        url=url,
        language=row.get("lang", ""),
        site=str(_SUFFIXES(url).domain or row["id"]),
        is_article=text is not None and row.get("type", "article") == "article",
        layout=layout,
        blocks=blocks,
        words=[words_of(block.text) for block in blocks],
        text=text,
        wanted=wanted,
        unwanted=unwanted,
    )


def _from_snippets(page: Page) -> tuple[list[float], list[float]]:
    texts = [" ".join(words) for words in page.words]
    targets, weights = [0.0] * len(texts), [0.0] * len(texts)
    for target, phrases in (0.0, page.unwanted), (1.0, page.wanted):
        for phrase in phrases:
            holders = [n for n, text in enumerate(texts) if phrase in text]
            if len(holders) == 1 or not target:  # any one copy of a wanted phrase would do
                for n in holders:
                    targets[n], weights[n] = target, _SNIPPET_WORDS
    return targets, weights
