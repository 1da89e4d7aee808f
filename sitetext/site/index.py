"""What a site's pages have in common. Gathering fills it page by page, and composing reads it.

Each line of text has one owner: the first page that holds it, unless that page only showed it
under a link to a later one.
"""

import sqlite3
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sitetext.base.digest import text_key
from sitetext.site.lines import (
    PageLines,
    line_key,
    long_lines,
    opening_key,
    opening_keys,
    page_lines,
)
from sitetext.site.teasers import Teasers
from sitetext.store.outcomes import PageKind
from sitetext.text.html.elements import HEADINGS
from sitetext.text.page import Candidate, ParsedPage

TABLES = """
CREATE TABLE pages (  -- the columns of GatheredPage
    number INTEGER PRIMARY KEY, slot INTEGER, section INTEGER, url TEXT, asked TEXT, page INTEGER,
    parser_version TEXT, fetched_at REAL, title TEXT, kind TEXT, note TEXT, is_writable INTEGER,
    is_list INTEGER, size INTEGER, failure TEXT, reason TEXT, failed_at REAL
);
CREATE INDEX pages_by_url ON pages (url);
CREATE INDEX pages_by_title ON pages (title);
CREATE TABLE lines (
    key INTEGER PRIMARY KEY, owner INTEGER,
    pages INTEGER,   -- that hold it as their own: neither copies nor teasers count
    kept INTEGER,    -- whether it is content on its owner
    place INTEGER,
    source INTEGER   -- the key of the address under which its owner shows it
);
CREATE TABLE page_lines (page INTEGER PRIMARY KEY, packed BLOB);
CREATE TABLE openings (key INTEGER, page INTEGER, PRIMARY KEY (key, page)) WITHOUT ROWID;
"""
_KEYS_IN_A_QUERY = 32  # always so many, as each other number would be a new statement to compile
_COPY_SHARE = 0.7


class GatheredPage(NamedTuple):
    """A page of the walk, as far as it is known before the site is composed."""

    number: int
    slot: int  # the output is in the order of this, then of `number`
    section: int
    url: str
    asked: str  # before redirects
    page: int | None
    parser_version: str
    fetched_at: float
    title: str
    kind: str  # a PageKind
    note: str
    is_writable: bool
    is_list: bool
    size: int  # of its content
    failure: str | None  # a FetchFailure; with `page`, that is the last good one
    reason: str
    failed_at: float | None


Load = Callable[[GatheredPage], ParsedPage | None]  # gives a page's stored text


class Line(NamedTuple):
    """A row of the table lines."""

    owner: int
    pages: int
    kept: bool
    place: int
    source: int


@dataclass
class Novelty:
    """How a page's text stands to that of the pages before it. Sizes are in characters."""

    lines: dict[int, Candidate]
    known: dict[int, Line]
    page: PageLines
    size: int = 0
    own: int = 0  # prose that no page had, or that only teasers of this page had
    new_bytes: int = 0  # what the output is likely to gain
    nearest: GatheredPage | None = None  # the page that it has most in common with
    shared: int = 0  # with that one
    teased_by: Collection[int] = ()
    teases: Collection[int] = ()

    @property
    def teasers(self) -> Teasers:
        return self.page.teasers


_COLUMNS = ", ".join(GatheredPage._fields)
_ADD_PAGE = f"REPLACE INTO pages ({_COLUMNS}) VALUES ({', '.join('?' * len(GatheredPage._fields))})"
_LINES = (
    "SELECT key, owner, pages, kept, place, source FROM lines"
    f" WHERE (pages > 1 OR owner != ?) AND key IN ({', '.join('?' * _KEYS_IN_A_QUERY)})"
)
_NO_PAGE = -1


