"""Reads an HTTP response into a Reply, or says why it is of no use."""

import string
import time
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz
from http.client import responses as STATUS_NAMES
from urllib.parse import quote

import requests

from sitetext.base.urls import absolute
from sitetext.fetch.connection import seconds_left
from sitetext.fetch.messages import (
    LONGEST_WAIT_SECONDS,
    FetchError,
    FetchFailure,
    Request,
    Response,
    Wait,
    long_wait,
    too_large,
)
from sitetext.fetch.robots import directives

REDIRECTS = (301, 302, 303, 307, 308)
ROBOTS_BYTES = 512 * 1024
CHUNK_BYTES = 65536


def read_response(
    response: requests.Response, request: Request, max_page_kb: float, token: str
) -> Response:
    status, headers = response.status_code, response.headers
    if status in REDIRECTS:
        location = _target(headers.get("Location", ""), request.url)
        return Response(status, location=location, sets_cookie="Set-Cookie" in headers)
    if status != 304 and not 200 <= status < 300:
        raise _status_error(status, headers.get("Retry-After", ""))
    content_type = headers.get("Content-Type", "")
    kind = content_type.replace(",", ";").partition(";")[0].strip().lower()
    if status != 304 and kind and request.types and kind not in request.types:
        raise FetchError(FetchFailure.SKIPPED, f"not a page ({kind[:60]})")
    etag, last_modified = (
        value if value.isprintable() else ""  # it will be sent back as a header
        for value in (headers.get("ETag", ""), headers.get("Last-Modified", ""))
    )
    body = _body(response, request, request.max_kb or max_page_kb)
    told = directives(response.raw.headers.getlist("X-Robots-Tag"), token)
    refresh = quote(headers.get("Refresh", "").encode("latin-1"), safe=string.punctuation + " ")
    return Response(
        status,
        content_type,
        body,
        etag,
        last_modified,
        nofollow="nofollow" in told,
        noindex="noindex" in told,
        refresh=refresh,
    )


def _body(response: requests.Response, request: Request, max_page_kb: float) -> bytes:
    body = bytearray()
    for chunk in response.iter_content(CHUNK_BYTES):
        seconds_left()
        body += chunk
        if request.is_robots:
            if len(body) > ROBOTS_BYTES:
                return bytes(body.rpartition(b"\n")[0])
        elif len(body) > max_page_kb * 1024:
            raise too_large(max_page_kb)
    return bytes(body)


def _target(location: str, url: str) -> str:
    # Latin-1 gives back the bytes as they were sent, whatever the site's charset.
    escaped = quote(location.strip().encode("latin-1", "replace"), safe=string.punctuation)
    target = absolute(escaped, url) if escaped else None
    if not target:
        raise FetchError(FetchFailure.UNUSABLE, "redirects to something that is not a web address")
    return target


def _status_error(status: int, retry_after: str) -> FetchError:
    reason = f"HTTP {status} {STATUS_NAMES.get(status, '')}".strip()
    if status in (404, 410):
        return FetchError(FetchFailure.GONE, reason, status)
    if status not in (408, 429) and status < 500:
        return FetchError(FetchFailure.UNUSABLE, reason, status)
    wait = Wait(reason, seconds_asked(retry_after))
    if wait.seconds > LONGEST_WAIT_SECONDS:
        return long_wait(wait, status)
    return FetchError(FetchFailure.TRANSIENT, reason, status, wait)


def seconds_asked(retry_after: str) -> float:
    """Retry-After is a number of seconds or a date."""
    with suppress(ValueError):
        return max(0.0, float(retry_after))
    with suppress(ValueError, OverflowError):
        if date := parsedate_tz(retry_after):
            return max(0.0, mktime_tz(date) - time.time())
    return 0.0
