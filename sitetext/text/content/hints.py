"""What an element's tag, role, classes and id say about the text inside it."""

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import repeat
from operator import mul, sub

from sitetext.text.content.features import Columns, Measures

_WORD = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}")
_LONGEST_NAMES = 200
_NEAR_FADING = 0.7  # of a box's weight, for each step up from the block


def hint_words(tag: str, classes: str, identifier: str, role: str) -> set[str]:
    """The words of an element's names, and its tag as "<tag>"."""
    if tag in ("html", "body"):  # their classes describe the theme, not a part of the page
        return set()
    names = f"{role} {identifier} {classes}"[:_LONGEST_NAMES]
    return {f"<{tag}>", *map(str.lower, _WORD.findall(names))}


class Hints:
    """Learnt weights of those words: above zero for content, below for the rest."""

    def __init__(self, weights: Mapping[str, float]) -> None:
        self._weights = weights
        self._cached_weight = lru_cache(maxsize=2048)(self._weight)

    def columns(self, page: Measures) -> Columns:
        """The weight of each block's own box, and sums and extremes over the boxes around it."""
        weight_of = self._cached_weight
        paths = [(0.0, 0.0, 0.0, 0.0, 0.0)]
        for box in page.boxes[1:]:
            own = weight_of(box.tag, box.classes, box.id, box.role)
            _, near, total, worst, best = paths[box.parent]
            worst, best = own if own < worst else worst, own if own > best else best
            paths.append((own, own + _NEAR_FADING * near, own + total, worst, best))
        owns, nears, totals, worsts, bests = zip(*[paths[b.box] for b in page.blocks], strict=True)
        usual = sum(map(mul, totals, page.prose)) / (sum(page.prose) + 1)
        return {
            "own_hint": owns,
            "near_hints": nears,
            "all_hints": totals,
            "worst_hint": worsts,
            "best_hint": bests,
            "hints_above_usual": map(sub, totals, repeat(usual)),
        }

    def _weight(self, tag: str, classes: str, identifier: str, role: str) -> float:
        words = sorted(hint_words(tag, classes, identifier, role))  # sums depend on their order
        return sum([self._weights.get(word, 0.0) for word in words], 0.0)