class SiteIndex:
    """The gathered pages and their lines, in the walk's scratch database."""

    def __init__(self, db: sqlite3.Connection, min_line_length: int) -> None:
        self._db = db
        self.shortest = max(min_line_length, 1)

    def measure(self, text: ParsedPage, urls: Sequence[str], section: int) -> Novelty:
        """`urls` are the page's addresses, the final one first."""
        page = page_lines(text, urls[0], section, self.shortest)
        lines, not_prose = _lines_of(text.candidates, page, section)
        known = self.lines(lines)
        novelty = Novelty(lines, known, page)
        if known:
            self._compare(novelty, urls, text.title)
        size = own = new_bytes = 0
        for key, candidate in lines.items():
            if not candidate.kept:
                continue
            size += (length := len(candidate.text))
            if key in not_prose:
                continue
            if key not in known or not known[key].kept:
                new_bytes += len(candidate.text.encode()) + 2
            elif known[key].owner not in novelty.teased_by:
                continue
            if candidate.tag not in HEADINGS:
                own += length
        novelty.size, novelty.own, novelty.new_bytes = size, own, new_bytes
        return novelty

    def add(self, page: GatheredPage) -> None:
        self._db.execute(_ADD_PAGE, page)

    def add_lines(self, page: GatheredPage, text: ParsedPage, novelty: Novelty) -> None:
        db, number, is_copy = self._db, page.number, _is_copy(page, novelty)
        db.execute("REPLACE INTO page_lines VALUES (?, ?)", (number, novelty.page.packed()))
        sources = {each.source for each in text.candidates}
        source_keys = {source: text_key(source) if source else 0 for source in sources}
        new = [] if is_copy else [(number, 0, 0, 0, key) for key in novelty.page.patterns]
        owned, counted, known = [], [], novelty.known
        for key, each in novelty.lines.items():
            # sqlite3 binds an int several times faster than a bool
            row = (number, +each.kept, each.place, source_keys[each.source], key)
            if not (line := known.get(key)):
                new.append(row)
            elif each.kept and (line.owner in novelty.teased_by or not line.kept):
                owned.append((*row, 1 if line.owner in novelty.teased_by else line.pages + 1))
            elif not is_copy and line.owner not in novelty.teases:
                counted.append((key,))
        insert = "INTO lines (owner, kept, place, source, key, pages) VALUES (?, ?, ?, ?, ?,"
        db.executemany(f"INSERT {insert} 1) ON CONFLICT (key) DO UPDATE SET pages = pages + 1", new)
        if owned:
            db.executemany(f"REPLACE {insert} ?)", owned)
        if counted:
            db.executemany("UPDATE lines SET pages = pages + 1 WHERE key = ?", counted)
        if not page.is_list and not is_copy:
            openings = [(key, number) for key in opening_keys(text.paragraphs)]
            db.executemany("INSERT OR IGNORE INTO openings (key, page) VALUES (?, ?)", openings)

    def lines(self, keys: Iterable[int], but_only_on: int = _NO_PAGE) -> dict[int, Line]:
        """Leaves out those that only the page with the given number has."""
        found, listed = {}, [*filter(None, keys)]
        listed += [0] * (-len(listed) % _KEYS_IN_A_QUERY)
        for start in range(0, len(listed), _KEYS_IN_A_QUERY):
            batch = listed[start : start + _KEYS_IN_A_QUERY]
            for row in self._db.execute(_LINES, (but_only_on, *batch)):
                found[row[0]] = Line._make(row[1:])
        return found

    def page_lines(self, page: GatheredPage) -> PageLines:
        """Of a writable page."""
        query = "SELECT packed FROM page_lines WHERE page = ?"
        return PageLines.unpacked(self._db.execute(query, (page.number,)).fetchone()[0])

    def places(self) -> Iterator[tuple[int, int, int]]:
        """Each place with repeats, how many lines stand there, and how many are on three pages."""
        return self._db.execute(
            "SELECT place, sum(pages), sum(pages * (pages > 2)) AS repeated FROM lines"
            " WHERE place GROUP BY place HAVING repeated"
        )

    def page(self, number: int) -> GatheredPage:
        return next(self._pages("WHERE number = ?", number))

    def page_at(self, url: str) -> GatheredPage | None:
        return next(self._pages("WHERE url = ? ORDER BY is_writable DESC", url), None)

    def articles_called(self, title: str) -> list[GatheredPage]:
        """The first few."""
        return list(self._pages("WHERE title = ? AND kind = ? LIMIT 2", title, PageKind.ARTICLE))

    def opened_by(self, text: str) -> list[GatheredPage]:
        """A few pages whose content begins, or nearly begins, as `text` does."""
        query = "WHERE number IN (SELECT page FROM openings WHERE key = ? LIMIT 4)"
        return list(self._pages(query, opening_key(text)))

    def in_order(self) -> Iterator[GatheredPage]:
        return self._pages("ORDER BY slot, number")

    def count(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM pages").fetchone()[0])

    def text_pages(self) -> dict[int, int]:
        """How many pages of each section have prose of their own."""
        query = "SELECT section, count(*) FROM pages WHERE kind = ? GROUP BY section"
        return dict(self._db.execute(query, (PageKind.ARTICLE,)).fetchall())

    def _pages(self, rest: str, *values: object) -> Iterator[GatheredPage]:
        rows = self._db.execute(f"SELECT {_COLUMNS} FROM pages {rest}", values)
        return map(GatheredPage._make, rows)

    def _compare(self, novelty: Novelty, urls: Sequence[str], title: str) -> None:
        """Finds the pages that it shares text with, and which of each two teases the other."""
        shared: Counter[int] = Counter()
        own_keys, teased_by, sources = set(map(text_key, urls)), set(), set()
        for key, line in novelty.known.items():
            candidate = novelty.lines[key]
            if candidate.kept and line.kept:
                shared[line.owner] += len(candidate.text)
                sources.add(candidate.source)
                if line.source in own_keys:
                    teased_by.add(line.owner)
        others = [self.page(number) for number in shared]
        is_list = novelty.teasers.is_list
        teases = {page.number for page in others if page.url in sources or page.asked in sources}
        lists = {page.number for page in others if page.is_list}
        # A forum topic links to itself under each post's address, and is no teaser of that.
        same = {p.number for p in others if p.title == title and 2 * shared[p.number] > p.size}
        novelty.teased_by = (teased_by - teases | lists) - same if not is_list else set()
        novelty.teases = (teases | shared.keys() - lists) if is_list else teases
        rest = [page for page in others if page.number not in novelty.teased_by]
        novelty.nearest = max(rest, key=lambda page: shared[page.number], default=None)
        novelty.shared = shared[novelty.nearest.number] if novelty.nearest else 0


def _lines_of(
    candidates: Sequence[Candidate], page: PageLines, section: int
) -> tuple[dict[int, Candidate], set[int]]:
    """Also gives the keys of those that are no prose: teasers, rows, sums of long lines."""
    lines: dict[int, Candidate] = {}
    not_prose = {page.keys[number] for number in (*page.teasers.cut_off, *page.teasers.rows)}
    for key, candidate in zip(page.keys, candidates, strict=True):
        if not key:
            continue
        if candidate.kept or key not in lines:
            lines[key] = candidate
        if "\n" in candidate.text and key not in not_prose:
            parts = long_lines(candidate)
            if 2 * sum(map(len, parts)) > len(candidate.text):
                not_prose.add(key)
            for part in parts:
                lines.setdefault(line_key(part, section), candidate._replace(text=part))
    return lines, not_prose


def _is_copy(page: GatheredPage, novelty: Novelty) -> bool:
    """A copy says nothing of what is on many pages: an article at ten addresses is no template."""
    nearest = novelty.nearest
    is_alike = nearest and nearest.title == page.title
    return not novelty.own or bool(is_alike and novelty.shared >= _COPY_SHARE * novelty.size)
