"""Polite, stored fetching for one site, loader or task: robots.txt, redirects and giving up."""

import re
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from sitetext.base.clock import HOUR
from sitetext.base.urls import keeps_secrets, origin_of
from sitetext.fetch import robots
from sitetext.fetch.messages import (
    LONGEST_WAIT_SECONDS,
    TEMPORARY_REDIRECTS,
    FetchError,
    FetchFailure,
    Request,
    Response,
    Wait,
)
from sitetext.settings.declared import Fetching
from sitetext.settings.readers import Pairs
from sitetext.settings.sites import move_password
from sitetext.store import hosts
from sitetext.store.journal import FetchJournal, FetchResult
from sitetext.store.policy import Freshness

if TYPE_CHECKING:
    from sitetext.fetch.fetcher import Fetcher

MOST_REDIRECTS = 10
MOST_FAILURES_IN_A_ROW = 10
_FRONT_PAGE = re.compile(r"/(?:index\.\w{3,4})?")

RedirectCheck = Callable[[str], str]  # a target -> why it is not to be followed, or ""


class Client:
    """Gives the page at an address by way of a journal, as a well-behaved crawler would get it.

    With `counts_repeats`, a request that is made again gets a new response and its own entry.
    """

    def __init__(
        self, journal: FetchJournal, fetching: Fetching, counts_repeats: bool = False
    ) -> None:
        self.journal = journal
        self._fetching = fetching
        self._token = robots.product_token(fetching.user_agent)
        self._robots = lru_cache(maxsize=32)(self._read_robots)
        self._clean_params = lru_cache(maxsize=32)(self._read_clean_params)
        self._homes: dict[str, Fetching] = {}  # that the fetcher has yet to be told of
        self._starts: set[str] = set()
        self._failures: dict[str, set[Request]] = {}  # in a row; one may be replayed twice
        self._given_up: dict[str, FetchResult] = {}
        self._repeats: Counter[Request] | None = Counter() if counts_repeats else None

    def close(self) -> None:
        if "_fetcher" in vars(self):
            self._fetcher.close()

    def add_home(self, address: str) -> str:
        """Trusts an address that the user wrote, and gives it back without its password."""
        url, fetching = move_password(address, self._fetching)
        self._homes[url] = fetching
        self._starts.add(url)
        return url

    def given_up(self, url: str) -> FetchResult | None:
        """The failure after which the host of `url` was asked for nothing more."""
        return self._given_up.get(origin_of(url))

    def clean_params(self, url: str) -> frozenset[str]:
        """The parameters that make no difference to `url`, by Clean-param in its robots.txt."""
        if not self._fetching.obey_robots or "?" not in url:
            return frozenset()
        return self._clean_params(origin_of(url)).of(url)

    def get(
        self,
        request: Request,
        freshness: Freshness | None = None,
        bars: RedirectCheck | None = None,
    ) -> FetchResult:
        """Follows redirects. A page reached through a last good redirect carries its failure."""
        freshness = freshness or Freshness()
        hops: list[FetchResult] = []
        sent: list[Request] = []
        while len(hops) <= MOST_REDIRECTS:
            # A site may set a cookie and send us back to the same page, but only once.
            times = sent.count(request)
            if times and (times > 1 or not any(map(_sets_cookie, hops))):
                break
            anew = replace(freshness, answer_seconds=0, may_wait=False) if times else freshness
            sent.append(request)
            hops.append(self._ask(request, anew))
            page = hops[-1].page
            if not page or not page.location:
                return self._result_of(hops)
            request = _redirected(request, page.status, page.location)
            if bars and (reason := bars(page.location)):
                return self._barred(hops, request, reason)
        return self._fall_back(hops[0], FetchError(FetchFailure.UNUSABLE, "too many redirects"))

    def log_in(self, request: Request) -> tuple[str, Response]:
        """Stores nothing but cookies. Gives the last URL and its response, or raises FetchError."""
        request = replace(request, any_success=True)
        response = self._send_politely(request, ())
        for _ in range(MOST_REDIRECTS):
            if not response.location:
                break
            request = _redirected(request, response.status, response.location)
            try:
                response = self._send_politely(request, ())
            except FetchError as error:
                if not error.failure.removes_page:
                    raise
                break  # the page that greets a member is not needed
        return request.url, response

    @cached_property
    def _fetcher(self) -> "Fetcher":
        """Made at the first request, so that a replay does not import the HTTP library."""
        from sitetext.fetch.cookies import Cookies
        from sitetext.fetch.fetcher import Fetcher

        entries = self.journal.entries
        cookies = Cookies(entries.cookies(), entries.save_cookies)
        return Fetcher(self._fetching, self.journal.clock, cookies)

    def _result_of(self, hops: list[FetchResult]) -> FetchResult:
        first, last = hops[0], hops[-1]
        if first is last:
            return last
        if last.failure and (kept := self._kept_instead(hops, last)):
            return kept
        failed = next((hop for hop in hops if hop.failure), None)
        if last.page and failed:
            return replace(last, failure=failed.failure, reason=failed.reason, status=failed.status)
        if not last.page and last.failure and last.failure.is_outage:
            return self._fall_back(first, FetchError(last.failure, last.reason, last.status))
        return last

    def _barred(self, hops: list[FetchResult], target: Request, reason: str) -> FetchResult:
        """A redirect that is not followed. Many pages may lead to one that has failed already."""
        skipped = FetchResult(hops[0].request, None, FetchFailure.SKIPPED, reason)
        end = self.journal.recorded(target)
        for _ in range(MOST_REDIRECTS):
            if end and end.page and end.page.location:
                end = self.journal.recorded(replace(target, url=end.page.location))
        if not end or end.failure:
            return self._kept_instead(hops, end or skipped) or skipped
        # A site sends its visitors to the front page when it cannot show the one they asked for.
        is_sent_home = any(map(self._is_front_page, [*(hop.url for hop in hops[1:]), target.url]))
        return (is_sent_home and self._kept_instead(hops, skipped)) or skipped

    def _is_front_page(self, url: str) -> bool:
        return url in self._starts or bool(_FRONT_PAGE.fullmatch(url[len(origin_of(url)) :]))

    def _kept_instead(self, hops: list[FetchResult], end: FetchResult) -> FetchResult | None:
        """The page that was there before a redirect to a failure, unless it has gone for good."""
        assert end.failure
        is_temporary = any(hop.page and hop.page.status in TEMPORARY_REDIRECTS for hop in hops)
        last_good = self.journal.last_good(hops[0].request)
        if not last_good or last_good.location or (end.failure.removes_page and not is_temporary):
            return None
        failure = FetchFailure.UNUSABLE if end.failure.removes_page else end.failure
        return self._fall_back(hops[0], FetchError(failure, end.reason, end.status))

    def _fall_back(self, first: FetchResult, error: FetchError) -> FetchResult:
        """A redirect that leads nowhere must not replace the page that used to be there."""
        result = self.journal.reject(first.request, error)
        return replace(result, page=None) if result.page and result.page.location else result

    def _ask(self, request: Request, freshness: Freshness) -> FetchResult:
        if request.is_robots:
            return self.journal.answer(request, self._send, freshness)
        if self._repeats is not None:
            self._repeats[request] += 1
            request = replace(request, repeat=self._repeats[request] - 1)
        result = self.journal.answer(request, self._send_politely, freshness)
        self._count(result)  # replayed results too, so that a resumed run decides the same
        return result

    def _count(self, result: FetchResult) -> None:
        origin, failure = origin_of(result.url), result.failure
        is_refusal = failure is FetchFailure.UNUSABLE and result.status not in (0, 200)
        if failure is FetchFailure.WAIT:
            self._given_up.setdefault(origin, result)
        elif failure is FetchFailure.TRANSIENT or is_refusal:
            self._failures.setdefault(origin, set()).add(result.request)
            if len(self._failures[origin]) == MOST_FAILURES_IN_A_ROW:
                reason = f"given up after {MOST_FAILURES_IN_A_ROW} failures in a row"
                self._given_up.setdefault(
                    origin, replace(result, reason=f"{reason} ({result.reason})")
                )
        elif self._failures and _shows_health(result):
            self._failures.pop(origin, None)

    def _send_politely(self, request: Request, conditions: Pairs) -> Response:
        origin, delay = origin_of(request.url), 0.0
        if failure := self._given_up.get(origin):
            raise FetchError(FetchFailure.NOT_ATTEMPTED, failure.reason)
        if self._fetching.obey_robots:
            delay = self._robots(origin, time.time() // HOUR).admit(request.url)
        return self._send(request, conditions, delay)

    def _send(self, request: Request, conditions: Pairs, crawl_delay: float = 0) -> Response:
        """A wait that is too long to sit out is left to later runs."""
        store, origin = self.journal.store, origin_of(request.url)
        if error := hosts.pending_wait(store, origin):
            raise error
        if crawl_delay > LONGEST_WAIT_SECONDS:
            hosts.remember_wait(store, origin, Wait("Crawl-delay in robots.txt", crawl_delay))
            crawl_delay = 0
        while self._homes:
            self._fetcher.add_home(url := next(iter(self._homes)), self._homes.pop(url))
        try:
            return self._fetcher.send(request, conditions, crawl_delay)
        except FetchError as error:
            if error.failure is FetchFailure.WAIT and error.wait:
                hosts.remember_wait(store, origin, error.wait)
            raise

    def _read_robots(self, origin: str, _hour: float) -> robots.Robots:
        """`_hour` makes the cache look at the stored file's age now and then."""
        freshness = Freshness(answer_seconds=robots.CACHE_SECONDS - HOUR)
        result = self.get(robots_request(origin), freshness)
        if result.failure and result.failure.is_outage:
            return robots.Robots(failure=result.failure, reason=result.reason)
        body = None if result.failure else self.journal.body(result)
        return robots.Robots(robots.rules_for(body, self._token) if body else None)

    def _read_clean_params(self, origin: str) -> robots.CleanParams:
        """The journal's file will do at any age, so that a replay makes no request."""
        return robots.CleanParams(self.journal.body(self.get(robots_request(origin))) or b"")


def robots_request(origin: str) -> Request:
    return Request(f"{origin}/robots.txt", types=None, is_robots=True)


def _sets_cookie(result: FetchResult) -> bool:
    return bool(result.response and result.response.sets_cookie)


def _shows_health(result: FetchResult) -> bool:
    """A redirect does not: every page may lead to a failure of its own."""
    if result.failure:
        return result.failure not in (FetchFailure.NOT_ATTEMPTED, FetchFailure.BANNED)
    return not (result.page and result.page.location)


def _redirected(request: Request, status: int, target: str) -> Request:
    """A form or a cookie goes on to the same host only, and never from https to http."""
    stays = keeps_secrets(request.url, target)
    data = request.data if stays and status in (307, 308) else None
    return replace(request, url=target, data=data, cookies=request.cookies if stays else ())
