"""The user's own good values: a tree whose levels are fields, parent first."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from itertools import combinations
from pathlib import Path

from sitetext.loaders.match.tables import Table, TableError, key_of, read_table, tidy
from sitetext.loaders.scrape.numbers import Unclear, read_number
from sitetext.loaders.settings.declared import OWN_COLUMNS, Field, Loader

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
        self.files = ", ".join(table.path.name for table in tables)
        own = [key_of(name) for name in self.levels]
        titles = (tidy(title).lower() for table in tables for title in table.header)
        others = {key_of(title): title for title in titles if title and key_of(title) not in own}
        self.columns = [self._free_name(title, taken) for title in others.values()]
        self._key: Callable[[str], str] = cache(key_of)
        self._paths: list[Cells] = []
        self._others: list[Cells] = []
        for table in tables:
            self._add_rows(table, own, list(others))
        if not self._paths:
            raise TableError(f"{tables[0].path} has no values under its header")
        self._branches = cache(self._find_branches)
        self._copies = cache(self._find_copies)

    def children(self, field: str, parent: str) -> Values:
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
                self._paths.append(path)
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
        for path in dict.fromkeys([path[: level + 1] for path in self._paths]):
            if value := path[level]:
                parent = key(parent_of([path[at] for at in above]))
                branches[parent].setdefault(key(value), value)
        return branches

    def _find_copies(self, known: tuple[int, ...]) -> dict[Cells, list[str]]:
        groups: dict[Cells, list[Cells]] = defaultdict(list)
        exact: dict[Cells, list[Cells]] = defaultdict(list)
        for path, cells in zip(self._paths, self._others, strict=True):
            keys = tuple(self._key(path[level]) for level in known)
            is_exact = sum(map(bool, path)) == sum(map(bool, keys))
            (exact if is_exact else groups)[keys].append(tuple(map(tidy, cells)))
        # A make with one model must not lend that model's id to an item that names no model. So
        # a column is taken from rows further down only if it is the same among all siblings.
        siblings = [_agreed(rows) for rows in groups.values() if len(rows) > 1]
        is_shared = [None not in column for column in zip(*siblings, strict=True)]
        copies = {
            keys: [cell if shared else "" for cell, shared in zip(rows[0], is_shared, strict=True)]
            for keys, rows in groups.items()
            if siblings and known
        }
        return copies | {keys: [c or "" for c in _agreed(rows)] for keys, rows in exact.items()}


def _agreed(rows: list[Cells]) -> list[str | None]:
    """Each column's value, or None where the rows differ."""
    return [column[0] if len(set(column)) == 1 else None for column in zip(*rows, strict=True)]


def load_catalogs(loader: Loader, encoding: str) -> list[Catalog]:
    """Files whose headers name the same fields make one catalogue. Raises TableError."""
    by_key = {key_of(field.name): field for field in loader.fields}
    tables: dict[tuple[Field, ...], list[Table]] = defaultdict(list)
    source: dict[Field, Path] = {}
    for path in loader.catalogs:
        table = read_table(path, [field.name for field in loader.fields], encoding)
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
