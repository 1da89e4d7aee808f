"""Sends one site's requests: paced, retried, and with its secrets for itself alone."""

import http.client
import ssl

import requests
import urllib3
from requests.structures import CaseInsensitiveDict

from sitetext.base.clock import Clock
from sitetext.base.urls import domain_key, host_of, origin_of, secret_origins
from sitetext.fetch import tls
from sitetext.fetch.addresses import Addresses
from sitetext.fetch.connection import Adapter, limits, seconds_left
from sitetext.fetch.cookies import Cookies, split_cookies
from sitetext.fetch.messages import FetchError, FetchFailure, Request, Response
from sitetext.fetch.responses import read_response
from sitetext.fetch.robots import product_token
from sitetext.settings.declared import Fetching
from sitetext.settings.readers import Pairs

LONGEST_BACK_OFF_SECONDS = 60
_NETWORK_ERRORS = (OSError, ValueError, urllib3.exceptions.HTTPError, http.client.HTTPException)
_STRANGER = Fetching()


class Fetcher:
    """The network as one site, loader or task sees it: its connections, cookies and own hosts."""

    def __init__(self, fetching: Fetching, clock: Clock, cookies: Cookies) -> None:
        self._fetching, self._clock, self._cookies = fetching, clock, cookies
        self._adapter = Adapter(fetching.proxy, fetching.authorities)
        self._addresses = Addresses(fetching.allow_private_addresses)
        self._token = product_token(fetching.user_agent)
        self._homes: dict[str, Fetching] = {}

    def add_home(self, url: str, fetching: Fetching) -> None:
        """`url` is the user's own choice: it may be private, and it gets headers and cookies."""
        self._addresses.trust(host_of(url))
        for own in secret_origins(_without_www(url)):
            if own not in self._homes or fetching != self._fetching:
                self._homes[own] = fetching

    def close(self) -> None:
        self._adapter.close()

    def send(self, request: Request, conditions: Pairs = (), crawl_delay: float = 0) -> Response:
        """One request, with no redirect followed. Raises FetchError."""
        domain = domain_key(host_of(request.url))
        delay = max(self._fetching.delay_seconds, crawl_delay)
        failures = 0
        while True:
            with self._clock.turn(domain, delay):
                try:
                    return self._send_once(request, conditions)
                except FetchError as error:
                    if error.failure != FetchFailure.TRANSIENT:
                        raise
                    self._clock.hold_back(domain, error.wait.seconds if error.wait else 0)
                    if failures == self._fetching.retries:
                        raise
                    self._clock.hold_back(domain, min(2**failures, LONGEST_BACK_OFF_SECONDS))
            failures += 1

    def _send_once(self, request: Request, conditions: Pairs) -> Response:
        proxy, timeout = self._fetching.proxy, self._fetching.timeout_seconds
        try:
            with limits(timeout, self._addresses.unchecked if proxy else self._addresses.of):
                if proxy:
                    self._addresses.check_behind_proxy(host_of(request.url), seconds_left() / 3)
                prepared = self._prepare(request, conditions)
                raw = self._adapter.send(prepared, True, timeout).raw
                try:
                    if "Set-Cookie" in raw.headers:
                        self._cookies.take(prepared, raw)
                    return read_response(raw, request, self._fetching.max_page_kb, self._token)
                finally:
                    if not raw.closed:  # some of the body is unread
                        raw.close()
                    raw.release_conn()
        except _NETWORK_ERRORS as error:
            raise FetchError(FetchFailure.TRANSIENT, _describe(error, timeout)) from None

    def _prepare(self, request: Request, conditions: Pairs) -> requests.PreparedRequest:
        home = self._homes.get(origin_of(_without_www(request.url)), _STRANGER)
        prepared = requests.PreparedRequest()
        prepared.method, prepared.url, prepared.body = request.method, request.url, request.data
        prepared.headers = CaseInsensitiveDict()
        served = self._cookies.for_request(prepared)
        headers = prepared.headers
        headers["User-Agent"] = self._fetching.user_agent
        headers["Accept"] = ",".join([*(request.types or ()), "*/*;q=0.5"])
        headers["Accept-Encoding"] = "gzip, deflate"
        if request.data is not None:
            headers["Content-Type"] = request.content_type
            headers["Content-Length"] = str(len(request.data))
            headers["Origin"] = origin_of(request.url)  # without it, CSRF checks refuse a form
        for name, value in (*home.headers, *conditions):
            headers[name] = value
        if home.cookies or served or request.cookies:
            cookies = split_cookies(headers.get("Cookie")) | dict(home.cookies)
            cookies |= served | dict(request.cookies)
            headers["Cookie"] = "; ".join(f"{name}={value}" for name, value in cookies.items())
        return prepared


def _without_www(url: str) -> str:
    return origin_of(url).replace("://www.", "://", 1) + "/"


def _describe(error: BaseException, timeout: float) -> str:
    """The first cause in plain words: the wrappers around it are long and may quote a secret."""
    causes = [error]
    while cause := causes[-1].__cause__ or causes[-1].__context__:
        causes.append(cause)
    first = causes[-1]
    where = "proxy: " if isinstance(error, requests.exceptions.ProxyError) else ""
    if any(isinstance(cause, TimeoutError) for cause in causes):
        return f"{where}timed out after {timeout:g} s"
    if any(isinstance(cause, http.client.IncompleteRead) for cause in causes):
        return "the reply was cut short"
    if isinstance(first, http.client.LineTooLong):
        return "its headers are too long"
    if isinstance(first, ssl.SSLError):
        return where + tls.describe(first)
    if isinstance(first, OSError):
        return f"{where}{first.strerror or first}"
    return f"{where}not a valid HTTP exchange ({type(first).__name__})"
