"""Groups addresses by shape, and learns which shapes are not worth a request.

A page that brings no new text costs its shape points, the more the likelier it was to be a service
page. A shape with too many is put off until all else is read. Then a thinning sample of it is
asked for, and any new text on such a page, or behind it, opens the shape again.
"""

import math
import re
import sqlite3
from dataclasses import dataclass
from enum import IntFlag, auto
from typing import NamedTuple

from sitetext.site.gather.service import VERB_KEYS, Address, is_index_name, is_service_name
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
    UNIQUE (pattern, signs)
);
CREATE INDEX put_off ON shapes (points) WHERE waiting;
CREATE TRIGGER count_waiting AFTER UPDATE OF shape ON nodes WHEN old.shape IS NOT new.shape BEGIN
    UPDATE shapes SET waiting = waiting + (id IS new.shape) - (id IS old.shape)
    WHERE id IN (old.shape, new.shape);
END;
CREATE TABLE tails (word TEXT PRIMARY KEY, parent TEXT);  -- last segments added to a page's address
CREATE TABLE twins (name TEXT PRIMARY KEY) WITHOUT ROWID;  -- of the pages that were read
"""
PATIENCE = 6  # points, before a shape with no hit is put off
PATIENCE_FOR_A_HIT, MOST_HITS_COUNTED = 8, 6
HITS_THAT_PROVE = 3

_WORD = re.compile(r"[_@+]*[^\W\d_]{1,15}")
_NUMBERED = re.compile(r"[^\W\d]{0,12}[-.]?\d+(?:[-.]\d+)*(?:\.\w{2,5})?")
_SCRIPT = re.compile(r".{1,40}\.(?:php|aspx?|jsp|cgi|pl|py|do)")
_INDEX_FILE = re.compile(r"(?:index|default)\.\w{3,5}")
_PAGING_KEYS = frozenset(
    ["page", "paged", "pg", "start", "offset", "from", "skip", "pagina", "pagen_1", "pagen_2", "st"]
)
_LONGEST_PATTERN = 6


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
    def patience(self) -> int:
        return PATIENCE + PATIENCE_FOR_A_HIT * min(self.hits, MOST_HITS_COUNTED)

    @property
    def is_open(self) -> bool:
        return self.points < self.patience

    @property
    def is_worth_a_sample(self) -> bool:
        """Pages with names of their own are more often articles than numbered ones."""
        more = 2 + 2 * math.log2(1 + self.waiting)
        is_named = not self.doubt and self.pattern.rpartition("/")[2].startswith("*")
        return self.points < self.patience + more * (2 if is_named else 1)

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

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def of(self, link: Address, mark: int, referrer: Referrer) -> Shape:
        if referrer.barren > 1 and referrer.shape and grows_from(link, referrer.address):
            parent = self.by_id(referrer.shape)  # facets and relative menus never repeat a pattern
            return self._find(parent.pattern.partition("?")[0].removesuffix("...") + "...", 0)
        tail = self._tail(link, referrer.address)
        signs = _signs(link, mark, referrer.address) | (Sign.TOOL if tail else 0)
        if self._db.execute("SELECT 1 FROM twins WHERE name = ?", (_twin_name(link),)).fetchone():
            return self._find(_twin_pattern(link), Sign.TWIN)
        if signs & Sign.TOOL:  # the page's own name, namespace and all, says nothing of the tool
            name = referrer.address.name
            link = link._replace(query={k: "" if v == name else v for k, v in link.query.items()})
        return self._find(f"{link.origin}/**/{tail}" if tail else pattern_of(link), signs)

    def by_id(self, shape: int) -> Shape:
        return self._select("id = ?", shape)[0]

    def note_read(self, *names: Address) -> None:
        rows = [(_twin_name(name),) for name in names]
        self._db.executemany("INSERT OR IGNORE INTO twins (name) VALUES (?)", rows)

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
        worthy = [shape for shape in shapes if shape.is_worth_a_sample]
        if worthy or not may_be_spare:
            return min(worthy, key=lambda shape: (shape.prior_doubt, shape.points), default=None)
        # One at a time, as a pager that is followed to its end vouches for the other lists.
        hopeful = [shape for shape in shapes if shape.hopeful]
        return min(hopeful, key=lambda shape: (shape.doubt, shape.id), default=None)

    def put_off(self) -> list[Shape]:
        return self._select("waiting ORDER BY points, id LIMIT 200")

    def _tail(self, link: Address, page: Address) -> str:
        """A word that is added to the addresses of several pages, such as "history"."""
        if link.query or not page.segments or link.segments[:-1] != page.segments:
            return ""
        word, parent = link.segments[-1], "/".join(page.segments)
        if not _WORD.fullmatch(word):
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


def _points(doubt: int) -> int:
    return (doubt + 1) * (doubt + 2) // 2


def pattern_of(link: Address) -> str:
    """The address with "N" for each number and "*" for each name: "/tag/*/page/N"."""
    parts, words = list[str](), 0
    for segment in link.segments[: min(len(link.segments), _LONGEST_PATTERN + 1) - 1]:
        is_name = words >= 2 or is_index_name(Address("", [*parts[-1:], segment], {}))
        if _WORD.fullmatch(segment) and (segment == "page" or not is_name):
            parts.append(segment)
            words += 1
        else:
            parts.append(_part(segment))
    parts += map(_part, link.segments[-1:])
    return f"{link.origin}/{'/'.join(parts)}{_query(link)}"


def _part(segment: str) -> str:
    if _NUMBERED.fullmatch(segment):
        return re.sub(r"\d+", "N", segment)
    if _SCRIPT.fullmatch(segment):
        return segment
    space, colon, _ = segment.partition(":")
    if colon and len(space) <= 30:
        return f"{space}:*"
    _, dot, ending = segment.rpartition(".")
    return f"*.{ending}" if dot and ending.isalpha() and len(ending) <= 5 else "*"


def _query(link: Address) -> str:
    def shown(key: str, value: str) -> str:
        if key in VERB_KEYS and _WORD.fullmatch(value.replace("_", "")):
            return f"{key}={value}"
        return f"{key}={_part(value)}" if ":" in value else re.sub(r"\d+", "N", key[:30])

    parts = sorted({shown(key, value) for key, value in link.query.items()})
    return "?" + "&".join(parts[:_LONGEST_PATTERN]) if parts else ""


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


def is_paged(link: Address) -> bool:
    numbers = (value for key, value in link.query.items() if key in _PAGING_KEYS)
    return any(map(str.isdigit, numbers)) or link.segments[-2:-1] == ["page"]


def is_about(link: Address, page: Address) -> bool:
    """Whether the link is about `page` itself, as a link to its history or its print copy is."""
    name = page.name
    if not name:
        return bool(link.query) and link.segments == page.segments and "p" not in link.query
    values = (*link.segments[-1:], *link.query.values())
    holds_name = any(value == name or value.endswith((f":{name}", f"/{name}")) for value in values)
    return holds_name or (name.isdigit() and link.segments[-2:-1] == [name] and not page.query)


def grows_from(link: Address, page: Address) -> bool:
    """Whether the link is the page's own address with something added."""
    if link.segments == page.segments:
        return bool(link.query) and link.query.keys() >= page.query.keys() and not is_paged(link)
    return bool(page.segments) and link.segments[: len(page.segments)] == page.segments


def _twin_name(link: Address) -> str:
    """The same for a folder and its index file, and for a list and its first page."""
    segments, query = link.segments, link.query
    if segments[-2:] == ["page", "1"]:
        segments = segments[:-2]
    elif segments and _INDEX_FILE.fullmatch(segments[-1]):
        segments = segments[:-1]
    pairs = [f"{key}={value}" for key, value in sorted(query.items())] if query else []
    host = link.origin.partition("://")[2].removeprefix("www.")
    return "/".join([host, *segments, *(pair for pair in pairs if pair not in _FIRST_PAGES)])


_FIRST_PAGES = frozenset(f"{key}={first}" for key in _PAGING_KEYS for first in ("0", "1"))


def _twin_pattern(link: Address) -> str:
    last = link.segments[-1] if link.segments else ""
    return f"{link.origin}/**{'/' + last if _INDEX_FILE.fullmatch(last) else ''}{_query(link)}"
