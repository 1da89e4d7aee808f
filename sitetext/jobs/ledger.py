"""What is known about jobs. It has its own file, so that the page store can be thrown away."""

import json
import time
from collections import UserDict
from dataclasses import astuple, fields
from typing import Any

from sitetext.base.database import Database
from sitetext.jobs.job import JobRecord

RUNS_KEPT = 1000


class Ledger(Database):
    SCHEMA = """
    CREATE TABLE jobs (
        name TEXT PRIMARY KEY, attempt REAL, started_at REAL, ended_at REAL, outcome TEXT,
        failures INTEGER, settings TEXT, alerted INTEGER, in_open_run INTEGER, problems TEXT,
        next_at REAL, pages INTEGER, bytes INTEGER, memory_mb INTEGER
    );
    CREATE TABLE runs (
        id INTEGER PRIMARY KEY, job TEXT, started_at REAL, ended_at REAL, outcome TEXT,
        pages INTEGER, bytes INTEGER, memory_mb INTEGER
    );
    CREATE TABLE state (job TEXT, key TEXT, value TEXT, PRIMARY KEY (job, key));
    CREATE TABLE queue (action TEXT, target TEXT, PRIMARY KEY (action, target));
    CREATE TABLE progress (
        name TEXT PRIMARY KEY, pages INTEGER, bytes INTEGER, url TEXT, memory_mb INTEGER, at REAL
    )
    """

    def record(self, name: str) -> JobRecord:
        row = self.one("SELECT * FROM jobs WHERE name = ?", name)
        return JobRecord(*row) if row else JobRecord(name)

    def save(self, record: JobRecord) -> None:
        places = ", ".join("?" for _ in fields(record))
        self.run(f"INSERT OR REPLACE INTO jobs VALUES ({places})", *astuple(record))

    def add_to_history(self, record: JobRecord) -> None:
        newest = self.insert(
            "INSERT INTO runs SELECT NULL, name, started_at, ended_at, outcome, pages, bytes,"
            " memory_mb FROM jobs WHERE name = ?",
            record.name,
        )
        self.run("DELETE FROM runs WHERE id <= ?", newest - RUNS_KEPT)

    def close_run(self) -> None:
        self.run("UPDATE jobs SET in_open_run = 0")

    def enqueue(self, action: str, target: str) -> None:
        """Actions: "run" a job, "fetch" a URL, "index" a URL, "learn" "diacritics"."""
        self.run("INSERT OR IGNORE INTO queue VALUES (?, ?)", action, target)

    def queued(self, action: str) -> list[str]:
        query = "SELECT target FROM queue WHERE action = ? ORDER BY rowid"
        return [target for (target,) in self.all(query, action)]

    def dequeue(self, action: str, target: str) -> None:
        self.run("DELETE FROM queue WHERE action = ? AND target = ?", action, target)

    def note_progress(self, name: str, pages: int, size: int, url: str, memory_mb: int) -> None:
        query = "INSERT OR REPLACE INTO progress VALUES (?, ?, ?, ?, ?, ?)"
        self.run(query, name, pages, size, url, memory_mb, time.time())

    def clear_progress(self) -> None:
        self.run("DELETE FROM progress")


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
        query = "INSERT OR REPLACE INTO state VALUES (?, ?, ?)"
        self._ledger.run(query, self._job, json.dumps(key), json.dumps(value))
