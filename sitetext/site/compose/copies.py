"""Finds the text that one page has twice: print layers, pull quotes, slides that go round."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from sitetext.site.lines import long_lines
from sitetext.site.teasers import is_byline
from sitetext.text.html.elements import HEADINGS
from sitetext.text.page import Candidate

Paragraphs = Mapping[int, Candidate]  # by their numbers on the page

_LEAST_DOUBLED = 3  # paragraphs; two equal halves of fewer may be a refrain
_LONGEST_REFRAIN = 150  # characters in a line
_LONGEST_CITE = 30  # "Ann wrote:"
_LEAST_ECHO, _SURE = 60, 0.9
_MOST_ECHOES = 30  # each is looked for in the whole text
_NO_ECHOES = HEADINGS | {"pre"}
_TIME = re.compile(r"\d:\d\d$")
_REPLY = ("Re: ", "RE: ")
_AROUND_A_QUOTE = " \"'«»“”„‘’.,…"


def copies(paragraphs: Paragraphs, keys: Sequence[int]) -> set[int]:
    """The numbers of those whose text the others give."""
    found = set(_echoes(paragraphs))
    # The headings of a thread's posts repeat its subject.
    found.update([n for n, c in paragraphs.items() if c.tag in HEADINGS and c.text[:4] in _REPLY])
    if found:
        paragraphs = {n: each for n, each in paragraphs.items() if n not in found}
    own = [keys[number] for number in paragraphs]
    has_parts = any("\n" in each.text and each.tag != "pre" for each in paragraphs.values())
    if has_parts or len(set(own)) < len(own):
        half = len(own) // 2
        if half >= _LEAST_DOUBLED and own[-half:] == own[-2 * half : -half]:
            found.update([*paragraphs][-half:])
        found.update(_repeats(paragraphs))
    return found


def trimmings(rest: Paragraphs) -> list[int]:
    """The bylines and time stamps in `rest`, if a copy of a page has no other text of its own."""
    body = [number for number, each in rest.items() if each.tag not in HEADINGS]
    is_bare = all(_is_trimming(rest[number]) for number in body)
    return [number for number in body if not rest[number].pinned] if is_bare else []


def _is_trimming(each: Candidate) -> bool:
    is_short = len(each.text) <= _LONGEST_REFRAIN and each.tag != "pre"
    return is_byline(each) or (is_short and bool(_TIME.search(each.text)))


def _echoes(paragraphs: Paragraphs) -> Iterator[int]:
    """Summaries and quotations, which stand beside the main text and repeat it word for word."""
    doubtful = [
        (number, each)
        for number, each in paragraphs.items()
        if each.chance < _SURE and len(each.text) >= _LEAST_ECHO and each.tag not in _NO_ECHOES
    ]
    if not doubtful:
        return
    texts = defaultdict(list)
    for each in paragraphs.values():
        texts[each.place].append(each.text)
    main = max(texts, key=lambda place: sum(map(len, texts[place])))
    whole = " ".join(texts[main]).replace("\n", " ")
    for number, each in [pair for pair in doubtful if pair[1].place != main][:_MOST_ECHOES]:
        speaker, colon, quoted = each.text.partition(":")
        if not colon or len(speaker) > _LONGEST_CITE or len(quoted) < _LEAST_ECHO:
            quoted = each.text
        # Its first letter may have been made a capital.
        if quoted.replace("\n", " ").strip(_AROUND_A_QUOTE)[1:] in whole:
            yield number


def _repeats(paragraphs: Paragraphs) -> Iterator[int]:
    """A refrain has short lines, and comes back in the same markup. A print layer has its own."""
    places: dict[str, int] = {}
    for number, each in paragraphs.items():
        parts = long_lines(each)
        rest = len(each.text) - sum(map(len, parts))
        texts = parts if parts and rest <= max(len(each.text) / 5, _LONGEST_CITE) else [each.text]
        is_known = all(map(places.__contains__, texts))
        earlier = [places.setdefault(text, each.place) for text in texts]
        if is_known and each.tag != "pre":
            longest = max(map(len, each.text.split("\n")))
            if each.place not in earlier or longest > _LONGEST_REFRAIN:
                yield number
