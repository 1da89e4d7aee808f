"""records.sqlite as the first release wrote it."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from market import advert

FIRST_DAY = (1767268800 - time.time()) / 86400  # noon of 2026-01-01, in days from now
KEYS = {"expire_days": 0, "price": "price"}
# 2 was edited from a Ford into a ВАЗ. 3, decided, and 4, held, have gone. 5 is still held.
DAYS = [
    [("Ford", 2, 2, 0), ("ВАЗ", 1, 1, 0)],
    [("Ford", 1, 0, 1), ("ВАЗ", 2, 1, 0)],
    [("Ford", 1, 0, 0), ("ВАЗ", 1, 0, 1)],
]


@pytest.fixture
def old(market):
    market.account.variables["TZ"] = "UTC"
    market.file("").mkdir(parents=True)
    script = Path(__file__).with_name("format_1.sql").read_text("utf-8")
    with closing(sqlite3.connect(market.file("records.sqlite"))) as database:
        database.executescript(script.replace("{site}", market.site.url))
    market.decide("cars,make,,VAZ,ВАЗ")
    return market


def test_the_history_is_whole_and_goes_on(old):
    run = old.run({"OFFLINE": True}, day=FIRST_DAY + 2.1, **KEYS)
    assert (run.code, run.stderr, list(old.records)) == (0, "", [1, 2])
    assert old.daily == [row for day in DAYS for row in day]
    assert old.records[1]["read_at"].startswith("2026-01-03")
    assert [row[2] for row in old.pending] == ["Fort", "Lada"]
    old.offers, old.listed = {1: advert(price="100"), 2: advert("ВАЗ", "2107", "200")}, [1, 2]
    assert old.run(day=FIRST_DAY + 3, **KEYS).code == 0
    assert old.daily[:6] == [row for day in DAYS for row in day]
    assert old.daily[6:] == [("Ford", 1, 0, 0), ("ВАЗ", 1, 0, 0)]


def test_items_that_went_before_follow_new_decisions(old):
    old.decide("cars,make,,Fort,Ford")
    old.run({"OFFLINE": True}, day=FIRST_DAY + 2.1, **KEYS)
    assert old.daily[:3] == [("Ford", 3, 3, 0), ("Ford", 2, 0, 1), ("ВАЗ", 1, 1, 0)]


def test_a_migrated_file_has_the_columns_of_a_new_one(old):
    sql = "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c ORDER BY 1, 2"
    old.run({"OFFLINE": True})
    migrated = old.account.query(sql, old.file("records.sqlite"))
    old.file("records.sqlite").unlink()
    old.offer(advert()).run()
    assert old.account.query(sql, old.file("records.sqlite")) == migrated
