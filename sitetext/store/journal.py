"""One visit to a site: answers each request from the store or the source, and writes it down.

A visit's answers are a journal. Replaying it gives resume and schedules. Only when the visit ends
well do its pages become the good copies that OFFLINE and outages fall back on.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from sitetext.base.clock import DAY, HOUR, Clock, is_within
from sitetext.base.digest import fingerprint
from sitetext.fetch.messages import FetchError, FetchFailure, Request, Response
from sitetext.settings.declared import Fetching
from sitetext.settings.readers import Pairs
from sitetext.store.db import PAGE_COLUMNS, Store, StoredResponse
from sitetext.store.policy import Ending, LastJournal, ReplayMode, replay_mode

Source = Callable[[Request, Pairs], Response]


@dataclass(frozen=True)
class FetchResult:
    """A page, a fault, or both: then the page is the last good copy."""

    request: Request
    page: StoredResponse | None
    failure: FetchFailure | None = None
    reason: str = ""
    at: float = 0
    response: Response | None = None  # only when it has just come from the source

    @property
    def url(self) -> str:
        return self.request.url


@dataclass(frozen=True)
class Freshness:
    """What a caller asks of a stored page."""

    parser_version: str = ""  # a cleaned text under these rules will do in place of the body
    answer_seconds: float | None = None  # this visit's own answer expires; 0 asks again


def last_journal(store: Store, name: str) -> LastJournal | None:
    query = "SELECT attempt, started_at, ended_at, ending FROM visits WHERE name = ?"
    row = store.one(query, name)
    return LastJournal(*row) if row else None


def next_due(store: Store, name: str) -> float:
    """A time in the past means the next run."""
    return float(store.value("SELECT serves_until FROM visits WHERE name = ?", name) or 0)


class FetchJournal:
    def __init__(
        self, store: Store, clock: Clock, name: str, fetching: Fetching, keep_days: float
    ) -> None:
        """Makes no requests until begin() is called."""
        self.store, self.clock, self.name = store, clock, name
        self.last = last_journal(store, name)
        self.mode = ReplayMode.STORED_ONLY
        self.got_further = False
        self.ending = Ending.DONE  # what end() will record
        self.keep_seconds = keep_days * DAY + fetching.every_hours * HOUR
        self._every_hours = fetching.every_hours
        self._identity = (fetching.headers, fetching.cookies)
        self._id = store.value("SELECT id FROM visits WHERE name = ?", name)

    def begin(self, attempt: float, forced: bool = False) -> None:
        """`attempt` names the job's try, which stays the same across kills and pauses."""
        now = time.time()
        self.mode = replay_mode(self.last, attempt, 0 if forced else self._every_hours, now)
        if self.mode in (ReplayMode.NOT_DUE, ReplayMode.RESUME):
            return
        with self.store.transaction():
            if self._id is None:
                self._id = self.store.insert("INSERT INTO visits (name) VALUES (?)", self.name)
            query = "DELETE FROM answers WHERE visit = ? AND (? OR fault IS NOT NULL)"
            self.store.run(query, self._id, self.mode is ReplayMode.FRESH)
            began = self.last.started_at if self.last and self.mode is ReplayMode.RETRY else now
            query = "UPDATE visits SET attempt = ?, started_at = ?, ending = NULL WHERE id = ?"
            self.store.run(query, attempt, began, self._id)

    def end(self) -> None:
        ending = self.ending
        if self.mode is ReplayMode.STORED_ONLY:
            return
        was_served = self.mode is ReplayMode.NOT_DUE and ending is Ending.DONE
        ended_at = self.last.ended_at if self.last and was_served else time.time()
        with self.store.transaction():
            if ending is not Ending.REJECTED:
                self._keep_as_good_copies()
            served = self._every_hours * HOUR if ending is Ending.DONE else 0
            self.store.run(
                "UPDATE visits SET ending = ?, ended_at = ?, serves_until = ? + ? WHERE id = ?",
                *(ending, ended_at, ended_at, served, self._id),
            )

    def answer(self, request: Request, source: Source, needs: Freshness) -> FetchResult:
        key, now = self._key(request), time.time()
        if self.mode is ReplayMode.STORED_ONLY:
            return self._without_asking(request, key)
        earlier = self._earlier_answer(request, key)
        if earlier and self._can_replay(earlier, needs, now):
            return earlier
        copy, _ = self.store.copy(key) or (None, 0.0)
        usable = copy if copy and self._is_usable(copy, needs) else None
        self.clock.check()
        try:
            response = source(request, _conditions(request, usable))
            if response.status == 304 and not usable:
                raise FetchError(FetchFailure.UNUSABLE, "HTTP 304 though no copy is stored")
        except FetchError as error:
            answer = self._write_down(key, self._failed(request, key, error))
        else:
            with self.store.transaction():
                page = (
                    usable
                    if response.status == 304
                    else self.store.add_page(request, response, copy)
                )
                answer = self._write_down(
                    key, FetchResult(request, page, at=time.time(), response=response)
                )
            self.got_further |= not request.is_robots
        if not request.is_robots:
            self.clock.advance()
        return answer

    def reject(self, request: Request, error: FetchError) -> FetchResult:
        """Turns a page that came with a good status, such as a captcha, into a failure."""
        key = self._key(request)
        answer = self._failed(request, key, error)
        return answer if self.mode is ReplayMode.STORED_ONLY else self._write_down(key, answer)

    def body(self, answer: FetchResult) -> bytes | None:
        if answer.response and answer.response.status != 304:
            return answer.response.body
        return self.store.body(answer.page) if answer.page else None

    def confirmed_at(self, request: Request) -> float | None:
        """When the server last vouched for the good copy."""
        copy = self.store.copy(self._key(request))
        return copy[1] if copy else None

    def _key(self, request: Request) -> str:
        return fingerprint(
            request.url, request.data, request.cookies, request.is_robots, self._identity
        )

    def _without_asking(self, request: Request, key: str) -> FetchResult:
        if copy := self.store.copy(key):
            return FetchResult(request, copy[0], at=copy[1])
        missing = FetchResult(request, None, FetchFailure.NOT_ATTEMPTED, "not in the store")
        return self._earlier_answer(request, key) or missing

    def _earlier_answer(self, request: Request, key: str) -> FetchResult | None:
        row = self.store.one(
            f"SELECT fault, reason, at, {PAGE_COLUMNS} FROM answers"
            " LEFT JOIN pages ON pages.id = answers.page WHERE visit = ? AND request = ?",
            self._id,
            key,
        )
        if not row:
            return None
        failure, reason, at, *page = row
        return FetchResult(
            request,
            StoredResponse(*page) if page[0] else None,
            failure and FetchFailure(failure),
            reason,
            at,
        )

    def _can_replay(self, answer: FetchResult, needs: Freshness, now: float) -> bool:
        if needs.answer_seconds is not None and not is_within(needs.answer_seconds, answer.at, now):
            return False
        if answer.failure or not answer.page:
            return bool(answer.failure)
        page = answer.page
        return page.has_body or bool(
            page.location or (needs.parser_version and self.store.rules_used(page))
        )

    def _is_usable(self, page: StoredResponse, needs: Freshness) -> bool:
        return page.has_body or needs.parser_version in self.store.rules_used(page)

    def _failed(self, request: Request, key: str, error: FetchError) -> FetchResult:
        answer = FetchResult(request, None, error.failure, error.reason, time.time())
        copy, confirmed_at = self.store.copy(key) or (None, 0.0)
        if error.failure.removes_page or answer.at - confirmed_at >= self.keep_seconds:
            return answer
        return replace(answer, page=copy)

    def _write_down(self, key: str, answer: FetchResult) -> FetchResult:
        page_id = answer.page and answer.page.id
        self.store.run(
            "INSERT OR REPLACE INTO answers VALUES (?, ?, ?, ?, ?, ?, ?)",
            *(self._id, key, answer.url, page_id, answer.failure, answer.reason, answer.at),
        )
        return answer

    def _keep_as_good_copies(self) -> None:
        news = """FROM answers WHERE visit = ? AND at >
            coalesce((SELECT confirmed_at FROM copies WHERE copies.request = answers.request), 0)"""
        removing = ", ".join(f"'{failure}'" for failure in FetchFailure if failure.removes_page)
        removed = f"SELECT request {news} AND fault IN ({removing})"
        self.store.run(f"DELETE FROM copies WHERE request IN ({removed})", self._id)
        self.store.run(
            f"INSERT OR REPLACE INTO copies SELECT request, page, at {news} AND fault IS NULL",
            self._id,
        )


@dataclass(frozen=True)
class Journals:
    """Opens and ends the journals of one try of a job."""

    store: Store
    clock: Clock
    keep_days: float
    offline: bool
    attempt: float
    forced: bool

    def stored_only(self, name: str, fetching: Fetching) -> FetchJournal:
        """A journal that makes no requests."""
        return FetchJournal(self.store, self.clock, name, fetching, self.keep_days)

    @contextmanager
    def open(
        self, name: str, fetching: Fetching, on_error: Ending | None = None, is_local: bool = False
    ) -> Iterator[FetchJournal]:
        """A pause, a signal, or an error with no `on_error` leaves it for the next run."""
        journal = self.stored_only(name, fetching)
        if is_local or not self.offline:
            journal.begin(self.attempt, self.forced)
        try:
            yield journal
        except (Exception, SystemExit):
            if on_error:
                journal.ending = on_error
                journal.end()
            raise
        journal.end()


def _conditions(request: Request, copy: StoredResponse | None) -> Pairs:
    """On a POST these would be preconditions, answered with 412."""
    if not copy or request.data is not None:
        return ()
    conditions = (("If-None-Match", copy.etag), ("If-Modified-Since", copy.last_modified))
    return tuple((name, value) for name, value in conditions if value)
