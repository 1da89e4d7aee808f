"""Keeps each word's counts in step with the pages."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from sitetext.base.database import Row
from sitetext.words.db import examples
from sitetext.words.db.schema import WordsDatabase


class PageCounts(NamedTuple):
    """What one page adds to the index: the columns of `counts`, and then those of `pages`."""

    count: Counter[str]  # type: ignore[assignment]
    lower: Counter[str]
    capitals: Counter[str]
    taught: Counter[str]
    marked: int
    cedillas: int
    commas: int


class Standing(NamedTuple):
    """A word's place in the index."""

    id: int
    count: int  # type: ignore[assignment]
    weakest: int | None  # the score that a new example must beat


def save_pages(db: WordsDatabase, pages: Mapping[int, PageCounts]) -> dict[str, Standing]:
    """Replaces what these pages gave before. Together, as most of them have the same words."""
    old_words = {word for page in pages for word in _take_away(db, page)}
    words = _add_to_words(db, pages.values())
    for page, counts in pages.items():
        lower, capitals, taught = counts.lower.get, counts.capitals.get, counts.taught.get
        db.run_many(
            "INSERT INTO counts (page, word, count, lower, capitals, taught)"
            " VALUES (?, ?, ?, ?, ?, ?)",
            sorted(
                (page, words[word].id, count, lower(word, 0), capitals(word, 0), taught(word, 0))
                for word, count in counts.count.items()
            ),
        )
        _save_totals(db, page, counts)
    db.run_many("DELETE FROM words WHERE id = ? AND count = 0", old_words)
    return words


def standing(db: WordsDatabase, words: Iterable[str]) -> dict[str, Standing]:
    rows = db.among("SELECT word, id, count, weakest FROM words WHERE word IN", sorted(words))
    return {row[0]: Standing._make(row[1:]) for row in rows}


def forget_counts(db: WordsDatabase) -> None:
    """The paragraphs stay, so everything can be counted again."""
    for table in ("counts", "examples", "lexemes", "words"):
        db.run(f"DELETE FROM {table}")
    db.run("UPDATE pages SET stale = 1")


def totals(db: WordsDatabase) -> tuple[int, int]:
    """Of pages and of running words."""
    return db.all("SELECT count(*), coalesce(sum(words), 0) FROM pages")[0]


def count_different(db: WordsDatabase) -> int:
    return int(db.value("SELECT count(*) FROM words"))


def frequencies(db: WordsDatabase) -> Iterator[Row]:
    """The rows of frequency.csv."""
    return db.rows("SELECT word, plain, count, pages, known FROM words ORDER BY count DESC, word")


def _take_away(db: WordsDatabase, page: int) -> list[tuple[int]]:
    """Returns the ids of the words that the page had."""
    old = db.all("SELECT count, lower, capitals, taught, word FROM counts WHERE page = ?", page)
    if not old:
        return []
    db.run_many(
        "UPDATE words SET count = count - ?, lower = lower - ?, capitals = capitals - ?,"
        " taught = taught - ?, pages = pages - 1 WHERE id = ?",
        old,
    )
    examples.drop_page(db, page)
    db.run("DELETE FROM counts WHERE page = ?", page)
    return [(row[-1],) for row in old]


def _add_to_words(db: WordsDatabase, pages: Iterable[PageCounts]) -> dict[str, Standing]:
    count, lower, capitals, taught, spread = (Counter[str]() for _ in range(5))
    for page in pages:
        count.update(page.count.elements())
        lower.update(page.lower.elements())
        capitals.update(page.capitals.elements())
        taught.update(page.taught.elements())
        spread.update(page.count.keys())
    db.run_many(
        "INSERT INTO words (word, count, lower, capitals, taught, pages)"
        " VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT (word) DO UPDATE SET count = count + ?2,"
        " lower = lower + ?3, capitals = capitals + ?4, taught = taught + ?5, pages = pages + ?6",
        (
            (word, count[word], lower.get(word, 0), capitals.get(word, 0), taught.get(word, 0), n)
            for word, n in sorted(spread.items())
        ),
    )
    return standing(db, count)


def _save_totals(db: WordsDatabase, page: int, counts: PageCounts) -> None:
    db.mark_changed("revision")
    if counts.taught or db.value("SELECT taught FROM pages WHERE id = ?", page):
        db.mark_changed("lessons")
    db.run(
        "UPDATE pages SET words = ?, marked = ?, cedillas = ?, commas = ?, taught = ? WHERE id = ?",
        *(counts.count.total(), counts.marked, counts.cedillas, counts.commas),
        *(counts.taught.total(), page),
    )
