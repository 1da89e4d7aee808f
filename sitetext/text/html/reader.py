"""One pass over the parser's events gives a page's blocks and links.

No tree is built: libxml2's trees silently lose deep nesting and whatever follows </html>.
"""

from collections.abc import Callable
from functools import partial
from inspect import signature

from sitetext.text.html import elements, folding, looks, seams
from sitetext.text.html.blocks import (
    FALLBACK,
    HIDDEN,
    KEEPS_LINES,
    PREFORMATTED,
    REMOVED,
    UNSEEN,
    Box,
)
from sitetext.text.html.cutter import Attributes, check_size
from sitetext.text.html.elements import BLOCK_TAGS
from sitetext.text.html.hiding import HidingReader
from sitetext.text.html.inline import InlineReader, close_both
from sitetext.text.html.looks import look_of_classes
from sitetext.text.html.seams import PART_START
from sitetext.text.html.silent import Closer
from sitetext.text.html.styles import StyleSheet

_PLAIN_BOXES = BLOCK_TAGS - elements.PREFORMATTED_TAGS - {"html", "tr", "dialog"}
# Scripts reveal a hidden body; the rest have no text to hide, or hold the text after them.
_NEVER_STYLED = (
    elements.words("html body br") | elements.EMPTY_TAGS | elements.SILENT_TAGS | elements.LINK_TAGS
)


