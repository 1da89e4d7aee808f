"""What the dictionaries say of the words, and the copy of the user's word list."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from sitetext.words.db.schema import WordsDatabase

_FORM = "SELECT id, words.word, count, pages"


class Check(NamedTuple):
    """What looking a word up has shown."""

    plain: str
    known: bool
    lexemes: Mapping[str, float]  # each with its share
    guesses: Sequence[tuple[str, str, int]]  # its rows of `guesses`; any make the word unexplained


class StoredForm(NamedTuple):
    """A word of the index, as one form of a headword."""

    id: int
    word: str
    count: int  # type: ignore[assignment]
    pages: int
    share: float


def unchecked_words(db: WordsDatabase, most: int) -> list[tuple[int, str]]:
    return db.all("SELECT id, word FROM words WHERE known IS NULL ORDER BY word LIMIT ?", most)


def save_checks(db: WordsDatabase, checks: Mapping[int, Check], today: str) -> None:
    items = checks.items()
    with db.transaction():
        db.run_many(
            "UPDATE words SET plain = ?, known = ?, unexplained = ? WHERE id = ?",
            ((check.plain, check.known, bool(check.guesses), word) for word, check in items),
        )
        db.run_many(
            "INSERT INTO lexemes (word, lexeme, share) VALUES (?, ?, ?)",
            ((word, *lexeme) for word, check in items for lexeme in check.lexemes.items()),
        )
        db.run_many(
            "INSERT INTO guesses (word, headword, plain, basis) VALUES (?, ?, ?, ?)",
            ((word, *guess) for word, check in items for guess in check.guesses),
        )
        db.run_many(
            "INSERT OR IGNORE INTO first_seen (word, day) SELECT word, ? FROM words WHERE id = ?",
            ((today, word) for word in checks),
        )


def forget_checks(db: WordsDatabase) -> None:
    db.run("DELETE FROM lexemes")
    db.run("DELETE FROM guesses")
    db.run("UPDATE words SET known = NULL, unexplained = NULL")


def lexemes_of(db: WordsDatabase, word: int) -> list[str]:
    """None for a word that the dictionary lacks."""
    rows = db.all(
        "SELECT lexeme FROM lexemes JOIN words ON id = lexemes.word"
        " WHERE id = ? AND NOT unexplained ORDER BY lexeme",
        word,
    )
    return [lexeme for (lexeme,) in rows]


def forms_of(db: WordsDatabase, headword: str) -> list[StoredForm]:
    """Of a lexeme, or of an unknown word."""
    rows = db.all(
        f"{_FORM}, share FROM lexemes JOIN words ON id = lexemes.word"
        " WHERE lexeme = ?1 AND NOT unexplained UNION ALL"
        f" {_FORM}, 1 FROM unknown_forms JOIN words ON id = unknown_forms.word WHERE headword = ?1",
        headword,
    )
    return [StoredForm(*row) for row in rows]


def spellings_of(db: WordsDatabase, word: str, plain: str) -> list[StoredForm]:
    """The word with any marks or none."""
    rows = db.all(f"{_FORM}, 0 FROM words WHERE word = ? OR plain = ?", word, plain)
    return [StoredForm(*row) for row in rows]


def is_known(db: WordsDatabase, word: str) -> bool:
    return bool(db.value("SELECT known FROM words WHERE word = ?", word))


def replace_word_list(db: WordsDatabase, rows: Iterable[tuple[str, str, str]]) -> bool:
    """Returns whether it has any words."""
    db.run("DELETE FROM word_list")
    db.run_many("INSERT OR IGNORE INTO word_list (plain, form, lexeme) VALUES (?, ?, ?)", rows)
    # A form with no lexeme is left to the lemmatiser, unless other lines have it as theirs.
    db.run(
        "UPDATE OR IGNORE word_list SET lexeme = form"
        " WHERE lexeme = '' AND form IN (SELECT lexeme FROM word_list)"
    )
    return bool(db.one("SELECT 1 FROM word_list LIMIT 1"))


def listed_forms(db: WordsDatabase, plain: str) -> list[tuple[str, str]]:
    return db.all("SELECT form, lexeme FROM word_list WHERE plain = ?", plain)
