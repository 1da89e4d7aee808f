"""The installed commands. They run the same top-level scripts as a checkout does."""

import sys
from importlib import import_module
from pathlib import Path

import sitetext.base.startup  # noqa: F401
from sitetext.base.extras import missing_extra

PACKAGE = Path(__file__).resolve().parent


def crawl() -> int:
    _put_scripts_first()
    return int(import_module("crawler").main(None))


def panel() -> int:
    if missing := missing_extra("panel", "The panel"):
        print(missing, file=sys.stderr)
        return 2
    _put_scripts_first()
    from sitetext.panel.serve import main

    # Imported on first use, or under CGI every page would pay for the cleaner.
    return main(lambda: import_module("textclean"))


def _put_scripts_first() -> None:
    """First, so that `filelock` is ours and not the PyPI package."""
    installed = PACKAGE / "scripts"
    sys.path.insert(0, str(installed if installed.is_dir() else PACKAGE.parent))
