"""SQLite files that migrate step by step, survive kill -9 and are shared between threads."""

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar, Self

Row = tuple[Any, ...]
# An SQL script, or a function of the open database for what SQL cannot do.
Migration = str | Callable[[Any], None]
BUSY_SECONDS = 30
SCRATCH_CACHE_KB = 3000


class Damaged(sqlite3.DatabaseError):
    """The file is not, or is no longer, an SQLite database."""

    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(f"{path} cannot be read ({cause})")
        self.path = path


class OtherVersion(sqlite3.OperationalError):
    """The file is healthy, but in another format than today's. It must be left as it is."""


class OlderVersion(OtherVersion):
    """A reader came before the run that will migrate the file."""


class Database:
    """One SQLite file. Outside transaction(), each statement commits.

    A subclass gives SCHEMA, which makes today's tables in a new file, and MIGRATIONS, of which the
    first takes a file from format 1 to 2, the second from 2 to 3, and so on.
    """

    SCHEMA: ClassVar[str]
    MIGRATIONS: ClassVar[Sequence[Migration]] = ()

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.RLock()
        self._db = sqlite3.connect(":memory:")  # so that close() is safe before open()

    @classmethod
    def current_version(cls) -> int:
        return len(cls.MIGRATIONS) + 1

    def open(self, read_only: bool = False) -> Self:
        """Makes or migrates the file, unless `read_only`. Raises Damaged and OtherVersion."""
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
        elif self._is_empty():
            self._create()
        else:
            self._migrate()
        self._check_version()
        # With a write-ahead log, a commit then needs no disk sync and still survives a crash.
        self.run("PRAGMA synchronous = NORMAL")
        self.run("PRAGMA journal_size_limit = 4000000")
        return self

    def open_for_reading(self) -> bool:
        """False until a first run has made the file and its tables."""
        if not self.path.exists():
            return False
        try:
            self.open(read_only=True)
        except (Damaged, OtherVersion):
            if not self._is_empty():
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
        rows = self.all(query, *values)
        return rows[0] if rows else None

    def value(self, query: str, *values: object) -> Any:
        row = self.one(query, *values)
        return row[0] if row else None

    def insert(self, query: str, *values: object) -> int:
        with self._lock:
            try:
                return self._db.execute(query, values).lastrowid or 0
            except sqlite3.DatabaseError as error:
                raise self._explained(error) from None

    def run_many(self, query: str, rows: Iterable[Sequence[object]]) -> None:
        with self.transaction():
            try:
                self._db.executemany(query, rows)
            except sqlite3.DatabaseError as error:
                raise self._explained(error) from None

    def run_script(self, script: str) -> None:
        """Statement by statement, as executescript() would commit an open transaction."""
        statement = ""
        for piece in script.split(";"):
            statement += piece + ";"
            if sqlite3.complete_statement(statement):
                self.run(statement)
                statement = ""
        if statement:  # it ends with a comment, or is not whole
            self.run(statement[:-1])

    def give_back_space(self) -> None:
        with self._lock:
            try:
                self._db.executescript("PRAGMA incremental_vacuum")  # execute() frees one page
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

    def _is_empty(self) -> bool:
        return not self.one("SELECT 1 FROM sqlite_master")

    def _version(self) -> int:
        return int(self.value("PRAGMA user_version"))

    def _create(self) -> None:
        self.run("PRAGMA auto_vacuum = INCREMENTAL")
        self.run("PRAGMA journal_mode = WAL")
        with self.transaction():
            if self._is_empty():  # another process may have been quicker
                self.run_script(self.SCHEMA)
                self.run(f"PRAGMA user_version = {self.current_version()}")

    def _migrate(self) -> None:
        """Each step is one transaction with its version number, so a kill loses nothing."""
        while 0 < (version := self._version()) < self.current_version():
            step = self.MIGRATIONS[version - 1]
            with self.transaction():
                if self._version() != version:
                    continue
                if isinstance(step, str):
                    self.run_script(step)
                else:
                    step(self)
                self.run(f"PRAGMA user_version = {version + 1}")

    def _check_version(self) -> None:
        found, wanted = self._version(), self.current_version()
        if found < 1:
            raise Damaged(self.path, "it is another program's database")
        if found > wanted:
            raise OtherVersion(
                f"{self.path} was written by a newer version of sitetext (format {found}; this one"
                f" reads up to {wanted}). It is left as it is: install that version again."
            )
        if found < wanted:
            raise OlderVersion(f"{self.path} is in an older format, which the next run upgrades.")

    def _explained(self, error: sqlite3.DatabaseError) -> sqlite3.DatabaseError:
        """An SQL error, a full disk or a busy file is not damage: the file must stay."""
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        signs = ("Could not decode", "unsupported file format")
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or str(error).startswith(signs):
            return Damaged(self.path, error)
        error.args = (f"{self.path}: {error}",)
        return error


def scratch_database(schema: str, copy_of: sqlite3.Connection | None = None) -> sqlite3.Connection:
    """Stays in memory while it is small, then in a nameless file that no crash leaves behind."""
    db = sqlite3.connect("", isolation_level=None, check_same_thread=False)
    db.executescript(f"PRAGMA journal_mode = OFF; PRAGMA cache_size = -{SCRATCH_CACHE_KB}")
    if copy_of:
        copy_of.backup(db)
    db.executescript(f"BEGIN; {schema}")
    return db
