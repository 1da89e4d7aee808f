"""Matches a loader's items, gives their records, and keeps the history in step with them.

An item's history is made anew from its changes whenever it, a catalogue, a decision or the config
has changed. So the past always follows today's decisions.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import lru_cache
from itertools import groupby

from sitetext.base.database import Row
from sitetext.loaders.db import index
from sitetext.loaders.db.index import Indexed, ListingPeriod, Timeline
from sitetext.loaders.db.items import Item, Items
from sitetext.loaders.db.schema import Records
from sitetext.loaders.match.matcher import Matcher, Settled
from sitetext.loaders.report import timeline
from sitetext.loaders.report.alerts import Alerts
from sitetext.loaders.settings.declared import CURRENCY, Loader
from sitetext.loaders.values import Found, as_words, from_json, key_of


@lru_cache(maxsize=1024)
def _moment(at: int) -> str:
    return datetime.fromtimestamp(at).astimezone().isoformat(timespec="seconds")


class Indexer:
    """One loader's items on their way to records. `inputs` is a digest of all that they follow."""

    def __init__(
        self, loader: Loader, items: Items, matcher: Matcher, alerts: Alerts, inputs: str
    ) -> None:
        self.count = self.held = 0
        self._loader, self._items, self._records = loader, items, items.records
        self._matcher, self._alerts, self._inputs = matcher, alerts, inputs
        self._today = items.records.last_day(loader.name)
        self._medians_from = items.records.state(loader.name).medians_from or ""
        self._currency = currency_field(loader)

    def active_records(self, rest: Callable[[], None]) -> Iterator[Found]:
        """`rest` keeps to the CPU limit."""
        for batch in self._items.to_index(self._inputs):
            outdated = [item.id for item in batch if item.matched_by != self._inputs]
            pasts, records, rows = index.timelines(self._records, outdated), [], []
            with self._records.transaction():
                for item in batch:
                    found = from_json(item.found)
                    settled = self._matcher.settle(found)
                    records.append(self._record(item, found, settled))
                    if past := pasts.get(item.id):
                        rows.append(self._index(item, found, settled, past, records[-1]))
                index.write_indexed(self._records, rows)
                self._records.set_state(self._loader.name, medians_from=self._medians_from)
            yield from filter(None, records)
            rest()

    def _lacks(self, item: Item, found: Found) -> bool:
        """What is required today takes no record from an item that has gone."""
        if item.gone_at is not None:
            return bool(item.lacks) and item.category is None
        return bool(item.lacks) or any(found.get(name) is None for name in self._loader.required)

    def _record(self, item: Item, found: Found, settled: Settled) -> Found | None:
        if item.gone_at is not None or self._lacks(item, found) or settled.is_rejected:
            return None
        self.held += settled.is_held
        if settled.is_held:
            return None
        self.count += 1
        record: Found = {"url": item.url, **settled.values}
        record["first_seen"] = _moment(int(item.first_seen))
        record["last_seen"] = _moment(int(item.last_seen))
        record.setdefault("read_at", _moment(int(item.fetched_at or item.last_seen)))
        return record

    def _index(
        self, item: Item, found: Found, settled: Settled, past: Timeline, record: Found | None
    ) -> Indexed:
        *earlier, (changed_on, _) = versions = timeline.versions(found, past.changes)
        matched = [(day, self._matcher.settle(values)) for day, values in earlier]
        matched.append((changed_on, settled))
        periods, unmatched, by_decision = past.periods, None, item.by_decision
        if not self._keeps_its_past(item, found, settled):
            categories = [(day, self._matcher.category_of(one)) for day, one in matched]
            if self._lacks(item, found):
                since = self._lacking_since(item, past.periods)
                categories = [*(step for step in categories if step[0] < since), (since, None)]
            else:
                unmatched = self._unmatched([values for _, values in versions], matched)
            periods = timeline.relabelled(past.periods, categories, item.history_from or "")
            by_decision = bool(settled.unknown)
        if periods != past.periods:
            index.write_periods(self._records, item.id, periods)
        self._index_prices(item, periods, matched, past)
        category = periods[-1].category
        holding = self._alerts.check(item, record, is_reclassed=category != item.category)
        return Indexed(category, unmatched, by_decision, holding, self._inputs, item.id)

    def _keeps_its_past(self, item: Item, found: Found, settled: Settled) -> bool:
        """A gone item's history is not lost to a shorter catalogue, or to a newer field."""
        if item.gone_at is None or item.category is None or settled.is_rejected:
            return False
        column = self._matcher.category or ""
        if not settled.is_held:
            return bool(column) and not self._matcher.category_of(settled) and column not in found
        by_decision = item.by_decision
        if by_decision is None:  # it went before that was noted
            by_decision = key_of(as_words(found.get(column, item.category))) != key_of(
                item.category
            )
        return not by_decision or any(unknown.refused for unknown in settled.unknown)

    def _lacking_since(self, item: Item, periods: list[ListingPeriod]) -> str:
        """A page that loses a required field ends the record from that day on."""
        if item.category is not None:
            return self._today
        counted = [period.until for period in periods if period.category is not None]
        return counted[-1] or self._today if counted else ""

    def _unmatched(self, versions: list[Found], matched: list[tuple[str, Settled]]) -> str | None:
        """Of the latest version that waits for a decision, or else that rests on one."""
        ranked = [(one.is_held, at) for at, (_, one) in enumerate(matched) if one.unknown]
        return self._matcher.unmatched(versions[max(ranked)[1]]) if ranked else None

    def _index_prices(
        self,
        item: Item,
        periods: list[ListingPeriod],
        matched: list[tuple[str, Settled]],
        past: Timeline,
    ) -> None:
        if not (self._loader.price or past.prices):
            return
        steps = [(day, self._price(settled.values)) for day, settled in matched]
        if (prices := timeline.price_periods(periods, steps)) != past.prices:
            index.write_prices(self._records, item.id, prices)
            changed_on = timeline.first_difference(past.prices, prices)
            self._medians_from = min(self._medians_from, changed_on)

    def _price(self, values: Found) -> tuple[str, float] | None:
        """A price of 0 stands for "on request"."""
        price = values.get(self._loader.price or "")
        if not isinstance(price, int | float) or not 0 < price < 1e18:
            return None
        return as_words(values.get(self._currency)), float(price)


