"""The user's dictionary: Hunspell's files, or a word list that is copied into the index."""

import codecs
import re
import sys
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import product
from math import prod
from pathlib import Path
from typing import Any, Protocol

from sitetext.base.digest import fingerprint
from sitetext.jobs.job import JobError
from sitetext.words.db import lexicon
from sitetext.words.db.schema import WordsDatabase
from sitetext.words.language.rules import Language
from sitetext.words.settings import WordSettings

LOOKUP_RULES = 3  # raise it when the same dictionary would give a word other lexemes
MOST_SPELLINGS = 20_000  # to try for one word; enough for about eleven letters that take marks
_SAMPLE_BYTES = 1 << 20
# Besides white space, what a spreadsheet or a hand puts between a form and its lexemes.
_FIELD = re.compile(r'[^\s,;:|"\ufeff]+')


class Dictionary(Protocol):
    """Takes and gives folded words."""

    def stems(self, word: str) -> list[str]:
        """At least one for a known word, and none for any other. They need not be headwords."""

    def lexemes(self, word: str) -> list[str]:
        """Those that the user has named for the word."""

    def spellings(self, word: str) -> list[str]:
        """The known words that this one is, or becomes when marks are added to it."""

    def grammar(self, word: str) -> str:
        """A label that words of the same kind tend to share."""


def is_hunspell(path: Path) -> bool:
    return path.suffix == ".dic"


def dictionary_version(options: WordSettings) -> str:
    path = options.dictionary
    files = [] if not path else [path, path.with_suffix(".aff")] if is_hunspell(path) else [path]
    stamps = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return fingerprint(LOOKUP_RULES, options.language.code, stamps)


def open_dictionary(db: WordsDatabase, options: WordSettings) -> Dictionary:
    if options.dictionary and is_hunspell(options.dictionary):
        speller = _load_hunspell(options.dictionary, dictionary_version(options))
        return Hunspell(speller, options.language)
    return WordList(db, options.language)


def adds_marks(word: str, spelling: str, language: Language) -> bool:
    """Whether `spelling`, which has the same plain form, keeps every mark that `word` has."""
    return all(a in (b, language.plain(b)) for a, b in zip(word, spelling, strict=True))


class WordList:
    """A user's list of forms and their lexemes, read from its copy in the database."""

    def __init__(self, db: WordsDatabase, language: Language) -> None:
        self._language = language
        # One word is asked about in several ways, one after another.
        self._rows = lru_cache(8)(partial(lexicon.listed_forms, db))

    def stems(self, word: str) -> list[str]:
        return [word] if self._listed(word) else []

    def lexemes(self, word: str) -> list[str]:
        return list(filter(None, self._listed(word)))

    def spellings(self, word: str) -> list[str]:
        forms = dict(self._rows(self._language.plain(word)))
        return [form for form in forms if adds_marks(word, form, self._language)]

    def grammar(self, word: str) -> str:
        return " ".join(sorted({lexeme[-2:] for lexeme in self.lexemes(word)})) or "listed"

    def _listed(self, word: str) -> list[str]:
        listed = self._rows(self._language.plain(word))
        return [lexeme for form, lexeme in listed if form == word]


