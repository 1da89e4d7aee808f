"""What a released version has stored opens, whole, with today's code."""

import re
from contextlib import closing
from pathlib import Path

import pytest
from village import MATCHES, TEXTS, Village

from sitetext.jobs.ledger import Ledger
from sitetext.loaders.db.schema import Records
from sitetext.panel.gate import Gate
from sitetext.store.db import Store
from sitetext.words.db.schema import WordsDatabase

KINDS = {
    "data": Store,
    "data.jobs": Ledger,
    "data.panel": Gate,
    "records/records": Records,
    "words/words": WordsDatabase,
}


@pytest.fixture(params=sorted(Path(__file__).parent.glob("format_*")), ids=lambda path: path.name)
def village(request, account, serve):
    village = Village(account, serve({}))
    village.restore(request.param)
    return village


def test_the_next_run_downloads_nothing_and_loses_nothing(village, account):
    run = village.run(2)
    assert (run.code, run.stderr, village.downloads) == (0, "", [])
    assert account.text.split("\r\n") == [*TEXTS.values(), "", ""]
    assert "run number 3" in account.log
    daily = account.table("data/records/daily.csv")
    assert [(row["date"][-2:], row["category"], row["active"], row["gone"]) for row in daily] == [
        ("01", "Ford", "1", "0"),
        ("01", "ВАЗ", "1", "0"),
        ("02", "Ford", "0", "1"),
        ("02", "ВАЗ", "1", "0"),
        ("03", "ВАЗ", "1", "0"),
    ]
    assert [row["found"] for row in account.table("data/records/pending.csv")] == ["Fort"]
    assert village.file("records/matches.csv").read_text("utf-8") == MATCHES
    counts = {row["word"]: row["count"] for row in account.table("data/words/frequency.csv")}
    assert (counts["iar"], counts["morar"]) == ("2", "1")
    assert not list(account.folder.rglob("*damaged*"))


def test_a_text_whose_html_is_gone_is_still_written(village, account):
    account.query("DELETE FROM bodies")
    with account.config.open("a") as config:
        config.write("OFFLINE = True\nLOADERS = []\n")
    assert village.run(2).code == 0
    assert account.text.split("\r\n") == [*TEXTS.values(), "", ""]


@pytest.mark.parametrize("name", KINDS)
def test_a_migrated_file_has_the_tables_of_a_new_one(village, name, tmp_path):
    def layout(path):
        with closing(KINDS[name](path).open()) as db:
            columns = "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c"
            return set(db.all(columns)), set(db.all("SELECT type, name FROM sqlite_master"))

    assert layout(village.file(f"{name}.sqlite")) == layout(tmp_path / "new.sqlite")


@pytest.mark.parametrize("name", [name for name in KINDS if name != "data.panel"])
def test_a_newer_versions_file_is_named_and_left_as_it_is(village, account, name):
    account.query("PRAGMA user_version = 99", f"data/{name}.sqlite")
    before = village.file(f"{name}.sqlite").read_bytes()
    run = village.run(2)
    assert run.code and re.search(rf"{name}\.sqlite was written by a newer version", run.stderr)
    assert village.file(f"{name}.sqlite").read_bytes() == before
