"""Feeds a page to libxml2 in pieces, and refuses one that would cost too much time or memory."""

import re
from collections import Counter
from collections.abc import Callable, Mapping

from lxml import etree

from sitetext.base.budget import PageRefused

MOST_TAGS = 500_000  # start and end tags together
MOST_DEPTH = 50_000  # an old book leaves one font tag open in each paragraph
MOST_ATTRIBUTES = 50_000  # of one element
_MOST_SEARCHED = 100_000_000  # open elements passed in search of the start of stray end tags
_HARMLESS_DEPTH = 200
_STYLE_TAG = re.compile(rb"<([biuBIU]|em|strong|font|EM|STRONG|FONT)>")
_MOST_UNCLOSED = 10_000
_PIECE, _DEEP_PIECE = 1 << 16, 1 << 12
_LARGE = 1_000_000  # bytes
_START_TAG = re.compile(rb"""<[a-zA-Z](?:[^>=]+|=\s{0,9}(?:"[^"]*"|'[^']*')?){0,100000}""")
_QUOTED = re.compile(rb"""=\s{0,9}(?:"[^"]*"|'[^']*')""")


def parser_input(source: str) -> bytes:
    """lxml refuses a str with an XML declaration, and turns NUL into a replacement mark."""
    return checked(source.encode("utf-8", "replace"))


def checked(markup: bytes) -> bytes:
    """A page in UTF-8, ready for the parser."""
    markup = markup.replace(b"\0", b"")
    if len(markup) > MOST_TAGS and markup.count(b"<") > MOST_DEPTH:
        markup = _without_unclosed_styles(markup)
        if markup.count(b"<") > MOST_TAGS:
            raise PageRefused(f"it has over {MOST_TAGS:,} tags")
    if len(markup) > _LARGE and any(map(_has_too_many_attributes, _START_TAG.finditer(markup))):
        raise PageRefused(f"one of its elements has over {MOST_ATTRIBUTES:,} attributes")
    return markup


def _without_unclosed_styles(markup: bytes) -> bytes:
    """A book may leave such a tag open in each paragraph. Its text is the same without them."""
    for name, count in Counter(_STYLE_TAG.findall(markup)).items():
        if count > _MOST_UNCLOSED and count - markup.count(b"</%b>" % name) > _MOST_UNCLOSED:
            markup = markup.replace(b"<%b>" % name, b"")
    return markup


def _has_too_many_attributes(tag: re.Match[bytes]) -> bool:
    if tag.end() - tag.start() < 2 * MOST_ATTRIBUTES:
        return False
    names = _QUOTED.sub(b" ", tag[0]).replace(b"/", b" ")
    return len(names.split(None, MOST_ATTRIBUTES)) > MOST_ATTRIBUTES


class Feeder:
    """A parser that calls `target`, whose open elements `depth` counts."""

    def __init__(self, target: object, depth: Callable[[], int]) -> None:
        self._parser = etree.HTMLParser(target=target, encoding="utf-8", huge_tree=True)  # type: ignore[arg-type]
        self._depth = depth
        self._searched = 0

    def feed(self, markup: bytes) -> None:
        """A time limit or a signal can take effect only between two pieces."""
        start = 0
        while start < len(markup):
            before = self._depth()
            piece = markup[start : start + (_DEEP_PIECE if before > _HARMLESS_DEPTH else _PIECE)]
            start += len(piece)
            self._parser.feed(piece)
            if (depth := self._depth()) > _HARMLESS_DEPTH:
                self._check(piece, depth, depth - before)

    def close(self) -> None:
        self._parser.feed(b" ")  # lxml raises if it was fed nothing
        self._parser.close()

    def _check(self, piece: bytes, depth: int, growth: int) -> None:
        if depth > MOST_DEPTH:
            raise PageRefused(f"its elements are nested over {MOST_DEPTH:,} deep")
        strays = 2 * piece.count(b"</") - piece.count(b"<") + growth
        self._searched += max(strays, 0) * depth
        if self._searched > _MOST_SEARCHED:
            raise PageRefused("it has thousands of stray end tags under unclosed elements")


class Census:
    """A parser's target that counts what a tree of the page would hold."""

    def __init__(self, markup: bytes) -> None:
        self.elements = self.attributes = self._depth = 0
        feeder = Feeder(self, lambda: self._depth)
        feeder.feed(markup)
        feeder.close()

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self.elements += 1
        self.attributes += len(attributes)
        self._depth += 1

    def end(self, tag: str) -> None:
        self._depth -= 1

    def close(self) -> None:
        pass
