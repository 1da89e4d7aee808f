"""What is known about jobs. It has its own file, so that the page store can be thrown away."""

import json
import time
from collections import UserDict
from dataclasses import astuple, fields
from enum import StrEnum
from typing import Any, NamedTuple

from sitetext.base.database import Database
from sitetext.jobs.job import JobRecord

RUNS_KEPT = 1000

_JOB_COLUMNS = ", ".join(field.name for field in fields(JobRecord))
_TOLD_TABLE = """
CREATE TABLE told (  -- a trouble that stderr has carried lately
    trouble TEXT PRIMARY KEY,  -- a digest of its words
    at REAL
);
"""


class Action(StrEnum):
    """What the panel can ask of a later run. The values are stored."""

    RUN = "run"  # a job, whatever its schedule
    FETCH = "fetch"  # a URL, again
    INDEX = "index"  # a URL's words, again
    LEARN = "learn"  # "diacritics"


class Queued(NamedTuple):
    """An action that has not been done yet."""

    action: Action
    target: str
    reason: str  # why a run could not do it, or ""


class Underway(NamedTuple):
    """How far a site, loader or task of the live run has got."""

    name: str
    pages: int
    bytes: int
    url: str
    memory_mb: int
    at: float


class Ledger(Database):
    """The jobs file: each job's record, history and state, and the panel's queue."""

    SCHEMA = f"""
    CREATE TABLE jobs (  -- a JobRecord, whose fields explain the columns
        name TEXT PRIMARY KEY, attempt REAL, started_at REAL, ended_at REAL, outcome TEXT,
        failures INTEGER, settings TEXT, alerted INTEGER, in_open_run INTEGER, problems TEXT,
        next_at REAL, pages INTEGER, bytes INTEGER, memory_mb INTEGER, run_at REAL,
        forced INTEGER DEFAULT 0
    );
    CREATE TABLE runs (  -- a finished attempt at a job, with these columns of `jobs`
        id INTEGER PRIMARY KEY, job TEXT, started_at REAL, ended_at REAL, outcome TEXT,
        pages INTEGER, bytes INTEGER, memory_mb INTEGER
    );
    CREATE TABLE state (  -- an item of a job's State
        job TEXT,
        key TEXT,  -- JSON
        value TEXT,  -- JSON
        PRIMARY KEY (job, key)
    );
    CREATE TABLE queue (
        action TEXT,  -- an Action
        target TEXT,  -- a job's name or a URL
        reason TEXT DEFAULT '',  -- why a run could not do it
        PRIMARY KEY (action, target)
    );
    CREATE TABLE progress (  -- an Underway
        name TEXT PRIMARY KEY, pages INTEGER, bytes INTEGER, url TEXT, memory_mb INTEGER, at REAL
    );
    {_TOLD_TABLE}"""
    MIGRATIONS = (
        f"""
        ALTER TABLE jobs ADD COLUMN run_at REAL;
        ALTER TABLE jobs ADD COLUMN forced INTEGER DEFAULT 0;
        UPDATE jobs SET run_at = started_at;
        ALTER TABLE queue ADD COLUMN reason TEXT DEFAULT '';
        {_TOLD_TABLE}""",
    )

    def record(self, name: str) -> JobRecord:
        row = self.one(f"SELECT {_JOB_COLUMNS} FROM jobs WHERE name = ?", name)
        return JobRecord(*row) if row else JobRecord(name)

    def save(self, record: JobRecord) -> None:
        places = ", ".join("?" for _ in fields(record))
        query = f"INSERT OR REPLACE INTO jobs ({_JOB_COLUMNS}) VALUES ({places})"
        self.run(query, *astuple(record))

    def add_to_history(self, record: JobRecord) -> None:
        columns = "started_at, ended_at, outcome, pages, bytes, memory_mb"
        query = f"INSERT INTO runs (job, {columns}) SELECT name, {columns} FROM jobs WHERE name = ?"
        self.run("DELETE FROM runs WHERE id <= ?", self.insert(query, record.name) - RUNS_KEPT)

    def recent_runs(self, job: str, count: int) -> list[tuple[float, int, int]]:
        """When each ended, with its pages and bytes, the oldest first."""
        query = "SELECT ended_at, pages, bytes FROM runs WHERE job = ? ORDER BY id DESC LIMIT ?"
        return self.all(query, job, count)[::-1]

    def close_run(self) -> None:
        self.run("UPDATE jobs SET in_open_run = 0 WHERE in_open_run")

    def enqueue(self, action: str, target: str) -> None:
        self.run("INSERT OR IGNORE INTO queue (action, target) VALUES (?, ?)", action, target)

    def queue(self) -> list[Queued]:
        rows = self.all("SELECT action, target, reason FROM queue ORDER BY rowid")
        return [Queued(Action(action), target, reason) for action, target, reason in rows]

    def queued(self, action: Action) -> list[str]:
        return [item.target for item in self.queue() if item.action == action]

    def keep_queued(self, action: Action, target: str, reason: str) -> None:
        query = "UPDATE queue SET reason = ? WHERE action = ? AND target = ?"
        self.run(query, reason, action, target)

    def dequeue(self, action: str, target: str) -> None:
        self.run("DELETE FROM queue WHERE action = ? AND target = ?", action, target)

    def note_progress(self, name: str, pages: int, size: int, url: str, memory_mb: int) -> None:
        columns = ", ".join(Underway._fields)
        query = f"INSERT OR REPLACE INTO progress ({columns}) VALUES (?, ?, ?, ?, ?, ?)"
        self.run(query, name, pages, size, url, memory_mb, time.time())

    def progress(self) -> list[Underway]:
        rows = self.all(f"SELECT {', '.join(Underway._fields)} FROM progress ORDER BY at")
        return [Underway(*row) for row in rows]

    def clear_progress(self) -> None:
        self.run("DELETE FROM progress WHERE 1")  # with no WHERE, it writes even when empty

    def told(self) -> dict[str, float]:
        """When each trouble was last told."""
        return dict(self.all("SELECT trouble, at FROM told"))

    def save_told(self, told: dict[str, float]) -> None:
        with self.transaction():
            self.run("DELETE FROM told")
            self.run_many("INSERT INTO told (trouble, at) VALUES (?, ?)", told.items())


