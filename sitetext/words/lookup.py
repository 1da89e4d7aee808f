"""What the panel asks of the word index.

Each function only reads, never waits for a running crawl, and gives an empty answer while
nothing is indexed. Each raises WordsError, with a message for the user, when WORDS is wrong or
the index or the dictionary cannot be read.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

from sitetext.jobs.job import JobError
from sitetext.settings.declared import Settings
from sitetext.words.db import lexicon
from sitetext.words.db.lexicon import Example, UnknownWord, examples_of
from sitetext.words.db.schema import FILE_NAME, WordsDatabase
from sitetext.words.restore.restorer import Piece, load_restorer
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
    """The word's spellings with and without diacritics and, if it is a lexeme, its forms."""
    language = _options(settings).language
    word = language.fold(word.strip().encode(errors="replace").decode())
    with _reading(settings) as db:
        if not db:
            return Entry(word, [], [])
        rows = lexicon.forms_for(db, word, language.plain(word))
        forms = [
            Form(form, count, pages, lexicon.lexemes_of(db, word_id))
            for word_id, form, count, pages in rows
        ]
        ids = [row[0] for row in rows]
        examples = examples_of(db, ids[:1]) + examples_of(db, ids[1:], EXAMPLES_SHOWN)
        return Entry(word, forms, list(dict.fromkeys(examples))[:EXAMPLES_SHOWN])


def unknown_words(settings: Settings, offset: int, limit: int) -> tuple[int, list[UnknownWord]]:
    """The number of rows in unknown.csv, and some of them."""
    _options(settings)
    with _reading(settings) as db:
        if not db:
            return 0, []
        return lexicon.count_unknown(db), list(lexicon.unknown_with_examples(db, offset, limit))


def can_restore(settings: Settings) -> bool:
    """Whether diacritics can be restored in the configured language."""
    return bool(_options(settings).language.marks)


def restore_text(settings: Settings, text: str) -> list[Piece] | None:
    """The text with its diacritics, or None until a run has learned from the index."""
    options = _options(settings)
    with _reading(settings) as db:
        restorer = db and load_restorer(db, options)
        return list(restorer.pieces(text)) if restorer else None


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
    except (sqlite3.DatabaseError, JobError, OSError) as error:
        raise WordsError(str(error)) from None
