"""The daily index. A spell is the days for which an item was listed under one category."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sitetext.base.database import Row
from sitetext.loaders.schema import Records


class Spell(NamedTuple):
    since: str
    until: str | None  # the first day without it
    category: str | None  # None while the item gives no record


def relabelled(spells: list[Spell], old: str | None, new: str | None) -> list[Spell]:
    """A decision or a mended rule says what the item always was, so it changes the past too."""
    merged: list[Spell] = []
    for spell in spells:
        spell = spell._replace(category=new) if spell.category == old else spell
        if merged and (merged[-1].until, merged[-1].category) == (spell.since, spell.category):
            spell = spell._replace(since=merged.pop().since)
        merged.append(spell)
    return merged


def moved(spells: list[Spell], category: str | None, day: str) -> list[Spell]:
    """An edit on the site changes the item from that day on."""
    *past, last = spells
    if last.since < day:
        past.append(last._replace(until=day))
    return relabelled([*past, Spell(max(last.since, day), None, category)], category, category)


def read_spells(records: Records, item: int) -> list[Spell]:
    query = "SELECT since, until, category FROM spells WHERE item = ? ORDER BY rowid"
    return [Spell(*row) for row in records.all(query, item)]


def write_spells(records: Records, item: int, spells: list[Spell]) -> None:
    with records.transaction():
        records.run("DELETE FROM spells WHERE item = ?", item)
        records.run_many("INSERT INTO spells VALUES (?, ?, ?, ?)", ((item, *s) for s in spells))


def recount(records: Records, loader: str) -> None:
    """Counts every day anew, since a record that comes in late counts from its first sighting."""
    new, gone = _changes(records, loader, "since"), _changes(records, loader, "until")
    days = [day for (day,) in records.all("SELECT day FROM days WHERE loader = ?", loader)]
    with records.transaction():
        records.run("DELETE FROM daily WHERE loader = ?", loader)
        rows = ((loader, *row) for row in _counts(days, new, gone))
        records.run_many("INSERT INTO daily VALUES (?, ?, ?, ?, ?, ?)", rows)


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
