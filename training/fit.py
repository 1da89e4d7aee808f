"""Fits the content model on folders of labelled pages, or measures it on sites it has not seen."""

import argparse
import json
from pathlib import Path

from sitetext.text.content.model import WEIGHTS_FILE, Model
from training.examples import examples_of, fold_of
from training.learn import learn
from training.pages import read_pages
from training.quality import report

FOLDS = 5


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
        models = [
            Model(learn([each for each in examples if fold_of(each.site, FOLDS) != fold]))
            for fold in range(FOLDS)
        ]
        print(*report(pages, lambda page: models[fold_of(page.site, FOLDS)]), sep="\n")
        return
    WEIGHTS_FILE.write_text(json.dumps(learn(examples), separators=(",", ":")) + "\n")
    print(f"Wrote {WEIGHTS_FILE}")


if __name__ == "__main__":
    main()
