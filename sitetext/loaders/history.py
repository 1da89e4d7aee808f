"""The daily counts, for the report and the panel.

Nothing here writes, or waits for a run. A damaged records.sqlite raises database.Damaged.
"""

from datetime import date
from typing import NamedTuple

from sitetext.loaders.loaders import configured_names
from sitetext.loaders.schema import query
from sitetext.settings.declared import Settings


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
    past = [name for (name,) in query(settings, "SELECT DISTINCT loader FROM days ORDER BY 1")]
    return list(dict.fromkeys(configured_names(settings) + past))


def categories(settings: Settings, loader: str) -> list[str]:
    """Every category that ever had a record, alphabetically. "" is that of records with none."""
    rows = query(settings, "SELECT DISTINCT category FROM daily WHERE loader = ?", loader)
    return sorted((category for (category,) in rows), key=str.casefold)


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
    only = "" if category is None else "AND category = ?4"
    rows = query(
        settings,
        f"""SELECT days.day, ?1, ?4, coalesce(sum(active), 0), coalesce(sum(new), 0),
            coalesce(sum(gone), 0)
        FROM days LEFT JOIN daily ON daily.loader = ?1 AND daily.day = days.day {only}
        WHERE days.loader = ?1 AND days.day BETWEEN ?2 AND ?3 GROUP BY 1 ORDER BY 1""",
        *(loader, str(first or date.min), str(last or date.max), category),
    )
    return [DailyRow(*row) for row in rows]
