"""The panel and the report in Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from glossary import LESSON
from market import advert
from visitor import PASSWORD

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=[*QUIET, LOOPBACK_ONLY])


@pytest.fixture
def tab(browser):
    context = browser.new_context(permissions=["clipboard-read"])
    tab, faults = context.new_page(), []
    tab.on("pageerror", lambda error: faults.append(error.message))
    tab.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    yield tab
    context.close()
    assert faults == []


def enter(tab, panel, path):
    tab.goto(panel.start(signed_in=False).url + path)
    tab.get_by_label("Password").fill(PASSWORD)
    press(tab, "Enter")


def press(tab, key):
    """A key that leads to another page."""
    with tab.expect_navigation():
        tab.keyboard.press(key)


def test_moderation_by_keyboard_alone(market, panel, tab):
    market.offer(*[advert("Фольд")] * 3, *[advert("Lada")] * 2, advert("Trailer"))
    market.offer(*[advert("ВАЗ", "Нива")] * 5).run(panel.settings)
    enter(tab, panel, "/moderation")
    expect(tab.locator("h2")).to_have_text(["Фольд", "Lada", "Trailer", "Нива"])
    expect(tab.get_by_label("Search for Фольд")).to_be_focused()
    press(tab, "Enter")
    expect(tab.get_by_label("Search for Lada")).to_be_focused()
    tab.keyboard.type("vaz")
    press(tab, "Enter")
    expect(tab.get_by_label("Search for Trailer")).to_be_focused()
    for _ in range(2):
        tab.keyboard.press("Tab")
    press(tab, "Enter")
    expect(tab.locator("option")).to_have_text(["Niva", "2107"])
    tab.keyboard.press("ArrowDown")
    press(tab, "Enter")
    tab.get_by_role("button", name="Undo").focus()
    press(tab, "Enter")
    expect(tab.locator("h2")).to_have_text(["Нива"])
    assert market.rows("matches.csv", "found", "match") == [
        ("Фольд", "Ford"),
        ("Lada", "ВАЗ"),
        ("Trailer", "-"),
    ]


def test_restored_text_is_copied_with_the_chosen_spellings(glossary, panel, tab):
    glossary.write(a=LESSON).run(**panel.settings)
    enter(tab, panel, "/words/restore")
    tab.get_by_label("Text without").fill("\nSi <b>\nfata")
    tab.get_by_role("button", name="Restore").click()
    tab.get_by_label("The spelling of fa").select_option("fața")
    tab.get_by_role("button", name="Copy").click()
    assert tab.evaluate("navigator.clipboard.readText()") == "\nȘi <b>\nfața"
    expect(tab.get_by_label("Text without")).to_have_value("\nSi <b>\nfata")


def test_no_page_is_wider_than_a_phone(market, panel, tab):
    long = "unbroken" * 20
    market.site.routes["/"] = f"<p>The word {long[:45]} is long.<a href=/{long}>More</a><p>{long}"
    more = {"SITES": [market.site.url], "WORDS": {"language": "ro"}}
    market.offer(advert(), advert(long)).run(panel.settings | more)
    tab.set_viewport_size({"width": 360, "height": 640})
    enter(tab, panel, "/")
    home, query = tab.url, f"?url={market.site.url}&word=long"
    paths = ["", "page", f"page{query}", f"source{query}", "failures", "log", "moderation"]
    paths += ["reports", f"words{query}", "words/unknown", "words/restore"]
    for url in [*(home + path for path in paths), market.file("report.html").as_uri()]:
        assert tab.goto(url).ok
        assert tab.evaluate("document.documentElement.scrollWidth") <= 360, url
