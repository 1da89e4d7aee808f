"""A page's blocks and places in numbers.

Every block of every page passes through here, so whatever can be is asked once for each place.
All measures are floats, which Python compares fastest with the trees' thresholds.
"""

import re
from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate, compress, count

from sitetext.text.content.cues import LONGEST_LABEL, Topic, announces
from sitetext.text.content.hints import Hints
from sitetext.text.html.blocks import Block, Layout

SENTENCE_ENDS = ".。।!?\"”»)'’"

_PROSE_LENGTH = 70.0
_START_LENGTH = 24  # a block is compared with the title by this many of its first characters
_LONGEST_TITLE = 300
_HEADLINE_BONUS = {"h1": 0.4, "h2": 0.1}
_LONGEST_BYLINE = 80
_DATE = re.compile(r"[0-9][0-9:./][0-9][0-9]")  # a year, a time or a day


class Place:
    """Totals over the blocks of a page that stand at the end of like paths in its markup."""

    __slots__ = (
        "comment_labels", "count", "dated", "ended", "first", "guess", "last", "length",
        "link_labels", "linked", "prose", "runs",
    )  # fmt: skip

    def __init__(self, first: int, text: str) -> None:
        self.first, self.last = first, -2  # numbers of blocks
        self.count = self.length = self.linked = self.prose = 0.0
        self.ended = 0.0  # blocks that end like a sentence
        # An article is one run; teasers and comments alternate with their headlines and names.
        self.runs = 0.0
        self.dated = 1.0 if len(text) < _LONGEST_BYLINE and _DATE.search(text) else 0.0
        # Lines such as "Comments" and "Read also" between the page's opening and this place.
        self.comment_labels = self.link_labels = 0.0
        self.guess = 0.0  # the model's first guess at its blocks' chance of being content


class Measures:
    """The blocks of one page (at least one), as lists with a value for each block.

    A list called `..._before` holds running totals, so that of any run of blocks is a subtraction.
    """

    def __init__(self, layout: Layout, blocks: list[Block], hints: Hints) -> None:
        self.layout, self.blocks = layout, blocks
        self.paths = hints.paths(layout.boxes)  # of each box
        self.lengths: list[float] = []
        self.prose: list[float] = []  # the unlinked text of long blocks that are not mostly links
        self.place_of: list[Place] = []
        self.places = self._gather()  # in the order of their first blocks
        self.length_before = running(self.lengths)
        self.linked_before = running([block.linked for block in blocks])
        self.prose_before = running(self.prose)
        self.dates_before = running([place.dated for place in self.place_of])
        self.headline, self.headline_fit = self._find_headline()
        self.is_document = False  # the model sets it, as it does each place's guess
        self.opening = self._find_opening()
        self._count_labels()
        self.topic = Topic(layout.headline or blocks[self.headline].text, layout.description)
        self.usual_hint = sum(  # of the page's prose
            [self.paths[blocks[p.first].box].total * p.prose for p in self.places if p.prose]
        ) / (self.prose_before[-1] + 1)

    @cached_property
    def copies(self) -> Counter[str]:
        """How many blocks have each text."""
        return Counter([block.text for block in self.blocks])

    def _gather(self) -> list[Place]:
        places: dict[int, Place] = {}
        paths, lengths, prose, place_of = self.paths, self.lengths, self.prose, self.place_of
        previous = None
        for number, block in enumerate(self.blocks):
            text, key = block.text, paths[block.box].place
            place = places.get(key)
            if place is None:
                place = places[key] = Place(number, text)
            if place is not previous:
                place.runs += 1.0
                previous = place
            plain = length = float(len(text))
            place.last = number
            place.count += 1.0
            place.length += length
            if block.linked:
                place.linked += block.linked
                plain -= block.linked
            if plain >= _PROSE_LENGTH and plain + plain > length:
                place.prose += plain
                prose.append(plain)
            else:
                prose.append(0.0)
            if text[-1] in SENTENCE_ENDS:
                place.ended += 1.0
            lengths.append(length)
            place_of.append(place)
        return list(places.values())

    def _find_headline(self) -> tuple[int, float]:
        """The block that is most like the page's title, or else its first h1, and how well."""
        layout = self.layout
        title, boxes = (layout.headline or layout.title)[:_LONGEST_TITLE], layout.boxes
        headline, best = 0, 0.0
        for place in self.places:
            block = self.blocks[place.first]
            fit = _HEADLINE_BONUS.get(boxes[block.box].tag, 0.0)
            if block.text[:_START_LENGTH] in title:
                fit += min(len(block.text) / len(title), len(title) / len(block.text))
            if fit > best and (fit := fit - 0.2 * block.linked / len(block.text)) > best:
                headline, best = place.first, fit
        return headline, best

    def _find_opening(self) -> int:
        """The first prose from the headline on."""
        later = compress(count(self.headline), self.prose[self.headline :])
        return next(later, self.headline)

    def _count_labels(self) -> None:
        comments = links = 0.0
        for place in self.places:
            if place.first > self.opening:
                place.comment_labels, place.link_labels = comments, links
                if len(text := self.blocks[place.first].text) < LONGEST_LABEL:
                    of_comments, of_links = announces(text)
                    comments += of_comments
                    links += of_links

    def summary(self) -> int | None:
        """The first prose that the page's description quotes: the start of most articles."""
        if description := self.layout.description:
            opening = description[:_START_LENGTH]
            for number, prose in enumerate(self.prose):
                if prose:
                    text = self.blocks[number].text
                    if text[:_START_LENGTH] in description or opening in text:
                        return number
        return None


def running(values: Iterable[float]) -> Sequence[float]:
    """An array takes a quarter of a list's memory, and few of these totals are ever read."""
    return array("d", accumulate(values, initial=0.0))
