"""The moderator's decisions, in matches.csv and typed into pending.csv."""

import csv
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import portalocker

from sitetext.base.digest import fingerprint
from sitetext.base.files import replacing, sync_folder
from sitetext.base.spreadsheet import FORMULA_STARTS
from sitetext.loaders.match.catalog import Catalog, catalog_for
from sitetext.loaders.match.suggest import Suggester
from sitetext.loaders.match.tables import Table, TableError, read_table
from sitetext.loaders.settings.declared import LOCK, MATCHES, PENDING, place
from sitetext.loaders.values import key_of, tidy
from sitetext.settings.declared import Settings

REJECT, EVERY_LOADER = "-", "*"
COLUMNS = ("loader", "field", "parent", "found", "match")
PENDING_COLUMNS = ("loader", "field", "parent", "found", "count", "suggestions", "match")
LOCK_SECONDS = 10
Key = tuple[str, ...]


def plain(cell: str) -> str:
    """Without the apostrophe that kept a spreadsheet from running the cell."""
    text = tidy(cell)
    return text[1:] if text[:1] == "'" and text[1:].startswith(FORMULA_STARTS) else text


@lru_cache(maxsize=4096)
def _cell_key(cell: str) -> str:
    return key_of(plain(cell))


def value_key(loader: str, field: str, parent: str, found: str) -> Key:
    return _cell_key(loader), _cell_key(field), _cell_key(parent), _cell_key(found)


@dataclass(frozen=True)
class Decision:
    """A moderator's word on what a found value is, and the row where it stands."""

    loader: str
    field: str
    parent: str
    found: str
    match: str  # a catalogue value, or "-" for a rejected one
    file: str = MATCHES
    row: int = 0

    @cached_property
    def key(self) -> Key:
        return value_key(self.loader, self.field, self.parent, self.found)

    def checked(self, catalogs: Sequence[Catalog]) -> str:
        """The match as the catalogue spells it. Raises ValueError with the cause."""
        holders = [found for catalog in catalogs if (found := catalog_for(self.field, [catalog]))]
        if not holders:
            raise ValueError(f"no catalogue of loader {self.loader} has the field {self.field!r}")
        if not self.found:
            raise ValueError("found is empty")
        if self.match == REJECT:
            return REJECT
        for catalog, field in holders:
            if value := catalog.find(field, self.parent, self.match):
                return value
        under = f" under {self.parent!r}" if self.parent else ""
        raise ValueError(f"the match {self.match!r} is not a {field}{under} in {catalog.files}")


class Decisions:
    """All decisions. Of two `rows` on one value, the later stands."""

    def __init__(self, rows: Sequence[Decision]) -> None:
        self.rows = rows
        self.standing: dict[Key, Decision] = {}
        for decision in rows:
            self.standing.pop(decision.key, None)  # so that they stay in the order of their rows
            self.standing[decision.key] = decision

    def on(self, value: Key) -> Decision | None:
        """The loader's own, or else the one for every loader."""
        return self.standing.get(value) or self.standing.get((EVERY_LOADER, *value[1:]))

    def version(self, loader: str) -> str:
        """A fingerprint of those that hold for a loader."""
        owners = (key_of(loader), EVERY_LOADER)
        return fingerprint(sorted((k, d.match) for k, d in self.standing.items() if k[0] in owners))

    def learnt(self, catalog: Catalog, field: str, parent: str) -> dict[str, str]:
        """The other names that any loader's decisions give to the values under `parent`."""
        siblings = self._by_place.get((_cell_key(field), _cell_key(parent)), ())
        return {d.found: value for d in siblings if (value := catalog.find(field, parent, d.match))}

    def suggester(self, catalog: Catalog, field: str, parent: str) -> Suggester:
        values = catalog.children(field, parent).values()
        return Suggester(values, self.learnt(catalog, field, parent))

    @cached_property
    def _by_place(self) -> dict[Key, list[Decision]]:
        places = defaultdict(list)
        for key, decision in self.standing.items():
            places[key[1:3]].append(decision)
        return places


