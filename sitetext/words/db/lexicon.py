"""What is known of the words: their lexemes, the unknown ones, and the sentences to show."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sitetext.base.database import Row
from sitetext.words.db.schema import UNKNOWN, WordsDatabase

SHOWN = 3
_FRAGMENTS_FROM = -1750  # below this score a piece of text shows nothing of a word's use
_SENTENCE = "replace(substr(text, start + 1, length), char(10), ' ')"
_WITH_TEXT = (
    "examples JOIN paragraphs ON paragraphs.id = paragraph JOIN pages ON pages.id = examples.page"
)


class Example(NamedTuple):
    """A sentence, and the page that it is from."""

    sentence: str
    url: str


class UnknownWord(NamedTuple):
    """A row of unknown.csv."""

    word: str
    count: int  # type: ignore[assignment]
    example: str  # a whole sentence if there is one, else a heading or the like, else ""
    url: str


def examples_of(db: WordsDatabase, word_ids: Sequence[int], most: int = SHOWN) -> list[Example]:
    """Whole sentences, the best first, and from different pages where possible."""
    query = "SELECT -score, page, key, word FROM examples WHERE score > 0 AND word IN"
    keys, pages = set(), set()
    firsts: list[tuple[int, int]] = []
    others: list[tuple[int, int]] = []
    for _, page, key, word in sorted(db.among(query, word_ids)):
        if key not in keys:
            (others if page in pages else firsts).append((word, key))
            keys.add(key)
            pages.add(page)
    query = f"SELECT {_SENTENCE}, url FROM {_WITH_TEXT} WHERE word = ? AND examples.key = ?"
    return [Example(*row) for chosen in (firsts + others)[:most] for row in db.all(query, *chosen)]


def unknown_with_examples(
    db: WordsDatabase, offset: int = 0, limit: int = -1
) -> Iterator[UnknownWord]:
    """The most frequent first."""
    query = f"SELECT id, word, count FROM words WHERE {UNKNOWN} ORDER BY count DESC, word"
    for word_id, word, count in db.rows(f"{query} LIMIT ? OFFSET ?", limit, offset):
        example = db.one(
            f"SELECT CASE WHEN score > ? THEN {_SENTENCE} ELSE '' END, url FROM {_WITH_TEXT}"
            " WHERE word = ? ORDER BY score DESC, examples.page LIMIT 1",
            *(_FRAGMENTS_FROM, word_id),
        )
        yield UnknownWord(word, count, *(example or ("", "")))


def count_unknown(db: WordsDatabase) -> int:
    return int(db.value(f"SELECT count(*) FROM words WHERE {UNKNOWN}"))


def totals(db: WordsDatabase) -> Row:
    """Pages, running words and different words."""
    query = "SELECT count(*), coalesce(sum(words), 0), (SELECT count(*) FROM words) FROM pages"
    return db.all(query)[0]


def frequencies(db: WordsDatabase) -> Iterator[Row]:
    query = "SELECT word, plain, count, pages, known FROM words ORDER BY count DESC, word"
    return db.rows(query)


def unchecked_words(db: WordsDatabase, most: int) -> list[tuple[int, str]]:
    return db.all("SELECT id, word FROM words WHERE known IS NULL LIMIT ?", most)


def save_check(
    db: WordsDatabase, word: int, plain: str, lexemes: list[str], unexplained: bool
) -> None:
    query = "UPDATE words SET plain = ?, known = ?, unexplained = ? WHERE id = ?"
    db.run(query, plain, bool(lexemes), unexplained, word)
    query = "INSERT INTO lexemes (lexeme, word) VALUES (?, ?)"
    db.run_many(query, ((lexeme, word) for lexeme in lexemes))


def forget_checks(db: WordsDatabase) -> None:
    db.run("DELETE FROM lexemes")
    db.run("UPDATE words SET known = NULL, unexplained = NULL")


def lexemes_of(db: WordsDatabase, word_id: int) -> list[str]:
    query = "SELECT lexeme FROM lexemes WHERE word = ? ORDER BY lexeme"
    return [lexeme for (lexeme,) in db.all(query, word_id)]


def all_headwords(db: WordsDatabase) -> Iterator[tuple[str, int]]:
    unknown = f"SELECT word, id FROM words WHERE {UNKNOWN}"
    return db.rows(f"SELECT lexeme, word FROM lexemes UNION ALL {unknown} ORDER BY 1")


def headwords_for(db: WordsDatabase, word: str, plain: str) -> Iterator[tuple[str, int]]:
    """A lexeme stands for itself, and a form for its lexemes. Diacritics may be left out."""
    forms_of = "SELECT lexeme, word FROM lexemes WHERE lexeme = ?"
    if rows := db.all(forms_of, word):
        yield from rows
        return
    forms = db.all("SELECT word, id FROM words WHERE word = ? AND known", word)
    for form, word_id in forms or db.all("SELECT word, id FROM words WHERE plain = ?", plain):
        lexemes = lexemes_of(db, word_id)
        for lexeme in lexemes:
            yield from db.all(forms_of, lexeme)
        if not lexemes:
            yield form, word_id


def forms_for(db: WordsDatabase, word: str, plain: str) -> list[Row]:
    return db.all(
        "SELECT id, word, count, pages FROM words WHERE word = ?1 OR plain = ?2"
        " OR id IN (SELECT word FROM lexemes WHERE lexeme = ?1)"
        " ORDER BY word != ?1, count DESC, word",
        *(word, plain),
    )


def replace_word_list(db: WordsDatabase, rows: Iterable[tuple[str, str, str]]) -> bool:
    """Returns whether it has any words."""
    db.run("DELETE FROM word_list")
    db.run_many("INSERT OR IGNORE INTO word_list (plain, form, lexeme) VALUES (?, ?, ?)", rows)
    return bool(db.one("SELECT 1 FROM word_list LIMIT 1"))


def listed_forms(db: WordsDatabase, plain: str) -> list[tuple[str, str]]:
    return db.all("SELECT form, lexeme FROM word_list WHERE plain = ?", plain)
