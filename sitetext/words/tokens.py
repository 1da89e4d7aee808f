"""What a word is."""

import re

from sitetext.text.scrub.characters import combining_marks

LONGEST_WORD = 50
MARKS = combining_marks()
RUN = rf"\w[\w{MARKS}\u200c\u200d]*"
JOINERS = "-‐‑'’"
WORD = re.compile(rf"{RUN}(?:[{JOINERS}]{RUN})*")
_NOT_A_LETTER = re.compile(r"[\d_²³¹¼-¾⁰-₟⅐-↏]")


def is_word(token: str) -> bool:
    """Not a number, a code such as mp3, or an endless string."""
    return len(token) <= LONGEST_WORD and not _NOT_A_LETTER.search(token)


def parts_of(folded: str) -> list[str]:
    return folded.replace("'", "-").split("-")
