"""The journals' tables: what each request gave in a site's, loader's or task's latest crawl."""

from collections.abc import Callable, Collection
from dataclasses import astuple, fields
from typing import NamedTuple

from sitetext.base.database import Database
from sitetext.fetch.messages import FetchFailure
from sitetext.store.policy import Ending, LastJournal
from sitetext.store.responses import RESPONSE_COLUMNS, StoredResponse

_FAILURES_TABLE = """
CREATE TABLE failures (  -- a request that has given nothing good since some time
    visit INTEGER,
    request TEXT,
    since REAL,  -- its last good response is kept for KEEP_PAGES_DAYS from then
    PRIMARY KEY (visit, request)
) WITHOUT ROWID;
"""
TABLES = f"""
CREATE TABLE visits (  -- a journal
    id INTEGER PRIMARY KEY,
    name TEXT UNIQUE,  -- of the site, loader or task
    attempt REAL,  -- the job's attempt that began it
    started_at REAL,
    ended_at REAL,
    ending TEXT,  -- an Ending; NULL while it is unfinished
    serves_until REAL,  -- when the next crawl is due
    run_at REAL,  -- the start of the run in which it ended: schedules count from it
    failures INTEGER DEFAULT 0,  -- bad endings in a row
    settings TEXT,  -- a digest of the fetching settings: new ones end a back-off
    cookies TEXT  -- JSON: what servers have set, until the crawl is finished
);
CREATE TABLE answers (  -- an entry in a journal
    visit INTEGER,
    request TEXT,  -- a digest of all that was sent
    url TEXT,
    page INTEGER,  -- with a fault, the last good response
    fault TEXT,  -- a FetchFailure
    reason TEXT,
    at REAL,
    status INTEGER DEFAULT 0,  -- the HTTP status of a fault, or 0
    dated REAL,  -- the date that a sitemap or a feed gave it
    again INTEGER DEFAULT 0,  -- the panel wants it fetched again
    PRIMARY KEY (visit, request)
) WITHOUT ROWID;
{_FAILURES_TABLE}"""
TO_FORMAT_2 = f"""
ALTER TABLE visits ADD COLUMN run_at REAL;
ALTER TABLE visits ADD COLUMN failures INTEGER DEFAULT 0;
ALTER TABLE visits ADD COLUMN settings TEXT;
ALTER TABLE visits ADD COLUMN cookies TEXT;
UPDATE visits SET run_at = ended_at;
ALTER TABLE answers ADD COLUMN status INTEGER DEFAULT 0;
ALTER TABLE answers ADD COLUMN dated REAL;
ALTER TABLE answers ADD COLUMN again INTEGER DEFAULT 0;
UPDATE answers SET status = CAST(substr(reason, 6, 3) AS INTEGER) WHERE reason LIKE 'HTTP ___%';
{_FAILURES_TABLE}"""


def _faults(test: Callable[[FetchFailure], bool]) -> str:
    return ", ".join(f"'{failure}'" for failure in FetchFailure if test(failure))


_REMOVING = _faults(lambda failure: failure.removes_page)
_FAILING = _faults(lambda failure: failure.is_failure)
_OUTAGES = _faults(lambda failure: failure.is_outage)
_UNASKED = _faults(lambda failure: failure in (FetchFailure.WAIT, FetchFailure.NOT_ATTEMPTED))
_JOURNAL_COLUMNS = ", ".join(field.name for field in fields(LastJournal))

# Another journal may hold the same request, and have asked for it later.
_KEEP_AS_LAST_GOOD = """
INSERT OR REPLACE INTO copies
    (request, page, confirmed_at, visit, changed_at, links_changed_at, dated)
SELECT answers.request, answers.page, at, answers.visit,
    CASE WHEN new.id = old.id OR (new.text_digest = old.text_digest
        AND new.links_digest = old.links_digest) THEN changed_at ELSE at END,
    CASE WHEN new.links_digest != old.links_digest AND new.links_digest != ''
        THEN at ELSE links_changed_at END,
    coalesce(answers.dated, copies.dated)
FROM answers JOIN pages AS new ON new.id = answers.page
    LEFT JOIN copies USING (request) LEFT JOIN pages AS old ON old.id = copies.page
WHERE answers.visit = ? AND fault IS NULL AND (confirmed_at IS NULL OR at > confirmed_at
    OR (copies.visit = answers.visit AND copies.page != answers.page))
"""
_DROP_REMOVED = f"""
DELETE FROM copies WHERE request IN (
    SELECT request FROM answers JOIN copies USING (request) WHERE answers.visit = ?
    AND fault IN ({_REMOVING}) AND (at > confirmed_at OR copies.visit = answers.visit))
"""
_NOTE_FAILURES = f"""
INSERT OR IGNORE INTO failures (visit, request, since) SELECT visit, request, ?3 FROM answers
WHERE visit = ?1 AND (?2 OR fault NOT IN ({_REMOVING}))
"""
_FORGET_FAILURES = f"""
DELETE FROM failures WHERE visit = ?1 AND EXISTS (SELECT 1 FROM answers
    WHERE visit = ?1 AND request = failures.request AND (fault IS NULL OR fault IN ({_REMOVING})))
"""


class Entry(NamedTuple):
    """What a journal holds about one request."""

    page: StoredResponse | None
    failure: FetchFailure | None
    reason: str
    at: float
    status: int


