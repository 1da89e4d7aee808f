"""Catalogues, pending values and decisions."""

import re
import textwrap

import pytest

from market import CATALOG, advert
from sitetext.loaders.match.suggest import Suggester
from sitetext.loaders.match.tables import TableError, read_table
from sitetext.loaders.values import loose_key_of
from support import PROJECT

HEADER = "loader,field,parent,found,match\n"


def test_the_manuals_example(market):
    manual = (PROJECT / "docs/loaders.md").read_text("utf-8")
    blocks = re.findall(r"```\w+\n(.*?) *```", manual, re.DOTALL)
    catalog, config, pending, *_, query = map(textwrap.dedent, blocks)
    account = market.offer(advert(), advert("АвтоВАЗ", "NIVA")).account
    (account.folder / "cars.csv").write_text(catalog, "utf-8")
    config = config.replace("https://example.com", market.site.url)
    account.config.write_text(f"{config}DELAY_SECONDS = 0", "utf-8")
    assert account.run().code == 0
    assert market.file("pending.csv").read_text("utf-8-sig") == pending
    market.file("pending.csv").write_text(pending.rstrip() + "ВАЗ", "utf-8")
    market.site.requests.clear()
    assert (account.run().code, market.site.requests) == (0, [])
    assert market.rows("cars.csv", "make", "model", "id") == [
        ("Ford", "Focus", "1"),
        ("ВАЗ", "Niva", "4"),
    ]
    assert "2 active" in market.file("report.html").read_text("utf-8")
    counts = account.query(query, market.file("records.sqlite"))
    assert [row[1:] for row in counts] == [("Ford", 1), ("ВАЗ", 1)]


def test_children_wait_for_their_parent_and_typed_matches_stay(market):
    market.offer(advert("VAZ", "Нива"), advert("vaz", "Нива"), advert("Ford", "")).run()
    assert (market.pending, list(market.records)) == ([("make", "", "VAZ", "")], [3])
    market.file("pending.csv").write_bytes(
        "Loader;Field;Parent;Found;Match\r\ncars;make;;VAZ;ваз".encode("cp1251")
    )
    for _ in range(2):
        assert market.run().code == 0
        assert market.pending == [("model", "ВАЗ", "Нива", ""), ("make", "", "VAZ", "ваз")]
    assert (market.account.folder / "cars.csv").read_text("utf-8") == CATALOG


def test_a_rejection_and_a_wrong_match(market):
    market.offer(advert(), advert("Trailer"), advert("Fort")).run()
    decisions = f"{HEADER}cars,make,,Trailer,-\n\ncars,make,,Fort,Fiat\n"
    market.file("matches.csv").write_text(decisions)
    run = market.run()
    assert run.code == 1 and "matches.csv, row 4: the match 'Fiat' is not a make" in run.stderr
    assert (list(market.records), market.pending) == ([1], [("make", "", "Fort", "")])
    assert market.file("matches.csv").read_text() == decisions


def test_a_pasted_pending_row_counts(market):
    market.offer(advert("Fort")).run()
    market.file("matches.csv").write_text(f"{HEADER}cars,make,,Fort,1,Ford,Ford\n")
    assert (market.run().code, market.records[1]["make"]) == (0, "Ford")


def test_a_broken_catalogue_keeps_the_last_results(market):
    market.offer(advert()).run()
    (market.account.folder / "cars.csv").write_text("make,model\nFord,Focus\n,Fiesta\n")
    run = market.run()
    assert run.code and "cars.csv, row 3: make is empty" in run.stderr
    assert list(market.records) == [1]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1251", "utf-16"])
@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("top", ["", "Мои машины,\r\n,\r\n"])
def test_a_table_as_spreadsheets_save_it(tmp_path, encoding, separator, top):
    text = f'{top} Make ,MODEL\r\nВАЗ,"Нива"\r\n,\r\n'.replace(",", separator)
    (tmp_path / "cars.csv").write_bytes(text.encode(encoding))
    table = read_table(tmp_path / "cars.csv", ["make", "model"], "windows-1251")
    assert [row for _, row in table.body()] == [["ВАЗ", "Нива"]]


@pytest.mark.parametrize(
    "data, cause",
    [
        (b"PK\x03\x04\0\0", "not a CSV file"),
        (b"brand\nFord", "no header row"),
        (b'make\n"Ford\nKia', "row 2: a quotation mark"),
    ],
)
def test_a_table_that_cannot_be_read_names_the_cause(tmp_path, data, cause):
    (tmp_path / "cars.csv").write_bytes(data)
    with pytest.raises(TableError, match=cause):
        read_table(tmp_path / "cars.csv", ["make"], "windows-1251")


@pytest.mark.parametrize(
    "found, best", [("Нива", "Niva"), ("Х5", "X5"), ("Tver, Lenin street", "Тверь")]
)
@pytest.mark.parametrize("others", [0, 1000])
def test_suggestions_cross_scripts(found, best, others):
    values = ["Nova", "Niva", "H6", "X5", "Тверь", *(f"Type {n}" for n in range(others))]
    assert Suggester(values).suggest(found).values[0] == best


NAMES = "Honda, Hyundai, Jeep, Peugeot, Rover, Volkswagen, Volvo, CX-5, Москва, Омск, Томск"
NAMES += ", Киров, Санкт-Петербург, Нижний Новгород, Великий Новгород"


@pytest.mark.parametrize(
    "found, best, is_strong",
    [
        ("Пежо", "Peugeot", True),
        ("Джип", "Jeep", True),
        ("Хёндай", "Hyundai", False),
        ("VW", "Volkswagen", False),
        ("Мск", "Москва", False),
        ("СПб", "Санкт-Петербург", False),
        ("В. Новгород", "Великий Новгород", False),
        ("Кировск", "Киров", False),
        ("Range Rover", "Rover", False),
        ("CX-50", "CX-5", False),
        ("Питер (центр)", "Санкт-Петербург", False),
    ],
)
def test_suggestions_know_sounds_abbreviations_and_decisions(found, best, is_strong):
    suggestions = Suggester(NAMES.split(", "), {"Питер": "Санкт-Петербург"}).suggest(found)
    assert (suggestions.values[0], suggestions.is_strong) == (best, is_strong)


def test_small_differences_of_spelling():
    same = [("Орел", "ОРЁЛ"), ("Braşov", "Brasov"), ("CX 5", "CX-5"), ("Mocква", "Москва")]
    assert all(loose_key_of(one) == loose_key_of(other) for one, other in same)
    apart = [("Бийск", "Бииск"), ("-5", "5"), ("1-2", "12"), ("КОМ", "KOM"), ("Київ", "Киів")]
    assert not any(loose_key_of(one) == loose_key_of(other) for one, other in apart)
