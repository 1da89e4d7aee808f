"""The installed commands. They run the same top-level scripts as a checkout does."""

import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType

PACKAGE = Path(__file__).resolve().parent


def _script(name: str) -> ModuleType:
    installed = PACKAGE / "scripts"
    # First on the path, so that `filelock` is ours and not the PyPI package.
    sys.path.insert(0, str(installed if installed.is_dir() else PACKAGE.parent))
    return import_module(name)


def crawl() -> int:
    return int(_script("crawler").main(None))
