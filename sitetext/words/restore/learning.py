"""Learns the model from the paragraphs that write their diacritics."""

import random
from array import array
from collections import Counter, deque
from collections.abc import Callable, Iterator

from sitetext.words.dictionary import open_dictionary
from sitetext.words.index import Index
from sitetext.words.languages import Language
from sitetext.words.options import Options
from sitetext.words.pages import own_paragraphs
from sitetext.words.restore import letters
from sitetext.words.restore.candidates import Candidate, Candidates
from sitetext.words.restore.features import NOTHING, REACH, behind, options_for
from sitetext.words.restore.restorer import completed, model_kind, with_right_context
from sitetext.words.restore.scanning import Token, scan
from sitetext.words.restore.weights import Learner, Option
from sitetext.words.tally import words_of
from sitetext.words.teaching import marking_of, paragraph_teaches
from sitetext.words.tokens import parts_of

# Frequencies come from the whole index, but contexts and letters from a sample of this size.
MOST_WORDS = 400_000
MOST_FEATURES = 8_000_000  # more would not fit in 250 MB beside a Hunspell dictionary
MOST_FORMS = 50_000
ROUNDS = 3

Question = tuple[list[Option], int]


def model_version(index: Index, options: Options) -> str:
    """Changes with the text that teaches and with the dictionary, but not with other pages."""
    return f"{model_kind(options)} {index.note('lessons')}"


def learn(index: Index, options: Options, rest: Callable[[], None]) -> None:
    """`rest` is called often, to keep to the CPU limit. The old model serves until the commit."""
    with index.transaction():
        _count_forms(index, options.language)
        candidates = Candidates(index, open_dictionary(index, options), options.language)
        _Lesson(index, candidates, options.language, rest).learn().save(index)
        index.set_note("model kind", model_kind(options))
        index.set_note("model", model_version(index, options))


def _count_forms(index: Index, language: Language) -> None:
    index.run("DELETE FROM model_forms")
    index.run_many(
        "INSERT INTO model_forms VALUES (?1, ?2, ?3)"
        " ON CONFLICT (plain, form) DO UPDATE SET count = count + ?3",
        (
            (language.plain(part), part, count)
            for word, count in index.rows("SELECT word, taught FROM words WHERE taught")
            for part in parts_of(word)
        ),
    )
    index.run("DELETE FROM model_lexemes")
    index.run(
        "INSERT INTO model_lexemes SELECT lexeme, sum(taught) FROM lexemes"
        " JOIN words ON id = lexemes.word WHERE taught GROUP BY lexeme"
    )


class _Lesson:
    def __init__(
        self, index: Index, candidates: Candidates, language: Language, rest: Callable[[], None]
    ) -> None:
        self._index, self._candidates, self._language = index, candidates, language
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
        pages = [page for (page,) in self._index.all("SELECT id FROM pages WHERE taught")]
        self._random.shuffle(pages)
        words = features = 0
        for page in pages:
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
        nearby: Counter[str] = Counter()
        texts = []
        for _, text in own_paragraphs(self._index, page):
            words = words_of(text, self._language)
            if paragraph_teaches(marking_of(words, self._language), self._language):
                nearby.update(part for word in words for part in parts_of(word))
                texts.append(text)
        return ((text, nearby) for text in texts)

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
        Candidate(form, max(seen - nearby[form], 0), grammar, max(relatives - nearby[form], 0))
        for form, seen, grammar, relatives in found
    ]
    return [each for each in fresh if each.seen or each.grammar or each.form == written.form]
