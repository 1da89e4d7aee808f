"""Where inline elements meet: one partly styled word, or two words that only a style sheet parts?

The reader leaves a mark at each such place. When the block ends, both sides of it are known.
"""

import re

from sitetext.text.html.blocks import CODE_EDGE
from sitetext.text.patterns import pattern

BREAK = "\0"  # stands for <br>: the parser never hands NUL on
# The common marks are white space to Python, so that strip() takes them off a block's ends.
SOFT_BREAK = "\x1c"  # ends a line, but makes no empty one
STYLE_EDGE = "\x1f"  # of an element that only styles its letters
PART_START, PART_END = "\x1f\x1d", "\x1f\x1e"  # of any other inline element
# Around code that may hold other marks. They go, and it becomes a CODE_EDGE.
OUTER_CODE_EDGE = "\x0f"
# The rare ones share their first character.
RARE = "\x02"
APART = "\x02\x03"  # a space, unless punctuation follows
HOLE = "\x02\x04"  # something was left out: the space before it goes, if punctuation follows
NUMBER_EDGE = "\x02\x05"  # a space between two digits
COPY_EDGE = "\x02\x01"  # around text that screen readers may get a second time
CONTROL_START, CONTROL_END = "\x02\x06", "\x02\x07"  # around a button's caption

_TIGHT_SEAM = re.compile(
    rf"\x1f(?<=[^\s\0({CODE_EDGE}]\x1f)"  # text on its left
    r"(?:(?<=[:,;\d]\x1f)|(?![\x1d-\x1f]*[a-zа-я]))"  # and no word that goes on
    r"[\x1d-\x1f]*(?=[\w©«„“(])"
)
_RARE_MARKS = pattern(r"\x02[\x01-\x07\x1d-\x1f]*")
_CONTROL = pattern(r"\x02\x06([^\x02]*)\x02\x07")
_COPY = pattern(r"\x02\x01([^\x02]*)\x02\x01")
_ANY_MARK = pattern(r"[\x01-\x07\x1d-\x1f]")
_LEFT_WORD = pattern(r"\w*\W?")  # matched backwards
_RIGHT_PIECE = pattern(r"[^\x1f]{1,40}")
_COUNTED = pattern(r"\x1f\x1e\x1f\x1d[^\W\d_]{4}")  # "12", then "comments", but not "th" or "px"
_CALL = pattern(r"\w+\(")
_PUNCTUATION = ".,;:!?…)]»”"
_OPENING = "([«„“\"'/-"
_NEAR = 40  # characters on each side that are looked at


def without_marks(raw: str) -> str:
    """The marks become spaces or nothing. Breaks and white space are left as they are."""
    if OUTER_CODE_EDGE in raw:
        pieces = raw.split(OUTER_CODE_EDGE)
        pieces[1::2] = map(bare_code, pieces[1::2])
        raw = CODE_EDGE.join(pieces)
    if RARE in raw:
        if CONTROL_START in raw:
            raw = _CONTROL.sub(_in_place_of_control, raw)
        if COPY_EDGE in raw:
            raw = _COPY.sub(_in_place_of_copy, raw)
        raw = _RARE_MARKS.sub(_in_place_of_rare, raw)
        raw = raw.replace(" \x04", "").replace("\xa0\x04", "").replace("\x04", "")
    if STYLE_EDGE in raw:
        raw = _without_seams(_TIGHT_SEAM.sub(_in_place_of_seam, raw))
    return raw


def bare_code(code: str) -> str:
    """Code is coloured word by word, and has all its spaces."""
    return (_without_seams(code) if STYLE_EDGE in code else code).replace(CODE_EDGE, "")


def _without_seams(raw: str) -> str:
    return raw.replace("\x1f", "").replace("\x1d", "").replace("\x1e", "")


def _sides(found: re.Match[str]) -> tuple[str, str]:
    raw, start, end = found.string, found.start(), found.end()
    before = raw[max(start - _NEAR, 0) : start]
    return _ANY_MARK.sub("", before), _ANY_MARK.sub("", raw[end : end + _NEAR])


