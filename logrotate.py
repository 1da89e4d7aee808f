"""A logging handler for one file that never outgrows its limit: the oldest lines go first."""

import fcntl
import logging
import os
import shutil
import time
from pathlib import Path

from sitetext.base.files import replacing

KEPT_SHARE = 0.75  # trimming well below the limit spreads its cost over many lines
LOCK_WAIT_SECONDS = 5


class TrimmingHandler(logging.Handler):
    """Several processes may share the file. Raises OSError when it cannot be written."""

    def __init__(self, path: Path, max_bytes: int) -> None:
        super().__init__()
        self._path, self._max_bytes = path, max_bytes
        self._descriptor: int | None = None

    def emit(self, record: logging.LogRecord) -> None:
        line = self._fitted(record.getMessage())
        descriptor, size = self._lock_current_file()
        try:
            if size + len(line) > self._max_bytes:
                self._trim(size, line)
            elif os.write(descriptor, line) < len(line):
                os.ftruncate(descriptor, size)  # the disk is full: leave no half line
                raise OSError("no room for the line")
        finally:
            fcntl.flock(descriptor, fcntl.LOCK_UN)

    def close(self) -> None:
        self._close_file()
        super().close()

    def _fitted(self, message: str) -> bytes:
        longest = int(self._max_bytes * (1 - KEPT_SHARE)) - 1
        cut = message.encode("utf-8", "replace")[:longest]
        return cut.decode("utf-8", "ignore").encode() + b"\n"

    def _lock_current_file(self) -> tuple[int, int]:
        """A trim, ours or another job's, puts a new file under the name; follow it."""
        deadline = time.monotonic() + LOCK_WAIT_SECONDS
        while time.monotonic() < deadline:
            if self._descriptor is None:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                flags = os.O_WRONLY | os.O_APPEND | os.O_CREAT | os.O_NONBLOCK
                self._descriptor = os.open(self._path, flags, 0o666)
            try:
                fcntl.flock(self._descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                status = os.fstat(self._descriptor)
                if os.path.samestat(status, os.stat(self._path)):
                    return self._descriptor, status.st_size
            except BlockingIOError:
                time.sleep(0.002)
                continue
            except FileNotFoundError:
                pass
            self._close_file()
        raise TimeoutError("another process keeps it locked")

    def _trim(self, size: int, line: bytes) -> None:
        """Into a new file, so that a kill at any moment leaves a whole log."""
        with self._path.open("rb") as old, replacing(self._path, encoding=None) as new:
            old.seek(size - int(self._max_bytes * KEPT_SHARE) - 1)
            old.readline()
            shutil.copyfileobj(old, new)
            new.write(line)

    def _close_file(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
            self._descriptor = None
