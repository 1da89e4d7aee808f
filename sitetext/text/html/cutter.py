"""Cuts the stream of a page's text into blocks, at the edges of its boxes."""

from collections.abc import Iterator, Mapping

from sitetext.base.budget import PageRefused
from sitetext.text.html import seams
from sitetext.text.html.blocks import (
    CODE_EDGE,
    KEEPS_LINES,
    PREFORMATTED,
    REMOVED,
    UNSEEN,
    Block,
    Box,
    Layout,
    collapse,
)
from sitetext.text.html.elements import CELLS
from sitetext.text.html.links import RawLinks
from sitetext.text.html.preformatted import is_named_code, unwrapped
from sitetext.text.html.seams import (
    BREAK,
    OUTER_CODE_EDGE,
    RARE,
    SOFT_BREAK,
    STYLE_EDGE,
    without_marks,
)

Attributes = Mapping[str, str]

MOST_BLOCKS = 200_000  # and as many boxes
_LONGEST_BLOCK = 200_000  # characters; later steps take memory for each word of one block
_NOTHING = " \n" + CODE_EDGE
_MARKS = seams.PART_START + seams.PART_END + CODE_EDGE + OUTER_CODE_EDGE
_NO_LINK = ("", "")
_PERMALINK_SIGNS = ("¶", "#", "§", "🔗")
_MOST_BREAKS_IN_DATA = 1
_MOST_CELLS = 200  # bounds the work on tables nested without end


