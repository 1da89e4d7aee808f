"""A site's requests: each gives a parsed page, or the last good one in place of a bad one.

A crawl is a function of its responses. So its requests are noted, and the next crawl first sends
the same ones: as long as they give the same, there is nothing to walk or to compose.
"""

import sqlite3
from collections.abc import Callable, Iterator
from enum import StrEnum
from functools import partial
from typing import Protocol

from sitetext.base.urls import origin_of
from sitetext.fetch.messages import (
    PAGE_TYPES,
    TEMPORARY_REDIRECTS,
    FetchError,
    FetchFailure,
    Request,
)
from sitetext.site.gather import stand_ins
from sitetext.site.gather.parsing import CrawledPage, Parser, Parsing
from sitetext.store.client import RedirectCheck, robots_request
from sitetext.store.journal import FetchJournal, FetchResult
from sitetext.store.policy import Freshness
from sitetext.store.sites import PastRequest
from sitetext.store.texts import Listing
from sitetext.text.page import ParsedPage

TABLES = """
CREATE TABLE requests (url TEXT, role TEXT, followed TEXT, result TEXT, UNIQUE (url, role));
CREATE TABLE notices (text TEXT, url TEXT, PRIMARY KEY (text, url));  -- that took a page's place
"""
# Plain text and feeds count as a page only where the user has named them.
START_TYPES = (
    *(*PAGE_TYPES, "text/plain", "text/xml", "application/xml"),
    *(f"application/{kind}+xml" for kind in ("rss", "x-rss", "atom", "rdf")),
)
_FEED_ENDINGS = (".rss", ".atom", ".xml", ".rdf")  # a plain server may know no type for these
MOST_LISTING_KB = 50 * 1024  # the sitemap protocol's own limit
PAGES_WITH_ONE_NOTICE = 3
_LEAST_GOOD_TEXT = 40


class Role(StrEnum):
    """What is wanted at an address."""

    START = "start"
    PAGE = "page"
    LISTING = "listing"
    ROBOTS = "robots"

    def request(self, url: str) -> Request:
        if self is Role.PAGE:
            return Request(url)
        if self is Role.START:
            return Request(url, types=None if url.endswith(_FEED_ENDINGS) else START_TYPES)
        if self is Role.LISTING:
            return Request(url, types=None, max_kb=MOST_LISTING_KB)
        return robots_request(origin_of(url))


class Getter(Protocol):
    """A Client, or local files."""

    journal: FetchJournal

    def get(
        self, request: Request, freshness: Freshness, bars: RedirectCheck | None, /
    ) -> FetchResult: ...


class WalkAgain(Exception):
    """An answer that the walk has already used has changed. The journal will give the new one."""


