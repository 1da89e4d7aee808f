"""CSV for spreadsheets: UTF-8 with a BOM, and no text that would run as a formula."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import IO

from sitetext.base.files import replacing

FORMULA_STARTS = ("=", "+", "-", "@")


def as_text(cell: object) -> object:
    """A number stays a number, a negative one too. A lone dash is no formula."""
    if not isinstance(cell, str) or cell == "-":
        return cell
    is_formula = cell.lstrip().startswith(FORMULA_STARTS) or cell.startswith(("\t", "\r"))
    return "'" + cell if is_formula else cell


def write_rows(file: IO[str], header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    file.write("\ufeff")
    # A spreadsheet in Russian or Romanian splits at semicolons; quotes keep such a cell whole.
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    csv.writer(file).writerow(map(as_text, header))
    writer.writerows(map(as_text, row) for row in rows)


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    with replacing(path) as file:
        write_rows(file, header, rows)
