"""Ranks sentences as dictionary examples, by the criteria of GDEX, and picks those to show.

A whole sentence scores WHOLE, less FLAW for each of its flaws. Lesser things, such as rare words,
together cost less than one flaw.
"""

import math
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from sitetext.words.db import counts, examples, lexicon, unknown
from sitetext.words.db.counts import Standing
from sitetext.words.db.examples import KEPT, StoredExample
from sitetext.words.db.schema import WordsDatabase
from sitetext.words.index.tally import Sentence, Tally
from sitetext.words.language.rules import Language
from sitetext.words.language.segment import is_whole

WHOLE, FRAGMENT, MENTION = 20_000, -1000, -2000
FLAW, RARE_WORDS, SAME_PAGE, SMALL_THINGS = 300, 150, 60, 40
FEWEST_WORDS, GOOD_LENGTH, BEST_LENGTH = 3, range(8, 26), range(10, 19)
MOST_COMMAS = 3
LONGEST = 500  # characters
COMMON_SHARE = 1 / 20_000  # of the running words: a word this frequent is common
MOSTLY = 0.7  # of a form's uses: with this share it is taken for a form of that lexeme
SHOWN = 3

_CODE = re.compile(r"[{}<>|\\=_#^~`*@\[\]]|\s[,.;:](?![.\w])|\(\s*\)|\s--?[a-z]|://")
_NUMBER = re.compile(r"\d+(?:[.,:]\d+)*")
_CLUTTER = re.compile(r"""[(/:;%&+$"„«…—–\n]|\.\.| - """)
_CUT_INITIAL = re.compile(r"\w\.,")
_UNFINISHED = re.compile(r"(?:\.\.|…|\b\w\.|\b[b-df-hj-np-tv-xzб-джзк-нп-тф-щ]{2,4}\.)\W*$")


class Example(NamedTuple):
    """A sentence, and the page that it is from."""

    sentence: str
    url: str


class UnknownWord(NamedTuple):
    """A row of unknown.csv."""

    word: str
    count: int  # type: ignore[assignment]
    example: str  # a whole sentence if there is one, else any text that holds the word
    url: str
    forms: str  # the most frequent first, with spaces between them
    pages: int
    sites: int
    first_seen: str


def offer_examples(
    db: WordsDatabase,
    tallies: Mapping[int, Tally],
    words: Mapping[str, Standing],
    language: Language,
) -> None:
    """Stores each sentence of these counted pages that is among the best for one of its words."""
    common = math.log(max(counts.totals(db)[1] * COMMON_SHARE, 5))
    rarity = {word: max(1 - math.log(each.count) / common, 0) for word, each in words.items()}
    bar = {word: each.weakest or -math.inf for word, each in words.items()}
    offers: defaultdict[str, list[tuple[int, ...]]] = defaultdict(list)
    for page, tally in tallies.items():
        for word, score, place in _page_offers(tally, rarity, bar, language):
            best = offers[word]
            best.append((words[word].id, score, page, *place))
            if len(best) >= KEPT:
                best.sort(key=lambda row: -row[1])
                del best[KEPT:]
                bar[word] = max(bar[word], best[-1][1])
    crowded = (words[word].id for word in offers if words[word].count > KEPT)
    examples.add(db, sorted(row for best in offers.values() for row in best), crowded)


def _page_offers(
    tally: Tally, rarity: Mapping[str, float], bar: Mapping[str, float], language: Language
) -> Iterator[tuple[str, int, tuple[int, ...]]]:
    """Those that beat their word's `bar`, the best first."""
    needs_marks = language.marks and not language.marks_are_optional
    scored = [
        (score_of(each, rarity, language) - FLAW * is_bare, each)
        for each in {each.text: each for each in tally.sentences if each.words}.values()
        for is_bare in [bool(needs_marks) and each.paragraph not in tally.teaching]
    ]
    served: set[str] = set()
    for score, sentence in sorted(scored, key=lambda pair: -pair[0]):
        wanting = {word for word in sentence.words if score > bar[word]}
        if not wanting:
            continue
        text, names = sentence.text, _names(sentence, language)
        place = (zlib.crc32(text.encode()), sentence.paragraph, sentence.start, len(text))
        for word in wanting:
            own = score - SAME_PAGE * (word in served) - 2 * FLAW * (word in names)
            if own > bar[word]:
                yield word, own, place
        served |= wanting


