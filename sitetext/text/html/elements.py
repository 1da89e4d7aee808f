"""What HTML's elements and attributes mean for the text."""

import re
from collections.abc import Mapping
from functools import lru_cache


def words(names: str) -> frozenset[str]:
    return frozenset(names.split())


HEADINGS = words("h1 h2 h3 h4 h5 h6")
PREFORMATTED_TAGS = words("pre xmp listing plaintext")
CELLS = words("td th")
BLOCK_TAGS = (
    HEADINGS
    | PREFORMATTED_TAGS
    | CELLS
    | words(
        """html body main article section nav aside header footer hgroup search address div center
        p blockquote hr ul ol dir menu li dl dt dd table caption thead tbody tfoot tr figure
        figcaption form fieldset details summary dialog marquee"""
    )
)
CODE_TAGS = words("code kbd samp tt var")
# Never text. embed, source and track are absent: libxml2 puts the text after them inside them.
SILENT_TAGS = words(
    """script style template svg canvas iframe video audio applet noembed select datalist option
    textarea meter progress rt rp annotation annotation-xml xml"""
)
# Not text either, unless the page has nothing else: one left unclosed swallows the whole page.
FALLBACK_TAGS = words("noscript noframes object button label legend")
LINK_TAGS = words("area frame iframe base link meta")

_HIDING_STYLE = re.compile(
    r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)"
    r"|(?:left|text-indent)\s*:\s*-\d{4})",
    re.IGNORECASE,
)
_HIDING_CLASSES = words(
    """hidden d-none is-hidden sr-only visually-hidden visuallyhidden screen-reader-text
    screen-reader-only element-invisible mw-editsection material-icons"""
)
# "hidden md:block" and "d-none d-lg-flex" hide on narrow screens only.
_SHOWING_CLASS = re.compile(r"(?::|\bd-\w\w-)(?:block|flex|grid|inline|table|contents)")
# A click opens a folded section or a tab, and what it holds is the author's text like the rest.
_FOLDED = re.compile(r"accordion|collaps|expander|faq|spoiler|tab-?pane", re.IGNORECASE)
_FOLDED_ROLES = words("tabpanel region")
_STREAMED_ID = re.compile(r"S:[\da-f]+")  # React sends a page's parts hidden, then moves them in


def is_hidden(tag: str, attributes: Mapping[str, str]) -> bool:
    hidden = (
        ("class" in attributes and _hides(attributes["class"]))
        or ("style" in attributes and _HIDING_STYLE.search(attributes["style"]))
        or ("hidden" in attributes and attributes["hidden"] != "until-found")
        or ("aria-hidden" in attributes and attributes["aria-hidden"].lower() == "true")
    )
    return bool(hidden) and not (tag in BLOCK_TAGS and _is_shown_later(attributes))


def _is_shown_later(attributes: Mapping[str, str]) -> bool:
    return bool(
        attributes.get("role") in _FOLDED_ROLES
        or _FOLDED.search(attributes.get("class", ""))
        or _STREAMED_ID.fullmatch(attributes.get("id", ""))
    )


@lru_cache(maxsize=2048)
def _hides(classes: str) -> bool:
    return not _HIDING_CLASSES.isdisjoint(classes.split()) and not _SHOWING_CLASS.search(classes)
