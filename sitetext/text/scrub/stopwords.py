"""The user's stop words and phrases, found at a cost that does not grow with their number."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache

from sitetext.text.scrub.characters import ascii_punctuation, combining_marks, visible
from sitetext.text.scrub.gaps import GAP, close_gaps

# Thai, Lao, Chinese and Japanese do not part their words, so each character counts as one.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_ANY_ENDING = "*"
_SAME_LETTERS = tuple(zip("\u0301\u0300\u0307ёѐѝışţ", ["", "", "", *"ееиișț"], strict=True))
_LONGEST_STEM = 40
_MOST_WORDS_KEPT = 50_000
_MOST_LISTS_KEPT = 32


@dataclass(slots=True, eq=False)
class _Step:
    """A place in the tree of phrases, and the words and stems that lead on from it."""

    words: dict[str, _Step] = field(default_factory=dict)
    stems: dict[str, _Step] = field(default_factory=dict)
    ends_a_phrase: bool = False

    def after(self, word: str) -> list[_Step]:
        steps = [self.words[word]] if word in self.words else []
        if stems := self.stems:
            heads = (word[:n] for n in range(1, min(len(word), _LONGEST_STEM) + 1))
            steps += [stems[head] for head in heads if head in stems]
        return steps


class StopWords:
    """A list of phrases, in which a star after a word takes any ending."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._root = _Step()
        self._harmless: set[str] = set()  # words that were seen to start no phrase
        for phrase in phrases:
            step = self._root
            for word, is_stem in _words_of(_fold(visible(phrase))):
                key, steps = (word[:_LONGEST_STEM], step.stems) if is_stem else (word, step.words)
                step = steps.get(key) or steps.setdefault(key, _Step())
            step.ends_a_phrase = step is not self._root

    def are_in(self, text: str) -> bool:
        return any(self._matches(text))

    def remove(self, text: str) -> str:
        pieces: list[str] = []
        done = 0
        for start, end in self._matches(text):
            pieces += text[done:start], GAP + f"\n{GAP}" * ("\n" in text[start:end])
            done = end
        return close_gaps("".join(pieces) + text[done:]) if pieces else text

    def _may_match(self, text: str) -> bool:
        """Most paragraphs end here, having only space-parted pieces that were seen before."""
        if len(self._harmless) > _MOST_WORDS_KEPT:
            self._harmless.clear()
        for piece in set(text.split()) - self._harmless:
            if any(map(self._root.after, _token().findall(_fold(piece)))):
                return True
            if len(piece) < _LONGEST_STEM:
                self._harmless.add(piece)
        return False

    def _matches(self, text: str) -> Iterator[tuple[int, int]]:
        """The span of the longest phrase at each place, from left to right."""
        position = 0 if self._may_match(text) else len(text)
        search = _token().search
        while first := search(text, position):
            position = first.end()
            steps = [self._root]
            token: re.Match[str] | None = first
            longest = 0
            while token and steps:
                word = _fold(token[0])
                steps = [after for step in steps for after in step.after(word)]
                if any(step.ends_a_phrase for step in steps):
                    longest = position = token.end()
                token = search(text, token.end()) if steps else None
            if longest:
                yield first.start(), longest


_compiled: dict[int, tuple[tuple[str, ...], StopWords]] = {}


def stop_words_for(phrases: tuple[str, ...]) -> StopWords:
    """Cached by identity: hashing a long list for each page would cost more than the search."""
    if (known := _compiled.get(id(phrases))) is None:
        if len(_compiled) >= _MOST_LISTS_KEPT:
            _compiled.clear()
        known = _compiled[id(phrases)] = phrases, StopWords(phrases)  # the list keeps its id
    return known[1]


def _words_of(phrase: str) -> Iterator[tuple[str, bool]]:
    """Each word, and whether it takes any ending. Any other star is a sign like the rest."""
    star = -1
    for token in _token().finditer(phrase):
        if token.start() != star:
            is_stem = token[0][0].isalnum() and phrase.startswith(_ANY_ENDING, token.end())
            star = token.end() if is_stem else -1
            yield token[0], is_stem


def _fold(text: str) -> str:
    """Blind to case, kinds of quotes, stress marks, ё, Turkish dots and Romanian cedillas."""
    folded = ascii_punctuation(text).casefold()
    if folded.isascii():
        return folded
    for old, new in _SAME_LETTERS:
        folded = folded.replace(old, new)
    return folded


@cache
def _token() -> re.Pattern[str]:
    """A word, with its inner hyphens and apostrophes, or one other character."""
    letters = rf"[^\W{_UNSPACED}]+"
    word = rf"{letters}(?:[{combining_marks()}\u200c\u200d]+|[-‐‑'’]?{letters})*"
    return re.compile(rf"{word}|\.\.\.|\S")
