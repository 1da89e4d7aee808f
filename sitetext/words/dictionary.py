"""The user's dictionary: Hunspell's files, or a word list that is copied into the index."""

import re
import sys
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from math import prod
from pathlib import Path
from typing import Any, Protocol

from sitetext.base.digest import fingerprint
from sitetext.jobs.job import JobError
from sitetext.words.index import Index
from sitetext.words.languages import Language
from sitetext.words.options import Options, is_hunspell
from sitetext.words.textfile import encoding_of

MOST_SPELLINGS = 20_000  # to try for one word; enough for about eleven letters that take marks
_SAMPLE_BYTES = 1 << 20
# Besides white space, what a spreadsheet or a hand puts between a form and its lexemes.
_FIELD = re.compile(r'[^\s,;:|"\ufeff]+')


class Dictionary(Protocol):
    """Takes and gives folded words."""

    def lexemes(self, word: str) -> list[str]:
        """At least one for a known word, and none for any other."""

    def spellings(self, word: str) -> list[str]:
        """The known words that this one is, or becomes when marks are added to it."""

    def grammar(self, word: str) -> str:
        """A label that words of the same kind tend to share."""


def dictionary_version(options: Options) -> str:
    path = options.dictionary
    files = [] if not path else [path, path.with_suffix(".aff")] if is_hunspell(path) else [path]
    stamps = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return fingerprint(options.language.code, stamps)


def open_dictionary(index: Index, options: Options) -> Dictionary:
    if options.dictionary and is_hunspell(options.dictionary):
        speller = _load_hunspell(options.dictionary, dictionary_version(options))
        return Hunspell(speller, options.language)
    return WordList(index, options.language)


def adds_marks(word: str, spelling: str, language: Language) -> bool:
    """Whether `spelling`, which has the same plain form, keeps every mark that `word` has."""
    return all(a in (b, language.plain(b)) for a, b in zip(word, spelling, strict=True))


class WordList:
    def __init__(self, index: Index, language: Language) -> None:
        self._index, self._language = index, language

    def lexemes(self, word: str) -> list[str]:
        query = "SELECT lexeme FROM word_list WHERE plain = ? AND form = ?"
        return [lexeme for (lexeme,) in self._index.all(query, self._language.plain(word), word)]

    def spellings(self, word: str) -> list[str]:
        query = "SELECT DISTINCT form FROM word_list WHERE plain = ?"
        forms = self._index.all(query, self._language.plain(word))
        return [form for (form,) in forms if adds_marks(word, form, self._language)]

    def grammar(self, word: str) -> str:
        return " ".join(sorted({lexeme[-2:] for lexeme in self.lexemes(word)}))


class Hunspell:
    def __init__(self, speller: Any, language: Language) -> None:
        self._speller, self._language = speller, language
        self._never = re.compile(language.never)
        # Dictionaries from before the comma letters were in Unicode have cedillas.
        self._has_cedillas = False
        probes = [word for word in language.telltales if word != language.with_cedillas(word)]
        self._has_cedillas = bool(probes) and not any(self._ask("spell", word) for word in probes)
        if self._has_cedillas:
            self._has_cedillas = any(self._ask("spell", word) for word in probes)

    def lexemes(self, word: str) -> list[str]:
        for written in (word, word.capitalize(), word.upper()):
            if self._ask("spell", written):
                stems = self._ask("stem", written)
                return sorted({self._language.fold(stem) for stem in stems if stem}) or [word]
        return []

    def spellings(self, word: str) -> list[str]:
        choices = [letter + self._language.marks.get(letter, "") for letter in word]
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


def copy_word_list(index: Index, options: Options, legacy_encoding: str) -> None:
    """A list of a million forms would not fit in memory, and the panel could not wait for it."""
    index.run("DELETE FROM word_list")
    path = options.dictionary
    if not path or is_hunspell(path):
        return
    try:
        rows = _listed(path, legacy_encoding, options.language)
        index.run_many("INSERT OR IGNORE INTO word_list VALUES (?, ?, ?)", rows)
    except UnicodeError:
        raise JobError(f"{path}: it mixes encodings, or is cut short; save it in UTF-8") from None
    except ValueError as fault:
        raise JobError(f"{path}: {fault}") from None
    if not index.one("SELECT 1 FROM word_list LIMIT 1"):
        raise JobError(f"{path}: it has no words; a word list has one form on each line")


def _listed(path: Path, legacy_encoding: str, language: Language) -> Iterator[tuple[str, ...]]:
    with path.open("rb") as data:
        sample = data.read(_SAMPLE_BYTES)
        if data.read(1):
            sample = sample.rpartition(b"\n")[0] or sample.rpartition(b"\r")[0]
    with path.open(encoding=encoding_of(sample, legacy_encoding, language)) as lines:
        for line in lines:
            fields = _FIELD.findall(language.fold(line.partition("#")[0]))
            for lexeme in fields[1:] or fields:
                yield language.plain(fields[0]), fields[0], lexeme