class State(UserDict[Any, Any]):
    """A job's own dict of JSON values. An assignment is on disk when it returns."""

    def __init__(self, ledger: Ledger, job: str) -> None:
        self._ledger, self._job = ledger, job
        rows = ledger.all("SELECT key, value FROM state WHERE job = ? ORDER BY rowid", job)
        self.data = {json.loads(key): json.loads(value) for key, value in rows}
        self._in_use: set[Any] = set()

    def __getitem__(self, key: Any) -> Any:
        value = super().__getitem__(key)
        if isinstance(value, list | dict):
            self._in_use.add(key)
        return value

    def __setitem__(self, key: Any, value: Any) -> None:
        if not isinstance(key, str | int | float):
            raise TypeError(f"a key of state must be a string or a number, not {key!r}")
        self._write(key, value)
        self.data[key] = value
        if isinstance(value, list | dict):
            self._in_use.add(key)

    def __delitem__(self, key: Any) -> None:
        del self.data[key]
        self._ledger.run("DELETE FROM state WHERE job = ? AND key = ?", self._job, json.dumps(key))

    def save(self) -> None:
        """Catches changes made inside a list or a dict, which no assignment shows."""
        with self._ledger.transaction():
            for key in self._in_use & self.data.keys():
                self._write(key, self.data[key])

    def _write(self, key: Any, value: Any) -> None:
        query = "INSERT OR REPLACE INTO state (job, key, value) VALUES (?, ?, ?)"
        self._ledger.run(query, self._job, json.dumps(key), json.dumps(value))
