"""Characters that go, and punctuation that becomes ASCII."""

import re
import unicodedata
from functools import cache

from sitetext.text.html.blocks import CODE_EDGE, collapse, composed

_ASCII_FOR = {
    **dict.fromkeys("«»“”„‟″〝〞⹂", '"'),
    **dict.fromkeys("‘’‚‛‹›′", "'"),
    **dict.fromkeys("‐‑‒–—―−⸺⸻﹘", "-"),
    "…": "...",
}
# French sets its quotes off with spaces, which look stray beside straight quotes.
_SPACED_QUOTES = re.compile("« ([^«»\n]*) »")


@cache
def combining_marks() -> str:
    """For patterns: \\w lacks them, and they are parts of letters in many scripts."""
    return "".join(c for c in map(chr, range(0x300, 0x2000)) if unicodedata.category(c)[0] == "M")


def visible(text: str) -> str:
    """The text without invisible characters, in NFC. Code edges stay."""
    if "\ufffd" in text or not (
        text.isprintable() or text.replace("\n", " ").replace(CODE_EDGE, " ").isprintable()
    ):
        text = collapse(_invisible().sub("", text))
    return text if text.isascii() else composed(text)


def ascii_punctuation(text: str) -> str:
    if text.isascii():
        return text
    if "« " in text:
        text = _SPACED_QUOTES.sub(r'"\1"', text)
    for sign, plain in _ASCII_FOR.items():  # faster than a pattern or translate()
        if sign in text:
            text = text.replace(sign, plain)
    return text


@cache
def _invisible() -> re.Pattern[str]:
    """Controls, soft hyphens, zero-width spaces, direction marks, icon fonts' private characters
    and stray replacement marks. ZWJ and ZWNJ (200C, 200D) are spelling, and stay.
    """
    return re.compile(
        "[\x00-\x08\x0f-\x1b\x7f-\x84\x86-\x9f\xad\u034f\u061c\u180e\u200b\u200e\u200f"
        "\u202a-\u202e\u2060-\u206f\ud800-\uf8ff\ufeff\ufff9-\uffff]"
    )
