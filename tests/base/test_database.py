import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from sitetext.base.database import Damaged, Database, OlderVersion, OtherVersion
from support import PROJECT


class First(Database):
    SCHEMA = "CREATE TABLE notes (text TEXT)  -- a comment; with a semicolon"


def count_letters(db):
    db.run("ALTER TABLE notes ADD COLUMN letters")
    db.run("UPDATE notes SET letters = length(text)")


class Third(Database):
    SCHEMA = "CREATE TABLE notes (text TEXT, mark TEXT, letters)"
    MIGRATIONS = ("ALTER TABLE notes ADD COLUMN mark; UPDATE notes SET mark = ';'", count_letters)


@pytest.fixture
def path(tmp_path):
    with closing(First(tmp_path / "notes").open()) as db:
        db.run("INSERT INTO notes (text) VALUES ('ferry')")
    return db.path


def state(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("PRAGMA user_version").fetchone()[0], *db.execute("SELECT * FROM notes")


def test_the_steps_run_in_order_and_once(path):
    for _ in range(2):
        Third(path).open().close()
        assert state(path) == (3, ("ferry", ";", 5))


def test_a_kill_in_a_step_keeps_the_steps_before_it(path):
    code = f"""
import os, pathlib
from sitetext.base.database import Database
class Dying(Database):
    MIGRATIONS = ({Third.MIGRATIONS[0]!r}, lambda db: (db.run("DELETE FROM notes"), os._exit(9)))
Dying(pathlib.Path({str(path)!r})).open()
"""
    assert subprocess.run([sys.executable, "-c", code], cwd=PROJECT).returncode == 9
    assert state(path) == (2, ("ferry", ";"))
    Third(path).open().close()
    assert state(path) == (3, ("ferry", ";", 5))


def test_a_step_that_fails_changes_nothing_and_is_no_damage(path):
    class Faulty(First):
        MIGRATIONS = ("DELETE FROM notes; SELECT misspelt FROM notes",)

    with closing(Faulty(path)) as db, pytest.raises(sqlite3.OperationalError, match="misspelt"):
        db.open()
    assert state(path) == (1, ("ferry",))


def test_a_reader_migrates_nothing_and_older_code_opens_nothing(path):
    with closing(Third(path)) as db, pytest.raises(OlderVersion):
        db.open_for_reading()
    Third(path).open().close()
    with closing(First(path)) as db, pytest.raises(OtherVersion, match="newer"):
        db.open()


def test_only_a_file_that_is_no_database_is_damaged(path):
    path.write_bytes(b"not a database" * 100)
    with closing(First(path)) as db, pytest.raises(Damaged):
        db.open()
