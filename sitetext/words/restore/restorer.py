"""Restores a text from left to right, each word by its candidates and its neighbours."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from sitetext.words.db.schema import WordsDatabase
from sitetext.words.language.dictionary import adds_marks, open_dictionary
from sitetext.words.language.rules import Language
from sitetext.words.restore import letters
from sitetext.words.restore.candidates import Candidate, Candidates, with_other_endings
from sitetext.words.restore.features import NOTHING, REACH, Neighbour, ahead, behind, options_for
from sitetext.words.restore.tokens import EDGE, Token, respell, scan
from sitetext.words.restore.weights import StoredWeights, Weights
from sitetext.words.settings import WordSettings

MODEL_FORMAT = 1  # raise it when the features change
DOUBT = 0.02  # a word is doubtful when a second spelling is this likely


class Alternative(NamedTuple):
    """A spelling that a word may have."""

    text: str  # in the letter case of the input
    probability: float


class Piece(NamedTuple):
    """A stretch of restored text, as the panel shows it."""

    text: str
    alternatives: tuple[Alternative, ...] = ()  # of a doubtful word; the first is `text`


def model_kind(options: WordSettings) -> str:
    return f"{MODEL_FORMAT} {options.language.code}"


def has_model(db: WordsDatabase, options: WordSettings) -> bool:
    return db.note("model kind") == model_kind(options)


def load_restorer(db: WordsDatabase, options: WordSettings) -> "Restorer | None":
    """None until a model has been learned for this language."""
    if not has_model(db, options):
        return None
    candidates = Candidates(db, open_dictionary(db, options), options.language)
    return Restorer(candidates, StoredWeights(db), options.language)


def with_right_context(
    tokens: Iterable[Token], candidates: Candidates
) -> Iterator[tuple[Token, list[Neighbour]]]:
    waiting: deque[tuple[Token, Neighbour]] = deque()
    for token in chain(tokens, [Token(EDGE)] * REACH):
        waiting.append((token, ahead(token, candidates.of(token.plain) if token.typed else ())))
        if len(waiting) > REACH:
            yield waiting.popleft()[0], [neighbour for _, neighbour in waiting]


class Restorer:
    """A trained model, ready to restore text."""

    def __init__(self, candidates: Candidates, weights: Weights, language: Language) -> None:
        self._candidates, self._weights, self._language = candidates, weights, language

    def pieces(self, text: str) -> Iterator[Piece]:
        """A doubtful word is a piece of its own; all between two such words is one piece."""
        sure: list[str] = []
        done = 0
        for token, alternatives in self.words(text):
            sure.append(text[done : token.start])
            done = token.end
            if len(alternatives) == 1:
                sure.append(alternatives[0].text)
                continue
            if between := "".join(sure):
                yield Piece(between)
            sure.clear()
            yield Piece(alternatives[0].text, alternatives)
        if rest := "".join(sure) + text[done:]:
            yield Piece(rest)

    def words(self, text: str) -> Iterator[tuple[Token, tuple[Alternative, ...]]]:
        left = deque([NOTHING] * REACH, REACH)
        for token, right in with_right_context(scan(text, self._language), self._candidates):
            ranked = self._rank(token, left, right) if token.typed else []
            left.append(behind(token, ranked[0][1] if ranked else None))
            if ranked:
                yield token, _alternatives(text[token.start : token.end], ranked)

    def _rank(
        self, token: Token, left: Sequence[Neighbour], right: Sequence[Neighbour]
    ) -> list[tuple[float, Candidate]]:
        candidates = self._possible(token)
        if len(candidates) == 1:
            return [(1.0, candidates[0])]
        options = options_for(token, candidates, left, right, self._language)
        chances = self._weights.probabilities(options)
        return sorted(zip(chances, candidates, strict=True), key=lambda pair: -pair[0])

    def _possible(self, token: Token) -> Sequence[Candidate]:
        language, found = self._language, self._candidates.of(token.plain)
        if token.typed != token.plain:  # whoever typed a mark meant it, and maybe no others
            fitting = [each for each in found if adds_marks(token.typed, each.form, language)]
            exact = [each for each in fitting if each.form == token.typed and each.grammar]
            return exact or fitting or [Candidate(token.typed, 0)]
        if not found:
            kind = letters.kind_of(token.shape, is_known=False)
            found = (Candidate(letters.guess(token.plain, kind, self._weights, language), 0),)
        return completed(token, found, language)


def completed(token: Token, found: Sequence[Candidate], language: Language) -> list[Candidate]:
    """With the spellings that neither the index nor the dictionary can rule out."""
    forms = {candidate.form for candidate in found}
    more = []
    if not any(candidate.grammar for candidate in found):
        more += with_other_endings(found[0].form, language)
    if token.shape != "aa":  # a name may only look like a word
        more.append(token.plain)
    return [*found, *(Candidate(form, 0) for form in dict.fromkeys(more) if form not in forms)]


def _alternatives(original: str, ranked: list[tuple[float, Candidate]]) -> tuple[Alternative, ...]:
    chances: dict[str, float] = {}
    is_doubtful = len(ranked) > 1 and ranked[1][0] >= DOUBT
    for chance, candidate in ranked if is_doubtful else ranked[:1]:
        text = respell(original, candidate.form)
        chances[text] = chances.get(text, 0) + chance
    total = sum(chances.values())
    ordered = sorted(chances.items(), key=lambda pair: -pair[1])
    return tuple(Alternative(text, chance / total) for text, chance in ordered)
