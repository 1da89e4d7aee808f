"""One pass over the parser's events gives a page's blocks and links.

No tree is built: libxml2's trees silently lose deep nesting and whatever follows </html>.
"""

import re
from collections.abc import Callable, Mapping

from sitetext.text.html import elements
from sitetext.text.html.blocks import (
    CODE_EDGE,
    FALLBACK,
    HIDDEN,
    PREFORMATTED,
    REMOVED,
    SELECTED,
    UNSEEN,
    Block,
    Box,
    Layout,
    collapse,
)
from sitetext.text.html.elements import is_hidden
from sitetext.text.html.links import RawLinks
from sitetext.text.html.rows import join_cells

Attributes = Mapping[str, str]
Closer = Callable[["BlockReader"], None] | None

_BREAK = "\0"  # stands for <br>: the parser never hands NUL on
_NOTHING = " \n" + CODE_EDGE
_PERMALINK_SIGNS = ("¶", "#", "§", "🔗")
_FOOTNOTE_MARK = re.compile(r"[\[(]?\d{1,3}[\])]?|\[[^\]]{1,20}\]|[*†‡]+")


class BlockReader:
    """A target for lxml's HTMLParser. Each opener returns what to do at the element's end."""

    def __init__(self) -> None:
        self.layout = Layout()
        self.links = RawLinks()
        self._parts: list[str] = []  # of the block being read
        self.data = self._parts.append  # the commonest event runs no Python code
        self._boxes = self.layout.boxes
        self._box = 0
        self._closers: list[Closer] = []
        self._row_starts: list[int] = []  # where each open row begins in layout.blocks
        self._suspended: list[tuple[int, int, int | None, bool]] = []
        # Indexes into _parts: where the block, and each open thing in it, begins.
        self._block_from = 0
        self._silent_from: int | None = None
        self._link_from: int | None = None
        self._sup_from: int | None = None
        self._line_from: int | None = None
        self._in_code = self._continues = False
        self._linked = self._linked_before_sup = 0
        self._href = ""  # of the open link
        self._last_link = ("", "")  # of the block being read

    def start(self, tag: str, attributes: Attributes) -> None:
        if self._silent_from is not None:
            if tag == "a" or tag in elements.LINK_TAGS:
                self.links.note(tag, attributes)
            self._closers.append(None)
        elif attributes and is_hidden(tag, attributes) and tag not in _NEVER_HIDDEN:
            if tag == "a":
                self.links.note(tag, attributes)
            self._closers.append(self._open_unseen(tag, attributes, HIDDEN))
        else:
            opener = _OPENERS.get(tag)
            self._closers.append(opener(self, tag, attributes) if opener else None)

    def end(self, tag: str) -> None:
        if self._closers and (closer := self._closers.pop()):
            closer(self)

    def close(self) -> None:
        while self._closers:
            self.end("")
        self._end_block()

    def start_marked(self, tag: str, attributes: Attributes, state: int) -> None:
        """Starts an element inside an extra box with that state, so it takes two `end` calls."""
        if self._silent_from is not None:
            self._closers.append(None)
        elif state == REMOVED and (tag in elements.CELLS or tag not in elements.BLOCK_TAGS):
            self._closers.append(self._open_unseen("div", {}, state))
        else:
            self._closers.append(self._open_box("div", {}, state))
        if state == SELECTED:  # an element that the user asks for is wanted even if it is hidden
            self._boxes[self._box].state &= ~UNSEEN
            attributes = {name: attributes[name] for name in ("href", "src") if name in attributes}
            tag = "div" if tag in elements.FALLBACK_TAGS else tag
        self.start(tag, attributes)

    def is_within(self, state: int) -> bool:
        return bool(self._boxes[self._box].state & state)

    def _open_box(self, tag: str, attributes: Attributes, state: int = 0) -> Closer:
        if self._parts:
            self._end_block()
        box = Box(tag, self._box, self._boxes[self._box].state | state)
        if attributes:
            box.classes = attributes.get("class", "")
            box.id = attributes.get("id", "")
            box.role = attributes.get("role") or attributes.get("itemprop", "")
        self._box = len(self._boxes)
        self._boxes.append(box)
        return BlockReader._close_box

    def _close_box(self) -> None:
        if self._parts:
            self._end_block()
        self._box = self._boxes[self._box].parent

    def _open_preformatted(self, tag: str, attributes: Attributes) -> Closer:
        return self._open_box(tag, attributes, PREFORMATTED)

    def _open_dialog(self, tag: str, attributes: Attributes) -> Closer:
        return self._open_box(tag, attributes, 0 if "open" in attributes else HIDDEN)

    def _open_row(self, tag: str, attributes: Attributes) -> Closer:
        self._open_box(tag, attributes)
        self._row_starts.append(len(self.layout.blocks))
        return BlockReader._close_row

    def _close_row(self) -> None:
        row = self._box
        self._close_box()
        join_cells(self.layout, row, self._row_starts.pop())

    def _open_fallback(self, tag: str, attributes: Attributes) -> Closer:
        if tag == "button" and self._boxes[self._box].tag in elements.HEADINGS:
            return None  # the heading of a folding section
        return self._open_unseen(tag, attributes, FALLBACK)

    def _open_unseen(self, tag: str, attributes: Attributes, state: int) -> Closer:
        """Puts the current block aside, so that it goes on after the element."""
        self._suspended.append((self._block_from, self._linked, self._link_from, self._continues))
        self._block_from = len(self._parts)
        self._linked = 0
        self._link_from = None
        self._open_box(tag, attributes, state)
        return BlockReader._close_unseen

    def _close_unseen(self) -> None:
        self._close_box()
        del self._parts[self._block_from :]
        self._block_from, self._linked, self._link_from, self._continues = self._suspended.pop()

    def _open_silent(self, tag: str, attributes: Attributes) -> Closer:
        if tag == "iframe":
            self.links.note(tag, attributes)
        self._silent_from = len(self._parts)
        return BlockReader._close_title if tag == "title" else BlockReader._close_silent

    def _close_silent(self) -> None:
        del self._parts[self._silent_from :]
        self._silent_from = None

    def _close_title(self) -> None:
        title = " ".join("".join(self._parts[self._silent_from :]).split())
        self.layout.title = self.layout.title or title
        self._close_silent()

    def _open_link(self, tag: str, attributes: Attributes) -> Closer:
        if "href" not in attributes:
            return None
        self.links.note(tag, attributes)
        if self._link_from is not None:
            return None
        self._href = attributes["href"]
        self._link_from = len(self._parts)
        return BlockReader._close_link

    def _close_link(self) -> None:
        text = "".join(self._parts[self._link_from :]).strip()
        if text in _PERMALINK_SIGNS:
            del self._parts[self._link_from :]
        elif text:
            self.links.labels[self._href] = text
            self._last_link = (self._href, text)
            self._linked += len(text) if "  " not in text else len(" ".join(text.split()))
        self._link_from = None

    def _open_sup(self, tag: str, attributes: Attributes) -> Closer:
        self._sup_from = len(self._parts)
        self._linked_before_sup = self._linked
        return BlockReader._close_sup

    def _close_sup(self) -> None:
        """Drops a linked footnote mark, which would be glued to the word before it."""
        is_link = self._link_from is not None or self._linked > self._linked_before_sup
        if self._sup_from is not None and is_link:
            text = "".join(self._parts[self._sup_from :]).strip()
            if _FOOTNOTE_MARK.fullmatch(text):
                del self._parts[self._sup_from :]
        self._sup_from = None

    def _open_code(self, tag: str, attributes: Attributes) -> Closer:
        if self._in_code:
            return None
        self._in_code = True
        self._parts.append(CODE_EDGE)
        return BlockReader._close_code

    def _close_code(self) -> None:
        self._in_code = False
        self._parts.append(CODE_EDGE)

    def _note_break(self, tag: str, attributes: Attributes) -> None:
        line = "".join(self._parts[self._line_from :]) if self._line_from else "the first line"
        if line.strip() or self.is_within(PREFORMATTED):
            self._parts.append(_BREAK)
            self._line_from = len(self._parts)
        else:  # an empty line: old pages part their paragraphs so
            blocks = self.layout.blocks
            self._end_block()
            self._continues = bool(blocks) and blocks[-1].box == self._box
            self._parts.append(_BREAK)

    def _note_link(self, tag: str, attributes: Attributes) -> None:
        self.links.note(tag, attributes)

    def _end_block(self) -> None:
        if self._link_from is not None:  # a link around blocks
            self._close_link()
            self._link_from = self._block_from
        raw = "".join(self._parts[self._block_from :])
        del self._parts[self._block_from :]
        if not raw.isspace() and (text := self._lines_of(raw)).strip(_NOTHING):
            linked = min(self._linked, len(text))
            link = self._last_link if linked else ("", "")
            self.layout.blocks.append(Block(text, self._box, linked, self._continues, link))
            self._linked = 0
        self._sup_from = self._line_from = None
        self._continues = False
        if self._in_code:
            self._parts.append(CODE_EDGE)

    def _lines_of(self, raw: str) -> str:
        if self._boxes[self._box].state & PREFORMATTED:
            return CODE_EDGE + collapse(raw.replace(CODE_EDGE, "").replace(_BREAK, "\n"))
        if _BREAK in raw:
            return collapse(raw.replace("\n", " ").replace(_BREAK, "\n"))
        return " ".join(raw.split())


_OPENERS: dict[str, Callable[[BlockReader, str, Attributes], Closer]] = {
    **dict.fromkeys(elements.BLOCK_TAGS, BlockReader._open_box),
    **dict.fromkeys(elements.PREFORMATTED_TAGS, BlockReader._open_preformatted),
    **dict.fromkeys(elements.CODE_TAGS, BlockReader._open_code),
    **dict.fromkeys(elements.LINK_TAGS, BlockReader._note_link),
    **dict.fromkeys(elements.SILENT_TAGS | {"title"}, BlockReader._open_silent),
    **dict.fromkeys(elements.FALLBACK_TAGS, BlockReader._open_fallback),
    "a": BlockReader._open_link,
    "br": BlockReader._note_break,
    "dialog": BlockReader._open_dialog,
    "sup": BlockReader._open_sup,
    "tr": BlockReader._open_row,
}
# Scripts reveal a hidden body; the rest have no text to hide, or hold the text after them.
_NEVER_HIDDEN = (
    elements.words("html body title img input embed source track wbr")
    | elements.SILENT_TAGS
    | elements.LINK_TAGS
)
