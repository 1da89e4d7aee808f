"""Elements inside a line: links, code, raised and struck text, notes and styled words."""

import re
from collections.abc import Callable
from functools import partial

from sitetext.text.html import elements, formulas, looks, seams
from sitetext.text.html.blocks import CODE_EDGE, HIDDEN, PREFORMATTED
from sitetext.text.html.cutter import Attributes
from sitetext.text.html.seams import OUTER_CODE_EDGE, PART_END, PART_START
from sitetext.text.html.silent import Closer, SilentReader
from sitetext.text.html.styles import StyleSheet
from sitetext.text.patterns import pattern

CLOAKED_ADDRESS = "[email protected]"  # the scrubber takes it out, and closes the gap

_HEX_PAIRS = pattern(r"(?:[\da-fA-F]{2}){2,200}")
_NOTE_TARGET = pattern(r"#.{0,20}?(?:fn|foot|note|ftn|cite|ref|edn|snos)", re.IGNORECASE)
_ELLIPSIS = pattern(r"(?:^|(?<=[\x1d\x1f])) ?(?:\.\.\.|…)(?=\s*$)")  # in an element of its own
_SEAMS = PART_START + PART_END
_MOST_RAISED_PARTS = 60  # an unclosed sup holds the rest of the page


class InlineReader(SilentReader):
    """The part of BlockReader that leaves the block open."""

    __slots__ = ("_end_part", "_end_style", "_link_end")

    def __init__(self, sheet: StyleSheet | None) -> None:
        super().__init__(sheet)
        self._end_part = partial(self.data, PART_END)
        self._end_style = partial(self.data, seams.STYLE_EDGE)
        self._link_end = -1  # the number of parts when a link last ended

    @staticmethod
    def openers() -> dict[str, Callable[["InlineReader", str, Attributes], Closer]]:
        cls = InlineReader
        return {
            **dict.fromkeys(elements.EMPTY_TAGS | {"head"}, cls._open_nothing),
            **dict.fromkeys(elements.FORMATTING_TAGS, cls._open_formatting),
            **dict.fromkeys(elements.CODE_TAGS, cls._open_code),
            **dict.fromkeys(elements.LINK_TAGS, cls._note_link),
            **dict.fromkeys(elements.SILENT_TAGS, cls._open_silent),
            **dict.fromkeys(("math", "m:math", "mml:math"), cls._open_math),
            **dict.fromkeys(("sup", "sub"), cls._open_shifted),
            "a": cls._open_link,
            "br": cls._note_break,
            "img": cls._note_image,
            "script": cls._open_script,
            "style": cls._open_style,
            "template": cls._open_template,
            "time": cls._open_time,
            "title": cls._open_title,
        }

    def _open_nothing(self, tag: str, attributes: Attributes) -> None:
        pass

    def _open_part(self, tag: str, attributes: Attributes) -> Closer:
        self._parts.append(PART_START)
        return self._end_part

    def _open_formatting(self, tag: str, attributes: Attributes) -> Closer:
        self._parts.append(seams.STYLE_EDGE)
        return self._end_style

    def _open_time(self, tag: str, attributes: Attributes) -> Closer:
        self.declared.note_time(attributes, self._box)
        return self._open_part(tag, attributes)

    def _note_break(self, tag: str, attributes: Attributes) -> None:
        self._break_line()

    def _note_image(self, tag: str, attributes: Attributes) -> None:
        """A wiki's formula is a picture, with its TeX as the alternative text."""
        self._after_image = True
        if (
            "alt" in attributes
            and looks.look_of_classes(attributes.get("class", "")) & looks.FORMULA
        ):
            is_written = any(seams.NUMBER_EDGE in part for part in self._parts[-8:])
            self.data("" if is_written else formulas.tex(attributes["alt"]))

    def _open_unseen(self, tag: str, attributes: Attributes, state: int) -> Closer:
        if tag == "a":
            self.links.note(tag, attributes)
        self._suspend(tag, attributes, state)
        return partial(self._close_unseen, len(self._blocks))

    def _close_unseen(self, first: int) -> None:
        self._resume()
        if len(self._blocks) > first:
            self.data(seams.HOLE)

    def _open_code(self, tag: str, attributes: Attributes) -> Closer:
        if self._in_code:
            return None
        self._in_code = True
        self._parts.append(OUTER_CODE_EDGE)
        return self._close_code

    def _close_code(self) -> None:
        self._in_code = False
        self._parts.append(OUTER_CODE_EDGE)

    def _open_link(self, tag: str, attributes: Attributes) -> Closer:
        if "href" not in attributes:
            return None
        parts, href = self._parts, attributes["href"]
        self.links.note_anchor(href, attributes)
        if self._link_from is not None:
            return None
        is_apart = (
            self._linked and parts and parts[-1][-1:] in _SEAMS and self._follows_a_link(href)
        )
        parts.append(seams.APART if is_apart else PART_START)
        self._href = href
        self._link_from = len(parts)
        return self._close_link

    def _follows_a_link(self, href: str) -> bool:
        is_near = 0 <= len(self._parts) - self._link_end < 5 and href != self._href
        return is_near and not "".join(self._parts[self._link_end :]).strip(_SEAMS)

    def _close_link(self) -> None:
        start = self._link_from
        if start is None:
            return
        linked, last_link = self._linked, self._last_link
        self._end_link()
        if 0 < self._linked - linked < 7 and "#" in self._href and self._is_note_link(start):
            self._parts[start:] = [seams.HOLE]
            self._linked, self._last_link = linked, last_link
        self._parts.append(PART_END)
        self._link_end = len(self._parts)

    def _is_note_link(self, start: int) -> bool:
        """A number that leads to a note, glued to the word before it."""
        label = "".join(self._parts[start:]).strip()
        if label.isalpha() or not formulas.is_footnote_mark(label):
            return False
        last = self._text_before(start)[-1:]
        is_glued = last.isalnum() or last in tuple('.,;!?»”")')
        is_local = self._href[0] == "#" or _NOTE_TARGET.search(self._href[-100:])
        return bool(is_glued and is_local) and not self.is_within(PREFORMATTED)

    def _open_shifted(self, tag: str, attributes: Attributes, is_note: bool = False) -> Closer:
        where = len(self._parts), len(self._blocks), self._box
        return partial(self._close_shifted, tag, where, self._linked, is_note)

    def _close_shifted(self, tag: str, where: tuple[int, ...], linked: int, is_note: bool) -> None:
        parts, start = self._parts, where[0]
        is_same_block = where[1:] == (len(self._blocks), self._box) and start >= self._block_from
        if not is_same_block or not 0 < len(parts) - start < _MOST_RAISED_PARTS:
            return
        raw = "".join(parts[start:])
        if len(raw) > 200 or raw.count(OUTER_CODE_EDGE) % 2:
            return
        if seams.HOLE in raw and not any(map(str.isalnum, raw)):
            parts[start:] = [seams.HOLE]  # only the commas between footnote marks are left
            return
        raw = seams.without_marks(raw).replace(CODE_EDGE, "")
        text, before = " ".join(raw.split()), self._text_before(start)
        is_link = is_note or self._link_from is not None or self._linked > linked
        if tag == "sub":
            written = formulas.subscript(text, before)
        elif tag == "sup":
            written = formulas.superscript(text, before.rpartition(seams.BREAK)[2], is_link)
        elif before.strip() and formulas.is_footnote_mark(text) and not text.isalpha():
            written = seams.HOLE
        else:
            return
        if written == seams.HOLE:
            self._linked = linked
        parts[start:] = [written or seams.HOLE, " " if raw[-1:].isspace() else ""]

    def _open_styled(
        self, tag: str, attributes: Attributes, look: int, open_tag: Callable[[], Closer]
    ) -> Closer:
        """An inline element whose look changes the text. `open_tag` does what its tag says."""
        if "data-cfemail" in attributes or attributes.get("id", "").startswith("cloak"):
            self.data(_uncloaked(attributes.get("data-cfemail", "")))
            return self._open_silent(tag, attributes)
        if self._in_code or self.is_within(PREFORMATTED):
            return self._between(seams.SOFT_BREAK, open_tag) if look & looks.BLOCK else open_tag()
        if look & looks.SIDE_NOTE or (look & looks.TOOLTIP and self._follows_a_word(tag)):
            self._suspend(tag, attributes, 0 if look & looks.SIDE_NOTE else HIDDEN)
            return partial(self._close_note, len(self._blocks))
        is_note = attributes.get("role") == "doc-noteref" or bool(look & looks.FOOTNOTE)
        if is_note or (look & looks.RAISED and tag != "sup"):
            kind = "sup" if tag == "sup" or look & looks.RAISED else tag
            outer = self._open_shifted(kind, attributes, is_note)
            return partial(close_both, None if tag == "sup" else open_tag(), outer)
        if look & looks.LINES:
            return partial(close_both, open_tag(), partial(self._keep_lines, len(self._parts)))
        if look & looks.BLOCK and not look & looks.FLOATS:
            return self._between(seams.SOFT_BREAK, open_tag)
        if look & looks.APART and not look & looks.FLOATS:
            return self._between(seams.APART, open_tag)
        is_paint = tag == "span" and "style" in attributes and "class" not in attributes
        return self._open_formatting(tag, attributes) if is_paint else open_tag()

    def _between(self, mark: str, open_tag: Callable[[], Closer]) -> Closer:
        self.data(mark)
        return partial(close_both, open_tag(), partial(self.data, mark))

    def _follows_a_word(self, tag: str) -> bool:
        return tag == "span" and self._text_before(len(self._parts))[-1:].isalnum()

    def _close_note(self, first: int) -> None:
        self._resume()
        if not self._suspended:
            self._notes += self._blocks[first:]
            del self._blocks[first:]
        self.data(seams.HOLE)

    def _keep_lines(self, start: int) -> None:
        start = max(start, self._block_from)
        if self._link_from is None and len(self._parts) - start < 1000:
            self._parts[start:] = [p.replace("\n", seams.SOFT_BREAK) for p in self._parts[start:]]

    def _drop_ellipsis(self) -> None:
        """The dots that stand for a folded end of a sentence go when it is unfolded."""
        start = max(len(self._parts) - 4, self._block_from)
        self._parts[start:] = [p[:-40] + _ELLIPSIS.sub("", p[-40:]) for p in self._parts[start:]]


def close_both(first: Closer, second: Closer) -> None:
    if first:
        first()
    if second:
        second()


def _uncloaked(code: str) -> str:
    """Cloudflare hides an address by XOR with its first byte. Joomla's needs a script."""
    if not _HEX_PAIRS.fullmatch(code):
        return CLOAKED_ADDRESS
    key, *rest = bytes.fromhex(code)
    address = bytes(byte ^ key for byte in rest).decode("utf-8", "replace")
    return address if address.isprintable() and "@" in address else CLOAKED_ADDRESS
