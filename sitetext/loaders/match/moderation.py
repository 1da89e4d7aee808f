"""What a moderator does: search a catalogue, decide, undo, and add a value to a catalogue.

Nothing here waits for a run. A ValueError has a message for the user, and nothing is written.
Any function may raise TableError, likewise for the user, when a catalogue, matches.csv or
pending.csv cannot be used; a damaged records.sqlite raises database.Damaged.
"""

from collections.abc import Sequence
from dataclasses import replace

from sitetext.base.spreadsheet import as_text
from sitetext.loaders.db import unknown
from sitetext.loaders.match.catalog import Catalog, add_value, catalog_for, load_catalogs
from sitetext.loaders.match.decisions import (
    EVERY_LOADER,
    REJECT,
    Decision,
    Decisions,
    Key,
    Sheet,
    plain,
    read_decisions,
    sheets_locked,
    value_key,
)
from sitetext.loaders.match.matcher import Matcher
from sitetext.loaders.match.pending import Pending, pending_values, with_suggestions
from sitetext.loaders.settings.declared import MATCHES, PENDING, Loader
from sitetext.loaders.settings.load import read_loaders
from sitetext.loaders.values import key_of
from sitetext.settings.declared import Settings

__all__ = ["Pending", "pending_values", "with_suggestions"]


class StalePage(ValueError):
    """Someone has decided otherwise since the moderator's page was made."""


def choices(settings: Settings, loader: str, field: str, parent: str) -> list[str]:
    """The catalogue's values of `field` under `parent`, alphabetically; none if there is none."""
    if not (found := catalog_for(field, _catalogs(settings, loader))):
        return []
    catalog, name = found
    return sorted(catalog.children(name, parent).values(), key=str.casefold)


def search(
    settings: Settings, loader: str, field: str, parent: str, text: str, limit: int = 20
) -> list[str]:
    """The choices that fit a text in any script, best first. With no text, the first ones."""
    if not text.strip():
        return choices(settings, loader, field, parent)[:limit]
    if not (found := catalog_for(field, _catalogs(settings, loader))):
        return []
    catalog, name = found
    return read_decisions(settings).suggester(catalog, name, parent).search(text, limit)


def decisions(settings: Settings) -> list[Decision]:
    """The decision that stands for each value, from both files, the latest first."""
    return list(reversed(read_decisions(settings).standing.values()))


def decide(
    settings: Settings,
    loader: str,
    field: str,
    parent: str,
    found: str,
    match: str,
    *,
    for_all: bool = False,
    shown: str = "",
) -> Decision:
    """Writes a decision to matches.csv, for this loader or, with `for_all`, for every one.

    `match` is a catalogue value under `parent`, case and spacing aside, or "-" to reject `found`.
    `shown` is the match that the moderator saw, if any: only that one may be replaced.
    """
    decision = _typed(loader, field, parent, found, match)
    decision = replace(decision, match=decision.checked(_catalogs(settings, loader)))
    with sheets_locked(settings):
        _check_fresh(read_decisions(settings).on(decision.key), shown, decision.match)
        return _file(settings, decision, for_all)


def add_to_catalog(
    settings: Settings,
    loader: str,
    field: str,
    parent: str,
    found: str,
    value: str,
    *,
    for_all: bool = False,
    shown: str = "",
) -> Decision:
    """Appends `value` under `parent`, and decides that `found` is that value."""
    decision = _typed(loader, field, parent, found, value)
    with sheets_locked(settings):
        _check_fresh(read_decisions(settings).on(decision.key), shown, decision.match)
        catalogs = _catalogs(settings, loader)
        replace(decision, match=REJECT).checked(catalogs)  # all but the match
        if held_by := catalog_for(decision.field, catalogs):
            add_value(*held_by, decision.parent, decision.match, settings.csv_encoding)
        if key_of(decision.found) == key_of(decision.match) and not shown:
            return decision  # it matches by itself now
        return _file(settings, decision, for_all)


