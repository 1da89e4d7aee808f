"""Polite, stored fetching for one site, loader or task: robots.txt, redirects and giving up."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from sitetext.base.clock import HOUR
from sitetext.base.urls import keeps_secrets, origin_of
from sitetext.fetch import robots
from sitetext.fetch.fetcher import Fetcher
from sitetext.fetch.messages import FetchError, FetchFailure, Request, Response
from sitetext.settings.declared import Fetching
from sitetext.settings.readers import Pairs
from sitetext.settings.sites import move_password
from sitetext.store.journal import FetchJournal, FetchResult, Freshness

MOST_REDIRECTS = 10
MOST_FAILURES_IN_A_ROW = 10

RedirectCheck = Callable[[str], str]  # a target -> why it is not to be followed, or ""


class Client:
    def __init__(self, journal: FetchJournal, fetching: Fetching) -> None:
        self.journal = journal
        self._fetching = fetching
        self._fetcher = Fetcher(fetching, journal.clock)
        self._token = robots.product_token(fetching.user_agent)
        self._robots = lru_cache(maxsize=32)(self._read_robots)
        self._clean_params = lru_cache(maxsize=32)(self._read_clean_params)
        self._failures: Counter[str] = Counter()
        self._given_up: dict[str, FetchResult] = {}

    def close(self) -> None:
        self._fetcher.close()

    def add_home(self, address: str) -> str:
        """Trusts an address that the user wrote, and gives it back without its password."""
        url, fetching = move_password(address, self._fetching)
        self._fetcher.add_home(url, fetching)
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
        self, request: Request, needs: Freshness | None = None, bars: RedirectCheck | None = None
    ) -> FetchResult:
        """Follows redirects. A page reached by way of a stale copy carries that copy's fault."""
        needs = needs or Freshness()
        hops: list[FetchResult] = []
        while len(hops) <= MOST_REDIRECTS:
            again = [hop for hop in hops if hop.request == request]
            # A site may set a cookie and send us back to the same page, but only once.
            if again and (len(again) > 1 or not any(_sets_cookie(hop) for hop in hops)):
                break
            hops.append(self._ask(request, Freshness(needs.parser_version, 0) if again else needs))
            page = hops[-1].page
            if not page or not page.location:
                return self._result_of(hops)
            if reason := bars(page.location) if bars else "":
                return FetchResult(hops[0].request, None, FetchFailure.SKIPPED, reason)
            request = _redirected(request, page.status, page.location)
        return self._fall_back(
            hops[0].request, FetchError(FetchFailure.UNUSABLE, "too many redirects")
        )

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

    def _result_of(self, hops: list[FetchResult]) -> FetchResult:
        first, last = hops[0], hops[-1]
        if last.page:
            failed = next((hop for hop in hops if hop.failure), None)
            return (
                replace(last, failure=failed.failure, reason=failed.reason, status=failed.status)
                if failed
                else last
            )
        if first is not last and last.failure and last.failure.is_outage:
            return self._fall_back(
                first.request, FetchError(last.failure, last.reason, last.status)
            )
        return last

    def _fall_back(self, request: Request, error: FetchError) -> FetchResult:
        """A redirect that leads nowhere must not replace the page that used to be there."""
        answer = self.journal.reject(request, error)
        return replace(answer, page=None) if answer.page and answer.page.location else answer

    def _ask(self, request: Request, needs: Freshness) -> FetchResult:
        if request.is_robots:
            return self.journal.answer(request, self._fetcher.send, needs)
        answer = self.journal.answer(request, self._send_politely, needs)
        self._count(answer)  # replayed answers too, so that a resumed run decides the same
        return answer

    def _count(self, answer: FetchResult) -> None:
        origin = origin_of(answer.url)
        if answer.failure == FetchFailure.WAIT:
            self._given_up.setdefault(origin, answer)
        elif answer.failure == FetchFailure.TRANSIENT:
            self._failures[origin] += 1
            if self._failures[origin] == MOST_FAILURES_IN_A_ROW:
                reason = f"given up after {MOST_FAILURES_IN_A_ROW} failures in a row"
                self._given_up[origin] = replace(answer, reason=f"{reason} ({answer.reason})")
        elif answer.failure not in (FetchFailure.NOT_ATTEMPTED, FetchFailure.BANNED):
            self._failures.pop(origin, None)

    def _send_politely(self, request: Request, conditions: Pairs) -> Response:
        if failure := self.given_up(request.url):
            raise FetchError(FetchFailure.NOT_ATTEMPTED, failure.reason)
        delay = 0.0
        if self._fetching.obey_robots:
            rules = self._robots(origin_of(request.url), time.time() // HOUR)
            delay = rules.admit(request.url, self._token)
        return self._fetcher.send(request, conditions, delay)

    def _read_robots(self, origin: str, _hour: float) -> robots.Robots:
        """`_hour` makes the cache look at the stored file's age now and then."""
        needs = Freshness(answer_seconds=robots.CACHE_SECONDS - HOUR)
        answer = self.get(robots_request(origin), needs)
        if answer.failure:
            return robots.Robots(None, answer.failure, answer.reason)
        return robots.Robots(robots.parse_rules(self.journal.body(answer) or b""))

    def _read_clean_params(self, origin: str) -> robots.CleanParams:
        """The journal's file will do at any age, so that a replay makes no request."""
        return robots.CleanParams(self.journal.body(self.get(robots_request(origin))) or b"")


def robots_request(origin: str) -> Request:
    return Request(f"{origin}/robots.txt", types=None, is_robots=True)


def _sets_cookie(answer: FetchResult) -> bool:
    return bool(answer.response and answer.response.sets_cookie)


def _redirected(request: Request, status: int, target: str) -> Request:
    """A form or a cookie goes on to the same host only, and never from https to http."""
    stays = keeps_secrets(request.url, target)
    data = request.data if stays and status in (307, 308) else None
    return replace(request, url=target, data=data, cookies=request.cookies if stays else ())
