"""The items: when they were listed, and what their pages said."""

import json
import time
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sitetext.base.clock import DAY
from sitetext.loaders.db.schema import Records, day_of
from sitetext.loaders.settings.declared import Loader

BATCH_ROWS = 500
_ADD_DAY = "INSERT OR IGNORE INTO days (loader, day) VALUES (?, ?)"
_ADD_START = "INSERT OR IGNORE INTO starts (loader, request) VALUES (?, ?)"
_ADD_PERIOD = "INSERT INTO spells (item, since, category) VALUES (?, ?, ?)"


class Item(NamedTuple):
    """A row of `items`, whose columns the schema explains."""

    id: int
    url: str
    first_seen: float
    last_seen: float
    gone_at: float | None
    found: str | None
    found_before: str | None
    lacks: str | None
    parser_version: str | None
    page: int | None
    page_digest: str | None
    fetched_at: float | None
    tried_at: float | None
    failures: int
    problem: str | None
    category: str | None


_SELECT = f"SELECT {', '.join(Item._fields).replace('parser_version', 'rules')} FROM items"


class Items:
    """One loader's items, during one attempt of its job."""

    def __init__(self, records: Records, loader: str, attempt: float) -> None:
        self.records, self.loader, self.attempt = records, loader, attempt

    def get(self, item: int) -> Item:
        return Item(*self.records.all(f"{_SELECT} WHERE id = ?", item)[0])

    def update(self, item: int, **columns: object) -> None:
        names = ", ".join(f"{name} = ?" for name in columns).replace("parser_version", "rules")
        self.records.run(f"UPDATE items SET {names} WHERE id = ?", *columns.values(), item)

    def outdated(self, parser_version: str) -> Iterator[list[Item]]:
        return self._batches("page IS NOT NULL AND rules != ?", parser_version)

    def untried(self) -> Iterator[list[Item]]:
        untried = "gone_at IS NULL AND NOT coalesce(tried_at BETWEEN ? AND ?, 0)"
        return self._batches(untried, self.attempt, time.time())

    def to_match(self, inputs: str) -> Iterator[list[Item]]:
        """An item that is gone is matched again only when `inputs`, a fingerprint, changes."""
        wanted = "found IS NOT NULL AND (gone_at IS NULL OR matched_by IS NOT ?)"
        return self._batches(wanted, inputs)

    def count_active(self) -> int:
        return self._count("gone_at IS NULL")

    def count_tried(self) -> int:
        return self._count("tried_at >= ?", self.attempt)

    def count_read(self) -> int:
        return self._count("rules IS NOT NULL")

    def lacking(self, latest: int | None) -> tuple[int, list[tuple[list[str], str]]]:
        """Of the `latest` or all active items read: their number, and who lacks which fields."""
        read = "FROM items WHERE loader = ? AND gone_at IS NULL AND read_in >= ?"
        oldest = f"SELECT read_in {read} ORDER BY read_in DESC LIMIT 1 OFFSET ?"
        since = (latest and self.records.value(oldest, self.loader, 0, latest - 1)) or 0
        total = self.records.value(f"SELECT count(*) {read}", self.loader, since)
        rows = self.records.all(f"SELECT lacks, url {read} AND lacks NOT NULL", self.loader, since)
        return total, [(json.loads(lacks), url) for lacks, url in rows]

    def _count(self, condition: str, *values: object) -> int:
        query = f"SELECT count(*) FROM items WHERE loader = ? AND {condition}"
        return int(self.records.value(query, self.loader, *values))

    def _batches(self, condition: str, *values: object) -> Iterator[list[Item]]:
        """In the order of first sighting. Items may be changed between batches."""
        query = f"SELECT id FROM items WHERE loader = ? AND {condition} ORDER BY id"
        ids = self.records.all(query, self.loader, *values)
        for start in range(0, len(ids), BATCH_ROWS):
            batch = ", ".join(str(item) for (item,) in ids[start : start + BATCH_ROWS])
            yield [
                Item(*r) for r in self.records.all(f"{_SELECT} WHERE id IN ({batch}) ORDER BY id")
            ]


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
            records.run(_ADD_DAY, self._loader.name, day_of(at))
            for url in urls:
                self._sight(url, at)

    def had_links(self, start: str) -> bool:
        query = "SELECT 1 FROM starts WHERE loader = ? AND request = ?"
        return bool(self._records.one(query, self._loader.name, start))

    def note_links(self, start: str) -> None:
        self._records.run(_ADD_START, self._loader.name, start)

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
        records.run(_ADD_PERIOD, item, day_of(at), None)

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
            records.run(_ADD_PERIOD, item, day, category)
