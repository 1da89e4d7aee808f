"""The tables of words.sqlite. docs/words.md describes them for users."""

import sqlite3
from collections.abc import Iterator, Sequence

from sitetext.base.database import Database, Row

FILE_NAME = "words.sqlite"
CACHE_KB = 16_000
_VALUES_AT_ONCE = 500

_SINCE_FORMAT_2 = """
CREATE INDEX unchecked_words ON words (word) WHERE known IS NULL;
-- The ISO date on which a word was first counted. It stays when the word leaves the index.
CREATE TABLE first_seen (word TEXT PRIMARY KEY, day TEXT) WITHOUT ROWID;
CREATE TABLE guesses (  -- what the headword of an unexplained word may be
    word INTEGER, headword TEXT,
    plain TEXT,  -- of the headword
    basis INTEGER,  -- a db.unknown.Basis
    PRIMARY KEY (word, headword)
) WITHOUT ROWID;
CREATE TABLE unknown_forms (word INTEGER PRIMARY KEY, headword TEXT);  -- the guess that won
CREATE INDEX forms_of_unknown ON unknown_forms (headword);
CREATE TABLE unknown (  -- the rows of unknown.csv, made anew when the counts have changed
    word TEXT PRIMARY KEY, count INTEGER, pages INTEGER, sites INTEGER, first_seen TEXT,
    plain TEXT  -- the headword and its forms without diacritics, to search in
) WITHOUT ROWID;
CREATE INDEX unknown_by_count ON unknown (count DESC, word, plain);
CREATE TRIGGER word_goes AFTER DELETE ON words BEGIN
    DELETE FROM lexemes WHERE word = old.id;
    DELETE FROM guesses WHERE word = old.id;
    DELETE FROM unknown_forms WHERE word = old.id;
    DELETE FROM lost_examples WHERE word = old.id;
END"""

SCHEMA = f"""
CREATE TABLE pages (
    id INTEGER PRIMARY KEY, url TEXT UNIQUE, site TEXT,
    version TEXT,  -- of the text that was taken, as the page store gave it
    stale INTEGER DEFAULT 0,  -- its paragraphs have changed since it was counted
    words INTEGER DEFAULT 0, marked INTEGER DEFAULT 0,  -- running words: all, and with a diacritic
    cedillas INTEGER DEFAULT 0, commas INTEGER DEFAULT 0,  -- letters ş and ţ, and ș and ț
    taught INTEGER DEFAULT 0  -- running words in text that writes its diacritics
);
CREATE INDEX stale_pages ON pages (id) WHERE stale;
-- `key` is a hash of the site and the text. It counts on `page`, one of those that hold it.
CREATE TABLE paragraphs (id INTEGER PRIMARY KEY, key INTEGER UNIQUE, page INTEGER, text TEXT);
CREATE TABLE holders (page INTEGER, paragraph INTEGER, PRIMARY KEY (page, paragraph)) WITHOUT ROWID;
CREATE INDEX holders_of_paragraph ON holders (paragraph);
CREATE TABLE words (
    id INTEGER PRIMARY KEY, word TEXT UNIQUE, plain TEXT,  -- `plain` has no diacritics
    count INTEGER, pages INTEGER, lower INTEGER, capitals INTEGER, taught INTEGER,  -- of `counts`
    known INTEGER,  -- to the dictionary. NULL until it is looked up
    unexplained INTEGER,  -- not known, and no mere variant of a known word
    weakest INTEGER  -- the score to beat, once it has all of its examples
);
CREATE INDEX words_by_plain ON words (plain);
CREATE TABLE counts (
    page INTEGER, word INTEGER, count INTEGER,
    lower INTEGER, capitals INTEGER,  -- written as an ordinary word, and as a name
    taught INTEGER,  -- in text that writes its diacritics
    PRIMARY KEY (page, word)
) WITHOUT ROWID;
CREATE TABLE lexemes (
    lexeme TEXT, word INTEGER,
    share REAL,  -- of the word's uses that belong to this lexeme, by the lemmatiser
    PRIMARY KEY (lexeme, word)
) WITHOUT ROWID;
CREATE INDEX lexemes_of_word ON lexemes (word);
CREATE TABLE examples (
    word INTEGER, key INTEGER, score INTEGER,  -- `key` is a hash of the sentence
    page INTEGER, paragraph INTEGER, start INTEGER, length INTEGER, PRIMARY KEY (word, key)
) WITHOUT ROWID;
CREATE TABLE lost_examples (word INTEGER PRIMARY KEY);  -- words whose example's page changed
CREATE VIEW sentences AS
    SELECT words.word, substr(text, start + 1, length) AS sentence, url FROM examples
    JOIN words ON words.id = examples.word JOIN paragraphs ON paragraphs.id = paragraph
    JOIN pages ON pages.id = examples.page WHERE score > 0;
CREATE TABLE word_list (  -- a copy of the user's. `lexeme` is '' where it names none
    plain TEXT, form TEXT, lexeme TEXT, PRIMARY KEY (plain, form, lexeme)
) WITHOUT ROWID;
CREATE TABLE model_forms (  -- the taught counts, as they were when the model was trained
    plain TEXT, form TEXT, count INTEGER, PRIMARY KEY (plain, form)
) WITHOUT ROWID;
CREATE TABLE model_lexemes (lexeme TEXT PRIMARY KEY, count INTEGER) WITHOUT ROWID;
CREATE TABLE model_weights (block INTEGER PRIMARY KEY, weights BLOB);  -- 32-bit floats
-- A file in restore/, with the digests of it and of its result, and the model's version.
CREATE TABLE restored (name BLOB PRIMARY KEY, source TEXT, model TEXT, result TEXT);
CREATE TABLE notes (name TEXT PRIMARY KEY, value) WITHOUT ROWID;
{_SINCE_FORMAT_2}
"""

# The paragraphs stay. The next update counts them again, as COUNTING_RULES has changed.
_TO_FORMAT_2 = f"""
DROP INDEX unknown_words;
DROP INDEX unchecked_words;
DROP TRIGGER word_goes;
ALTER TABLE lexemes ADD COLUMN share REAL DEFAULT 1;
{_SINCE_FORMAT_2}
"""


class WordsDatabase(Database):
    """words.sqlite. The other modules of this package hold the queries."""

    SCHEMA = SCHEMA
    MIGRATIONS = (_TO_FORMAT_2,)

    def use_large_cache(self) -> None:
        self.run(f"PRAGMA cache_size = -{CACHE_KB}")

    def hold_snapshot(self) -> None:
        """Until it is closed, a reader sees nothing that a run writes meanwhile."""
        self.run("BEGIN")

    def rows(self, query: str, *values: object) -> Iterator[Row]:
        """For results too large to hold."""
        try:
            yield from self._db.execute(query, values)
        except sqlite3.DatabaseError as error:
            raise self._explained(error) from None

    def among(self, query: str, values: Sequence[object]) -> Iterator[Row]:
        """`query` ends in IN."""
        for start in range(0, len(values), _VALUES_AT_ONCE):
            some = values[start : start + _VALUES_AT_ONCE]
            yield from self.all(f"{query} ({','.join('?' * len(some))})", *some)

    def note(self, name: str) -> str:
        """Notes say what each derived thing was made from, and so whether it is out of date."""
        return str(self.value("SELECT value FROM notes WHERE name = ?", name) or "")

    def set_note(self, name: str, value: object) -> None:
        self.run("INSERT OR REPLACE INTO notes (name, value) VALUES (?, ?)", name, value)

    def mark_changed(self, *names: str) -> None:
        for name in names:
            self.set_note(name, int(self.note(name) or 0) + 1)