class Requests:
    """Gets pages for one walk."""

    def __init__(
        self, getter: Getter, parsing: Parsing, db: sqlite3.Connection, notices: set[str]
    ) -> None:
        """`notices` are texts that have taken the place of many pages. It outlives the walk."""
        self.journal = getter.journal
        self._getter, self._parsing, self._db, self._notices = getter, parsing, db, notices

    def get(
        self,
        url: str,
        role: Role,
        parser: Parser,
        bars: RedirectCheck | None = None,
        freshness: Freshness | None = None,
    ) -> CrawledPage:
        request, hops = role.request(url), _Hops(bars)
        result = self._getter.get(request, freshness or Freshness(parser.version), hops)
        crawled = self.read(result, parser)
        if role in (Role.START, Role.PAGE) and crawled.text and not result.failure:
            crawled = self._unless_it_stands_in(request, crawled, parser, role)
        elif role is Role.LISTING and crawled.text and crawled.text.problem and not result.failure:
            crawled = self._unless_it_listed_before(request, crawled, parser)
        query = "REPLACE INTO requests (url, role, followed, result) VALUES (?, ?, ?, ?)"
        self._db.execute(query, (url, role, " ".join(hops.followed), hops.describe(crawled.result)))
        return crawled

    def read(self, result: FetchResult, parser: Parser) -> CrawledPage:
        return self._parsing.read(result, parser, self.journal)

    def made(self) -> Iterator[PastRequest]:
        query = "SELECT url, role, followed, result FROM requests ORDER BY rowid"
        return map(PastRequest._make, self._db.execute(query))

    def _unless_it_stands_in(
        self, request: Request, crawled: CrawledPage, parser: Parser, role: Role
    ) -> CrawledPage:
        text = crawled.text
        assert text
        if isinstance(text, Listing):
            return crawled
        name = "" if text.problem else stand_ins.stand_in(text)
        crawled = crawled._replace(stand_in=name)
        if not (name or text.problem or stand_ins.is_small(text)):
            return crawled
        before = self._good_text(request, crawled.result, parser)
        if not before:
            return crawled
        reason = text.problem or (f"a stand-in: {name}" if name else "")
        if not reason and stand_ins.has_left_its_site(text, before, request.url):
            reason = "a stand-in: it has lost its title, its text and its links"
        # A start page that has shrunk takes its site with it, which the site's health then judges.
        if not reason and role is Role.PAGE:
            reason = self._loss(request, text, before)
        if reason and (kept := self._reject(request, reason)).page:
            return self.read(kept, parser)
        return crawled

    def _unless_it_listed_before(
        self, request: Request, crawled: CrawledPage, parser: Parser
    ) -> CrawledPage:
        """A broken sitemap would take with it every page that only it leads to."""
        assert crawled.text
        if self._good_text(request, crawled.result, parser):
            return self.read(self._reject(request, crawled.text.problem), parser)
        return crawled

    def _good_text(self, request: Request, new: FetchResult, parser: Parser) -> ParsedPage | None:
        """That of the last good response, if it was another one. Moving for good is no failure."""
        page = self.journal.last_good(request)
        if not page or page.location or (new.page and page.id == new.page.id):
            return None
        if new.request != request:
            first_hop = self.journal.recorded(request)
            if not first_hop or first_hop.status not in TEMPORARY_REDIRECTS:
                return None
        text = self.read(FetchResult(request, page), parser).text
        is_good = text and not text.problem and not stand_ins.stand_in(text)
        leads_on = isinstance(text, Listing) or (text and text.links)
        has_text = leads_on or (text and stand_ins.content_size(text) >= _LEAST_GOOD_TEXT)
        return text if is_good and has_text and self.journal.may_keep(request) else None

    def _loss(self, request: Request, text: ParsedPage, before: ParsedPage) -> str:
        if stand_ins.content_size(before) < _LEAST_GOOD_TEXT:
            return "" if text.visible_digest or text.links else "it is blank"
        if stand_ins.has_lost_its_text(text, before):
            return "a stand-in: it has lost its text"
        notice = stand_ins.notice_in(text, before)
        if not notice or stand_ins.shares_prose(text, before):
            return ""
        if notice in self._notices:
            return "a stand-in: other pages have turned into the same few words"
        self._db.execute("REPLACE INTO notices (text, url) VALUES (?, ?)", (notice, request.url))
        query = "SELECT count(*) FROM notices WHERE text = ?"
        if self._db.execute(query, (notice,)).fetchone()[0] >= PAGES_WITH_ONE_NOTICE:
            self._notices.add(notice)
            raise WalkAgain
        return ""

    def _reject(self, request: Request, reason: str) -> FetchResult:
        return self.journal.reject(request, FetchError(FetchFailure.UNUSABLE, reason))


def gives_the_same(
    getter: Getter, past: Iterator[PastRequest], parser_version: str, step: Callable[[str], None]
) -> bool:
    """Sends the last crawl's requests, up to the first that gives something else."""
    is_same = False
    for url, role, followed, result in past:
        hops = _Hops(partial(_as_before, followed.split(), result))
        version = parser_version if role in (Role.START, Role.PAGE) else role
        try:
            new = getter.get(Role(role).request(url), Freshness(version), hops)
        except _NewRedirect:
            return False
        if not (is_same := hops.describe(new) == result):
            break
        step(url)
    return is_same


class _NewRedirect(Exception):
    """Only the walk can say whether it is to be followed."""


def _as_before(followed: list[str], result: str, target: str) -> str:
    if target in followed:
        return ""
    if not result.endswith(f" {target}"):
        raise _NewRedirect
    return "the last crawl did not go there"


class _Hops:
    """A RedirectCheck that notes where a request was led."""

    def __init__(self, bars: RedirectCheck | None) -> None:
        self._bars, self._last = bars, ""
        self.followed: list[str] = []

    def __call__(self, target: str) -> str:
        self._last, reason = target, self._bars(target) if self._bars else ""
        if not reason:
            self.followed.append(target)
        return reason

    def describe(self, result: FetchResult) -> str:
        return f"{result.page and result.page.id} {result.failure} {self._last}"
