"""The unknown words, with the forms of each gathered under one headword."""

from collections.abc import Iterator
from enum import IntEnum

from sitetext.base.database import Row
from sitetext.words.db.schema import WordsDatabase


class Basis(IntEnum):
    """Why something may be the headword of an unexplained word. The higher, the surer."""

    ENDING = 0  # it is what remains when a usual ending is replaced
    WRITTEN = 1  # it is the word itself
    LIKELY = 2  # its ending can hardly be anything else
    SURE = 3  # the lemmatiser has the word, or a hyphen sets the ending off


# Each word takes the guess that the most words share; then the surest, then the shortest.
_CHOOSE_HEADWORDS = """
WITH votes AS (SELECT headword, count(*) AS votes, max(basis) AS basis FROM guesses GROUP BY 1),
ranked AS (
    SELECT word, headword, row_number() OVER (
        PARTITION BY word ORDER BY votes DESC, votes.basis DESC, length(headword), headword DESC
    ) AS place FROM guesses JOIN votes USING (headword)
)
INSERT INTO unknown_forms (word, headword) SELECT word, headword FROM ranked WHERE place = 1
"""
# What is mostly written with a capital is a name.
_SUM_FORMS = """
INSERT INTO unknown (word, count, first_seen, plain)
SELECT headword, sum(count), min(day), guesses.plain || ' ' || group_concat(words.plain, ' ')
FROM unknown_forms JOIN guesses USING (word, headword) JOIN words ON id = unknown_forms.word
JOIN first_seen ON first_seen.word = words.word
GROUP BY headword HAVING sum(lower) > 0 AND sum(lower) >= sum(capitals)
"""
# One pass over the counts costs less than keeping them in order of words too.
_SPREAD = """
SELECT count(DISTINCT page), count(DISTINCT site), headword
FROM counts CROSS JOIN unknown_forms USING (word) CROSS JOIN pages ON pages.id = page
GROUP BY headword
"""
_MATCHING = "FROM unknown WHERE instr(plain, ?) AND first_seen >= ?"


def group_forms(db: WordsDatabase) -> None:
    """Makes `unknown_forms` and `unknown` anew."""
    db.run("DELETE FROM unknown_forms")
    db.run("DELETE FROM unknown")
    db.run(_CHOOSE_HEADWORDS)
    db.run(_SUM_FORMS)
    db.run_many("UPDATE unknown SET pages = ?, sites = ? WHERE word = ?", db.rows(_SPREAD))


def count_rows(db: WordsDatabase, containing: str = "", since: str = "") -> int:
    return int(db.value(f"SELECT count(*) {_MATCHING}", containing, since))


def rows(db: WordsDatabase, containing: str, since: str, offset: int, limit: int) -> Iterator[Row]:
    """The most frequent first."""
    return db.rows(
        f"SELECT word, count, pages, sites, first_seen {_MATCHING}"
        " ORDER BY count DESC, word LIMIT ? OFFSET ?",
        *(containing, since, limit, offset),
    )


def headwords_like(db: WordsDatabase, plain: str) -> list[str]:
    """With any diacritics."""
    return [
        word for (word,) in db.all("SELECT DISTINCT headword FROM guesses WHERE plain = ?", plain)
    ]


def headword_of(db: WordsDatabase, word: int) -> str | None:
    row = db.one("SELECT headword FROM unknown_forms WHERE word = ?", word)
    return row[0] if row else None
