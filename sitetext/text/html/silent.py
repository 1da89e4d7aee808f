"""Elements that are not text, and what is learnt from them: styles, metadata and formulas."""

from collections.abc import Callable
from functools import partial

from sitetext.text.html import elements, formulas, seams
from sitetext.text.html.blocks import FALLBACK
from sitetext.text.html.cutter import Attributes, BlockCutter
from sitetext.text.html.metadata import Declared
from sitetext.text.html.styles import StyleSheet

Closer = Callable[[], object] | None

# As in a browser, one of these ends an svg, a formula or a list of options that was left open.
_BREAKING_OUT = elements.HEADINGS | elements.words("p div ul ol li table blockquote pre center br")
_LEFT_OPEN = ("svg", "math", "select", "option", "datalist")
_HOLDING_HTML = elements.words("foreignobject desc mtext annotation-xml")
_LONGEST_PROPERTY = 30  # parts


class SilentReader(BlockCutter):
    """The part of BlockReader that passes over elements."""

    def __init__(self, sheet: StyleSheet | None) -> None:
        super().__init__()
        self.declared = Declared()
        self.sheet = sheet or StyleSheet()
        self.scripts: list[str] = []  # those that may hold the page's article as JSON
        self.class_looks: dict[str, int] = {}  # by class attribute
        self.missed_a_style = False  # a style element hides something that came before it
        self._seen_classes: set[str] = set()
        self.open_tags: list[str] = []
        self._closers: list[Closer] = []
        self._has_all_styles = sheet is not None
        # While an element is passed over: what takes its start tags, its depth and its first part.
        self._inner: Callable[[str, Attributes], Closer] | None = None
        self._silent_depth = self._silent_from = 0
        self._math: formulas.MathReader | None = None

    def _open(self, tag: str, attributes: Attributes) -> Closer:
        raise NotImplementedError

    def _open_silent(self, tag: str, attributes: Attributes) -> Closer:
        if tag == "iframe":
            self.links.note(tag, attributes)
        self._inner = self._pass_over
        self._silent_depth, self._silent_from = len(self._closers), len(self._parts)
        return self._close_silent

    def _close_silent(self) -> None:
        del self._parts[self._silent_from :]
        self._inner = None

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
        return None

    def _was_left_open(self) -> bool:
        inside = self.open_tags[self._silent_depth : self._silent_depth + 100]
        return inside[0] in _LEFT_OPEN and _HOLDING_HTML.isdisjoint(inside)

    def _open_kept_aside(self, take: Callable[[str], object]) -> Closer:
        """Passes over an element that holds no others, and hands its text to `take`."""
        start = len(self._parts)

        def close() -> None:
            text = "".join(self._parts[start:])
            del self._parts[start:]
            take(text)

        return close

    def _open_title(self, tag: str, attributes: Attributes) -> Closer:
        return self._open_kept_aside(self._take_title)

    def _take_title(self, text: str) -> None:
        self.layout.title = self.layout.title or " ".join(text[:2000].split())

    def _open_style(self, tag: str, attributes: Attributes) -> Closer:
        is_for_screens = attributes.get("media", "all").strip().lower() in ("all", "screen", "")
        if self._has_all_styles or not is_for_screens or self.is_within(FALLBACK):
            return self._open_silent(tag, attributes)
        return self._open_kept_aside(self._take_style)

    def _take_style(self, css: str) -> None:
        known = len(self.sheet.classes)
        if hiding := self.sheet.add(css):
            self._seen_classes.update(" ".join(self.class_looks).split())
            self.missed_a_style |= not self._seen_classes.isdisjoint(hiding)
        if hiding or len(self.sheet.classes) > known:
            self.class_looks.clear()

    def _open_script(self, tag: str, attributes: Attributes) -> Closer:
        kind = attributes.get("type", "").lower()
        if "ld+json" in kind:
            return self._open_kept_aside(self.declared.linked_data.append)
        if kind.startswith("math/tex"):
            return self._open_kept_aside(lambda source: self.data(formulas.tex(source)))
        if "src" in attributes:
            return self._open_silent(tag, attributes)
        return self._open_kept_aside(self.scripts.append)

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
        self._inner = self._math = None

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
