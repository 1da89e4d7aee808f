"""The latest run's short log in a file, for crawler.cgi and the panel.

Each line is a JSON pair of a kind and a text. The run keeps the file locked, so a reader can tell a
live run from a dead one without touching the run lock.
"""

import fcntl
import json
import os
import time
from contextlib import suppress
from pathlib import Path

from sitetext.base.files import copy_access, temporary_name


class StatusFile:
    """The file as a live run writes it. It takes the last run's place at once."""

    def __init__(self, path: Path) -> None:
        temporary = temporary_name(path)
        self._file = temporary.open("xb", buffering=0)
        fcntl.flock(self._file, fcntl.LOCK_EX)
        copy_access(path, temporary)
        self.add("started", time.strftime("%Y-%m-%d %H:%M:%S"))
        os.replace(temporary, path)

    def add(self, kind: str, text: str) -> None:
        with suppress(OSError):  # a full disk is reported by whatever needs the room
            self._file.write(json.dumps([kind, text]).encode() + b"\n")

    def close(self) -> None:
        self.add("ended", time.strftime("%Y-%m-%d %H:%M:%S"))
        self._file.close()


def read_entries(path: Path) -> list[list[str]]:
    try:
        with path.open("rb") as file:
            return [json.loads(line) for line in file if line.endswith(b"\n")]
    except FileNotFoundError:
        return []


def is_running(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except FileNotFoundError:
        pass
    return False
