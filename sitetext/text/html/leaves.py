"""Inline elements that hold nothing but text, replaced by their marks before the page is parsed.

They are a third of a manual's elements, and this way none of them runs any Python code.
"""

import re

from sitetext.text.html.blocks import CODE_EDGE
from sitetext.text.html.reader import BlockReader
from sitetext.text.html.seams import PART_END, PART_START, STYLE_EDGE

_MARKS = {
    "span": (PART_START, PART_END),
    "code": (CODE_EDGE, CODE_EDGE),
    **dict.fromkeys(("em", "strong", "b", "i"), (STYLE_EDGE, STYLE_EDGE)),
}
_START = rf'({"|".join(_MARKS)})(?: class="[^"&<>]{{0,200}}")?>'
# One element, or two around the same text. The groups: the start tags, two names, the text.
_LEAF = re.compile(rf"<({_START}(?:<{_START})?)([^<]*)(?(3)</\3>)</\2>".encode())
_NAME_AND_CLASSES = re.compile(r'(\w+)(?: class="([^"]*)")?>')


class Leaves:
    """Knows the marks of each kind of leaf, until the page's style sheet changes."""

    def __init__(self, reader: BlockReader) -> None:
        self._reader = reader
        self._starts: dict[bytes, bytes] = {}  # both by a leaf's start tags
        self._ends: dict[bytes, bytes] = {}

    def replaced(self, markup: bytes) -> bytes:
        pieces = _LEAF.split(markup)
        if not (tags := pieces[1::5]):
            return markup
        for tag in set(tags).difference(self._starts):
            self._learn(tag)
        del pieces[2::5]
        pieces[1::4] = map(self._starts.__getitem__, tags)
        pieces[2::4] = pieces[3::4]
        pieces[3::4] = map(self._ends.__getitem__, tags)
        return b"".join(pieces)

    def _learn(self, tags: bytes) -> None:
        elements = _NAME_AND_CLASSES.findall(tags.decode())
        start = end = ""
        if all(self._reader.is_plain_inline(classes) for _, classes in elements):
            for name, _ in elements:
                start, end = start + _MARKS[name][0], _MARKS[name][1] + end
                if name == "code":  # which has all its spaces
                    break
        else:
            start = "<" + tags.decode()
            end = "".join([f"</{name}>" for name, _ in reversed(elements)])
        self._starts[tags], self._ends[tags] = start.encode(), end.encode()
