"""Which text writes its diacritics, and so may teach how they are written."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sitetext.words.languages import Language

# A page is let off with a third of the usual share; a paragraph, with none where under 3 are due.
LENIENCE = 3


class Marking(NamedTuple):
    words: int = 0
    marked: int = 0
    telltales: int = 0
    bare_telltales: int = 0


def marking_of(words: Sequence[str], language: Language) -> Marking:
    counts, text = Counter(words), " ".join(words)
    return Marking(
        len(words),
        sum(map(str.__ne__, text.split(" "), language.plain(text).split(" "))),
        sum(counts[word] for word in language.telltales.intersection(counts)),
        sum(counts[word] for word in language.bare_telltales.intersection(counts)),
    )


def page_teaches(page: Marking, language: Language) -> bool:
    enough = page.marked * LENIENCE >= page.words * language.usual_share
    return bool(language.marks) and enough and page.telltales >= page.bare_telltales


def paragraph_teaches(paragraph: Marking, language: Language) -> bool:
    """A well-written page may still quote, or carry comments from, people who omit them."""
    if paragraph.bare_telltales:
        return paragraph.marked > paragraph.bare_telltales * 10
    return bool(paragraph.marked) or paragraph.words * language.usual_share < LENIENCE
