"""The history, as the report and the panel read it. Nothing here writes, or waits for a run."""

from collections.abc import Iterator
from typing import NamedTuple

from sitetext.base.database import Row
from sitetext.loaders.db.schema import query
from sitetext.settings.declared import Settings

ROWS_AT_ONCE = 20_000


class Selection(NamedTuple):
    """A part of one loader's history. Both days are included."""

    loader: str
    category: str | None = None  # None is all of them
    first: str = "0001-01-01"
    last: str = "9999-12-31"


class Median(NamedTuple):
    """The middle price of a category on one day."""

    day: str
    category: str | None  # None is all of them together
    currency: str
    price: float
    items: int


class Cut(NamedTuple):
    """A price that was lowered."""

    day: str
    url: str
    category: str
    currency: str
    old: float
    new: float
    found: str  # the item's values, as JSON


class RaisedAlert(NamedTuple):
    """An alert that turned true for an item."""

    id: int
    at: float
    name: str
    loader: str
    url: str
    found: str  # the item's values, as JSON


_ALERTS = """SELECT alerts.rowid, at, name, loader, url, found
    FROM alerts CROSS JOIN items ON id = item"""
_MEDIANS = "SELECT day, category, currency, median, count FROM daily_prices WHERE loader = ?1"


def past_loaders(settings: Settings) -> list[str]:
    return [name for (name,) in query(settings, "SELECT DISTINCT loader FROM days ORDER BY 1")]


def days_read(settings: Settings, loader: str) -> dict[str, bool]:
    """In order, each with whether some pass of it was complete."""
    sql = "SELECT day, is_complete FROM days WHERE loader = ? ORDER BY day"
    return {day: bool(is_complete) for day, is_complete in query(settings, sql, loader)}


def categories(settings: Settings, loader: str) -> list[str]:
    """Every category that ever had a record, alphabetically. "" is that of records with none."""
    rows = query(settings, "SELECT DISTINCT category FROM daily WHERE loader = ?", loader)
    return sorted((category for (category,) in rows), key=str.casefold)


def totals(settings: Settings, selection: Selection) -> dict[str, Row]:
    """Active, new and gone, by day."""
    sql = """SELECT day, sum(active), sum(new), sum(gone) FROM daily WHERE loader = ?1
        AND (?2 IS NULL OR category = ?2) AND day BETWEEN ?3 AND ?4 GROUP BY day"""
    return {row[0]: row[1:] for row in query(settings, sql, *selection)}


def counts(settings: Settings, selection: Selection) -> list[Row]:
    """Day, category, active, new and gone."""
    sql = """SELECT day, category, active, new, gone FROM daily WHERE loader = ?1
        AND (?2 IS NULL OR category = ?2) AND day BETWEEN ?3 AND ?4 ORDER BY day, category"""
    return query(settings, sql, *selection)


def all_counts(settings: Settings) -> Iterator[Row]:
    """The rows of daily.csv."""
    sql = """SELECT day, loader, category, active, new, gone,
        CASE WHEN is_complete THEN 'yes' ELSE 'no' END FROM daily LEFT JOIN days USING (loader, day)
        WHERE loader IN (SELECT loader FROM days) AND day BETWEEN ?1 AND ?1 || '-31'
        ORDER BY day, loader, category"""
    for (month,) in query(settings, "SELECT DISTINCT substr(day, 1, 7) FROM days ORDER BY 1"):
        yield from query(settings, sql, month)


def all_changes(settings: Settings) -> Iterator[Row]:
    """Time, loader, URL, field, and the old and new value as JSON, oldest first."""
    sql = """SELECT changes.rowid, at, loader, url, field, old, new FROM changes
        CROSS JOIN items ON id = item WHERE changes.rowid > ? ORDER BY 1 LIMIT ?"""
    return (row[1:] for row in _in_parts(settings, sql))


def all_alerts(settings: Settings) -> Iterator[RaisedAlert]:
    sql = f"{_ALERTS} WHERE alerts.rowid > ? ORDER BY 1 LIMIT ?"
    return map(RaisedAlert._make, _in_parts(settings, sql))


def alerts_to_mail(settings: Settings) -> list[RaisedAlert]:
    return list(map(RaisedAlert._make, query(settings, f"{_ALERTS} WHERE to_mail ORDER BY 1")))


def latest_alerts(settings: Settings, loader: str, most: int) -> list[RaisedAlert]:
    sql = f"{_ALERTS} WHERE loader = ? ORDER BY 1 DESC LIMIT ?"
    return list(map(RaisedAlert._make, query(settings, sql, loader, most)))


def medians(settings: Settings, selection: Selection) -> list[Median]:
    """Of one category, or of all together."""
    sql = f"{_MEDIANS} AND category IS ?2 AND day BETWEEN ?3 AND ?4"
    return list(map(Median._make, query(settings, sql, *selection)))


def medians_on(settings: Settings, loader: str, day: str) -> list[Median]:
    """Of each category, and of all together, the largest first."""
    sql = f"{_MEDIANS} AND day = ?2 ORDER BY count DESC, category, currency"
    return list(map(Median._make, query(settings, sql, loader, day)))


def largest_cuts(
    settings: Settings, selection: Selection, price: str, currency: str, most: int
) -> list[Cut]:
    """By their share of the old price. One that came with another `currency` is no cut."""
    sql = """SELECT day, url, prices.category, currency, old + 0 AS was, new + 0 AS now, found
        FROM changes AS cut CROSS JOIN items ON id = cut.item
        CROSS JOIN prices ON prices.item = id AND since <= day AND (until IS NULL OR day < until)
        WHERE day BETWEEN ?3 AND ?4 AND field = ?5 AND 0 < now AND now < was AND loader = ?1
        AND (?2 IS NULL OR prices.category = ?2) AND NOT EXISTS (
            SELECT 1 FROM changes WHERE item = cut.item AND day = cut.day AND field = ?6
        ) ORDER BY 1.0 * now / was, day DESC LIMIT ?7"""
    return list(map(Cut._make, query(settings, sql, *selection, price, currency, most)))


def days_listed(settings: Settings, selection: Selection) -> list[Row]:
    """Category, whole days from first to last sighting, whether gone, and how many such records.

    They are those that went on the selected days, and those that are active now.
    """
    sql = """SELECT category, CAST(round((last_seen - first_seen) / 86400) AS INTEGER),
        gone_at NOT NULL, count(*) FROM items
        WHERE loader = ?1 AND category NOT NULL AND (?2 IS NULL OR category = ?2)
        AND (gone_at IS NULL OR date(gone_at, 'unixepoch', 'localtime') BETWEEN ?3 AND ?4)
        GROUP BY 1, 2, 3"""
    return query(settings, sql, *selection)


def _in_parts(settings: Settings, sql: str) -> Iterator[Row]:
    """`sql` takes the last row's first column, and a limit."""
    last = 0
    while rows := query(settings, sql, last, ROWS_AT_ONCE):
        yield from rows
        last = rows[-1][0]
