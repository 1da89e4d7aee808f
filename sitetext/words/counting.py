"""Keeps each word's counts and best sentences in step with the pages."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from sitetext.words.index import Index
from sitetext.words.languages import Language
from sitetext.words.pages import own_paragraphs
from sitetext.words.tally import EXAMPLES, Tally

PAGES_TO_SEARCH = 6  # for new examples of a word that lost some
_ON_PAGE = "IN (SELECT word FROM counts WHERE page = ?1)"
_WEAKEST = f"SELECT score FROM examples WHERE word = ?1 ORDER BY score DESC LIMIT {EXAMPLES - 1}, 1"
_SPARE = f"SELECT key FROM examples WHERE word = ?1 ORDER BY score DESC, page LIMIT {EXAMPLES}, -1"


def count_page(index: Index, page: int, language: Language) -> int:
    """Replaces what the page gave before. Returns its number of words."""
    tally = Tally(own_paragraphs(index, page), language)
    old_words = _take_away(index, page)
    counts = {
        word: (count, tally.lower[word], tally.capitals[word], tally.taught[word])
        for word, count in tally.counts.items()
    }
    index.run_many(
        "INSERT INTO words (word, count, lower, capitals, taught, pages)"
        " VALUES (?1, ?2, ?3, ?4, ?5, 1) ON CONFLICT (word) DO UPDATE SET count = count + ?2,"
        " lower = lower + ?3, capitals = capitals + ?4, taught = taught + ?5, pages = pages + 1",
        ((word, *numbers) for word, numbers in counts.items()),
    )
    index.run_many("DELETE FROM words WHERE id = ? AND count = 0", old_words)
    words = list(index.among("SELECT id, word, weakest FROM words WHERE word IN", list(counts)))
    index.run_many(
        "INSERT INTO counts VALUES (?, ?, ?, ?, ?, ?)",
        sorted((page, word_id, *counts[word]) for word_id, word, _ in words),
    )
    _offer_examples(index, page, tally, words)
    index.mark_changed("revision")
    if tally.taught or index.value("SELECT taught FROM pages WHERE id = ?", page):
        index.mark_changed("lessons")
    total, marked = tally.marking[:2]
    index.run(
        "UPDATE pages SET stale = 0, words = ?, marked = ?, cedillas = ?, commas = ?, taught = ?"
        " WHERE id = ?",
        *(total, marked, tally.cedillas, tally.commas, tally.taught.total(), page),
    )
    return total


def forget_counts(index: Index) -> None:
    """The paragraphs stay, so everything can be counted again."""
    for table in ("counts", "examples", "words"):
        index.run(f"DELETE FROM {table}")
    index.run("UPDATE pages SET stale = 1")


def pages_with_new_examples(index: Index) -> dict[int, list[int]]:
    """Pages to search, each with the words that lost examples and have too few left."""
    index.run(
        f"DELETE FROM lost_examples WHERE {EXAMPLES} = (SELECT count(DISTINCT page) FROM examples"
        " WHERE word = lost_examples.word AND score > 0)"
        " OR (SELECT pages FROM words WHERE id = lost_examples.word) = 1"
        " AND EXISTS (SELECT 1 FROM examples WHERE word = lost_examples.word)"
    )
    found: defaultdict[int, list[int]] = defaultdict(list)
    if index.one("SELECT 1 FROM lost_examples LIMIT 1"):
        searched: Counter[int] = Counter()
        # One pass over the counts costs less than keeping them in order of words too.
        for page, word in index.rows("SELECT page, word FROM counts WHERE +word IN lost_examples"):
            searched[word] += 1
            if searched[word] <= PAGES_TO_SEARCH:
                found[page].append(word)
    return found


def find_examples(index: Index, page: int, word_ids: list[int], language: Language) -> int:
    """Returns the number of words read."""
    tally = Tally(own_paragraphs(index, page), language)
    words = list(index.among("SELECT id, word, weakest FROM words WHERE id IN", word_ids))
    _offer_examples(index, page, tally, words)
    index.mark_changed("revision")
    return tally.marking.words


def _take_away(index: Index, page: int) -> list[tuple[int]]:
    """Returns the ids of the words that the page had."""
    old = index.all("SELECT count, lower, capitals, taught, word FROM counts WHERE page = ?", page)
    if not old:
        return []
    index.run_many(
        "UPDATE words SET count = count - ?, lower = lower - ?, capitals = capitals - ?,"
        " taught = taught - ?, pages = pages - 1 WHERE id = ?",
        old,
    )
    examples = f"FROM examples WHERE page = ?1 AND word {_ON_PAGE}"
    index.run(f"INSERT OR IGNORE INTO lost_examples SELECT word {examples}", page)
    index.run(f"UPDATE words SET weakest = NULL WHERE id IN (SELECT word {examples})", page)
    index.run(f"DELETE {examples}", page)
    index.run("DELETE FROM counts WHERE page = ?", page)
    return [(row[-1],) for row in old]


def _offer_examples(
    index: Index, page: int, tally: Tally, words: Iterable[tuple[int, str, int | None]]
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
    index.run_many("INSERT OR IGNORE INTO examples VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
    index.run_many(f"DELETE FROM examples WHERE word = ?1 AND key IN ({_SPARE})", gainers)
    index.run_many(f"UPDATE words SET weakest = ({_WEAKEST}) WHERE id = ?1", gainers)
