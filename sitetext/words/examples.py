"""Picks the sentences to show for a word, or for all forms of a lexeme."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sitetext.words.index import UNKNOWN, Index

SHOWN = 3
_FRAGMENTS_FROM = -1750  # below this score a piece of text shows nothing of a word's use
_SENTENCE = "replace(substr(text, start + 1, length), char(10), ' ')"
_WITH_TEXT = (
    "examples JOIN paragraphs ON paragraphs.id = paragraph JOIN pages ON pages.id = examples.page"
)


class Example(NamedTuple):
    sentence: str
    url: str


class UnknownWord(NamedTuple):
    word: str
    count: int  # type: ignore[assignment]
    example: str  # a whole sentence if there is one, else a heading or the like, else ""
    url: str


def examples_of(index: Index, word_ids: Sequence[int], most: int = SHOWN) -> list[Example]:
    """Whole sentences, the best first, and from different pages where possible."""
    query = "SELECT -score, page, key, word FROM examples WHERE score > 0 AND word IN"
    keys, pages = set(), set()
    firsts: list[tuple[int, int]] = []
    others: list[tuple[int, int]] = []
    for _, page, key, word in sorted(index.among(query, word_ids)):
        if key not in keys:
            (others if page in pages else firsts).append((word, key))
            keys.add(key)
            pages.add(page)
    query = f"SELECT {_SENTENCE}, url FROM {_WITH_TEXT} WHERE word = ? AND examples.key = ?"
    return [
        Example(*row) for chosen in (firsts + others)[:most] for row in index.all(query, *chosen)
    ]


def unknown_with_examples(index: Index, offset: int = 0, limit: int = -1) -> Iterator[UnknownWord]:
    """The most frequent first."""
    query = f"SELECT id, word, count FROM words WHERE {UNKNOWN} ORDER BY count DESC, word"
    for word_id, word, count in index.rows(f"{query} LIMIT ? OFFSET ?", limit, offset):
        example = index.one(
            f"SELECT CASE WHEN score > ? THEN {_SENTENCE} ELSE '' END, url FROM {_WITH_TEXT}"
            " WHERE word = ? ORDER BY score DESC, examples.page LIMIT 1",
            *(_FRAGMENTS_FROM, word_id),
        )
        yield UnknownWord(word, count, *(example or ("", "")))
