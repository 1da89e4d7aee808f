"""Boosted trees that give each block its chance of being content. training/fit.py fits them."""

import json
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from sitetext.text.content.features import Columns, Measures
from sitetext.text.content.hints import Hints

WEIGHTS_FILE = Path(__file__).with_name("weights.json")

# A leaf's value, or [feature number, threshold, tree if at or below it, tree if above].
Tree = float | Sequence[Any]

# Most blocks are plain cases, which the later trees would not turn round.
_TREES_BETWEEN_CHECKS = 5
_DECISIVE_SCORE = 2.2


class Model:
    def __init__(self, weights: Mapping[str, Any]) -> None:
        self.hints = Hints(weights["hints"])
        self._features: list[str] = weights["features"]
        self._score = _compile(weights["trees"], len(self._features))

    def chances(self, page: Measures, hints: Columns) -> list[float]:
        columns = page.columns() | hints
        scores = self._score(zip(*[columns[name] for name in self._features], strict=False))
        return [1 / (1 + math.exp(-score)) for score in scores]


@cache
def shipped_model() -> Model:
    return Model(json.loads(WEIGHTS_FILE.read_bytes()))


def _compile(
    trees: Sequence[Tree], feature_count: int
) -> Callable[[Iterable[Sequence[float]]], Iterator[float]]:
    """The trees as one Python function, which is several times faster than walking them.

    Only numbers from the weights reach its source.
    """
    names = ", ".join(f"x{n}" for n in range(feature_count))
    lines = ["def scores(rows):", f"  for {names}, in rows:", "    score = 0.0"]
    for first in range(0, len(trees), _TREES_BETWEEN_CHECKS):
        batch = trees[first : first + _TREES_BETWEEN_CHECKS]
        lines.append(f"    score += {' + '.join(map(_expression, batch))}")
        lines.append(f"    if abs(score) > {_DECISIVE_SCORE}: yield score; continue")
    lines.append("    yield score")
    namespace: dict[str, Callable[[Iterable[Sequence[float]]], Iterator[float]]] = {}
    exec("\n".join(lines), namespace)
    return namespace["scores"]


def _expression(tree: Tree) -> str:
    if isinstance(tree, int | float):
        return repr(float(tree))
    feature, threshold, low, high = tree
    return f"({_expression(low)} if x{int(feature)} <= {float(threshold)} else {_expression(high)})"
