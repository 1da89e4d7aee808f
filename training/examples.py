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
    benchmarks = Counter(page.benchmark for page in pages)
    sites = Counter(page.site for page in pages)
    for page in pages:
        if page.blocks:
            weight = min(1.0, _PAGES_OF_A_SITE / sites[page.site]) ** 0.5
            yield from _variants(page, weight / benchmarks[page.benchmark] ** _BENCHMARK_BALANCE)


def _variants(page: Page, weight: float) -> Iterator[Example]:
    """The page, then the cases that are rare in the labelled pages and common on the web."""
    layout, blocks = page.layout, page.blocks
    targets, words = map(np.array, labels(page))
    weights = weight * _shares(targets, words)
    yield Example(page.site, layout, blocks, targets, weights)

    dice = random.Random(f"{page.site} {layout.title}")
    if dice.random() < _UNNAMED_SHARE:  # old and generated markup has no telling names
        unnamed = replace(layout, boxes=[Box(b.tag, b.parent, b.state) for b in layout.boxes])
        yield Example(page.site, unnamed, blocks, targets, _UNNAMED_WEIGHT * weights)

    content, limit = np.cumsum(targets * words), dice.uniform(*_SHORT_ARTICLE_WORDS)
    if page.is_article and content[-1] > 1.5 * limit:  # a brief, outweighed by comments and teasers
        cut, end = np.searchsorted(content, [limit, content[-1]])
        left = [number for number in range(len(blocks)) if not cut < number <= end]
        weights = _SHORTENED_WEIGHT * weight * _shares(targets[left], words[left])
        yield Example(page.site, layout, [blocks[n] for n in left], targets[left], weights)


def _shares(targets: Array, words: Array) -> Array:
    """What each block does to its page's F1, roughly."""
    shares = np.minimum(words / max(targets @ words, _LEAST_PAGE_WORDS), _HEAVIEST_BLOCK)
    return shares / (1 + shares @ (1 - targets) / _JUNK_THAT_HALVES)
