"""Says which command installs an optional part whose libraries are missing."""

import shlex
import sys
from importlib.util import find_spec

# Each extra's modules, and the packages that bring them.
EXTRAS = {
    "records": {"anyascii": "anyascii", "jmespath": "jmespath", "rapidfuzz": "rapidfuzz"},
    "words": {
        "hunspell": "chunspell",
        "pycld2": "pycld2",
        "pymorphy3": "pymorphy3",
        "sentencex": "sentencex",
        "simplemma": "simplemma",
    },
    "languages": {"pycld2": "pycld2"},
    "warc": {"warcio": "warcio"},
    "panel": {"flask": "flask", "waitress": "waitress"},
}


def missing_extra(extra: str, needed_by: str) -> str:
    """A message, or "" if all is there. Its command works however sitetext was installed."""
    if all(find_spec(module) for module in EXTRAS[extra]):
        return ""
    command = shlex.join([sys.executable, "-m", "pip", "install", *EXTRAS[extra].values()])
    return f"{needed_by} needs the extra sitetext[{extra}]. Install its libraries with: {command}"
