"""One pass over the parser's events gives a page's blocks and links.

No tree is built: libxml2's trees silently lose deep nesting and whatever follows </html>.
"""

from collections.abc import Callable
from functools import partial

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
from sitetext.text.html.inline import InlineReader, close_both
from sitetext.text.html.looks import look_of_classes
from sitetext.text.html.silent import Closer
from sitetext.text.html.styles import StyleSheet

# An element with none of these and no telling class does just what its tag says.
_TELLING = elements.words(
    "style hidden aria-hidden itemprop role data-cfemail aria-expanded aria-controls onclick"
)
_PLAIN_BOXES = BLOCK_TAGS - elements.PREFORMATTED_TAGS - {"html", "tr", "dialog"}
# Scripts reveal a hidden body; the rest have no text to hide, or hold the text after them.
_NEVER_STYLED = (
    elements.words("html body br") | elements.EMPTY_TAGS | elements.SILENT_TAGS | elements.LINK_TAGS
)
_STYLED = 1 << 20  # beside a look's bits: a rule of the page's style sheet names the class
_NOTABLE = looks.CHANGES_TEXT | _STYLED
_UNSEEN_LOOKS = looks.HIDES | looks.OFF_PAGE
_LONGEST_CAPTION = 200
_LEAST_PROSE, _MOST_HIDDEN_PROSE = 60, 600


