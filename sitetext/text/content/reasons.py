"""Gives each block of a page the reason why it goes, if it does."""

from collections.abc import Iterator

from sitetext.settings.declared import Cleaning
from sitetext.text.content.choice import main_content
from sitetext.text.content.model import shipped_model
from sitetext.text.html.blocks import KEPT, REMOVED, SELECTED, UNSEEN, Block, Layout

NOT_MAIN_CONTENT = "not main content (a `keep` selector keeps it; see also MAIN_CONTENT_ONLY)"
HIDDEN_TEXT = "hidden, or part of a control (a `keep` selector keeps it)"
NOT_SELECTED = "outside the `content` selector (a `keep` selector keeps it)"
REMOVED_TEXT = "matches a `remove` selector"


def judge(layout: Layout, rules: Cleaning) -> Iterator[tuple[Block, str, float]]:
    """Each block in order, why it is not content (or ""), and its chance of being content."""
    blocks, boxes = layout.blocks, layout.boxes
    states = [boxes[block.box].state for block in blocks]
    by_state = {state: _reason(state, bool(rules.content)) for state in set(states)}
    reasons = list(map(by_state.__getitem__, states))
    if not rules.main_content_only or rules.content or len(boxes) == 1:
        return zip(blocks, reasons, [float(not reason) for reason in reasons], strict=True)
    numbers = [number for number, reason in enumerate(reasons) if not reason]
    choice = main_content(layout, [blocks[number] for number in numbers], shipped_model())
    chances = [0.0] * len(blocks)
    for number, is_kept, chance in zip(numbers, choice.kept, choice.chances, strict=True):
        # The model sees a kept block too, so that its choice of the rest stays the same.
        if states[number] & KEPT:
            chance = 1.0
        elif not is_kept:
            reasons[number] = NOT_MAIN_CONTENT
        chances[number] = chance
    return zip(blocks, reasons, chances, strict=True)


def shown_blocks(layout: Layout) -> list[Block]:
    """What a reader sees, menus included."""
    boxes = layout.boxes
    return [block for block in layout.blocks if not boxes[block.box].state & UNSEEN]


def _reason(state: int, has_selector: bool) -> str:
    if state & REMOVED:
        return REMOVED_TEXT
    if has_selector and not state & (SELECTED | KEPT):
        return NOT_SELECTED
    if state & UNSEEN:
        return HIDDEN_TEXT
    return ""
