"""Keeps each word's counts and best sentences in step with the pages."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple, Protocol

from sitetext.words.db.schema import WordsDatabase

EXAMPLES = 3  # kept for each word
PAGES_TO_SEARCH = 6  # for new examples of a word that lost some
_ON_PAGE = "IN (SELECT word FROM counts WHERE page = ?1)"
_WEAKEST = f"SELECT score FROM examples WHERE word = ?1 ORDER BY score DESC LIMIT {EXAMPLES - 1}, 1"
_SPARE = f"SELECT key FROM examples WHERE word = ?1 ORDER BY score DESC, page LIMIT {EXAMPLES}, -1"


class Sentence(NamedTuple):
    """A sentence's worth as an example, and its place."""

    cost: int  # the score negated, so that the best sorts first
    paragraph: int
    start: int
    length: int
    key: int  # the same for the same text


class PageWords(Protocol):
    """What one page adds to the index. The counters are the columns of `counts`."""

    counts: Counter[str]
    lower: Counter[str]
    capitals: Counter[str]
    taught: Counter[str]
    totals: tuple[int, int, int, int]  # words, marked, cedillas and commas, as in `pages`

    def offers(self, word: str) -> Iterable[tuple[int, Sentence]]:
        """The word's best sentences on this page with their scores, the best first."""


def save_page(db: WordsDatabase, page: int, tally: PageWords) -> None:
    """Replaces what the page gave before."""
    old_words = _take_away(db, page)
    counts = {
        word: (count, tally.lower[word], tally.capitals[word], tally.taught[word])
        for word, count in tally.counts.items()
    }
    db.run_many(
        "INSERT INTO words (word, count, lower, capitals, taught, pages)"
        " VALUES (?1, ?2, ?3, ?4, ?5, 1) ON CONFLICT (word) DO UPDATE SET count = count + ?2,"
        " lower = lower + ?3, capitals = capitals + ?4, taught = taught + ?5, pages = pages + 1",
        ((word, *numbers) for word, numbers in counts.items()),
    )
    db.run_many("DELETE FROM words WHERE id = ? AND count = 0", old_words)
    words = list(db.among("SELECT id, word, weakest FROM words WHERE word IN", list(counts)))
    db.run_many(
        "INSERT INTO counts (page, word, count, lower, capitals, taught) VALUES (?, ?, ?, ?, ?, ?)",
        sorted((page, word_id, *counts[word]) for word_id, word, _ in words),
    )
    _offer_examples(db, page, tally, words)
    db.mark_changed("revision")
    if tally.taught or db.value("SELECT taught FROM pages WHERE id = ?", page):
        db.mark_changed("lessons")
    db.run(
        "UPDATE pages SET stale = 0, words = ?, marked = ?, cedillas = ?, commas = ?, taught = ?"
        " WHERE id = ?",
        *(*tally.totals, tally.taught.total(), page),
    )


def forget_counts(db: WordsDatabase) -> None:
    """The paragraphs stay, so everything can be counted again."""
    for table in ("counts", "examples", "words"):
        db.run(f"DELETE FROM {table}")
    db.run("UPDATE pages SET stale = 1")


def pages_with_new_examples(db: WordsDatabase) -> dict[int, list[int]]:
    """Pages to search, each with the words that lost examples and have too few left."""
    db.run(
        f"DELETE FROM lost_examples WHERE {EXAMPLES} = (SELECT count(DISTINCT page) FROM examples"
        " WHERE word = lost_examples.word AND score > 0)"
        " OR (SELECT pages FROM words WHERE id = lost_examples.word) = 1"
        " AND EXISTS (SELECT 1 FROM examples WHERE word = lost_examples.word)"
    )
    found: defaultdict[int, list[int]] = defaultdict(list)
    if db.one("SELECT 1 FROM lost_examples LIMIT 1"):
        searched: Counter[int] = Counter()
        # One pass over the counts costs less than keeping them in order of words too.
        for page, word in db.rows("SELECT page, word FROM counts WHERE +word IN lost_examples"):
            searched[word] += 1
            if searched[word] <= PAGES_TO_SEARCH:
                found[page].append(word)
    return found


def replace_examples(db: WordsDatabase, page: int, tally: PageWords, word_ids: list[int]) -> None:
    words = list(db.among("SELECT id, word, weakest FROM words WHERE id IN", word_ids))
    _offer_examples(db, page, tally, words)
    db.mark_changed("revision")


def forget_lost_examples(db: WordsDatabase) -> None:
    db.run("DELETE FROM lost_examples")
    db.set_note("searched", 0)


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
    examples = f"FROM examples WHERE page = ?1 AND word {_ON_PAGE}"
    db.run(f"INSERT OR IGNORE INTO lost_examples (word) SELECT word {examples}", page)
    db.run(f"UPDATE words SET weakest = NULL WHERE id IN (SELECT word {examples})", page)
    db.run(f"DELETE {examples}", page)
    db.run("DELETE FROM counts WHERE page = ?", page)
    return [(row[-1],) for row in old]


def _offer_examples(
    db: WordsDatabase, page: int, tally: PageWords, words: Iterable[tuple[int, str, int | None]]
) -> None:
    """`weakest` is the score to beat, once a word has all of its examples."""
    rows = []
    for word_id, word, weakest in words:
        for score, sentence in tally.offers(word):
            if weakest is not None and score <= weakest:
                break
            place = (page, sentence.paragraph, sentence.start, sentence.length)
            rows.append((word_id, sentence.key, score, *place))
    gainers = [(word_id,) for word_id in {row[0] for row in rows}]
    db.run_many(
        "INSERT OR IGNORE INTO examples (word, key, score, page, paragraph, start, length)"
        " VALUES (?, ?, ?, ?, ?, ?, ?)",
        rows,
    )
    db.run_many(f"DELETE FROM examples WHERE word = ?1 AND key IN ({_SPARE})", gainers)
    db.run_many(f"UPDATE words SET weakest = ({_WEAKEST}) WHERE id = ?1", gainers)