def _in_place_of_control(found: re.Match[str]) -> str:
    """A caption stays where a sentence runs through it."""
    raw, start, end = found.string, found.start(), found.end()
    before = raw[max(start - _NEAR, 0) : start].rpartition(CONTROL_END)[2]
    after = raw[end : end + _NEAR].partition(CONTROL_START)[0]
    before, after = (_ANY_MARK.sub("", side).strip() for side in (before, after))
    goes_on = after[:1].islower() or (after[:1] in tuple(",.;!?)") and bool(before or after[1:]))
    is_inside = (before[-1:].isalpha() or before[-1:] in tuple(',«"')) and after[:1].isalnum()
    is_quoted = before[-1:] in tuple('«"“„(') and after[:1] in tuple('»"”“)')
    return APART + found[1] + APART if goes_on or is_inside or is_quoted else APART


def _in_place_of_copy(found: re.Match[str]) -> str:
    text = _ANY_MARK.sub("", found[1]).strip()
    before, after = (side.strip() for side in _sides(found))
    head, tail = text[: _NEAR // 2], text[-_NEAR // 2 :]
    return HOLE if len(text) > 3 and (after.startswith(head) or before.endswith(tail)) else found[1]


def _in_place_of_rare(found: re.Match[str]) -> str:
    marks = found[0]
    before, after = _sides(found)
    left, right = before[-1:], after[:1]
    if not right or right in _PUNCTUATION:
        return "\x04" if HOLE in marks and right else ""
    if APART in marks:
        is_lone_letter = not (before[-2:-1].isalpha() and after[1:2].isalpha())
        if left.islower() and right.islower() and is_lone_letter:
            return ""  # an editor has wrapped all but one letter of a word
        return "" if left in _OPENING or not (right.isalnum() or right in "©#«„“(") else " "
    if left.isdigit() and right.isdigit():
        return " "
    return PART_END + PART_START if HOLE in marks else STYLE_EDGE * (STYLE_EDGE in marks)


def _in_place_of_seam(found: re.Match[str]) -> str:
    raw, start = found.string, found.start()
    left, right = raw[start - 1], raw[found.end()]
    if right.islower() and left not in ":,;":
        return " " if left.isdigit() and _COUNTED.match(raw, start) else ""
    if right == "(" and left not in ".!?":
        return ""
    before, after = _sides(found)
    piece = _RIGHT_PIECE.match(raw, found.end())
    is_phrase = bool(piece and " " in piece[0].strip())
    are_siblings = "\x1e" in found[0] and "\x1d" in found[0]
    return " " if _are_two_words(before, after, are_siblings, is_phrase) else ""


def _are_two_words(before: str, after: str, are_siblings: bool, is_phrase: bool) -> bool:
    """`is_phrase`: what follows the seam is several words, and not the end of a name."""
    left, right = before[-1:], after[:1]
    if not left or not right:
        return False
    if right == "(":
        return are_siblings
    if right in "©«„“":
        return right != "“" and (left.isalnum() or left in _PUNCTUATION)
    if left in ":,;":
        return before[-2:-1].isalpha() or (before[-2:-1].isdigit() and right.isalpha())
    is_capitalised = right.isupper() and not after[1:2].isupper()
    if left in _PUNCTUATION:
        is_number = before[-2:-1].isdigit() and right.isdigit()
        return not _CALL.match(after) and (is_capitalised or (are_siblings and not is_number))
    if not (are_siblings or is_phrase) or not left.isalnum():
        return False
    word = _LEFT_WORD.match(before[::-1])
    length = len(word[0].strip()) if word else 0
    if right.isupper():
        if left.islower():
            return length > 2 or are_siblings  # not "iPhone" or "McDonald"
        if left.isdigit() and are_siblings and after[1:2] == " " and length > 1:
            return True  # a time, then a title whose first word is one letter
        return after[1:2].islower() and (length > 1 or left.isdigit())  # not "3D" or a drop cap
    is_spelt_out = length < 2 and not after[1:2].isdigit()  # a counter has a span for each digit
    return are_siblings and right.isdigit() and not is_spelt_out and (left.isdigit() or length > 2)