def currency_field(loader: Loader) -> str:
    return next((field.name for field in loader.fields if field.name.lower() == CURRENCY), "")


def recount(records: Records, loader: str) -> None:
    """Counts every day anew, since a record that comes in late counts from its first sighting."""
    new, gone = index.period_edges(records, loader)
    index.write_daily(records, loader, _counts(index.days(records, loader), new, gone))


def _counts(
    days: list[str], new: dict[str, Counter[str]], gone: dict[str, Counter[str]]
) -> Iterator[Row]:
    active: Counter[str] = Counter()
    for day in sorted({*days, *new, *gone}):
        active = active + new[day] - gone[day]
        for category in active.keys() | new[day].keys() | gone[day].keys():
            yield day, category, active[category], new[day][category], gone[day][category]


def recount_medians(records: Records, loader: str, rest: Callable[[], None]) -> None:
    """From the first day that may have changed, with one month's prices in memory at a time."""
    first = records.state(loader).medians_from or ""
    for _, month in groupby(index.days(records, loader, first), key=lambda day: day[:7]):
        days, rows = list(month), []
        periods = index.prices_between(records, loader, days[0], days[-1])
        for day in days:
            groups: dict[tuple[str | None, str], list[float]] = defaultdict(list)
            for since, until, category, currency, price in periods:
                if since <= day and (until is None or day < until):
                    groups[category, currency].append(price)
                    groups[None, currency].append(price)
            rows += [(day, *key, _middle(prices), len(prices)) for key, prices in groups.items()]
            rest()
        index.write_medians(records, loader, days[0], days[-1], rows)


def _middle(ordered: list[float]) -> float:
    return (ordered[(len(ordered) - 1) // 2] + ordered[len(ordered) // 2]) / 2
