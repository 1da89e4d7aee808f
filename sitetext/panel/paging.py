"""Long lists, a screenful at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar
from urllib.parse import urlencode

from flask import Response, abort, redirect, request, session
from werkzeug.exceptions import NotFound

from sitetext.panel.masking import sealed

Row = TypeVar("Row")
MOST_DIGITS = 9


@dataclass(frozen=True)
class Part(Generic[Row]):
    """The rows of a list that one page shows. The first part has the number 1."""

    rows: Sequence[Row]
    number: int
    has_more: bool


class NoSuchPart(NotFound):
    """The address names a part that the list does not have."""

    name = "No such part"


def fetch_part(fetch: Callable[[int, int], Sequence[Row]], size: int, place: int = 0) -> Part[Row]:
    """The part that the address names, or else the one with the row at `place`.

    `fetch` takes an offset and a limit.
    """
    typed = request.args.get("page") or str(place // size + 1)
    number = int(typed) if typed.isdecimal() and len(typed) <= MOST_DIGITS else 0
    has_acted = session.pop("has_acted", False)
    # One row more than is shown tells whether there is a next part.
    rows = fetch((number - 1) * size, size + 1) if number else []
    if not rows and number != 1:
        if number and has_acted:  # and so has emptied the last part
            abort(redirect(part_link(number - 1), 303))
        raise NoSuchPart(f"This list has no part {typed}.")
    return Part(rows[:size], number, len(rows) > size)


def part_of(rows: Sequence[Row], size: int, place: int = 0) -> Part[Row]:
    return fetch_part(lambda offset, limit: rows[offset : offset + limit], size, place)


def note_action(response: Response) -> Response:
    """A change may have shortened the list that its redirect leads back to."""
    if request.method == "POST" and "page=" in (response.location or ""):
        session["has_acted"] = True
    return response


def part_link(number: int) -> str:
    query = {name: sealed(value) for name, value in request.args.items()} | {"page": str(number)}
    return f"{request.script_root}{request.path}?{urlencode(query)}"
