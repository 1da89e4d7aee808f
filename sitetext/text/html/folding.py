"""Tells the hidden parts that a click unfolds, which are the author's text, from the rest."""

import re
from collections.abc import Mapping, Sequence

from sitetext.text.html import looks
from sitetext.text.html.blocks import FALLBACK, HIDDEN, UNSEEN, Block, Box
from sitetext.text.html.elements import CONTROL_TAGS
from sitetext.text.patterns import pattern

_POINTERS = ("aria-controls", "data-target", "data-bs-target")
_FOLDED_ROLES = ("tabpanel", "region")
_POPUP_ROLES = ("dialog", "alertdialog", "menu", "listbox", "tooltip", "navigation", "alert")
_STREAMED_ID = pattern(r"S:[\da-f]+")  # React sends a page's parts hidden, then moves them in
_QUOTED_NAME = pattern(r"""['"]#?([\w-]{1,80})['"]""")
_LEAST_PROSE = 60
_MORE_OR_LESS = pattern(
    r"\b(?:more|less|all|mehr|weniger|plus|más|mult|puțin|ещ[её]|далее|полностью)\b|вернуть|подробн",
    re.IGNORECASE,
)
_AGREEING = pattern(
    r"accept|allow|agree|load|show|enable|akzept|laden|anzeig|zustimm|einverst|erlaub|aktivier"
    r"|autoris|permit|afi[șş]|приня|разреш|показ|соглас|загруз",
    re.IGNORECASE,
)
_OF_CONSENT = pattern(
    r"cookie|consent|privacy|personal data|daten|einwillig|zustimm|consim[țţ]|confiden|согласи"
    r"|персональн|конфиденц",
    re.IGNORECASE,
)
_OF_EMBEDS = pattern(
    r"youtube|vimeo|twitter|instagram|facebook|tiktok|spotify|google|third.party|extern|embed"
    r"|drittanbieter|video|видео|сторонн|внешн",
    re.IGNORECASE,
)
_OF_SCRIPTS = pattern(r"java ?script|\bjs\b|browser|браузер", re.IGNORECASE)
# Less than this in noscript may be a plea to turn scripts on, not the page.
_LEAST_FALLBACK_PROSE = 400
_UNSEEN_TO_SEEN = 5
_MOST_NOTICE_BLOCKS = 4
_LONGEST_NOTICE = 900


def is_popup(attributes: Mapping[str, str], look: int) -> bool:
    look |= looks.look_of_classes(attributes.get("id", ""))
    return bool(look & looks.POPUP) or attributes.get("role") in _POPUP_ROLES


def is_folded(attributes: Mapping[str, str], look: int, parent: Box) -> bool:
    """Whether a hidden element's own names, or its parent's, say that it is shown later."""
    name = attributes.get("id", "")
    if attributes.get("role") in _FOLDED_ROLES or _STREAMED_ID.fullmatch(name):
        return True
    if look & looks.FOLDED:
        return True
    data = [value[:60] for key, value in attributes.items() if key.startswith("data-")]
    around = looks.look_of_classes(" ".join([name, parent.classes, *data[:9]]))
    return bool(around & looks.FOLDED) and not is_popup(attributes, look | around)


def targets_of(attributes: Mapping[str, str]) -> list[str]:
    """The ids of the elements that a control may unfold."""
    if "aria-haspopup" in attributes:
        return []
    names = [attributes.get(name, "") for name in _POINTERS]
    quoted = _QUOTED_NAME.findall(attributes.get("onclick", "")[:300])
    return " ".join(names).replace("#", "").split() + quoted


def is_title(caption: str, attributes: Mapping[str, str], parent: Box) -> bool:
    """Whether a button with this caption heads a folded section."""
    look = looks.look_of_classes(attributes.get("class", ""))
    look |= looks.look_of_classes(parent.classes)
    if look & looks.POPUP or "aria-haspopup" in attributes:
        return False
    is_toggle = bool(look & looks.FOLDED) or "aria-expanded" in attributes
    if caption.endswith(("?", "？")):
        return is_toggle or caption.count(" ") > 3
    return is_toggle and caption.count(" ") > 2 and not _MORE_OR_LESS.search(caption)


def hidden_prose(blocks: Sequence[Block], boxes: Sequence[Box], wanted: set[int]) -> bool:
    """Whether any of the `wanted` boxes holds prose."""
    inside = set(wanted)
    for number in range(min(wanted), len(boxes)):
        if boxes[number].parent in inside:
            inside.add(number)
    return any(b.box in inside and len(b.text) - b.linked >= _LEAST_PROSE for b in blocks)


def show_what_a_script_would(blocks: Sequence[Block], boxes: Sequence[Box]) -> None:
    """Where nearly all prose is hidden or in noscript, that is the page."""
    prose = dict.fromkeys((0, HIDDEN, FALLBACK, UNSEEN), 0)
    for block in blocks:
        if (length := len(block.text) - block.linked) >= _LEAST_PROSE:
            prose[boxes[block.box].state & UNSEEN] += length
    if prose[FALLBACK] > max(_LEAST_FALLBACK_PROSE, _UNSEEN_TO_SEEN * prose[0]) or (
        not prose[0] and _is_all_in_fallback(blocks, boxes)
    ):
        shown = FALLBACK
    elif prose[HIDDEN] > max(_LEAST_FALLBACK_PROSE, 2 * _UNSEEN_TO_SEEN * prose[0]):
        shown = HIDDEN
    else:
        return
    for box in boxes:
        box.state &= ~shown


def _is_all_in_fallback(blocks: Sequence[Block], boxes: Sequence[Box]) -> bool:
    """Whether a short page is in noscript, and is more than a plea to turn scripts on."""
    own: list[int] = []  # this and the next two: lengths
    pleas: list[int] = []
    seen: list[int] = []
    for block in blocks:
        box, length = boxes[block.box], len(block.text) - block.linked
        if box.state & UNSEEN == FALLBACK and box.tag not in CONTROL_TAGS:
            (pleas if _OF_SCRIPTS.search(block.text) else own).append(length)
        elif not box.state & UNSEEN:
            seen.append(length)
    return sum(own) > max(_LEAST_PROSE, sum(pleas), _UNSEEN_TO_SEEN * sum(seen))


def hide_consent_notice(caption: str, blocks: Sequence[Block], boxes: list[Box], box: int) -> None:
    """Hides a small box that asks leave to load a video or a post. `box` holds its button."""
    if len(caption) > _LEAST_PROSE or not _AGREEING.search(caption):
        return
    recent = blocks[-_MOST_NOTICE_BLOCKS - 2 :]
    for _ in range(3):
        inside = [block for block in recent if block.box >= box]
        text = " ".join([block.text[:_LONGEST_NOTICE] for block in inside])
        is_small = len(inside) <= _MOST_NOTICE_BLOCKS + 1 and len(boxes) - box < 50
        if not is_small or len(text) > _LONGEST_NOTICE or boxes[box].tag not in ("div", "p"):
            return
        if _OF_CONSENT.search(text) and _OF_EMBEDS.search(text):
            for each in boxes[box:]:
                each.state |= HIDDEN
            return
        box = boxes[box].parent
