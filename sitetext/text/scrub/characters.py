"""Characters that go, and punctuation that becomes ASCII."""

import re
import unicodedata
from functools import cache

from sitetext.text.html.blocks import CODE_EDGE, collapse, composed
from sitetext.text.patterns import pattern

# Controls, soft hyphens, zero-width spaces, direction marks, icon fonts' private characters and
# stray replacement marks. ZWJ and ZWNJ (200C, 200D) are spelling, and stay.
_INVISIBLE = pattern(
    "[\x00-\x08\x0f-\x1b\x7f-\x84\x86-\x9f\xad\u034f\u061c\u180e\u200b\u200e\u200f\u202a-\u202e"
    "\u2060-\u206f\ud800-\uf8ff\ufeff\ufff9-\uffff]"
)
_PLAIN = bytes(range(32, 127)) + f"\n{CODE_EDGE}".encode()
_ASCII_FOR = {
    **dict.fromkeys("«»“”„‟″〝〞⹂", '"'),
    **dict.fromkeys("‘’‚‛‹›′", "'"),
    **dict.fromkeys("‐‑‒–—―−⸺⸻﹘", "-"),
    "…": "...",
}
_TYPOGRAPHIC = re.compile(f"[{''.join(_ASCII_FOR)}]")
# French sets its quotes off with spaces, which look stray beside straight quotes.
_SPACED_QUOTES = pattern("« ([^«»\n]*) »")


@cache
def combining_marks() -> str:
    """For patterns: \\w lacks them, and they are parts of letters in many scripts."""
    return "".join(c for c in map(chr, range(0x300, 0x2000)) if unicodedata.category(c)[0] == "M")


def visible(text: str) -> str:
    """The text without invisible characters, in NFC. Code edges stay."""
    return composed(collapse(_INVISIBLE.sub("", text)) if _may_have_invisible(text) else text)


def all_visible(texts: list[str]) -> list[str]:
    """Each of the texts as `visible` gives it. On most pages one look at all of them is enough."""
    whole = "\n".join(texts)
    if _may_have_invisible(whole) or not unicodedata.is_normalized("NFC", whole):
        return list(map(visible, texts))
    return texts


def _may_have_invisible(text: str) -> bool:
    rest = text.encode("utf-8", "surrogatepass").translate(None, _PLAIN)
    return bool(rest) and (
        "\ufffd" in text or not rest.decode("utf-8", "surrogatepass").isprintable()
    )


def ascii_punctuation(text: str) -> str:
    if text.isascii():
        return text
    if "« " in text:
        text = _SPACED_QUOTES.sub(r'"\1"', text)
    return _TYPOGRAPHIC.sub(lambda found: _ASCII_FOR[found[0]], text)
