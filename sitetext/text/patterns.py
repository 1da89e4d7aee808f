"""Regular expressions that are compiled on first use. Most runs need few of the cleaner's."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import AnyStr, cast


class _Uncompiled:
    """Stands for a pattern, and takes over each of its methods when that is first asked for."""

    def __init__(self, source: str | bytes, flags: int) -> None:
        self._source, self._flags = source, flags

    def __getattr__(self, name: str) -> object:
        value = getattr(re.compile(self._source, self._flags), name)
        setattr(self, name, value)
        return value


def any_of(words: Iterable[str]) -> str:
    """For the longest of the words that matches. Only those with the right initial are tried."""
    groups = groupby(sorted(words, reverse=True), key=lambda word: word[0])
    return "|".join(f"{first}(?:{'|'.join(w[1:] for w in group)})" for first, group in groups)


def pattern(source: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    return cast("re.Pattern[AnyStr]", _Uncompiled(source, flags))
