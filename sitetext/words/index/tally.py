"""What one page adds to the index. Touches no database."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import compress, repeat
from typing import NamedTuple

from sitetext.text.scrub.language import foreign_paragraphs, is_detectable, sure_language
from sitetext.words.db.counts import PageCounts
from sitetext.words.language.rules import Language
from sitetext.words.language.segment import ADDRESS, WORD, sentence_spans, word_of

# A page is let off with a third of the usual share; a paragraph, with none where under 3 are due.
LENIENCE = 3
OWN_SHARE = 0.08  # of its words: a sentence with so many `own_words` is not surely foreign
LONGEST_PARTICLE = 5  # letters of a word that is part of the name around it
_ABBREVIATED = re.compile(r"(?<![\w-])(\w{1,6})\.(?=[ \w,])")
_TAG = re.compile(r"[#@](?<!\w.)\w+(?:[.-]\w+)*")  # a hashtag or a user name
_ADDRESS, _ADDRESS_SIGN = re.compile(ADDRESS), re.compile(r"[.:][^\s.]\S")
_QUOTATION = re.compile(r'[„“«"][^„“”«»"]{30,}[“”»"]')


class Sentence(NamedTuple):
    """A sentence that is indexed, and where it starts."""

    paragraph: int
    start: int
    text: str
    tokens: list[str]  # its words as they are written
    words: list[str]  # the same, folded
    is_sure: bool  # to be in the index's language


class Marking(NamedTuple):
    """How fully a text writes its diacritics. Only one that does may teach them."""

    words: int = 0
    marked: int = 0
    telltales: int = 0
    bare_telltales: int = 0


class Tally(NamedTuple):
    """A page's counts, and the sentences that they come from."""

    counts: PageCounts
    sentences: list[Sentence]
    teaching: set[int]  # the paragraphs that write their diacritics


def tally_page(paragraphs: Iterable[tuple[int, str]], language: Language) -> Tally:
    sentences: list[Sentence] = []
    markings: dict[int, Marking] = {}
    foreign = 0
    for paragraph, text in paragraphs:
        own = list(_sentences(paragraph, text, language))
        foreign += len(text) - sum(len(sentence.text) + 1 for sentence in own)
        markings[paragraph] = _marking([word for each in own for word in each.words], language)
        sentences += own
    marking = Marking(*map(sum, zip(*markings.values(), strict=True)))
    teaching = {key for key, each in markings.items() if _paragraph_teaches(each, language)}
    if not _page_teaches(marking, language):
        teaching.clear()
    text = " ".join(sentence.text for sentence in sentences).lower()
    cedillas = sum(map(text.count, language.cedillas))
    commas = sum(map(text.count, language.cedillas.values()))
    counts = PageCounts(
        Counter(), Counter(), Counter(), Counter(), marking.marked, cedillas, commas
    )
    is_page_foreign = foreign > sum(len(each.text) for each in sentences if each.is_sure)
    for sentence in sentences:
        counts.count.update(sentence.words)
        if sentence.paragraph in teaching:
            counts.taught.update(sentence.words)
        # The short lines of a foreign page are counted, but cannot make a word an unknown one.
        if sentence.is_sure or not is_page_foreign or _marking(sentence.words, language).marked:
            _count_case(sentence, counts, language)
    return Tally(counts, sentences, teaching)


def _sentences(paragraph: int, text: str, language: Language) -> Iterator[Sentence]:
    """Without those that are clearly in another language, and without addresses and tags."""
    is_ours = partial(_is_in, language)
    for start, end in sentence_spans(text, language):
        sentence = text[start:end]
        own = _QUOTATION.sub(
            lambda found: " " if is_ours(found[0]) is False else found[0], sentence
        )
        if _ADDRESS_SIGN.search(own):  # which is far quicker
            own = _ADDRESS.sub(" ", own)
        own = _TAG.sub(" ", own)
        if (verdict := is_ours(own)) is not False:
            tokens = WORD.findall(own)
            folded = list(map(word_of, tokens, repeat(language)))
            tokens, words = list(compress(tokens, folded)), list(filter(None, folded))
            yield Sentence(paragraph, start, sentence, tokens, words, bool(verdict))


def _is_in(language: Language, text: str) -> bool | None:
    """None when it is in doubt."""
    code = language.code
    found = sure_language(text, [code]) if is_detectable(code) else None
    if found is None:
        return None
    if found == code:
        return True
    # The detector is sure of itself too soon when a sentence is short, or quotes some titles.
    words = list(filter(None, map(word_of, WORD.findall(text), repeat(language))))
    if sum(map(language.own_words.__contains__, words)) >= OWN_SHARE * len(words):
        return None
    if found in language.lookalikes and all(map(language.is_native, words)):
        return None
    # It has other codes for some languages, which foreign_paragraphs allows for.
    return not foreign_paragraphs([text], [code])[0]


def _count_case(sentence: Sentence, counts: PageCounts, language: Language) -> None:
    """Whether a word is written as an ordinary one, or as a name inside a sentence."""
    if language.capital_nouns:
        counts.lower.update(sentence.words)
        return
    abbreviated = set(_ABBREVIATED.findall(sentence.text)) if "." in sentence.text[:-1] else ()
    is_name = [token != token.lower() for token in sentence.tokens]
    if True in is_name[1:]:
        for at in range(2, len(is_name) - 1):  # Otto von Bismarck
            if is_name[at - 1] and is_name[at + 1] and len(sentence.words[at]) <= LONGEST_PARTICLE:
                is_name[at] = True
        if not sentence.text.isupper():
            counts.capitals.update(compress(sentence.words[1:], is_name[1:]))
    pairs = zip(sentence.words, is_name, strict=True)
    counts.lower.update([word for word, flag in pairs if not flag and word not in abbreviated])


def _marking(words: Sequence[str], language: Language) -> Marking:
    return Marking(
        len(words),
        sum(map(bool, map(language.marked_letter.search, words))),
        sum(map(language.telltales.__contains__, words)),
        sum(map(language.bare_telltales.__contains__, words)),
    )


def _page_teaches(page: Marking, language: Language) -> bool:
    enough = page.marked * LENIENCE >= page.words * language.usual_share
    return bool(language.marks) and enough and page.telltales >= page.bare_telltales


def _paragraph_teaches(paragraph: Marking, language: Language) -> bool:
    """A well-written page may still quote, or carry comments from, people who omit them."""
    if paragraph.bare_telltales:
        return paragraph.marked > paragraph.bare_telltales * 10
    return bool(paragraph.marked) or paragraph.words * language.usual_share < LENIENCE
