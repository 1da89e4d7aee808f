"""Tells when a category gets many more new items than it usually does."""

import math
from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple

TRAILING_DAYS = 14
LEAST_DAYS = 3
LEAST_RATIO = 2
# Counts of chance arrivals stray by about the root of their mean; three times that is rare.
LEAST_DEVIATIONS = 3


class Surge(NamedTuple):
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
