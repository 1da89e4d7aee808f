"""Answers each request of a crawl from the store or from the source, and writes the result down.

Replaying a journal gives resume and schedules. Only when it ends well do its responses become the
last good ones, which OFFLINE and outages fall back on.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from sitetext.base.clock import is_within
from sitetext.base.digest import fingerprint
from sitetext.fetch.messages import (
    FORM,
    TEMPORARY_REDIRECTS,
    FetchError,
    FetchFailure,
    Request,
    Response,
)
from sitetext.settings.declared import Fetching
from sitetext.settings.readers import Pairs
from sitetext.store import policy
from sitetext.store.answers import Entries, Entry, last_journal
from sitetext.store.policy import Ending, Freshness, LastJournal, ReplayMode
from sitetext.store.responses import LastGood, StoredResponse

if TYPE_CHECKING:
    from sitetext.store.journals import Journals

# Sends a request with these conditional headers, or raises FetchError: a Fetcher, or local files.
Source = Callable[[Request, Pairs], Response]


@dataclass(frozen=True)
class FetchResult:
    """A stored response, a failure, or both: then the response is the last good one."""

    request: Request
    page: StoredResponse | None
    failure: FetchFailure | None = None
    reason: str = ""
    at: float = 0
    status: int = 0  # the failure's HTTP status, or 0 if it has none; else that of `page`
    response: Response | None = None  # only when it has just come from the source

    @property
    def url(self) -> str:
        return self.request.url


class FetchJournal:
    """The requests of one crawl of a site, loader or task. It makes none before begin()."""

    def __init__(self, journals: "Journals", name: str, fetching: Fetching) -> None:
        self.store, self.clock, self.name = journals.store, journals.clock, name
        self.last = last_journal(self.store, name)
        self.entries = Entries(self.store, name)
        self.mode = ReplayMode.STORED_ONLY
        self.got_further = False
        self.ending = Ending.DONE  # what end() will record
        self._journals, self._fetching = journals, fetching
        self._identity = (fetching.headers, fetching.cookies)
        self._recheck_days = 0 if journals.forced else fetching.recheck_days
        self._started_at = self.last.started_at if self.last else 0
        self._has_written = self._is_still_waiting = False

    def begin(self) -> None:
        self.mode = self._journals.mode(self.name, self._fetching)
        if self.mode not in (ReplayMode.FRESH, ReplayMode.RETRY):
            return
        with self.store.transaction():
            if self.mode is ReplayMode.FRESH:
                self._started_at = self.clock.run_at
                self.entries.clear()
                self.entries.save_cookies("")
            else:  # under a long Crawl-delay, a broken page must not take every run's one request
                self.entries.clear_failed(only_unasked=self._was_waiting)
            self.entries.begin(self._journals.attempt, self._started_at)

    def end(self) -> None:
        if self.mode is ReplayMode.STORED_ONLY:
            return
        ending, last, now = self.ending, self.last, time.time()
        if self._was_waiting and self._is_still_waiting and ending is Ending.CUT:
            ending = Ending.WAITING
        is_new_try = self.mode in (ReplayMode.FRESH, ReplayMode.RETRY)
        if not last or is_new_try or last.ending != ending:
            earlier = last.failures if last else 0
            failures = 0 if ending in (Ending.DONE, Ending.WAITING) else earlier + 1
            began = (self._journals.attempt, self._started_at)
            settings = fingerprint(self._fetching)
            last = LastJournal(*began, now, ending, self.clock.run_at, failures, settings)
        rest = policy.rest_seconds(last, self._fetching.every_hours)
        with self.store.transaction():
            if last is not self.last or self._has_written or self.mode is not ReplayMode.RESUME:
                self.entries.settle(ending, now)
            if ending in (Ending.DONE, Ending.REJECTED):
                self.entries.save_cookies("")
            self.entries.end(last, (last.run_at or now) + rest)

    def answer(self, request: Request, source: Source, freshness: Freshness) -> FetchResult:
        key = self._key(request)
        if self.mode is ReplayMode.STORED_ONLY:
            return self._without_asking(request, key)
        earlier = self.entries.read(key)
        if earlier and self._can_replay(earlier, freshness):
            return FetchResult(request, *earlier)
        last_good = self.store.last_good(key)
        if last_good and not earlier and self._awaits_its_turn(key, last_good, freshness):
            return self._write(request, key, _stored(last_good))
        self.clock.check()
        result = self._ask(request, key, source, freshness, last_good and last_good.page)
        if not request.is_robots:
            self.got_further |= not result.failure
            self.clock.advance()
        return result

    def reject(self, request: Request, error: FetchError) -> FetchResult:
        """Turns a response that came with a good status, such as a captcha, into a failure."""
        key = self._key(request)
        entry = self._failed(key, error)
        if self.mode is ReplayMode.STORED_ONLY:
            return FetchResult(request, *entry)
        return self._write(request, key, entry)

    def body(self, result: FetchResult) -> bytes | None:
        if result.response and result.response.status != 304:
            return result.response.body
        return self.store.body(result.page) if result.page else None

    def recorded(self, request: Request) -> FetchResult | None:
        """What the request has given in this crawl, if it was made."""
        entry = self.entries.read(self._key(request))
        return entry and FetchResult(request, *entry)

    def last_good(self, request: Request) -> StoredResponse | None:
        found = self.store.last_good(self._key(request))
        return found and found.page

    def confirmed_at(self, request: Request) -> float | None:
        """When the server last vouched for the last good response."""
        found = self.store.last_good(self._key(request))
        return found and found.history.confirmed_at

    def may_keep(self, request: Request) -> bool:
        """False once the request has given nothing but failures and rejects for KEEP_PAGES_DAYS."""
        return self._may_keep(self._key(request))

    def note_content(self, result: FetchResult, text_digest: str, links_digest: str = "") -> None:
        """For RECHECK_DAYS, a page has stayed the same while these two have.

        A page whose `links_digest` changes is asked for in every crawl, so give it for lists only.
        """
        if self._fetching.recheck_days and result.page:
            self.store.note_content(result.page, text_digest, links_digest)

    @property
    def _was_waiting(self) -> bool:
        return bool(self.last and self.last.ending == Ending.WAITING)

    def _key(self, request: Request) -> str:
        sent = (request.url, request.data, request.cookies, request.is_robots, self._identity)
        if request.content_type == FORM and not request.repeat:
            return fingerprint(*sent)
        return fingerprint(*sent, request.content_type, request.repeat)

    def _ask(
        self,
        request: Request,
        key: str,
        source: Source,
        freshness: Freshness,
        known: StoredResponse | None,
    ) -> FetchResult:
        usable = known if known and self._is_usable(known, freshness) else None
        try:
            response = source(request, _conditions(request, usable))
            if response.status == 304 and not usable:
                reason = "HTTP 304 though no copy is stored"
                raise FetchError(FetchFailure.UNUSABLE, reason, status=304)
            is_cut = known and policy.is_cut_short(response.body, partial(self.store.body, known))
            if is_cut and self._may_keep(key):
                raise FetchError(FetchFailure.UNUSABLE, "its HTML stops half-way")
        except FetchError as error:
            # A new Retry-After, with no page gained since the last one, is a failure.
            self._is_still_waiting |= error.failure is FetchFailure.WAIT and not error.status
            return self._write(request, key, self._failed(key, error))
        if usable and response.status == 304:
            return self._write(request, key, _good(usable), freshness.changed_at, response)
        with self.store.transaction():
            page = self.store.add_response(request, response, known)
            return self._write(request, key, _good(page), freshness.changed_at, response)

    def _without_asking(self, request: Request, key: str) -> FetchResult:
        if last_good := self.store.last_good(key):
            return FetchResult(request, *_stored(last_good))
        missing = Entry(None, FetchFailure.NOT_ATTEMPTED, "not in the store", 0, 0)
        return FetchResult(request, *(self.entries.read(key) or missing))

    def _can_replay(self, entry: Entry, freshness: Freshness) -> bool:
        max_age, page = freshness.answer_seconds, entry.page
        if max_age is not None and not is_within(max_age, entry.at, time.time()):
            return False
        if entry.failure or not page:
            return bool(entry.failure)
        has_text = freshness.parser_version and not page.has_body and self.store.rules_used(page)
        return bool(page.has_body or page.location or has_text)

    def _is_usable(self, page: StoredResponse, freshness: Freshness) -> bool:
        return page.has_body or freshness.parser_version in self.store.rules_used(page)

    def _awaits_its_turn(self, key: str, last_good: LastGood, freshness: Freshness) -> bool:
        page, history = last_good
        if not (self._recheck_days and freshness.may_wait and self.last and self.last.run_at):
            return False
        if freshness.changed_at not in (None, history.dated) or page.status in TEMPORARY_REDIRECTS:
            return False
        phase, gap = int(key[:8], 16) / 16**8, abs(self._started_at - self.last.run_at)
        awaits = policy.awaits_its_turn(history, phase, self._recheck_days, gap, time.time())
        return awaits and self._is_usable(page, freshness)

    def _may_keep(self, key: str) -> bool:
        now = time.time()
        last_end = (self.last and self.last.ended_at) or now
        since = self.entries.failing_since(key)
        return policy.is_kept(since, self._journals.keep_days, last_end, now)

    def _failed(self, key: str, error: FetchError) -> Entry:
        last_good = None if error.failure.removes_page else self.store.last_good(key)
        page = last_good.page if last_good and self._may_keep(key) else None
        return Entry(page, error.failure, error.reason, time.time(), error.status)

    def _write(
        self,
        request: Request,
        key: str,
        entry: Entry,
        dated: float | None = None,
        response: Response | None = None,
    ) -> FetchResult:
        self.entries.write(key, request.url, entry, dated)
        self._has_written = True
        return FetchResult(request, *entry, response)


def _good(page: StoredResponse) -> Entry:
    return Entry(page, None, "", time.time(), page.status)


def _stored(last_good: LastGood) -> Entry:
    return Entry(last_good.page, None, "", last_good.history.confirmed_at, last_good.page.status)


def _conditions(request: Request, known: StoredResponse | None) -> Pairs:
    """On a POST these would be preconditions, answered with 412."""
    if not known or request.data is not None:
        return ()
    conditions = (("If-None-Match", known.etag), ("If-Modified-Since", known.last_modified))
    return tuple((name, value) for name, value in conditions if value)
