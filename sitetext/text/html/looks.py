"""How an element looks to a reader, as far as its classes and its style attribute tell."""

import re
from functools import lru_cache

from sitetext.text.html.elements import words
from sitetext.text.patterns import any_of, pattern

# A look is a sum of these bits. Plain numbers: an enum is too slow for every element.
HIDES = 1
BLOCK = 1 << 1
INLINE = 1 << 2
INLINE_BLOCK = 1 << 3
LINES = 1 << 4  # its line breaks show
RAISED = 1 << 5
APART = 1 << 6  # never part of the word beside it
SIDE_NOTE = 1 << 7
FOOTNOTE = 1 << 8
TOOLTIP = 1 << 9  # the tip, or else the term that has one
OFF_PAGE = 1 << 10  # no click shows it: it is moved off screen, or is for screen readers
STRUCK = 1 << 11
# These only qualify the others.
FOLDED = 1 << 12  # a click opens it, and it is the author's text like the rest
POPUP = 1 << 13
ICON = 1 << 14
FORMULA = 1 << 15
FLOATS = 1 << 16
STYLED = 1 << 17  # a rule of the page's style sheet names the class
DISPLAYED = BLOCK | INLINE | INLINE_BLOCK
CHANGES_TEXT = FOLDED - 1
CHANGES_BOX = HIDES | OFF_PAGE | INLINE | INLINE_BLOCK | LINES

_BY_CLASS = {
    HIDES: "hidden d-none is-hidden",
    OFF_PAGE: """mw-editsection material-icons element-invisible a-offscreen katex-html
        MathJax_Preview""",
    BLOCK: "block d-block",
    LINES: "whitespace-pre-wrap whitespace-pre-line whitespace-break-spaces",
    APART: "tag tags label chip pill date time author source title lead",
    FOOTNOTE: "fn ref",
    FOLDED: "more",
    ICON: "fa",
    FORMULA: "tex latex",
}
# Parts of a class, in lower case and without hyphens and underscores.
_BY_STEM = {
    OFF_PAGE: """sronly visuallyhidden screenreader screenonly materialsymbols materialicons
        embedprivacy embedconsent consentembed videoconsent mediaconsent consentplaceholder
        consentoverlay blockedcontent contentblocker cookieconsentoptout brlbs ucembedding
        tooltiptext tooltipcontent tooltipbody popovercontent""",
    APART: "credit caption copyright kicker overline eyebrow headline byline badge subtitle",
    SIDE_NOTE: "sidenote marginnote",
    FOOTNOTE: "footnote noteref fnref citation",
    TOOLTIP: "tooltip",
    FOLDED: """accordion collaps expand faq spoiler tabpane tabcontent readmore showmore moretext
        morecontent fulltext answer togglecontent""",
    POPUP: "modal dialog popup popover menu dropdown drawer overlay nav clone duplicate cookie",
    ICON: "icon",
    FORMULA: "mathml mwemath",
}
_CLASS_LOOKS = {name: look for look, names in _BY_CLASS.items() for name in words(names)}
_STEM_LOOKS = {stem: look for look, stems in _BY_STEM.items() for stem in words(stems)}
_STEM = re.compile(any_of(_STEM_LOOKS))
# The screen is taken to be wide: "hidden md:block" shows, and "d-lg-none" does not.
_ON_WIDE_SCREENS = re.compile(
    r"(?:(?:sm|md|lg|xl):|d-(?:sm|md|lg|xl)-)(hidden|none|block|flex|grid|inline|table|contents)"
)
_MARGIN = re.compile(r"[mp][lrsex]-[1-9]")
_LONGEST_CLASSES = 1000
_MOST_CLASSES_KEPT = 10_000
_plain_classes: set[str] = set()  # that say nothing, as most do

