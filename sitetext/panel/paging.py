"""Long lists, a screenful at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar
from urllib.parse import urlencode

from flask import request

Row = TypeVar("Row")
MOST_PAGES = 10**9


@dataclass(frozen=True)
class Part(Generic[Row]):
    rows: Sequence[Row]
    number: int
    has_more: bool


def page_number() -> int:
    return min(max(request.args.get("page", 1, int), 1), MOST_PAGES)


def window(size: int) -> tuple[int, int]:
    """An offset and a limit that take one row more than is shown, to see if there is a next."""
    return (page_number() - 1) * size, size + 1


def fetched_part(rows: Sequence[Row], size: int) -> Part[Row]:
    """Of rows that were fetched by window(size)."""
    return Part(rows[:size], page_number(), len(rows) > size)


def part_of(rows: Sequence[Row], size: int) -> Part[Row]:
    offset, limit = window(size)
    return fetched_part(rows[offset : offset + limit], size)


def page_link(number: int) -> str:
    return "?" + urlencode({**request.args.to_dict(), "page": number})
