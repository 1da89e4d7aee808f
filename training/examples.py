"""What the model is fitted on: the labelled pages, and harder variants of them."""

import random
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from sitetext.text.html.blocks import Block, Box, Layout
from training.pages import Page, labels

Array = NDArray[np.float64]

_HEAVIEST_BLOCK = 0.1  # of a page's content
_LEAST_PAGE_WORDS = 100
_JUNK_THAT_HALVES = 4  # a page with this many times more junk than content counts for half
_PAGES_OF_A_SITE = 3  # further pages of a site teach less and less
_BENCHMARK_BALANCE = 0.2  # 0 counts all pages alike, 1 all benchmarks
_SHORT_ARTICLE_WORDS = (60, 250)
_SHORTENED_WEIGHT = 0.5
_UNNAMED_SHARE, _UNNAMED_WEIGHT = 0.4, 0.3
_BARE_BRIEF_SHARE, _BARE_BRIEF_WEIGHT = 0.5, 0.6
_LEAST_COPY = 70  # characters


@dataclass
class Example:
    """A page's blocks, each with how much of it is content and how much it matters."""

    site: str
    layout: Layout
    blocks: list[Block]
    targets: Array
    weights: Array


def fold_of(site: str, folds: int) -> int:
    """All pages of a site fall in one fold."""
    return zlib.crc32(site.encode()) % folds


def examples_of(pages: Sequence[Page]) -> Iterator[Example]:
    """A page that is in several benchmarks counts in the first."""
    firsts = {page.key: page for page in reversed(pages)}
    pages = [page for page in pages if firsts[page.key] is page]
    benchmarks = Counter(page.benchmark for page in pages)
    sites = Counter(page.site for page in pages)
    for page in pages:
        if page.blocks:
            weight = min(1.0, _PAGES_OF_A_SITE / sites[page.site]) ** 0.5
            yield from _variants(page, weight / benchmarks[page.benchmark] ** _BENCHMARK_BALANCE)


def _brief_of(page: Page, dice: random.Random) -> list[int] | None:
    """The numbers of the blocks that are left when a long article is cut to a few sentences.

    Its comments and teasers then outweigh it.
    """
    content = np.cumsum(np.multiply(*labels(page)))
    limit = dice.uniform(*_SHORT_ARTICLE_WORDS)
    if not page.is_article or content[-1] <= 1.5 * limit:
        return None
    cut, end = np.searchsorted(content, [limit, content[-1]])
    return [number for number in range(len(page.blocks)) if not cut < number <= end]


def _unnamed(layout: Layout) -> Layout:
    """Old and generated markup has no telling names."""
    return replace(layout, boxes=[Box(box.tag, box.parent, box.state) for box in layout.boxes])


def _variants(page: Page, weight: float) -> Iterator[Example]:
    """The page, then the cases that are rare in the labelled pages and common on the web."""
    layout, blocks = page.layout, page.blocks
    targets, words = map(np.array, labels(page))
    words[_unlabelled_copies(blocks, targets)] = 0
    weights = weight * _shares(targets, words)
    yield Example(page.site, layout, blocks, targets, weights)

    dice = random.Random(f"{page.site} {layout.title}")
    if dice.random() < _UNNAMED_SHARE:
        yield Example(page.site, _unnamed(layout), blocks, targets, _UNNAMED_WEIGHT * weights)

    if left := _brief_of(page, dice):
        blocks, targets = [blocks[number] for number in left], targets[left]
        weights = _SHORTENED_WEIGHT * weight * _shares(targets, words[left])
        yield Example(page.site, layout, blocks, targets, weights)
        if dice.random() < _BARE_BRIEF_SHARE:
            bare = replace(_unnamed(layout), description="", page_type="")
            yield Example(page.site, bare, blocks, targets, _BARE_BRIEF_WEIGHT * weights)


def _unlabelled_copies(blocks: Sequence[Block], targets: Array) -> list[int]:
    """Any one copy of a wanted paragraph would do, and composing drops the others."""
    wanted = {block.text for block, target in zip(blocks, targets, strict=True) if target > 0.5}
    return [
        number
        for number, block in enumerate(blocks)
        if targets[number] <= 0.5 and len(block.text) >= _LEAST_COPY and block.text in wanted
    ]


def _shares(targets: Array, words: Array) -> Array:
    """What each block does to its page's F1, roughly."""
    shares = np.minimum(words / max(targets @ words, _LEAST_PAGE_WORDS), _HEAVIEST_BLOCK)
    return shares / (1 + shares @ (1 - targets) / _JUNK_THAT_HALVES)
