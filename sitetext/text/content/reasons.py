"""Gives each block of a page the reason why it goes, if it does."""

from collections.abc import Iterator
from itertools import repeat

from sitetext.settings.declared import Cleaning
from sitetext.text.content.choice import main_content
from sitetext.text.content.model import shipped_model
from sitetext.text.html.blocks import (
    FALLBACK,
    HIDDEN,
    KEPT,
    REMOVED,
    SELECTED,
    UNSEEN,
    Block,
    Layout,
)

NOT_MAIN_CONTENT = "not main content (a `keep` selector keeps it; see also MAIN_CONTENT_ONLY)"
HIDDEN_TEXT = "hidden, or part of a control (a `keep` selector keeps it)"
NOT_SELECTED = "outside the `content` selector (a `keep` selector keeps it)"
REMOVED_TEXT = "matches a `remove` selector"

_PROSE_LENGTH = 60
# Less than this in noscript is a plea to turn scripts on, not the page.
_LEAST_FALLBACK_PROSE = 400
_UNSEEN_TO_SEEN = 5


def judge(layout: Layout, rules: Cleaning) -> Iterator[tuple[Block, str, float]]:
    """Each block in order, why it is not content (or ""), and its chance of being content."""
    reasons = _reasons_by_state(layout, bool(rules.content))
    states = [layout.boxes[block.box].state for block in layout.blocks]
    candidates = [b for b, state in zip(layout.blocks, states, strict=True) if not reasons[state]]
    choose = rules.main_content_only and not rules.content and len(layout.boxes) > 1
    chosen: Iterator[tuple[bool, float]] = repeat((True, 1.0))
    if choose:
        chosen = zip(*main_content(layout, candidates, shipped_model()), strict=True)
    for block, state in zip(layout.blocks, states, strict=True):
        if reasons[state]:
            yield block, reasons[state], 0.0
        else:
            is_kept, chance = next(chosen)
            if state & KEPT:  # the model saw it too, so that its choice of the rest stays the same
                is_kept, chance = True, 1.0
            yield block, "" if is_kept else NOT_MAIN_CONTENT, chance


def shown_blocks(layout: Layout) -> list[Block]:
    """What a reader sees, menus included."""
    unseen = unseen_states(layout)
    return [block for block in layout.blocks if not layout.boxes[block.box].state & unseen]


def unseen_states(layout: Layout) -> int:
    """The states that hide a block on this page.

    Where nearly all prose is hidden or in noscript, a script would have shown it.
    """
    prose = dict.fromkeys((0, HIDDEN, FALLBACK, UNSEEN), 0)
    for block in layout.blocks:
        length = len(block.text) - block.linked
        if length >= _PROSE_LENGTH:
            prose[layout.boxes[block.box].state & UNSEEN] += length
    seen = prose[0]
    if prose[FALLBACK] > max(_LEAST_FALLBACK_PROSE, _UNSEEN_TO_SEEN * seen):
        return HIDDEN
    if prose[HIDDEN] > max(_LEAST_FALLBACK_PROSE, 2 * _UNSEEN_TO_SEEN * seen):
        return FALLBACK
    return UNSEEN


def _reasons_by_state(layout: Layout, has_selector: bool) -> dict[int, str]:
    unseen = unseen_states(layout)
    return {
        state: _reason(state, unseen, has_selector) for state in {box.state for box in layout.boxes}
    }


def _reason(state: int, unseen: int, has_selector: bool) -> str:
    if state & REMOVED:
        return REMOVED_TEXT
    if has_selector and not state & (SELECTED | KEPT):
        return NOT_SELECTED
    if state & unseen:
        return HIDDEN_TEXT
    return ""
