"""Reads CSV files as spreadsheets save them: any usual separator, with or without a title."""

import csv
import io
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from bs4 import UnicodeDammit

from sitetext.base.files import cause_of, replacing
from sitetext.jobs.job import JobError
from sitetext.loaders.values import key_of

SEPARATORS = ",;\t|"
HEADER_WITHIN_ROWS = 50


class TableError(JobError):
    """A catalogue or a file of matches cannot be used. The message names the file and the cause."""


@dataclass
class Table:
    """A CSV file as it was saved."""

    path: Path
    separator: str
    rows: list[list[str]]  # every row as it was saved, titles and empty ones too
    header_at: int
    encoding: str = "utf-8"

    @property
    def header(self) -> list[str]:
        return self.rows[self.header_at]

    def body(self) -> Iterator[tuple[int, list[str]]]:
        """The rows under the header, none shorter than it, numbered as a spreadsheet shows them."""
        width = len(self.header)
        for number, row in enumerate(self.rows[self.header_at + 1 :], self.header_at + 2):
            if "".join(row).strip() and row != self.header:
                yield number, row if len(row) >= width else row + [""] * (width - len(row))


def read_table(path: Path, names: Iterable[str], encoding: str) -> Table | None:
    """The header is the row that holds most of `names`. An empty file gives None."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise TableError(f"{path} cannot be read: {cause_of(error)}") from None
    decoded = UnicodeDammit(data, user_encodings=["utf-8", encoding])
    text = decoded.unicode_markup or ""
    if "\0" in text:
        raise TableError(f"{path} is not a CSV file. In the spreadsheet, save it as CSV UTF-8.")
    if not text.strip(f'{SEPARATORS}" \r\n'):
        return None
    names = list(names)
    keys = set(map(key_of, names))
    fit, separator, header_at = max(
        (_best_header(text, separator, keys) for separator in SEPARATORS), key=lambda best: best[0]
    )
    if not fit[0]:
        raise TableError(f"{path} has no header row that names any of: {', '.join(names)}")
    rows: list[list[str]] = []
    try:
        rows.extend(_rows(text, separator, strict=True))
    except csv.Error:
        raise TableError(
            f"{path}, row {len(rows) + 1}: a quotation mark is not closed, or has text after it"
        ) from None
    return Table(path, separator, rows, header_at, decoded.original_encoding or "utf-8")


def append_row(table: Table, row: list[str]) -> None:
    """Leaves every byte of the file as it is. Raises UnicodeError for a letter it lacks."""
    path = Path(os.path.realpath(table.path))
    try:
        data = path.read_bytes()
        text = data.decode(table.encoding)
        ending = next((end for end in ("\r\n", "\n", "\r") if end in text), "\r\n")
        line = io.StringIO()
        line.write("" if text.endswith(("\n", "\r")) else ending)
        is_risky = any(mark in cell for cell in row for mark in SEPARATORS)
        csv.writer(
            line,
            delimiter=table.separator,
            lineterminator=ending,
            quoting=csv.QUOTE_ALL if is_risky else csv.QUOTE_MINIMAL,
        ).writerow(row)
        data += line.getvalue().encode(table.encoding)
        with replacing(path, None) as file:
            file.write(data)
    except OSError as error:
        raise TableError(f"{table.path} cannot be written: {cause_of(error)}") from None


def _rows(text: str, separator: str, strict: bool = False) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _best_header(text: str, separator: str, keys: set[str]) -> tuple[tuple[int, int], str, int]:
    rows: list[list[str]] = []
    with suppress(csv.Error):  # the full reading names the row
        rows.extend(islice(_rows(text, separator), HEADER_WITHIN_ROWS))
    fits = [(len(keys.intersection(map(key_of, row))), len(row)) for row in rows] or [(0, 0)]
    position = fits.index(max(fits))
    named, width = fits[position]
    # A file of one column shows no separator, and its values may hold commas: the one that the
    # text has least of splits none of them.
    return (named, width if width > 1 else -text.count(separator)), separator, position
