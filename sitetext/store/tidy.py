"""Purges what is no longer needed, and gives the space back."""

import time

from sitetext.base.clock import DAY
from sitetext.settings.declared import Settings
from sitetext.store import hosts, sites, texts
from sitetext.store.db import Store
from sitetext.store.policy import Ending

# ?1 is the moment KEEP_PAGES_DAYS ago, and ?2 lists the journals that are still needed.
_NEEDED = "SELECT id FROM visits WHERE instr(?2, ' ' || id || ' ')"
_EXPIRED = (
    f"DELETE FROM answers WHERE at <= ?1 AND visit IN (SELECT id FROM visits EXCEPT {_NEEDED})",
    # A rejected crawl's text comes from last good responses that its journal does not name.
    f"""DELETE FROM copies WHERE confirmed_at <= ?1
        AND coalesce(visit, 0) NOT IN ({_NEEDED} AND ending IS NOT '{Ending.DONE}'
            AND ending IS NOT '{Ending.CUT}')
        AND NOT EXISTS (SELECT 1 FROM answers WHERE visit IN ({_NEEDED})
            AND request = copies.request AND page IS NOT NULL)""",
    f"""DELETE FROM visits WHERE coalesce(ended_at, started_at) <= ?1 AND id NOT IN ({_NEEDED})
        AND NOT EXISTS (SELECT 1 FROM answers WHERE visit = visits.id)""",
)
_UNREACHABLE = (
    "DELETE FROM failures"
    " WHERE NOT EXISTS (SELECT 1 FROM copies WHERE request = failures.request)"
    " AND NOT EXISTS (SELECT 1 FROM answers"
    " WHERE visit = failures.visit AND request = failures.request)",
    "DELETE FROM pages WHERE id NOT IN (SELECT page FROM copies)"
    " AND id NOT IN (SELECT page FROM answers WHERE page IS NOT NULL)",
    "DELETE FROM bodies WHERE page NOT IN (SELECT id FROM pages)",
)
# Not visits.run_at: a schedule that is far ahead is due at once.
_TIMES = {
    "visits": ("started_at", "ended_at"),
    "answers": ("at",),
    "copies": ("confirmed_at", "changed_at", "links_changed_at"),
    "failures": ("since",),
    "suspects": ("at",),
}


def has_changed_much(store: Store) -> bool:
    """In this run, and beside its size: a purge then costs less than the changes did."""
    changes = store.value("SELECT total_changes()")
    return bool(changes and 20 * changes > store.value("SELECT count(*) FROM copies"))


def purge(store: Store, settings: Settings, job_names: set[str]) -> None:
    """What the config's sites and jobs still use stays, however old. The rest goes by its age."""
    now = time.time()
    cutoff = now - settings.keep_pages_days * DAY
    kept = {site.name for site in settings.crawled_sites if site.fetching.recheck_days}
    if settings.keep_pages_days:
        kept |= {site.name for site in settings.crawled_sites} | job_names
    journals = store.all("SELECT id, name, serves_until > ? FROM visits", now)
    needed = " ".join(str(number) for number, name, serves in journals if serves or name in kept)
    with store.transaction():
        sites.purge_sites(store, {site.name for site in settings.crawled_sites})
        store.run("DELETE FROM suspects WHERE at <= ?", cutoff)
        hosts.purge(store, now)
        for statement in _EXPIRED:
            store.run(statement, cutoff, f" {needed} ")
        for statement in _UNREACHABLE:
            store.run(statement)
        texts.purge_texts(store)


def bring_back_future_times(store: Store) -> None:
    """After the clock was set back, what seems to come from the future dates from now."""
    now = time.time()
    if not store.one("SELECT 1 FROM visits WHERE max(started_at, coalesce(ended_at, 0)) > ?", now):
        return
    with store.transaction():
        for table, columns in _TIMES.items():
            for column in columns:
                store.run(f"UPDATE {table} SET {column} = ?1 WHERE {column} > ?1", now)


def shrink(store: Store) -> None:
    store.make_room()
    if store.value("PRAGMA freelist_count"):
        store.give_back_space()
