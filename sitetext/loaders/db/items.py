"""The items: when they were listed, and what their cards and pages said."""

import json
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import starmap
from typing import NamedTuple

from sitetext.base.database import scratch_database
from sitetext.loaders.db.schema import Records, day_of
from sitetext.loaders.values import Found, Ranges, from_json, to_json

BATCH_ROWS = 500
_BEST_TWIN = "gone_at IS NOT NULL, found IS NULL, last_seen DESC, id"
_ADD_PERIOD = "INSERT INTO spells (item, since, category) VALUES (?, ?, ?)"


class Item(NamedTuple):
    """A row of `items`, whose columns the schema explains."""

    id: int
    url: str
    request: str | None
    first_seen: float
    last_seen: float
    seen_in: float
    gone_at: float | None
    found: str | None
    lacks: str | None
    card: str | None
    card_version: str | None
    parser_version: str | None
    page: int | None
    page_digest: str | None
    fetched_at: float | None
    tried_at: float | None
    failures: int
    problem: str | None
    is_stale: bool
    is_sold: bool
    is_edited: bool
    category: str | None
    matched_by: str | None
    history_from: str | None
    by_decision: bool | None
    alerts: str | None


class Link(NamedTuple):
    """What leads to an item: its URL, and as JSON the rest of its request, if there is any."""

    url: str
    request: str | None = None


class Card(NamedTuple):
    """What an item's card on a listing says."""

    found: Found
    ranges: Ranges
    has_matches: bool
    is_sold: bool


class Sighting(NamedTuple):
    """An item's link on a listing page."""

    link: Link
    card: Card | None
    at: float  # when the server gave the page, which for a resumed pass is not now


def _columns(names: Iterable[str], after: str = "") -> str:
    return ", ".join(("rules" if name == "parser_version" else name) + after for name in names)


_SELECT = f"SELECT {_columns(Item._fields)} FROM items"


class Sightings:
    """Those of one pass. They wait here, as identities are told from all of the links together."""

    def __init__(self) -> None:
        self._db = scratch_database(
            "CREATE TABLE seen (url, request, card, at); CREATE TABLE keyed (key, rank, seen)"
        )

    def close(self) -> None:
        self._db.close()

    def add(self, sightings: Iterable[Sighting]) -> None:
        rows = ((*link, card and to_json(card), at) for link, card, at in sightings)
        self._db.executemany("INSERT INTO seen (url, request, card, at) VALUES (?, ?, ?, ?)", rows)

    def __iter__(self) -> Iterator[Sighting]:
        rows = self._db.execute("SELECT url, request, card, at FROM seen ORDER BY rowid")
        return starmap(_sighting, rows)

    def of_items(self, key_of: Callable[[Link], str]) -> Iterator[tuple[str, Sighting]]:
        """One for each key: the first with the fullest card. A promoted one often says less."""
        keys = ((key_of(link), _rank(card), row) for row, (link, card, _) in enumerate(self, 1))
        self._db.executemany("INSERT INTO keyed (key, rank, seen) VALUES (?, ?, ?)", keys)
        best = "SELECT key, seen, max((rank << 32) - seen) FROM keyed GROUP BY key"
        rows = self._db.execute(
            f"SELECT key, url, request, card, at FROM ({best}) AS best"
            " JOIN seen ON seen.rowid = best.seen ORDER BY best.seen"
        )
        return ((key, _sighting(*row)) for key, *row in rows)


def _sighting(url: str, request: str | None, card: str | None, at: float) -> Sighting:
    return Sighting(Link(url, request), Card(*json.loads(card)) if card else None, at)


def _rank(card: Card | None) -> int:
    if not card:
        return 0
    return sum(value is not None or card.is_sold for value in card.found.values()) + card.is_sold


