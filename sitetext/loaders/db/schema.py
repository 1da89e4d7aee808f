"""records.sqlite. It cannot be rebuilt, so nothing in it is purged, and it is never set aside."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date
from typing import NamedTuple

from sitetext.base.database import Damaged, Database, Row
from sitetext.jobs.job import JobError
from sitetext.loaders.settings.declared import DATABASE, place
from sitetext.settings.declared import Settings

# Times are Unix times, and days YYYY-MM-DD. An attempt is one try of a loader's job.
_FORMAT_1 = """
CREATE TABLE items (                 -- an advert
    id INTEGER PRIMARY KEY, loader TEXT,
    url TEXT,                        -- its latest link
    first_seen REAL, last_seen REAL,
    seen_in REAL,                    -- the attempt that last saw it listed
    gone_at REAL,
    found TEXT,                      -- JSON: the latest values that had every required field
    found_before TEXT,               -- NULL since format 2, which has `changes`
    lacks TEXT,                      -- JSON: the required fields that it lacks now
    read_in REAL, rules TEXT,        -- the attempt and the parser version that read its page
    page INTEGER, page_digest TEXT,  -- that page in the page store
    fetched_at REAL,                 -- when the site last confirmed the values
    tried_at REAL, failures INTEGER DEFAULT 0, problem TEXT,  -- the last tries to fetch it
    category TEXT,                   -- NULL while it gives no record
    matched_by TEXT,                 -- a digest of what indexed it; NULL when that is to be redone
    UNIQUE (loader, url)
);
CREATE INDEX active_items ON items (loader, gone_at);
CREATE TABLE starts (                -- a start that has had item links
    loader TEXT, request TEXT,       -- a digest
    PRIMARY KEY (loader, request)
) WITHOUT ROWID;
CREATE TABLE days (                  -- a day on which the listings were read
    loader TEXT, day TEXT, PRIMARY KEY (loader, day)
) WITHOUT ROWID;
CREATE TABLE spells (                -- the days for which an item was listed under one category
    item INTEGER, since TEXT,
    until TEXT,                      -- the first day without it
    category TEXT
);
CREATE INDEX spells_of_item ON spells (item);
CREATE VIEW daily_index AS
    SELECT day, loader, url, spells.category FROM days JOIN items USING (loader)
    JOIN spells ON item = id AND since <= day AND (until IS NULL OR day < until)
    WHERE spells.category IS NOT NULL;