_DECLARATION = pattern(
    r";\s{0,40}(display|visibility|white-space(?:-collapse)?|vertical-align|float|clip|overflow"
    r"|text-decoration(?:-line)?|margin-(?:left|right)|(?:width|height)(?=\s?:\s?[01](?:px)?\b)"
    r"|(?:left|top|right|text-indent|margin-top)(?=\s?:\s?-))\s{0,9}:([^;!]{0,60})"
)
_DISPLAYS = {"none": HIDES, "inline": INLINE, "contents": 0}
_LINE_KEEPING = ("pre", "pre-wrap", "pre-line", "break-spaces", "preserve", "preserve-breaks")
_OFFSETS = words("left top right text-indent margin-left margin-top")
_FAR_AWAY = pattern(r"-(?:(?:999|[1-9]\d{3,9})(?:px|pt)|[1-9]\d{2,9}r?em)")
_NO_SIZE = ("0", "0px", "1px")
_NO_AREA = pattern(r"rect\((?:[01](?:px)?[ ,]{0,3}){4}\)")
_SOME_SPACE = pattern(r"[\d.]{0,5}[1-9]")


class ClassLooks(dict[str, int]):
    """By class attribute, those bits of its look that matter, found when first asked for."""

    __slots__ = ("_bits", "_styled")

    def __init__(self, bits: int, styled: set[str]) -> None:
        """`styled` are the classes that the page's style sheet names so far."""
        self._bits, self._styled = bits, styled

    def __missing__(self, classes: str) -> int:
        look = look_of_classes(classes) & self._bits
        if self._styled and not self._styled.isdisjoint(classes.split()):
            look |= STYLED
        self[classes] = look
        return look


def look_of_classes(classes: str) -> int:
    return _look_of_classes(classes[:_LONGEST_CLASSES])


@lru_cache(maxsize=4096)
def _look_of_classes(classes: str) -> int:
    names = classes.split()
    if _plain_classes.issuperset(names):
        return 0
    look = wide = 0
    if len(_plain_classes) > _MOST_CLASSES_KEPT:
        _plain_classes.clear()
    for name in names:
        if name in _plain_classes:
            continue
        if found := _ON_WIDE_SCREENS.match(name):
            wide = HIDES if found[1] in ("hidden", "none") else INLINE_BLOCK
        elif own := _look_of_class(name):
            look |= own
        else:
            _plain_classes.add(name)
    return look & ~(HIDES | BLOCK) | wide & HIDES if wide else look


@lru_cache(maxsize=1024)
def _look_of_class(name: str) -> int:
    look = _CLASS_LOOKS.get(name, 0)
    if (
        ":" in name
        or "--label" in name
        or name.startswith(("has-", "no-", "not-", "tag-", "category-"))
    ):
        return 0  # a condition, or something about what the element holds
    for stem in _STEM.findall(name.lower().replace("-", "").replace("_", "")):
        look |= _STEM_LOOKS[stem]
    return look | APART if _MARGIN.match(name) else look


def look_of_style(style: str) -> int:
    """Of a style attribute, or the body of a style sheet's rule."""
    declarations = _DECLARATION.findall(";" + style[:2000].lower())
    return _look_of_declarations(tuple(declarations)) if declarations else 0


@lru_cache(maxsize=1024)
def _look_of_declarations(declarations: tuple[tuple[str, str], ...]) -> int:
    values = {name: value.strip() for name, value in declarations}
    get = values.get
    look = 0
    if display := get("display"):
        look = _DISPLAYS.get(display, INLINE_BLOCK if display.startswith("inline") else BLOCK)
    if get("visibility") in ("hidden", "collapse"):
        look |= HIDES
    if (get("white-space") or get("white-space-collapse")) in _LINE_KEEPING:
        look |= LINES
    if get("vertical-align") == "super":
        look |= RAISED
    if "line-through" in get("text-decoration", get("text-decoration-line", "")):
        look |= STRUCK
    if get("float") in ("left", "right"):
        look |= FLOATS
    if any(_SOME_SPACE.match(get(side, "")) for side in ("margin-left", "margin-right")):
        look |= APART
    return look | OFF_PAGE if _is_off_page(values) else look


def _is_off_page(values: dict[str, str]) -> bool:
    get = values.get
    return bool(
        any(_FAR_AWAY.match(values[name]) for name in _OFFSETS.intersection(values))
        or _NO_AREA.match(get("clip", ""))
        or (get("overflow") == "hidden" and get("height") in _NO_SIZE and get("width") in _NO_SIZE)
    )
