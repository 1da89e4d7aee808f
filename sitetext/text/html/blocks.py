"""A page as the later steps see it: a flat list of blocks, and the boxes around them."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass, field

from sitetext.text.page import Metadata

# Stands on both sides of code in a block's text, so that later steps can spare the code.
CODE_EDGE = "\x0e"

# Bits of Box.state, which a box hands down to all that it holds.
HIDDEN = 1  # by an attribute, a style or a class
FALLBACK = 2  # in noscript, or the caption of a control
SELECTED = 4  # by the `content` selector
REMOVED = 8  # by a `remove` selector
PREFORMATTED = 16
KEPT = 32  # by a `keep` selector, or as the article that a script would have shown
KEEPS_LINES = 64  # by its style
UNSEEN = HIDDEN | FALLBACK

_MOST_MARKS = 30
_HEAP_OF_MARKS = rf"[^\w\s\0-\u02ff]{{{_MOST_MARKS + 1},}}"


@dataclass(slots=True, eq=False)
class Box:
    """An element that starts a new line."""

    tag: str
    parent: int  # an index into Layout.boxes, always lower than the box's own
    state: int
    classes: str = ""
    id: str = ""
    role: str = ""  # the role and itemprop attributes


@dataclass(slots=True, eq=False)
class Block:
    """The text between two box edges, or between empty lines."""

    text: str  # white space collapsed, lines joined by "\n"
    box: int  # an index into Layout.boxes
    linked: int  # how many of its characters are in links
    continues: bool  # only an empty line parts it from the previous block
    last_link: tuple[str, str] = ("", "")  # its href and its label
    after_image: bool = False  # a picture stands in it, or between it and the previous block


@dataclass(slots=True)
class Layout:
    """A page's blocks in reading order, and its boxes. Box 0 is the page itself."""

    title: str = ""  # as the title element has it
    blocks: list[Block] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=lambda: [Box("", 0, 0)])
    headline: str = ""  # the title without the site's name
    description: str = ""  # this and the next: as its meta tags give them
    page_type: str = ""
    metadata: Metadata = field(default_factory=Metadata)
    # For each box, its element's number in the page. Counted only for selectors.
    elements: list[int] = field(default_factory=list)


def collapse(text: str) -> str:
    """One space between words, and no empty lines."""
    if "\n" not in text:
        return " ".join(text.split())
    return "\n".join([" ".join(words) for line in text.split("\n") if (words := line.split())])


def without_code_edges(text: str) -> str:
    if text.rfind(CODE_EDGE) == 0 and text.isascii() and not text[1:2].isspace():
        return text[1:]  # a listing
    text = text.replace(CODE_EDGE, "").strip()
    if "  " in text or ("\n" in text and (" \n" in text or "\n " in text or "\n\n" in text)):
        text = collapse(text)
    return text if text.isascii() else composed(text)


def composed(text: str) -> str:
    """NFC sorts the marks on one letter in quadratic time, so those past any need are cut off."""
    if unicodedata.is_normalized("NFC", text):
        return text
    return unicodedata.normalize("NFC", re.sub(_HEAP_OF_MARKS, _without_surplus, text))


def _without_surplus(found: re.Match[str]) -> str:
    head, rest = found[0][:_MOST_MARKS], found[0][_MOST_MARKS:]
    return head + "".join([sign for sign in rest if unicodedata.category(sign)[0] != "M"])
