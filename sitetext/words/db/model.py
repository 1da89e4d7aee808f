"""The stored diacritics model, and which files it has restored."""

from collections.abc import Iterable, Iterator

from sitetext.base.database import Row
from sitetext.words.db.schema import WordsDatabase


def taught_words(db: WordsDatabase) -> Iterator[tuple[str, int]]:
    return db.rows("SELECT word, taught FROM words WHERE taught")


def save_frequencies(db: WordsDatabase, forms: Iterable[tuple[str, str, int]]) -> None:
    db.run("DELETE FROM model_forms")
    db.run_many(
        "INSERT INTO model_forms (plain, form, count) VALUES (?1, ?2, ?3)"
        " ON CONFLICT (plain, form) DO UPDATE SET count = count + ?3",
        forms,
    )
    db.run("DELETE FROM model_lexemes")
    db.run(
        "INSERT INTO model_lexemes (lexeme, count) SELECT lexeme, sum(taught) FROM lexemes"
        " JOIN words ON id = lexemes.word WHERE taught GROUP BY lexeme"
    )


def form_counts(db: WordsDatabase, plain: str) -> dict[str, int]:
    return dict(db.all("SELECT form, count FROM model_forms WHERE plain = ?", plain))


def taught_spellings(db: WordsDatabase, plain: str) -> dict[str, int]:
    """As the index has them now, whether or not a model was trained."""
    return dict(db.all("SELECT word, taught FROM words WHERE plain = ? AND taught", plain))


def lexeme_counts(db: WordsDatabase, lexemes: list[str]) -> dict[str, int]:
    return dict(db.among("SELECT lexeme, count FROM model_lexemes WHERE lexeme IN", lexemes))


def save_weights(db: WordsDatabase, blocks: Iterable[tuple[int, bytes]]) -> None:
    db.run("DELETE FROM model_weights")
    db.run_many("INSERT INTO model_weights (block, weights) VALUES (?, ?)", blocks)


def weights(db: WordsDatabase, blocks: list[int]) -> Iterator[tuple[int, bytes]]:
    return db.among("SELECT block, weights FROM model_weights WHERE block IN", blocks)


def last_restoring(db: WordsDatabase, name: bytes, source: str) -> Row | None:
    query = "SELECT model, result FROM restored WHERE name = ? AND source = ?"
    return db.one(query, name, source)


def save_restoring(db: WordsDatabase, name: bytes, source: str, model: str, result: str) -> None:
    query = "INSERT OR REPLACE INTO restored (name, source, model, result) VALUES (?, ?, ?, ?)"
    db.run(query, name, source, model, result)
