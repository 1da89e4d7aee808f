"""The addresses that a site's sitemaps and feeds add to a walk."""

import re
import sqlite3
from collections.abc import Callable, Iterable
from typing import NamedTuple

from sitetext.base.clock import DAY
from sitetext.base.urls import origin_of, readable
from sitetext.site.gather.parsing import Parser
from sitetext.site.gather.requests import Requests, Role
from sitetext.store.policy import ReplayMode
from sitetext.store.sites import dropped_entries, note_feed_entries
from sitetext.store.texts import Listing
from sitetext.text.html.links import LinkMark
from sitetext.text.page import ParsedPage

TABLES = """
CREATE TABLE sitemaps (url TEXT UNIQUE, is_read INTEGER DEFAULT 0);
CREATE TABLE listed (
    url TEXT UNIQUE, date REAL,
    is_past INTEGER,  -- it has left its feed, and so is taken from the store
    is_given INTEGER DEFAULT 0
);
CREATE INDEX to_give ON listed (is_given) WHERE NOT is_given;
"""
MOST_SITEMAPS, MOST_FEEDS = 1000, 20
# PHP may print a notice before a feed, so this is not always the first tag.
_ROOT = re.compile(rb"(?i)<(?:(rss|feed|rdf:RDF|urlset|sitemapindex)|html|head|body|p|div)[\s>]")


class Listed(NamedTuple):
    """What a sitemap or a feed says of an address."""

    date: float | None = None
    is_past: bool = False


class FeedMemory(NamedTuple):
    """How long, and from when, an entry is kept after it has left its feed."""

    site: str
    now: float
    keep_days: float


def or_feed(parser: Parser) -> Parser:
    """The parser for a start URL, which may be a feed."""

    def parse(body: bytes, content_type: str, url: str) -> ParsedPage:
        if (root := _ROOT.search(body, 0, 2000)) and root[1]:
            return _parse_listing(body, content_type, url)
        return parser.parse(body, content_type, url)

    return Parser(parse, parser.version)


def _parse_listing(body: bytes, content_type: str, url: str) -> Listing:
    from sitetext.site.gather.sources.sitemaps import parse_listing

    return parse_listing(body, content_type, url)


class Sources:
    """Reads a site's feeds, then its sitemaps, each when the walk has run out of addresses."""

    def __init__(self, requests: Requests, db: sqlite3.Connection, log: Callable[[str], None]):
        self._requests, self._db, self._log = requests, db, log

    def add_sitemaps(self, home: str) -> None:
        from sitetext.site.gather.sources.sitemaps import sitemaps_in_robots

        parser = Parser(sitemaps_in_robots, Role.ROBOTS)
        robots = self._requests.get(home, Role.ROBOTS, parser).text
        named = robots.listings if isinstance(robots, Listing) else ()
        self._add(named or [f"{origin_of(home)}/sitemap.xml"])

    def add_feeds(self, start: ParsedPage, memory: FeedMemory) -> None:
        """`start` is a feed, or a page that names some. They are read at once."""
        feeds = [start] if isinstance(start, Listing) else self._named_feeds(start)
        for feed in feeds:
            self._list(feed)
            self._add(feed.listings)
        journal, (site, now, keep_days) = self._requests.journal, memory
        if journal.mode is not ReplayMode.STORED_ONLY:
            listed = dict.fromkeys(url for feed in feeds for url in feed.links)
            note_feed_entries(journal.store, site, listed, now, keep_days * DAY)
        # In the crawl that first misses an entry it is asked for once more, to start its keep.
        past = [(url, at != now) for url, at in dropped_entries(journal.store, site)]
        self._db.executemany("INSERT OR IGNORE INTO listed (url, is_past) VALUES (?, ?)", past)

    def read_all(self) -> None:
        """For RECHECK_DAYS, which needs each page's date before the walk comes to it."""
        while self._read_next():
            pass

    def more(self) -> list[str]:
        """The next addresses; none once all are given."""
        query = "SELECT url FROM listed WHERE NOT is_given ORDER BY is_given, rowid LIMIT 5000"
        while not (rows := self._db.execute(query).fetchall()) and self._read_next():
            pass
        self._db.executemany("UPDATE listed SET is_given = 1 WHERE url = ?", rows)
        return [url for (url,) in rows]

    def about(self, url: str) -> Listed | None:
        row = self._db.execute("SELECT date, is_past FROM listed WHERE url = ?", (url,)).fetchone()
        return Listed(*row) if row else None

    def _named_feeds(self, start: ParsedPage) -> list[Listing]:
        urls = [url for url, mark in start.relations.marks.items() if mark & LinkMark.FEED]
        return [self._read(url, "feed") for url in urls[:MOST_FEEDS]]

    def _add(self, sitemaps: Iterable[str]) -> None:
        self._db.executemany(
            "INSERT OR IGNORE INTO sitemaps (url) SELECT ?"
            f" WHERE (SELECT count(*) FROM sitemaps) < {MOST_SITEMAPS}",
            zip(sitemaps),
        )

    def _read_next(self) -> bool:
        query = "SELECT url FROM sitemaps WHERE NOT is_read ORDER BY rowid LIMIT 1"
        if row := self._db.execute(query).fetchone():
            sitemap = self._read(row[0], "sitemap")
            self._db.execute("UPDATE sitemaps SET is_read = 1 WHERE url = ?", row)
            self._add(sitemap.listings)
            self._list(sitemap)
        return bool(row)

    def _read(self, url: str, called: str) -> Listing:
        crawled = self._requests.get(url, Role.LISTING, Parser(_parse_listing, Role.LISTING))
        text = crawled.text or ParsedPage(problem=crawled.result.reason)
        listing = text if isinstance(text, Listing) else Listing(problem=text.problem)
        count = len(listing.links) + len(listing.listings)
        is_stale = crawled.text and crawled.result.failure
        stale = f" in its last good copy ({crawled.result.reason})" if is_stale else ""
        self._log(f"{called} {readable(url)}: {listing.problem or f'{count} addresses'}{stale}")
        return listing

    def _list(self, listing: Listing) -> None:
        rows = [(url, listing.dates.get(url)) for url in listing.links]
        self._db.executemany("INSERT OR IGNORE INTO listed (url, date) VALUES (?, ?)", rows)
