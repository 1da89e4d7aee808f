"""What one page adds to the index. Touches no database."""

import re
import zlib
from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from sitetext.words.languages import Language
from sitetext.words.sentences import example_score, sentence_spans
from sitetext.words.teaching import Marking, marking_of, page_teaches, paragraph_teaches
from sitetext.words.tokens import WORD, is_word

EXAMPLES = 3
SAME_PAGE_PENALTY = 300  # more than sentences differ by, so that another page always wins
NO_MARKS_PENALTY = 100
_ABBREVIATED = re.compile(r"(?<![\w-])(\w{1,6})\.(?=[ \w,])")


class Sentence(NamedTuple):
    cost: int  # the score negated, so that the best sorts first
    paragraph: int
    start: int
    length: int
    key: int  # the same for the same text


class Tally:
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
            (token, word) for token in WORD.findall(sentence) if (word := _word(token, language))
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


def words_of(text: str, language: Language) -> list[str]:
    return [word for token in WORD.findall(text) if (word := _word(token, language))]


@lru_cache(maxsize=20_000)
def _word(token: str, language: Language) -> str:
    return language.fold(token) if is_word(token) else ""
