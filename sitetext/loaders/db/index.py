"""What a run derives from the items: their periods, the daily counts and medians, and alerts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sitetext.base.database import Row
from sitetext.loaders.db.schema import Records


class ListingPeriod(NamedTuple):
    """The days for which an item was listed under one category."""

    since: str
    until: str | None  # the first day without it
    category: str | None  # None while the item gives no record


class PricePeriod(NamedTuple):
    """A part of a ListingPeriod with one price."""

    since: str
    until: str | None
    category: str
    currency: str
    price: float


class Change(NamedTuple):
    """An edit on the site: until `day`, the field was `old`, in JSON."""

    day: str
    field: str
    old: str


class Timeline(NamedTuple):
    """What is stored of one item's past, each part oldest first."""

    periods: list[ListingPeriod]
    prices: list[PricePeriod]
    changes: list[Change]


class Indexed(NamedTuple):
    """The columns of `items` that indexing fills, and the row."""

    category: str | None
    unmatched: str | None
    by_decision: bool | None
    alerts: str
    matched_by: str
    id: int


def timelines(records: Records, items: Iterable[int]) -> dict[int, Timeline]:
    found = {item: Timeline([], [], []) for item in items}
    ids = ", ".join(map(str, found))
    tables = {"spells": ListingPeriod, "prices": PricePeriod, "changes": Change}
    for part, (table, kind) in enumerate(tables.items()):
        columns = ", ".join(kind._fields)  # type: ignore[attr-defined]
        sql = f"SELECT item, {columns} FROM {table} WHERE item IN ({ids}) ORDER BY item, rowid"
        for item, *row in records.all(sql):
            found[item][part].append(kind(*row))
    return found


def write_periods(records: Records, item: int, periods: Sequence[ListingPeriod]) -> None:
    replace_rows(records, "spells", "item", item, ListingPeriod._fields, periods)


def write_prices(records: Records, item: int, prices: Sequence[PricePeriod]) -> None:
    replace_rows(records, "prices", "item", item, PricePeriod._fields, prices)


def write_indexed(records: Records, rows: Iterable[Indexed]) -> None:
    names = ", ".join(f"{name} = ?" for name in Indexed._fields[:-1])
    records.run_many(f"UPDATE items SET {names}, is_edited = NULL WHERE id = ?", rows)


def add_alert(records: Records, item: int, at: float, name: str, to_mail: bool) -> None:
    sql = "INSERT INTO alerts (item, at, name, to_mail) VALUES (?, ?, ?, ?)"
    records.run(sql, item, at, name, to_mail)


def mark_mailed(records: Records, last_alert: int) -> None:
    records.run("UPDATE alerts SET to_mail = 0 WHERE to_mail AND rowid <= ?", last_alert)


def days(records: Records, loader: str, first: str = "") -> list[str]:
    sql = "SELECT day FROM days WHERE loader = ? AND day >= ? ORDER BY day"
    return [day for (day,) in records.all(sql, loader, first)]


def period_edges(records: Records, loader: str) -> list[dict[str, Counter[str]]]:
    """How many periods begin, and how many end, by day and category."""
    edges = []
    for edge in ("since", "until"):
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for day, category, count in records.all(
            f"SELECT {edge}, spells.category, count(*) FROM spells JOIN items ON id = item"
            f" WHERE loader = ? AND {edge} NOT NULL AND spells.category NOT NULL GROUP BY 1, 2",
            loader,
        ):
            counts[day][category] = count
        edges.append(counts)
    return edges


def write_daily(records: Records, loader: str, rows: Iterable[Row]) -> None:
    replace_rows(
        records, "daily", "loader", loader, ("day", "category", "active", "new", "gone"), rows
    )


def prices_between(records: Records, loader: str, first: str, last: str) -> list[PricePeriod]:
    """The cheapest first."""
    rows = records.all(
        "SELECT since, until, prices.category, currency, price FROM prices"
        " CROSS JOIN items ON id = item"
        " WHERE since <= ? AND (until IS NULL OR until > ?) AND loader = ? ORDER BY price",
        *(last, first, loader),
    )
    return list(map(PricePeriod._make, rows))


def write_medians(records: Records, loader: str, first: str, last: str, rows: list[Row]) -> None:
    with records.transaction():
        sql = "DELETE FROM daily_prices WHERE loader = ? AND day BETWEEN ? AND ?"
        records.run(sql, loader, first, last)
        columns = ("loader", "day", "category", "currency", "median", "count")
        _insert(records, "daily_prices", columns, ((loader, *row) for row in rows))
        records.set_state(loader, medians_from=last)


def replace_rows(
    records: Records, table: str, by: str, key: object, columns: Sequence[str], rows: Iterable[Row]
) -> None:
    """The rows of `table` whose column `by` is `key`."""
    with records.transaction():
        records.run(f"DELETE FROM {table} WHERE {by} = ?", key)
        _insert(records, table, (by, *columns), ((key, *row) for row in rows))


def _insert(records: Records, table: str, columns: Sequence[str], rows: Iterable[Row]) -> None:
    marks = ", ".join("?" * len(columns))
    records.run_many(f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({marks})", rows)
