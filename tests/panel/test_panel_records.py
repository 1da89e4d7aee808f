"""Moderation and reports, in Chromium."""

from playwright.sync_api import expect

from market import FIELDS, advert
from support import Reply
from visitor import Visitor, click, enter, press

MAKE = {"loader": "cars", "field": "make", "parent": ""}


def card(tab, found):
    return tab.locator("form.pending", has=tab.get_by_role("heading", name=found, exact=True))


def decided(market):
    return market.rows("matches.csv", "found", "match")


def test_moderation_by_keyboard_alone(market, panel, tab):
    market.offer(*[advert("Фольд")] * 4, *[advert("Мск")] * 3, *[advert("Lada", "Niva")] * 2)
    market.offer(advert("Trailer")).run(panel.settings)
    enter(tab, panel, "/moderation")
    expect(tab.locator("h2")).to_have_text(["Фольд", "Мск", "Lada", "Trailer"])
    expect(tab.get_by_label("Search for Фольд")).to_be_focused()
    tab.keyboard.type("форд")
    press(tab, "Enter")
    expect(tab.get_by_label("Search for Мск")).to_be_focused()
    tab.keyboard.press("Enter")
    expect(card(tab, "Мск")).to_contain_text("Choose a value")
    tab.keyboard.press("Tab")
    expect(tab.get_by_label("Search for Lada")).to_be_focused()
    tab.keyboard.type("vaz")
    press(tab, "Enter")
    expect(tab.get_by_label("Search for Trailer")).to_be_focused()
    for _ in range(2):
        tab.keyboard.press("ArrowRight")
    press(tab, "Enter")
    expect(card(tab, "Мск").locator("option")).to_have_count(2)
    tab.keyboard.press("ArrowDown")
    press(tab, "Enter")
    assert len(decided(market)) == 4
    click(tab, "Undo")
    expect(tab.locator("h2")).to_have_text(["Мск"])
    assert decided(market) == [("Фольд", "Ford"), ("Lada", "ВАЗ"), ("Trailer", "-")]


def test_children_come_and_go_with_their_parents_decision(market, panel, tab):
    market.offer(*[advert("Лада", "Нивушка")] * 2, advert("Trailer")).run(panel.settings)
    enter(tab, panel, "/moderation")
    tab.keyboard.type("ваз")
    press(tab, "Enter")
    expect(tab.locator("h2")).to_have_text(["Нивушка", "Trailer"])
    tab.keyboard.type("нива")
    press(tab, "Enter")
    expect(tab.get_by_label("Search for Trailer")).to_be_focused()
    assert decided(market) == [("Лада", "ВАЗ"), ("Нивушка", "Niva")]
    click(tab, "All decisions")
    click(tab, "Undo", tab.get_by_role("row", name="Лада"))
    click(tab, "Moderation")
    expect(tab.locator("h2")).to_have_text(["Лада", "Trailer"])


def test_a_make_a_model_and_a_trim_are_settled_with_no_run_between(market, panel, tab):
    rows = ["make,model,trim", "Toyota,Camry,Comfort", "Toyota,Camry,Prestige", "Ford,Focus,Trend"]
    (market.account.folder / "cars.csv").write_text("\n".join(rows), "utf-8")
    fields = FIELDS | {"trim": ".trim"}
    market.offer(advert("Японка", "Седан") + "<i class=trim>Люкс</i>")
    market.run(panel.settings, fields=fields)
    enter(tab, panel, "/moderation")
    for found, typed in (("Японка", "тойота"), ("Седан", "камри"), ("Люкс", "престиж")):
        expect(tab.get_by_label(f"Search for {found}")).to_be_focused()
        tab.keyboard.type(typed)
        press(tab, "Enter")
    market.run(panel.settings, fields=fields)
    assert [market.records[1][name] for name in rows[0].split(",")] == rows[2].split(",")


def test_enter_accepts_a_strong_suggestion_and_never_a_weak_one(market, panel, tab):
    (market.account.folder / "cars.csv").write_text("make\nОмск\nFord\n", "utf-8")
    market.offer(*[advert("Форд")] * 2, advert("Мск")).run(panel.settings)
    enter(tab, panel, "/moderation")
    tab.keyboard.press("Tab")
    tab.keyboard.press("Enter")
    expect(card(tab, "Мск").get_by_role("alert")).to_contain_text("Choose a value")
    expect(card(tab, "Мск").locator("option").first).to_have_text("Омск")
    tab.keyboard.press("Shift+Tab")
    press(tab, "Enter")
    assert decided(market) == [("Форд", "Ford")]


def test_a_stale_page_does_not_overwrite_a_colleagues_decision(market, panel, tab):
    market.offer(advert("Fort")).run(panel.settings)
    colleague = Visitor(enter(tab, panel, "/moderation")).sign_in()
    colleague.post("/moderation/decide", **MAKE, found="Fort", match="Ford")
    click(tab, "Reject")
    expect(tab.locator(".notice.problem")).to_contain_text("Not saved")
    colleague.post("/moderation/decide", **MAKE, found="Fort", match="-", shown="Ford")
    click(tab, "Undo")
    expect(tab.locator(".notice.problem")).to_contain_text("Not undone")
    assert decided(market) == [("Fort", "-")]