class BlockCutter:
    """The layout so far, and the block being read. BlockReader says what each element does."""

    __slots__ = (
        *("layout", "links", "data", "_parts", "_boxes", "_blocks", "_box", "_row_starts"),
        *("_suspended", "_notes", "_block_from", "_link_from", "_line_from", "_in_code"),
        *("_continues", "_after_image", "_linked", "_href", "_last_link"),
    )

    def __init__(self) -> None:
        self.layout = Layout()
        self.links = RawLinks()
        self._parts: list[str] = []  # of the block being read, after those that were put aside
        self.data = self._parts.append  # the parser's commonest event runs no Python code
        self._boxes = self.layout.boxes
        self._blocks = self.layout.blocks
        self._box = 0
        self._row_starts: list[int] = []  # where each open row begins in layout.blocks
        self._suspended: list[tuple[int, int, int | None, bool, bool, tuple[str, str]]] = []
        self._notes: list[Block] = []  # side notes, which follow the block that they stood in
        # Indexes into _parts: where the block, and each open thing in it, begins.
        self._block_from = 0
        self._link_from: int | None = None
        self._line_from = 0
        self._in_code = self._continues = self._after_image = False
        self._linked = 0
        self._href = ""  # of the open link
        self._last_link = _NO_LINK  # of the block being read

    def is_within(self, state: int) -> bool:
        return bool(self._boxes[self._box].state & state)

    def _open_box(self, tag: str, attributes: Attributes, state: int = 0) -> None:
        if self._parts:
            self._end_block()
        boxes, parent = self._boxes, self._box
        state |= boxes[parent].state
        self._box = len(boxes)
        if attributes:
            get = attributes.get
            role = get("role") or get("itemprop", "")
            boxes.append(Box(tag, parent, state, get("class", ""), get("id", ""), role))
        else:
            boxes.append(Box(tag, parent, state))

    def _close_box(self) -> None:
        if self._parts:
            self._end_block()
        self._box = self._boxes[self._box].parent

    def _suspend(self, tag: str, attributes: Attributes, state: int) -> None:
        """Opens a box, but puts the current block aside, so that it goes on after `_resume`."""
        link, start = self._link_from, self._block_from
        self._suspended.append(
            (start, self._linked, link, self._continues, self._in_code, self._last_link)
        )
        self._block_from = len(self._parts)
        self._linked = 0
        self._link_from = None
        self._in_code = self._continues = False
        self._open_box(tag, attributes, state)

    def _resume(self) -> None:
        self._close_box()
        del self._parts[self._block_from :]
        saved = self._suspended.pop()
        self._block_from, self._linked, self._link_from = saved[:3]
        self._continues, self._in_code, self._last_link = saved[3:]

    def _text_before(self, index: int) -> str:
        """The end of the block's text before that part."""
        near = self._parts[max(index - 8, self._block_from) : index]
        return without_marks("".join([part[-40:] for part in near])).replace(CODE_EDGE, "")

    def _break_line(self) -> None:
        parts = self._parts
        line = "".join(parts[self._line_from :]) if self._line_from else "the first line"
        if line.strip() or self.is_within(PREFORMATTED):
            parts.append(BREAK)
            self._line_from = len(parts)
        else:  # an empty line: old pages part their paragraphs so
            self._end_block()
            self._continues = bool(self._blocks) and self._blocks[-1].box == self._box
            parts.append(BREAK)

    def _end_link(self) -> None:
        text = "".join(self._parts[self._link_from :]).strip()
        if not text.isprintable() or "  " in text:
            text = _label_of(text)
        if text in _PERMALINK_SIGNS:
            del self._parts[self._link_from :]
        elif text:
            self.links.labels[self._href] = text
            self._last_link = (self._href, text)
            self._linked += len(text)
        self._link_from = None

    def _end_block(self) -> None:
        parts = self._parts
        if self._link_from is not None:  # a link around blocks
            self._end_link()
            self._link_from = self._block_from
        if start := self._block_from:
            raw = "".join(parts[start:])
            del parts[start:]
        else:
            raw = "".join(parts)
            parts.clear()
        if text := raw.strip():
            state = self._boxes[self._box].state
            if state & PREFORMATTED or len(text) > _LONGEST_BLOCK:
                self._add_pieces(raw, state)
            elif ("\n" not in text and text.isprintable() and "  " not in text) or (
                text := _lines_of(text, state)
            ):
                block = Block(text, self._box, 0, self._continues, _NO_LINK, self._after_image)
                self._blocks.append(block)
                if linked := self._linked:
                    block.linked = linked if linked < len(text) else len(text)
                    block.last_link = self._last_link
                if not state & UNSEEN:
                    self._after_image = False
            self._linked = 0
            if self._notes and not start:
                self._blocks += self._notes
                self._notes.clear()
        self._line_from = 0
        self._continues = False
        if self._in_code:
            parts.append(OUTER_CODE_EDGE)

    def _add_pieces(self, raw: str, state: int) -> None:
        """A book in one element is many blocks."""
        texts: list[str] = []
        for piece in pieces_of(raw):
            if not state & PREFORMATTED:
                texts.append(_lines_of(piece, state))
                continue
            piece = without_marks(seams.bare_code(piece).replace(OUTER_CODE_EDGE, ""))
            piece = piece.replace(BREAK, "\n").replace(SOFT_BREAK, "\n")
            prose = None if is_named_code(self._box, self._boxes) else unwrapped(piece)
            texts += prose or [CODE_EDGE + collapse(piece)]
            check_size(len(texts))
        for text in texts:
            if text.strip(_NOTHING):
                linked = min(self._linked // len(texts), len(text))
                link = self._last_link if linked else _NO_LINK
                self._blocks.append(Block(text, self._box, linked, False, link))

    def _close_row(self) -> None:
        """A table row is one line, unless the table lays the page out."""
        row, first = self._box, self._row_starts.pop()
        self._close_box()
        blocks, boxes = self._blocks, self._boxes
        if not 1 < len(blocks) - first <= _MOST_CELLS:
            return
        state = boxes[row].state
        cells: list[Block] = []
        unseen: list[Block] = []
        linked = 0
        for block in blocks[first:]:
            box, text = boxes[block.box], block.text
            if box.state != state and (box.state ^ state) & (UNSEEN | REMOVED):
                unseen.append(block)
                continue
            # Old layouts put a menu and an article side by side, each parted by br alone.
            is_column = block.continues or text.count("\n") > _MOST_BREAKS_IN_DATA
            is_like_first = not cells or box.state == boxes[cells[0].box].state
            if box.parent != row or box.tag not in CELLS or is_column or not is_like_first:
                return
            cells.append(block)
            linked += block.linked
        if len(cells) > 1:
            texts = [cell.text for cell in cells]
            text = " ".join([t + CODE_EDGE if t.count(CODE_EDGE) % 2 else t for t in texts])
            boxes[row].state = boxes[cells[0].box].state  # a selector may have named the cells
            blocks[first:] = [
                *unseen,
                Block(text, row, linked, False, _NO_LINK, cells[0].after_image),
            ]


def check_size(blocks: int) -> None:
    if blocks > MOST_BLOCKS:
        raise PageRefused(f"it has over {MOST_BLOCKS:,} blocks")


def pieces_of(text: str) -> Iterator[str]:
    """Parts of a bounded length, cut after a paragraph, a line, a sentence or a word."""
    start = 0
    while len(text) - start > _LONGEST_BLOCK:
        end = start + _LONGEST_BLOCK
        half = end - _LONGEST_BLOCK // 2
        cuts = (text.rfind(sign, half, end) for sign in ("\n\n", BREAK, ".\n", "\n", ". ", " "))
        end = next((cut + 1 for cut in cuts if cut > 0), end)
        yield text[start:end]
        start = end
    yield text[start:]


def _label_of(raw: str) -> str:
    if not (text := raw.strip(_MARKS)).isprintable():
        text = without_marks(raw[:_LONGEST_BLOCK]).replace(CODE_EDGE, "").replace(BREAK, " ")
    return " ".join(text.split())


def _lines_of(raw: str, state: int) -> str:
    """The text of a block, or "" if it has none."""
    if STYLE_EDGE in raw or OUTER_CODE_EDGE in raw or RARE in raw:
        raw = without_marks(raw)
    if BREAK in raw or SOFT_BREAK in raw or state & KEEPS_LINES:
        raw = raw if state & KEEPS_LINES else raw.replace("\n", " ")
        if raw[1:2] == SOFT_BREAK and raw[0].isalpha():  # a drop cap
            raw = raw[0] + raw[1:].lstrip(SOFT_BREAK)
        text = collapse(raw.replace(BREAK, "\n").replace(SOFT_BREAK, "\n"))
    else:
        text = " ".join(raw.split())
    return text if text.strip(_NOTHING) else ""
