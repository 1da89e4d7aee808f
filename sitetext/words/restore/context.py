"""What the model sees of a word's neighbours. Each feature is a string that names one fact."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sitetext.words.language.classes import AFTER_NOUN, BEFORE_VERB, CLAUSE_SIGNS, WordClass
from sitetext.words.restore.candidates import Candidate
from sitetext.words.restore.tokens import EDGE, Token

REACH = 10  # tokens to each side
NEAR = 10  # so many of the word features come first, and are paired with the word itself too


class Neighbour(NamedTuple):
    """A token beside the word that is being restored."""

    word: str  # to the left, as it was restored; to the right, plain
    grammar: str
    word_class: str
    shape: str = ""


NOTHING = Neighbour(EDGE, EDGE, EDGE)


def behind(token: Token, chosen: Candidate | None) -> Neighbour:
    if not chosen:
        label = "?" if token.typed else token.plain
        return Neighbour(token.plain, label, label, token.shape)
    return Neighbour(chosen.form, chosen.label, _class_of(token, chosen), token.shape)


def ahead(token: Token, candidates: Sequence[Candidate]) -> Neighbour:
    """A word that is not yet restored is known by all that it may be."""
    if not token.typed:
        return Neighbour(token.plain, token.plain, token.plain)
    labels = sorted({candidate.label for candidate in candidates if candidate.grammar})
    grammar = "|".join(labels) or f"?{token.plain[-1]}"
    likeliest = max(
        candidates,
        key=lambda each: (each.seen, each.relatives, not each.form.endswith("a")),
        default=Candidate(token.plain, 0),
    )
    return Neighbour(token.plain, grammar, _class_of(token, likeliest), token.shape)


def _class_of(token: Token, candidate: Candidate) -> str:
    if token.shape != "aa" and candidate.grammar in ("", "name"):
        return "name"
    return candidate.classes[0] if candidate.classes else f"?{candidate.form[-1]}"


def class_features(
    token: Token, left: Sequence[Neighbour], right: Sequence[Neighbour]
) -> list[str]:
    """What tells the class of any word in this place. Both sides are in the order of the text."""
    before = list(reversed(left))
    l1, l2, l3, r1, r2, r3 = (each.word_class for each in (*before[:3], *right[:3]))
    head = _first(each for each in before if each.word_class not in BEFORE_VERB)
    tail = _first(each for each in right if each.word_class not in AFTER_NOUN)
    clause_before = _first(each for each in before if each.word_class in CLAUSE_SIGNS).word_class
    clause_after = _first(each for each in right if each.word_class in CLAUSE_SIGNS).word_class
    is_past = any(each.word_class == WordClass.PAST for each in (*left, *right))
    is_modified = tail is not right[0]
    return [
        f"shape {token.shape} {l1 in (EDGE, '.')}",
        f"L {l1}",
        f"R {r1}",
        f"L word {before[0].word}",
        f"R word {right[0].word}",
        f"L R {l1} {r1}",
        f"L L {l2} {l1}",
        f"R R {r1} {r2}",
        f"L word R {before[0].word} {r1}",
        f"L R word {l1} {right[0].word}",
        f"L L word {l2} {before[0].word}",
        f"L word L {before[1].word} {l1}",
        f"R word R {right[0].word} {r2}",
        f"L L R {l2} {l1} {r1}",
        f"L R R {l1} {r1} {r2}",
        f"L L L {l3} {l2} {l1}",
        f"R R R {r1} {r2} {r3}",
        f"head word {head.word}",
        f"head {head.word_class}",
        f"head R {head.word_class} {r1}",
        f"tail {tail.word_class} {is_modified}",
        f"head tail {head.word_class} {tail.word_class} {is_modified}",
        f"past {is_past}",
        f"past head {is_past} {head.word_class}",
        f"clause before {clause_before}",
        f"clause after {clause_after}",
        f"clause {clause_before} {clause_after}",
    ]


def _first(neighbours: Iterable[Neighbour]) -> Neighbour:
    return next(iter(neighbours), NOTHING)


def word_features(token: Token, left: Sequence[Neighbour], right: Sequence[Neighbour]) -> list[str]:
    """The nearest words themselves, their endings and the dictionary's labels for them."""
    (*_, l3, l2, l1), (r1, r2, r3, *_) = left, right
    end = token.plain[-3:]
    return [
        f"l1 {l1.word}",
        f"r1 {r1.word}",
        f"l1 kind {l1.grammar}",
        f"r1 kind {r1.grammar}",
        f"l1 end {l1.word[-2:]}",
        f"r1 end {r1.word[-2:]}",
        f"r1 shape {r1.shape}",
        f"l2 {l2.word}",
        f"r2 {r2.word}",
        f"r1 r2 {r1.word} {r2.word}",
        f"l2 l1 {l2.word} {l1.word}",
        f"l1 r1 {l1.word} {r1.word}",
        f"l1 r1 kind {l1.word} {r1.grammar}",
        f"l1 kind r1 {l1.grammar} {r1.word}",
        f"l1 kind r1 kind {l1.grammar} {r1.grammar}",
        f"l1 r1 end {l1.word} {r1.word[-2:]}",
        f"l2 kind l1 {l2.grammar} {l1.word}",
        f"l2 l1 kind {l2.word} {l1.grammar}",
        f"r1 r2 kind {r1.word} {r2.grammar}",
        f"r1 kind r2 {r1.grammar} {r2.word}",
        f"l2 kind {l2.grammar}",
        f"r2 kind {r2.grammar}",
        f"r2 end {r2.word[-3:]}",
        f"l3 {l3.word}",
        f"r3 {r3.word}",
        f"l1 tail {l1.word[-1:]}",
        f"l1 tail {l1.word[-3:]}",
        f"r1 tail {r1.word[-3:]}",
        f"r1 tail {r1.word[-1:]}",
        f"shapes {l1.shape} {token.shape} {r1.shape}",
        f"end l1 {end} {l1.word}",
        f"end r1 {end} {r1.word}",
    ]