def undo(
    settings: Settings,
    loader: str,
    field: str,
    parent: str,
    found: str,
    *,
    shown: str | None = None,
) -> list[Decision]:
    """Takes back a decision, and those on children that only it led to. Gives all of them.

    Nothing that was typed by hand is deleted: a row with notes keeps all but its match, and a
    child's decision with notes, or one in pending.csv, is left alone.
    """
    key = value_key(loader, field, parent, found)
    with sheets_locked(settings):
        before = read_decisions(settings)
        if not (undone := before.standing.get(key)):
            return []
        if shown is not None:
            _check_fresh(undone, shown)
        after = Decisions([decision for decision in before.rows if decision.key != key])
        sheet, pending = Sheet(settings, MATCHES), Sheet(settings, PENDING)
        children = [
            child
            for child in _orphans(settings, undone, before, after)
            if child.file == MATCHES and not sheet.has_notes(child.row)
        ]
        _save_without(pending, [key])
        _save_without(sheet, [key, *(child.key for child in children)])
    return [undone, *children]


def _typed(*cells: str) -> Decision:
    loader, field, parent, found, match = map(plain, cells)
    return Decision(loader, field, parent, found, match)


def _check_fresh(standing: Decision | None, *expected: str) -> None:
    if standing and key_of(standing.match) not in (key_of(plain(match)) for match in expected):
        how = "rejected" if standing.match == REJECT else f"matched to {standing.match!r}"
        raise StalePage(
            f"{standing.found!r} has been {how} since this page was made ({standing.file}, row"
            f" {standing.row}). Reload the page, and undo that first if it is wrong"
        )


def _file(settings: Settings, own: Decision, for_all: bool) -> Decision:
    """The caller holds the lock. An earlier row on the value passes its notes on."""
    decision = replace(own, loader=EVERY_LOADER) if for_all else own
    sheet, pending = Sheet(settings, MATCHES), Sheet(settings, PENDING)
    keys = [own.key, decision.key]
    earlier = [row.row for row in sheet.decisions() if row.key in keys]
    noted = next((number for number in reversed(earlier) if sheet.has_notes(number)), None)
    width = len(sheet.titles)
    row = [*(sheet.table.rows.pop(noted - 1) if noted else ()), *[""] * width][:width]
    sheet.take_back(keys)
    cells = (decision.loader, decision.field, decision.parent, decision.found, decision.match)
    for position, cell in zip(sheet.positions, cells, strict=True):
        row[position] = str(as_text(cell))
    sheet.table.rows.append(row)
    sheet.save()
    _save_without(pending, keys)
    return replace(decision, row=len(sheet.table.rows))


def _save_without(sheet: Sheet, keys: Sequence[Key]) -> None:
    if sheet.take_back(keys):
        sheet.save()


def _orphans(
    settings: Settings, undone: Decision, before: Decisions, after: Decisions
) -> list[Decision]:
    """The decisions that some item needed before, and that none needs after."""
    if undone.match == REJECT or not any(key_of(undone.match) in key[2] for key in after.standing):
        return []
    needed: list[set[Decision | None]] = [set(), set()]
    for loader in read_loaders(settings)[0]:
        catalogs = load_catalogs(loader, settings.csv_encoding)
        unmatched = unknown.saved_unmatched(settings, loader.name)
        for made, used in zip((before, after), needed, strict=True):
            rows = Matcher(loader, catalogs, made).count_unknown(unmatched)
            used.update(made.on(value_key(loader.name, *row[:3])) for row in rows)
    lost = needed[0] - needed[1]
    return [decision for decision in after.standing.values() if decision in lost]


def _catalogs(settings: Settings, name: str) -> list[Catalog]:
    return [
        catalog
        for loader in _loaders(settings, name)
        for catalog in load_catalogs(loader, settings.csv_encoding)
    ]


def _loaders(settings: Settings, name: str) -> list[Loader]:
    loaders = read_loaders(settings)[0]
    return [loader for loader in loaders if key_of(name) in (EVERY_LOADER, key_of(loader.name))]
