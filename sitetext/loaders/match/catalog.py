"""The user's own good values: a tree whose levels are fields, parent first."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from itertools import combinations
from pathlib import Path

from sitetext.base.digest import digest, fingerprint
from sitetext.base.spreadsheet import as_text
from sitetext.loaders.match.tables import Table, TableError, append_row, read_table
from sitetext.loaders.scrape.numbers import Unclear, read_number
from sitetext.loaders.settings.declared import OWN_COLUMNS, Field, Loader
from sitetext.loaders.values import key_of, loose_key_of, tidy

JOINT = " / "
Values = dict[str, str]  # by key_of() each
Cells = tuple[str, ...]


def parent_of(path: Sequence[str]) -> str:
    return JOINT.join(filter(None, path))


def _spelling(text: str, field: Field) -> str:
    """A spreadsheet writes 1,6 where a field of numbers gives 1.6."""
    if field.is_number and not any(map(str.isalpha, text)):
        with suppress(Unclear):
            if (number := read_number(text, field.decimal)) is not None:
                return str(number)
    return tidy(text)


class Catalog:
    """A tree of good values. Below an empty level, a value is sought under all of that level."""

    def __init__(self, fields: Sequence[Field], tables: Sequence[Table], taken: set[str]) -> None:
        """`taken` has the record's columns so far; this catalogue's other columns are added."""
        self.fields = fields
        self.levels = [field.name for field in fields]
        self.paths = [table.path for table in tables]
        self.files = ", ".join(path.name for path in self.paths)
        own = [key_of(name) for name in self.levels]
        titles = (tidy(title).lower() for table in tables for title in table.header)
        others = {key_of(title): title for title in titles if title and key_of(title) not in own}
        self.columns = [self._free_name(title, taken) for title in others.values()]
        self._other_keys = list(others)
        self._key: Callable[[str], str] = cache(key_of)
        self._rows: list[Cells] = []
        self._others: list[Cells] = []
        for table in tables:
            self._add_rows(table, own, list(others))
        if not self._rows:
            raise TableError(f"{tables[0].path} has no values under its header")
        self._branches = cache(self._find_branches)
        self.children = cache(self._find_children)  # the values of a field under a parent
        self._loose = cache(self._find_loose)
        self._copies = cache(self._find_copies)

    def _find_children(self, field: str, parent: str) -> Values:
        level, wanted = self.levels.index(field), self._key(parent)
        for count in range(level, -1, -1):
            for above in combinations(range(level), count):
                if found := self._branches(above, level).get(wanted):
                    return found
        return {}

    def find(self, field: str, parent: str, text: str) -> str | None:
        """The catalogue's own spelling of `text`, if it has that value under `parent`."""
        spelling = _spelling(text, self.fields[self.levels.index(field)])
        return self.children(field, parent).get(self._key(spelling))

    def find_loosely(self, field: str, parent: str, text: str) -> str | None:
        """The one value that differs from `text` only in the ways that loose_key_of() names."""
        return self._loose(field, parent).get(loose_key_of(text))

    def new_row(self, field: str, parent: str, value: str) -> dict[str, str]:
        """Its cells by key_of() their titles. A column that siblings always share is filled in."""
        level, wanted = self.levels.index(field), self._key(parent)
        above = next(
            (row[:level] for row in self._rows if self._key(parent_of(row[:level])) == wanted), None
        )
        if above is None:
            raise ValueError(f"{self.files} has no row for {parent!r} to put a {field} under")
        families: dict[Cells, list[Cells]] = defaultdict(list)
        for row, cells in zip(self._rows, self._others, strict=True):
            if row[level]:
                families[row[:level]].append(tuple(map(tidy, cells)))
        cells_by_key = dict(zip(map(key_of, self.levels), (*above, value), strict=False))
        if level and above in families:
            shared = zip(self._other_keys, families[above][0], _shared(families), strict=False)
            cells_by_key |= {key: cell for key, cell, is_shared in shared if is_shared}
        return cells_by_key

    def copied(self, path: Sequence[str]) -> dict[str, str | None]:
        """The other columns for a settled path. One that the path does not decide is None."""
        if not self.columns:
            return {}
        known = tuple(level for level, value in enumerate(path) if value)
        cells = self._copies(known).get(tuple(self._key(path[level]) for level in known))
        cells = cells or [""] * len(self.columns)
        return {name: cell or None for name, cell in zip(self.columns, cells, strict=True)}

    def _free_name(self, title: str, taken: set[str]) -> str:
        while key_of(title) in taken:
            title = f"{self.levels[-1]}_{title}"
        taken.add(key_of(title))
        return title

    def _add_rows(self, table: Table, own: list[str], others: list[str]) -> None:
        keys = [key_of(title) for title in table.header]
        if twice := next((key for key in keys if key and keys.count(key) > 1), None):
            raise TableError(f"{table.path} has two columns called {twice}")
        spell = cache(lambda text, level: _spelling(text, self.fields[level]))
        own_at = list(enumerate(keys.index(key) for key in own))
        others_at = [keys.index(key) if key in keys else None for key in others]
        for number, row in table.body():
            if len(row) > len(keys) and "".join(row[len(keys) :]).strip():
                raise TableError(
                    f"{table.path}, row {number}: it has more cells than the header."
                    f" A value with {table.separator!r} in it needs quotation marks around it."
                )
            path = tuple([spell(row[at], level) for level, at in own_at])
            if path[0]:
                self._rows.append(path)
                self._others.append(tuple(["" if at is None else row[at] for at in others_at]))
            elif any(path):
                raise TableError(
                    f"{table.path}, row {number}: {self.levels[0]} is empty."
                    " Write it in every row; merged cells are saved as empty ones."
                )

    def _find_branches(self, above: tuple[int, ...], level: int) -> dict[str, Values]:
        """The values of a level, by the values that their rows have at the levels `above`."""
        branches: dict[str, Values] = defaultdict(dict)
        key = self._key
        for path in dict.fromkeys([path[: level + 1] for path in self._rows]):
            if value := path[level]:
                parent = key(parent_of([path[at] for at in above]))
                branches[parent].setdefault(key(value), value)
        return branches

    def _find_loose(self, field: str, parent: str) -> dict[str, str | None]:
        values: dict[str, str | None] = {}
        for value in self.children(field, parent).values():
            key = loose_key_of(value)
            values[key] = None if key in values else value
        return values

    def _find_copies(self, known: tuple[int, ...]) -> dict[Cells, list[str]]:
        groups: dict[Cells, list[Cells]] = defaultdict(list)
        exact: dict[Cells, list[Cells]] = defaultdict(list)
        for path, cells in zip(self._rows, self._others, strict=True):
            keys = tuple(self._key(path[level]) for level in known)
            is_exact = sum(map(bool, path)) == sum(map(bool, keys))
            (exact if is_exact else groups)[keys].append(tuple(map(tidy, cells)))
        # A make with one model must not lend that model's id to an item that names no model. So
        # a column is taken from rows further down only if it is the same among all siblings.
        is_shared = _shared(groups)
        copies = {
            keys: [cell if shared else "" for cell, shared in zip(rows[0], is_shared, strict=True)]
            for keys, rows in groups.items()
            if is_shared and known
        }
        return copies | {keys: [c or "" for c in _agreed(rows)] for keys, rows in exact.items()}


