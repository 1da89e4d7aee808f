"""Ranks a word's candidates by the trained model, from left to right through a text."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from sitetext.words.language.dictionary import adds_marks
from sitetext.words.language.rules import Language
from sitetext.words.restore import letters
from sitetext.words.restore.candidates import Candidate, Candidates, with_other_endings
from sitetext.words.restore.context import NOTHING, REACH, Neighbour, ahead, behind
from sitetext.words.restore.features import options_for
from sitetext.words.restore.tokens import EDGE, Ranked, Token
from sitetext.words.restore.weights import Weights


def with_right_context(
    tokens: Iterable[Token], candidates: Candidates
) -> Iterator[tuple[Token, list[Neighbour]]]:
    waiting: deque[tuple[Token, Neighbour]] = deque()
    for token in chain(tokens, [Token(EDGE)] * REACH):
        waiting.append((token, ahead(token, candidates.of(token.plain) if token.typed else ())))
        if len(waiting) > REACH:
            yield waiting.popleft()[0], [neighbour for _, neighbour in waiting]


class TrainedRanker:
    """A trained model, ready to restore text."""

    def __init__(self, candidates: Candidates, weights: Weights, language: Language) -> None:
        self._candidates, self._weights, self._language = candidates, weights, language

    def rank(self, tokens: Iterator[Token]) -> Iterator[tuple[Token, Ranked]]:
        left = deque([NOTHING] * REACH, REACH)
        for token, right in with_right_context(tokens, self._candidates):
            ranked = self._rank(token, left, right) if token.typed else []
            left.append(behind(token, ranked[0][1] if ranked else None))
            if ranked:
                yield token, [(chance, candidate.form) for chance, candidate in ranked]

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
