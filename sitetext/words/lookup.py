"""What the panel asks of the word index.

Each function only reads, never waits for a running crawl, and gives an empty answer while
nothing is indexed. Each raises WordsError, with a message for the user, when WORDS is wrong or
the index or the dictionary cannot be read. An index in another format raises OtherVersion.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

from sitetext.base.database import OtherVersion
from sitetext.jobs.job import JobError
from sitetext.settings.declared import Settings
from sitetext.words.db import examples, lexicon, unknown
from sitetext.words.db.schema import FILE_NAME, WordsDatabase
from sitetext.words.index.examples import Example as Example
from sitetext.words.index.examples import UnknownWord as UnknownWord
from sitetext.words.index.examples import best_examples
from sitetext.words.index.examples import unknown_words as unknown_rows
from sitetext.words.index.search import headwords_for
from sitetext.words.restore.restorer import Piece as Piece
from sitetext.words.restore.restorer import load_restorer
from sitetext.words.settings import WordSettings, read_options, words_folder

LONGEST_TEXT = 20_000  # characters for restore_text; longer texts go into the restore folder
EXAMPLES_SHOWN = 10


class WordsError(Exception):
    """The message is for the user."""


@dataclass(frozen=True)
class Form:
    """A word as it is written, with its figures."""

    word: str
    count: int
    pages: int  # how many pages it is on
    lexemes: list[str]  # none if the dictionary lacks it


@dataclass(frozen=True)
class Entry:
    """All that the index has on a word."""

    word: str  # what was asked, as the index spells it
    forms: list[Form]  # the word itself first, then by count; none if it was never seen
    examples: list[Example]  # those of the first form first


def look_up(settings: Settings, word: str) -> Entry:
    """All forms of the word's lexemes. It may be any form, seen or not, with or without marks."""
    options = _options(settings)
    word = _typed(word, options)
    with _reading(settings) as db:
        if not db:
            return Entry(word, [], [])
        found = lexicon.spellings_of(db, word, options.language.plain(word))
        for name in headwords_for(db, word, options):
            found += lexicon.forms_of(db, name)
        shares: dict[int, float] = {}
        for form in found:
            shares[form.id] = shares.get(form.id, 0) + form.share
        unique = {form.id: form for form in found}.values()
        ordered = sorted(unique, key=lambda form: (form.word != word, -form.count, form.word))
        forms = [Form(f.word, f.count, f.pages, lexicon.lexemes_of(db, f.id)) for f in ordered]
        ids = [form.id for form in ordered]
        shown = best_examples(examples.of_words(db, ids[:1]), shares)
        shown += best_examples(examples.of_words(db, ids[1:]), shares, EXAMPLES_SHOWN)
        return Entry(word, forms, list(dict.fromkeys(shown))[:EXAMPLES_SHOWN])


def unknown_words(
    settings: Settings, offset: int, limit: int, containing: str = "", since: str = ""
) -> tuple[int, list[UnknownWord]]:
    """How many rows of unknown.csv match, and some of them. Case and diacritics are ignored.

    `since` is an ISO date: a word that was first seen before it is left out.
    """
    options = _options(settings)
    part = options.language.plain(_typed(containing, options))
    with _reading(settings) as db:
        if not db:
            return 0, []
        return unknown.count_rows(db, part, since), list(
            unknown_rows(db, part, since, offset, limit)
        )


def can_restore(settings: Settings) -> bool:
    """Whether diacritics can be restored in the configured language."""
    return bool(_options(settings).language.marks)


def restore_text(settings: Settings, text: str) -> list[Piece] | None:
    """The text with its diacritics, or None until a run has learned from the index."""
    options = _options(settings)
    with _reading(settings) as db:
        restorer = db and load_restorer(db, options)
        return list(restorer.pieces(text)) if restorer else None


def _typed(text: str, options: WordSettings) -> str:
    return options.language.fold(text.strip().encode(errors="replace").decode())


def _options(settings: Settings) -> WordSettings:
    options, problems = read_options(settings)
    if not options:
        raise WordsError("; ".join(problems))
    return options


@contextmanager
def _reading(settings: Settings) -> Iterator[WordsDatabase | None]:
    """The index as it is at one moment, whatever a run writes meanwhile."""
    try:
        with closing(WordsDatabase(words_folder(settings) / FILE_NAME)) as db:
            is_made = db.open_for_reading()
            db.hold_snapshot()
            yield db if is_made else None
    except OtherVersion:
        raise
    except (sqlite3.DatabaseError, JobError, OSError) as error:
        raise WordsError(str(error)) from None
