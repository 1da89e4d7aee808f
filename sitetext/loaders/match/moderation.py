"""What a moderator sees and does. A decision takes effect on the next run.

Nothing here waits for a run. Any function may raise TableError, whose message is for the user,
when a catalogue, matches.csv or pending.csv cannot be used; a damaged records.sqlite raises
database.Damaged.
"""

from dataclasses import replace
from typing import NamedTuple

from sitetext.base.spreadsheet import as_text
from sitetext.loaders.db import history
from sitetext.loaders.match import decisions as sheets
from sitetext.loaders.match.catalog import Catalog, catalog_for, load_catalogs
from sitetext.loaders.match.decisions import Decision, Key, Sheet, plain, value_key
from sitetext.loaders.match.tables import key_of
from sitetext.loaders.settings.declared import MATCHES, PENDING
from sitetext.loaders.settings.load import configured_names, read_loaders
from sitetext.settings.declared import Settings


class Pending(NamedTuple):
    """A value that waits for a decision."""

    loader: str
    field: str
    parent: str  # the settled path, joined by " / "; "" at the top
    found: str
    records: int  # how many it holds back: the column "count" of pending.csv
    suggestions: list[str]  # best first; may be empty


def undecided(settings: Settings, made: list[Decision]) -> list[Pending]:
    """The values that wait for a decision: parents first, then the most frequent first.

    A value leaves the list as soon as it is decided, and is back as soon as that is undone. Its
    children join the list with the next run.
    """
    matches = {decision.key: decision.match for decision in made}
    names = set(configured_names(settings))
    return [
        Pending(loader, field, parent, found, count, hints.split("\n") if hints else [])
        for loader, field, parent, found, count, hints, refused in history.unknown_values(settings)
        if loader in names
        # A match that the last run did not find in the catalogue has decided nothing.
        and (not matches or matches.get(value_key(loader, field, parent, found)) in (None, refused))
    ]


def choices(settings: Settings, loader: str, field: str, parent: str) -> list[str]:
    """The catalogue's values of `field` under `parent`, alphabetically; none if there is none."""
    if not (found := catalog_for(field, _catalogs(settings, loader))):
        return []
    catalog, name = found
    return sorted(catalog.children(name, parent).values(), key=str.casefold)


def decisions(settings: Settings) -> list[Decision]:
    """The decision that stands for each value, from both files, the latest first."""
    standing: dict[Key, Decision] = {}
    for decision in reversed(sheets.read_decisions(settings)):
        standing.setdefault(decision.key, decision)
    return list(standing.values())


def decide(
    settings: Settings, loader: str, field: str, parent: str, found: str, match: str
) -> Decision:
    """Writes a decision to matches.csv, in place of any earlier one on that value.

    `match` is a catalogue value under `parent`, case and spacing aside, or "-" to reject `found`.
    Anything else raises ValueError with a message for the user, and nothing is written.
    """
    decision = Decision(plain(loader), plain(field), plain(parent), plain(found), plain(match))
    decision = replace(decision, match=decision.checked(_catalogs(settings, loader)))
    cells = (decision.loader, decision.field, decision.parent, decision.found, decision.match)
    with sheets.sheets_locked(settings):
        sheet, pending = Sheet(settings, MATCHES), Sheet(settings, PENDING)
        earlier = _take_rows(sheet, decision.key)
        width = len(sheet.titles)
        row = [*(earlier[-1] if earlier else ()), *[""] * width][:width]  # with its notes
        for position, cell in zip(sheet.positions, cells, strict=True):
            row[position] = str(as_text(cell))
        sheet.table.rows.append(row)
        sheet.save()
        _clear_typed(pending, decision.key)
    return replace(decision, row=len(sheet.table.rows))


def undo(settings: Settings, loader: str, field: str, parent: str, found: str) -> bool:
    """Takes back the decision on a value, in both files. False if there was none."""
    key = value_key(loader, field, parent, found)
    with sheets.sheets_locked(settings):
        sheet, pending = Sheet(settings, MATCHES), Sheet(settings, PENDING)
        was_typed = _clear_typed(pending, key)
        if taken := _take_rows(sheet, key):
            sheet.save()
    return was_typed or bool(taken)


def _take_rows(sheet: Sheet, key: Key) -> list[list[str]]:
    numbers = [decision.row for decision in sheet.decisions() if decision.key == key]
    return [sheet.table.rows.pop(number - 1) for number in reversed(numbers)][::-1]


def _clear_typed(pending: Sheet, key: Key) -> bool:
    numbers = [decision.row for decision in pending.decisions() if decision.key == key]
    for number in numbers:
        pending.table.rows[number - 1][pending.positions[-1]] = ""
    if numbers:
        pending.save()
    return bool(numbers)


def _catalogs(settings: Settings, name: str) -> list[Catalog]:
    loaders = [
        loader for loader in read_loaders(settings)[0] if key_of(loader.name) == key_of(name)
    ]
    return load_catalogs(loaders[0], settings.csv_encoding) if loaders else []
