"""records.sqlite. It cannot be rebuilt, so nothing in it is purged, and it is never set aside."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date

from sitetext.base.database import Damaged, Database, Row
from sitetext.jobs.job import JobError
from sitetext.loaders.places import DATABASE, place
from sitetext.settings.declared import Settings

BATCH_ROWS = 500


def day_of(moment: float) -> str:
    return date.fromtimestamp(moment).isoformat()


class Records(Database):
    """docs/loaders.md describes these tables for users."""

    SCHEMA = """
    CREATE TABLE items (
        id INTEGER PRIMARY KEY, loader TEXT, url TEXT,
        first_seen REAL, last_seen REAL, seen_in REAL, gone_at REAL,
        found TEXT, found_before TEXT, lacks TEXT, read_in REAL, rules TEXT,
        page INTEGER, page_digest TEXT,
        fetched_at REAL, tried_at REAL, failures INTEGER DEFAULT 0, problem TEXT,
        category TEXT, matched_by TEXT,
        UNIQUE (loader, url)
    );
    CREATE INDEX active_items ON items (loader, gone_at);
    CREATE TABLE starts (loader TEXT, request TEXT, PRIMARY KEY (loader, request)) WITHOUT ROWID;
    CREATE TABLE days (loader TEXT, day TEXT, PRIMARY KEY (loader, day)) WITHOUT ROWID;
    CREATE TABLE spells (item INTEGER, since TEXT, until TEXT, category TEXT);
    CREATE INDEX spells_of_item ON spells (item);
    CREATE VIEW daily_index AS
        SELECT day, loader, url, spells.category FROM days JOIN items USING (loader)
        JOIN spells ON item = id AND since <= day AND (until IS NULL OR day < until)
        WHERE spells.category IS NOT NULL;
    CREATE TABLE daily (
        loader TEXT, day TEXT, category TEXT, active INTEGER, new INTEGER, gone INTEGER,
        PRIMARY KEY (loader, day, category)
    ) WITHOUT ROWID;
    CREATE TABLE unknown (
        loader TEXT, field TEXT, parent TEXT, found TEXT, count INTEGER, suggestions TEXT,
        depth INTEGER, refused TEXT, catalogs TEXT
    )
    """

    def items(self, columns: str, condition: str, *values: object) -> Iterator[list[Row]]:
        """Batches of rows in the order of first sighting. Items may be changed between them."""
        ids = self.all(f"SELECT id FROM items WHERE {condition} ORDER BY id", *values)
        for start in range(0, len(ids), BATCH_ROWS):
            batch = ", ".join(str(item) for (item,) in ids[start : start + BATCH_ROWS])
            yield self.all(f"SELECT {columns} FROM items WHERE id IN ({batch}) ORDER BY id")


@contextmanager
def writing(settings: Settings) -> Iterator[Records]:
    path = place(settings, DATABASE)
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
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
