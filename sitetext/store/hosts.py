"""Waits that outlast a run: a long Retry-After, or a long Crawl-delay."""

import time

from sitetext.base.clock import DAY, is_within
from sitetext.base.database import Database
from sitetext.fetch.messages import FetchError, Wait, long_wait

LONGEST_SECONDS = 7 * DAY

TABLES = """
CREATE TABLE hosts (  -- one that must not be asked yet
    origin TEXT PRIMARY KEY,  -- its scheme, name and port
    since REAL,
    seconds REAL,
    asked_by TEXT  -- the response or the rule, in words
) WITHOUT ROWID;
"""
TO_FORMAT_2 = TABLES


def remember_wait(store: Database, origin: str, wait: Wait) -> None:
    query = "INSERT OR REPLACE INTO hosts (origin, since, seconds, asked_by) VALUES (?, ?, ?, ?)"
    store.run(query, origin, time.time(), min(wait.seconds, LONGEST_SECONDS), wait.asked_by)


def pending_wait(store: Database, origin: str) -> FetchError | None:
    """The failure to give in place of a request, while the host's wait lasts."""
    row = store.one("SELECT since, seconds, asked_by FROM hosts WHERE origin = ?", origin)
    if row and is_within(row[1], row[0], time.time()):
        return long_wait(Wait(row[2], row[1]))
    return None


def purge(store: Database, now: float) -> None:
    store.run("DELETE FROM hosts WHERE abs(? - since) >= seconds", now)
