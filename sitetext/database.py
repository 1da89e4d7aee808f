"""SQLite files with a schema version, safe against kill -9 and shared between threads."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

Row = tuple[Any, ...]
BUSY_SECONDS = 30


class Damaged(sqlite3.DatabaseError):
    """The file is not, or is no longer, a database that this version can read."""

    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(f"{path} cannot be read ({cause})")
        self.path = path


class Database:
    """A subclass gives SCHEMA and VERSION. Outside transaction(), each statement commits."""

    SCHEMA: str
    VERSION: int

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.RLock()
        self._db = sqlite3.connect(":memory:")  # so that close() is safe before open()

    def open(self, read_only: bool = False) -> Self:
        self.close()
        if not read_only and not self.path.exists():
            os.close(os.open(self.path, os.O_CREAT | os.O_WRONLY, 0o600))
        self._db = sqlite3.connect(
            f"{self.path.absolute().as_uri()}?mode=rw",  # "ro" would leave -wal files behind
            timeout=BUSY_SECONDS,
            isolation_level=None,
            check_same_thread=False,
            uri=True,
        )
        if read_only:
            self.run("PRAGMA query_only = ON")
        elif not self.one("SELECT 1 FROM sqlite_master"):
            self._create()
        if (version := self.value("PRAGMA user_version")) != self.VERSION:
            raise Damaged(self.path, f"its format is {version}, not {self.VERSION}")
        # With a write-ahead log, a commit then needs no disk sync and still survives a crash.
        self.run("PRAGMA synchronous = NORMAL")
        self.run("PRAGMA journal_size_limit = 4000000")
        return self

    def open_for_reading(self) -> bool:
        """False until a first run has made the file and its tables. May raise Damaged."""
        if not self.path.exists():
            return False
        try:
            self.open(read_only=True)
        except Damaged:
            if self.one("SELECT 1 FROM sqlite_master"):
                raise
            return False
        return True

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def set_aside(self) -> Path:
        """Keeps the damaged file under another name, and starts an empty one."""
        self.close()
        aside = self.path.with_name(f"{self.path.name}.damaged-{time.time_ns() // 1000}")
        for end in ("-wal", "-shm", ""):
            if os.path.exists(f"{self.path}{end}"):
                os.replace(f"{self.path}{end}", f"{aside}{end}")
        self.open()
        return aside

    def all(self, query: str, *values: object) -> list[Row]:
        with self._lock:
            try:
                return self._db.execute(query, values).fetchall()
            except sqlite3.DatabaseError as error:
                raise self._explained(error) from None

    run = all

    def one(self, query: str, *values: object) -> Row | None:
        return next(iter(self.all(query, *values)), None)

    def value(self, query: str, *values: object) -> Any:
        row = self.one(query, *values)
        return row[0] if row else None

    def insert(self, query: str, *values: object) -> int:
        with self._lock:
            self.run(query, *values)
            return int(self.value("SELECT last_insert_rowid()"))

    def run_many(self, query: str, rows: Iterable[Sequence[object]]) -> None:
        with self.transaction():
            try:
                self._db.executemany(query, rows)
            except sqlite3.DatabaseError as error:
                raise self._explained(error) from None

    def run_script(self, script: str) -> None:
        with self._lock:
            try:
                self._db.executescript(script)
            except sqlite3.DatabaseError as error:
                raise self._explained(error) from None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. An inner one joins the outer one."""
        with self._lock:
            if self._db.in_transaction:
                yield
                return
            try:
                self.run("BEGIN IMMEDIATE")
                yield
                self.run("COMMIT")
            finally:
                self._db.rollback()

    def _create(self) -> None:
        self.run("PRAGMA auto_vacuum = INCREMENTAL")
        self.run("PRAGMA journal_mode = WAL")
        self.run_script(f"BEGIN; {self.SCHEMA}; PRAGMA user_version = {self.VERSION}; COMMIT")

    def _explained(self, error: sqlite3.DatabaseError) -> sqlite3.DatabaseError:
        """A full disk or a busy file is not damage: the file must stay."""
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        signs = ("no such table", "no such column", "Could not decode", "unsupported file format")
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or str(error).startswith(signs):
            return Damaged(self.path, error)
        error.args = (f"{self.path}: {error}",)
        return error


def scratch_database(schema: str) -> sqlite3.Connection:
    """Stays in memory while it is small, then in a nameless file that no crash leaves behind."""
    db = sqlite3.connect("", isolation_level=None, check_same_thread=False)
    db.executescript(f"PRAGMA journal_mode = OFF; PRAGMA cache_size = -1000; {schema}; BEGIN")
    return db
