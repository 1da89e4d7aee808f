"""The values that wait for a decision, with their suggestions."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from typing import NamedTuple

from sitetext.base.digest import fingerprint
from sitetext.loaders.db import unknown
from sitetext.loaders.db.schema import Records
from sitetext.loaders.db.unknown import UnknownRow
from sitetext.loaders.match.catalog import Catalog, catalog_version, load_catalogs
from sitetext.loaders.match.decisions import (
    Decisions,
    Key,
    read_decisions,
    value_key,
)
from sitetext.loaders.match.matcher import Matcher
from sitetext.loaders.match.suggest import Suggester
from sitetext.loaders.match.tables import TableError
from sitetext.loaders.settings.declared import Loader
from sitetext.loaders.settings.load import configured_names, read_loaders
from sitetext.settings.declared import Settings


class Pending(NamedTuple):
    """A value that waits for a decision."""

    loader: str
    field: str
    parent: str  # the settled path, joined by " / "; "" at the top
    found: str
    records: int  # how many it holds back, gone ones too: the column "count" of pending.csv
    suggestions: list[str]  # best first; may be empty
    is_strong: bool  # the first suggestion may be preselected
    also_in: tuple[str, ...]  # the other loaders in which it waits
    match: str  # a decision on it that the catalogue lacks, or ""


class _Suggesting:
    """Makes the suggestions of one loader's values."""

    def __init__(self, catalogs: Sequence[Catalog], decisions: Decisions) -> None:
        self._holder = {level: catalog for catalog in catalogs for level in catalog.levels}
        self._decisions = decisions
        self.suggester = lru_cache(maxsize=8)(self._suggester)
        self.version = cache(self._version)

    def _suggester(self, field: str, parent: str) -> Suggester:
        return self._decisions.suggester(self._holder[field], field, parent)

    def _version(self, field: str, parent: str) -> str:
        """An edit of the catalogue elsewhere does not change it."""
        catalog = self._holder[field]
        learnt = self._decisions.learnt(catalog, field, parent)
        return fingerprint(catalog.children(field, parent), learnt)


def save_unknown(
    records: Records,
    loader: Loader,
    catalogs: Sequence[Catalog],
    version: str,
    decisions: Decisions,
    rest: Callable[[], None],
) -> None:
    """Suggestions are costly, so they are kept while what they were made from lasts.

    `version` is that of the catalogues, and `rest` keeps to the CPU limit.
    """
    unmatched = unknown.count_unmatched(records, loader.name)
    kept = {row[:3]: row for row in unknown.earlier_rows(records, loader.name)}
    suggesting, rows = _Suggesting(catalogs, decisions), []
    for row in sorted(Matcher(loader, catalogs, decisions).count_unknown(unmatched)):
        made_from, old = suggesting.version(row.field, row.parent), kept.get(row[:3])
        if old and old.catalogs == made_from:
            row = UnknownRow(*row[:6], *old[6:])
        elif _waits(loader.name, row, decisions):
            values, is_strong = suggesting.suggester(row.field, row.parent).suggest(row.found)
            row = UnknownRow(*row[:6], "\n".join(values), is_strong, made_from)
            rest()
        rows.append(row)
    unknown.save(records, loader.name, unmatched, rows, version + decisions.version(loader.name))


def pending_values(settings: Settings, decisions: Decisions | None = None) -> list[Pending]:
    """Parents first, then the most frequent first, by the decisions and catalogues of this moment.

    A value that no run has seen waiting has no suggestions until with_suggestions() adds them.
    """
    decisions = decisions or read_decisions(settings)
    loaders = {loader.name: loader for loader in read_loaders(settings)[0]}
    own_names = configured_names(settings)
    waiting = [
        (name, row)
        for name in own_names
        for row in _unknown_now(settings, name, loaders.get(name), decisions)
        if _waits(name, row, decisions)
    ]
    waiting.sort(key=lambda pair: (pair[1].depth, -pair[1].items, pair[0], pair[1][:3]))
    names: dict[Key, list[str]] = defaultdict(list)
    sharing = [names[value_key("", *row[:3]) if len(own_names) > 1 else ()] for _, row in waiting]
    for (name, _), others in zip(waiting, sharing, strict=True):
        if name not in others:
            others.append(name)
    return [
        Pending(
            *(name, row.field, row.parent, row.found, row.items),
            suggestions=row.suggestions.splitlines(),
            is_strong=bool(row.is_strong),
            also_in=tuple(other for other in others if other != name),
            match=row.refused or "",
        )
        for (name, row), others in zip(waiting, sharing, strict=True)
    ]


def with_suggestions(settings: Settings, values: Sequence[Pending]) -> list[Pending]:
    """The same values, with suggestions for those that have none."""
    decisions, filled = read_decisions(settings), list(values)
    for loader in read_loaders(settings)[0]:
        bare = [at for at, v in enumerate(values) if v.loader == loader.name and not v.suggestions]
        with suppress(TableError, KeyError):  # the catalogue is broken, or has lost the field
            catalogs = load_catalogs(loader, settings.csv_encoding) if bare else []
            suggester = _Suggesting(catalogs, decisions).suggester
            for at in bare:
                value = values[at]
                names, is_strong = suggester(value.field, value.parent).suggest(value.found)
                filled[at] = value._replace(suggestions=names, is_strong=is_strong)
    return filled


def _unknown_now(
    settings: Settings, name: str, loader: Loader | None, decisions: Decisions
) -> list[UnknownRow]:
    """The last run's rows, or what they become under later decisions and catalogues."""
    saved = unknown.saved_rows(settings, name)
    if not (loader and saved):
        return saved
    version = catalog_version(loader, settings.csv_encoding) + decisions.version(name)
    if unknown.saved_version(settings, name) == version:
        return saved
    try:
        matcher = Matcher(loader, load_catalogs(loader, settings.csv_encoding), decisions)
    except TableError:  # the run says why
        return saved
    return matcher.count_unknown(unknown.saved_unmatched(settings, name))


def _waits(loader: str, row: UnknownRow, decisions: Decisions) -> bool:
    """A match that the catalogue lacks has decided nothing."""
    decision = decisions.on(value_key(loader, *row[:3])) if decisions.rows else None
    return not decision or decision.match == row.refused
