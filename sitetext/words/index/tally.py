"""What one page adds to the index. Touches no database."""

import re
import zlib
from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sitetext.words.db.counts import EXAMPLES, Sentence
from sitetext.words.language.rules import Language
from sitetext.words.language.segment import WORD, example_score, sentence_spans, word_of

SAME_PAGE_PENALTY = 300  # more than sentences differ by, so that another page always wins
NO_MARKS_PENALTY = 100
_ABBREVIATED = re.compile(r"(?<![\w-])(\w{1,6})\.(?=[ \w,])")
# A page is let off with a third of the usual share; a paragraph, with none where under 3 are due.
LENIENCE = 3


class Marking(NamedTuple):
    """How fully a text writes its diacritics. Only one that does may teach them."""

    words: int = 0
    marked: int = 0
    telltales: int = 0
    bare_telltales: int = 0


class Tally:
    """One page's word counts, and each word's best sentences."""

    def __init__(self, paragraphs: Iterable[tuple[int, str]], language: Language) -> None:
        self._language = language
        self.counts: Counter[str] = Counter()
        self.lower: Counter[str] = Counter()  # written as an ordinary word
        self.capitals: Counter[str] = Counter()  # written as a name, inside a sentence
        self.taught: Counter[str] = Counter()
        self.sentences: defaultdict[str, list[Sentence]] = defaultdict(list)
        self.cedillas = self.commas = 0
        markings = [self._add_paragraph(*paragraph) for paragraph in paragraphs]
        self.marking = Marking(*map(sum, zip(*markings, strict=True)))
        self.totals = (self.marking.words, self.marking.marked, self.cedillas, self.commas)
        self._teaches = page_teaches(self.marking, language)
        if not self._teaches:
            self.taught.clear()

    def offers(self, word: str) -> Iterable[tuple[int, Sentence]]:
        """The word's best sentences on this page with their scores, the best first."""
        penalty = 0 if self._teaches else NO_MARKS_PENALTY
        for sentence in self.sentences.get(word, ()):
            yield -sentence.cost - penalty, sentence
            penalty += SAME_PAGE_PENALTY

    def _add_paragraph(self, paragraph: int, text: str) -> Marking:
        language, words = self._language, []
        for start, end in sentence_spans(text, language):
            sentence = text[start:end]
            found = self._count_words(sentence)
            score, key = example_score(sentence, len(found)), zlib.crc32(sentence.encode())
            self._offer(Sentence(-score, paragraph, start, end - start, key), found)
            words += found
        marking = marking_of(words, language)
        if paragraph_teaches(marking, language):
            self.taught.update(words)
        if language.cedillas:
            self.cedillas += sum(map(text.lower().count, language.cedillas))
            self.commas += sum(map(text.lower().count, language.cedillas.values()))
        return marking

    def _count_words(self, sentence: str) -> list[str]:
        language = self._language
        read = [
            (token, word) for token in WORD.findall(sentence) if (word := word_of(token, language))
        ]
        words = [word for _, word in read]
        self.counts.update(words)
        if language.capital_nouns:
            self.lower.update(words)
            return words
        abbreviated = set(_ABBREVIATED.findall(sentence))
        self.lower.update([word for t, word in read if t == t.lower() and t not in abbreviated])
        if not sentence.isupper():
            self.capitals.update([word for token, word in read[1:] if token != token.lower()])
        return words

    def _offer(self, sentence: Sentence, words: list[str]) -> None:
        for word in set(words):
            best = self.sentences[word]
            if len(best) < EXAMPLES or sentence < best[-1]:
                insort(best, sentence)
                del best[EXAMPLES:]


def marking_of(words: Sequence[str], language: Language) -> Marking:
    counts, text = Counter(words), " ".join(words)
    return Marking(
        len(words),
        sum(map(str.__ne__, text.split(" "), language.plain(text).split(" "))),
        sum(counts[word] for word in language.telltales.intersection(counts)),
        sum(counts[word] for word in language.bare_telltales.intersection(counts)),
    )


def page_teaches(page: Marking, language: Language) -> bool:
    enough = page.marked * LENIENCE >= page.words * language.usual_share
    return bool(language.marks) and enough and page.telltales >= page.bare_telltales


def paragraph_teaches(paragraph: Marking, language: Language) -> bool:
    """A well-written page may still quote, or carry comments from, people who omit them."""
    if paragraph.bare_telltales:
        return paragraph.marked > paragraph.bare_telltales * 10
    return bool(paragraph.marked) or paragraph.words * language.usual_share < LENIENCE
