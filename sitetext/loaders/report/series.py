"""The daily counts, for the report and the panel.

Nothing here writes, or waits for a run. A damaged records.sqlite raises database.Damaged.
"""

import math
from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from sitetext.base.charts import line_chart
from sitetext.loaders.db import history
from sitetext.loaders.settings.load import configured_names
from sitetext.settings.declared import Settings

TRAILING_DAYS = 14
LEAST_DAYS = 3
LEAST_RATIO = 2
# Counts of chance arrivals stray by about the root of their mean; three times that is rare.
LEAST_DEVIATIONS = 3


class DailyRow(NamedTuple):
    """In the order of daily.csv, whose header is DailyRow._fields."""

    date: str  # YYYY-MM-DD
    loader: str
    category: str | None  # None in a sum over all categories
    active: int
    new: int
    gone: int


def loader_names(settings: Settings) -> list[str]:
    """The loaders of the config in its order, then those that are left only in the history."""
    return list(dict.fromkeys(configured_names(settings) + history.past_loaders(settings)))


categories = history.categories


def daily_rows(
    settings: Settings,
    loader: str,
    category: str | None = None,
    first: date | str | None = None,
    last: date | str | None = None,
) -> list[DailyRow]:
    """One row for each day on which the listings were read, oldest first.

    A `category` of None adds all categories up. `first` and `last` are included; each is a date,
    YYYY-MM-DD, or None for no limit.
    """
    span = str(first or date.min), str(last or date.max)
    rows = history.totals(settings, loader, category, *span)
    return [DailyRow(*row) for row in rows]


def calendar(rows: Sequence[DailyRow]) -> list[str]:
    """Every day from the first row's to the last row's."""
    span = range(_days_between(rows[0].date, rows[-1].date) + 1 if rows else 0)
    return [(date.fromisoformat(rows[0].date) + timedelta(n)).isoformat() for n in span]


def count_charts(settings: Settings, rows: Sequence[DailyRow]) -> list[str]:
    """Active, and new and gone. A day with no pass leaves a gap."""
    days, by_day = calendar(rows), {row.date: row for row in rows}
    active, new, gone = (
        [getattr(by_day.get(day), name, math.nan) for day in days] for name in DailyRow._fields[3:]
    )
    if len(days) > 1 and days[0] == history.days_read(settings, rows[0].loader)[0]:
        new[0] = math.nan  # the whole stock would flatten every other day
    changes = line_chart(days, {"new": new, "gone": gone}, "New and gone")
    return [line_chart(days, {"active": active}, "Active"), changes]


class Surge(NamedTuple):
    """A day on which a category got many more new items than it usually does."""

    day: str
    category: str
    new: int
    usual: float  # for as many days as `new` took to gather


def find_surges(days: Sequence[str], new: Mapping[str, Mapping[str, int]]) -> list[Surge]:
    """On the last two of `days`, as the last may have only begun. `new` is by category and day.

    The first day only sets the start: on it, everything that the site has is new.
    """
    surges = []
    for position in range(len(days) - 1, max(len(days) - 3, LEAST_DAYS), -1):
        start, *trailing = days[max(position - TRAILING_DAYS - 1, 0) : position]
        day = days[position]
        # After an outage, one pass brings in the news of several days.
        share = _days_between(trailing[-1], day) / _days_between(start, trailing[-1])
        for category, counts in new.items():
            count, usual = counts.get(day, 0), share * sum(counts.get(d, 0) for d in trailing)
            margin = LEAST_DEVIATIONS * math.sqrt(max(usual, 1))
            if count >= max(LEAST_RATIO * usual, usual + margin):
                surges.append(Surge(day, category, count, usual))
    return sorted(surges, key=lambda surge: (surge.day, surge.new - surge.usual), reverse=True)


def _days_between(first: str, last: str) -> int:
    return (date.fromisoformat(last) - date.fromisoformat(first)).days
