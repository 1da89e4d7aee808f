"""Hidden elements and controls: which of them hold text that a reader sees all the same."""

from functools import partial

from sitetext.text.html import elements, folding, looks, seams
from sitetext.text.html.blocks import FALLBACK, HIDDEN, UNSEEN
from sitetext.text.html.cutter import Attributes
from sitetext.text.html.elements import BLOCK_TAGS
from sitetext.text.html.inline import InlineReader, close_both
from sitetext.text.html.looks import look_of_classes
from sitetext.text.html.silent import Closer
from sitetext.text.html.styles import StyleSheet

_UNSEEN_LOOKS = looks.HIDES | looks.OFF_PAGE
_LONGEST_CAPTION = 200
_LEAST_PROSE, _MOST_HIDDEN_PROSE = 60, 600


class HidingReader(InlineReader):
    """The part of BlockReader that puts text out of sight."""

    __slots__ = ("_hidden_boxes", "_title_end", "hidden_ids", "unfolded")

    def __init__(self, sheet: StyleSheet | None, unfolded: set[str] | None) -> None:
        super().__init__(sheet)
        self.unfolded = unfolded or set()  # the ids that the page's controls point to
        self.hidden_ids: dict[str, int] = {}  # of elements that were taken for hidden: their boxes
        self._hidden_boxes: set[int] = set()  # by their own look
        self._title_end = 0  # the number of blocks after the last title of a folded section

    def _open_hidden(self, tag: str, attributes: Attributes, look: int = 0) -> Closer:
        box, first = len(self._boxes), len(self._blocks)
        if "id" in attributes and not folding.is_popup(attributes, look):
            self.hidden_ids[attributes["id"]] = box
        self._hidden_boxes.add(box)
        is_doubtful = not self.is_within(HIDDEN) and _is_hiding_doubtful(tag, attributes, look)
        closer = self._open_unseen(tag, attributes, HIDDEN)
        if is_doubtful:
            return partial(close_both, closer, partial(self._show_prose, box, first))
        return closer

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

    def _show_prose(self, box: int, first: int) -> None:
        """An article's worth of prose was not written to stay hidden."""
        lengths = (len(block.text) - block.linked for block in self._blocks[first:])
        prose = [length for length in lengths if length > _LEAST_PROSE]
        if sum(prose) > _MOST_HIDDEN_PROSE and (
            len(prose) > 1 or self._boxes[box].tag in BLOCK_TAGS
        ):
            self._hidden_boxes.discard(box)
            for number, each in enumerate(self._boxes[box:], box):
                is_hidden = number in self._hidden_boxes or self._boxes[each.parent].state & HIDDEN
                if not is_hidden and each.tag != "dialog":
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

    def _open_control(self, tag: str, attributes: Attributes) -> Closer:
        if "data-target" in attributes or "data-bs-target" in attributes:
            self.unfolded.update(folding.targets_of(attributes))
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


def _is_hiding_doubtful(tag: str, attributes: Attributes, look: int) -> bool:
    """Whether a guess from a class, a rule that a script may undo or an unclosed tag hides it."""
    if tag not in BLOCK_TAGS:
        return tag in elements.STRUCK_TAGS
    if "hidden" in attributes or "aria-hidden" in attributes:
        return False
    by_class = look_of_classes(attributes.get("class", ""))
    by_style = looks.look_of_style(attributes.get("style", "")) | look & ~by_class & looks.OFF_PAGE
    is_stated = by_class & looks.HIDES or by_style & _UNSEEN_LOOKS
    return not is_stated and not folding.is_popup(attributes, look)