class Sheet:
    """A file of decisions, which may not exist yet. Raises TableError."""

    def __init__(self, settings: Settings, name: str) -> None:
        path = place(settings, name)
        table = read_table(path, COLUMNS, settings.csv_encoding) if path.exists() else None
        self.table = table or Table(path, ",", [list(COLUMNS)], 0)
        self.titles = [key_of(title) for title in self.table.header]
        if faulty := [title for title in COLUMNS if self.titles.count(title) != 1]:
            raise TableError(
                f"{path}, row {self.table.header_at + 1}: the header needs one column called"
                f" {faulty[0]}; the columns are {', '.join(COLUMNS)}"
            )
        self.positions = [self.titles.index(title) for title in COLUMNS]

    def decisions(self) -> list[Decision]:
        found = []
        for number, row in self.table.body():
            if match := plain(row[self._match_at(number, row)]):
                loader, field, parent, value = (plain(row[at]) for at in self.positions[:4])
                match = REJECT if match in "–—−" else match  # a spreadsheet lengthens dashes
                if (loader.lower(), match.lower()) != ("loader", "match"):  # a pasted header
                    name = self.table.path.name
                    found.append(Decision(loader, field, parent, value, match, name, number))
        return found

    def has_notes(self, number: int) -> bool:
        """Whether a row holds more than a decision."""
        row = self.table.rows[number - 1]
        return any(cell.strip() for at, cell in enumerate(row) if at not in self.positions)

    def take_back(self, values: Sequence[Key]) -> bool:
        """Removes the decisions on `values`, if any. A row with notes loses only its match."""
        numbers = [decision.row for decision in self.decisions() if decision.key in values]
        for number in reversed(numbers):
            row = self.table.rows[number - 1]
            if self.has_notes(number):
                row[self._match_at(number, row)] = ""
            else:
                del self.table.rows[number - 1]
        return bool(numbers)

    def save(self) -> None:
        write_cells(self.table.path, self.table.rows, self.table.separator)

    def _match_at(self, number: int, row: list[str]) -> int:
        """A row pasted from pending.csv has its count where a short header has the match."""
        if tuple(self.titles[:5]) == COLUMNS and len(row) >= len(PENDING_COLUMNS):
            is_wider = not any(self.titles[5:]) and (len(self.titles) == 5 or "".join(row[5:]))
            if is_wider and (row[4].strip().isdigit() or key_of(row[4]) == "count"):
                return 6
        is_unsplit = not "".join(row[1:]).strip() and max(map(row[0].count, ",;\t")) >= 4
        if is_unsplit or "".join(row[len(self.titles) :]).strip():
            raise TableError(
                f"{self.table.path}, row {number}: its cells do not fit the header. Part them with"
                f" {self.table.separator!r}, and put a value that holds one in quotation marks."
            )
        return self.positions[-1]


def read_decisions(settings: Settings) -> Decisions:
    """matches.csv overrules pending.csv. Raises TableError."""
    return Decisions([*Sheet(settings, PENDING).decisions(), *Sheet(settings, MATCHES).decisions()])


def write_cells(path: Path, rows: Sequence[Sequence[object]], separator: str = ",") -> None:
    """Writes the cells as they are, since most are the moderator's own."""
    with replacing(Path(os.path.realpath(path))) as file:
        file.write("\ufeff")
        plain_writer = csv.writer(file, delimiter=separator)
        # Whichever separator a spreadsheet expects, it must not split a cell into a formula.
        quoting_writer = csv.writer(file, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC)
        for row in rows:
            is_risky = any(mark in str(cell) for cell in row for mark in ",;\t")
            (quoting_writer if is_risky else plain_writer).writerow(row)
    sync_folder(path.parent)


@contextmanager
def sheets_locked(settings: Settings) -> Iterator[None]:
    """For whoever rewrites either file. Readers need no lock, as the files are replaced whole."""
    path = place(settings, LOCK)
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with portalocker.Lock(path, "a", timeout=LOCK_SECONDS, check_interval=0.01):
            yield
    except portalocker.AlreadyLocked:
        raise TableError(f"another process kept {path} locked for {LOCK_SECONDS} s") from None
