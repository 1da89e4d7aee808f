"""What is asked of a server, and the ways in which it answers or fails to."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple
from urllib.parse import urlencode

from sitetext.settings.readers import Pairs

PAGE_TYPES = ("text/html", "application/xhtml+xml")
FORM, JSON = "application/x-www-form-urlencoded", "application/json"
TEMPORARY_REDIRECTS = (302, 303, 307)
REDIRECTS = (301, 308, *TEMPORARY_REDIRECTS)
LONGEST_WAIT_SECONDS = 120


@dataclass(frozen=True)
class Request:
    """What is sent, and which responses will do."""

    url: str
    data: bytes | None = None  # a body, which makes it a POST
    cookies: Pairs = ()
    types: tuple[str, ...] | None = PAGE_TYPES  # None takes any Content-Type
    is_robots: bool = False
    content_type: str = FORM  # of `data`
    max_kb: float | None = None  # in place of MAX_PAGE_KB
    any_success: bool = False  # a 202 or a 204 will do, though it is not the page
    repeat: int = 0  # how often the same was sent before in this crawl, if that matters

    @property
    def method(self) -> str:
        return "GET" if self.data is None else "POST"


def encode_form(data: object, encoding: str = "utf-8") -> bytes | None:
    """A POST body from a dict of fields, or from one that the user has encoded already."""
    if data is None or isinstance(data, bytes):
        return data
    if isinstance(data, Mapping):
        return urlencode(data, doseq=True, encoding=encoding).encode()
    if isinstance(data, str):
        return data.encode(encoding)
    raise ValueError("a dict of form fields, or a string")


@dataclass(frozen=True)
class Response:
    """A success, a redirect or a 304. Anything else is a FetchError."""

    status: int
    content_type: str = ""
    body: bytes = b""
    etag: str = ""
    last_modified: str = ""
    location: str = ""
    sets_cookie: bool = False
    nofollow: bool = False  # this and the next: what X-Robots-Tag tells us
    noindex: bool = False
    refresh: str = ""  # the Refresh header, in ASCII
    packed: bytes = b""  # the body in zlib's format, if it came compressed


class FetchFailure(StrEnum):
    """Why a request gave no page. The values are stored."""

    TRANSIENT = "passing"  # the network, 429 or 5xx
    WAIT = "wait"  # the server asks for a longer wait than a run can give
    NOT_ATTEMPTED = "closed"  # not asked for: its host is given up, or robots.txt is unreachable
    UNUSABLE = "unusable"  # 403, too large, a redirect loop
    PRIVATE = "private"  # on an address that a site may not lead to
    GONE = "gone"  # 404 or 410
    BANNED = "banned"  # by robots.txt
    SKIPPED = "skipped"  # not a page, or a redirect that is not to be followed

    @property
    def removes_page(self) -> bool:
        return self in (FetchFailure.GONE, FetchFailure.BANNED, FetchFailure.SKIPPED)

    @property
    def is_failure(self) -> bool:
        return self not in (FetchFailure.BANNED, FetchFailure.SKIPPED)

    @property
    def is_outage(self) -> bool:
        return self in (FetchFailure.TRANSIENT, FetchFailure.WAIT, FetchFailure.NOT_ATTEMPTED)


class Wait(NamedTuple):
    """A pause before the next request, which a server has asked for."""

    asked_by: str
    seconds: float


class FetchError(Exception):
    """A request gave no page. `reason` is for the user; `status` is the HTTP status, or 0."""

    def __init__(
        self, failure: FetchFailure, reason: str, status: int = 0, wait: Wait | None = None
    ) -> None:
        super().__init__(reason)
        self.failure, self.reason, self.status, self.wait = failure, reason, status, wait


def too_large(max_kb: float, limit: str = "MAX_PAGE_KB") -> FetchError:
    return FetchError(FetchFailure.UNUSABLE, f"larger than {limit} ({max_kb:g} KB)")


def long_wait(wait: Wait, status: int = 0) -> FetchError:
    reason = f"{wait.asked_by} asks for a wait of {wait.seconds:.0f} s, so a later run goes on"
    return FetchError(FetchFailure.WAIT, reason, status, wait)
