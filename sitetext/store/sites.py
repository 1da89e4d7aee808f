"""What each site gave in its latest crawl: its text, and how each of its pages ended."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import astuple, dataclass, fields
from typing import NamedTuple

from sitetext.base.database import Database, Row
from sitetext.store.outcomes import OUTCOME_COLUMNS, Note, PageOutcome, Topic, outcome_of_row

BATCH = 500

_NEW_TABLES = """
CREATE INDEX outcomes_by_url ON outcomes (url);
CREATE TABLE site_texts (  -- a page's part of the output
    site TEXT,
    position INTEGER,  -- as in outcomes
    section INTEGER,  -- an archive has one for each site in it
    about TEXT,  -- JSON: the page's JSON line, less its text
    text TEXT,  -- its lines, parted by LF
    PRIMARY KEY (site, position)
);
CREATE TABLE site_notes (  -- what the crawl learned about the site as a whole
    site TEXT,
    topic TEXT,  -- a Topic, which says what the other columns mean
    subject TEXT,
    count INTEGER,
    example TEXT,
    reason TEXT
);
CREATE INDEX site_notes_by_topic ON site_notes (site, topic);
CREATE TABLE site_requests (  -- a crawl's requests; while they give the same, so does the crawl
    site TEXT,
    position INTEGER,
    url TEXT,
    role TEXT,  -- what was wanted there: a page, the start, a sitemap or robots.txt
    followed TEXT,  -- the redirects that were followed, parted by spaces
    result TEXT,  -- what came of it
    PRIMARY KEY (site, position)
) WITHOUT ROWID;
CREATE TABLE feed_entries (  -- what a site's feeds list, or lately did
    site TEXT,
    url TEXT,
    dropped_at REAL,  -- the attempt that first missed it; NULL while it is listed
    UNIQUE (site, url)
);
"""
TABLES = f"""
CREATE TABLE sites (  -- a site's latest result
    name TEXT PRIMARY KEY,
    settings TEXT,  -- a digest of those that could rightly shrink its text; '' if unknown
    pages INTEGER,
    bytes INTEGER,
    memory_mb INTEGER,
    failed INTEGER,
    summary TEXT,  -- its line in the short log
    failed_pages INTEGER DEFAULT 0,
    version TEXT DEFAULT '',  -- a digest of all code and settings that the text depends on
    digest INTEGER DEFAULT 0,  -- of its text
    attempt REAL DEFAULT 0,  -- of the job that gave it
    loss TEXT DEFAULT ''  -- a great loss in that attempt, which is told once
);
CREATE TABLE outcomes (  -- a page of that result
    site TEXT,
    position INTEGER,  -- its place in the output
    url TEXT,  -- after redirects
    page INTEGER,  -- this and the next: its row in texts
    rules TEXT,
    bytes INTEGER,  -- of the output
    failed INTEGER,
    note TEXT,  -- why it failed, or has no text
    repeats TEXT,  -- digests of the paragraphs that other pages gave
    cut_at INTEGER,  -- that of the first one that did not fit into max_kb
    kind TEXT,  -- a PageKind
    headline TEXT DEFAULT '',  -- not "title", so that a join with texts has only one
    fates TEXT DEFAULT '',  -- a letter, a Fate, for each of its candidate paragraphs
    digest INTEGER,  -- of its part of the output
    asked TEXT,  -- the address that was asked for, where that failed
    failed_at REAL,  -- when
    PRIMARY KEY (site, position)
) WITHOUT ROWID;
{_NEW_TABLES}"""
TO_FORMAT_2 = f"""
ALTER TABLE sites ADD COLUMN failed_pages INTEGER DEFAULT 0;
ALTER TABLE sites ADD COLUMN version TEXT DEFAULT '';
ALTER TABLE sites ADD COLUMN digest INTEGER DEFAULT 0;
ALTER TABLE sites ADD COLUMN attempt REAL DEFAULT 0;
ALTER TABLE sites ADD COLUMN loss TEXT DEFAULT '';
UPDATE sites SET settings = '';
ALTER TABLE outcomes ADD COLUMN kind TEXT;
ALTER TABLE outcomes ADD COLUMN headline TEXT DEFAULT '';
ALTER TABLE outcomes ADD COLUMN fates TEXT DEFAULT '';
ALTER TABLE outcomes ADD COLUMN digest INTEGER;
ALTER TABLE outcomes ADD COLUMN asked TEXT;
ALTER TABLE outcomes ADD COLUMN failed_at REAL;
UPDATE outcomes
    SET kind = CASE WHEN bytes THEN 'article' WHEN failed THEN 'failed' ELSE 'short' END;
{_NEW_TABLES}"""
_OF_A_SITE = ("outcomes", "site_texts", "site_notes", "site_requests")


class PageText(NamedTuple):
    """A row of site_texts."""

    section: int
    about: str
    text: str


class PastRequest(NamedTuple):
    """A row of site_requests."""

    url: str
    role: str
    followed: str
    result: str


@dataclass(frozen=True)
class SiteResult:
    """A row of sites."""

    settings: str
    pages: int
    bytes: int
    memory_mb: int
    failed: bool
    summary: str
    failed_pages: int
    version: str
    digest: int
    attempt: float
    loss: str = ""


_RESULT_COLUMNS = ", ".join(field.name for field in fields(SiteResult))


def last_result(store: Database, site: str) -> SiteResult | None:
    row = store.one(f"SELECT {_RESULT_COLUMNS} FROM sites WHERE name = ?", site)
    return SiteResult(*row) if row else None


def save_result(store: Database, site: str, result: SiteResult) -> None:
    places = ", ".join("?" * len(fields(result)))
    query = f"INSERT OR REPLACE INTO sites (name, {_RESULT_COLUMNS}) VALUES (?, {places})"
    store.run(query, site, *astuple(result))


def replace_pages(
    store: Database,
    site: str,
    pages: Iterable[tuple[PageOutcome, PageText | None]],
    notes: Iterable[Note],
    requests: Iterable[PastRequest],
) -> None:
    """Also notes which pages were added, changed and lost. To be called inside a transaction."""
    store.run("CREATE TEMP TABLE before (url TEXT PRIMARY KEY, bytes, digest) WITHOUT ROWID")
    store.run(
        "INSERT OR IGNORE INTO before (url, bytes, digest)"
        " SELECT url, bytes, digest FROM outcomes WHERE site = ? AND bytes",
        site,
    )
    for table in _OF_A_SITE:
        store.run(f"DELETE FROM {table} WHERE site = ?", site)
    _add_pages(store, site, pages)
    store.run_many(
        "INSERT INTO site_notes (site, topic, subject, count, example, reason)"
        " VALUES (?, ?, ?, ?, ?, ?)",
        ((site, *note) for note in notes),
    )
    store.run_many(
        "INSERT INTO site_requests (site, position, url, role, followed, result)"
        " VALUES (?, ?, ?, ?, ?, ?)",
        ((site, position, *request) for position, request in enumerate(requests)),
    )
    _note_changes(store, site)
    store.run("DROP TABLE before")


def _add_pages(
    store: Database, site: str, pages: Iterable[tuple[PageOutcome, PageText | None]]
) -> None:
    places = ", ".join("?" * len(PageOutcome._fields))
    add_outcome = (
        f"INSERT INTO outcomes (site, position, {OUTCOME_COLUMNS}) VALUES (?, ?, {places})"
    )
    add_text = (
        "INSERT INTO site_texts (site, position, section, about, text) VALUES (?, ?, ?, ?, ?)"
    )
    for position, (outcome, text) in enumerate(pages):
        store.run(add_outcome, site, position, *outcome)
        if text:
            store.run(add_text, site, position, *text)


def _note_changes(store: Database, site: str) -> None:
    insert = "INSERT INTO site_notes (site, topic, subject, count, example, reason)"
    store.run(
        f"{insert} SELECT site, CASE WHEN before.url IS NULL THEN ?2 ELSE ?3 END, url,"
        " outcomes.bytes, '', '' FROM outcomes LEFT JOIN before USING (url) WHERE site = ?1"
        " AND outcomes.bytes AND (before.url IS NULL OR before.digest != outcomes.digest)",
        *(site, Topic.ADDED, Topic.CHANGED),
    )
    store.run(
        f"{insert} SELECT ?1, ?2, before.url, before.bytes, '', coalesce(note, '') FROM before"
        " LEFT JOIN outcomes INDEXED BY outcomes_by_url ON site = ?1 AND outcomes.url = before.url"
        " GROUP BY before.url HAVING NOT total(outcomes.bytes)",
        *(site, Topic.LOST),
    )


def forget_changes(store: Database, site: str) -> None:
    query = "DELETE FROM site_notes WHERE site = ? AND topic IN (?, ?, ?)"
    store.run(query, site, Topic.ADDED, Topic.CHANGED, Topic.LOST)


def page_texts(store: Database, site: str) -> Iterator[PageText]:
    return map(PageText._make, rows_in_order(store, "site_texts", "section, about, text", site, 20))


def past_requests(store: Database, site: str) -> Iterator[PastRequest]:
    rows = rows_in_order(store, "site_requests", "url, role, followed, result", site)
    return map(PastRequest._make, rows)


def failed_requests(store: Database, site: str, most: int) -> dict[str, float]:
    """When each address last failed, the longest untried first."""
    query = "SELECT asked, failed_at FROM outcomes WHERE site = ? AND failed_at ORDER BY 2 LIMIT ?"
    return dict(store.all(query, site, most))


def last_outcome(store: Database, site: str, url: str) -> PageOutcome | None:
    query = f"SELECT {OUTCOME_COLUMNS} FROM outcomes INDEXED BY outcomes_by_url"
    row = store.one(f"{query} WHERE url = ? AND site = ?", url, site)
    return outcome_of_row(row) if row else None


def rows_in_order(
    store: Database, table: str, columns: str, site: str, batch: int = BATCH
) -> Iterator[Row]:
    query = f"SELECT position, {columns} FROM {table} WHERE site = ? AND position > ?"
    position = -1
    while rows := store.all(f"{query} ORDER BY position LIMIT ?", site, position, batch):
        position = rows[-1][0]
        yield from (row[1:] for row in rows)


def note_feed_entries(
    store: Database, site: str, listed: Collection[str], now: float, keep_seconds: float
) -> None:
    """`listed` is all that the site's feeds hold now. A wrong clock keeps nothing for ever."""
    with store.transaction():
        query = "UPDATE feed_entries SET dropped_at = ?1 WHERE site = ?2"
        store.run(f"{query} AND (dropped_at IS NULL OR dropped_at > ?1)", now, site)
        rows = ((site, url) for url in reversed(list(listed)))
        store.run_many("INSERT OR REPLACE INTO feed_entries (site, url) VALUES (?, ?)", rows)
        query = "DELETE FROM feed_entries WHERE site = ? AND dropped_at <= ?"
        store.run(query, site, now - keep_seconds)


def dropped_entries(store: Database, site: str) -> list[tuple[str, float]]:
    """Each with the time when it left the feeds, the newest first."""
    query = "SELECT url, dropped_at FROM feed_entries WHERE site = ? AND dropped_at"
    return store.all(f"{query} ORDER BY rowid DESC", site)


def purge_sites(store: Database, configured: Collection[str]) -> None:
    """A site that comes back is composed again from its stored pages."""
    for (name,) in store.all("SELECT name FROM sites"):
        if name not in configured:
            store.run("DELETE FROM sites WHERE name = ?", name)
            for table in (*_OF_A_SITE, "feed_entries"):
                store.run(f"DELETE FROM {table} WHERE site = ?", name)
