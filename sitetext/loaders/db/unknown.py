"""The values that the catalogues lack, as the last run found them."""

from typing import NamedTuple

from sitetext.base.database import Row
from sitetext.loaders.db.index import replace_rows
from sitetext.loaders.db.schema import SELECT_STATE, LoaderState, Records, query
from sitetext.settings.declared import Settings


class UnknownRow(NamedTuple):
    """A row of `unknown`, without its loader."""

    field: str
    parent: str
    found: str
    depth: int
    refused: str | None
    items: int  # the column `count`
    suggestions: str = ""
    is_strong: bool = False
    catalogs: str = ""  # empty while no suggestions have been sought


_COLUMNS = ["count" if name == "items" else name for name in UnknownRow._fields]
_SELECT = f"SELECT {', '.join(_COLUMNS)} FROM unknown WHERE loader = ?"


def count_unmatched(records: Records, loader: str) -> list[Row]:
    """Each combination of values with an unknown one among them, as JSON, and its count."""
    sql = "SELECT unmatched, count(*) FROM items WHERE loader = ? AND unmatched NOT NULL"
    return records.all(f"{sql} GROUP BY 1 ORDER BY min(id)", loader)


def earlier_rows(records: Records, loader: str) -> list[UnknownRow]:
    return list(map(UnknownRow._make, records.all(_SELECT, loader)))


def save(
    records: Records, loader: str, unmatched: list[Row], rows: list[UnknownRow], version: str
) -> None:
    with records.transaction():
        replace_rows(records, "unmatched", "loader", loader, ("found", "count"), unmatched)
        replace_rows(records, "unknown", "loader", loader, _COLUMNS, rows)
        records.set_state(loader, unknown_by=version)


def saved_rows(settings: Settings, loader: str) -> list[UnknownRow]:
    return list(map(UnknownRow._make, query(settings, _SELECT, loader)))


def saved_unmatched(settings: Settings, loader: str) -> list[Row]:
    sql = "SELECT found, count FROM unmatched WHERE loader = ? ORDER BY rowid"
    return query(settings, sql, loader)


def saved_version(settings: Settings, loader: str) -> str | None:
    rows = query(settings, SELECT_STATE, loader)
    return LoaderState(*rows[0]).unknown_by if rows else None
