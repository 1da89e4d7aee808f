"""Groups addresses by shape, and learns which shapes are not worth a request.

A page that brings no new text costs its shape points, the more the likelier it was to be a service
page. A shape with too many is put off until all else is read. Then a thinning sample of it is
asked for, and any new text on such a page, or behind it, opens the shape again.
"""

import math
import sqlite3
from dataclasses import dataclass
from enum import IntFlag, auto
from typing import NamedTuple

from sitetext.site.gather.address import Address
from sitetext.site.gather.patterns import (
    WORD,
    grows_from,
    is_about,
    is_paged,
    pattern_of,
    twin_pattern,
)
from sitetext.site.gather.service import is_index_name, is_service_name
from sitetext.site.gather.twins import Twins
from sitetext.text.html.links import LinkMark

TABLES = """
CREATE TABLE shapes (
    id INTEGER PRIMARY KEY, pattern TEXT, signs INTEGER,
    hits INTEGER DEFAULT 0,     -- pages that brought new text
    points INTEGER DEFAULT 0,   -- since the last hit
    samples INTEGER DEFAULT 0,  -- since the last hit
    doubt INTEGER DEFAULT 0,    -- of the last page that brought nothing
    hopeful INTEGER DEFAULT 0,  -- that page was an empty article, or a list of articles
    waiting INTEGER DEFAULT 0,  -- addresses that are put off
    prose TEXT DEFAULT '',      -- the new sentences of the last page that had too few
    UNIQUE (pattern, signs)
);
CREATE INDEX put_off ON shapes (points) WHERE waiting;
CREATE TRIGGER count_waiting AFTER UPDATE OF shape ON nodes WHEN old.shape IS NOT new.shape BEGIN
    UPDATE shapes SET waiting = waiting + (id IS new.shape) - (id IS old.shape)
    WHERE id IN (old.shape, new.shape);
END;
CREATE TABLE tails (word TEXT PRIMARY KEY, parent TEXT);  -- last segments added to a page's address
"""
PATIENCE = 6  # points, before a shape with no hit is put off
PATIENCE_FOR_A_HIT, MOST_HITS_COUNTED = 8, 6
HITS_THAT_PROVE = 3
_GROWN = "..."  # ends the pattern of all that has grown from one address


class Sign(IntFlag):
    """What is known about an address before it is asked for."""

    SERVICE_NAME = auto()
    INDEX_NAME = auto()
    NOFOLLOW = auto()
    TOOL = auto()  # it holds the name of the page that links to it
    TWIN = auto()  # it is spelt nearly like a page that was read, or is that page's canonical
    HEADLINE = auto()
    PAGING = auto()


_DOUBTS = {Sign.SERVICE_NAME: 2, Sign.INDEX_NAME: 1, Sign.NOFOLLOW: 1, Sign.TOOL: 1, Sign.TWIN: 1}


@dataclass
class Shape:
    """A row of the table shapes."""

    id: int
    pattern: str
    signs: int
    hits: int
    points: int
    samples: int
    doubt: int
    hopeful: bool
    waiting: int

    @property
    def prior_doubt(self) -> int:
        doubt = sum(weight for sign, weight in _DOUBTS.items() if self.signs & sign.value)
        return max(doubt - bool(self.signs & (Sign.HEADLINE.value | Sign.PAGING.value)), 0)

    @property
    def is_open(self) -> bool:
        return self.points < _patience(self.hits)

    @property
    def points_for_samples(self) -> float:
        """Pages with names of their own are more often articles than numbered ones."""
        more = 2 + 2 * math.log2(1 + self.waiting)
        is_named = not self.doubt and self.pattern.rpartition("/")[2].startswith("*")
        return more * (2 if is_named else 1)

    @property
    def next_sample(self) -> int:
        """Its number among the waiting addresses: the first, the last, then ever finer steps."""
        if self.is_open or self.samples < 2:
            return (self.waiting - 1) * (self.samples == 1)
        bits = f"{self.samples - 1:b}"
        return self.waiting * int(bits[::-1], 2) >> len(bits)


class Referrer(NamedTuple):
    """The page that an address was taken from."""

    address: Address
    shape: int | None
    barren: int  # how many pages in a row, it the last, grew from each other and had no text


