"""The keys by which a page's lines are compared with those of the site's other pages."""

import marshal
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, Self

from sitetext.base.digest import text_key
from sitetext.site.teasers import Teasers, find_teasers, is_finished
from sitetext.text.html.elements import HEADINGS
from sitetext.text.page import Candidate, ParsedPage
from sitetext.text.scrub.characters import ascii_punctuation

LONG_LINE = 40
_OPENING_LENGTH, _OPENINGS = 32, 4
_HEAD_LENGTH = _OPENING_LENGTH + 8  # still enough once its punctuation is made ASCII
_EDGE, _LONGEST_PATTERN = 2, 250
_NUMBER = re.compile(r"\d+")
_COUNTER = re.compile(r"\n[^\n]+: \d+\Z")
_TIME = re.compile(r":\d\d\b")
_WORD = re.compile(r"[^\W\d_]+")
_SIGN = re.compile(r"\d+|[^\w\s]")
_LEAST_SIGNS, _LAST_SIGNS = 3, 4
_LEAST_AROUND_A_TITLE = 10  # characters

# The key of a line's form, and the length of each word by its key; the title's words are left out.
Details = tuple[int, dict[int, int]]


class PageLines(NamedTuple):
    """What gathering finds out about a page's candidates, and composing needs again."""

    keys: list[int]  # of each; 0 for one that is too short to be written
    edges: dict[int, int]  # the first and the last paragraphs by number: pattern keys, or 0
    details: dict[int, Details]  # lines such as an author and a date, by number
    counter: int  # the pattern key of a last line such as "Views: 12" that only br parts, or 0
    teasers: Teasers

    @property
    def patterns(self) -> set[int]:
        """The keys of all that other pages may have too, filled in otherwise."""
        of_details = [key for form, words in self.details.values() for key in (form, *words)]
        return {*self.edges.values(), *of_details, self.counter} - {0}

    def packed(self) -> bytes:
        return marshal.dumps((self.keys, self.edges, self.details, self.counter, *self.teasers))

    @classmethod
    def unpacked(cls, packed: bytes) -> Self:
        keys, edges, details, counter, *teasers = marshal.loads(packed)
        return cls(keys, edges, details, counter, Teasers(*teasers))


def page_lines(page: ParsedPage, url: str, section: int, shortest: int) -> PageLines:
    candidates = page.candidates
    keys = [line_key(c.text, section) if len(c.text) >= shortest else 0 for c in candidates]
    edges = _edges(candidates)
    counter = edges and _COUNTER.search(candidates[edges[-1]].text[-LONG_LINE:])
    places = Counter([each.place for each in candidates if each.tag != "h1"])
    return PageLines(
        keys,
        {n: pattern_key(candidates[n].text, page.title, section) for n in edges},
        {
            number: _details(each, page.title, text_key(f"\0{each.place} {form}") ^ section)
            for number, each in enumerate(candidates)
            if places[each.place] == 1 and keys[number] and (form := _form(each, page.title))
        },
        pattern_key(counter[0], "", section) if counter else 0,
        find_teasers(candidates, url),
    )


def line_key(text: str, section: int = 0) -> int:
    return text_key(ascii_punctuation(text).replace("\n", " ")) ^ section


def long_lines(candidate: Candidate) -> list[str]:
    """Those parted by br, which another page may part by p."""
    if candidate.tag == "pre" or "\n" not in candidate.text:
        return []
    return [line for line in candidate.text.split("\n") if len(line) >= LONG_LINE]


def pattern_key(text: str, headline: str, section: int) -> int:
    """The same for short lines that differ only in their numbers, or in the page's own title.

    It is 0 for a line that has neither.
    """
    if len(text) > _LONGEST_PATTERN:
        return 0
    pattern = _NUMBER.sub("0", text.replace(headline, "\0") if len(headline) > 5 else text)
    return text_key("\0" + pattern) ^ section if pattern != text or "0" in text else 0


def opening_key(text: str) -> int:
    return text_key(ascii_punctuation(text[:_HEAD_LENGTH]).lower()[:_OPENING_LENGTH])


def opening_keys(paragraphs: Sequence[str]) -> list[int]:
    """An excerpt runs on over headings, and may leave out a title and a date."""
    heads = [text[:_HEAD_LENGTH] for text in paragraphs[: _OPENINGS + 3]]
    starts = [" ".join(heads[n : n + 4]) for n in range(min(len(heads), _OPENINGS))]
    return [opening_key(text) for text in starts if len(text) >= _OPENING_LENGTH]


def _details(each: Candidate, title: str, form: int) -> Details:
    words = set(_WORD.findall(each.text.lower())) - set(_WORD.findall(title.lower()))
    return form, {text_key(word) ^ form: len(word) for word in words}


def _form(each: Candidate, title: str) -> str:
    """What stays when a line of details is filled in anew: its link, or its last signs and numbers.

    A sentence has a form only if it tells a time, and that is how it begins.
    """
    text = each.text
    if len(text) > _LONGEST_PATTERN or each.tag == "pre":
        return ""
    if is_finished(text):
        return " ".join(text.split()[:2]) if _TIME.search(text) else ""
    if each.tag in HEADINGS:
        is_framed = (
            len(title) > 5 and title in text and len(text) > len(title) + _LEAST_AROUND_A_TITLE
        )
        return _NUMBER.sub("0", text.replace(title, "")) if is_framed else ""
    if each.link_share:
        return "link"
    signs = ["0" if sign.isdigit() else sign for sign in _SIGN.findall(text)[-_LAST_SIGNS:]]
    return "".join(signs) if len(signs) >= _LEAST_SIGNS and "0" in signs else ""


def _edges(candidates: Sequence[Candidate]) -> list[int]:
    """The first and the last paragraphs of a page's content, where a template puts its own."""
    kept = [n for n, each in enumerate(candidates) if each.kept and each.tag not in HEADINGS]
    return kept if len(kept) <= 2 * _EDGE else kept[:_EDGE] + kept[-_EDGE:]