def test_decisions_and_undo_keep_typed_rows_and_notes(market, panel, tab):
    market.offer(advert("Прицеп"), advert("=VAZ", "Niva")).run(panel.settings)
    own = "Loader;Field;Parent;Found;Match;Заметка\r\ncars;make;;Прицеп;-;не машина\r\n"
    market.file("matches.csv").write_bytes(own.encode("cp1251"))
    enter(tab, panel, "/moderation")
    click(tab, "Undo")
    card(tab, "=VAZ").get_by_role("searchbox").fill("ваз")
    press(tab, "Enter")
    saved = market.file("matches.csv").read_bytes().decode("utf-8-sig")
    assert saved == own.replace(";-;", ";;") + "cars;make;;'=VAZ;ВАЗ;\r\n"
    expect(tab.locator("h2")).to_have_text(["Прицеп"])


def test_a_new_model_is_added_to_the_catalogue_on_purpose(market, panel, tab):
    catalog = market.account.folder / "cars.csv"
    before = "make;model;id\r\nFord;Focus;1\r\nВАЗ;Niva;4\r\n".encode("cp1251")
    catalog.write_bytes(before)
    market.offer(advert("ВАЗ", "веста")).run(panel.settings)
    enter(tab, panel, "/moderation")
    click(tab, "Add to the catalogue")
    assert catalog.read_bytes() == before
    tab.get_by_label("The new model under ВАЗ").fill("Веста SW")
    press(tab, "Enter")
    expect(tab.get_by_text("Nothing is waiting")).to_be_visible()
    assert catalog.read_bytes() == before + "ВАЗ;Веста SW;\r\n".encode("cp1251")
    market.run(panel.settings)
    assert market.records[1]["model"] == "Веста SW"


def test_a_failed_search_is_an_error_and_saves_nothing(market, panel, tab):
    market.offer(advert("Fort")).run(panel.settings)
    enter(tab, panel, "/moderation")
    expect(tab.locator("option")).to_have_count(2)
    (market.account.folder / "cars.csv").unlink()
    tab.keyboard.type("ваз")
    tab.keyboard.press("Enter")
    expect(card(tab, "Fort").get_by_role("alert")).to_contain_text("cars.csv")
    assert not market.file("matches.csv").exists()
    market.configure(panel.settings, next_pgae="a")
    tab.keyboard.type("ф")
    expect(card(tab, "Fort").get_by_role("alert")).to_contain_text("next_pgae")


def test_deciding_the_last_value_of_a_part_leads_to_the_part_before(market, panel, tab):
    market.offer(*[advert(f"Trailer {number}") for number in range(21)]).run(panel.settings)
    enter(tab, panel, "/moderation?page=2")
    click(tab, "Reject")
    expect(tab.locator("h2")).to_have_count(20)


TWO_LOADERS = 'LOADERS.append(LOADERS[0] | {"name": "vans", "category": "model"})\n'


def test_a_value_of_several_loaders_is_decided_for_all_unless_unticked(market, panel, tab):
    market.offer(advert("Fort"), advert("Trailer")).run(panel.settings, code=TWO_LOADERS)
    enter(tab, panel, "/moderation")
    click(tab, "Reject", card(tab, "Fort"))
    card(tab, "Trailer").get_by_label("For every loader").uncheck()
    click(tab, "Reject", card(tab, "Trailer"))
    assert market.rows("matches.csv", "loader", "found") == [("*", "Fort"), ("cars", "Trailer")]
    expect(card(tab, "Trailer")).to_contain_text("vans: 1 record")


def test_the_categories_and_the_csv_follow_the_loader(market, panel, tab):
    market.offer(advert(), advert("ВАЗ", "Niva")).run(panel.settings, code=TWO_LOADERS)
    home = enter(tab, panel, "/reports?category=:Ford")
    click(tab, "vans")
    expect(tab.locator("option")).to_have_text(["All", "Focus", "Niva"])
    tab.get_by_label("Category").select_option(label="Niva")
    with tab.expect_download() as download:
        tab.get_by_role("button", name="Download CSV").click()
    [_, row] = download.value.path().read_text("utf-8").splitlines()
    assert '"vans","Niva",1,' in row
    for query in ("loader=vans&category=:Ford", "loader=lost", "first=soon"):
        assert tab.goto(f"{home}/reports/daily.csv?{query}").status in (400, 404)


def test_the_charts_are_the_reports_with_missed_and_incomplete_days(market, panel, tab):
    market.offer(advert(), advert(), advert(price="900 000 ₽")).run(price="price")
    market.site.routes["/cars?from=2"] = Reply("", 503)
    market.run(day=1, price="price")
    market.site.routes.clear()
    market.offer(advert()).run(panel.settings, day=3, price="price")
    enter(tab, panel, "/reports")
    expect(tab.locator("#days tbody tr")).to_contain_text(["", "missed", "incomplete", ""])
    expect(tab.locator("main")).to_contain_text("Median")
    lines = "paths => paths.map(path => path.getAttribute('d'))"
    drawn = set(tab.locator("svg path").evaluate_all(lines))
    tab.goto(market.file("report.html").as_uri())
    assert drawn and drawn <= set(tab.locator("svg path").evaluate_all(lines))
