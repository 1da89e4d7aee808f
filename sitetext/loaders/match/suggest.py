"""Finds the catalogue values that are most like a text: by letters, sound or abbreviation."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from anyascii import anyascii
from rapidfuzz import fuzz, process
from rapidfuzz.utils import default_process

from sitetext.loaders.values import AS_CYRILLIC, AS_LATIN, has_cyrillic

MOST_SUGGESTIONS = 5
# Likeness runs from 0 to 100.
LEAST_SUGGESTED, LEAST_FOUND, LEAST_STRONG, LEAST_LEAD = 35, 75, 88, 8
# The full measure is slow, so quick ones choose this many candidates for it.
SHORTLIST = 6
LONGEST_TEXT, LONGEST_ABBREVIATION = 200, 6
# Spellings that are heard alike, or that one language writes for another's. J is the sound that
# begins "Jeep", and S the one that begins "Škoda" or "Chery".
_SOUNDS = {
    "J": r"dzh|dge?|zh|j|g(?=[eiy])",
    "S": r"shch|s?ch|tch|sh",
    "s": r"t[sz]|z|c(?=[eiy])",
    "h": "kh",
    "k": "ck|q|c",
    "ks": "x",
    "f": "ph",
    "t": "th",
    "v": "w",
    "i": "ee|y",
    "u": "oo|ou",
    "o": r"e?au(?:lt\b|x\b)?|eot\b",
    "e": r"eu|et\b|ae",
}
_SOUND = re.compile("|".join(f"({spellings})" for spellings in _SOUNDS.values()))
_HEARD = ["", *_SOUNDS]
_DOUBLED = re.compile(r"([^\W\d])\1+")
_VOWELS = re.compile("[aeiou]+")
_NUMBERS = re.compile(r"\d+")


class Suggestions(NamedTuple):
    """Best first. Only a strong first one is safe to accept at a glance."""

    values: list[str]
    is_strong: bool


class _Name(NamedTuple):
    """A text in the forms that are compared."""

    own: str  # in its own script, in lower case, with no punctuation
    latin: str
    sound: str


def _name(text: str) -> _Name:
    text = text[:LONGEST_TEXT]
    latin = " ".join(default_process(anyascii(text).replace("'", "")).split())
    sound = _DOUBLED.sub(r"\1", _SOUND.sub(lambda found: _HEARD[found.lastindex or 0], latin))
    return _Name(" ".join(default_process(text).split()), latin, sound)


def _readings(text: str) -> set[_Name]:
    """As it is, and as if it were typed on another keyboard: "Х5" in Cyrillic for X5."""
    texts = {text}
    if has_cyrillic(text):
        texts.add(text.translate(AS_CYRILLIC))
        if (latin := text.upper().translate(AS_LATIN)).isascii():
            texts.add(latin)
    return {name for name in map(_name, texts) if name.latin}


class Suggester:
    """Ranks the values under one parent. `learnt` has other names for them, from decisions."""

    def __init__(self, values: Iterable[str], learnt: Mapping[str, str] | None = None) -> None:
        named = [*((value, value) for value in values), *(learnt or {}).items()]
        self._values = [value for _, value in named]
        self._names = [_name(text) for text, _ in named]
        self._sounds = [name.sound for name in self._names]

    def suggest(self, found: str) -> Suggestions:
        ranked = self._ranked(found)
        best = [value for score, value, _ in ranked if score >= LEAST_SUGGESTED]
        lead = ranked[0][0] - (ranked[1][0] if ranked[1:] else 0) if ranked else 0
        return Suggestions(best[:MOST_SUGGESTIONS], lead >= LEAST_LEAD and ranked[0][2])

    def search(self, typed: str, limit: int) -> list[str]:
        """Values that are, begin with or hold what was typed, and then those much like it."""
        ranks: dict[str, int] = {}
        for reading in _readings(typed):
            for value, name in zip(self._values, self._names, strict=True):
                if (rank := _search_rank(reading, name)) is not None:
                    ranks[value] = min(rank, ranks.get(value, rank))
        holding = sorted(ranks, key=lambda value: (ranks[value], value.casefold()))
        alike = [value for score, value, _ in self._ranked(typed) if score >= LEAST_FOUND]
        return list(dict.fromkeys(holding + alike))[:limit]

    def _ranked(self, text: str) -> list[tuple[float, str, bool]]:
        """Each candidate's likeness, and whether it is the same name as a whole."""
        scored = [
            (-_likeness(reading, self._names[at]), at, reading)
            for reading in _readings(text)
            for at in self._candidates(reading)
        ]
        best: dict[str, tuple[float, str, bool]] = {}
        for score, at, reading in sorted(scored):
            if (value := self._values[at]) not in best:
                best[value] = -score, value, not best and _is_same(reading, self._names[at])
        return list(best.values())

    def _candidates(self, text: _Name) -> set[int]:
        """Those alike as a whole, and those that begin like one of its words."""
        near = process.extract(text.sound, self._sounds, scorer=fuzz.ratio, limit=SHORTLIST)
        found = {at for _, _, at in near}
        for word in text.sound.split()[:20]:
            found.update(self._by_beginning.get(word[:4], ())[: 10 * SHORTLIST])
        if _may_be_abbreviation(text):
            letters = re.compile(".*?".join(text.latin.replace(" ", "")))
            found.update(at for at, name in enumerate(self._names) if letters.match(name.latin))
        return found

    @cached_property
    def _by_beginning(self) -> dict[str, list[int]]:
        index: dict[str, list[int]] = {}
        for at, sound in enumerate(self._sounds):
            for word in sound.split():
                index.setdefault(word[:4], []).append(at)
        return index


