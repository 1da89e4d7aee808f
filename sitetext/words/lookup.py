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
from sitetext.words.restore.pieces import Alternative, Piece

__all__ = [
    "LONGEST_TEXT",
    "Alternative",
    "Entry",
    "Example",
    "Form",
    "Piece",
    "Restored",
    "UnknownWord",
    "UnknownWords",
    "WordsError",
    "can_restore",
    "look_up",
    "restore_text",
    "unknown_words",
]

LONGEST_TEXT = 20_000  # characters for restore_text; longer texts go into the restore folder
EXAMPLES_SHOWN = 10
_LARGEST = 2**62


class WordsError(Exception):
    """The message is for the user."""


@dataclass(frozen=True)
class Form:
    word: str
    count: int
    pages: int  # how many pages it is on
    known: bool  # the dictionary has it
    lexemes: list[str]


@dataclass(frozen=True)
class Entry:
    word: str  # what was asked, as the index spells it
    forms: list[Form]  # the word itself first, then by count; none if it was never seen
    examples: list[Example]  # those of the first form first


@dataclass(frozen=True)
class UnknownWords:
    total: int  # whatever the offset and the limit
    words: list[UnknownWord]


@dataclass(frozen=True)
class Restored:
    pieces: list[Piece]  # their texts, joined, are the whole text
    learned: bool  # False until a run has learned from the index: the text is then unchanged


def look_up(settings: Settings, word: str) -> Entry:
    """The word's spellings with and without diacritics and, if it is a lexeme, its forms."""
    language = _options(settings).language
    word = language.fold(word.strip().encode(errors="replace").decode())
    with _reading(settings) as index:
        if not index:
            return Entry(word, [], [])
        rows = index.all(
            "SELECT id, word, count, pages, known FROM words WHERE word = ?1 OR plain = ?2"
            " OR id IN (SELECT word FROM lexemes WHERE lexeme = ?1)"
            " ORDER BY word != ?1, count DESC, word",
            *(word, language.plain(word)),
        )
        forms = [
            Form(form, count, pages, bool(known), _lexemes(index, word_id))
            for word_id, form, count, pages, known in rows
        ]
        ids = [row[0] for row in rows]
        examples = examples_of(index, ids[:1]) + examples_of(index, ids[1:], EXAMPLES_SHOWN)
        return Entry(word, forms, list(dict.fromkeys(examples))[:EXAMPLES_SHOWN])


def unknown_words(settings: Settings, offset: int = 0, limit: int = 50) -> UnknownWords:
    """Some rows of unknown.csv, the most frequent first."""
    _options(settings)
    offset, limit = (min(max(number, 0), _LARGEST) for number in (offset, limit))
    with _reading(settings) as index:
        if not index:
            return UnknownWords(0, [])
        total = index.value(f"SELECT count(*) FROM words WHERE {UNKNOWN}")
        return UnknownWords(total, list(unknown_with_examples(index, offset, limit)))


def can_restore(settings: Settings) -> bool:
    """Whether diacritics can be restored in the configured language."""
    return bool(_options(settings).language.marks)


def restore_text(settings: Settings, text: str) -> Restored:
    """The text with its diacritics, by the model that the last run learned.

    A doubtful word is a piece of its own, with alternatives. Text longer than LONGEST_TEXT is
    refused. A process loads a Hunspell dictionary once, in about 0.15 s.
    """
    from sitetext.words.restore.restorer import load_restorer

    options = _options(settings)
    if len(text) > LONGEST_TEXT:
        folder = words_folder(settings) / "restore"
        raise WordsError(
            f"The text is over {LONGEST_TEXT} characters: put it in a file in {folder}"
        )
    with _reading(settings) as index:
        restorer = index and load_restorer(index, options)
        if not restorer:
            return Restored([Piece(text)], learned=False)
        return Restored(list(restorer.pieces(text)), learned=True)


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
    path = words_folder(settings) / FILE_NAME
    try:
        if not path.exists():
            yield None
            return
        with closing(Index(path)) as index:
            yield index if index.open_snapshot() else None
    except (sqlite3.DatabaseError, JobError, OSError) as error:
        raise WordsError(str(error)) from None
