"""Saves a long walk now and then, so that a resume replays only its last few pages."""

import json
import os
import sqlite3
from contextlib import closing, suppress
from dataclasses import asdict
from pathlib import Path

from sitetext.base.database import scratch_database
from sitetext.base.digest import fingerprint
from sitetext.site.gather.recorder import Tally

TABLES = "CREATE TABLE checkpoint (version TEXT, tally TEXT);"
# Saving costs as much as the walk has grown, so the gaps grow with it.
LEAST_GAP, GAP_SHARE = 200, 0.04


class Checkpoint:
    """A copy of a walk's scratch database, in a file beside the page store."""

    def __init__(self, store: Path, site: str, version: str) -> None:
        """`version` is a digest of all that must be the same for the copy to be of use."""
        self._path = Path(f"{store}-walk-{fingerprint(site)[:12]}")
        self._version = version
        self._next = LEAST_GAP

    def load(self) -> tuple[sqlite3.Connection, Tally] | None:
        with suppress(sqlite3.Error, ValueError, TypeError):  # a damaged one costs a full replay
            if self._path.exists():
                with closing(sqlite3.connect(self._path)) as saved:
                    version, tally = saved.execute(
                        "SELECT version, tally FROM checkpoint"
                    ).fetchone()
                    if version == self._version:
                        loaded = Tally(**json.loads(tally))
                        self._plan_next(loaded)
                        return scratch_database("", saved), loaded
        return None

    def save_if_due(self, db: sqlite3.Connection, tally: Tally) -> None:
        if tally.last_number < self._next:
            return
        self._plan_next(tally)
        db.execute("DELETE FROM checkpoint")
        query = "INSERT INTO checkpoint (version, tally) VALUES (?, ?)"
        db.execute(query, (self._version, json.dumps(asdict(tally))))
        db.execute("COMMIT")
        new = self._path.with_name(self._path.name + "-new")
        try:
            new.unlink(missing_ok=True)
            os.close(os.open(new, os.O_CREAT | os.O_WRONLY, 0o600))
            with closing(sqlite3.connect(new)) as saved:
                saved.execute("PRAGMA journal_mode = OFF")
                db.backup(saved)
            new.replace(self._path)
        except (OSError, sqlite3.Error):  # on a nearly full disk the crawl needs the room more
            new.unlink(missing_ok=True)
        db.execute("BEGIN")

    def drop(self) -> None:
        self._next = LEAST_GAP
        self._path.unlink(missing_ok=True)

    def _plan_next(self, tally: Tally) -> None:
        self._next = tally.last_number + max(LEAST_GAP, int(GAP_SHARE * tally.last_number))


def drop_checkpoints(store: Path) -> None:
    """Those of sites that have left the config, and any that a kill cut short."""
    for path in store.parent.iterdir():
        if path.name.startswith(f"{store.name}-walk-"):
            path.unlink(missing_ok=True)
