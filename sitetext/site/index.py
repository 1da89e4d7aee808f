"""What a site's pages have in common. Gathering fills it page by page, and composing reads it.

Each line of text has one owner: the first page that holds it, unless that page only showed it
under a link to a later one.
"""

import re
import sqlite3
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sitetext.base.digest import text_key
from sitetext.site.teasers import Teasers, find_teasers
from sitetext.store.sites import PageKind
from sitetext.text.html.elements import HEADINGS
from sitetext.text.page import Candidate, ParsedPage
from sitetext.text.scrub.characters import ascii_punctuation

TABLES = """
CREATE TABLE pages (  -- the columns of GatheredPage
    number INTEGER PRIMARY KEY, slot INTEGER, section INTEGER, url TEXT, asked TEXT, page INTEGER,
    parser_version TEXT, fetched_at REAL, title TEXT, kind TEXT, note TEXT, is_writable INTEGER,
    is_list INTEGER, size INTEGER, failure TEXT, reason TEXT, failed_at REAL
);
CREATE INDEX pages_by_url ON pages (url);
CREATE TABLE lines (
    key INTEGER PRIMARY KEY, owner INTEGER,
    pages INTEGER,   -- that hold it as their own: neither copies nor teasers count
    kept INTEGER,    -- whether it is content on its owner
    place INTEGER,
    source INTEGER   -- the key of the address under which its owner shows it
);
CREATE TABLE openings (key INTEGER, page INTEGER, PRIMARY KEY (key, page)) WITHOUT ROWID;
"""
LONG_LINE = 40
OPENING_LENGTH, OPENINGS = 32, 4
_KEYS_IN_A_QUERY = 500
_EDGE, _LONGEST_PATTERN = 2, 250
_COPY_SHARE = 0.7
_NUMBER = re.compile(r"\d+")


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
    teasers: Teasers
    size: int = 0
    own: int = 0  # prose that no page had, or that only teasers of this page had
    new_bytes: int = 0  # what the output is likely to gain
    nearest: GatheredPage | None = None  # the page that it has most in common with
    shared: int = 0  # with that one
    teased_by: Collection[int] = ()
    teases: Collection[int] = ()


_COLUMNS = ", ".join(GatheredPage._fields)


def line_key(text: str, section: int = 0) -> int:
    return text_key(ascii_punctuation(text).replace("\n", " ")) ^ section


def long_lines(candidate: Candidate) -> list[str]:
    """Those parted by br, which another page may part by p."""
    if candidate.tag == "pre" or "\n" not in candidate.text:
        return []
    return [line for line in candidate.text.split("\n") if len(line) >= LONG_LINE]


def pattern_key(text: str, headline: str) -> int | None:
    """The same for short lines that differ only in their numbers, or in the page's own title."""
    if len(text) > _LONGEST_PATTERN:
        return None
    pattern = _NUMBER.sub("0", text.replace(headline, "\0") if len(headline) > 5 else text)
    return text_key("\0" + pattern) if pattern != text or "0" in text else None


def edges(candidates: Sequence[Candidate]) -> list[Candidate]:
    """The first and the last paragraphs of a page's content, where a template puts its own."""
    kept = [each for each in candidates if each.kept and each.tag not in HEADINGS]
    return kept if len(kept) <= 2 * _EDGE else kept[:_EDGE] + kept[-_EDGE:]


def opening_key(text: str) -> int:
    return text_key(ascii_punctuation(text[: OPENING_LENGTH + 8]).lower()[:OPENING_LENGTH])