class Entries:
    """One journal's rows."""

    def __init__(self, store: Database, name: str) -> None:
        self._store, self._name = store, name
        self._id = store.value("SELECT id FROM visits WHERE name = ?", name)

    def begin(self, attempt: float, started_at: float) -> None:
        if self._id is None:
            self._id = self._store.insert("INSERT INTO visits (name) VALUES (?)", self._name)
        query = "UPDATE visits SET attempt = ?, started_at = ?, ending = NULL WHERE id = ?"
        self._store.run(query, attempt, started_at, self._id)

    def end(self, ended: LastJournal, serves_until: float) -> None:
        places = ", ".join("?" for _ in fields(ended))
        query = f"UPDATE visits SET ({_JOURNAL_COLUMNS}, serves_until) = ({places}, ?) WHERE id = ?"
        self._store.run(query, *astuple(ended), serves_until, self._id)

    def clear(self) -> None:
        self._store.run("DELETE FROM answers WHERE visit = ?", self._id)

    def clear_failed(self, only_unasked: bool) -> None:
        which = f"IN ({_UNASKED})" if only_unasked else "IS NOT NULL"
        self._store.run(f"DELETE FROM answers WHERE visit = ? AND fault {which}", self._id)

    def read(self, key: str) -> Entry | None:
        row = self._store.one(
            f"SELECT fault, reason, at, answers.status, {RESPONSE_COLUMNS} FROM answers LEFT JOIN"
            " pages ON pages.id = answers.page WHERE visit = ? AND request = ? AND NOT again",
            *(self._id, key),
        )
        if not row:
            return None
        page = StoredResponse(*row[4:]) if row[4] else None
        return Entry(page, row[0] and FetchFailure(row[0]), *row[1:4])

    def write(self, key: str, url: str, entry: Entry, dated: float | None) -> None:
        self._store.run(
            "INSERT OR REPLACE INTO answers (visit, request, url, page, fault, reason, at, status,"
            " dated) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            *(self._id, key, url, entry.page and entry.page.id, *entry[1:], dated),
        )

    def settle(self, ending: Ending, now: float) -> None:
        """Makes the responses the last good ones, unless they are rejected, and notes failures."""
        store, is_rejected = self._store, ending is Ending.REJECTED
        store.run("DELETE FROM answers WHERE visit = ? AND again", self._id)
        store.run(_NOTE_FAILURES, self._id, is_rejected, now)
        if not is_rejected:
            for statement in (_FORGET_FAILURES, _DROP_REMOVED, _KEEP_AS_LAST_GOOD):
                store.run(statement, self._id)

    def failing_since(self, key: str) -> float | None:
        query = "SELECT since FROM failures WHERE visit = ? AND request = ?"
        since: float | None = self._store.value(query, self._id, key)
        return since

    def cookies(self) -> str:
        return self._store.value("SELECT cookies FROM visits WHERE id = ?", self._id) or ""

    def save_cookies(self, cookies: str) -> None:
        self._store.run("UPDATE visits SET cookies = ? WHERE id = ?", cookies or None, self._id)


def last_journal(store: Database, name: str) -> LastJournal | None:
    row = store.one(f"SELECT {_JOURNAL_COLUMNS} FROM visits WHERE name = ?", name)
    return LastJournal(*row) if row else None


def next_due(store: Database, name: str) -> float:
    """A time in the past means the next run."""
    return float(store.value("SELECT serves_until FROM visits WHERE name = ?", name) or 0)


def ending_times(store: Database) -> dict[str, float]:
    """When each finished journal ended, by its name."""
    return dict(store.all("SELECT name, ended_at FROM visits WHERE ending IS NOT NULL"))


def failed_requests(
    store: Database, name: str, offset: int = 0, limit: int = -1
) -> list[tuple[str, str]]:
    """The URL and the reason of each failure in a journal."""
    return store.all(
        f"SELECT url, reason FROM visits CROSS JOIN answers ON visit = id WHERE name = ? AND fault"
        f" IN ({_FAILING}) AND url NOT LIKE '%/robots.txt' ORDER BY at LIMIT ?, ?",
        *(name, offset, limit),
    )


def fetch_again(store: Database, url: str) -> set[str]:
    """Has `url` downloaded whole, whatever the schedule. Gives the journals that hold it."""
    asked = "FROM answers WHERE url = ?"
    with store.transaction():
        store.run("UPDATE answers SET again = 1 WHERE url = ?", url)
        store.run("UPDATE pages SET etag = '', last_modified = '' WHERE url = ?", url)
        store.run(
            "UPDATE copies SET changed_at = confirmed_at"
            " WHERE page IN (SELECT id FROM pages WHERE url = ?)",
            url,
        )
    query = f"SELECT name FROM visits WHERE id IN (SELECT visit {asked})"
    return {name for (name,) in store.all(query, url)}


def obstacles_to_fetching(store: Database, url: str, names: Collection[str]) -> list[str]:
    """For each named journal that holds `url`, why fetch_again() is not done yet, or ""."""
    rows = store.all(
        f"SELECT name, CASE WHEN again THEN 'not reached yet' WHEN fault IN ({_OUTAGES})"
        " THEN reason ELSE '' END FROM answers JOIN visits ON visit = id WHERE url = ?",
        url,
    )
    return [obstacle for name, obstacle in rows if name in names]
