"""A loader's counts from day to day: the one series that report.html and the panel both draw.

Nothing here writes, or waits for a run. A damaged records.sqlite raises database.Damaged.
"""

import math
from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from enum import StrEnum
from typing import NamedTuple

from sitetext.base.charts import line_chart
from sitetext.base.database import Row
from sitetext.loaders.db import history
from sitetext.loaders.db.history import Selection, categories
from sitetext.loaders.settings.load import configured_names
from sitetext.settings.declared import Settings

__all__ = ["categories"]

CSV_HEADER = ("date", "loader", "category", "active", "new", "gone", "complete")
TRAILING_DAYS, LEAST_DAYS = 14, 3
LEAST_RATIO = 2
# Counts of chance arrivals stray by about the root of their mean; three times that is rare.
LEAST_DEVIATIONS = 3

Limit = date | str | None


class DayStatus(StrEnum):
    """How much of the listings was read on a day."""

    COMPLETE = "complete"
    INCOMPLETE = "incomplete"
    MISSED = "missed"


class Day(NamedTuple):
    """One day's counts. A missed day has none."""

    date: str  # YYYY-MM-DD
    status: DayStatus
    active: int | None = None
    new: int | None = None
    gone: int | None = None
    is_first: bool = False  # on it, everything that the site has is new

    @property
    def label(self) -> str:
        return self.date if self.status is DayStatus.COMPLETE else f"{self.date} ({self.status})"


class Surge(NamedTuple):
    """A day on which a category got many more new items than it usually does."""

    day: str
    category: str
    new: int  # since the last complete day before it
    usual: float  # for as many days as that


def loader_names(settings: Settings) -> list[str]:
    """The loaders of the config in its order, then those that are left only in the history."""
    return list(dict.fromkeys(configured_names(settings) + history.past_loaders(settings)))


def selection_of(loader: str, category: str | None, first: Limit, last: Limit) -> Selection:
    return Selection(loader, category, str(first or date.min), str(last or date.max))


def daily_series(
    settings: Settings,
    loader: str,
    category: str | None = None,
    first: Limit = None,
    last: Limit = None,
) -> list[Day]:
    """Every day from the first to the last on which the listings were read, within the limits.

    A `category` of None adds all categories up.
    """
    selection = selection_of(loader, category, first, last)
    read = history.days_read(settings, loader)
    if not (chosen := [day for day in read if selection.first <= day <= selection.last]):
        return []
    totals, series, start = history.totals(settings, selection), [], min(read)
    for number in range(_days_between(chosen[0], chosen[-1]) + 1):
        day = days_after(chosen[0], number)
        if day in read:
            active, new, gone = totals.get(day, (0, 0, 0))
            status = DayStatus.COMPLETE if read[day] else DayStatus.INCOMPLETE
            series.append(Day(day, status, active, new, gone, day == start))
        else:
            series.append(Day(day, DayStatus.MISSED))
    return series


def csv_rows(
    settings: Settings,
    loader: str,
    category: str | None = None,
    first: Limit = None,
    last: Limit = None,
) -> list[Row]:
    """The series, under CSV_HEADER, without its missed days."""
    return [
        (day.date, loader, category, *day[2:5], "yes" if day.status is DayStatus.COMPLETE else "no")
        for day in daily_series(settings, loader, category, first, last)
        if day.status is not DayStatus.MISSED
    ]


def chart(
    days: Sequence[Day],
    lines: Mapping[str, Sequence[float | None]],
    title: str,
    from_zero: bool = True,
    order: Sequence[str] = (),
) -> str:
    """None leaves a gap. Incomplete days are shaded."""
    known = {name: [math.nan if v is None else v for v in line] for name, line in lines.items()}
    shaded = {at for at, day in enumerate(days) if day.status is DayStatus.INCOMPLETE}
    labels = [day.date for day in days]
    return line_chart(labels, known, title, shaded, "incomplete", from_zero, order)


def count_charts(days: Sequence[Day]) -> list[str]:
    """The first day's stock is left out of the new ones: it would flatten every other day."""
    changes = {"new": [None if day.is_first else day.new for day in days]}
    changes["gone"] = [day.gone for day in days]
    active = chart(days, {"active": [day.active for day in days]}, "Active")
    return [active, chart(days, changes, "New and gone")]


def find_surges(days: Sequence[Day], new: Mapping[str, Mapping[str, int]]) -> list[Surge]:
    """On the last two days read, as the last may have only begun. `new` is by category and day.

    A complete pass also brings what the incomplete and missed days before it did not. So counts
    are compared between complete days, and the first of those only sets the start.
    """
    read = [day.date for day in days if day.status is not DayStatus.MISSED]
    complete = [day.date for day in days if day.status is DayStatus.COMPLETE]
    surges = {}
    for day in read[-2:]:
        before = [one for one in complete if one < day][-TRAILING_DAYS - 1 :]
        if len(before) <= LEAST_DAYS:
            continue
        start, last = before[0], before[-1]
        share = _days_between(last, day) / _days_between(start, last)
        for category, counts in new.items():
            count = sum(n for one, n in counts.items() if last < one <= day)
            usual = share * sum(n for one, n in counts.items() if start < one <= last)
            margin = LEAST_DEVIATIONS * math.sqrt(max(usual, 1))
            if count >= max(LEAST_RATIO * usual, usual + margin):
                surges[last, category] = Surge(day, category, count, usual)
    return sorted(surges.values(), key=lambda s: (s.day, s.new - s.usual), reverse=True)


def days_after(day: str, days: int) -> str:
    return (date.fromisoformat(day) + timedelta(days)).isoformat()


def _days_between(first: str, last: str) -> int:
    return (date.fromisoformat(last) - date.fromisoformat(first)).days
