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
from sitetext.words.examples import Example, UnknownWord, examples_of, unknown_with_examples
from sitetext.words.index import FILE_NAME, UNKNOWN, Index
from sitetext.words.options import Options, read_options, words_folder
from sitetext.words.restore.pieces import Piece

LONGEST_TEXT = 20_000  # characters for restore_text; longer texts go into the restore folder
EXAMPLES_SHOWN = 10


class WordsError(Exception):
    """The message is for the user."""


@dataclass(frozen=True)
class Form:
    word: str
    count: int
    pages: int  # how many pages it is on
    lexemes: list[str]  # none if the dictionary lacks it


@dataclass(frozen=True)
class Entry:
    word: str  # what was asked, as the index spells it
    forms: list[Form]  # the word itself first, then by count; none if it was never seen
    examples: list[Example]  # those of the first form first


def look_up(settings: Settings, word: str) -> Entry:
    """The word's spellings with and without diacritics and, if it is a lexeme, its forms."""
    language = _options(settings).language
    word = language.fold(word.strip().encode(errors="replace").decode())
    with _reading(settings) as index:
        if not index:
            return Entry(word, [], [])
        rows = index.all(
            "SELECT id, word, count, pages FROM words WHERE word = ?1 OR plain = ?2"
            " OR id IN (SELECT word FROM lexemes WHERE lexeme = ?1)"
            " ORDER BY word != ?1, count DESC, word",
            *(word, language.plain(word)),
        )
        forms = [
            Form(form, count, pages, _lexemes(index, word_id))
            for word_id, form, count, pages in rows
        ]
        ids = [row[0] for row in rows]
        examples = examples_of(index, ids[:1]) + examples_of(index, ids[1:], EXAMPLES_SHOWN)
        return Entry(word, forms, list(dict.fromkeys(examples))[:EXAMPLES_SHOWN])


def unknown_words(settings: Settings, offset: int, limit: int) -> tuple[int, list[UnknownWord]]:
    """The number of rows in unknown.csv, and some of them."""
    _options(settings)
    with _reading(settings) as index:
        if not index:
            return 0, []
        total = index.value(f"SELECT count(*) FROM words WHERE {UNKNOWN}")
        return total, list(unknown_with_examples(index, offset, limit))


def can_restore(settings: Settings) -> bool:
    """Whether diacritics can be restored in the configured language."""
    return bool(_options(settings).language.marks)


def restore_text(settings: Settings, text: str) -> list[Piece] | None:
    """The text with its diacritics, or None until a run has learned from the index."""
    from sitetext.words.restore.restorer import load_restorer

    options = _options(settings)
    with _reading(settings) as index:
        restorer = index and load_restorer(index, options)
        return list(restorer.pieces(text)) if restorer else None


def _options(settings: Settings) -> Options:
    options, problems = read_options(settings)
    if not options:
        raise WordsError("; ".join(problems))
    return options


def _lexemes(index: Index, word_id: int) -> list[str]:
    query = "SELECT lexeme FROM lexemes WHERE word = ? ORDER BY lexeme"
    return [lexeme for (lexeme,) in index.all(query, word_id)]


@contextmanager
def _reading(settings: Settings) -> Iterator[Index | None]:
    """The index as it is at one moment, whatever a run writes meanwhile."""
    try:
        with closing(Index(words_folder(settings) / FILE_NAME)) as index:
            is_made = index.open_for_reading()
            index.run("BEGIN")
            yield index if is_made else None
    except (sqlite3.DatabaseError, JobError, OSError) as error:
        raise WordsError(str(error)) from None
