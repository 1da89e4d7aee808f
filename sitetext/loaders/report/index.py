"""Matches a loader's items: gives their records, and updates the index and the unknown values."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cache

from sitetext.base.clock import Clock
from sitetext.loaders.db import history
from sitetext.loaders.db.history import ListingPeriod
from sitetext.loaders.db.items import Item, Items
from sitetext.loaders.match.catalog import Catalog
from sitetext.loaders.match.decisions import Key, value_key
from sitetext.loaders.match.matcher import Matcher, Settled, Unknown
from sitetext.loaders.match.suggest import Suggester
from sitetext.loaders.settings.declared import Loader


def relabelled(
    periods: list[ListingPeriod], old: str | None, new: str | None
) -> list[ListingPeriod]:
    """A decision or a mended rule says what the item always was, so it changes the past too."""
    merged: list[ListingPeriod] = []
    for period in periods:
        period = period._replace(category=new) if period.category == old else period
        if merged and (merged[-1].until, merged[-1].category) == (period.since, period.category):
            period = period._replace(since=merged.pop().since)
        merged.append(period)
    return merged


def moved(periods: list[ListingPeriod], category: str | None, day: str) -> list[ListingPeriod]:
    """An edit on the site changes the item from that day on."""
    *past, last = periods
    if last.since < day:
        past.append(last._replace(until=day))
    return relabelled(
        [*past, ListingPeriod(max(last.since, day), None, category)], category, category
    )


def _moment(at: float) -> str:
    return datetime.fromtimestamp(at).astimezone().isoformat(timespec="seconds")


class Indexer:
    """Matches one loader's items, and keeps the daily index in step with them."""

    def __init__(self, loader: Loader, items: Items, matcher: Matcher, clock: Clock) -> None:
        self.count = self.held = 0
        self._loader, self._items, self._matcher, self._clock = loader, items, matcher, clock
        self._records = items.records
        self._unknown: dict[Key, Unknown] = {}
        self._counts: Counter[Key] = Counter()
        self._day = history.last_day(items.records, loader.name)

    def active_records(self, inputs: str) -> Iterator[dict[str, object]]:
        for batch in self._items.to_match(inputs):
            with self._records.transaction():
                records = [self._classify(item, inputs) for item in batch]
            yield from filter(None, records)
            self._clock.rest()
        history.recount(self._records, self._loader.name)

    def save_unknown(self, catalogs: Sequence[Catalog], version: str) -> None:
        """Suggestions are costly, so they are kept while the catalogues' `version` lasts."""
        name, records = self._loader.name, self._records
        kept = history.kept_suggestions(records, name, version)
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
        history.replace_unknown(records, name, rows)

    def _classify(self, item: Item, inputs: str) -> dict[str, object] | None:
        found = json.loads(item.found or "{}")
        settled = self._matcher.settle(found)
        if item.gone_at is not None:
            self._index_gone(item, found, settled)
            self._items.update(item.id, matched_by=inputs)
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

    def _index_gone(self, item: Item, found: dict[str, object], settled: Settled) -> None:
        """History is not lost to a shorter catalogue, or to a field that is newer than the item."""
        category, column = self._matcher.category_of(settled), self._matcher.category
        if item.category is not None and not settled.is_rejected:
            if category is None or (not category and column and column not in found):
                return
        elif item.lacks:
            return
        if category != item.category:
            periods = history.read_periods(self._records, item.id)
            self._write(item, category, relabelled(periods, item.category, category))

    def _index_active(self, item: Item, category: str | None, is_edit: bool) -> None:
        periods = history.read_periods(self._records, item.id)
        if is_edit and item.category is not None:
            before = self._matcher.settle(json.loads(item.found_before or item.found or "{}"))
            if (earlier := self._matcher.category_of(before)) is not None:
                periods = relabelled(periods, item.category, earlier)
            self._write(item, category, moved(periods, category, self._day))
        else:
            self._write(item, category, relabelled(periods, item.category, category))

    def _write(self, item: Item, category: str | None, periods: list[ListingPeriod]) -> None:
        history.write_periods(self._records, item.id, periods)
        self._items.update(item.id, category=category, found_before=None)
