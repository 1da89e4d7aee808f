"""A log-linear choice among options, each described by a list of hashed features.

Hashing keeps the model at a fixed size however much text it learns from.
"""

import math
import zlib
from array import array
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sitetext.words.db import model
from sitetext.words.db.schema import WordsDatabase

BLOCK_BITS, BITS = 8, 21
BLOCK, SIZE = 1 << BLOCK_BITS, 1 << BITS
MASK = SIZE - 1
RATE = 0.06
DAMPING = 0.05  # keeps the first steps of a rare feature short
NEGLIGIBLE = 0.005


class Option(NamedTuple):
    """One answer to a question."""

    prior: float  # its score before anything is learned
    features: Sequence[int]


def hashed(names: Iterable[str]) -> list[int]:
    return [zlib.crc32(name.encode(errors="replace")) & MASK for name in names]


def paired(features: Iterable[int], name: str) -> list[int]:
    """Each feature together with `name`, as a feature of its own."""
    [shift] = hashed([name])
    return [(feature + shift) & MASK for feature in features]


class Weights:
    """A weight for each feature."""

    def __init__(self) -> None:
        self._values = array("f", [0]) * SIZE

    def probabilities(self, options: Sequence[Option]) -> list[float]:
        weight = self._values.__getitem__
        scores = [prior + sum(map(weight, features)) for prior, features in options]
        top = max(scores)
        odds = [math.exp(score - top) for score in scores]
        total = sum(odds)
        return [chance / total for chance in odds]


class StoredWeights(Weights):
    """Reads a block from the index when it is first needed."""

    def __init__(self, db: WordsDatabase) -> None:
        super().__init__()
        self._db = db
        self._unread = set(range(SIZE // BLOCK))

    def probabilities(self, options: Sequence[Option]) -> list[float]:
        if self._unread:
            blocks = {feature >> BLOCK_BITS for _, features in options for feature in features}
            needed = blocks & self._unread
            self._unread -= needed
            for block, data in model.weights(self._db, list(needed)):
                self._values[block * BLOCK : (block + 1) * BLOCK] = array("f", data)
        return super().probabilities(options)


class Learner(Weights):
    """Stochastic gradient descent, with a step for each feature that shrinks with use (AdaGrad)."""

    def __init__(self) -> None:
        super().__init__()
        self._squares = array("f", [DAMPING]) * SIZE

    def learn(self, options: Sequence[Option], right: int) -> None:
        values, squares = self._values, self._squares
        for number, probability in enumerate(self.probabilities(options)):
            error = (number == right) - probability
            if abs(error) > NEGLIGIBLE:
                square, step = error * error, RATE * error
                for feature in options[number].features:
                    squares[feature] = total = squares[feature] + square
                    values[feature] += step / math.sqrt(total)

    def save(self, db: WordsDatabase) -> None:
        blocks = enumerate(self._values[at : at + BLOCK] for at in range(0, SIZE, BLOCK))
        model.save_weights(db, ((at, block.tobytes()) for at, block in blocks if any(block)))
