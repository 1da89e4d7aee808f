"""Boosted trees that give each block its chance of being content. training/ fits them.

One set of trees guesses at each place in the markup; a page has a fifth as many places as blocks.
A second set corrects the guess for the blocks that it leaves in doubt.
"""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from math import exp
from pathlib import Path
from typing import Any

from sitetext.text.content.features import Row, block_rows, place_rows
from sitetext.text.content.hints import Hints
from sitetext.text.content.measures import Measures

WEIGHTS_FILE = Path(__file__).with_name("weights.json")

# A leaf's value, or [feature number, threshold, tree if at or below it, tree if above].
Tree = float | Sequence[Any]
Trees = Callable[[Iterable[Row]], list[float]]  # gives the chance of each row

# Most cases are plain, and the later trees would not turn them round.
_TREES_BETWEEN_CHECKS = 5
_DECISIVE_SCORE = 2.2
_SKIPPED_TREES_FACTOR = 1.6  # about what they would have done to the score
_UNLIKELY, _UNLIKELY_TO_BEST, _LIKELY = 0.1, 0.15, 0.85
_DOCUMENT_SHARE, _DOCUMENT_LINK_SHARE, _LINK_COST = 0.33, 0.2, 2.4
_SHORTEST_IN_DOUBT, _MOST_IN_A_PLACE = 8.0, 600.0  # the rest cost time, and change little


class Model:
    """The learnt parts of the choice of content, as weights.json holds them."""

    def __init__(self, weights: Mapping[str, Any]) -> None:
        self.hints = Hints(weights["hints"])
        self._of_places = compile_trees(weights["places"])
        self._of_blocks = compile_trees(weights["blocks"])

    def chances(self, page: Measures) -> list[float]:
        """Of each block."""
        chances = guess(page, self._of_places)
        page.is_document = _is_document(page)
        numbers = [] if page.is_document else in_doubt(page, chances)
        corrected = self._of_blocks(block_rows(page, chances, numbers)) if numbers else []
        chances = [  # where the second trees do not look, the links among text are still in doubt
            chance * (1 - block.linked / len(block.text)) if block.linked and not prose else chance
            for chance, block, prose in zip(chances, page.blocks, page.prose, strict=True)
        ]
        for number, chance in zip(numbers, corrected, strict=True):
            chances[number] = chance
        return chances


def guess(page: Measures, trees: Trees) -> list[float]:
    """Sets each place's guess, and returns each block's."""
    for place, chance in zip(page.places, trees(place_rows(page)), strict=True):
        place.guess = chance
    return [place.guess for place in page.place_of]


def _is_document(page: Measures) -> bool:
    """Is it a manual, a book, a law? The fewer links it has, the less the guess needs to say so."""
    length, linked = page.length_before[-1], page.linked_before[-1]
    mass = sum([place.guess * place.length for place in page.places])
    return (
        linked < _DOCUMENT_LINK_SHARE * length
        and mass > _DOCUMENT_SHARE * length + _LINK_COST * linked
    )


def in_doubt(page: Measures, guesses: list[float]) -> list[int]:
    """The blocks of places that may go either way, and the links among likely text."""
    least = min(_UNLIKELY, _UNLIKELY_TO_BEST * max(guesses))
    blocks, prose, lengths, place_of = page.blocks, page.prose, page.lengths, page.place_of
    return [
        number
        for number, chance in enumerate(guesses)
        if chance > least and (chance < _LIKELY or (blocks[number].linked and not prose[number]))
        if lengths[number] >= _SHORTEST_IN_DOUBT and place_of[number].count <= _MOST_IN_A_PLACE
    ]


@cache
def shipped_model() -> Model:
    return Model(json.loads(WEIGHTS_FILE.read_bytes()))


def compile_trees(weights: Mapping[str, Any]) -> Trees:
    """The trees as one Python function, which is several times faster than walking them.

    Only numbers from the weights reach its source.
    """
    trees = weights["trees"]
    names = ", ".join(f"x{n}" for n in range(weights["features"]))
    lines = ["def chances(rows):", " found = []", f" for {names}, in rows:", "  score = 0.0"]
    undecided = f"{-_DECISIVE_SCORE} < score < {_DECISIVE_SCORE}"
    for first in range(0, len(trees), _TREES_BETWEEN_CHECKS):
        batch = " + ".join(map(_expression, trees[first : first + _TREES_BETWEEN_CHECKS]))
        lines.append(f"  if {undecided}: score += {batch}")
    lines.append(f"  if not {undecided}: score *= {_SKIPPED_TREES_FACTOR}")
    lines += ["  found.append(1.0 / (1.0 + exp(-score)))", " return found"]
    namespace: dict[str, Any] = {"exp": exp}
    exec("\n".join(lines), namespace)
    function: Trees = namespace["chances"]
    return function


def _expression(tree: Tree) -> str:
    if isinstance(tree, int | float):
        return repr(float(tree))
    feature, threshold, low, high = tree
    return f"({_expression(low)} if x{int(feature)} <= {float(threshold)} else {_expression(high)})"
