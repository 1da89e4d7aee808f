"""Restored text, as the panel shows it."""

from typing import NamedTuple


class Alternative(NamedTuple):
    text: str  # in the letter case of the input
    probability: float


class Piece(NamedTuple):
    text: str
    alternatives: tuple[Alternative, ...] = ()  # of a doubtful word; the first is `text`
