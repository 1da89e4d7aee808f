"""The pages in a WARC file. One pass finds where they are, and each is read in its turn."""

import contextlib
import io
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, BinaryIO

from warcio.archiveiterator import WARCIterator
from warcio.exceptions import ArchiveLoadFailed

from sitetext.base.urls import absolute, canonical, site_of
from sitetext.fetch.messages import PAGE_TYPES

_LEAST_SHARE = 0.25


def pages_in_warc(file: BinaryIO, limit: int) -> Mapping[str, Callable[[], tuple[str, bytes]]]:
    """Site by site, in the order of the file.

    Of one address the last capture counts, unless it is so much smaller that it must be an error.
    """
    sites: defaultdict[str, dict[str, tuple[int, int]]] = defaultdict(dict)
    with _as_value_errors():
        records = WARCIterator(file)
        for record in records:
            if url := _page_url(record):
                captures, size = sites[site_of(url)], record.length or 0
                if size >= _LEAST_SHARE * captures.get(url, (0, 0))[1]:
                    captures[url] = records.get_record_offset(), size
    return {
        url: partial(_read, file, offset, limit)
        for captures in sites.values()
        for url, (offset, _) in captures.items()
    }


def _page_url(record: Any) -> str | None:
    if record.rec_type not in ("response", "resource"):
        return None
    if record.http_headers and record.http_headers.get_statuscode() != "200":
        return None
    is_page = _content_type(record).partition(";")[0].strip().lower() in PAGE_TYPES
    named = record.rec_headers.get_header("WARC-Target-URI", "").strip("<>")
    url = absolute(named, named) if is_page else None
    return url and canonical(url)


def _content_type(record: Any) -> str:
    return str((record.http_headers or record.rec_headers).get_header("Content-Type", ""))


def _read(file: BinaryIO, offset: int, limit: int) -> tuple[str, bytes]:
    file.seek(offset)
    with _as_value_errors():
        record = next(WARCIterator(file))
        body = record.content_stream().read(limit)
        if len(body) < limit and (record.raw_stream.read(), record.raw_stream.limit)[1]:
            raise ValueError("the archive ends in the middle of it")
    return _content_type(record), body


@contextlib.contextmanager
def _as_value_errors() -> Iterator[None]:
    """warcio also prints its complaints, which cron would mail without their context."""
    try:
        with contextlib.redirect_stderr(io.StringIO()):
            yield
    except ArchiveLoadFailed as error:
        if "non-chunked gzip" in str(error):
            raise ValueError("it is gzipped as a whole, not record by record: gunzip it") from None
        raise ValueError("it is not a whole WARC file") from None