class BlockReader(HidingReader):
    """A target for lxml's HTMLParser. Each opener returns what to do at the element's end.

    `sheet` and `unfolded` are what an earlier reading of the page learnt too late.
    """

    __slots__ = ("_close_plain_box",)

    def __init__(self, sheet: StyleSheet | None = None, unfolded: set[str] | None = None) -> None:
        super().__init__(sheet, unfolded)
        self._close_plain_box = self._close_box

    def start(self, tag: str, attributes: Attributes) -> None:
        """The common cases are written out: a call costs as much as all the rest of one."""
        closer: Closer
        if self._passed_tags:
            closer = self._pass_over(tag, attributes)
        elif tag in _PLAIN_BOXES:
            classes = name = ""
            if attributes:
                classes, name = attributes.get("class", ""), attributes.get("id", "")
                if self._box_looks[classes] or (
                    not (classes and len(attributes) == 1)
                    and not self._telling.isdisjoint(attributes)
                    and self._has_telling(attributes, looks.CHANGES_BOX)
                ):
                    self._closers.append(self._open_notable(tag, attributes))
                    return
            if self._parts:
                self._end_block()
            boxes, parent = self._boxes, self._box
            self._box = len(boxes)
            boxes.append(Box(tag, parent, boxes[parent].state, classes, name))
            closer = self._close_plain_box
        elif (
            attributes
            and (
                self._inline_looks[classes := attributes.get("class", "")]
                or (
                    not (classes and len(attributes) == 1)
                    and (
                        not self._telling.isdisjoint(attributes)
                        or (tag == "span" and "id" in attributes)
                    )
                )
            )
            and self._is_notable(tag, attributes)
        ):
            closer = self._open_notable(tag, attributes)
        elif tag in _OPENERS:
            closer = _OPENERS[tag](self, tag, attributes)
        elif self._in_code:
            closer = None
        else:
            self._parts.append(PART_START)
            closer = self._end_part
        self._closers.append(closer)

    # lxml asks each new parser's target for this, which is slow to work out.
    start.__signature__ = signature(start)  # type: ignore[attr-defined]

    def end(self, tag: str) -> None:
        closer = self._closers.pop() if self._closers else None
        if closer is self._close_plain_box:
            if self._parts:
                self._end_block()
            self._box = self._boxes[self._box].parent
        elif closer is not None:
            closer()

    def is_plain_inline(self, classes: str) -> bool:
        """Whether an inline element with only these classes does just what its tag says."""
        return not self._inline_looks[classes]

    def checked_depth(self) -> int:
        """The number of open elements. Raises PageRefused once the page has too many blocks."""
        check_size(max(len(self._blocks), len(self._boxes)))
        return len(self._closers)

    def release(self) -> None:
        """The parser keeps the reader until a garbage collection, but must not keep the page."""
        del self.layout, self.links, self._boxes, self._blocks, self.scripts, self.declared
        del self.sheet, self._box_looks, self._inline_looks

    def close(self) -> None:
        """lxml calls this after an error too, when the reader may be in any state."""

    def finish(self) -> None:
        while self._closers:
            self.end("")
        self._end_block()
        self._blocks += self._notes
        self._notes.clear()
        self.checked_depth()

    def start_marked(self, tag: str, attributes: Attributes, state: int) -> None:
        """Starts an element that a selector names, in a box with that state."""
        if self._passed_tags or tag in elements.SILENT_TAGS or tag in elements.EMPTY_TAGS:
            self.start(tag, attributes)
            return
        closer: Closer
        is_box = tag in BLOCK_TAGS or tag in elements.FALLBACK_TAGS | elements.CONTROL_TAGS
        if state == REMOVED:
            closer = self._open_unseen(tag, attributes, state)
        else:  # an element that the user asks for is wanted even if it is hidden
            if tag == "tr":
                closer = self._open_row(tag, attributes)
            else:
                self._open_box(tag if is_box else "div", attributes)
                closer = self._close_box
            box = self._boxes[self._box]
            box.state = box.state & ~UNSEEN | state | self._state_of(tag, attributes)
            if not is_box:
                closer = partial(close_both, self._open(tag, attributes), closer)
        self._closers.append(closer)

    def _is_notable(self, tag: str, attributes: Attributes) -> bool:
        """Whether its attributes may change what an inline element does to the text."""
        if tag in _NEVER_STYLED:
            return "itemprop" in attributes
        return bool(
            self._inline_looks[attributes.get("class", "")]
            or attributes.get("id", "")[:5] == "cloak"
            or (tag == "span" and "style" in attributes)
            or self._has_telling(attributes, looks.CHANGES_TEXT)
        )

    def _has_telling(self, attributes: Attributes, changes: int) -> bool:
        for name in self._telling.intersection(attributes):
            if name == "style":
                if looks.look_of_style(attributes[name]) & changes:
                    return True
            elif name != "id" or attributes[name] in self.sheet.ids:
                return True
        return False

    def _open(self, tag: str, attributes: Attributes) -> Closer:
        """As the tag alone says."""
        return _OPENERS.get(tag, BlockReader._open_part)(self, tag, attributes)

    def _open_notable(self, tag: str, attributes: Attributes) -> Closer:
        closer = self._open_as_it_looks(tag, attributes)
        if "itemprop" in attributes or "itemtype" in attributes:
            closer = self._note_property(tag, attributes, closer)
        if "aria-controls" in attributes or "onclick" in attributes:
            self.unfolded.update(folding.targets_of(attributes))
        return closer

    def _open_as_it_looks(self, tag: str, attributes: Attributes) -> Closer:
        if tag in _NEVER_STYLED:
            return self._open(tag, attributes)
        look = self._whole_look(tag, attributes)
        if self._is_hidden(tag, attributes, look):
            return self._open_hidden(tag, attributes, look)
        if tag not in BLOCK_TAGS:
            if tag in elements.CONTROL_TAGS or tag in elements.FALLBACK_TAGS:
                return self._open(tag, attributes)
            if attributes.get("aria-hidden") == "true" and tag == "span" and not self._in_code:
                return self._between(seams.COPY_EDGE, partial(self._open, tag, attributes))
            return self._open_styled(tag, attributes, look, partial(self._open, tag, attributes))
        if tag == "div" and look & (looks.INLINE | looks.INLINE_BLOCK) and self._is_inline(look):
            return self._open_part(tag, attributes)
        closer = self._open(tag, attributes)
        if look & looks.LINES:
            self._boxes[self._box].state |= KEEPS_LINES
        return closer

    def _whole_look(self, tag: str, attributes: Attributes) -> int:
        get = attributes.get
        classes = get("class", "")
        known = self._box_looks if tag in BLOCK_TAGS else self._inline_looks
        look = look_of_classes(classes)
        if known[classes] & looks.STYLED or get("id") in self.sheet.ids:
            element = Box(tag, self._box, 0, classes, get("id", ""))
            look |= self.sheet.look(element, self._boxes)
        if "style" in attributes:
            own = looks.look_of_style(attributes["style"])
            look = (
                look & ~(looks.HIDES | looks.DISPLAYED) if own & looks.DISPLAYED else look
            ) | own
        if get("hidden", "until-found") != "until-found":
            look |= looks.HIDES
        return look

    def _state_of(self, tag: str, attributes: Attributes) -> int:
        if tag in elements.PREFORMATTED_TAGS:
            return PREFORMATTED
        return KEEPS_LINES if self._whole_look(tag, attributes) & looks.LINES else 0

    def _is_inline(self, look: int) -> bool:
        """An inline block is a column of the page, unless a sentence is under way."""
        return bool(look & looks.INLINE or self._text_before(len(self._parts)).strip())

    def _open_plain_box(self, tag: str, attributes: Attributes) -> Closer:
        self._open_box(tag, attributes)
        return self._close_plain_box

    def _open_root(self, tag: str, attributes: Attributes) -> Closer:
        self.declared.note_root(attributes)
        return self._open_plain_box(tag, attributes)

    def _open_preformatted(self, tag: str, attributes: Attributes) -> Closer:
        self._open_box(tag, attributes, PREFORMATTED)
        was_in_code, self._in_code = self._in_code, True
        return partial(self._close_preformatted, was_in_code)

    def _close_preformatted(self, was_in_code: bool) -> None:
        self._in_code = was_in_code
        self._close_box()

    def _open_dialog(self, tag: str, attributes: Attributes) -> Closer:
        self._open_box(tag, attributes, 0 if "open" in attributes else HIDDEN)
        return self._close_plain_box

    def _open_row(self, tag: str, attributes: Attributes) -> Closer:
        self._open_box(tag, attributes)
        self._row_starts.append(len(self._blocks))
        return self._close_row

    def _open_fallback(self, tag: str, attributes: Attributes) -> Closer:
        return self._open_unseen(tag, attributes, FALLBACK)


_OPENERS: dict[str, Callable[[BlockReader, str, Attributes], Closer]] = {
    **InlineReader.openers(),
    **dict.fromkeys(_PLAIN_BOXES, BlockReader._open_plain_box),
    **dict.fromkeys(elements.PREFORMATTED_TAGS, BlockReader._open_preformatted),
    **dict.fromkeys(elements.FALLBACK_TAGS, BlockReader._open_fallback),
    **dict.fromkeys(elements.CONTROL_TAGS, BlockReader._open_control),
    **dict.fromkeys(elements.STRUCK_TAGS, BlockReader._open_hidden),
    "dialog": BlockReader._open_dialog,
    "html": BlockReader._open_root,
    "tr": BlockReader._open_row,
}
