"""Imported first, by any Python, so that a failure before the run is a message, not a traceback."""

import gc
import sys
from types import TracebackType


def _explain(kind: "type[BaseException]", error: BaseException, _: "TracebackType | None") -> None:
    message = f"sitetext stopped: {kind.__name__}: {error}"
    if isinstance(error, ImportError):
        message += (
            f"\n{sys.executable} lacks a library. Run `make install` in sitetext's folder,"
            " then start the script with .venv/bin/python."
        )
    print(message, file=sys.stderr)
    sys.exit(2)


gc.set_threshold(10_000)  # imports make many objects and little garbage
sys.excepthook = _explain
if sys.version_info < (3, 11):  # noqa: UP036
    raise RuntimeError(f"it needs Python 3.11 or later; {sys.executable} is older")