def _shared(families: dict[Cells, list[Cells]]) -> list[bool]:
    """For each column, whether all siblings have one value in it. Empty if there are none."""
    agreed = [_agreed(rows) for rows in families.values() if len(rows) > 1]
    return [None not in column for column in zip(*agreed, strict=True)]


def _agreed(rows: list[Cells]) -> list[str | None]:
    """Each column's value, or None where the rows differ."""
    return [column[0] if len(set(column)) == 1 else None for column in zip(*rows, strict=True)]


def catalog_version(loader: Loader, encoding: str) -> str:
    return fingerprint(encoding, [_content(path) for path in loader.catalogs])


def _content(path: Path) -> str:
    try:
        return digest(path.read_bytes())
    except OSError:  # loading it will say why
        return ""


def load_catalogs(loader: Loader, encoding: str) -> list[Catalog]:
    """Files whose headers name the same fields make one catalogue. Raises TableError."""
    fields = tuple(replace(field, select=None) for field in loader.fields)
    return _load(fields, loader.catalogs, encoding, catalog_version(loader, encoding))


@lru_cache(maxsize=4)
def _load(
    fields: tuple[Field, ...], paths: tuple[Path, ...], encoding: str, _version: str
) -> list[Catalog]:
    by_key = {key_of(field.name): field for field in fields}
    tables: dict[tuple[Field, ...], list[Table]] = defaultdict(list)
    source: dict[Field, Path] = {}
    for path in paths:
        table = read_table(path, [field.name for field in fields], encoding)
        if not table:
            raise TableError(f"{path} is empty")
        levels = tuple(by_key[key] for key in map(key_of, table.header) if key in by_key)
        if levels not in tables and (shared := [field for field in levels if field in source]):
            raise TableError(
                f"{source[shared[0]]} and {path} both have the field {shared[0].name}, but"
                " their headers differ. Keep each field in one catalogue."
            )
        source |= dict.fromkeys(levels, path)
        tables[levels].append(table)
    taken = {*by_key, *OWN_COLUMNS}
    return [Catalog(levels, files, taken) for levels, files in tables.items()]


def catalog_for(field: str, catalogs: Sequence[Catalog]) -> tuple[Catalog, str] | None:
    """The catalogue that has a field, named in any case, and the field's own name."""
    found = ((catalog, name) for catalog in catalogs for name in catalog.levels)
    return next((pair for pair in found if key_of(pair[1]) == key_of(field)), None)


def add_value(catalog: Catalog, field: str, parent: str, value: str, encoding: str) -> None:
    """Appends a row to the file that has its parent. Raises ValueError with the cause."""
    is_number = catalog.fields[catalog.levels.index(field)].is_number and value[1:2].isdigit()
    if value in ("", "-") or (as_text(value) != value and not is_number):
        raise ValueError("a new value needs a name, and one that does not begin with = + - or @")
    if known := catalog.find(field, parent, value):
        raise ValueError(f"{catalog.files} has {known!r} already; choose it from the list")
    cells = catalog.new_row(field, parent, value)
    tables = [t for path in catalog.paths if (t := read_table(path, catalog.levels, encoding))]
    top = cells[key_of(catalog.levels[0])]
    table = next((t for t in tables if any(top in row for _, row in t.body())), tables[-1])
    try:
        append_row(table, [cells.get(key_of(title), "") for title in table.header])
    except UnicodeError:
        raise ValueError(
            f"{table.path.name} is in {table.encoding}, which cannot hold {value!r}."
            " Save the file as CSV UTF-8"
        ) from None
