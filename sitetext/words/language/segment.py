"""Cuts text into sentences and words."""

import re
from collections.abc import Iterator
from functools import lru_cache

import sentencex  # type: ignore[import-untyped]

from sitetext.text.scrub.characters import combining_marks
from sitetext.words.language.rules import Language

LONGEST_WORD = 50
MARKS = combining_marks()
RUN = rf"\w[\w{MARKS}\u200c\u200d]*"
JOINERS = "-‐‑'’"
WORD = re.compile(rf"{RUN}(?:[{JOINERS}]{RUN})*")
# Of a page, a mailbox or a file.
ADDRESS = (
    r"(?<![\w.@-])(?:(?i:[a-z]{2,8}://|www\.)\S+|[\w.+-]{1,64}@[\w-]+\.[\w.-]+"
    r"|[\w.-]{1,64}\.(?:com|org|net|info|eu|ro|md|ru|рф|txt|pdf|docx?|html?|jpg|png)\b(?:/\S*)?)"
)
_NOT_A_LETTER = re.compile(r"[\d_²³¹¼-¾⁰-₟⅐-↏]")
# sentencex takes quadratic time over quotes and brackets, so it is never given more than this.
LONGEST_PIECE = 3000
WRAPPED_LINE = 50

_CLOSERS = r"""["'»”“’)\]]*"""
_END = re.compile(rf"[.!?…։؟।።۔]{_CLOSERS}$")
_CUTS = (re.compile(rf"(?s).*\w{{5}}[.!?]{_CLOSERS}\s"), re.compile(r"(?s).*\s"))
_LAST_WORD = re.compile(r"([^\W\d_]+(?:-[^\W\d_]+)*)\.$")
_START = re.compile(r"""[-—–"'«„“‘¿¡( ]*(\w)""")
_CONSONANTS = re.compile("[b-df-hj-np-tv-xzбвгджзклмнпрстфхцчшщ]{2,4}")


def is_word(token: str) -> bool:
    """Not a number, a code such as mp3, or an endless string."""
    return len(token) <= LONGEST_WORD and not _NOT_A_LETTER.search(token)


def parts_of(folded: str) -> list[str]:
    return folded.replace("'", "-").split("-")


@lru_cache(maxsize=20_000)
def word_of(token: str, language: Language) -> str:
    """The token as the index keeps it, or "" if it is no word."""
    return language.fold(token) if is_word(token) else ""


def pieces(paragraph: str) -> Iterator[str]:
    """The paragraph, cut if it is very long: between sentences where that can be done."""
    start = 0
    while len(paragraph) - start > LONGEST_PIECE:
        limit = start + LONGEST_PIECE
        cuts = (cut.match(paragraph, start + LONGEST_PIECE // 2, limit) for cut in _CUTS)
        end = next((found.end() for found in cuts if found), limit)
        yield paragraph[start:end]
        start = end
    yield paragraph[start:]


def sentence_spans(text: str, language: Language) -> list[tuple[int, int]]:
    """Where each sentence starts and ends. Together they hold all of the text's words."""
    spans: list[tuple[int, int]] = []
    before = ""
    for start, part in _parts(text, language):
        end = start + len(part)
        if spans and _goes_on(before, text[spans[-1][1] : start], part, language):
            start = spans.pop()[0]
        spans.append((start, end))
        before = part
    return spans


def _parts(text: str, language: Language) -> Iterator[tuple[int, str]]:
    position = 0
    for segment in sentencex.segment(language.code, text):
        for part in filter(None, map(str.strip, segment.split("\n"))):
            start = text.index(part, position)
            yield start, part
            position = start + len(part)


def _goes_on(before: str, gap: str, after: str, language: Language) -> bool:
    """Mends the splits that sentencex makes after "Dl.", "т. е." and the like."""
    first = found[1] if (found := _START.match(after)) else ""
    if first.islower() or after[0] in ",;:)»":
        return True
    if "\n" in gap:
        return before[-1] == "," or (before[-1].islower() and len(before) > WRAPPED_LINE)
    last = _LAST_WORD.search(before[-20:])
    if not last:
        return False
    word = language.fold(last[1])
    if len(word) == 1:
        return last[1] not in language.last_letters
    if word in language.abbreviations or (len(word) <= 4 and first.isdigit()):
        return True
    is_title = last[1].istitle() and len(word) <= 4
    return is_title and (before == last[0] or bool(_CONSONANTS.fullmatch(word)))


def is_whole(sentence: str) -> bool:
    """It starts and ends as a sentence does, and closes its brackets and quotes."""
    start = _START.match(sentence)
    count = sentence.count
    return bool(
        start
        and not start[1].islower()
        and _END.search(sentence[-6:])
        and count("(") == count(")")
        and count("«") == count("»")
        and sum(map(count, '"„“”')) % 2 == 0
    )
