"""Purges what is no longer needed, and gives the space back."""

import time

from sitetext.base.clock import DAY
from sitetext.store.db import Store

_SERVED = "SELECT id FROM visits WHERE serves_until > ?"
_EXPIRED = (
    f"DELETE FROM answers WHERE at <= ? AND visit NOT IN ({_SERVED})",
    "DELETE FROM copies WHERE confirmed_at <= ? AND request NOT IN"
    f" (SELECT request FROM answers WHERE visit IN ({_SERVED}))",
)
_UNREACHABLE = (
    "DELETE FROM pages WHERE id NOT IN (SELECT page FROM copies)"
    " AND id NOT IN (SELECT page FROM answers WHERE page IS NOT NULL)",
    "DELETE FROM bodies WHERE page NOT IN (SELECT id FROM pages)",
    "DELETE FROM texts WHERE page NOT IN (SELECT id FROM pages)",
    # Texts under outdated rules; the latest stays, as the body may be gone.
    "DELETE FROM texts WHERE rowid IN (SELECT rowid FROM texts EXCEPT"
    " SELECT max(rowid) FROM texts GROUP BY page EXCEPT"
    " SELECT texts.rowid FROM outcomes JOIN texts USING (page, rules))",
)


def purge(store: Store, keep_days: float, site_names: set[str]) -> None:
    now = time.time()
    cutoff = now - keep_days * DAY
    with store.transaction():
        for (name,) in store.all("SELECT name FROM sites"):
            last_seen = store.value("SELECT ended_at FROM visits WHERE name = ?", name) or 0
            if name not in site_names and last_seen <= cutoff:
                store.run("DELETE FROM sites WHERE name = ?", name)
                store.run("DELETE FROM outcomes WHERE site = ?", name)
        store.run("DELETE FROM suspects WHERE at <= ?", cutoff)
        for statement in _EXPIRED:
            store.run(statement, cutoff, now)
        for statement in _UNREACHABLE:
            store.run(statement)


def shrink(store: Store) -> None:
    store.make_room()
    store.give_back_space()
