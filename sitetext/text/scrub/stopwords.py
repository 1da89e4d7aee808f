"""The user's stop words and phrases, found at a cost that does not grow with their number."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache

from sitetext.text.scrub.characters import ascii_punctuation, combining_marks, visible
from sitetext.text.scrub.gaps import GAP, close_gaps

# Thai, Lao, Chinese and Japanese do not part their words, so each character counts as one.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_MOST_LISTS_KEPT = 32


class StopWords:
    def __init__(self, phrases: Iterable[str]) -> None:
        keys = (tuple(_token().findall(_fold(visible(phrase)))) for phrase in phrases)
        self._phrases = {key for key in keys if key}
        self._prefixes = {key[:n] for key in self._phrases for n in range(1, len(key) + 1)}
        self._first_words = {key[0] for key in self._phrases}

    def remove(self, text: str) -> str:
        if self._first_words.isdisjoint(_token().findall(_fold(text))):
            return text
        pieces: list[str] = []
        done = 0
        for start, end in self._matches(text):
            pieces += text[done:start], GAP + f"\n{GAP}" * ("\n" in text[start:end])
            done = end
        return close_gaps("".join(pieces) + text[done:]) if pieces else text

    def _matches(self, text: str) -> Iterator[tuple[int, int]]:
        """The span of the longest phrase at each place, from left to right."""
        position = 0
        while first := _token().search(text, position):
            position = first.end()
            key: tuple[str, ...] = ()
            token: re.Match[str] | None = first
            longest = 0
            while token and (key := (*key, _fold(token[0]))) in self._prefixes:
                if key in self._phrases:
                    longest = position = token.end()
                token = _token().search(text, token.end())
            if longest:
                yield first.start(), longest


_compiled: dict[int, tuple[tuple[str, ...], StopWords]] = {}


def stop_words_for(phrases: tuple[str, ...]) -> StopWords:
    """Cached by identity: hashing a long list for each page would cost more than the search."""
    if id(phrases) not in _compiled:
        if len(_compiled) >= _MOST_LISTS_KEPT:
            _compiled.clear()
        _compiled[id(phrases)] = phrases, StopWords(phrases)  # holding the list keeps its id
    return _compiled[id(phrases)][1]


def _fold(text: str) -> str:
    """Blind to case, kinds of quotes, stress marks, Turkish dots and Romanian cedillas."""
    folded = ascii_punctuation(text).casefold()
    if folded.isascii():
        return folded
    for old, new in (("\u0301", ""), ("\u0307", ""), ("ı", "i"), ("ş", "ș"), ("ţ", "ț")):
        folded = folded.replace(old, new)
    return folded


@cache
def _token() -> re.Pattern[str]:
    """A word, with its inner hyphens and apostrophes, or one other character."""
    letters = rf"[^\W{_UNSPACED}]++"
    word = rf"{letters}(?:[{combining_marks()}\u200c\u200d]++|[-‐‑'’]?{letters})*+"
    return re.compile(rf"{word}|\.\.\.|\S")
