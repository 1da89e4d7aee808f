"""Closing up a sentence after words or addresses were taken out of it."""

import re

from sitetext.text.html.blocks import collapse
from sitetext.text.html.elements import words
from sitetext.text.patterns import pattern
from sitetext.text.scrub.sentences import ends_with_abbreviation, sentences

GAP = "\0"  # stands where something was removed

_OPENING = "([{«„"
_CLOSING = ")]}»”"
_PAUSES = ",;:"
_STOPS = ".!?…"
_DASHES = "-–—|"
_NEAR = 80  # characters on each side of a gap that are looked at

_AND = "(?:и|или|і|та|and|or|&|și|şi|si|sau|und|oder|et|ou|y)"
_RUN = pattern(rf"\0(?:[ ,;/|]{{0,5}}(?:{_AND} )?\0)+")
_EMPTIED = pattern(r"""[(\[{<«] ?\0[ .,;]{0,2}[)\]}>»]|["“„'‘]\0["”“'’]""")
_LAST_OF_LIST = pattern(rf" {_AND} \0(?= ?(?:[.,;:!?)]|$))")
_FIRST_OF_LIST = pattern(rf"(,? ?)\0 ({_AND}) (?=[«\"“„]?(\w))")
_LIST_GOES_ON = pattern(rf"[\w-]+(?: [\w-]+)? {_AND} |[\w-]+, [\w-]+(?:[,.]| {_AND} )")
_LIST_SO_FAR = pattern(r"[,:] [\w-]+$")
_ENDS_WITH_NAME = pattern(r"[\w,:] [«\"“„]?[A-ZÀ-ÞĂȘȚЀ-Я]\S*$")
_CLAUSE_EDGE = pattern(r"[,;:.!?] ")
# A clause that begins with one of these needs its comma, whatever stood beside it.
_LINKING = words(
    """а но однако зато что чтобы как когда если хотя пока потому поскольку так где куда кто чем ли
    который которая которое которые которого которой которых котором то и
    but and which who that when if although though because while since so where as after before
    dar iar însă că ca care când dacă deși fiindcă deoarece unde ci
    aber dass weil wenn als ob"""
)

_SOURCE_VERB = (
    r"(?:сообща[ею]т|сообщил[аио]?|пиш[еу]т|переда[её]т|отмечает|уточняет|информирует|reports?"
    r"|reported|writes|scrie|transmite|informează|relatează|notează|anunță|berichtet)"
)
# A clause that does nothing but name the source.
_CREDIT = pattern(
    rf"""(?:^|,[ ](?:[-–—][ ])?|(?<=\()|[ ](?=со[ ]ссылкой))
    (?:(?:(?:как|об[ ]этом|as|după[ ]cum|wie)[ ])?
       (?:{_SOURCE_VERB}(?:[ ]by)?[ ]\0|\0[ ]{_SOURCE_VERB})
    |(?:по[ ](?:данным|информации|материалам|сообщению|версии)|согласно|со[ ]ссылкой[ ]на
       |according[ ]to|via|potrivit|conform|citat[ăe]?[ ]de|laut|источник:|source:|sursa:)[ ]\0)
    (?:,[ ](?:что|că|dass)(?=[ ])|[ ]that(?=[ ])|,(?=[ ])|(?=[.!;)]|$))""",
    re.IGNORECASE | re.VERBOSE,
)
_POINTING = pattern(
    r"подробн|читайте|смотрите|\bсм\.|источник|материалам|оригинал|по ссылке|об этом"
    r"|\b(?:see|visit|source|details|more info\w*|(?:read|learn|out) more|originally)\b"
    r"|\bsursa|detalii|cite[șşs]te|\bvezi\b|quelle|weitere info",
    re.IGNORECASE,
)
# One of a list of contacts: "phone: 123, e-mail: ..., fax: 456".
_LABELLED = pattern(r"(?<=[,;] )[\w.-]{1,20}(?: [\w.-]{1,20})?: \0(?=[,;.]|$)")
_MOST_WORDS_OF_LABEL, _MOST_WORDS_BEFORE_COLON, _MOST_WORDS_OF_POINTER = 3, 5, 10


def close_gaps(text: str) -> str:
    """Removes each GAP with the brackets, commas and spaces that only it needed."""
    return collapse("\n".join(map(_close_line, _merged(text).split("\n"))))


