"""A decoded page, HTML or plain text, to its layout and links."""

import re
from collections.abc import Sequence

from lxml import etree

from sitetext.base.selectors import Document, parser_input
from sitetext.text.html.blocks import REMOVED, SELECTED, Block, Layout, collapse
from sitetext.text.html.links import RawLinks
from sitetext.text.html.reader import Attributes, BlockReader

_EMPTY_LINE = re.compile(r"\n\s*\n")


def read_html(
    source: str, content: Sequence[str] = (), remove: Sequence[str] = ()
) -> tuple[Layout, RawLinks]:
    """Boxes that the selectors match get the state SELECTED or REMOVED."""
    reader = BlockReader()
    target = _Marker(reader, Document(source), content, remove) if content or remove else reader
    parser = etree.HTMLParser(target=target, encoding="utf-8", huge_tree=True)  # type: ignore[arg-type]
    etree.fromstring(parser_input(source), parser)
    # The parser keeps the reader until a garbage collection, and must not keep the page too.
    layout, links = reader.layout, reader.links
    vars(reader).clear()
    return layout, links


def read_plain_text(source: str) -> Layout:
    """Empty lines part paragraphs."""
    pieces = _EMPTY_LINE.split("\n".join(source.splitlines()))
    texts = filter(None, map(collapse, pieces))
    return Layout(blocks=[Block(text, 0, 0, False) for text in texts])


class _Marker:
    """Stands between the parser and the reader, and points out the selectors' matches."""

    def __init__(
        self, reader: BlockReader, document: Document, content: Sequence[str], remove: Sequence[str]
    ) -> None:
        self._states: dict[int, int] = {}
        for selector in content:
            self._states |= dict.fromkeys(document.positions(selector), SELECTED)
        for selector in remove:
            self._states |= dict.fromkeys(document.positions(selector), REMOVED)
        self._reader = reader
        self._position = 0
        self._open_states: list[int] = []
        self.data = reader.data
        self.close = reader.close

    def start(self, tag: str, attributes: Attributes) -> None:
        state = self._states.get(self._position, 0)
        self._position += 1
        if state == SELECTED and self._reader.is_within(SELECTED):
            state = 0
        self._open_states.append(state)
        if state:
            self._reader.start_marked(tag, attributes, state)
        else:
            self._reader.start(tag, attributes)

    def end(self, tag: str) -> None:
        self._reader.end(tag)
        if self._open_states and self._open_states.pop():
            self._reader.end(tag)
