"""words.sqlite as the first release wrote it. The page store no longer has its pages."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

SHARED = "Mulți oameni merg dimineața la piață și cumpără fructe pentru copii."
STORED = ("SELECT * FROM paragraphs", "SELECT * FROM holders", "SELECT id, url, site FROM pages")


@pytest.fixture
def old(glossary):
    glossary.file("restored").mkdir(parents=True)
    with closing(sqlite3.connect(glossary.file("words.sqlite"))) as database:
        database.executescript(Path(__file__).with_name("format_1.sql").read_text("utf-8"))
    return glossary.write(new=["1 2 3"])


def test_all_text_stays_and_is_read_by_todays_rules(old):
    before = [set(old.query(sql)) for sql in STORED]
    run = old.run()
    assert (run.code, run.stderr) == (0, "")
    assert all(rows <= set(old.query(sql)) for rows, sql in zip(before, STORED, strict=True))
    assert (old.counts["și"], old.counts["oameni"]) == (2, 1) and "agreement" not in old.counts
    assert {("podcast", "2"), ("selfie", "1")} < set(old.rows("unknown.csv", "word", "count"))
    assert ("om", SHARED, "http://example.com/a") in old.rows(
        "examples.csv", "lexeme", "sentence", "url"
    )


def test_a_kill_during_the_recount_loses_nothing(old):
    code = """
import os
from sitetext.words.db import counts
counts.save_pages = lambda db, pages: os.kill(os.getpid(), 9)
"""
    assert old.run(code=code).code == -9
    assert old.run().code == 0
    assert (old.counts["și"], old.counts["bunica"]) == (2, 1)


def test_a_corrected_result_stays_and_another_is_restored_by_the_new_model(old):
    for name, source, result in [
        ("edited.txt", b"si in curte", "mine"),
        ("kept.txt", b"si in piata", "și în piață"),
    ]:
        old.to_restore(name, source)
        old.file(f"restored/{name}").write_text(result, "utf-8")
    assert "diacritics restored in 1 file" in old.run().stdout
    assert old.file("restored/edited.txt").read_text("utf-8") == "mine"
