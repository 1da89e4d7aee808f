"""Sends one site's requests: paced, retried, and with its secrets for itself alone."""

import http.client
import ssl
from contextlib import closing

import requests
import urllib3
from requests.cookies import RequestsCookieJar, extract_cookies_to_jar, get_cookie_header
from requests.structures import CaseInsensitiveDict

from sitetext.base.clock import Clock
from sitetext.base.urls import host_of, origin_of, registered_domain, secret_origins
from sitetext.fetch.addresses import Addresses
from sitetext.fetch.connection import Adapter, limits, seconds_left
from sitetext.fetch.messages import FetchError, FetchFailure, Request, Response
from sitetext.fetch.responses import read_response
from sitetext.fetch.robots import product_token
from sitetext.settings.declared import Fetching
from sitetext.settings.readers import Pairs

LONGEST_BACK_OFF_SECONDS = 60
_NETWORK_ERRORS = (OSError, ValueError, urllib3.exceptions.HTTPError, http.client.HTTPException)


class Fetcher:
    def __init__(self, fetching: Fetching, clock: Clock) -> None:
        self._fetching = fetching
        self._clock = clock
        self._adapter = Adapter()
        self._addresses = Addresses(fetching.allow_private_addresses)
        self._homes: dict[str, Fetching] = {}
        self._jar = RequestsCookieJar()

    def add_home(self, url: str, fetching: Fetching) -> None:
        """`url` is the user's own choice: it may be private, and it gets headers and cookies."""
        self._addresses.trust(host_of(url))
        for own in secret_origins(_without_www(url)):
            if own not in self._homes or fetching != self._fetching:
                self._homes[own] = fetching

    def close(self) -> None:
        self._adapter.close()

    def send(self, request: Request, conditions: Pairs = (), crawl_delay: float = 0) -> Response:
        domain = registered_domain(host_of(request.url))
        delay = max(self._fetching.delay_seconds, crawl_delay)
        failures = 0
        while True:
            with self._clock.turn(domain, delay):
                try:
                    return self._send_once(request, conditions)
                except FetchError as error:
                    is_final = (
                        error.failure != FetchFailure.TRANSIENT
                        or failures == self._fetching.retries
                    )
                    back_off = 0 if is_final else min(2**failures, LONGEST_BACK_OFF_SECONDS)
                    self._clock.hold_back(
                        domain,
                        max(
                            back_off,
                            error.wait.seconds
                            if error.wait and error.failure == FetchFailure.TRANSIENT
                            else 0,
                        ),
                    )
                    if is_final:
                        raise
            failures += 1

    def _send_once(self, request: Request, conditions: Pairs) -> Response:
        proxy, timeout = self._fetching.proxy, self._fetching.timeout_seconds
        proxies = {"all": proxy} if proxy else None
        try:
            with limits(timeout, self._addresses.unchecked if proxy else self._addresses.of):
                if proxy:
                    self._addresses.check_behind_proxy(host_of(request.url), seconds_left() / 3)
                prepared = self._prepare(request, conditions)
                response = self._adapter.send(prepared, True, timeout, proxies=proxies)
                with closing(response):
                    if "Set-Cookie" in response.headers:
                        extract_cookies_to_jar(self._jar, prepared, response.raw)
                    return read_response(
                        response,
                        request,
                        self._fetching.max_page_kb,
                        product_token(self._fetching.user_agent),
                    )
        except _NETWORK_ERRORS as error:
            raise FetchError(FetchFailure.TRANSIENT, _describe(error, timeout)) from None

    def _prepare(self, request: Request, conditions: Pairs) -> requests.PreparedRequest:
        home = self._homes.get(origin_of(_without_www(request.url)), Fetching())
        prepared = requests.PreparedRequest()
        prepared.method, prepared.url, prepared.body = request.method, request.url, request.data
        prepared.headers = CaseInsensitiveDict()
        headers = prepared.headers
        headers["User-Agent"] = self._fetching.user_agent
        headers["Accept"] = ",".join([*(request.types or ()), "*/*;q=0.5"])
        headers["Accept-Encoding"] = "gzip, deflate"
        if request.data is not None:
            headers["Content-Type"] = request.content_type
            headers["Content-Length"] = str(len(request.data))
        served = get_cookie_header(self._jar, prepared) if self._jar else None
        headers.update([*home.headers, *conditions])
        cookies = dict(home.cookies) | _split_cookies(served) | dict(request.cookies)
        if cookies:
            cookies = _split_cookies(headers.get("Cookie")) | cookies
            headers["Cookie"] = "; ".join(f"{name}={value}" for name, value in cookies.items())
        return prepared


def _without_www(url: str) -> str:
    return origin_of(url).replace("://www.", "://", 1) + "/"


def _split_cookies(header: object) -> dict[str, str]:
    parts = (part.strip().partition("=") for part in str(header or "").split(";"))
    return {name: value for name, _, value in parts if name}


def _describe(error: BaseException, timeout: float) -> str:
    """The first cause in plain words: the wrappers around it are long and may quote a secret."""
    causes = [error]
    while cause := causes[-1].__cause__ or causes[-1].__context__:
        causes.append(cause)
    first = causes[-1]
    where = "proxy: " if isinstance(error, requests.exceptions.ProxyError) else ""
    if any(isinstance(cause, TimeoutError) for cause in causes):
        return f"{where}timed out after {timeout:g} s"
    if isinstance(error, requests.exceptions.ContentDecodingError):
        return "the compressed reply is damaged"
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "the reply was cut short"
    if isinstance(first, ssl.SSLCertVerificationError):
        return f"{where}bad TLS certificate: {first.verify_message}"
    if isinstance(first, ssl.SSLError):
        return f"{where}TLS error: {first.reason}"
    if isinstance(first, OSError):
        return f"{where}{first.strerror or first}"
    return f"{where}not a valid HTTP exchange ({type(first).__name__})"
