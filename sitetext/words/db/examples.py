"""Each word's best sentences, kept as places in the paragraphs."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sitetext.words.db.schema import WordsDatabase

KEPT = 3  # for each word
PAGES_TO_SEARCH = 6  # for new examples of a word that lost some
_WEAKEST = f"SELECT score FROM examples WHERE word = ?1 ORDER BY score DESC LIMIT {KEPT - 1}, 1"
_SPARE = f"SELECT key FROM examples WHERE word = ?1 ORDER BY score DESC, page LIMIT {KEPT}, -1"
_COLUMNS = "examples.word, score, replace(substr(text, start + 1, length), char(10), ' '), url"
_JOINS = (
    "CROSS JOIN paragraphs ON paragraphs.id = paragraph"
    " CROSS JOIN pages ON pages.id = examples.page"
)
# A form of several lexemes serves the likeliest, by its share and by the use of the other forms.
_BY_HEADWORD = f"""
WITH doubtful AS (
    SELECT word, lexeme, share, share * (
        SELECT sum(count * other.share) FROM lexemes other JOIN words ON id = other.word
        WHERE other.lexeme = lexemes.lexeme
    ) AS weight FROM lexemes WHERE share < 1
), serving AS (
    SELECT word, lexeme, share FROM lexemes WHERE share = 1 UNION ALL
    SELECT word, lexeme, share FROM (
        SELECT doubtful.word, lexeme, share, rank() OVER (
            PARTITION BY id ORDER BY weight DESC, lexeme != words.word
        ) AS place FROM doubtful JOIN words ON id = doubtful.word
    ) WHERE place = 1
)
SELECT lexeme, share, {_COLUMNS} FROM serving CROSS JOIN words ON words.id = serving.word
CROSS JOIN examples ON examples.word = words.id {_JOINS}
WHERE score > ?1 AND NOT unexplained UNION ALL
SELECT unknown.word, 1, {_COLUMNS} FROM unknown CROSS JOIN unknown_forms ON headword = unknown.word
CROSS JOIN examples ON examples.word = unknown_forms.word {_JOINS}
WHERE score > ?1 ORDER BY 1
"""


class StoredExample(NamedTuple):
    """A sentence that holds a word."""

    word: int
    score: int
    sentence: str
    url: str


def add(db: WordsDatabase, rows: Sequence[tuple[int, ...]], crowded: Iterable[int]) -> None:
    """Each of the `crowded` words, which may now have too many, keeps its best."""
    gainers = list(zip(sorted(crowded)))
    db.run_many(
        "INSERT INTO examples (word, score, page, key, paragraph, start, length)"
        " VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
        rows,
    )
    db.run_many(f"DELETE FROM examples WHERE word = ?1 AND key IN ({_SPARE})", gainers)
    db.run_many(f"UPDATE words SET weakest = ({_WEAKEST}) WHERE id = ?1", gainers)


def drop_page(db: WordsDatabase, page: int) -> None:
    """To be called while `counts` still has the page's words."""
    rows = "FROM examples WHERE page = ?1 AND word IN (SELECT word FROM counts WHERE page = ?1)"
    db.run(f"INSERT OR IGNORE INTO lost_examples (word) SELECT word {rows}", page)
    db.run(f"UPDATE words SET weakest = NULL WHERE id IN (SELECT word {rows})", page)
    db.run(f"DELETE {rows}", page)


def pages_to_search(db: WordsDatabase) -> list[int]:
    """Some pages for each word that lost examples and has too few left, in order."""
    db.run(
        f"DELETE FROM lost_examples WHERE {KEPT} = (SELECT count(DISTINCT page) FROM examples"
        " WHERE word = lost_examples.word AND score > 0)"
        " OR (SELECT pages FROM words WHERE id = lost_examples.word) = 1"
        " AND EXISTS (SELECT 1 FROM examples WHERE word = lost_examples.word)"
    )
    found: set[int] = set()
    if db.one("SELECT 1 FROM lost_examples LIMIT 1"):
        searched: Counter[int] = Counter()
        # One pass over the counts costs less than keeping them in order of words too.
        for page, word in db.rows("SELECT page, word FROM counts WHERE +word IN lost_examples"):
            searched[word] += 1
            if searched[word] <= PAGES_TO_SEARCH:
                found.add(page)
    return sorted(found)


def forget_lost(db: WordsDatabase) -> None:
    db.run("DELETE FROM lost_examples")
    db.set_note("searched", 0)


def of_words(db: WordsDatabase, words: Sequence[int]) -> list[StoredExample]:
    rows = db.among(f"SELECT {_COLUMNS} FROM examples {_JOINS} WHERE examples.word IN", words)
    return [StoredExample(*row) for row in rows]


def of_all_headwords(db: WordsDatabase, above: int) -> Iterable[tuple[str, float, StoredExample]]:
    """Those that score `above` this, by headword, with the share of each one's form."""
    return ((row[0], row[1], StoredExample(*row[2:])) for row in db.rows(_BY_HEADWORD, above))
