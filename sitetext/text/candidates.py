"""A page's blocks as paragraphs, each with what the rest of its site needs to judge it."""

import re
import zlib
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from sitetext.text.html.blocks import CODE_EDGE, Block, Box
from sitetext.text.html.elements import HEADINGS

_LEAST_PROSE = 30  # unlinked characters
_BLOCKS_FROM_HEADLINE = 4  # a teaser's date, author and picture may stand between
_LONGEST_LABEL = 200
_LONGEST_PARAGRAPH = 100_000  # characters; a book may part all of its paragraphs with br
_ARROWS = " .…»›→>)]" + CODE_EDGE
_new = tuple.__new__  # a third of the cost of a named tuple's own constructor
_DIGITS = re.compile(r"\d+")


class Paragraph(NamedTuple):
    """Blocks that only empty lines part are judged one by one, but written as one paragraph."""

    text: str
    first_block: Block
    dropped_by: str
    chance: float
    linked: int
    source: str  # an href; see Candidate
    last_label: str

    @property
    def is_prose(self) -> bool:
        return len(self.text) - self.linked >= max(_LEAST_PROSE, self.linked)


def paragraphs(judged: Iterable[tuple[Block, str, float]], boxes: list[Box]) -> Iterator[Paragraph]:
    """`judged` gives each block with the reason why it goes, and its chance."""
    last: Paragraph | None = None
    texts: list[str] = []  # of the blocks that continue the last paragraph
    length = 0
    above = _Headline().above
    for block, reason, chance in judged:
        source, label = above(block, boxes[block.box].tag), ""
        if block.linked and (label := _last_label(block)):
            source = block.last_link[0]
        if block.continues and last and reason == last.dropped_by and length < _LONGEST_PARAGRAPH:
            texts.append(block.text)
            length += len(block.text)
            last = last._replace(linked=last.linked + block.linked, last_label=label)
            continue
        if last:
            yield last._replace(text="\n".join([last.text, *texts])) if texts else last
        last = _new(Paragraph, (block.text, block, reason, chance, block.linked, source, label))
        if texts:
            texts, length = [], 0
    if last:
        yield last._replace(text="\n".join([last.text, *texts]))


def _last_label(block: Block) -> str:
    """Of the link that the block ends with, if it ends with one."""
    label = block.last_link[1]
    is_last = label == block.text or block.text.rstrip(_ARROWS).endswith(label.rstrip(_ARROWS))
    return label if is_last and len(label) < _LONGEST_LABEL else ""


class _Headline:
    """Follows a page's blocks, to know which linked headline each of them stands under."""

    def __init__(self) -> None:
        self._href = ""
        self._weight = 0  # a heading outweighs any other link, and a long label a short one
        self._blocks_since = 0

    def above(self, block: Block, tag: str) -> str:
        self._blocks_since += 1
        length = len(block.text)
        if block.linked > 0.8 * length:
            weight = 1000 if tag in HEADINGS else min(length, 999)
            if weight >= self._weight or self._blocks_since > _BLOCKS_FROM_HEADLINE:
                self._href, self._weight, self._blocks_since = block.last_link[0], weight, 0
        elif tag == "h1":
            self._href, self._weight, self._blocks_since = "", 1000, 0
        return self._href


class Places:
    """A digest for each box of the tags and classes that lead to it, numbers left out."""

    def __init__(self, boxes: list[Box]) -> None:
        self._boxes = boxes
        self._known = [0]

    def of(self, index: int) -> int:
        boxes, known = self._boxes, self._known
        for box in boxes[len(known) : index + 1]:  # a parent comes before its own
            known.append(_place(known[box.parent], box.tag, box.classes[:100]))
        return known[index]


@lru_cache(maxsize=4096)
def _place(around: int, tag: str, classes: str) -> int:
    """Only the first class: the later ones often name the post's category, or its state."""
    first = classes.split()[:1] if tag not in ("html", "body") else []
    return zlib.crc32(_DIGITS.sub("", " ".join([tag, *first])).encode("utf-8", "replace"), around)
