"""Settles an item's found values against the catalogues and the moderator's decisions."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from sitetext.base.database import Row
from sitetext.jobs.job import JobError
from sitetext.loaders.db.unknown import UnknownRow
from sitetext.loaders.match.catalog import Catalog, parent_of
from sitetext.loaders.match.decisions import REJECT, Decisions, Key, value_key
from sitetext.loaders.settings.declared import Loader
from sitetext.loaders.settings.load import no_such_field
from sitetext.loaders.values import Found, as_words, from_json, key_of, to_json


class Unknown(NamedTuple):
    """A value that the catalogue lacks, whether or not it has been decided."""

    field: str
    parent: str
    found: str
    depth: int
    refused: str | None  # a match for it that the catalogue lacks as well


@dataclass
class Settled:
    """An item's values as the catalogues spell them, and those that they lack."""

    values: Found
    unknown: list[Unknown] = field(default_factory=list)
    is_held: bool = False
    is_rejected: bool = False


class Matcher:
    """Settles one loader's found values."""

    def __init__(self, loader: Loader, catalogs: Sequence[Catalog], decisions: Decisions) -> None:
        self._loader, self._catalogs = loader, catalogs
        self._decisions = decisions
        self._levels = [name for catalog in catalogs for name in catalog.levels]
        self.columns = [rule.name for rule in loader.fields]
        self.columns += [name for catalog in catalogs for name in catalog.columns]
        self.category = self._category_column()

    def settle(self, found: Found) -> Settled:
        settled = Settled({name: found.get(name) for name in self.columns})
        for catalog in self._catalogs:
            self._settle_path(catalog, settled)
            if settled.is_rejected:  # its other values need no moderator
                settled.unknown = settled.unknown[-1:]
                break
        return settled

    def category_of(self, settled: Settled) -> str | None:
        """None for an item that gives no record."""
        if settled.is_held or settled.is_rejected:
            return None
        return as_words(settled.values[self.category]) if self.category else ""

    def unmatched(self, found: Found) -> str:
        """All that count_unknown() needs to know of an item."""
        return to_json({name: found.get(name) for name in self._levels})

    def count_unknown(self, unmatched: Iterable[Row]) -> list[UnknownRow]:
        """From each text that unmatched() gave, with its number of items."""
        first: dict[Key, Unknown] = {}
        counts: Counter[Key] = Counter()
        for found, count in unmatched:
            for unknown in self.settle(from_json(found)).unknown:
                key = value_key(self._loader.name, *unknown[:3])
                first.setdefault(key, unknown)
                counts[key] += count
        return [UnknownRow(*unknown, counts[key]) for key, unknown in first.items()]

    def _settle_path(self, catalog: Catalog, settled: Settled) -> None:
        path: list[str] = []
        for rule in catalog.fields:
            text = as_words(settled.values[rule.name])
            value = text and self._settle_value(catalog, path, text, settled)
            if value is None:
                return
            path.append(value)
            if value:
                settled.values[rule.name] = _as_number(value) if rule.is_number else value
        settled.values |= catalog.copied(path)

    def _settle_value(
        self, catalog: Catalog, path: list[str], text: str, settled: Settled
    ) -> str | None:
        name, parent = catalog.levels[len(path)], parent_of(path)
        if value := catalog.find(name, parent, text):
            return value
        decision = self._decisions.on(value_key(self._loader.name, name, parent, text))
        match = decision.match if decision else None
        if not match and (value := catalog.find_loosely(name, parent, text)):
            return value
        if match == REJECT:
            settled.is_rejected = True
        else:
            value = catalog.find(name, parent, match) if match else None
            settled.is_held |= not value
        refused = None if value or match == REJECT else match
        settled.unknown.append(Unknown(name, parent, text, len(path), refused))
        return value

    def _category_column(self) -> str | None:
        """The column that the daily index counts by. Raises JobError."""
        if not (wanted := self._loader.category):
            return None
        for name in self.columns:
            if key_of(name) == key_of(wanted):
                return name
        raise JobError(no_such_field("category", wanted, self.columns))


def _as_number(value: str) -> object:
    """The catalogue spells a number as Python does; it may also have words, such as "other"."""
    with suppress(ValueError):
        return float(value) if "." in value else int(value)
    return value
