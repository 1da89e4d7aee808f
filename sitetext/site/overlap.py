"""How much of one text stands in another, by runs of words."""

import re
from collections.abc import Iterable

_WORD = re.compile(r"\w+")
_RUN, _MOST_RUNS = 4, 40


def word_stream(texts: Iterable[str]) -> str:
    return f" {' '.join(_WORD.findall(' '.join(texts).lower()))} "


def share_in(text: str, words: str) -> float:
    """`words` is a word_stream. The text's last word is left out, as it may be cut."""
    own = _WORD.findall(text.lower())[:-1]
    starts = range(0, len(own) - _RUN + 1, max(len(own) // _MOST_RUNS, 1))
    found = sum(f" {' '.join(own[start : start + _RUN])} " in words for start in starts)
    return found / max(len(starts), 1)
