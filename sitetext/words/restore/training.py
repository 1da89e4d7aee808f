"""Learns the model from the paragraphs that write their diacritics."""

import random
from array import array
from collections import Counter, deque
from collections.abc import Callable, Iterator
from itertools import groupby

from sitetext.words.db import model, pages
from sitetext.words.db.schema import WordsDatabase
from sitetext.words.index.tally import tally_page
from sitetext.words.language.dictionary import open_dictionary
from sitetext.words.language.rules import Language
from sitetext.words.language.segment import parts_of
from sitetext.words.restore import letters
from sitetext.words.restore.candidates import Candidate, Candidates
from sitetext.words.restore.context import NOTHING, REACH, behind
from sitetext.words.restore.features import options_for
from sitetext.words.restore.regression import completed, with_right_context
from sitetext.words.restore.restorer import model_kind
from sitetext.words.restore.tokens import Token, scan
from sitetext.words.restore.weights import Learner, Option
from sitetext.words.settings import WordSettings

# Frequencies come from the whole index, but contexts and letters from a sample of this size.
MOST_WORDS = 400_000
MOST_FEATURES = 8_000_000  # more would not fit in 250 MB beside a Hunspell dictionary
MOST_FORMS = 50_000
ROUNDS = 3

Question = tuple[list[Option], int]


def model_version(db: WordsDatabase, options: WordSettings) -> str:
    """Changes with the text that teaches and with the dictionary, but not with other pages."""
    return f"{model_kind(options)} {db.note('lessons')}"


def train(db: WordsDatabase, options: WordSettings, rest: Callable[[], None]) -> None:
    """`rest` is called often, to keep to the CPU limit. The old model serves until the commit."""
    with db.transaction():
        parts = ((part, n) for word, n in model.taught_words(db) for part in parts_of(word))
        model.save_frequencies(db, ((options.language.plain(p), p, n) for p, n in parts))
        candidates = Candidates(db, open_dictionary(db, options), options.language)
        _Training(db, candidates, options.language, rest).learn().save(db)
        db.set_note("model kind", model_kind(options))
        db.set_note("model", model_version(db, options))


class _Training:
    """One training of the model, on a sample of the pages."""

    def __init__(
        self,
        db: WordsDatabase,
        candidates: Candidates,
        language: Language,
        rest: Callable[[], None],
    ) -> None:
        self._db, self._candidates, self._language = db, candidates, language
        self._rest = rest
        self._random = random.Random(0)  # the same index gives the same model
        self._kinds: dict[str, str] = {}  # forms to learn letters from

    def learn(self) -> Learner:
        learner, questions = Learner(), list(self._sample())
        forms = list(self._kinds.items())
        self._random.shuffle(forms)
        for form, kind in forms:
            letters.learn_letters(form, kind, learner, self._language)
            self._rest()
        for _ in range(ROUNDS):
            self._random.shuffle(questions)
            for options, right in questions:
                learner.learn(options, right)
                self._rest()
        return learner

    def _sample(self) -> Iterator[Question]:
        sample = pages.teaching_pages(self._db)
        self._random.shuffle(sample)
        words = features = 0
        for page in sample:
            for text, nearby in self._paragraphs(page):
                tokens = list(scan(text, self._language))
                for question in self._questions(tokens, nearby):
                    features += sum(len(option.features) for option in question[0])
                    yield question
                words += sum(bool(token.typed) for token in tokens)
                self._rest()
                if words > MOST_WORDS or features > MOST_FEATURES:
                    return

    def _paragraphs(self, page: int) -> Iterator[tuple[str, Counter[str]]]:
        """Each that teaches, with the counts of its words on the whole page."""
        tally = tally_page(pages.own_paragraphs(self._db, page), self._language)
        nearby = Counter(part for word in tally.counts.taught.elements() for part in parts_of(word))
        for paragraph, sentences in groupby(tally.sentences, lambda each: each.paragraph):
            if paragraph in tally.teaching:
                yield " ".join(sentence.text for sentence in sentences), nearby

    def _questions(self, tokens: list[Token], nearby: Counter[str]) -> Iterator[Question]:
        left = deque([NOTHING] * REACH, REACH)
        for token, right in with_right_context(tokens, self._candidates):
            found = self._candidates.of(token.plain) if token.typed else ()
            written = next((each for each in found if each.form == token.typed), None)
            if written and not _is_slip(token, written, found):
                if len(self._kinds) < MOST_FORMS:
                    kind = letters.kind_of(token.shape, bool(written.grammar))
                    self._kinds.setdefault(written.form, kind)
                candidates = completed(token, _as_if_new(found, nearby, written), self._language)
                if len(candidates) > 1:
                    options = options_for(token, candidates, left, right, self._language)
                    packed = [Option(prior, array("I", features)) for prior, features in options]
                    yield packed, [each.form for each in candidates].index(written.form)
            left.append(behind(token, written))


def _is_slip(token: Token, written: Candidate, found: tuple[Candidate, ...]) -> bool:
    """Even a careful page misses a mark here and there."""
    has_better = any(each.grammar not in ("", "name") for each in found)
    return token.shape == "aa" and not written.grammar and has_better


def _as_if_new(
    found: tuple[Candidate, ...], nearby: Counter[str], written: Candidate
) -> list[Candidate]:
    """Without the page's own counts, or the model would trust counts more than it can later."""
    fresh = [
        each._replace(seen=max(each.seen - own, 0), relatives=max(each.relatives - own, 0))
        for each in found
        for own in [nearby[each.form]]
    ]
    return [each for each in fresh if each.seen or each.grammar or each.form == written.form]