class BlockReader(InlineReader):
    """A target for lxml's HTMLParser. Each opener returns what to do at the element's end.

    `sheet` and `unfolded` are what an earlier reading of the page learnt too late.
    """

    def __init__(self, sheet: StyleSheet | None = None, unfolded: set[str] | None = None) -> None:
        super().__init__(sheet)
        self.unfolded = unfolded or set()  # the ids that the page's controls point to
        self.hidden_ids: dict[str, int] = {}  # of elements that were taken for hidden: their boxes
        self._hidden_boxes: set[int] = set()  # by their own look
        self._title_end = 0  # the number of blocks after the last title of a folded section
        self._close_plain_box = self._close_box

    def start(self, tag: str, attributes: Attributes) -> None:
        if self._inner:
            closer = self._inner(tag, attributes)
        elif attributes and self._is_notable(attributes):
            closer = self._open_notable(tag, attributes)
        elif tag in _PLAIN_BOXES:
            self._open_box(tag, attributes)
            closer = self._close_plain_box
        elif opener := _OPENERS.get(tag):
            closer = opener(self, tag, attributes)
        elif self._in_code:
            closer = None
        else:
            self.data(seams.PART_START)
            closer = self._end_part
        self.open_tags.append(tag)
        self._closers.append(closer)

    def end(self, tag: str) -> None:
        if self._closers:
            self.open_tags.pop()
            if closer := self._closers.pop():
                closer()

    def close(self) -> None:
        """lxml calls this after an error too, when the reader may be in any state."""

    def finish(self) -> None:
        while self._closers:
            self.end("")
        self._end_block()
        check_size(len(self._blocks))

    def start_marked(self, tag: str, attributes: Attributes, state: int) -> None:
        """Starts an element that a selector names, in a box with that state."""
        if self._inner or tag in elements.SILENT_TAGS or tag in elements.EMPTY_TAGS:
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
        self.open_tags.append(tag)
        self._closers.append(closer)

    def _is_notable(self, attributes: Attributes) -> bool:
        classes = attributes.get("class")
        if classes:
            look = self.class_looks.get(classes)
            if look is None:
                look = look_of_classes(classes)
                if self.sheet.classes and not self.sheet.classes.isdisjoint(classes.split()):
                    look |= _STYLED
                self.class_looks[classes] = look
            if look & _NOTABLE:
                return True
            if len(attributes) == 1:
                return False
        if "id" in attributes:
            name = attributes["id"]
            if name in self.sheet.ids or name[:5] == "cloak":
                return True
        return not _TELLING.isdisjoint(attributes)

    def _open(self, tag: str, attributes: Attributes) -> Closer:
        """As the tag alone says."""
        return _OPENERS.get(tag, BlockReader._open_part)(self, tag, attributes)

    def _open_notable(self, tag: str, attributes: Attributes) -> Closer:
        closer = self._open_as_it_looks(tag, attributes)
        if "itemprop" in attributes:
            closer = self._note_property(tag, attributes, closer)
        if "aria-controls" in attributes or "onclick" in attributes:
            self.unfolded.update(folding.targets_of(attributes))
        return closer

    def _open_as_it_looks(self, tag: str, attributes: Attributes) -> Closer:
        if tag in _NEVER_STYLED:
            return self._open(tag, attributes)
        look = self._look_of(tag, attributes)
        if self._is_hidden(tag, attributes, look):
            if "id" in attributes and not folding.is_popup(attributes, look):
                self.hidden_ids[attributes["id"]] = len(self._boxes)
            box = len(self._boxes)
            self._hidden_boxes.add(box)
            closer = self._open_unseen(tag, attributes, HIDDEN)
            if tag in BLOCK_TAGS and self._is_hiding_doubtful(attributes, look):
                return partial(
                    close_both, closer, partial(self._show_prose, box, len(self._blocks))
                )
            return closer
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

    def _look_of(self, tag: str, attributes: Attributes) -> int:
        get = attributes.get
        look = self.class_looks.get(get("class", ""), 0)
        if look & _STYLED or get("id") in self.sheet.ids:
            element = Box(tag, self._box, 0, get("class", ""), get("id", ""))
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
        is_styled = self._is_notable(attributes) and self._look_of(tag, attributes) & looks.LINES
        return KEEPS_LINES if is_styled else 0

    def _is_hidden(self, tag: str, attributes: Attributes, look: int) -> bool:
        if look & looks.FORMULA or tag == "math":
            return False  # hidden behind a picture of itself
        if look & looks.OFF_PAGE or attributes.get("role") == "tooltip":
            return True
        if look & looks.STRUCK and tag != "a" and tag not in BLOCK_TAGS:
            return True  # a struck link is only a broken one
        if look & looks.HIDES:
            return not self._is_unfolded(tag, attributes, look)
        # aria-hidden hides from screen readers alone, but it marks what a linked style sheet hides.
        if attributes.get("aria-hidden", "").lower() != "true" or look & looks.FOLDED:
            return False
        if tag in BLOCK_TAGS or ("-" in tag and tag != "mjx-math"):
            return folding.is_popup(attributes, look | look_of_classes(tag))
        return bool(look & (looks.ICON | looks.TOOLTIP)) or tag in ("i", "nobr", "mjx-math")

    def _is_hiding_doubtful(self, attributes: Attributes, look: int) -> bool:
        """Whether only a guess from a class, or a rule that a script may undo, hides the box."""
        by_class = look_of_classes(attributes.get("class", ""))
        by_style = looks.look_of_style(attributes.get("style", ""))
        is_stated = "hidden" in attributes or "aria-hidden" in attributes or by_class & looks.HIDES
        is_stated = is_stated or (by_style | look & ~by_class & looks.OFF_PAGE) & _UNSEEN_LOOKS
        return not (
            is_stated
            or self._boxes[self._boxes[self._box].parent].state & HIDDEN
            or folding.is_popup(attributes, look)
        )

    def _show_prose(self, box: int, first: int) -> None:
        """An article's worth of prose was not written to stay hidden."""
        lengths = (len(block.text) - block.linked for block in self._blocks[first:])
        if sum(length for length in lengths if length > _LEAST_PROSE) > _MOST_HIDDEN_PROSE:
            self._hidden_boxes.discard(box)
            for number, each in enumerate(self._boxes[box:], box):
                is_hidden = number in self._hidden_boxes or self._boxes[each.parent].state & HIDDEN
                if not is_hidden and each.tag in BLOCK_TAGS - {"dialog"}:
                    each.state &= ~HIDDEN

    def _is_unfolded(self, tag: str, attributes: Attributes, look: int) -> bool:
        if tag == "a" or tag in elements.CONTROL_TAGS:
            return False
        parent = self._boxes[self._box if tag in BLOCK_TAGS else 0]
        if folding.is_folded(attributes, look, parent):
            if tag not in BLOCK_TAGS:
                self._drop_ellipsis()
            return True
        follows_title = tag in BLOCK_TAGS and self._follows_a_title()
        is_target = follows_title or attributes.get("id") in self.unfolded
        return is_target and not folding.is_popup(attributes, look)

    def _follows_a_title(self) -> bool:
        """Of a folded section: a button that opens it, or a question."""
        if not self._blocks:
            return False
        last = self._blocks[-1]
        is_question = last.text[-1] == "?" and len(last.text) < _LONGEST_CAPTION
        is_title = is_question or len(self._blocks) == self._title_end
        return (
            is_title
            and not self._boxes[last.box].state & UNSEEN
            and len(self._boxes) - last.box < 6
        )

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

    def _open_control(self, tag: str, attributes: Attributes) -> Closer:
        self.unfolded.update(folding.targets_of(attributes) if tag == "button" else ())
        if tag == "button" and self._boxes[self._box].tag in elements.HEADINGS:
            self._title_end = len(self._blocks) + 1
            return self._open_part(tag, attributes)
        close = partial(self._close_control, attributes, len(self._boxes), len(self._blocks))
        self._suspend(tag, attributes, FALLBACK)
        return close

    def _close_control(self, attributes: Attributes, box: int, first: int) -> None:
        """A caption is text as a section's title, or inside a sentence."""
        self._resume()
        blocks, boxes = self._blocks, self._boxes
        if len(blocks) == first or self.is_within(FALLBACK):
            return
        own = [block for block in blocks[first : first + 9] if not boxes[block.box].state & HIDDEN]
        caption = " ".join([block.text for block in own])
        is_unclosed = len(caption) > _LONGEST_CAPTION and boxes[box].tag == "button"
        if is_unclosed or folding.is_title(caption, attributes, boxes[self._box]):
            for each in boxes[box:]:
                each.state &= ~FALLBACK
            shown = blocks[first:]
            del blocks[first:]
            self._end_block()
            blocks += shown
            self._title_end = len(blocks)
        elif len(own) == 1:
            folding.hide_consent_notice(caption, blocks, boxes, self._box)
            self.data(seams.CONTROL_START + caption + seams.CONTROL_END)


_OPENERS: dict[str, Callable[[BlockReader, str, Attributes], Closer]] = {
    **InlineReader.openers(),
    **dict.fromkeys(_PLAIN_BOXES, BlockReader._open_plain_box),
    **dict.fromkeys(elements.PREFORMATTED_TAGS, BlockReader._open_preformatted),
    **dict.fromkeys(elements.FALLBACK_TAGS, BlockReader._open_fallback),
    **dict.fromkeys(elements.CONTROL_TAGS, BlockReader._open_control),
    "dialog": BlockReader._open_dialog,
    "html": BlockReader._open_root,
    "tr": BlockReader._open_row,
}
