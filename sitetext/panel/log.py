"""The end of the detailed log, newest line first, with a filter."""

from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from flask import Blueprint, render_template

from sitetext.panel.masking import asked, masked
from sitetext.panel.paging import part_of
from sitetext.panel.sources import settings

LINES_SHOWN = 300
MOST_LOG_BYTES = 4 * 1024 * 1024

routes = Blueprint("log", __name__)


@routes.get("/log")
def lines() -> str:
    # Masked before the filter, which could otherwise spell a secret out letter by letter.
    found = masked(_end_of(settings().log_file)).splitlines()[::-1]
    if wanted := asked("filter").strip():
        literal, decoded = masked(wanted).casefold(), _decoded(masked(wanted))
        found = [line for line in found if decoded in _decoded(line) or literal in line.casefold()]
    return render_template("log.html", wanted=wanted, part=part_of(found, LINES_SHOWN))


def _decoded(text: str) -> str:
    """A browser copies an address with percent escapes, and the log may have its letters."""
    return unquote(text, errors="surrogateescape").casefold()


def _end_of(path: Path) -> str:
    with suppress(FileNotFoundError), path.open("rb") as file:
        if file.seek(max(path.stat().st_size - MOST_LOG_BYTES, 0)):
            file.readline()
        return file.read().decode("utf-8", "replace")
    return ""
