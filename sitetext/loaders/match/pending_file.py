"""Rewrites pending.csv around what the moderator typed into it, and checks the decisions."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from sitetext.base.spreadsheet import as_text
from sitetext.loaders.db import history
from sitetext.loaders.match.catalog import Catalog, load_catalogs
from sitetext.loaders.match.decisions import (
    EVERY_LOADER,
    PENDING_COLUMNS,
    Decision,
    Decisions,
    Key,
    Sheet,
    read_decisions,
    sheets_locked,
    value_key,
    write_cells,
)
from sitetext.loaders.match.pending import pending_values, with_suggestions
from sitetext.loaders.match.tables import TableError
from sitetext.loaders.settings.declared import MATCHES, PENDING, Loader, place
from sitetext.loaders.settings.load import configured_names
from sitetext.loaders.values import key_of
from sitetext.settings.declared import Settings

BETWEEN_SUGGESTIONS = " | "
MATCH_AT = PENDING_COLUMNS.index("match")


def rewrite_pending(settings: Settings) -> int:
    """Gives the number of values that wait. Raises TableError, and then writes nothing.

    A typed row is the only copy of its decision, so it stays, below the waiting ones, until
    matches.csv says the same. Columns that the moderator added stay too.
    """
    with sheets_locked(settings):
        sheet, filed = Sheet(settings, PENDING), Sheet(settings, MATCHES).decisions()
        typed = sheet.decisions()
        waiting = with_suggestions(settings, pending_values(settings, Decisions(typed + filed)))
        header, old = _old_rows(sheet, typed, filed)
        rows = [header]
        for loader, field, parent, found, count, hints, *_ in waiting:
            cells = (loader, field, parent, found, count, BETWEEN_SUGGESTIONS.join(hints))
            earlier = old.pop(value_key(loader, field, parent, found), [[""] * len(header)])
            kept = [row for row in earlier if row[MATCH_AT]] or earlier[:1]
            rows += [[*(str(as_text(cell)) for cell in cells), *row[MATCH_AT:]] for row in kept]
        rows += [row for earlier in old.values() for row in earlier if row[MATCH_AT]]
        if rows != sheet.table.rows:
            write_cells(sheet.table.path, rows)
    return len(waiting)


def _old_rows(
    sheet: Sheet, typed: list[Decision], filed: list[Decision]
) -> tuple[list[str], dict[Key, list[list[str]]]]:
    """The new header, and the file's rows in the order of its columns."""
    standing = {decision.key: key_of(decision.match) for decision in filed}
    matches = {own.row: own.match for own in typed if standing.get(own.key) != key_of(own.match)}
    titles = sheet.titles
    usual = [titles.index(title) if title in titles else None for title in PENDING_COLUMNS[:-1]]
    added = [at for at, title in enumerate(titles) if title and title not in PENDING_COLUMNS]
    old: dict[Key, list[list[str]]] = defaultdict(list)
    for number, row in sheet.table.body():
        cells = ["" if at is None else row[at] for at in usual]
        cells += [matches.get(number, ""), *(row[at] for at in added)]
        # A spreadsheet may have dropped the apostrophes on saving.
        old[value_key(*cells[:4])].append([str(as_text(cell)) for cell in cells])
    return [*PENDING_COLUMNS, *(sheet.table.header[at] for at in added)], old


def decision_faults(settings: Settings, loaders: Sequence[Loader]) -> Iterator[str]:
    """A line for each decision that cannot take effect, with its row."""
    decisions = read_decisions(settings)
    known = set(map(key_of, configured_names(settings) + history.past_loaders(settings)))
    catalogs: dict[str, list[Catalog]] = {}
    owners = {decision.key[0] for decision in decisions.rows}
    for loader in loaders:
        if owners & {key_of(loader.name), EVERY_LOADER}:
            with suppress(TableError):  # the loader has said so
                catalogs[key_of(loader.name)] = load_catalogs(loader, settings.csv_encoding)
    if len(catalogs) == len(configured_names(settings)):  # else it may be right for a broken one
        catalogs[EVERY_LOADER] = [catalog for own in catalogs.values() for catalog in own]
    for decision in decisions.rows:
        if decision.key[0] not in known | {EVERY_LOADER}:
            fault = f"there is no loader called {decision.loader!r}"
        elif own := catalogs.get(decision.key[0]):
            fault = _fault(decision, decisions.standing[decision.key], own)
        else:
            continue
        if fault:
            yield f"{place(settings, decision.file)}, row {decision.row}: {fault}"


def _fault(decision: Decision, standing: Decision, catalogs: Sequence[Catalog]) -> str:
    try:
        decision.checked(catalogs)
    except ValueError as fault:
        return str(fault)
    if key_of(decision.match) == key_of(standing.match):
        return ""
    return (
        f"{decision.found!r} is matched to {decision.match!r} here, but to {standing.match!r} in"
        f" {standing.file}, row {standing.row}, which is used. Delete one of the two"
    )
