"""The moderator's decisions, in matches.csv and typed into pending.csv."""

import csv
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import portalocker

from sitetext.base.files import replacing, sync_folder
from sitetext.base.spreadsheet import FORMULA_STARTS
from sitetext.loaders.match.catalog import Catalog, catalog_for
from sitetext.loaders.match.tables import Table, TableError, key_of, read_table, tidy
from sitetext.loaders.settings.declared import LOCK, MATCHES, PENDING, place
from sitetext.settings.declared import Settings

REJECT = "-"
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
        if not (found := catalog_for(self.field, catalogs)):
            raise ValueError(f"no catalogue of loader {self.loader} has the field {self.field!r}")
        catalog, field = found
        if not self.found:
            raise ValueError("found is empty")
        if self.match == REJECT:
            return REJECT
        if value := catalog.find(field, self.parent, self.match):
            return value
        under = f" under {self.parent!r}" if self.parent else ""
        raise ValueError(f"the match {self.match!r} is not a {field}{under} in {catalog.files}")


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
            if match := plain(self._match_in(number, row)):
                loader, field, parent, value = (plain(row[at]) for at in self.positions[:4])
                match = REJECT if match in "–—−" else match  # a spreadsheet lengthens dashes
                if (loader.lower(), match.lower()) != ("loader", "match"):  # a pasted header
                    name = self.table.path.name
                    found.append(Decision(loader, field, parent, value, match, name, number))
        return found

    def save(self) -> None:
        write_cells(self.table.path, self.table.rows, self.table.separator)

    def _match_in(self, number: int, row: list[str]) -> str:
        """A row pasted from pending.csv has its count where a short header has the match."""
        if tuple(self.titles[:5]) == COLUMNS and len(row) >= len(PENDING_COLUMNS):
            is_wider = not any(self.titles[5:]) and (len(self.titles) == 5 or "".join(row[5:]))
            if is_wider and (row[4].strip().isdigit() or key_of(row[4]) == "count"):
                return row[6]
        is_unsplit = not "".join(row[1:]).strip() and max(map(row[0].count, ",;\t")) >= 4
        if is_unsplit or "".join(row[len(self.titles) :]).strip():
            raise TableError(
                f"{self.table.path}, row {number}: its cells do not fit the header. Part them with"
                f" {self.table.separator!r}, and put a value that holds one in quotation marks."
            )
        return row[self.positions[-1]]


def read_decisions(settings: Settings) -> list[Decision]:
    """Of two decisions on one value, the one later in this list stands. Raises TableError."""
    return [*Sheet(settings, PENDING).decisions(), *Sheet(settings, MATCHES).decisions()]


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