def score_of(sentence: Sentence, rarity: Mapping[str, float], language: Language) -> int:
    """Above zero for a whole sentence. `rarity` runs from 0 for a common word to 1."""
    text, words = sentence.text, sentence.words
    if len(words) < FEWEST_WORDS or len(text) > LONGEST:
        return MENTION
    if not is_whole(text) or _CODE.search(text) or text.isupper():
        return FRAGMENT
    names = 0 if language.capital_nouns else sum(not t.islower() for t in sentence.tokens[1:])
    numbers, clutter = len(_NUMBER.findall(text)), len(_CLUTTER.findall(text))
    length = len(words) + numbers
    # One flaw leaves a sentence fit to print, for want of a better one. Two do not.
    flaws = (
        (length < GOOD_LENGTH.start)
        + (text.count(",") > MOST_COMMAS)
        + (length >= GOOD_LENGTH.stop) * min(length // 10, 6)
        + sum(min(count, 4) for count in (names, numbers) if count > 1)
        + 2 * min(clutter, 4) * (clutter > 1 or "(" in text or ";" in text)
        + 2 * sum(_needs_other_text(sentence, language))
    )
    distance = max(BEST_LENGTH.start - length, length - BEST_LENGTH.stop, 0)
    small = 2 * distance + 10 * (names + numbers + clutter) + 2 * text.count(",")
    rare = RARE_WORDS * sum(map(rarity.__getitem__, words)) / len(words)
    return WHOLE - FLAW * flaws - round(rare) - min(small, SMALL_THINGS)


def _needs_other_text(sentence: Sentence, language: Language) -> Iterator[bool]:
    """For each way in which a sentence can fail to stand alone, whether it does."""
    text, folded = sentence.text, " ".join(sentence.words)
    yield bool(re.match(rf"(?:{language.pointers})(?!\S)", folded))
    yield bool(re.search(rf"(?<!\S)(?:{language.pronouns})(?!\S)", folded))
    yield any(len(token) > 1 and token.isupper() for token in sentence.tokens)  # an abbreviation
    yield bool(not text[0].isalpha() or _CUT_INITIAL.match(text) or _UNFINISHED.search(text[-8:]))


def _names(sentence: Sentence, language: Language) -> set[str]:
    """The words that are part of a name here. A first word is when the second one is."""
    if language.capital_nouns:
        return set()
    is_name = [not token.islower() for token in sentence.tokens]
    is_name[0] = is_name[0] and any(is_name[1:2])
    return {word for word, flag in zip(sentence.words, is_name, strict=True) if flag}


def best_examples(
    found: Iterable[StoredExample], shares: Mapping[int, float], most: int = SHOWN
) -> list[Example]:
    """Whole sentences, from different pages where they are as good.

    Forms that can only be this lexeme come first: `shares` has the lexeme's share of each.
    """

    def worth(each: StoredExample) -> tuple[bool, int]:
        share = shares[each.word]
        penalty = SAME_PAGE * (each.url in urls) + FLAW // 2 * (share < 1)
        return share >= MOSTLY, each.score - penalty

    left = [each for each in found if each.score > 0]
    chosen: list[Example] = []
    urls: set[str] = set()
    while left and len(chosen) < most:
        best = max(left, key=worth)
        chosen.append(Example(best.sentence, best.url))
        urls.add(best.url)
        left = [each for each in left if each.sentence != best.sentence]
    return chosen


def printable_examples(db: WordsDatabase) -> Iterator[tuple[str, Example]]:
    """For each headword, its flawless sentences, or else one that has a single flaw."""
    rows = examples.of_all_headwords(db, above=WHOLE - 2 * FLAW)
    for headword, group in groupby(rows, itemgetter(0)):
        found = {example: share for _, share, example in group}
        shares = {example.word: share for example, share in found.items()}
        flawless = [example for example in found if example.score > WHOLE - FLAW]
        for example in best_examples(flawless, shares) or best_examples(found, shares, 1):
            yield headword, example


def unknown_words(
    db: WordsDatabase, containing: str = "", since: str = "", offset: int = 0, limit: int = -1
) -> Iterator[UnknownWord]:
    """The most frequent first."""
    for word, count, *spread in unknown.rows(db, containing, since, offset, limit):
        forms = sorted(lexicon.forms_of(db, word), key=lambda form: (-form.count, form.word))
        spellings = {form.id: form.word for form in forms}
        found = examples.of_words(db, list(spellings))
        best = max(found, key=lambda each: each.score, default=None)
        text, url = (_around(spellings[best.word], best.sentence), best.url) if best else ("", "")
        yield UnknownWord(word, count, text, url, " ".join(spellings.values()), *spread)


def _around(word: str, text: str) -> str:
    """A very long text is cut down to the words around `word`."""
    if len(text) <= LONGEST:
        return text
    pattern = "".join(letter if letter.isascii() and letter.isalpha() else "." for letter in word)
    found = re.search(re.escape(word), text, re.I) or re.search(pattern, text, re.I)
    start = max((found.start() if found else 0) - LONGEST // 4, 0)
    end = start + LONGEST // 2
    words = text[start:end].split(" ")[bool(start) : -1 if end < len(text) else None]
    return "… " * bool(start) + (" ".join(words) or word) + " …" * (end < len(text))