def close_address_gaps(text: str, whole_sentences: bool) -> str:
    """As close_gaps, but the words that only pointed to an address go with it."""
    lines = []
    for line in (text if whole_sentences else _merged(text)).split("\n"):
        if GAP in line and whole_sentences:
            line = " ".join([each for each in sentences(line) if GAP not in each])
        elif GAP in line:
            line = " ".join([_without_pointer(each) for each in sentences(line)])
        lines.append(line)
    return collapse("\n".join(lines))


def _merged(text: str) -> str:
    text, emptied = _EMPTIED.subn(GAP, _RUN.sub(GAP, text))
    return _EMPTIED.sub(GAP, _RUN.sub(GAP, text)) if emptied else text  # quotes inside brackets


def _without_pointer(sentence: str) -> str:
    if GAP not in sentence:
        return sentence
    shorter = _CREDIT.sub(_in_place_of_credit, sentence)
    if shorter != sentence:
        return _close_line(_merged(shorter))
    before, _, after = sentence.rpartition(GAP)
    if len(sentence) < 3 * _NEAR and not any(map(str.isalnum, after)):
        count = len(before.replace(GAP, "").split())
        if (
            count <= _MOST_WORDS_OF_LABEL
            or (count <= _MOST_WORDS_BEFORE_COLON and before.rstrip().endswith(":"))
            or (count <= _MOST_WORDS_OF_POINTER and _POINTING.search(before))
        ):
            return ""
    return _close_line(_LABELLED.sub(GAP, sentence))


def _in_place_of_credit(found: re.Match[str]) -> str:
    if not found.start():
        return GAP + ","
    rest = found[0].rpartition(GAP)[2]
    if "," not in rest:
        return GAP
    return ", " * found[0].startswith(",") + GAP + rest[rest.index(",") :]


def _close_line(line: str) -> str:
    if GAP not in line:
        return line
    line = _FIRST_OF_LIST.sub(_in_place_of_first, _LAST_OF_LIST.sub(" " + GAP, line))
    first, *rest = line.split(GAP)
    pieces = [first]
    for after in rest:
        pieces[-1:] = filter(None, _meet(pieces[-1] if pieces else "", after))
    closed = "".join(pieces)
    return closed if any(map(str.isalnum, closed)) else ""


def _in_place_of_first(found: re.Match[str]) -> str:
    """The gap was one of a list of names, and the last of them follows."""
    if not found[3].isupper():
        return found[0]
    return f" {found[2]} " if "," in found[1] else found[1] + GAP + " "


def _meet(before: str, after: str) -> tuple[str, str]:
    """The two sides of a gap, ready to be joined."""
    left, right = before.rstrip(" "), after.lstrip(" ")
    if not left or left[-1] in _OPENING:
        rest = right.lstrip(_PAUSES + _STOPS + " ")
        if rest[:1] in tuple(_DASHES) and rest[1:2] == " ":
            rest = rest[2:]
        return left, _capitalised(rest) if not left and right[:1] == "," else rest
    if not right:
        return left.rstrip(_PAUSES + _DASHES + " "), ""
    if right[0] in _PAUSES + _STOPS and left[-1] in _STOPS:
        rest = right.lstrip(_PAUSES + _STOPS)
        if right[0] in _PAUSES and ends_with_abbreviation(left):
            return left, right
        return left, " " + _capitalised(rest.lstrip()) if right[0] == "," else rest
    if left[-1] == right[0] == "," and _was_an_aside(left, right):
        return left[:-1], right[1:]
    if right[0] == "," and left[-1] in _DASHES + ":;":
        return left, right[1:]
    if right[0] in _PAUSES + _STOPS + _CLOSING:
        return left.rstrip(_PAUSES + _DASHES + " "), right
    if left[-1] in _DASHES and right[0] == left[-1]:
        return left, right[1:]
    if (left == before and left[-1] in "\"'“‘") or (right == after and right[0] in "\"'’"):
        return left, right  # the gap was just inside a quote
    return before, after


def _was_an_aside(left: str, right: str) -> bool:
    """Whether both commas served the gap alone, and no list or clause needs one."""
    before, after = left[-_NEAR:-1].lower(), right[1:_NEAR].strip().lower()
    clause = _CLAUSE_EDGE.split(before)[-1].split()
    if not _LINKING.isdisjoint(after.split()[:1]):
        return False
    if right[1:].lstrip()[:1].isupper() and _ENDS_WITH_NAME.search(left[-_NEAR:-1]):
        return False
    if len(clause) > 1 and clause[0] in _LINKING - {"а", "но", "и", "but", "and", "dar", "iar"}:
        return False
    return not (
        _LIST_GOES_ON.match(after) or (_LIST_SO_FAR.search(before) and clause[0] not in _LINKING)
    )


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text
