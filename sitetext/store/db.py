"""The tables of the page store, and the pages, bodies and cleaned texts in them."""

import time
import zlib
from pathlib import Path
from typing import NamedTuple

from sitetext.base.database import Damaged, Database
from sitetext.base.digest import digest
from sitetext.fetch.messages import Request, Response
from sitetext.text.page import Candidate, ParsedPage

MB = 1024 * 1024
PAGE_COLUMNS = """pages.id, pages.url, status, content_type, etag, last_modified, location, digest,
    fetched_at, EXISTS (SELECT 1 FROM bodies WHERE bodies.page = pages.id)"""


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


class Store(Database):
    """docs/store.md describes these tables for users."""

    SCHEMA = """
    CREATE TABLE pages (
        id INTEGER PRIMARY KEY AUTOINCREMENT, url TEXT, status INTEGER, content_type TEXT,
        etag TEXT, last_modified TEXT, location TEXT, digest TEXT, fetched_at REAL, method TEXT
    );
    CREATE TABLE bodies (page INTEGER PRIMARY KEY, body BLOB);
    CREATE TABLE texts (
        page INTEGER, rules TEXT, title TEXT, visible_digest TEXT, problem TEXT,
        paragraphs TEXT, links TEXT, PRIMARY KEY (page, rules)
    );
    CREATE TABLE copies (request TEXT PRIMARY KEY, page INTEGER, confirmed_at REAL) WITHOUT ROWID;
    CREATE TABLE visits (
        id INTEGER PRIMARY KEY, name TEXT UNIQUE, attempt REAL, started_at REAL, ended_at REAL,
        ending TEXT, serves_until REAL
    );
    CREATE TABLE answers (
        visit INTEGER, request TEXT, url TEXT, page INTEGER, fault TEXT, reason TEXT, at REAL,
        PRIMARY KEY (visit, request)
    ) WITHOUT ROWID;
    CREATE TABLE sites (
        name TEXT PRIMARY KEY, settings TEXT, pages INTEGER, bytes INTEGER, memory_mb INTEGER,
        failed INTEGER, summary TEXT
    );
    CREATE TABLE outcomes (
        site TEXT, position INTEGER, url TEXT, page INTEGER, rules TEXT, bytes INTEGER,
        failed INTEGER, note TEXT, repeats TEXT, cut_at INTEGER, PRIMARY KEY (site, position)
    ) WITHOUT ROWID;
    CREATE TABLE suspects (url TEXT PRIMARY KEY, kills INTEGER, at REAL)
    """

    def __init__(self, path: Path, max_mb: float = 200) -> None:
        super().__init__(path)
        self._max_bytes = max_mb * MB
        self._unchecked_bytes = 0

    def copy(self, request_key: str) -> tuple[StoredResponse, float] | None:
        """The last good copy, and when the server last confirmed it."""
        row = self.one(
            f"SELECT confirmed_at, {PAGE_COLUMNS} FROM copies JOIN pages ON pages.id = copies.page"
            " WHERE request = ?",
            request_key,
        )
        return (StoredResponse(*row[1:]), row[0]) if row else None

    def page(self, page_id: int) -> StoredResponse | None:
        row = self.one(f"SELECT {PAGE_COLUMNS} FROM pages WHERE id = ?", page_id)
        return StoredResponse(*row) if row else None

    def add_page(
        self, request: Request, response: Response, known: StoredResponse | None
    ) -> StoredResponse:
        """A reply that equals the known page renews that page, which keeps its cleaned text."""
        body_digest = digest(response.body)
        content = f"{response.status} {response.content_type} {response.location} {body_digest}"
        page = StoredResponse(
            id=0,
            url=request.url,
            status=response.status,
            content_type=response.content_type,
            etag=response.etag,
            last_modified=response.last_modified,
            location=response.location,
            digest=digest(content.encode()),
            fetched_at=time.time(),
            has_body=True,
        )
        if known and known.digest == page.digest:
            page = page._replace(id=known.id, fetched_at=known.fetched_at)
            query = "UPDATE pages SET etag = ?, last_modified = ? WHERE id = ?"
            self.run(query, page.etag, page.last_modified, page.id)
            if known.has_body:
                return page
        else:
            query = "INSERT INTO pages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
            page = page._replace(id=self.insert(query, *page[1:-1], request.method))
        self._add_body(page, response.body)
        return page

    def body(self, page: StoredResponse) -> bytes | None:
        """None once it has made room for newer ones."""
        packed = self.value("SELECT body FROM bodies WHERE page = ?", page.id)
        try:
            return None if packed is None else zlib.decompress(packed)
        except (zlib.error, TypeError) as error:
            raise Damaged(self.path, error) from None

    def text(self, page_id: int, parser_version: str) -> ParsedPage | None:
        row = self.one(
            "SELECT title, paragraphs, links, visible_digest, problem FROM texts"
            " WHERE page = ? AND rules = ?",
            page_id,
            parser_version,
        )
        if not row:
            return None
        title, paragraphs, links, visible_digest, problem = row
        paragraph_list = paragraphs.split("\n\n") if paragraphs else []
        return ParsedPage(
            title,
            [Candidate(text) for text in paragraph_list],
            links.split(),
            visible_digest,
            problem,
        )

    def rules_used(self, page: StoredResponse) -> list[str]:
        """The fingerprints under which a page has a cleaned text, the latest first."""
        query = "SELECT rules FROM texts WHERE page = ? ORDER BY rowid DESC"
        return [parser_version for (parser_version,) in self.all(query, page.id)]

    def add_text(self, page: StoredResponse, parser_version: str, text: ParsedPage) -> None:
        paragraphs, links = "\n\n".join(text.paragraphs), "\n".join(text.links)
        self.run(
            "INSERT OR REPLACE INTO texts VALUES (?, ?, ?, ?, ?, ?, ?)",
            *(
                page.id,
                parser_version,
                text.title,
                text.visible_digest,
                text.problem,
                paragraphs,
                links,
            ),
        )
        self._unchecked_bytes += len(paragraphs) + len(links)

    def fetch_again(self, url: str) -> None:
        """Makes the next visit download `url` whole, even one that a schedule would serve."""
        with self.transaction():
            self.run("DELETE FROM answers WHERE url = ?", url)
            self.run("UPDATE pages SET etag = '', last_modified = '' WHERE url = ?", url)

    def make_room(self) -> None:
        """Drops the oldest bodies until the store is within STORE_MAX_MB."""
        self._unchecked_bytes = 0
        with self.transaction():
            while self._used_bytes() > self._max_bytes and self.one("SELECT 1 FROM bodies LIMIT 1"):
                self.run("DELETE FROM bodies WHERE page = (SELECT min(page) FROM bodies)")

    def _add_body(self, page: StoredResponse, body: bytes) -> None:
        if self._unchecked_bytes > self._max_bytes / 100:
            self.make_room()
        packed = zlib.compress(body, 1)
        self.run("INSERT OR REPLACE INTO bodies VALUES (?, ?)", page.id, packed)
        self._unchecked_bytes += len(packed)

    def _used_bytes(self) -> int:
        used = self.value("PRAGMA page_count") - self.value("PRAGMA freelist_count")
        return int(used * self.value("PRAGMA page_size"))
