"""Matches a loader's items: gives their records, and updates the index and the unknown values."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cache
from typing import NamedTuple

from sitetext.base.clock import Clock
from sitetext.loaders import daily
from sitetext.loaders.catalog import Catalog
from sitetext.loaders.declared import Loader
from sitetext.loaders.matches import Key, value_key
from sitetext.loaders.matching import Matcher, Settled, Unknown
from sitetext.loaders.schema import Records
from sitetext.loaders.suggest import Suggester


class _Item(NamedTuple):
    id: int
    url: str
    first_seen: float
    last_seen: float
    gone_at: float | None
    found: str
    found_before: str | None  # what it was before an edit on the site, until it is matched
    lacks: str | None
    category: str | None


def _moment(at: float) -> str:
    return datetime.fromtimestamp(at).astimezone().isoformat(timespec="seconds")


class Classifier:
    def __init__(self, loader: Loader, records: Records, matcher: Matcher, clock: Clock) -> None:
        self.count = self.held = 0
        self._loader, self._records, self._matcher, self._clock = loader, records, matcher, clock
        self._unknown: dict[Key, Unknown] = {}
        self._counts: Counter[Key] = Counter()
        self._day = records.value("SELECT max(day) FROM days WHERE loader = ?", loader.name)

    def active_records(self, inputs: str) -> Iterator[dict[str, object]]:
        """An item that is gone is matched again only when `inputs`, a fingerprint, changes."""
        wanted = "loader = ? AND found IS NOT NULL AND (gone_at IS NULL OR matched_by IS NOT ?)"
        for batch in self._records.items(
            ", ".join(_Item._fields), wanted, self._loader.name, inputs
        ):
            with self._records.transaction():
                records = [self._classify(_Item._make(row), inputs) for row in batch]
            yield from filter(None, records)
            self._clock.rest()
        daily.recount(self._records, self._loader.name)

    def save_unknown(self, catalogs: Sequence[Catalog], version: str) -> None:
        """Suggestions are costly, so they are kept while the catalogues' `version` lasts."""
        name, records = self._loader.name, self._records
        query = (
            "SELECT field, parent, found, suggestions FROM unknown WHERE loader=? AND catalogs=?"
        )
        kept = {row[:3]: row[3] for row in records.all(query, name, version)}
        holder = {level: catalog for catalog in catalogs for level in catalog.levels}
        suggester = cache(
            lambda level, parent: Suggester(holder[level].children(level, parent).values())
        )
        rows = []
        for key, (level, parent, found, depth, refused) in self._unknown.items():
            if (hints := kept.get((level, parent, found))) is None:
                hints = "\n".join(suggester(level, parent).suggest(found))
                self._clock.rest()
            count = self._counts[key]
            rows.append((name, level, parent, found, count, hints, depth, refused, version))
        with records.transaction():
            records.run("DELETE FROM unknown WHERE loader = ?", name)
            records.run_many("INSERT INTO unknown VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)

    def _classify(self, item: _Item, inputs: str) -> dict[str, object] | None:
        found = json.loads(item.found)
        settled = self._matcher.settle(found)
        if item.gone_at is not None:
            self._index_gone(item, found, settled)
            self._records.run("UPDATE items SET matched_by = ? WHERE id = ?", inputs, item.id)
            return None
        lacks = item.lacks or any(found.get(name) is None for name in self._loader.required)
        category = None if lacks else self._matcher.category_of(settled)
        if category != item.category or item.found_before:
            self._index_active(item, category, is_edit=bool(lacks or item.found_before))
        if not lacks:
            self._note_unknown(settled)
        if category is None:
            return None
        self.count += 1
        seen = {"first_seen": _moment(item.first_seen), "last_seen": _moment(item.last_seen)}
        return {"url": item.url} | settled.values | seen

    def _note_unknown(self, settled: Settled) -> None:
        self.held += settled.is_held and not settled.is_rejected
        for unknown in settled.unknown:
            key = value_key(self._loader.name, unknown.field, unknown.parent, unknown.found)
            self._unknown.setdefault(key, unknown)
            self._counts[key] += 1

    def _index_gone(self, item: _Item, found: dict[str, object], settled: Settled) -> None:
        """History is not lost to a shorter catalogue, or to a field that is newer than the item."""
        category, column = self._matcher.category_of(settled), self._matcher.category
        if item.category is not None and not settled.is_rejected:
            if category is None or (not category and column and column not in found):
                return
        elif item.lacks:
            return
        if category != item.category:
            spells = daily.read_spells(self._records, item.id)
            self._write(item, category, daily.relabelled(spells, item.category, category))

    def _index_active(self, item: _Item, category: str | None, is_edit: bool) -> None:
        spells = daily.read_spells(self._records, item.id)
        if is_edit and item.category is not None:
            before = self._matcher.settle(json.loads(item.found_before or item.found))
            if (earlier := self._matcher.category_of(before)) is not None:
                spells = daily.relabelled(spells, item.category, earlier)
            self._write(item, category, daily.moved(spells, category, self._day))
        else:
            self._write(item, category, daily.relabelled(spells, item.category, category))

    def _write(self, item: _Item, category: str | None, spells: list[daily.Spell]) -> None:
        daily.write_spells(self._records, item.id, spells)
        query = "UPDATE items SET category = ?, found_before = NULL WHERE id = ?"
        self._records.run(query, category, item.id)
