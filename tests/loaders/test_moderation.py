"""What the panel calls: pending values, decisions, undo, and new catalogue values."""

import pytest

from market import advert
from sitetext.loaders.match import moderation
from sitetext.settings.load import load_settings

VAZ, NIVA = ("cars", "make", "", "VAZ"), ("cars", "model", "ВАЗ", "Нива")


@pytest.fixture
def settings(market):
    market.offer(advert(), advert("VAZ", "Нива"), advert("Ford", "Kuga"))
    market.run(code='LOADERS.append(LOADERS[0] | {"name": "vans"})')
    return load_settings(market.account.config)[0]


def waiting(settings, loader="cars"):
    return [value.found for value in moderation.pending_values(settings) if value.loader == loader]


def test_children_come_and_go_with_their_parents_decision(settings, market):
    assert moderation.pending_values(settings)[0].also_in == ("vans",)
    moderation.decide(settings, *VAZ, "ваз", for_all=True)
    assert waiting(settings) == waiting(settings, "vans") == ["Kuga", "Нива"]
    child = moderation.with_suggestions(settings, moderation.pending_values(settings))[1]
    assert (child.suggestions[0], child.is_strong) == ("Niva", True)
    moderation.decide(settings, *NIVA, "Niva")
    assert (waiting(settings), waiting(settings, "vans")) == (["Kuga"], ["Kuga", "Нива"])
    undone = moderation.undo(settings, "*", *VAZ[1:])
    assert [decision.found for decision in undone] == ["VAZ", "Нива"]
    assert (waiting(settings), market.rows("matches.csv")) == (["VAZ", "Kuga"], [])


def test_a_stale_page_changes_nothing(settings, market):
    moderation.decide(settings, *VAZ, "ВАЗ", for_all=True)
    before = market.file("matches.csv").read_bytes()
    with pytest.raises(moderation.StalePage, match="matched to 'ВАЗ' since"):
        moderation.decide(settings, *VAZ, "Ford")
    with pytest.raises(moderation.StalePage):
        moderation.undo(settings, "*", *VAZ[1:], shown="Ford")
    assert market.file("matches.csv").read_bytes() == before
    moderation.decide(settings, *VAZ, "Ford", shown="ВАЗ")
    assert market.rows("matches.csv", "loader", "match") == [("*", "ВАЗ"), ("cars", "Ford")]


def test_undo_spares_notes(settings, market):
    header = "loader;field;parent;found;match;note\n"
    rows = "cars;make;;VAZ;ВАЗ;ask Ion\ncars;model;ВАЗ;Нива;Niva;sure\n"
    market.file("matches.csv").write_text(header + rows, "utf-8")
    moderation.undo(settings, *VAZ)
    text = market.file("matches.csv").read_text("utf-8-sig")
    assert text == header + rows.replace("VAZ;ВАЗ", "VAZ;")
    assert waiting(settings) == ["VAZ", "Kuga"]


@pytest.mark.parametrize("encoding", ["cp1251", "utf-8-sig", "utf-16"])
def test_a_new_value_is_appended_as_the_file_is_written(settings, market, encoding):
    path = market.account.folder / "cars.csv"
    text = "Список\r\nid;make;model;land\r\n1;Ford;Focus;США\r\n2;Ford;Ka;США\r\n3;ВАЗ;Niva;РФ"
    path.write_bytes(text.encode(encoding))
    moderation.add_to_catalog(settings, "cars", "model", "Ford", "Kuga", "Куга")
    assert path.read_bytes() == f"{text}\r\n;Ford;Куга;США\r\n".encode(encoding)
    assert waiting(settings) == ["VAZ"]


def test_a_value_that_cannot_be_added_leaves_the_catalogue_alone(settings, market):
    path = market.account.folder / "cars.csv"
    path.write_bytes(before := "make,model\nFord,Focus\nВАЗ,Niva\n".encode("cp1251"))
    for value, cause in [("focus", "already"), ("Kugă", "cannot hold"), ("=1+1", "begin with")]:
        with pytest.raises(ValueError, match=cause):
            moderation.add_to_catalog(settings, "cars", "model", "Ford", "Kuga", value)
    assert path.read_bytes() == before and not market.file("matches.csv").exists()


def test_search_in_any_script(settings):
    found = [moderation.search(settings, *VAZ[:3], text) for text in ("фор", "vaz", "qqq", "")]
    assert found == [["Ford"], ["ВАЗ"], [], ["Ford", "ВАЗ"]]
