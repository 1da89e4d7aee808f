"""The daily index and the unknown values: written by a run, read by the report and the panel."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sitetext.base.database import Row
from sitetext.loaders.db.schema import Records, query
from sitetext.settings.declared import Settings

_DAILY = "SELECT day, loader, category, active, new, gone FROM daily"


class ListingPeriod(NamedTuple):
    """The days for which an item was listed under one category."""

    since: str
    until: str | None  # the first day without it
    category: str | None  # None while the item gives no record


def read_periods(records: Records, item: int) -> list[ListingPeriod]:
    sql = "SELECT since, until, category FROM spells WHERE item = ? ORDER BY rowid"
    return [ListingPeriod(*row) for row in records.all(sql, item)]


def write_periods(records: Records, item: int, periods: list[ListingPeriod]) -> None:
    with records.transaction():
        records.run("DELETE FROM spells WHERE item = ?", item)
        sql = "INSERT INTO spells (item, since, until, category) VALUES (?, ?, ?, ?)"
        records.run_many(sql, ((item, *s) for s in periods))


def recount(records: Records, loader: str) -> None:
    """Counts every day anew, since a record that comes in late counts from its first sighting."""
    new, gone = _changes(records, loader, "since"), _changes(records, loader, "until")
    days = [day for (day,) in records.all("SELECT day FROM days WHERE loader = ?", loader)]
    with records.transaction():
        records.run("DELETE FROM daily WHERE loader = ?", loader)
        rows = ((loader, *row) for row in _counts(days, new, gone))
        columns = "loader, day, category, active, new, gone"
        records.run_many(f"INSERT INTO daily ({columns}) VALUES (?, ?, ?, ?, ?, ?)", rows)


def _changes(records: Records, loader: str, edge: str) -> dict[str, Counter[str]]:
    changes: dict[str, Counter[str]] = defaultdict(Counter)
    for day, category, count in records.all(
        f"SELECT {edge}, spells.category, count(*) FROM spells JOIN items ON id = item"
        f" WHERE loader = ? AND {edge} IS NOT NULL AND spells.category IS NOT NULL GROUP BY 1, 2",
        loader,
    ):
        changes[day][category] = count
    return changes


def _counts(
    days: list[str], new: dict[str, Counter[str]], gone: dict[str, Counter[str]]
) -> Iterator[Row]:
    active: Counter[str] = Counter()
    for day in sorted({*days, *new, *gone}):
        active = active + new[day] - gone[day]
        for category in active.keys() | new[day].keys() | gone[day].keys():
            yield day, category, active[category], new[day][category], gone[day][category]


def last_day(records: Records, loader: str) -> str:
    return str(records.value("SELECT max(day) FROM days WHERE loader = ?", loader) or "")


def past_loaders(settings: Settings) -> list[str]:
    return [name for (name,) in query(settings, "SELECT DISTINCT loader FROM days ORDER BY 1")]


def days_read(settings: Settings, loader: str) -> list[str]:
    sql = "SELECT day FROM days WHERE loader = ? ORDER BY 1"
    return [day for (day,) in query(settings, sql, loader)]


def categories(settings: Settings, loader: str) -> list[str]:
    """Every category that ever had a record, alphabetically. "" is that of records with none."""
    rows = query(settings, "SELECT DISTINCT category FROM daily WHERE loader = ?", loader)
    return sorted((category for (category,) in rows), key=str.casefold)


def totals(settings: Settings, loader: str, category: str | None, *span: str) -> list[Row]:
    only = "" if category is None else "AND category = ?4"
    sql = f"""SELECT days.day, ?1, ?4, coalesce(sum(active), 0), coalesce(sum(new), 0),
        coalesce(sum(gone), 0)
        FROM days LEFT JOIN daily ON daily.loader = ?1 AND daily.day = days.day {only}
        WHERE days.loader = ?1 AND days.day BETWEEN ?2 AND ?3 GROUP BY 1 ORDER BY 1"""
    return query(settings, sql, loader, *span, category)


def counts_since(settings: Settings, loader: str, first: str) -> list[Row]:
    return query(settings, f"{_DAILY} WHERE loader = ? AND day >= ?", loader, first)


def all_counts(settings: Settings) -> Iterator[Row]:
    sql = f"""{_DAILY} WHERE loader IN (SELECT loader FROM days)
        AND day BETWEEN ?1 AND ?1 || '-31' ORDER BY day, loader, category"""
    for (month,) in query(settings, "SELECT DISTINCT substr(day, 1, 7) FROM days ORDER BY 1"):
        yield from query(settings, sql, month)


def unknown_values(settings: Settings) -> list[Row]:
    sql = "SELECT loader, field, parent, found, count, suggestions, refused FROM unknown"
    return query(settings, f"{sql} ORDER BY depth, count DESC, loader, field, parent, found")


def kept_suggestions(records: Records, loader: str, version: str) -> dict[Row, str]:
    sql = "SELECT field, parent, found, suggestions FROM unknown WHERE loader = ? AND catalogs = ?"
    return {row[:3]: row[3] for row in records.all(sql, loader, version)}


def replace_unknown(records: Records, loader: str, rows: Iterable[Row]) -> None:
    columns = "loader, field, parent, found, count, suggestions, depth, refused, catalogs"
    with records.transaction():
        records.run("DELETE FROM unknown WHERE loader = ?", loader)
        records.run_many(f"INSERT INTO unknown ({columns}) VALUES (?,?,?,?,?,?,?,?,?)", rows)
