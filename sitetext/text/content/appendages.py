"""Finds the comments and teasers that follow an article, where the page itself shows what they are.

The trees leave too many of them in doubt, since on a forum or in a shop the like is content.
"""

from sitetext.text.content.cues import announces
from sitetext.text.content.measures import Measures, Place
from sitetext.text.html.blocks import Block

_SURE, _LESS_SURE = 0.8, 0.15
_LEAST_ARTICLE = 150  # characters of prose
_BLOCKS_FROM_LABEL = 3  # a name and a date, or a headline, may stand between
_LONGEST_LABEL, _MOST_LABEL_WORDS = 30, 3
_LEAST_TEASERS, _HEADED_SHARE = 3, 0.8
_LEAST_HEADLINE = 20
_SHARE_OF_A_DOCUMENT = 0.25


def appended(page: Measures) -> list[int]:
    """The numbers of the blocks in runs of like items that come after the page's sure prose."""
    article = next((p for p in page.places if p.guess > _SURE and p.prose > _LEAST_ARTICLE), None)
    if not article:
        return []
    # In a manual, what follows "See also" is the author's. It is never much of the page.
    least = _SHARE_OF_A_DOCUMENT * page.prose_before[-1] if page.is_document else 0.0
    found = []
    for place in page.places:
        is_a_run = place.first > article.last and place.runs > 1
        if is_a_run and place.prose > least and place.guess < article.guess - _LESS_SURE:
            numbers = [n for n in range(place.first, place.last + 1) if page.place_of[n] is place]
            if _is_announced(page, place, article) or _are_teasers(page, place, numbers):
                found += numbers
    return found


def _is_announced(page: Measures, place: Place, article: Place) -> bool:
    """By a line such as "Comments (4)" or "Read also"."""
    above = page.blocks[max(place.first - _BLOCKS_FROM_LABEL, article.last + 1) : place.first]
    return any(
        any(announces(block.text))
        for block in above
        if not block.linked and len(block.text) < _LONGEST_LABEL
        if block.text.count(" ") < _MOST_LABEL_WORDS
    )


def _are_teasers(page: Measures, place: Place, numbers: list[int]) -> bool:
    headed = sum(_is_linked_headline(page.blocks[number - 1]) for number in numbers)
    return headed >= max(_LEAST_TEASERS, _HEADED_SHARE * place.count)


def _is_linked_headline(block: Block) -> bool:
    return block.linked >= max(_LEAST_HEADLINE, 0.8 * len(block.text))
