"""Which blocks are the page's own content: the model's chances, and two rules around them."""

from itertools import accumulate
from operator import mul

from sitetext.text.blocks import Block, Layout
from sitetext.text.features import Measures
from sitetext.text.frame import frame_of
from sitetext.text.model import Model

_CUTOFF_SHARE = 0.45
_BODY_SHARE = 0.85
_HINT_TOLERANCE = 0.2
_FAIR_CHANCE = 0.25


def main_content(layout: Layout, blocks: list[Block], model: Model) -> list[bool]:
    if not blocks:
        return []
    page = Measures(layout, blocks)
    hints = model.hints.columns(page)
    framed = frame_of(layout.boxes, blocks)
    chances = [
        0.0 if out else chance
        for chance, out in zip(model.chances(page, hints), framed, strict=True)
    ]
    cutoff = _cutoff(chances, page.lengths)
    kept = [chance >= cutoff for chance in chances]
    for number in _lost_prose(page, kept, chances, list(hints["worst_hint"])):
        kept[number] = not framed[number]
    return kept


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


def _lost_prose(
    page: Measures, kept: list[bool], chances: list[float], hints: list[float]
) -> list[int]:
    """Dropped prose inside the body: the smallest group that holds most of the kept prose.

    The model learnt from articles, where text far below the headline is comments. In a manual or
    a thread it is not, unless the elements around it are named worse than those of the body.
    """
    prose = list(map(mul, page.prose, kept))
    before = list(accumulate(prose, initial=0.0))
    if not (total := before[-1]):
        return []
    spans = page.outline.spans
    bodies = (
        range(*span) for span in spans if before[span[1]] - before[span[0]] >= _BODY_SHARE * total
    )
    worst_allowed = sum(map(mul, prose, hints)) / total - _HINT_TOLERANCE
    return [
        number
        for number in min(bodies, key=len)
        if page.prose[number] > prose[number]
        and (hints[number] >= worst_allowed or chances[number] >= _FAIR_CHANCE)
    ]
