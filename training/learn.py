"""From examples to the model's weights: the hint words, then the places' trees, then the blocks'.

Each step must see the earlier ones' results as they will be on a new site. So what it is given for
a site comes from a fit on the other sites.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import lightgbm
import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from sitetext.text.content.features import Row, block_rows, place_rows
from sitetext.text.content.hints import Hints, words_of_box
from sitetext.text.content.measures import Measures
from sitetext.text.content.model import Tree, Trees, compile_trees, guess, in_doubt
from training.examples import Array, Example, fold_of

_FOLDS = 4
_WEIGHT_OF_AN_EXAMPLE = 80  # on average; the strengths below are relative to it
_LEAST_SITES_FOR_A_WORD = 12  # so that no word is a rule for one site
_LEAST_WORD_WEIGHT = 0.01
_HINT_FADING = 0.95
_HINT_STRENGTH = 0.0006
_FAMILY_SCALE = 2.0  # frees a family's weight from most of the pull towards zero
_NO_HINTS = Hints({})
_BOOSTING = {
    "objective": "cross_entropy",
    "num_leaves": 16,
    "max_depth": 6,
    "learning_rate": 0.25,
    "feature_fraction": 0.35,
    "min_sum_hessian_in_leaf": 150,
    "lambda_l2": 300,
    "max_bin": 63,
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}
_PLACE_TREES, _BLOCK_TREES = 40, 40
_BLOCK_LEARNING_RATE = 0.2


class Table(NamedTuple):
    """Rows of features, each with its target, its weight and its site's fold."""

    rows: Array
    targets: Array
    weights: Array
    folds: Array

    def trees(self, count: int, without_fold: int = -1, **boosting: Any) -> dict[str, Any]:
        """What `compile_trees` takes."""
        used = (self.weights > 0) & (self.folds != without_fold)
        data = lightgbm.Dataset(self.rows[used], self.targets[used], weight=self.weights[used])
        fitted = lightgbm.train(_BOOSTING | boosting, data, count).dump_model()["tree_info"]
        trees = [_plain(tree["tree_structure"]) for tree in fitted]
        return {"features": self.rows.shape[1], "trees": trees}


def learn(examples: Sequence[Example]) -> dict[str, Any]:
    """The contents of weights.json."""
    scale = _WEIGHT_OF_AN_EXAMPLE / np.mean([example.weights.sum() for example in examples])
    examples = [replace(example, weights=scale * example.weights) for example in examples]
    folds = [fold_of(example.site, _FOLDS) for example in examples]

    words = _Words(examples, folds)
    hints = [Hints(words.weights(without_fold=fold)) for fold in range(_FOLDS)]
    pages = [Measures(e.layout, e.blocks, hints[f]) for e, f in zip(examples, folds, strict=True)]
    of_places = _joined(map(_place_table, examples, pages, folds))

    guessers = [compile_trees(of_places.trees(_PLACE_TREES, fold)) for fold in range(_FOLDS)]
    of_blocks = _joined(map(_block_table, examples, pages, [guessers[f] for f in folds], folds))
    return {
        "hints": words.weights(),
        "places": of_places.trees(_PLACE_TREES),
        "blocks": of_blocks.trees(_BLOCK_TREES, learning_rate=_BLOCK_LEARNING_RATE),
    }


def _place_table(example: Example, page: Measures, fold: int) -> Table:
    numbers = {place: number for number, place in enumerate(page.places)}
    place_of = [numbers[place] for place in page.place_of]
    weights = np.bincount(place_of, example.weights)
    targets = np.bincount(place_of, example.weights * example.targets) / (weights + 1e-9)
    return _table(place_rows(page), targets, weights, fold)


def _block_table(example: Example, page: Measures, guesser: Trees, fold: int) -> Table:
    guesses = guess(page, guesser)
    numbers = in_doubt(page, guesses)
    rows = block_rows(page, guesses, numbers)
    return _table(rows, example.targets[numbers], example.weights[numbers], fold)


def _table(rows: Iterable[Row], targets: Array, weights: Array, fold: int) -> Table:
    return Table(np.array(list(rows), np.float32), targets, weights, np.full(len(targets), fold))


def _joined(tables: Iterable[Table]) -> Table:
    return Table(*map(np.concatenate, zip(*[t for t in tables if t.rows.size], strict=True)))


class _Words:
    """A logistic regression of the blocks' targets on the words of the boxes around them."""

    def __init__(self, examples: Sequence[Example], folds: Sequence[int]) -> None:
        words = [list(map(words_of_box, example.layout.boxes)) for example in examples]
        sites = defaultdict(set)
        for example, of_boxes in zip(examples, words, strict=True):
            for word in set().union(*of_boxes):
                sites[word].add(example.site)
        common = sorted(word for word in sites if len(sites[word]) >= _LEAST_SITES_FOR_A_WORD)
        self._columns = {word: column for column, word in enumerate(common)}
        self._scales = np.array([_FAMILY_SCALE if word[0] == "#" else 1.0 for word in common])
        self._rows = sparse.vstack(list(map(self._rows_of, examples, words))).tocsr()
        self._targets = np.concatenate([example.targets for example in examples])
        self._weights = np.concatenate([example.weights for example in examples])
        self._folds = np.repeat(folds, [len(example.blocks) for example in examples])

    def weights(self, without_fold: int = -1) -> dict[str, float]:
        used = (self._weights > 0) & (self._folds != without_fold)
        regression = LogisticRegression(C=_HINT_STRENGTH, max_iter=300, tol=1e-3)
        regression.fit(self._rows[used], self._targets[used] > 0.5, self._weights[used])
        weights = (regression.coef_[0][: len(self._columns)] * self._scales).tolist()
        pairs = zip(self._columns, weights, strict=True)
        return {word: round(w, 3) for word, w in pairs if abs(w) >= _LEAST_WORD_WEIGHT}

    def _rows_of(self, example: Example, words: list[list[str]]) -> Any:
        """For each block: the words of the boxes around it, then its length and link share.

        Those two let a word's weight say only what the text does not already show.
        """
        boxes, blocks = example.layout.boxes, example.blocks
        in_box = [
            (self._scales[column], number, column)
            for number, own in enumerate(words)
            for word in own
            if (column := self._columns.get(word)) is not None
        ]
        around = []
        for number, block in enumerate(blocks):
            box, nearness = block.box, 1.0
            while box:
                around.append((nearness, number, box))
                box, nearness = boxes[box].parent, nearness * _HINT_FADING
        named = _matrix(around, len(blocks), len(boxes))
        named = named @ _matrix(in_box, len(boxes), len(self._columns))
        prose = Measures(example.layout, blocks, _NO_HINTS).prose
        text = np.column_stack([np.log1p(prose), [5 * b.linked / len(b.text) for b in blocks]])
        return sparse.hstack([named, text], dtype=np.float32)


def _matrix(cells: list[tuple[float, int, int]], height: int, width: int) -> Any:
    values, rows, columns = zip(*cells, strict=True) if cells else ((), (), ())
    return sparse.csr_matrix((values, (rows, columns)), shape=(height, width))


def _plain(node: dict[str, Any]) -> Tree:
    if "leaf_value" in node:
        return round(float(node["leaf_value"]), 3)
    threshold = float(f"{node['threshold']:.4g}")
    low, high = _plain(node["left_child"]), _plain(node["right_child"])
    return [node["split_feature"], threshold, low, high]
