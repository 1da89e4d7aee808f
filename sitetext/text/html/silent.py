"""Elements that are not text, and what is learnt from them: styles, metadata and formulas."""

from collections.abc import Callable
from functools import partial

from sitetext.text.html import elements, formulas, looks, seams
from sitetext.text.html.blocks import FALLBACK
from sitetext.text.html.cutter import Attributes, BlockCutter
from sitetext.text.html.metadata import Declared
from sitetext.text.html.styles import StyleSheet

Closer = Callable[[], object] | None

# As in a browser, one of these ends an svg, a formula or a list of options that was left open.
_BREAKING_OUT = elements.HEADINGS | elements.words("p div ul ol li table blockquote pre center br")
_LEFT_OPEN = ("svg", "select", "option", "datalist")
_HOLDING_HTML = elements.words("foreignobject desc")
_MOST_LEFT_OPEN = 50
# An element with none of these and no telling class does just what its tag says.
_TELLING = elements.words(
    "style hidden aria-hidden itemprop itemtype role data-cfemail aria-controls onclick"
)
_LONGEST_PROPERTY = 30  # parts


class SilentReader(BlockCutter):
    """The part of BlockReader that passes over elements."""

    __slots__ = (
        *("declared", "sheet", "scripts", "missed_a_style", "just_passed", "_has_all_styles"),
        *("_box_looks", "_inline_looks", "_seen_classes", "_telling", "_closers"),
        *("_passed_tags", "_silent_depth", "_silent_from", "_math", "_take"),
    )

    def __init__(self, sheet: StyleSheet | None) -> None:
        super().__init__()
        self.declared = Declared()
        self.sheet = sheet or StyleSheet()
        self.scripts: list[bytes] = []  # those that may hold the page's article as JSON
        self.missed_a_style = False  # a style element hides something that came before it
        self.just_passed = ""  # the tag of the element that began to be passed over last
        self._has_all_styles = sheet is not None
        # By class attribute: whether it changes the text of a box, and of an inline element.
        self._box_looks = looks.ClassLooks(looks.CHANGES_BOX, self.sheet.box_classes)
        self._inline_looks = looks.ClassLooks(looks.CHANGES_TEXT, self.sheet.classes)
        self._seen_classes: set[str] = set()
        self._telling = _TELLING | {"id"} if self.sheet.ids else _TELLING
        self._closers: list[Closer] = []  # for each open element
        # While an element is passed over: the open tags from it on, its depth and its first part.
        self._passed_tags: list[str] = []
        self._silent_depth = self._silent_from = 0
        self._math: formulas.MathReader | None = None
        self._take: Callable[[bytes], object] | None = None  # wants the passed element's text

    def is_passing(self, tag: str) -> bool:
        """Whether such an element has just begun, and all that it holds may be skipped."""
        return self.just_passed == tag and self._passed_tags == [tag]

    def take_skipped(self, content: bytes) -> None:
        if self._take:
            self._take(content)
            self._take = None

    def left_open_in(self, tag: str) -> list[str]:
        """The elements inside the innermost such one that would keep its end tag from working."""
        inside = self._passed_tags[:-_MOST_LEFT_OPEN:-1]
        index = self._box
        while not self._passed_tags and index and len(inside) < _MOST_LEFT_OPEN:
            box = self._boxes[index]
            inside.append(box.tag)
            if box.tag == tag:
                break
            index = box.parent
        is_open = tag in inside and inside[0] not in elements.RAW_TAGS
        return inside[: inside.index(tag)] if is_open else []

    def _open(self, tag: str, attributes: Attributes) -> Closer:
        raise NotImplementedError

    def _open_silent(self, tag: str, attributes: Attributes) -> Closer:
        if tag == "iframe":
            self.links.note(tag, attributes)
        self._passed_tags.append(tag)
        self.just_passed = tag
        self._silent_depth, self._silent_from = len(self._closers), len(self._parts)
        return self._close_silent

    def _close_silent(self) -> None:
        text = "".join(self._parts[self._silent_from :]) if self._take else ""
        del self._parts[self._silent_from :]
        self._passed_tags.clear()
        if self._take:
            self.take_skipped(text.encode())

    def _pass_over(self, tag: str, attributes: Attributes) -> Closer:
        if tag in _BREAKING_OUT and self._was_left_open():
            for depth in range(len(self._closers) - 1, self._silent_depth - 1, -1):
                closer, self._closers[depth] = self._closers[depth], None
                if closer:
                    closer()
            return self._open(tag, attributes)
        if self._math:
            self._math.start(tag, attributes)
            return self._math.end
        if tag == "a" or tag in elements.LINK_TAGS:
            self.links.note(tag, attributes)
        self._passed_tags.append(tag)
        return self._passed_tags.pop

    def _was_left_open(self) -> bool:
        if self._math:
            return not self._math.holds_html()
        inside = self._passed_tags[:100]
        return inside[0] in _LEFT_OPEN and _HOLDING_HTML.isdisjoint(inside)

    def _open_title(self, tag: str, attributes: Attributes) -> Closer:
        self._take = self._take_title
        return self._open_silent(tag, attributes)

    def _take_title(self, text: bytes) -> None:
        title = " ".join(text[:2000].decode("utf-8", "ignore").split())
        self.layout.title = self.layout.title or title

    def _open_style(self, tag: str, attributes: Attributes) -> Closer:
        is_for_screens = attributes.get("media", "all").strip().lower() in ("all", "screen", "")
        if is_for_screens and not self._has_all_styles and not self.is_within(FALLBACK):
            self._take = self._take_style
        return self._open_silent(tag, attributes)

    def _take_style(self, css: bytes) -> None:
        known = len(self.sheet.classes)
        hiding = self.sheet.add(css)
        if hiding or len(self.sheet.classes) > known:
            self._seen_classes.update(" ".join([*self._box_looks, *self._inline_looks]).split())
            self.missed_a_style |= not self._seen_classes.isdisjoint(hiding)
            self._box_looks.clear()
            self._inline_looks.clear()
        if self.sheet.ids:
            self._telling = _TELLING | {"id"}

    def _open_script(self, tag: str, attributes: Attributes) -> Closer:
        kind = attributes.get("type", "").lower() if attributes else ""
        if "ld+json" in kind:
            self._take = self.declared.linked_data.append
        elif kind.startswith("math/tex"):
            return partial(self._close_tex, len(self._parts))
        elif "src" not in attributes:
            self._take = self.scripts.append
        return self._open_silent(tag, attributes)

    def _close_tex(self, start: int) -> None:
        self._parts[start:] = [formulas.tex("".join(self._parts[start:]))]

    def _open_template(self, tag: str, attributes: Attributes) -> Closer:
        is_shown = "shadowrootmode" in attributes or "shadowroot" in attributes
        return None if is_shown else self._open_silent(tag, attributes)

    def _open_math(self, tag: str, attributes: Attributes) -> Closer:
        self._open_silent(tag, attributes)
        self._math = formulas.MathReader(self._parts)
        self._math.start(tag, attributes)
        return partial(self._close_math, self._math, attributes.get("display") == "block")

    def _close_math(self, math: formulas.MathReader, is_block: bool) -> None:
        math.end()
        if is_block:
            self._parts[-1] = f" {self._parts[-1]} "
        self._math = None
        self._passed_tags.clear()

    def _note_link(self, tag: str, attributes: Attributes) -> None:
        self.links.note(tag, attributes)
        if tag == "meta":
            self.declared.note_meta(attributes)

    def _note_property(self, tag: str, attributes: Attributes, closer: Closer) -> Closer:
        """Reads microdata: the value is in an attribute, or else it is the element's text."""
        if not self.declared.open_property(attributes):
            return closer
        start, first = len(self._parts), len(self._blocks)

        def close() -> None:
            texts = [block.text for block in self._blocks[first : first + 1]]
            texts = texts or self._parts[start : start + _LONGEST_PROPERTY]
            text = "".join([part[:300] for part in texts])
            self.declared.close_property(seams.without_marks(text))
            if closer:
                closer()

        return close