CREATE TABLE daily (                 -- counted from spells
    loader TEXT, day TEXT, category TEXT, active INTEGER, new INTEGER, gone INTEGER,
    PRIMARY KEY (loader, day, category)
) WITHOUT ROWID;
CREATE TABLE unknown (               -- a value that the catalogue lacks, decided or not
    loader TEXT, field TEXT, parent TEXT, found TEXT,
    count INTEGER,                   -- of items
    suggestions TEXT,                -- one a line, best first
    depth INTEGER,                   -- its level in the catalogue
    refused TEXT,                    -- a match for it that the catalogue lacks as well
    catalogs TEXT                    -- a digest of what the suggestions were made from
);
"""
_FORMAT_2 = """
ALTER TABLE items ADD key TEXT;           -- its identity: what all of its links have in common
ALTER TABLE items ADD request TEXT;       -- JSON: the body and cookies that its link needs
ALTER TABLE items ADD card TEXT;          -- JSON: the values on its card
ALTER TABLE items ADD card_version TEXT;  -- the parser version that read them
ALTER TABLE items ADD is_stale INTEGER;   -- its card has changed since its page was fetched
ALTER TABLE items ADD is_sold INTEGER;    -- its page says that it is gone, whatever the listings do
ALTER TABLE items ADD is_edited INTEGER;  -- it has changes that the alerts have not seen
ALTER TABLE items ADD history_from TEXT;  -- its spells before this day are older than `changes`
ALTER TABLE items ADD unmatched TEXT;     -- JSON: its catalogue fields, if any value is unknown
ALTER TABLE items ADD by_decision INTEGER;  -- its record rests on a moderator's decision
ALTER TABLE items ADD alerts TEXT;        -- JSON: the alerts that hold; NULL until it is indexed
CREATE INDEX items_by_key ON items (loader, key);
ALTER TABLE days ADD is_complete INTEGER DEFAULT 1;  -- some pass of that day was
ALTER TABLE unknown ADD is_strong INTEGER;  -- its first suggestion is nearly certain
CREATE TABLE loaders (               -- what a loader has learnt: a LoaderState
    name TEXT PRIMARY KEY,
    keyed_by TEXT,                   -- a digest of the rule that made the items' keys
    passing TEXT,                    -- JSON: the parameters that are no part of an identity
    starts TEXT,                     -- a digest of the starts that the next two are about
    usual_pages INTEGER,             -- of the last complete pass
    short_since REAL,                -- since when passes have had under half as many
    first_pass_at REAL,              -- what was listed by then is no news
    medians_from TEXT,               -- daily_prices is right before this day
    unknown_by TEXT                  -- a digest of the catalogues and decisions behind `unknown`
);
CREATE TABLE changes (               -- an edit of one field on the site
    item INTEGER, at REAL,
    day TEXT,                        -- the day of the index from which it counts
    field TEXT, old TEXT, new TEXT   -- each value as JSON
);
CREATE INDEX changes_of_item ON changes (item);
CREATE INDEX changes_by_day ON changes (day);
CREATE TABLE prices (                -- a part of a spell with one price
    item INTEGER, since TEXT, until TEXT, category TEXT,
    currency TEXT,                   -- '' if it is not known
    price REAL
);
CREATE INDEX prices_of_item ON prices (item);
CREATE TABLE daily_prices (          -- counted from prices
    loader TEXT, day TEXT,
    category TEXT,                   -- NULL for all categories together
    currency TEXT, median REAL, count INTEGER
);
CREATE INDEX daily_prices_by_day ON daily_prices (loader, day);
CREATE INDEX daily_prices_by_category ON daily_prices (loader, category, day);
CREATE TABLE alerts (                -- an alert that turned true for an item
    item INTEGER, at REAL, name TEXT,
    to_mail INTEGER                  -- 1 until it has been mailed
);
CREATE TABLE unmatched (             -- items.unmatched, counted
    loader TEXT, found TEXT, count INTEGER
);
"""
# Format 1 kept no old values, so an item's earlier categories can only be left as they are. That
# goes for an edit which a killed run had read and not yet indexed, too.
_FILL_FORMAT_2 = """
INSERT INTO loaders (name, first_pass_at) SELECT DISTINCT loader, 0 FROM days;
UPDATE items SET alerts = '[]' WHERE found IS NOT NULL;
UPDATE items SET history_from = (
    SELECT max(until) FROM spells WHERE item = id AND spells.category != items.category
);
UPDATE items SET history_from = (SELECT max(day) FROM days WHERE days.loader = items.loader)
    WHERE found_before != found AND category IS NOT NULL;
UPDATE items SET history_from = (
    SELECT max(since) FROM spells WHERE item = id AND spells.category IS NOT NULL
) WHERE category IS NULL AND lacks IS NOT NULL
    AND (SELECT count(DISTINCT spells.category) FROM spells WHERE item = id) > 1;
UPDATE items SET found_before = NULL WHERE found_before IS NOT NULL;
"""


def day_of(moment: float) -> str:
    return date.fromtimestamp(moment).isoformat()


class LoaderState(NamedTuple):
    """A row of `loaders`."""

    keyed_by: str | None = None
    passing: str | None = None
    starts: str | None = None
    usual_pages: int | None = None
    short_since: float | None = None
    first_pass_at: float | None = None
    medians_from: str | None = None
    unknown_by: str | None = None


SELECT_STATE = f"SELECT {', '.join(LoaderState._fields)} FROM loaders WHERE name = ?"


class Records(Database):
    """The loaders' database. docs/loaders.md describes its tables for users."""

    SCHEMA = _FORMAT_1 + _FORMAT_2
    MIGRATIONS = (_FORMAT_2 + _FILL_FORMAT_2,)

    def state(self, loader: str) -> LoaderState:
        return LoaderState(*self.one(SELECT_STATE, loader) or ())

    def set_state(self, loader: str, **columns: object) -> None:
        with self.transaction():
            self.run("INSERT OR IGNORE INTO loaders (name) VALUES (?)", loader)
            names = ", ".join(f"{name} = ?" for name in columns)
            self.run(f"UPDATE loaders SET {names} WHERE name = ?", *columns.values(), loader)

    def last_day(self, loader: str) -> str:
        """On which its listings were read, or ""."""
        return str(self.value("SELECT max(day) FROM days WHERE loader = ?", loader) or "")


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
