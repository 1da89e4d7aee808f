"""Cuts the days on which an item was listed by the values that it had on them."""

import json
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import TypeVar

from sitetext.loaders.db.index import Change, ListingPeriod, PricePeriod
from sitetext.loaders.values import Found

T = TypeVar("T")
Span = tuple[str, str | None]  # its first day, and the first day after it
OPEN = "9999"  # after every day


def versions(found: Found, changes: Sequence[Change]) -> list[tuple[str, Found]]:
    """The item's values from each day on which they changed, oldest first. The first day is ""."""
    steps = []
    for day, edits in groupby(reversed(changes), key=lambda change: change.day):
        steps.append((day, found))
        found = found | {edit.field: json.loads(edit.old) for edit in edits}
    return [("", found), *reversed(steps)]


def cut(spans: Iterable[Span], steps: Sequence[tuple[str, T]]) -> list[tuple[str, str | None, T]]:
    """Each span in pieces, by the step that holds from each day. Equal neighbours become one."""
    pieces: list[tuple[str, str | None, T]] = []
    ends = [day for day, _ in steps[1:]] + [OPEN]
    for since, until in spans:
        for (first, value), end in zip(steps, ends, strict=True):
            start, stop = max(since, first), min(until or OPEN, end)
            # One that came and went on one day has no length, but is counted as new and gone.
            if start < stop or (since == until and first <= since < end):
                if pieces and pieces[-1][1:] == (start, value):
                    start = pieces.pop()[0]
                pieces.append((start, None if stop == OPEN else stop, value))
    return pieces


def relabelled(
    periods: Sequence[ListingPeriod], categories: list[tuple[str, str | None]], kept_before: str
) -> list[ListingPeriod]:
    """The same days under other categories, but for those before `kept_before`."""
    kept = [(since, category) for since, _, category in periods if since < kept_before]
    steps = kept + [(max(day, kept_before), category) for day, category in categories]
    spans = cut([period[:2] for period in periods], [("", None)])
    return list(map(ListingPeriod._make, cut([span[:2] for span in spans], steps)))


def price_periods(
    periods: Sequence[ListingPeriod], prices: Sequence[tuple[str, tuple[str, float] | None]]
) -> list[PricePeriod]:
    """`prices` has the currency and the price from each day on."""
    return [
        PricePeriod(since, until, period.category, *price)
        for period in periods
        for since, until, price in cut([period[:2]], prices)
        if price and period.category is not None
    ]


def first_difference(old: Sequence[PricePeriod], new: Sequence[PricePeriod]) -> str:
    """The first day on which two lists of periods may differ."""
    for was, now in zip(old, new, strict=False):
        if was != now:
            only_ends_differ = was._replace(until=None) == now._replace(until=None)
            ends = min(was.until or OPEN, now.until or OPEN)
            return ends if only_ends_differ else min(was.since, now.since)
    return min((period.since for period in (*old[len(new) :], *new[len(old) :])), default=OPEN)
