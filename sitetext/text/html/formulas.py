"""Raised and lowered text and MathML as plain text in which no number changes its value."""

import re
from collections.abc import Mapping

from sitetext.text.html import seams
from sitetext.text.patterns import pattern

_RAISED = str.maketrans("0123456789+-−–=()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿ")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_EXPONENT = pattern(r"[-−–+]?\d{1,9}[-−–+]?|[-−–+n]")
_LINKED_MARK = pattern(r"[\[(]?\d{1,4}[a-z]?[\])]?|\[[^\]]{1,30}\]|[*†‡]+|[a-z]|[ivx]{1,5}")
_BRACKETED_MARK = pattern(r"(?:\[[^\]]{1,30}\] ?){1,9}|\d{1,3}\)|\(\d{1,3}\)")
_NUMBER_LIST = pattern(r"\d{1,3}(?: ?[,–-] ?\d{1,3}){0,20}")
# What is raised by custom alone: 1st, 2ème, 3-й, Mme, nº.
_ENDING = pattern(r"-?[^\W\d_]{2,6}[.,:;]?|-?[eoaºª°\u0400-\u04ff]|[^\w\s]{1,3}")
_UNIT = pattern(r"(?:\d|\b\w\w?)\.$")
_TEX_WRAPPER = pattern(r"\{\\(?:display|text)style (.*)\}", re.DOTALL)
_TOKENS = ("mi", "mn", "mo", "mtext", "ms")
_UNWRITTEN = ("annotation", "annotation-xml", "mphantom")
_SPACED_SIGNS = tuple("=<>≤≥≠≈")
_INVISIBLE_SIGNS = dict.fromkeys(range(0x2061, 0x2065))
_MOST_DEPTH = 40


def is_footnote_mark(text: str) -> bool:
    """Whether a link with this label may be one."""
    return bool(_LINKED_MARK.fullmatch(text) or _NUMBER_LIST.fullmatch(text))


def superscript(text: str, before: str, is_link: bool) -> str:
    """What to write for raised text that follows `before`. A footnote mark leaves a hole."""
    if not text:
        return ""
    if not before.strip():
        return text + seams.APART if text.isdigit() else text  # a note's or a verse's own number
    if (is_link and is_footnote_mark(text)) or _is_unlinked_mark(text, before):
        return seams.HOLE
    if _EXPONENT.fullmatch(text):
        return text.translate(_RAISED)
    if len(text) > 20 or before[-1].isspace() or not (before[-1].isalnum() or before[-1] == ")"):
        return seams.APART + text
    if _ENDING.fullmatch(text):
        return text
    return f"^{_grouped(text)}{seams.NUMBER_EDGE}"


def _is_unlinked_mark(text: str, before: str) -> bool:
    if _BRACKETED_MARK.fullmatch(text):
        return text[0] != "(" or len(before.split()[-1]) > 3
    if not _NUMBER_LIST.fullmatch(text):
        return False
    is_after_word = len(before) > 4 and before[-5:].isalpha() and before[-4:].islower()
    is_after_stop = before[-1] in ',;:!?»”"' or (before[-1] == "." and not _UNIT.search(before))
    return is_after_stop or (is_after_word and text not in ("2", "3"))


def subscript(text: str, before: str) -> str:
    """H2O reads well as it is, but 101 in base 2 must not become 1012."""
    is_fraction = before[-1:] == "⁄" or (before[-1:] == "/" and before[-2:-1].isdigit())
    if text.isdigit() and (before[-1:].isdigit() or is_fraction):
        return text.translate(_LOWERED)
    return seams.NUMBER_EDGE + text + seams.NUMBER_EDGE


def tex(source: str) -> str:
    """A formula that is given only as TeX is written so."""
    source = source.strip()
    wrapped = _TEX_WRAPPER.fullmatch(source)
    return wrapped[1].strip() if wrapped else source


class MathReader:
    """Takes the events inside one math element, and leaves the formula in `parts`."""

    def __init__(self, parts: list[str]) -> None:
        self._parts = parts
        self._open: list[tuple[str, int, list[str]]] = []  # tag, its first part, its children

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._open.append((tag.rpartition(":")[2], len(self._parts), []))

    def holds_html(self) -> bool:
        return any(tag in ("mtext", "annotation-xml") for tag, _, _ in self._open[-10:])

    def end(self) -> None:
        tag, first, children = self._open.pop()
        own = " ".join("".join(self._parts[first:]).translate(_INVISIBLE_SIGNS).split())
        del self._parts[first:]
        if tag in _UNWRITTEN or len(self._open) > _MOST_DEPTH:
            return
        text = _written(tag, children) if children and tag not in _TOKENS else own
        if (tag == "mo" and text in _SPACED_SIGNS) or (tag == "mtext" and len(text) > 1):
            text = f" {text} "
        if self._open:
            self._open[-1][2].append(" " if tag == "mspace" else text)
        else:
            self._parts.append(seams.NUMBER_EDGE + text + seams.NUMBER_EDGE)


def _written(tag: str, children: list[str]) -> str:
    base, *scripts = children
    if tag == "mfrac" and scripts:
        return f"{_grouped(base)}/{_grouped(scripts[0])}"
    if tag in ("msup", "mover") and scripts:
        return base + _power(scripts[0])
    if tag in ("msub", "munder", "msubsup", "munderover") and scripts:
        is_number = scripts[0].isdigit()
        index = scripts[0].translate(_LOWERED) if is_number else "_" + _grouped(scripts[0])
        return base + index + "".join(map(_power, scripts[1:2]))
    if tag == "mroot" and scripts:
        return f"{_grouped(base)}^(1/{_grouped(scripts[0])})"
    if tag == "msqrt":
        return "√" + _grouped(_row(children))
    if tag == "mfenced":
        return f"({', '.join(children)})"
    return {"mtr": " ".join, "mtable": "; ".join}.get(tag, _row)(children)


def _row(children: list[str]) -> str:
    """1 and 1/2 stay two numbers, and 1/2 times x does not become 1/2x."""
    pieces = [""]
    for child in filter(None, children):
        last = pieces[-1]
        is_open_ended = last[-1:].isalnum() and any(sign in last for sign in "/^_√")
        if (last[-1:].isdecimal() and child[0].isdecimal()) or (
            is_open_ended and child[0].isalnum()
        ):
            pieces.append(" ")
        pieces.append(child)
    return "".join(pieces)


def _power(text: str) -> str:
    text = text.strip()
    if _EXPONENT.fullmatch(text):
        return text.translate(_RAISED)
    return text if len(text) < 2 and not text.isalnum() else "^" + _grouped(text)


def _grouped(text: str) -> str:
    text = text.strip()
    if text[:1] == "(" and text.find(")") == len(text) - 1:
        return text
    return text if text.replace(".", "").replace(",", "").isalnum() else f"({text})"