class SiteIndex:
    """The gathered pages and their lines, in the walk's scratch database."""

    def __init__(self, db: sqlite3.Connection, min_line_length: int) -> None:
        self._db = db
        self.shortest = max(min_line_length, 1)

    def measure(self, text: ParsedPage, urls: Sequence[str], section: int) -> Novelty:
        """`urls` are the page's addresses, the final one first."""
        teasers = find_teasers(text.candidates, urls[0])
        lines, not_prose = self._lines_of(text, teasers, section)
        novelty = Novelty(lines, self.lines(lines), teasers)
        if novelty.known:
            self._compare(novelty, urls)
        for key, candidate in lines.items():
            if not candidate.kept:
                continue
            line, length = novelty.known.get(key), len(candidate.text)
            novelty.size += length
            if key in not_prose:
                continue
            if not line or not line.kept:
                novelty.new_bytes += len(candidate.text.encode()) + 2
            if not line or not line.kept or line.owner in novelty.teased_by:
                novelty.own += length * (candidate.tag not in HEADINGS)
        return novelty

    def add(self, page: GatheredPage) -> None:
        places = ", ".join("?" * len(page))
        self._db.execute(f"INSERT OR REPLACE INTO pages ({_COLUMNS}) VALUES ({places})", page)

    def add_lines(self, page: GatheredPage, text: ParsedPage, novelty: Novelty) -> None:
        is_copy = _is_copy(page, novelty)
        lines = dict(novelty.lines)
        for candidate in edges(text.candidates) if not is_copy else ():
            if key := pattern_key(candidate.text, text.title):
                lines[key ^ page.section] = candidate._replace(kept=False, place=0)
        owned, counted, new = [], [], []
        for key, each in lines.items():
            source = text_key(each.source) if each.source else 0
            row = (page.number, each.kept, each.place, source, key)
            if not (line := novelty.known.get(key)):
                new.append(row)
            elif each.kept and (line.owner in novelty.teased_by or not line.kept):
                owned.append((*row, 1 if line.owner in novelty.teased_by else line.pages + 1))
            elif not is_copy and line.owner not in novelty.teases:
                counted.append((key,))
        insert = "INTO lines (owner, kept, place, source, key, pages) VALUES (?, ?, ?, ?, ?,"
        self._db.executemany(
            f"INSERT {insert} 1) ON CONFLICT (key) DO UPDATE SET pages = pages + 1", new
        )
        if owned:
            self._db.executemany(f"REPLACE {insert} ?)", owned)
        if counted:
            self._db.executemany("UPDATE lines SET pages = pages + 1 WHERE key = ?", counted)
        if not page.is_list and not is_copy:
            self._add_openings(page.number, text.paragraphs[: OPENINGS + 3])

    def lines(self, keys: Collection[int]) -> dict[int, Line]:
        found, listed = {}, list(keys)
        for start in range(0, len(listed), _KEYS_IN_A_QUERY):
            batch = listed[start : start + _KEYS_IN_A_QUERY]
            query = "SELECT key, owner, pages, kept, place, source FROM lines WHERE key IN"
            for key, *row in self._db.execute(f"{query} ({','.join('?' * len(batch))})", batch):
                found[key] = Line(*row)
        return found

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

    def _lines_of(
        self, text: ParsedPage, teasers: Teasers, section: int
    ) -> tuple[dict[int, Candidate], set[int]]:
        """Also gives the keys of those that are no prose: teasers, rows, sums of long lines."""
        lines: dict[int, Candidate] = {}
        not_prose = set()
        for number, candidate in enumerate(text.candidates):
            if len(candidate.text) < self.shortest:
                continue
            key = line_key(candidate.text, section)
            if candidate.kept or key not in lines:
                lines[key] = candidate
            is_prose = number not in teasers.cut_off and number not in teasers.rows
            parts = long_lines(candidate)
            if not is_prose or 2 * sum(map(len, parts)) > len(candidate.text):
                not_prose.add(key)
            for part in parts if is_prose else ():
                lines.setdefault(line_key(part, section), candidate._replace(text=part))
        return lines, not_prose

    def _compare(self, novelty: Novelty, urls: Sequence[str]) -> None:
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
        novelty.teased_by = (teased_by - teases | lists) if not is_list else set()
        novelty.teases = (teases | shared.keys() - lists) if is_list else teases
        rest = [page for page in others if page.number not in novelty.teased_by]
        novelty.nearest = max(rest, key=lambda page: shared[page.number], default=None)
        novelty.shared = shared[novelty.nearest.number] if novelty.nearest else 0

    def _add_openings(self, number: int, paragraphs: list[str]) -> None:
        """An excerpt runs on over headings, and may leave out a title and a date."""
        heads = [text[: OPENING_LENGTH + 8] for text in paragraphs]
        starts = [" ".join(heads[n : n + 4]) for n in range(min(len(heads), OPENINGS))]
        rows = [(opening_key(text), number) for text in starts if len(text) >= OPENING_LENGTH]
        self._db.executemany("INSERT OR IGNORE INTO openings (key, page) VALUES (?, ?)", rows)


def _is_copy(page: GatheredPage, novelty: Novelty) -> bool:
    """A copy says nothing of what is on many pages: an article at ten addresses is no template."""
    nearest = novelty.nearest
    is_alike = nearest and nearest.title == page.title
    return not novelty.own or bool(is_alike and novelty.shared >= _COPY_SHARE * novelty.size)
