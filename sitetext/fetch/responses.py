"""Reads an HTTP response into a Response, or says why it is of no use."""

import re
import string
import time
import zlib
from collections.abc import Iterator
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz
from http.client import responses as STATUS_NAMES
from urllib.parse import quote

from urllib3 import BaseHTTPResponse
from urllib3.exceptions import HTTPError

from sitetext.base.urls import absolute
from sitetext.fetch.connection import hurry, seconds_left
from sitetext.fetch.messages import (
    LONGEST_WAIT_SECONDS,
    REDIRECTS,
    FetchError,
    FetchFailure,
    Request,
    Response,
    Wait,
    long_wait,
    too_large,
)
from sitetext.fetch.robots import directives

WHOLE_PAGE = (200, 203, 304)
ROBOTS_BYTES = 512 * 1024
CHUNK_BYTES = 256 * 1024
SKIP_BYTES, SKIP_SECONDS = 64 * 1024, 0.5
LONGEST_REFRESH = 4096

_GZIP, _PLAIN_GZIP_HEAD, _ZLIB_HEAD = b"\x1f\x8b", b"\x1f\x8b\x08\x00", b"\x78\x9c"
_MEDIA_TYPE = re.compile(r"[^\s/;,=]+/[^\s;,]+")
# Some servers put the charset into Content-Encoding.
_NO_ENCODING = re.compile(r"|identity|none|binary|8bit|(?:utf|windows|cp|iso|koi)-?\d.*")


def read_response(raw: BaseHTTPResponse, request: Request, max_kb: float, token: str) -> Response:
    """`token` is our name for robots."""
    status, headers = raw.status, raw.headers
    if status == 304:
        _skip_body(raw)
        return Response(status)
    if status in REDIRECTS:
        _skip_body(raw)
        location = _target(headers.getlist("Location"), request.url)
        return Response(status, location=location, sets_cookie="Set-Cookie" in headers)
    if status not in WHOLE_PAGE and not (request.any_success and 200 <= status < 300):
        _skip_body(raw)
        raise _status_error(status, next(iter(headers.getlist("Retry-After")), ""))
    content_type = _content_type(headers.getlist("Content-Type"))
    kind = _MEDIA_TYPE.match(content_type.lower())  # a mere "charset=utf-8" names none
    if kind and request.types and kind[0] not in request.types:
        raise FetchError(FetchFailure.SKIPPED, f"not a page ({kind[0][:60]})")
    body, packed = _body(raw, request, max_kb)
    told = directives(headers.getlist("X-Robots-Tag"), token)
    return Response(
        status,
        content_type,
        body,
        etag=_validator(headers.getlist("ETag")),
        last_modified=_validator(headers.getlist("Last-Modified")),
        nofollow="nofollow" in told,
        noindex="noindex" in told,
        refresh=_escaped(headers.getlist("Refresh"), " ")[:LONGEST_REFRESH],
        packed=packed,
    )


def _content_type(values: list[str]) -> str:
    """As in a browser, the last one counts, but it keeps the charset of one of the same type."""
    found = ""
    for value in filter(None, values):
        if ";" in value or value.lower() != found.partition(";")[0].strip().lower():
            found = value
    return found


def _validator(values: list[str]) -> str:
    """It will be sent back as a header."""
    return values[0] if values and values[0].isprintable() else ""


def _escaped(values: list[str], also_safe: str = "") -> str:
    """Latin-1 gives back the bytes as they were sent, whatever the site's charset."""
    return quote(values[0].encode("latin-1"), string.punctuation + also_safe) if values else ""


def _target(locations: list[str], url: str) -> str:
    escaped = _escaped(locations)
    target = absolute(escaped, url) if escaped else None
    if not target:
        raise FetchError(FetchFailure.UNUSABLE, "redirects to something that is not a web address")
    return target


def _skip_body(raw: BaseHTTPResponse) -> None:
    """Reading a short body keeps the connection, which costs far more to make anew."""
    if not raw.closed and (raw.length_remaining or 0) <= SKIP_BYTES:
        hurry(SKIP_SECONDS)
        with suppress(OSError, HTTPError):
            raw.read(SKIP_BYTES, decode_content=False)


def _body(raw: BaseHTTPResponse, request: Request, max_kb: float) -> tuple[bytes, bytes]:
    """The content, and the same in zlib's format if that comes at no cost."""
    limit = ROBOTS_BYTES if request.is_robots else int((request.max_kb or max_kb) * 1024)
    encodings = [
        name.strip() for name in raw.headers.get("Content-Encoding", "").lower().split(",")
    ]
    layers = [name for name in encodings if not _NO_ENCODING.fullmatch(name)]
    if len(layers) > 2 or set(layers) - {"gzip", "x-gzip", "deflate"}:
        reason = f"it came in an encoding that was not asked for ({', '.join(layers)[:60]})"
        raise FetchError(FetchFailure.UNUSABLE, reason)
    sent = body = b"".join(_chunks(raw, limit))
    is_cut, is_one_stream = len(sent) > limit, False
    if not is_cut and (sent or raw.status in WHOLE_PAGE):
        for _ in layers:
            body, is_one_stream = _inflated(body, limit)
            if is_cut := len(body) > limit:
                break
    if is_cut and request.is_robots:
        return body[:limit].rpartition(b"\n")[0], b""
    if is_cut:
        raise too_large(limit / 1024, "its limit") if request.max_kb else too_large(max_kb)
    if is_one_stream and len(layers) == 1 and sent.startswith(_PLAIN_GZIP_HEAD):
        return body, _ZLIB_HEAD + sent[10:-8] + zlib.adler32(body).to_bytes(4)
    return body, b""


def _chunks(raw: BaseHTTPResponse, limit: int) -> Iterator[bytes]:
    """Ends soon after `limit` bytes."""
    while limit >= 0 and not raw.closed and (chunk := raw.read(CHUNK_BYTES, decode_content=False)):
        seconds_left()
        limit -= len(chunk)
        yield chunk


def _inflated(data: bytes, limit: int) -> tuple[bytes, bool]:
    """At most one byte past `limit`, and whether the data was one stream with nothing after it."""
    has_header = data.startswith(_GZIP) or _is_zlib(data)
    pieces: list[bytes] = []
    while limit >= 0 and (not pieces or data.startswith(_GZIP)):
        seconds_left()
        inflater = zlib.decompressobj(32 + zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS)
        try:
            pieces.append(inflater.decompress(data, limit + 1))
        except zlib.error:
            raise FetchError(FetchFailure.TRANSIENT, "the compressed reply is damaged") from None
        limit, data = limit - len(pieces[-1]), inflater.unused_data
        if limit >= 0 and not inflater.eof:
            raise FetchError(FetchFailure.TRANSIENT, "the compressed reply is damaged or cut short")
    return b"".join(pieces), len(pieces) == 1 and not data


def _is_zlib(data: bytes) -> bool:
    """Some servers send "deflate" without this header."""
    return len(data) > 1 and data[0] & 0x0F == zlib.DEFLATED and int.from_bytes(data[:2]) % 31 == 0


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
