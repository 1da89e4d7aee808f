"""Writes down when items were listed, and when they went."""

from collections.abc import Iterable

from sitetext.base.clock import DAY
from sitetext.loaders.declared import Loader
from sitetext.loaders.schema import Records, day_of


class Sightings:
    """One pass over a loader's listings. Going over the same pages again changes nothing."""

    def __init__(self, records: Records, loader: Loader, attempt: float) -> None:
        self._records, self._loader, self._attempt = records, loader, attempt
        self._moments: list[float] = []

    def add_page(self, urls: Iterable[str], at: float) -> None:
        """`at` is when the server gave the page, which for a resumed pass is not now."""
        self._moments.append(at)
        records = self._records
        with records.transaction():
            records.run("INSERT OR IGNORE INTO days VALUES (?, ?)", self._loader.name, day_of(at))
            for url in urls:
                self._sight(url, at)

    def had_links(self, start: str) -> bool:
        query = "SELECT 1 FROM starts WHERE loader = ? AND request = ?"
        return bool(self._records.one(query, self._loader.name, start))

    def note_links(self, start: str) -> None:
        self._records.run("INSERT OR IGNORE INTO starts VALUES (?, ?)", self._loader.name, start)

    def expire(self) -> None:
        """For a complete pass only."""
        began, ended = min(self._moments), max(self._moments)
        allowed = self._loader.expire_days * DAY
        missing = "loader = ? AND gone_at IS NULL AND seen_in != ? AND (? OR last_seen < ?)"
        values = (self._loader.name, self._attempt, not allowed, began - allowed)
        with self._records.transaction():
            self._records.run(
                "UPDATE spells SET until = max(since, ?)"
                f" WHERE until IS NULL AND item IN (SELECT id FROM items WHERE {missing})",
                day_of(ended),
                *values,
            )
            self._records.run(f"UPDATE items SET gone_at = ? WHERE {missing}", ended, *values)

    def _sight(self, url: str, at: float) -> None:
        records, name = self._records, self._loader.name
        query = "SELECT id, gone_at, category FROM items WHERE loader = ? AND url = ?"
        if known := records.one(query, name, url):
            item, gone_at, category = known
            records.run(
                "UPDATE items SET last_seen = max(last_seen, ?), seen_in = ? WHERE id = ?",
                *(at, self._attempt, item),
            )
            if gone_at is not None:
                self._bring_back(item, category, day_of(at))
            return
        item = records.insert(
            "INSERT INTO items (loader, url, first_seen, last_seen, seen_in) VALUES (?,?,?,?,?)",
            *(name, url, at, at, self._attempt),
        )
        records.run("INSERT INTO spells VALUES (?, ?, NULL, NULL)", item, day_of(at))

    def _bring_back(self, item: int, category: str | None, day: str) -> None:
        """An item that is back on the day it went has never been away."""
        records = self._records
        records.run("UPDATE items SET gone_at = NULL, matched_by = NULL WHERE id = ?", item)
        last, until = records.all(
            "SELECT rowid, until FROM spells WHERE item = ? ORDER BY rowid DESC LIMIT 1", item
        )[0]
        if day <= until:
            records.run("UPDATE spells SET until = NULL WHERE rowid = ?", last)
        else:
            records.run("INSERT INTO spells VALUES (?, ?, NULL, ?)", item, day, category)
