"""Describes each spelling of a word to the model: by itself, and paired with its context."""

import math
from collections.abc import Sequence

from sitetext.words.language.rules import Language
from sitetext.words.restore.candidates import Candidate
from sitetext.words.restore.context import NEAR, Neighbour, ahead, class_features, word_features
from sitetext.words.restore.tokens import Token
from sitetext.words.restore.weights import Option, hashed, paired

NOT_IN_DICTIONARY = -1.5


def options_for(
    token: Token,
    candidates: Sequence[Candidate],
    left: Sequence[Neighbour],
    right: Sequence[Neighbour],
    language: Language,
) -> list[Option]:
    """`left` and `right` hold REACH neighbours each, in the order of the text."""
    syntax = hashed(class_features(token, left, right))
    context = hashed(word_features(token, left, right)) + syntax
    near = context[:NEAR]
    total = sum(candidate.seen for candidate in candidates)
    most_relatives = max(candidate.relatives for candidate in candidates)
    endings_differ = len({candidate.form[-1] for candidate in candidates}) > 1
    rivals = ahead(token, candidates).grammar
    options = []
    for candidate in candidates:
        form = candidate.form
        own = hashed(_own(token, candidate, total, most_relatives, rivals, language))
        features = own + paired(near, f"word {form}") + paired(near, f"kind {candidate.label}")
        if endings_differ and form[-1] != token.plain[-1]:
            features += paired(context, f"ending {form[-1]}")
        if candidate.classes:
            features += paired(syntax, f"class {candidate.classes[0]}")
        options.append(Option(_prior(token, candidate), features))
    return options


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
    form, label = candidate.form, candidate.label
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
        f"classes {' '.join(candidate.classes)}",
        f"common {candidate.is_common} {min(seen, 2)} {source}",
        f"rivals {label} {rivals}",
        f"case {form[-1]} {token.shape}",
        *(f"ends {form[-length:]}" for length in (2, 3, 4, 5)),
    ]
    padded = f"  {form}  "
    for at, letter in enumerate(token.plain[:-1]):
        if letter in language.marks:
            names += (f"in {padded[at + 1 : at + 4]}", f"in {padded[at : at + 5]}")
    return names
