"""records.sqlite. It cannot be rebuilt, so nothing in it is purged, and it is never set aside."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date

from sitetext.base.database import Damaged, Database, Row
from sitetext.jobs.job import JobError
from sitetext.loaders.settings.declared import DATABASE, place
from sitetext.settings.declared import Settings


def day_of(moment: float) -> str:
    return date.fromtimestamp(moment).isoformat()


class Records(Database):
    """docs/loaders.md describes these tables for users."""

    SCHEMA = """
    CREATE TABLE items (  -- an advert; times are Unix times
        id INTEGER PRIMARY KEY, loader TEXT, url TEXT, first_seen REAL, last_seen REAL,
        seen_in REAL, gone_at REAL,  -- the attempt that last saw it listed; when it expired
        found TEXT,  -- JSON: the latest values that had every required field
        found_before TEXT,  -- what they were before an edit on the site, until it is matched
        lacks TEXT,  -- JSON: the required fields that its page lacks now
        read_in REAL, rules TEXT,  -- the attempt and the parser version that read it
        page INTEGER, page_digest TEXT, fetched_at REAL,  -- its page in the page store
        tried_at REAL, failures INTEGER DEFAULT 0, problem TEXT,  -- the last try to fetch it
        category TEXT, matched_by TEXT,  -- NULL with no record; a digest of what matched it
        UNIQUE (loader, url)
    );
    CREATE INDEX active_items ON items (loader, gone_at);
    -- A start, by its digest, that has had item links.
    CREATE TABLE starts (loader TEXT, request TEXT, PRIMARY KEY (loader, request)) WITHOUT ROWID;
    -- A day on which the listings were read.
    CREATE TABLE days (loader TEXT, day TEXT, PRIMARY KEY (loader, day)) WITHOUT ROWID;
    -- A ListingPeriod.
    CREATE TABLE spells (item INTEGER, since TEXT, until TEXT, category TEXT);
    CREATE INDEX spells_of_item ON spells (item);
    CREATE VIEW daily_index AS
        SELECT day, loader, url, spells.category FROM days JOIN items USING (loader)
        JOIN spells ON item = id AND since <= day AND (until IS NULL OR day < until)
        WHERE spells.category IS NOT NULL;
    CREATE TABLE daily (  -- a row of daily.csv, counted from spells
        loader TEXT, day TEXT, category TEXT, active INTEGER, new INTEGER, gone INTEGER,
        PRIMARY KEY (loader, day, category)
    ) WITHOUT ROWID;
    CREATE TABLE unknown (  -- a value that the catalogue lacks, and its count of items
        loader TEXT, field TEXT, parent TEXT, found TEXT, count INTEGER, suggestions TEXT,
        depth INTEGER, refused TEXT,  -- its level; a match for it that the catalogue lacks too
        catalogs TEXT  -- a digest of what the suggestions were made from
    )
    """


@contextmanager
def writing(settings: Settings) -> Iterator[Records]:
    path = place(settings, DATABASE)
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        # SQLite takes an empty file for a new database, and the run would replace the exports.
        if path.exists() and not path.stat().st_size and any(path.parent.glob("*.jsonl")):
            raise Damaged(path, "it is empty, though earlier runs have left results beside it")
        with closing(Records(path)) as records:
            yield records.open()
    except Damaged as damage:
        if damage.path != path:
            raise
        raise JobError(
            f"{damage}. It holds the history, so it is left as it is: restore it from a backup,"
            " or move it away to start anew."
        ) from None


def query(settings: Settings, sql: str, *values: object) -> list[Row]:
    """Never holds up a run, and gives no rows before the first one. May raise Damaged."""
    with closing(Records(place(settings, DATABASE))) as records:
        return records.all(sql, *values) if records.open_for_reading() else []
