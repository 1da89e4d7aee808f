"""Which blocks are the page's own content."""

from sitetext.text.blocks import Block, Layout
from sitetext.text.features import Measures
from sitetext.text.model import Model

_CUTOFF_SHARE = 0.45


def main_content(layout: Layout, blocks: list[Block], model: Model) -> list[bool]:
    if not blocks:
        return []
    page = Measures(layout, blocks)
    chances = model.chances(page)
    cutoff = _cutoff(chances, page.lengths)
    return [chance >= cutoff for chance in chances]


def _cutoff(chances: list[float], lengths: list[float]) -> float:
    expected = sum([chance * length for chance, length in zip(chances, lengths, strict=True)])
    found = taken = best = 0.0
    for chance, length in sorted(zip(chances, lengths, strict=True), reverse=True):
        found += chance * length
        taken += length
        f1 = 2 * found / (taken + expected)
        if f1 < best:
            break
        best = f1
    return _CUTOFF_SHARE * best