def _search_rank(typed: _Name, name: _Name) -> int | None:
    """Lower is better. Sounds are too coarse to be sought inside a word."""
    if typed.latin == name.latin:
        return 0
    tests = (
        name.latin.startswith(typed.latin),
        name.sound.startswith(typed.sound),
        f" {typed.latin}" in name.latin or f" {typed.sound}" in name.sound,
        typed.latin in name.latin,
        fuzz.ratio(typed.sound.lower(), name.sound[: len(typed.sound)].lower()) >= LEAST_FOUND + 5,
    )
    return tests.index(True) + 1 if any(tests) else None


def _likeness(text: _Name, name: _Name) -> float:
    whole = _heard_alike(text.sound, name.sound)
    scores = [whole]
    if " " in text.sound or " " in name.sound:
        scores += [0.9 * _best_part(text.sound, name.sound), _by_beginnings(text, name)]
    elif min(len(text.sound), len(name.sound)) > 2 and (
        text.sound in name.sound or name.sound in text.sound
    ):
        scores.append(70)
    if _may_be_abbreviation(text):
        scores.append(_as_abbreviation(text, name))
    # The letters as they are written settle a tie.
    return 0.9 * max(scores) + 0.05 * whole + 0.05 * fuzz.ratio(text.latin, name.latin)


def _heard_alike(one: str, other: str) -> float:
    """Vowels differ most from one language to the next, and first sounds least."""
    one, other = one.replace(" ", ""), other.replace(" ", "")
    frames = _VOWELS.sub("a", one), _VOWELS.sub("a", other)
    score = 0.6 * fuzz.ratio(one, other) + 0.4 * fuzz.ratio(*frames)
    return score if frames[0][:1] == frames[1][:1] else 0.85 * score


def _best_part(one: str, other: str) -> float:
    """Of the shorter with some words in a row of the longer: "Tver, Lenin street"."""
    short, long = sorted((one.split(), other.split()), key=len)
    if len(short) == len(long) or not short:
        return 0
    parts = ["".join(long[at : at + len(short)]) for at in range(len(long) - len(short) + 1)]
    whole = "".join(short)
    part = max(parts, key=lambda part: fuzz.ratio(whole, part))
    return _heard_alike(whole, part) * min(1, len(whole) / 3)


def _by_beginnings(text: _Name, name: _Name) -> float:
    """Each word begins the name's word in its place: "Н. Новгород"."""
    words, full = text.latin.split(), name.latin.split()
    fits = len(words) == len(full) and all(map(str.startswith, full, words))
    return 95 if fits and _NUMBERS.findall(text.latin) == _NUMBERS.findall(name.latin) else 0


def _may_be_abbreviation(text: _Name) -> bool:
    letters = text.latin.replace(" ", "")
    is_short = 1 < len(letters) <= LONGEST_ABBREVIATION and letters.isalpha()
    return is_short and 3 * len(_VOWELS.findall(letters[1:])) < len(letters)


def _as_abbreviation(text: _Name, name: _Name) -> float:
    """Its letters stand in the name in order, best of all side by side or at the words' starts."""
    is_one_script = text.own.isascii() == name.own.isascii()
    short, full = (text.own, name.own) if is_one_script else (text.latin, name.latin)
    short = short.replace(" ", "")
    if len(short) >= len(full) or not re.match(".*?".join(short), full):
        return 0
    initials = [word[0] for word in full.split()]
    has_initials = len(initials) > 1 and re.match(".*?".join(initials), short)
    pairs = sum(short[at : at + 2] in full for at in range(len(short) - 1))
    return 86 + (8 if has_initials else 6 * pairs / len(short))


def _is_same(text: _Name, name: _Name) -> bool:
    """One name in two spellings. A part of it, or another number in it, is a different thing."""
    if _NUMBERS.findall(text.latin) != _NUMBERS.findall(name.latin):
        return False
    if text.latin.replace(" ", "") == name.latin.replace(" ", ""):
        return True
    words, others = text.sound.split(), name.sound.split()
    # In one script a near miss is as often another name: Kirovsk and Kirov, Jetta and Jeta.
    least = 94 if text.own.isascii() == name.own.isascii() else LEAST_STRONG
    return len(words) == len(others) and all(
        (_heard_alike(*pair) >= least and len(pair[0]) > 2) or pair[0] == pair[1] == written
        for *pair, written in zip(words, others, text.latin.split(), strict=True)
    )
