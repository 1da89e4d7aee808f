"""Closing up a sentence after words were taken out of it."""

import re

from sitetext.text.html.blocks import collapse

GAP = "\0"  # stands where something was removed

_RUN = re.compile(r"\0(?:[ ,;/|]*+\0)++")
_EMPTIED = re.compile(r"""[(\[{<«] ?\0[ .,;]{0,2}[)\]}>»]|["“„'‘]\0["”“'’]""")
_OPENING = "([{«„"
_CLOSING = ")]}»”"
_PAUSES = ",;:"
_STOPS = ".!?…"
_DASHES = "-–—|"


def close_gaps(text: str) -> str:
    """Removes each GAP with the brackets, commas and spaces that only it needed."""
    for _ in range(2):  # quotes inside brackets
        text = _EMPTIED.sub(GAP, _RUN.sub(GAP, text))
    return collapse("\n".join(map(_close_line, text.split("\n"))))


def _close_line(line: str) -> str:
    if GAP not in line:
        return line
    first, *rest = line.split(GAP)
    pieces = [first]
    for after in rest:
        pieces[-1:] = filter(None, _meet(pieces[-1] if pieces else "", after))
    closed = "".join(pieces)
    return closed if any(map(str.isalnum, closed)) else ""


def _meet(before: str, after: str) -> tuple[str, str]:
    """The two sides of a gap, ready to be joined."""
    left, right = before.rstrip(" "), after.lstrip(" ")
    if not left or left[-1] in _OPENING:
        return left, right.lstrip(_PAUSES + _STOPS + " ")
    if not right:
        return left.rstrip(_PAUSES + _DASHES + " "), ""
    if right[0] in _PAUSES + _STOPS and left[-1] in _STOPS:
        is_abbreviation = right[0] in _PAUSES and right[1:].lstrip()[:1].islower()
        return left, right if is_abbreviation else right.lstrip(_PAUSES + _STOPS)
    if right[0] in _PAUSES + _STOPS + _CLOSING:
        return left.rstrip(_PAUSES + _DASHES + " "), right
    if left[-1] in _DASHES and right[0] == left[-1]:
        return left, right[1:]
    if (left == before and left[-1] in "\"'“‘") or (right == after and right[0] in "\"'’"):
        return left, right  # the gap was just inside a quote
    return before, after
