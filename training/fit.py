"""Fits the content model on folders of labelled pages, or measures it on sites it has not seen."""

import argparse
import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from sitetext.text.content.choice import main_content
from sitetext.text.content.model import WEIGHTS_FILE, Model
from training.examples import Example, examples_of, fold_of
from training.learn import learn
from training.pages import Page, read_pages
from training.quality import Result, report

FOLDS = 5


def choose(pages: Sequence[Page], model: Model) -> list[Result]:
    return [(page, main_content(page.layout, page.blocks, model).kept) for page in pages]


def cross_validate(pages: Sequence[Page], examples: Sequence[Example]) -> Iterator[Result]:
    for fold in range(FOLDS):
        model = Model(learn([e for e in examples if fold_of(e.site, FOLDS) != fold]))
        yield from choose([page for page in pages if fold_of(page.site, FOLDS) == fold], model)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.fit", description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", help="hold the pages, as *.jsonl.xz")
    parser.add_argument(
        "--cross-validate", action="store_true", help="measure by site, and write nothing"
    )
    arguments = parser.parse_args()
    pages = list(read_pages(arguments.folders))
    examples = list(examples_of(pages))
    if not examples:
        parser.error("no *.jsonl.xz file in those folders has a page with text")
    if arguments.cross_validate:
        print(report(list(cross_validate(pages, examples))))
        return
    weights = learn(examples)
    WEIGHTS_FILE.write_text(json.dumps(weights, separators=(",", ":")) + "\n")
    print(f"Wrote {WEIGHTS_FILE}. On its own training pages:")
    print(report(choose(pages, Model(weights))))


if __name__ == "__main__":
    main()
