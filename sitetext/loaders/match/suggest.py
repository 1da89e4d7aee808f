"""Finds the catalogue values that are most like an unknown one, in any script."""

from collections.abc import Iterable

from anyascii import anyascii
from rapidfuzz import fuzz, process
from rapidfuzz.utils import default_process

MOST_SUGGESTIONS = 5
LEAST_LIKENESS = 35
# The best measure is slow, so a quick one narrows a long list down first.
SHORTLIST = 40
_LOOKALIKES = str.maketrans("АВЕКМНОРСТУХ", "ABEKMHOPCTYX")


def _latin(text: str) -> str:
    return default_process(anyascii(text))


class Suggester:
    """Ranks the values under one parent by their likeness to a text."""

    def __init__(self, values: Iterable[str]) -> None:
        self._values = list(values)
        self._latin = [_latin(value) for value in self._values]
        self._positions = {latin: position for position, latin in enumerate(self._latin)}

    def suggest(self, found: str) -> list[str]:
        """Best first."""
        spellings = {_latin(found)}
        if (retyped := found.upper().translate(_LOOKALIKES)).isascii():  # "Х5" in Cyrillic
            spellings.add(_latin(retyped))
        scores: dict[int, tuple[float, float]] = {}
        for spelling in spellings:
            for position in self._candidates(spelling):
                other = self._latin[position]
                score = fuzz.WRatio(spelling, other), fuzz.ratio(spelling, other)
                scores[position] = max(score, scores.get(position, score))
        ranked = sorted(sorted(scores), key=scores.__getitem__, reverse=True)
        best = [position for position in ranked if scores[position][0] >= LEAST_LIKENESS]
        return [self._values[position] for position in best[:MOST_SUGGESTIONS]]

    def _candidates(self, spelling: str) -> Iterable[int]:
        if len(self._latin) <= 10 * SHORTLIST:
            return range(len(self._latin))
        near = process.extract(spelling, self._latin, scorer=fuzz.ratio, limit=SHORTLIST)
        # The quick measure misses a short name inside a long text: "Tver, Lenin street".
        words = spelling.split()[:20]
        parts = {" ".join(words[n : n + size]) for n in range(len(words)) for size in (1, 2, 3)}
        inside = {self._positions[part] for part in parts if part in self._positions}
        return inside.union(position for _, _, position in near)
