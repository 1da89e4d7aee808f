"""The cookies that servers set during one crawl, which outlast a kill or a pause."""

import json
import time
from collections.abc import Callable
from http.cookiejar import CookieJar

import requests
from requests.cookies import (
    create_cookie,
    extract_cookies_to_jar,
    get_cookie_header,
)
from urllib3 import BaseHTTPResponse

from sitetext.base.urls import origin_of

MOST_COOKIES, LONGEST_COOKIE = 150, 4096  # about what browsers take from one site
_SAVED = ("name", "value", "domain", "path", "secure", "expires")


class Cookies:
    """A jar that begins with what was `saved`, and hands each new state of itself to `save`."""

    def __init__(self, saved: str, save: Callable[[str], None]) -> None:
        self._jar = CookieJar()
        self._saved, self._save = saved, save
        self._ages: dict[tuple[str, str, str], int] = {}
        self._responses, self._has_paths = 0, True
        self._latest: tuple[object, dict[str, str]] = (None, {})
        for values in json.loads(saved or "[]"):
            self._jar.set_cookie(create_cookie(**dict(zip(_SAVED, values, strict=True))))

    def for_request(self, request: requests.PreparedRequest) -> dict[str, str]:
        """The jar is slow, and gives the same for all pages while no cookie names a path."""
        if not self._saved:
            return {}
        url = str(request.url)
        key = (url if self._has_paths else origin_of(url), int(time.time()))
        if key != self._latest[0]:
            self._latest = (key, split_cookies(get_cookie_header(self._jar, request)))
        return self._latest[1]

    def take(self, request: requests.PreparedRequest, response: BaseHTTPResponse) -> None:
        extract_cookies_to_jar(self._jar, request, response)
        self._trim()
        rows = [[getattr(cookie, name) for name in _SAVED] for cookie in self._jar]
        state = json.dumps(rows) if rows else ""
        if state != self._saved:
            self._saved, self._latest = state, (None, {})
            self._save(state)

    def _trim(self) -> None:
        """A site that sets a new cookie on every page loses the newest: its session came first."""
        self._responses += 1
        ages = {}
        for cookie in list(self._jar):
            key = (cookie.domain, cookie.path, cookie.name)
            if len(cookie.name) + len(cookie.value or "") > LONGEST_COOKIE:
                self._jar.clear(*key)
            else:
                ages[key] = self._ages.get(key, self._responses)
        for key in sorted(ages, key=ages.__getitem__)[MOST_COOKIES:]:
            self._jar.clear(*key)
        self._ages, self._has_paths = ages, any(path != "/" for _, path, _ in ages)


def split_cookies(header: object) -> dict[str, str]:
    parts = (part.strip(" \t").partition("=") for part in str(header or "").split(";"))
    return {name: value for name, _, value in parts if name}
