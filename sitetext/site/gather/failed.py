"""Asks last for the pages that failed in the last crawl, so that they cannot block the others.

The walk passes such a page with its last good copy, so the order of the text stays the same. If the
page then gives something else, the site is walked again, from the journal.
"""

import sqlite3
from dataclasses import replace

from sitetext.fetch.messages import FetchFailure
from sitetext.site.gather.parsing import CrawledPage, Parser
from sitetext.site.gather.recorder import Recorder, failed_at
from sitetext.site.gather.requests import Requests, Role, WalkAgain
from sitetext.site.index import SiteIndex
from sitetext.store.client import RedirectCheck
from sitetext.store.journal import FetchResult

TABLES = "CREATE TABLE passed (url TEXT PRIMARY KEY, page INTEGER);"
MOST_REMEMBERED = 10_000


class FailedBefore:
    """Those pages, and what they have given since. It outlives a walk that begins again."""

    def __init__(self, failed_at: dict[str, float]) -> None:
        """`failed_at` has the longest untried address first."""
        self._failed_at = failed_at
        self._failures: dict[str, FetchResult] = {}

    def __contains__(self, url: str) -> bool:
        return url in self._failed_at

    def is_unasked(self, url: str) -> bool:
        return url in self._failed_at and url not in self._failures

    def in_place_of(
        self, url: str, stored: Requests, parser: Parser, bars: RedirectCheck
    ) -> CrawledPage:
        known = self._failures.get(url)
        if known and not known.page:
            return CrawledPage(known)
        crawled = stored.get(url, Role.PAGE, parser, bars)
        failure, reason = (known.failure, known.reason) if known else (FetchFailure.TRANSIENT, "")
        at = failed_at(known) if known else None
        result = replace(
            crawled.result, failure=failure, reason=reason, at=at or self._failed_at[url]
        )
        return crawled._replace(result=result)

    def ask(
        self,
        db: sqlite3.Connection,
        requests: Requests,
        parser: Parser,
        bars: RedirectCheck,
        index: SiteIndex,
        recorder: Recorder,
    ) -> None:
        """Raises WalkAgain if any of them gives another page than the one it was passed with."""
        passed, has_changed = dict(db.execute("SELECT url, page FROM passed")), False
        for url in [url for url in self._failed_at if url in passed]:
            result = replace(requests.get(url, Role.PAGE, parser, bars).result, response=None)
            page = index.page(passed[url])
            at = failed_at(result)
            if result.failure and not result.failure.removes_page:
                at = self._failed_at[url] = at or self._failed_at[url]
                self._failures[url] = result
            else:
                del self._failed_at[url]
                has_changed |= not result.page
            has_changed |= page.page != (result.page and result.page.id)
            page = page._replace(failure=result.failure, reason=result.reason, failed_at=at)
            index.add(page)
            recorder.log(page, page.size)
        db.execute("DELETE FROM passed")
        if has_changed:
            raise WalkAgain
