"""Whose the data is: which config wrote it, and whether the run that holds it is alive."""

import math
import os
import sys
import time
from contextlib import suppress
from pathlib import Path

from sitetext.base.clock import HOUR
from sitetext.base.files import replacing
from sitetext.base.wording import say
from sitetext.jobs.job import Exit
from sitetext.settings.declared import RUN_LOCK, Settings

BEAT_SECONDS = 10
STALLED_SECONDS = HOUR
_NOTE_BYTES = 30


def claim(settings: Settings, path: Path, setting: str) -> str:
    """Marks a file or a folder as this config's. Gives the problem if it is another's, or ""."""
    mark = path.with_name(f".{path.name}.owner")
    config = settings.config_file.parent.resolve() / settings.config_file.name
    # Relative, so that a folder that is moved or copied whole stays its own config's.
    ours = os.fsencode(os.path.relpath(config, mark.parent))
    recorded = mark.read_bytes() if os.path.exists(mark) else b""
    if recorded == ours:
        return ""
    owner = os.path.normpath(mark.parent / os.fsdecode(recorded))
    if os.path.isfile(owner) and not config.samefile(owner):
        advice = "an OUTPUT_FILE in another folder" if path.is_dir() else f"its own {setting}"
        return (
            f"{setting}: {path} belongs to {owner}, and is left as it is. Give {config.name}"
            f" {advice}, or delete {mark} to let it take over."
        )
    with suppress(OSError), replacing(mark, encoding=None) as file:  # the run reports a full disk
        file.write(ours)
    return ""


class Pulse:
    """Notes in the run lock when its holder last made progress."""

    def __init__(self, settings: Settings) -> None:
        self._file = os.open(settings.beside_output(RUN_LOCK), os.O_WRONLY | os.O_CREAT, 0o666)
        self._next_beat = -math.inf
        self._until = -math.inf
        self.beat()

    def beat(self, ahead: float = 0) -> None:
        """`ahead` is the length of a wait that is about to begin."""
        now = time.monotonic()
        if now >= self._next_beat or ahead > BEAT_SECONDS:
            self._next_beat, self._until = now + BEAT_SECONDS, max(self._until, now + ahead)
            self._write(f"{time.time() + self._until - now:.0f} {os.getpid()}")

    def close(self) -> None:
        self._write("")
        os.close(self._file)

    def _write(self, text: str) -> None:
        with suppress(OSError):
            os.pwrite(self._file, text.ljust(_NOTE_BYTES).encode(), 0)


def not_now(settings: Settings, reason: object) -> Exit:
    """Ends a start that found the run lock taken: quietly, unless its holder has stalled."""
    lock = settings.beside_output(RUN_LOCK)
    if _stall(lock):
        time.sleep(1)  # a run that has only just begun replaces a killed run's note
    if stall := _stall(lock):
        say(stall, sys.stderr)
        return Exit.NOTHING_PUBLISHED
    if settings.short_log:
        say(f"Not now: {reason}", sys.stdout)
    return Exit.NOT_NOW


def _stall(lock: Path) -> str:
    try:
        moment, process = map(int, lock.read_bytes().split())
    except (OSError, ValueError):
        return ""
    if time.time() - moment < STALLED_SECONDS:
        return ""
    since = time.strftime("%Y-%m-%d %H:%M", time.localtime(moment))
    return (
        f"Process {process} holds {lock} and has made no progress since {since}."
        f" End it with `kill -9 {process}`, and the next run goes on from there."
    )
