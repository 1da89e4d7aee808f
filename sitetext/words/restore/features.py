"""What the model looks at when it chooses a spelling: the word itself, and its neighbours."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from sitetext.words.language.rules import Language
from sitetext.words.restore.candidates import Candidate
from sitetext.words.restore.tokens import EDGE, Token
from sitetext.words.restore.weights import Option, hashed, paired

REACH = 3  # tokens to each side
NOT_IN_DICTIONARY = -1.5


class Neighbour(NamedTuple):
    """A token beside the word that is being restored."""

    word: str  # to the left, as it was restored; to the right, plain
    grammar: str
    shape: str = ""


NOTHING = Neighbour(EDGE, EDGE)


def behind(token: Token, chosen: Candidate | None) -> Neighbour:
    if not chosen:
        return Neighbour(token.plain, token.plain if not token.typed else "?", token.shape)
    return Neighbour(chosen.form, _label(chosen), token.shape)


def ahead(token: Token, candidates: Sequence[Candidate]) -> Neighbour:
    """A word that is not yet restored is known by all that it may be."""
    if not token.typed:
        return Neighbour(token.plain, token.plain)
    labels = sorted({_label(candidate) for candidate in candidates if candidate.grammar})
    return Neighbour(token.plain, "|".join(labels) or f"?{token.plain[-1]}", token.shape)


def options_for(
    token: Token,
    candidates: Sequence[Candidate],
    left: Sequence[Neighbour],
    right: Sequence[Neighbour],
    language: Language,
) -> list[Option]:
    """`left` and `right` hold REACH neighbours each, in the order of the text."""
    context = hashed(_context(token, left, right))
    near = context[:NEAR]
    total = sum(candidate.seen for candidate in candidates)
    most_relatives = max(candidate.relatives for candidate in candidates)
    endings_differ = len({candidate.form[-1] for candidate in candidates}) > 1
    rivals = ahead(token, candidates).grammar
    options = []
    for candidate in candidates:
        form = candidate.form
        own = hashed(_own(token, candidate, total, most_relatives, rivals, language))
        features = own + paired(near, f"word {form}") + paired(near, f"kind {_label(candidate)}")
        if endings_differ and form[-1] != token.plain[-1]:
            features += paired(context, f"ending {form[-1]}")
        options.append(Option(_prior(token, candidate), features))
    return options


def _label(candidate: Candidate) -> str:
    return f"{candidate.grammar}/{candidate.form[-1]}"


def _prior(token: Token, candidate: Candidate) -> float:
    score = math.log(candidate.seen + 0.5) + (0 if candidate.grammar else NOT_IN_DICTIONARY)
    if candidate.form == token.plain:
        return score + 0.1  # with nothing to go by, a word stays as it is
    return score


def _scale(count: int) -> int:
    return min(count.bit_length(), 7)


def _own(
    token: Token,
    candidate: Candidate,
    total: int,
    most_relatives: int,
    rivals: str,
    language: Language,
) -> list[str]:
    form, label = candidate.form, _label(candidate)
    source = candidate.grammar if candidate.grammar in ("", "name") else "known"
    is_plain, seen = form == token.plain, _scale(candidate.seen)
    names = [
        f"form {form}",
        f"form {form} {token.shape}",
        f"seen {seen} {_scale(total - candidate.seen)}",
        f"source {source} {token.shape} {min(seen, 2)} {is_plain}",
        f"plain {is_plain} {source} {total > 0}",
        f"relatives {_scale(candidate.relatives)} {_scale(most_relatives)} {total > 0}",
        f"label {label}",
        f"rivals {label} {rivals}",
        f"case {form[-1]} {token.shape}",
        *(f"ends {form[-length:]}" for length in (2, 3, 4, 5)),
    ]
    padded = f"  {form}  "
    for at, letter in enumerate(token.plain[:-1]):
        if letter in language.marks:
            names += (f"in {padded[at + 1 : at + 4]}", f"in {padded[at : at + 5]}")
    return names


NEAR = 10


def _context(token: Token, left: Sequence[Neighbour], right: Sequence[Neighbour]) -> list[str]:
    """The first NEAR are paired with the word too; the rest only with its ending."""
    (l3, l2, l1), (r1, r2, r3) = left, right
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