class Items:
    """One loader's items, during one attempt of its job."""

    def __init__(self, records: Records, loader: str, attempt: float) -> None:
        self.records, self.loader, self.attempt = records, loader, attempt

    def get(self, item: int) -> Item:
        return Item._make(self.records.all(f"{_SELECT} WHERE id = ?", item)[0])

    def find(self, key: str) -> Item | None:
        """Of twins, which an earlier rule of identity took for two, the one that stands."""
        sql = f"{_SELECT} WHERE loader = ? AND key = ? ORDER BY {_BEST_TWIN} LIMIT 1"
        row = self.records.one(sql, self.loader, key)
        return Item._make(row) if row else None

    def update(self, item: int, **columns: object) -> None:
        sql = f"UPDATE items SET {_columns(columns, ' = ?')} WHERE id = ?"
        self.records.run(sql, *columns.values(), item)

    def add(self, key: str, link: Link, at: float) -> int:
        item = self.records.insert(
            "INSERT INTO items (loader, key, url, request, first_seen, last_seen, seen_in)"
            " VALUES (?, ?, ?, ?, ?, ?, ?)",
            *(self.loader, key, *link, at, at, self.attempt),
        )
        self.records.run(_ADD_PERIOD, item, day_of(at), None)
        return item

    def relink(self, item: int, link: Link) -> None:
        """Unless a twin has that URL."""
        sql = "UPDATE OR IGNORE items SET url = ?, request = ? WHERE id = ?"
        self.records.run(sql, *link, item)

    def rekey(self, key_of: Callable[[Link], str]) -> None:
        """Twins are not merged, so a slip in `item_id` can be mended: all but one of them go."""
        for batch in self._batches("1"):
            keys = [(key_of(Link(item.url, item.request)), item.id) for item in batch]
            self.records.run_many("UPDATE items SET key = ? WHERE id = ?", keys)
        active = "FROM items WHERE loader = ? AND gone_at IS NULL"
        sql = f"SELECT key {active} GROUP BY key HAVING count(*) > 1"
        for (key,) in self.records.all(sql, self.loader):
            twins = f"SELECT id FROM items WHERE loader = ? AND key = ? ORDER BY {_BEST_TWIN}"
            for (item,) in self.records.all(twins, self.loader, key)[1:]:
                self._end(time.time(), "id = ?", item)

    def bring_back(self, item: Item, day: str) -> None:
        """An item that is back on the day it went has never been away."""
        self.update(item.id, gone_at=None, is_sold=None, matched_by=None)
        last, until = self.records.all(
            "SELECT rowid, until FROM spells WHERE item = ? ORDER BY rowid DESC LIMIT 1", item.id
        )[0]
        if day <= until:
            self.records.run("UPDATE spells SET until = NULL WHERE rowid = ?", last)
        else:
            self.records.run(_ADD_PERIOD, item.id, day, item.category)

    def expire(self, seen_before: float, at: float) -> None:
        self._end(at, "seen_in != ? AND last_seen < ?", self.attempt, seen_before)

    def sell(self, item: int, at: float) -> None:
        self._end(at, "id = ?", item)
        self.update(item, is_sold=True)

    def take_back_losses(self, item: Item) -> None:
        """Of this attempt. The card of a sold item may say "sold" where its price was."""
        lost = "FROM changes WHERE item = ? AND at >= ? AND new = 'null'"
        if rows := self.records.all(f"SELECT field, old {lost}", item.id, self.attempt):
            found = from_json(item.found) | {name: json.loads(old) for name, old in rows}
            with self.records.transaction():
                self.update(item.id, found=to_json(found))
                self.records.run(f"DELETE {lost}", item.id, self.attempt)

    def add_changes(self, item: int, at: float, old: Found, new: Found) -> None:
        if names := [name for name in new if name in old and old[name] != new[name]]:
            day = self.records.last_day(self.loader)
            self.records.run_many(
                "INSERT INTO changes (item, at, day, field, old, new) VALUES (?, ?, ?, ?, ?, ?)",
                [(item, at, day, name, to_json(old[name]), to_json(new[name])) for name in names],
            )
            self.update(item, is_edited=True)

    def add_day(self, day: str, is_complete: bool) -> None:
        add = "INSERT OR IGNORE INTO days (loader, day, is_complete) VALUES (?, ?, 0)"
        self.records.run(add, self.loader, day)
        mark = "UPDATE days SET is_complete = 1 WHERE loader = ? AND day = ? AND ?"
        self.records.run(mark, self.loader, day, is_complete)

    def is_still_starting(self) -> bool:
        """No pass has been complete yet, and this is the first day or the second."""
        sql = "SELECT count(*) <= 2 AND NOT max(is_complete) FROM days WHERE loader = ?"
        return bool(self.records.value(sql, self.loader))

    def start_had_links(self, start: str) -> bool:
        sql = "SELECT 1 FROM starts WHERE loader = ? AND request = ?"
        return bool(self.records.one(sql, self.loader, start))

    def note_start(self, start: str) -> None:
        sql = "INSERT OR IGNORE INTO starts (loader, request) VALUES (?, ?)"
        self.records.run(sql, self.loader, start)

    def earlier_links(self) -> Iterator[Link]:
        """Those of the last pass that saw any."""
        last = "(SELECT max(seen_in) FROM items WHERE loader = ?1)"
        for batch in self._batches(f"seen_in = {last}"):
            yield from (Link(item.url, item.request) for item in batch)

    def outdated(self, parser_version: str) -> Iterator[list[Item]]:
        return self._batches("page IS NOT NULL AND rules != ?", parser_version)

    def listed_and_untried(self) -> Iterator[list[Item]]:
        untried = "seen_in = ? AND NOT coalesce(tried_at BETWEEN ? AND ?, 0)"
        return self._batches(untried, self.attempt, self.attempt, time.time())

    def to_index(self, inputs: str) -> Iterator[list[Item]]:
        """An item that is gone is matched again only when `inputs`, a fingerprint, changes."""
        wanted = "found IS NOT NULL AND (gone_at IS NULL OR matched_by IS NOT ?)"
        return self._batches(wanted, inputs)

    def count_active(self) -> int:
        return self._count("gone_at IS NULL")

    def count_unseen(self) -> int:
        """Active, and missed by this attempt's pass."""
        return self._count("gone_at IS NULL AND seen_in != ?", self.attempt)

    def count_tried(self) -> int:
        return self._count("tried_at >= ?", self.attempt)

    def count_fetched(self) -> int:
        return self._count("tried_at >= ? AND problem IS NULL AND gone_at IS NULL", self.attempt)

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

    def _end(self, at: float, condition: str, *values: object) -> None:
        going = f"loader = ? AND gone_at IS NULL AND {condition}"
        with self.records.transaction():
            self.records.run(
                "UPDATE spells SET until = max(since, ?)"
                f" WHERE until IS NULL AND item IN (SELECT id FROM items WHERE {going})",
                *(self.records.last_day(self.loader), self.loader, *values),
            )
            sql = f"UPDATE items SET gone_at = ?, matched_by = NULL WHERE {going}"
            self.records.run(sql, at, self.loader, *values)

    def _count(self, condition: str, *values: object) -> int:
        sql = f"SELECT count(*) FROM items WHERE loader = ? AND {condition}"
        return int(self.records.value(sql, self.loader, *values))

    def _batches(self, condition: str, *values: object) -> Iterator[list[Item]]:
        """In the order of first sighting. Items may be changed between batches."""
        sql = f"SELECT id FROM items WHERE loader = ? AND {condition} ORDER BY id"
        ids = self.records.all(sql, self.loader, *values)
        for start in range(0, len(ids), BATCH_ROWS):
            batch = ", ".join(str(item) for (item,) in ids[start : start + BATCH_ROWS])
            rows = self.records.all(f"{_SELECT} WHERE id IN ({batch}) ORDER BY id")
            yield list(map(Item._make, rows))
