"""Stored responses: their versions, their bodies, and each request's last good one."""

import time
import zlib
from pathlib import Path
from typing import NamedTuple

from sitetext.base.database import Damaged, Database
from sitetext.base.digest import digest
from sitetext.fetch.messages import Request, Response
from sitetext.store.policy import History

try:
    from isal.isal_zlib import compress  # zlib's format, four times as fast
except ImportError:  # it has no wheels for some systems
    from zlib import compress

MB = 1024 * 1024

TABLES = """
CREATE TABLE pages (  -- one version of a response
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    url TEXT,
    status INTEGER,
    content_type TEXT,
    etag TEXT,
    last_modified TEXT,
    location TEXT,  -- where a redirect leads
    digest TEXT,  -- of the body and of the headers that bear on its meaning
    fetched_at REAL,  -- when this version first came
    method TEXT,
    nofollow INTEGER DEFAULT 0,  -- this and the next: what X-Robots-Tag tells us
    noindex INTEGER DEFAULT 0,
    refresh TEXT DEFAULT '',  -- the Refresh header
    text_digest TEXT,  -- this and the next tell a real change from a new token or counter
    links_digest TEXT
);
CREATE TABLE bodies (
    page INTEGER PRIMARY KEY,
    body BLOB  -- zlib
);
CREATE TABLE copies (  -- a request's last good response
    request TEXT PRIMARY KEY,  -- a digest of all that was sent
    page INTEGER,
    confirmed_at REAL,  -- when the server last vouched for it
    visit INTEGER,  -- in which journal
    changed_at REAL,  -- when it was first seen as it is now
    links_changed_at REAL,
    dated REAL  -- the date that a sitemap or a feed gave it
) WITHOUT ROWID;
"""
TO_FORMAT_2 = """
ALTER TABLE pages ADD COLUMN nofollow INTEGER DEFAULT 0;
ALTER TABLE pages ADD COLUMN noindex INTEGER DEFAULT 0;
ALTER TABLE pages ADD COLUMN refresh TEXT DEFAULT '';
ALTER TABLE pages ADD COLUMN text_digest TEXT;
ALTER TABLE pages ADD COLUMN links_digest TEXT;
ALTER TABLE copies ADD COLUMN visit INTEGER;
ALTER TABLE copies ADD COLUMN changed_at REAL;
ALTER TABLE copies ADD COLUMN links_changed_at REAL;
ALTER TABLE copies ADD COLUMN dated REAL;
UPDATE copies SET changed_at = (SELECT fetched_at FROM pages WHERE id = page), visit = (
    SELECT id FROM visits WHERE EXISTS
        (SELECT 1 FROM answers WHERE visit = visits.id AND request = copies.request)
);
"""
RESPONSE_COLUMNS = """pages.id, pages.url, pages.status, content_type, etag, last_modified,
    location, digest, fetched_at, EXISTS (SELECT 1 FROM bodies WHERE bodies.page = pages.id),
    nofollow, noindex, refresh"""


class StoredResponse(NamedTuple):
    """One version of what an address gave."""

    id: int
    url: str
    status: int
    content_type: str
    etag: str
    last_modified: str
    location: str
    digest: str
    fetched_at: float
    has_body: bool
    nofollow: bool = False
    noindex: bool = False
    refresh: str = ""


class LastGood(NamedTuple):
    """The response that stands in when a request fails, or need not be sent."""

    page: StoredResponse
    history: History


class ResponseStore(Database):
    """The part of the page store that holds responses, within STORE_MAX_MB."""

    def __init__(self, path: Path, max_mb: float = 200) -> None:
        super().__init__(path)
        self._max_bytes = max_mb * MB
        self._unchecked_bytes = 0

    def last_good(self, request_key: str) -> LastGood | None:
        row = self.one(
            f"SELECT confirmed_at, changed_at, links_changed_at, dated, {RESPONSE_COLUMNS}"
            " FROM copies JOIN pages ON pages.id = copies.page WHERE request = ?",
            request_key,
        )
        return LastGood(StoredResponse(*row[4:]), History(*row[:4])) if row else None

    def page(self, page_id: int) -> StoredResponse | None:
        row = self.one(f"SELECT {RESPONSE_COLUMNS} FROM pages WHERE id = ?", page_id)
        return StoredResponse(*row) if row else None

    def newest_page(self, url: str) -> StoredResponse | None:
        return self.page(self.value("SELECT max(id) FROM pages WHERE url = ?", url))

    def add_response(
        self, request: Request, response: Response, known: StoredResponse | None
    ) -> StoredResponse:
        """A response that equals the known one renews that, which keeps its parsed text."""
        etag, last_modified, content = response.etag, response.last_modified, _digest_of(response)
        if known and known.digest == content:
            page = known._replace(etag=etag, last_modified=last_modified)
            if page != known:
                query = "UPDATE pages SET etag = ?, last_modified = ? WHERE id = ?"
                self.run(query, etag, last_modified, page.id)
            if not known.has_body:
                self._add_body(page.id, response)
            return page._replace(has_body=True)
        head = (request.url, response.status, response.content_type, etag, last_modified)
        head_and_digest = (*head, response.location, content, time.time())
        hints = (response.nofollow, response.noindex, response.refresh)
        page_id = self.insert(
            "INSERT INTO pages (url, status, content_type, etag, last_modified, location, digest,"
            " fetched_at, nofollow, noindex, refresh, method)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            *(*head_and_digest, *hints, request.method),
        )
        self._add_body(page_id, response)
        return StoredResponse(page_id, *head_and_digest, True, *hints)

    def body(self, page: StoredResponse) -> bytes | None:
        """None once it has made room for newer ones."""
        packed = self.value("SELECT body FROM bodies WHERE page = ?", page.id)
        try:
            return None if packed is None else zlib.decompress(packed)
        except (zlib.error, TypeError) as error:
            raise Damaged(self.path, error) from None

    def note_content(self, page: StoredResponse, text_digest: str, links_digest: str) -> None:
        self.run(
            "UPDATE pages SET text_digest = ?1, links_digest = ?2"
            " WHERE id = ?3 AND (text_digest IS NOT ?1 OR links_digest IS NOT ?2)",
            *(text_digest, links_digest, page.id),
        )

    def note_growth(self, size: int) -> None:
        """To be called with the size of what is added, so that STORE_MAX_MB holds in mid-run."""
        self._unchecked_bytes += size
        if self._unchecked_bytes > self._max_bytes / 100:
            self.make_room()

    def make_room(self) -> None:
        """Drops the oldest bodies until the store is within STORE_MAX_MB."""
        self._unchecked_bytes = 0
        with self.transaction():
            while self._used_bytes() > self._max_bytes and self.one("SELECT 1 FROM bodies LIMIT 1"):
                self.run("DELETE FROM bodies WHERE page = (SELECT min(page) FROM bodies)")

    def _add_body(self, page_id: int, response: Response) -> None:
        packed = response.packed or compress(response.body, 1)
        self.note_growth(len(packed))  # first, so that the new body is there to be parsed
        self.run("INSERT OR REPLACE INTO bodies (page, body) VALUES (?, ?)", page_id, packed)

    def _used_bytes(self) -> int:
        used = self.value("PRAGMA page_count") - self.value("PRAGMA freelist_count")
        return int(used * self.value("PRAGMA page_size"))


def _digest_of(response: Response) -> str:
    content = f"{response.status} {response.content_type} {response.location}"
    if response.nofollow or response.noindex or response.refresh:
        content += f" {response.nofollow} {response.noindex} {response.refresh}"
    return digest(f"{content} {digest(response.body)}".encode())
