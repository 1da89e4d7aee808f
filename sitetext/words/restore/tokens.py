"""Cuts text into the tokens that the model sees, and writes a chosen spelling back."""

import re
import unicodedata
from collections import deque
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from sitetext.words.language.rules import Language
from sitetext.words.language.segment import ADDRESS, JOINERS, MARKS, RUN, is_word

EDGE = "¶"
_TOKEN = re.compile(
    rf"(?P<address>{ADDRESS})|(?P<run>{RUN}(?:\xad{RUN}){{0,20}})"
    rf"|(?P<joiner>(?<=\w)[{JOINERS}](?=\w))|(?P<line>[\r\n]\s*)|[^\s\ufeff]"
)
_LETTER = re.compile(rf"(?s).[{MARKS}\xad]*")
_PUNCTUATION = dict.fromkeys("«»„“”'‘’", '"') | dict.fromkeys("-–", "—") | {"…": "."}


class Token(NamedTuple):
    """A word or a sign, and its place in the text."""

    plain: str  # a word without its marks, or a sign that stands for anything else
    typed: str = ""  # the folded word, with the marks that it came with
    shape: str = ""  # its letter case
    start: int = 0
    end: int = 0


# A word's spellings with their probabilities. The first is the one to write.
Ranked = list[tuple[float, str]]


def in_windows(
    tokens: Iterable[Token], reach: int
) -> Iterator[tuple[list[Token], Token, list[Token]]]:
    """Each token, with `reach` tokens to its left and to its right."""
    edge = [Token(EDGE)] * reach
    window = deque(edge, 2 * reach + 1)
    for token in chain(tokens, edge):
        window.append(token)
        if len(window) == window.maxlen:
            held = list(window)
            yield held[:reach], held[reach], held[reach + 1 :]


def scan(text: str, language: Language) -> Iterator[Token]:
    """The parts of a hyphenated word are tokens of their own."""
    for found in _TOKEN.finditer(text):
        kind, token = found.lastgroup, found[0]
        if kind == "run" and is_word(token):
            yield Token(*_read(token, language), *found.span())
        elif kind == "line":
            if not text[found.end() : found.end() + 1].islower():  # else the line was only wrapped
                yield Token(EDGE)
        elif kind:
            yield Token({"address": "@", "run": "0", "joiner": "-"}[kind])
        else:
            yield Token(_PUNCTUATION.get(token, token))


@lru_cache(maxsize=20_000)
def _read(token: str, language: Language) -> tuple[str, str, str]:
    typed = language.fold(token.replace("\xad", ""))
    shape = "AA" if token[1:].isupper() else "Aa" if token[0].isupper() else "aa"
    return language.plain(typed), typed, shape


def respell(original: str, form: str) -> str:
    """`original` with the marks of `form`. All else stays: case, cedillas, stress, soft hyphens."""
    letters = _LETTER.findall(original)
    if len(letters) != len(form):
        return original
    return "".join(map(_marked, letters, form))


def _marked(letter: str, wanted: str) -> str:
    base = unicodedata.normalize("NFD", wanted)[0]
    if base == wanted or letter.rstrip("\xad").lower() != base:
        return letter
    return (wanted.upper() if letter.isupper() else wanted) + letter[1:]
