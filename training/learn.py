"""From labelled pages to the model's weights: first the hint words, then the trees."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import lightgbm
import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from sitetext.text.content.features import Measures
from sitetext.text.content.hints import Hints, hint_words
from sitetext.text.content.model import Tree
from training.pages import Page, labels

_LEAST_SITES_FOR_A_WORD = 8  # so that no word is a rule for one site
_LEAST_WORD_WEIGHT = 0.01
_HINT_FADING = 0.95
_HINT_STRENGTH = 0.001
_HINT_FOLDS = 4
_TREES = 60
_BOOSTING = {
    "objective": "cross_entropy",
    "num_leaves": 24,
    "max_depth": 7,
    "learning_rate": 0.2,
    "feature_fraction": 0.5,
    "min_sum_hessian_in_leaf": 80,
    "lambda_l2": 300,
    "max_bin": 63,
    "num_threads": 1,
    "deterministic": True,
    "verbose": -1,
}


class Example:
    """One page, with all that does not change from fit to fit."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.targets, self.weights = map(np.array, labels(page))
        self.measures = Measures(page.layout, page.blocks)
        columns = self.measures.columns()
        self.features = list(columns)
        self.rows = np.array(list(zip(*columns.values(), strict=False)))
        boxes = page.layout.boxes
        self.box_words = [hint_words(box.tag, box.classes, box.id, box.role) for box in boxes]


def fold_of(page: Page, folds: int) -> int:
    """All pages of a site fall in one fold."""
    return zlib.crc32(page.site.encode()) % folds


def learn(examples: Sequence[Example]) -> dict[str, Any]:
    """The contents of weights.json."""
    targets = np.concatenate([example.targets for example in examples])
    weights = _balanced_weights(examples)
    folds = np.array([fold_of(e.page, _HINT_FOLDS) for e in examples for _ in e.page.blocks])
    words = _common_words(examples)
    word_rows = sparse.vstack([_word_rows(example, words) for example in examples]).tocsr()

    def fit_hints(among: Any) -> dict[str, float]:
        rows = among & (weights > 0)
        regression = LogisticRegression(C=_HINT_STRENGTH, max_iter=300, tol=1e-3)
        regression.fit(word_rows[rows], targets[rows] > 0.5, sample_weight=weights[rows])
        pairs = zip(words, regression.coef_[0].tolist(), strict=False)
        return {word: round(w, 3) for word, w in pairs if abs(w) >= _LEAST_WORD_WEIGHT}

    # The trees must see hints as they will be on a new site, so each site's come from the others.
    hints = [Hints(fit_hints(folds != fold)) for fold in range(_HINT_FOLDS)]
    rows = []
    for example in examples:
        columns = hints[fold_of(example.page, _HINT_FOLDS)].columns(example.measures)
        rows.append(np.column_stack([example.rows, *map(list, columns.values())]))
    used = weights > 0
    data = lightgbm.Dataset(np.vstack(rows)[used], targets[used], weight=weights[used])
    trees = lightgbm.train(_BOOSTING, data, _TREES).dump_model()["tree_info"]
    return {
        "features": [*examples[0].features, *columns],
        "hints": fit_hints(used),
        "trees": [_plain(tree["tree_structure"]) for tree in trees],
    }


def _balanced_weights(examples: Sequence[Example]) -> Any:
    """A page of a small benchmark counts for a little more. The mean weight is 1."""
    sizes = Counter(example.page.benchmark for example in examples)
    weights = np.concatenate([e.weights / sizes[e.page.benchmark] ** 0.1 for e in examples])
    return weights / weights.mean()


def _common_words(examples: Sequence[Example]) -> dict[str, int]:
    """Each hint word that enough sites use, with its column."""
    sites = defaultdict(set)
    for example in examples:
        for word in set().union(*example.box_words):
            sites[word].add(example.page.site)
    common = sorted(word for word in sites if len(sites[word]) >= _LEAST_SITES_FOR_A_WORD)
    return {word: column for column, word in enumerate(common)}


def _word_rows(example: Example, words: dict[str, int]) -> Any:
    """For each block: the words of the boxes around it, then its length and link share.

    Those two let a word's weight say only what the text does not already show.
    """
    boxes, blocks = example.page.layout.boxes, example.page.blocks
    in_box = [
        (1.0, n, words[word])
        for n, own in enumerate(example.box_words)
        for word in own
        if word in words
    ]
    around = []
    for n, block in enumerate(blocks):
        box, nearness = block.box, 1.0
        while box:
            around.append((nearness, n, box))
            box, nearness = boxes[box].parent, nearness * _HINT_FADING
    named = _matrix(around, len(blocks), len(boxes)) @ _matrix(in_box, len(boxes), len(words))
    text = np.column_stack([np.log1p(example.measures.prose), example.measures.link_shares])
    return sparse.hstack([named, text * [1, 5]])


def _matrix(cells: list[tuple[float, int, int]], height: int, width: int) -> Any:
    values, rows, columns = zip(*cells, strict=True) if cells else ((), (), ())
    return sparse.csr_matrix((values, (rows, columns)), shape=(height, width))


def _plain(node: dict[str, Any]) -> Tree:
    if "leaf_value" in node:
        return round(float(node["leaf_value"]), 3)
    threshold = float(f"{node['threshold']:.4g}")
    low, high = _plain(node["left_child"]), _plain(node["right_child"])
    return [node["split_feature"], threshold, low, high]
