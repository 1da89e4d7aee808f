"""Guesses the marks of a word that was never seen, from the letters around each."""

from collections.abc import Iterator

from sitetext.words.language.rules import Language
from sitetext.words.restore.weights import Learner, Option, Weights, hashed, paired

# Letters to the left and to the right. The widest windows, of 8 to 10 letters, recall a related
# word; the narrow ones stand in when there is none.
WINDOWS = (
    *((0, 0), (1, 0), (0, 1), (1, 1), (2, 0), (0, 2), (2, 1), (1, 2), (2, 2), (3, 0), (0, 3)),
    *((3, 1), (1, 3), (4, 1), (1, 4), (3, 3), (4, 3), (3, 4), (4, 4), (5, 4)),
)
MARGIN = 5
MARK_PRIOR = -2.0


def guess(plain: str, kind: str, weights: Weights, language: Language) -> str:
    letters = list(plain)
    for position, choices, options in _questions(plain, kind, language):
        chances = weights.probabilities(options)
        letters[position] = choices[chances.index(max(chances))]
    return "".join(letters)


def learn_letters(form: str, kind: str, learner: Learner, language: Language) -> None:
    for position, choices, options in _questions(language.plain(form), kind, language):
        learner.learn(options, choices.index(form[position]))


def _questions(
    plain: str, kind: str, language: Language
) -> Iterator[tuple[int, str, list[Option]]]:
    padded = f"{' ' * MARGIN}{plain}{' ' * MARGIN}"
    for position, letter in enumerate(plain):
        if marked := language.marks.get(letter):
            at = position + MARGIN
            names = [f"{left}{padded[at - left : at + right + 1]}" for left, right in WINDOWS]
            features = hashed(names + [kind + name for name in names[:4]])
            options = [Option(MARK_PRIOR, paired(features, mark)) for mark in marked]
            yield position, letter + marked, [Option(0, ()), *options]


def kind_of(shape: str, is_known: bool) -> str:
    """Names and unknown words are often foreign, and so take fewer marks than the rest."""
    return "known" if is_known else f"unknown {shape}"
