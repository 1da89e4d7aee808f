"""What is asked of a server, and the ways in which it answers or fails to."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from urllib.parse import urlencode

from sitetext.settings.readers import Pairs

PAGE_TYPES = ("text/html", "application/xhtml+xml")
LONGEST_WAIT_SECONDS = 120


@dataclass(frozen=True)
class Request:
    url: str
    data: bytes | None = None  # an encoded form; makes it a POST
    cookies: Pairs = ()
    types: tuple[str, ...] | None = PAGE_TYPES  # None takes any Content-Type
    is_robots: bool = False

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


class FetchFailure(StrEnum):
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


class FetchError(Exception):
    def __init__(self, failure: FetchFailure, reason: str, retry_after: float = 0) -> None:
        super().__init__(reason)
        self.failure = failure
        self.reason = reason
        self.retry_after = retry_after


def too_large(max_page_kb: float) -> FetchError:
    return FetchError(FetchFailure.UNUSABLE, f"larger than MAX_PAGE_KB ({max_page_kb:g} KB)")


def long_wait(asked_by: str, seconds: float) -> FetchError:
    reason = f"{asked_by} asks for a wait of {seconds:.0f} s, so the site is left for the next run"
    return FetchError(FetchFailure.WAIT, reason)
