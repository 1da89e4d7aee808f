"""Remembers which page was being parsed when the process died, so that it cannot block a site."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sitetext.store.responses import ResponseStore, StoredResponse

MOST_KILLS = 2
_ID_BYTES = 8

TABLES = """
CREATE TABLE suspects (  -- a page during whose parsing the process died
    url TEXT PRIMARY KEY,
    kills INTEGER,
    at REAL  -- of the latest
);
"""


class KillsProcess(Exception):
    """The page is not to be parsed again. `at` is when it last killed the process."""

    def __init__(self, at: float) -> None:
        super().__init__("skipped, because the process died twice while parsing it")
        self.at = at


class CrashGuard:
    """Notes the page that is being parsed: in a small file, as a row would cost a commit."""

    def __init__(self, store: ResponseStore) -> None:
        self._store = store
        self._path = Path(f"{store.path}-parsing")
        self._file = os.open(self._path, os.O_RDWR | os.O_CREAT, 0o600)
        self._lock = threading.Lock()  # one parse at a time leaves one suspect
        self._last_parsed = self._noted()

    def close(self) -> None:
        if not self._noted():
            self._path.unlink(missing_ok=True)
        os.close(self._file)

    @contextmanager
    def parsing(self, page: StoredResponse) -> Iterator[None]:
        """Raises KillsProcess. A signal passes through and leaves the note: it is a kill too."""
        if self._last_parsed:
            self._count_kill()
        query = "SELECT kills, at FROM suspects WHERE url = ?"
        kills, killed_at = self._store.one(query, page.url) or (0, 0)
        if kills >= MOST_KILLS:
            raise KillsProcess(killed_at)
        with self._lock:
            self._note(page.id)
            try:
                yield
            except Exception:
                self._note(0)
                raise
            self._note(0)
        if kills:
            self._store.run("DELETE FROM suspects WHERE url = ?", page.url)

    def _count_kill(self) -> None:
        with self._lock:
            if page := self._store.page(self._last_parsed):
                kills = self._store.value("SELECT kills FROM suspects WHERE url = ?", page.url)
                query = "INSERT OR REPLACE INTO suspects (url, kills, at) VALUES (?, ?, ?)"
                self._store.run(query, page.url, (kills or 0) + 1, time.time())
            self._last_parsed = 0
            self._note(0)

    def _note(self, page_id: int) -> None:
        os.pwrite(self._file, page_id.to_bytes(_ID_BYTES, signed=True), 0)

    def _noted(self) -> int:
        return int.from_bytes(os.pread(self._file, _ID_BYTES, 0), signed=True)
