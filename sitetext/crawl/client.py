"""Polite, stored fetching for one site, loader or task: robots.txt, redirects and giving up."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from sitetext.crawl import robots
from sitetext.crawl.fetch import Fetcher
from sitetext.crawl.messages import Fault, FetchError, Reply, Request
from sitetext.crawl.urls import origin_of
from sitetext.settings.declared import Fetching
from sitetext.settings.readers import Pairs
from sitetext.settings.sites import move_password
from sitetext.store.policy import HOUR
from sitetext.store.visit import Answer, Needs, Visit

MOST_REDIRECTS = 10
MOST_FAILURES_IN_A_ROW = 10

RedirectCheck = Callable[[str], str]  # a target -> why it is not to be followed, or ""


class Client:
    def __init__(self, visit: Visit, fetching: Fetching) -> None:
        self.visit = visit
        self._fetching = fetching
        self._fetcher = Fetcher(fetching, visit.clock)
        self._token = robots.product_token(fetching.user_agent)
        self._robots = lru_cache(maxsize=32)(self._read_robots)
        self._failures: Counter[str] = Counter()
        self._given_up: dict[str, Answer] = {}

    def close(self) -> None:
        self._fetcher.close()

    def add_home(self, address: str) -> str:
        """Trusts an address that the user wrote, and gives it back without its password."""
        url, fetching = move_password(address, self._fetching)
        self._fetcher.add_home(url, fetching)
        return url

    def given_up(self, url: str) -> Answer | None:
        """The failure after which the host of `url` was asked for nothing more."""
        return self._given_up.get(origin_of(url))

    def get(
        self, request: Request, needs: Needs | None = None, bars: RedirectCheck | None = None
    ) -> Answer:
        """Follows redirects. A page reached by way of a stale copy carries that copy's fault."""
        needs = needs or Needs()
        hops: list[Answer] = []
        while len(hops) <= MOST_REDIRECTS:
            again = [hop for hop in hops if hop.request == request]
            # A site may set a cookie and send us back to the same page, but only once.
            if again and (len(again) > 1 or not any(_sets_cookie(hop) for hop in hops)):
                break
            hops.append(self._ask(request, Needs(needs.rules, 0, 0) if again else needs))
            page = hops[-1].page
            if not page or not page.location:
                return self._result_of(hops)
            if reason := bars(page.location) if bars else "":
                return Answer(hops[0].request, None, Fault.SKIPPED, reason)
            request = _redirected(request, page.status, page.location)
        return self._fall_back(hops[0].request, FetchError(Fault.UNUSABLE, "too many redirects"))

    def log_in(self, request: Request) -> Reply:
        """Sends a request for the sake of its cookies, and stores nothing. Raises FetchError."""
        reply = self._send_politely(request, ())
        for _ in range(MOST_REDIRECTS):
            if not reply.location:
                break
            request = _redirected(request, reply.status, reply.location)
            try:
                reply = self._send_politely(request, ())
            except FetchError as error:
                if not error.fault.removes_page:
                    raise
                break  # the page that greets a member is not needed
        return reply

    def _result_of(self, hops: list[Answer]) -> Answer:
        first, last = hops[0], hops[-1]
        if last.page:
            failed = next((hop for hop in hops if hop.fault), None)
            return replace(last, fault=failed.fault, reason=failed.reason) if failed else last
        if first is not last and last.fault and last.fault.is_outage:
            return self._fall_back(first.request, FetchError(last.fault, last.reason))
        return last

    def _fall_back(self, request: Request, error: FetchError) -> Answer:
        """A redirect that leads nowhere must not replace the page that used to be there."""
        answer = self.visit.reject(request, error)
        return replace(answer, page=None) if answer.page and answer.page.location else answer

    def _ask(self, request: Request, needs: Needs) -> Answer:
        if request.is_robots:
            return self.visit.answer(request, self._fetcher.send, needs)
        answer = self.visit.answer(request, self._send_politely, needs)
        self._count(answer)  # replayed answers too, so that a resumed run decides the same
        return answer

    def _count(self, answer: Answer) -> None:
        origin = origin_of(answer.url)
        if answer.fault == Fault.WAIT:
            self._given_up.setdefault(origin, answer)
        elif answer.fault == Fault.PASSING:
            self._failures[origin] += 1
            if self._failures[origin] == MOST_FAILURES_IN_A_ROW:
                reason = f"given up after {MOST_FAILURES_IN_A_ROW} failures in a row"
                self._given_up[origin] = replace(answer, reason=f"{reason} ({answer.reason})")
        elif answer.fault not in (Fault.CLOSED, Fault.BANNED):
            self._failures.pop(origin, None)

    def _send_politely(self, request: Request, conditions: Pairs) -> Reply:
        if failure := self.given_up(request.url):
            raise FetchError(Fault.CLOSED, failure.reason)
        delay = 0.0
        if self._fetching.obey_robots:
            rules = self._robots(origin_of(request.url), time.time() // HOUR)
            delay = rules.admit(request.url, self._token)
        return self._fetcher.send(request, conditions, delay)

    def _read_robots(self, origin: str, _hour: float) -> robots.Robots:
        """`_hour` makes the cache look at the stored file's age now and then."""
        needs = Needs(answer_seconds=robots.CACHE_SECONDS - HOUR)
        answer = self.get(robots_request(origin), needs)
        if answer.fault:
            return robots.Robots(None, answer.fault, answer.reason)
        return robots.Robots(robots.parse_rules(self.visit.body(answer) or b""))


def robots_request(origin: str) -> Request:
    return Request(f"{origin}/robots.txt", types=None, is_robots=True)


def _sets_cookie(answer: Answer) -> bool:
    return bool(answer.reply and answer.reply.sets_cookie)


def _redirected(request: Request, status: int, target: str) -> Request:
    """A form or a cookie goes on to the same host only, and never from https to http."""
    origin = origin_of(request.url)
    stays = origin_of(target) in (origin, origin.replace("http://", "https://", 1))
    data = request.data if stays and status in (307, 308) else None
    return replace(request, url=target, data=data, cookies=request.cookies if stays else ())
