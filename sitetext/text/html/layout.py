"""A decoded page, HTML or plain text, to its layout and links."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sitetext.base.markup import checked, parser_input
from sitetext.text.html import folding
from sitetext.text.html.blocks import KEPT, REMOVED, SELECTED, Block, Layout
from sitetext.text.html.cutter import Attributes, check_size, pieces_of
from sitetext.text.html.embedded import embedded_article
from sitetext.text.html.feeding import feed
from sitetext.text.html.links import RawLinks
from sitetext.text.html.preformatted import plain_paragraphs
from sitetext.text.html.reader import BlockReader


class Selectors(NamedTuple):
    """A site's own word on which elements are text."""

    content: Sequence[str] = ()
    keep: Sequence[str] = ()
    remove: Sequence[str] = ()


NO_SELECTORS = Selectors()


def read_html(
    source: str, selectors: Selectors = NO_SELECTORS, locate: bool = False, utf8: bytes = b""
) -> tuple[Layout, RawLinks]:
    """Boxes that the selectors match get the state SELECTED, KEPT or REMOVED.

    With `locate`, the layout can give each box's selector. `utf8` is the source in that encoding,
    if it is at hand. Raises PageRefused for a page past a limit, and
    ValueError for an XPath that cannot be evaluated.
    """
    states = _states(source, selectors) if any(selectors) else {}
    markup = checked(utf8) if utf8 else parser_input(source)
    reader = BlockReader()
    try:
        _read(markup, reader, states, locate)
        if _has_learnt_too_late(reader):
            first, reader = reader, BlockReader(reader.sheet, reader.unfolded)
            first.release()
            _read(markup, reader, states, locate)
        layout, declared = reader.layout, reader.declared
        declared.describe(layout)
        if not selectors.content and (
            body := embedded_article(layout, declared.nodes, reader.scripts)
        ):
            _add_article(body, reader)
        folding.show_what_a_script_would(layout.blocks, layout.boxes)
        return layout, reader.links
    finally:  # the parser keeps the reader until a garbage collection, but must not keep the page
        reader.release()


def read_plain_text(source: str) -> Layout:
    """Empty lines part paragraphs, and so do indents in hard-wrapped prose."""
    blocks: list[Block] = []
    for piece in pieces_of(source.replace("\r\n", "\n")):
        texts = plain_paragraphs("\n".join(piece.splitlines()))
        blocks += [Block(text, 0, 0, False) for text in texts]
        check_size(len(blocks))
    return Layout(blocks=blocks)


def _states(source: str, selectors: Selectors) -> dict[int, int]:
    """By the element's number in the page."""
    from sitetext.base.selectors import Document

    document = Document(source)
    states: dict[int, int] = {}
    for state, group in zip((SELECTED, KEPT, REMOVED), selectors, strict=True):
        for position in set[int]().union(*map(document.positions, group)):
            states[position] = state if state == REMOVED else states.get(position, 0) | state
    return states


def _read(markup: bytes, reader: BlockReader, states: Mapping[int, int], locate: bool) -> None:
    feed(markup, reader, _Marker(reader, states) if states or locate else reader)


def _has_learnt_too_late(reader: BlockReader) -> bool:
    """Whether a style element or a "read more" button came after the text that it changes."""
    if reader.missed_a_style:
        return True
    targets = {reader.hidden_ids[name] for name in reader.unfolded.intersection(reader.hidden_ids)}
    layout = reader.layout
    return bool(targets) and folding.hidden_prose(layout.blocks, layout.boxes, targets)


def _add_article(body: str, reader: BlockReader) -> None:
    """What the page shows of it, such as its first lines, is not written twice."""
    layout = reader.layout
    shown, first_box = len(layout.blocks), len(layout.boxes)
    _read(parser_input(f"<article>{body}"), reader, {}, locate=False)
    for box in layout.boxes[first_box:]:
        box.state |= KEPT
    starts = {block.text[:50] for block in layout.blocks[shown:]}
    layout.blocks[:shown] = [b for b in layout.blocks[:shown] if b.text[:50] not in starts]


class _Marker:
    """Stands between the parser and the reader, and counts elements as selectors do."""

    def __init__(self, reader: BlockReader, states: Mapping[int, int]) -> None:
        self._reader = reader
        self._states = states
        self._position = 0
        self._boxes, self._elements = reader.layout.boxes, reader.layout.elements
        self._elements.append(-1)
        self.data, self.end, self.close = reader.data, reader.end, reader.close

    def start(self, tag: str, attributes: Attributes) -> None:
        state = self._states.get(self._position, 0)
        if state and not (state == SELECTED and self._reader.is_within(SELECTED)):
            self._reader.start_marked(tag, attributes, state)
        else:
            self._reader.start(tag, attributes)
        if len(self._boxes) > len(self._elements):
            self._elements += [self._position] * (len(self._boxes) - len(self._elements))
        self._position += 1