class Hunspell:
    """A .dic file with its .aff."""

    def __init__(self, speller: Any, language: Language) -> None:
        self._speller, self._language = speller, language
        self._never = re.compile(language.never)
        self._spellings = lru_cache(8)(self._find_spellings)
        # Dictionaries from before the comma letters were in Unicode have cedillas.
        self._has_cedillas = False
        probes = [word for word in language.telltales if word != language.with_cedillas(word)]
        self._has_cedillas = bool(probes) and not any(self._ask("spell", word) for word in probes)
        if self._has_cedillas:
            self._has_cedillas = any(self._ask("spell", word) for word in probes)

    def lexemes(self, word: str) -> list[str]:
        return []

    def stems(self, word: str) -> list[str]:
        found = self._ask("stem", word)
        if not found:  # in capitals, Hunspell accepts names and abbreviations too
            capitals = word.upper()
            is_reversible = self._language.fold(capitals) == word  # not so ß, or the Turkish i
            if not self._ask("spell", capitals if is_reversible else word.capitalize()):
                return []
            found = self._ask("stem", word.capitalize()) or self._ask("stem", capitals)
        return sorted({self._language.fold(stem) for stem in found if stem}) or [word]

    def spellings(self, word: str) -> list[str]:
        return self._spellings(word)

    def _letters_at(self, word: str, at: int) -> str:
        """The letter, and those of its marked forms that can stand there."""
        letters, start = word[at], max(at - 1, 0)
        for marked in self._language.marks.get(word[at], ""):
            found = self._never.search(word[:at] + marked + word[at + 1 :], start)
            if not (found and found.start() <= at < found.end()):
                letters += marked
        return letters

    def _find_spellings(self, word: str) -> list[str]:
        choices = [self._letters_at(word, at) for at in range(len(word))]
        if prod(map(len, choices)) > MOST_SPELLINGS:
            choices = list(word)
        # With a capital, Hunspell accepts both names and ordinary words.
        return [
            form
            for form in map("".join, product(*choices))
            if (form == word or not self._never.search(form))
            and self._ask("spell", form.capitalize())
        ]

    def grammar(self, word: str) -> str:
        if not self._ask("spell", word):
            return "name"
        labels = set()
        for analysis in self._ask("analyze", word):
            fields = analysis.split()
            stem = next((field[3:] for field in fields if field.startswith("st:")), word)
            labels.add("".join(field for field in fields if field[:3] != "st:") or stem[-1:])
        return " ".join(sorted(labels))

    def _ask(self, question: str, word: str) -> Any:
        try:
            spelt = self._language.with_cedillas(word) if self._has_cedillas else word
            return getattr(self._speller, question)(spelt)
        except UnicodeEncodeError:  # a letter that the dictionary's own encoding lacks
            return ()


@lru_cache(maxsize=1)
def _load_hunspell(path: Path, _version: str) -> Any:
    import hunspell  # type: ignore[import-untyped]

    with path.open("rb") as file:
        if not re.match(rb"(\xef\xbb\xbf)?\s*[1-9]", file.read(100)):
            raise JobError(f"{path} is not a Hunspell dictionary: it must start with a word count")
    speller = hunspell.Hunspell(path.stem, str(path.parent), sys.getfilesystemencoding())
    if speller._dic_encoding == "ascii":  # what it takes for any name that Python does not know
        raise JobError(f"{path} is in an unknown encoding: convert it and its .aff to UTF-8")
    return speller


def copy_word_list(db: WordsDatabase, options: WordSettings, legacy: str) -> None:
    """A list of a million forms would not fit in memory, and the panel could not wait for it."""
    path = options.dictionary
    if not path or is_hunspell(path):
        lexicon.replace_word_list(db, ())
        return
    try:
        has_words = lexicon.replace_word_list(db, _listed(path, legacy, options.language))
    except UnicodeError:
        raise JobError(f"{path}: it mixes encodings, or is cut short; save it in UTF-8") from None
    except ValueError as fault:
        raise JobError(f"{path}: {fault}") from None
    if not has_words:
        raise JobError(f"{path}: it has no words; a word list has one form on each line")


def _listed(path: Path, legacy: str, language: Language) -> Iterator[tuple[str, str, str]]:
    with path.open("rb") as data:
        sample = data.read(_SAMPLE_BYTES)
        if data.read(1):
            sample = sample.rpartition(b"\n")[0] or sample.rpartition(b"\r")[0]
    with path.open(encoding=encoding_of(sample, legacy, language)) as lines:
        for line in lines:
            fields = _FIELD.findall(language.fold(line.partition("#")[0]))
            for lexeme in fields[1:] or [""] * len(fields):
                yield language.plain(fields[0]), fields[0], lexeme


def encoding_of(data: bytes, legacy: str, language: Language) -> str:
    """Of a user's word list or text: UTF-8, what its BOM says, or `legacy`.

    Raises ValueError with the cause. Decoding by the result keeps a BOM as a character.
    """
    from bs4.dammit import UnicodeDammit

    found = UnicodeDammit(data or b" ", user_encodings=["utf-8", legacy])
    if "\0" in (found.unicode_markup or "\0"):
        raise ValueError("it is not plain text; save it as text in UTF-8")
    encoding = codecs.lookup(found.original_encoding or "utf-8").name
    is_legacy = encoding == codecs.lookup(legacy).name
    if not (encoding.startswith("utf") or (is_legacy and _can_write(encoding, language))):
        raise ValueError(
            f"it is not in UTF-8, and CSV_ENCODING = {legacy!r} does not fit it; save it in UTF-8"
        )
    return encoding


def _can_write(encoding: str, language: Language) -> bool:
    """A Cyrillic encoding would read a Romanian file too, but as nonsense."""
    letters = language.with_cedillas("".join(language.marks.values()))
    return letters.encode(encoding, "replace").decode(encoding) == letters