class Shapes:
    """The shapes of one site, in the walk's scratch database."""

    def __init__(self, db: sqlite3.Connection, twins: Twins) -> None:
        self._db, self._twins = db, twins

    def of(self, link: Address, mark: int, referrer: Referrer) -> Shape:
        if referrer.barren > 1 and referrer.shape and grows_from(link, referrer.address):
            parent = self.by_id(referrer.shape)  # facets and relative menus never repeat a pattern
            return self._find(parent.pattern.partition("?")[0].removesuffix(_GROWN) + _GROWN, 0)
        tail = self._tail(link, referrer.address)
        if self._twins.has(link):
            return self._find(twin_pattern(link), Sign.TWIN)
        signs = _signs(link, mark, referrer.address) | (Sign.TOOL if tail else 0)
        if signs & Sign.TOOL:  # the page's own name, namespace and all, says nothing of the tool
            name = referrer.address.name
            link = link._replace(query={k: "" if v == name else v for k, v in link.query.items()})
        return self._find(f"{link.origin}/**/{tail}" if tail else pattern_of(link), signs)

    def by_id(self, shape: int) -> Shape:
        return self._select("id = ?", shape)[0]

    def hits_of_pattern(self, shape: Shape) -> float:
        """Whatever the signs of its addresses."""
        query = "SELECT total(hits) FROM shapes WHERE pattern = ?"
        return float(self._db.execute(query, (shape.pattern,)).fetchone()[0])

    def swap_prose(self, shape: int, prose: str) -> str:
        """Keeps the few new sentences of the shape's latest page, and gives the page before's."""
        [before] = self._db.execute("SELECT prose FROM shapes WHERE id = ?", (shape,)).fetchone()
        self._db.execute("UPDATE shapes SET prose = ? WHERE id = ?", (prose, shape))
        return str(before)

    def note_hit(self, shape: int, is_own: bool) -> None:
        """`is_own` is False where a page of this shape has only led to the text."""
        query = "UPDATE shapes SET hits = hits + ?, points = 0, samples = 0 WHERE id = ?"
        self._db.execute(query, (is_own, shape))

    def note_miss(self, shape: int, doubt: int, is_hopeful: bool) -> None:
        query = "UPDATE shapes SET points = points + ?, doubt = ?, hopeful = ? WHERE id = ?"
        self._db.execute(query, (_points(doubt), doubt, is_hopeful, shape))

    def note_sample(self, shape: Shape) -> None:
        query = "UPDATE shapes SET samples = samples + ? WHERE id = ?"
        self._db.execute(query, (not shape.is_open, shape.id))

    def to_sample(self, may_be_spare: bool) -> Shape | None:
        """The shape that has done best of those that are put off, if any is worth a request."""
        shapes = self.put_off()
        worthy = [shape for shape in shapes if self.is_worth_a_sample(shape)]
        if worthy or not may_be_spare:
            return min(worthy, key=lambda shape: (shape.prior_doubt, shape.points), default=None)
        # One at a time, as a pager that is followed to its end vouches for the other lists.
        hopeful = [shape for shape in shapes if shape.hopeful]
        return min(hopeful, key=lambda shape: (shape.doubt, shape.id), default=None)

    def is_worth_a_sample(self, shape: Shape) -> bool:
        """With no sign against it, it has the patience that all of its pattern has earned."""
        hits = shape.hits if shape.prior_doubt else self.hits_of_pattern(shape)
        return shape.points < _patience(hits) + shape.points_for_samples

    def as_a_twin(self, shape: Shape, link: Address) -> Shape | None:
        """The shape for an address whose page has been read while it was put off."""
        is_apart = shape.signs & Sign.TWIN or shape.pattern.endswith(_GROWN)
        is_twin = not is_apart and self._twins.has(link)
        return self._find(twin_pattern(link), Sign.TWIN) if is_twin else None

    def put_off(self) -> list[Shape]:
        return self._select("waiting ORDER BY points, id LIMIT 200")

    def _tail(self, link: Address, page: Address) -> str:
        """A word that is added to the addresses of several pages, such as "history"."""
        if link.query or not page.segments or link.segments[:-1] != page.segments:
            return ""
        word, parent = link.segments[-1], "/".join(page.segments)
        if not WORD.fullmatch(word):
            return ""
        self._db.execute("INSERT OR IGNORE INTO tails (word, parent) VALUES (?, ?)", (word, parent))
        first = self._db.execute("SELECT parent FROM tails WHERE word = ?", (word,)).fetchone()[0]
        return word if first != parent else ""

    def _find(self, pattern: str, signs: int) -> Shape:
        if found := self._select("pattern = ? AND signs = ?", pattern, signs):
            return found[0]
        # What is named like a service page waits from the start, so the articles go first.
        doubt = Shape(0, pattern, signs, 0, 0, 0, 0, False, 0).prior_doubt
        points = max(_points(doubt), PATIENCE) if signs & Sign.SERVICE_NAME else 0
        query = "INSERT INTO shapes (pattern, signs, points, doubt) VALUES (?, ?, ?, ?)"
        return self.by_id(self._db.execute(query, (pattern, signs, points, doubt)).lastrowid or 0)

    def _select(self, condition: str, *values: object) -> list[Shape]:
        query = "SELECT id, pattern, signs, hits, points, samples, doubt, hopeful, waiting"
        return [
            Shape(*row)
            for row in self._db.execute(f"{query} FROM shapes WHERE {condition}", values)
        ]


def _patience(hits: float) -> float:
    return PATIENCE + PATIENCE_FOR_A_HIT * min(hits, MOST_HITS_COUNTED)


def _points(doubt: int) -> int:
    return (doubt + 1) * (doubt + 2) // 2


def _signs(link: Address, mark: int, page: Address) -> int:
    is_paging = is_paged(link) or bool(mark & LinkMark.NEXT and link.segments == page.segments)
    found = {
        Sign.SERVICE_NAME: is_service_name(link) or bool(mark & LinkMark.ALTERNATE),
        Sign.INDEX_NAME: is_index_name(link),
        Sign.NOFOLLOW: mark & LinkMark.NOFOLLOW,
        Sign.TOOL: not is_paging and is_about(link, page),
        Sign.HEADLINE: mark & LinkMark.HEADLINE,
        Sign.PAGING: is_paging,
    }
    return sum(sign.value for sign, is_there in found.items() if is_there)
