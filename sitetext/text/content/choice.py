"""Which blocks are the page's own content: the model's choice, mended where it is known to err.

The model learnt from full pages, mostly articles, where text far below the headline is comments.
In a manual or a thread it is not, and a short page gives the model too little to go by. So the
body's prose, or a short page's plain text, stays unless its elements are named worse than the rest.
"""

from itertools import accumulate
from operator import mul
from typing import NamedTuple

from sitetext.text.content.features import Measures
from sitetext.text.content.frame import frame_of
from sitetext.text.content.model import Model
from sitetext.text.html.blocks import Block, Layout

_CUTOFF_SHARE = 0.42  # a little under half: losing prose is worse than keeping a stray line
_BODY_SHARE = 0.7
_MOST_OUTSIDE_BODY = 1500  # characters
_HINT_TOLERANCE = 0.2
_ANY_CHANCE, _FAIR_CHANCE = 1e-9, 0.2
_SHORT_PAGE_BLOCKS = 20
_LITTLE_PROSE = 1000  # characters
_MOST_MEASURED = 100_000  # blocks or boxes; measuring each takes about 0.5 KB of memory


class Choice(NamedTuple):
    """For each block: whether it is content, and the model's chance that it is."""

    kept: list[bool]
    chances: list[float]


def main_content(layout: Layout, blocks: list[Block], model: Model) -> Choice:
    if not blocks:
        return Choice([], [])
    if max(len(blocks), len(layout.boxes)) > _MOST_MEASURED:
        kept = [2 * block.linked < len(block.text) for block in blocks]
        return Choice(kept, list(map(float, kept)))
    page = Measures(layout, blocks)
    hints = model.hints.columns(page)
    chances = model.chances(page, hints)
    if len(blocks) <= _SHORT_PAGE_BLOCKS or sum(page.prose) < _LITTLE_PROSE:
        for number in frame_of(layout.boxes, blocks):
            chances[number] = 0.0
    cutoff = _cutoff(chances, page.lengths)
    kept = [chance >= cutoff for chance in chances]
    for number in _likely_prose(page, kept, chances, list(hints["worst_hint"])):
        kept[number] = True
    return Choice(kept, chances)


def _cutoff(chances: list[float], lengths: list[float]) -> float:
    """The choice with the best expected F1 takes the chances above half of that F1.

    So the cutoff sinks on a page where nothing looks like an article, and no page ends up empty.
    """
    expected = sum(map(mul, chances, lengths))
    found = taken = best = 0.0
    for chance, length in sorted(zip(chances, lengths, strict=True), reverse=True):
        found += chance * length
        taken += length
        f1 = 2 * found / (taken + expected)
        if f1 < best:
            break
        best = f1
    return _CUTOFF_SHARE * best


def _likely_prose(
    page: Measures, kept: list[bool], chances: list[float], hints: list[float]
) -> list[int]:
    prose = list(map(mul, page.prose, kept))
    if not any(prose):
        return []
    worst_allowed = sum(map(mul, prose, hints)) / sum(prose) - _HINT_TOLERANCE
    is_short = len(kept) <= _SHORT_PAGE_BLOCKS
    return [
        number
        for number in (_plain_text(page) if is_short else _prose_of_body(page, prose))
        if chances[number] >= (_ANY_CHANCE if hints[number] >= worst_allowed else _FAIR_CHANCE)
    ]


def _plain_text(page: Measures) -> list[int]:
    return [number for number, share in enumerate(page.link_shares) if share < 0.5]


def _prose_of_body(page: Measures, kept_prose: list[float]) -> list[int]:
    """The body is the smallest group that holds most of the kept prose."""
    before = list(accumulate(kept_prose, initial=0.0))
    # The longer the page, the more the model favours its first part.
    enough = before[-1] - min((1 - _BODY_SHARE) * before[-1], _MOST_OUTSIDE_BODY)
    bodies = (
        range(first, end)
        for first, end in page.outline.spans
        if before[end] - before[first] >= enough
    )
    return [number for number in min(bodies, key=len) if page.prose[number]]
