"""The panel and the report in Chromium."""

import threading

from playwright.sync_api import expect

from glossary import LESSON
from market import advert
from support import Reply, page, wait_until
from visitor import click, enter, press


def test_no_page_is_wider_than_a_phone(market, panel, tab):
    long = "unbroken" * 20
    market.site.routes["/"] = f"<p>The word {long[:45]} is long.<a href=/{long}>More</a><p>{long}"
    more = {"SITES": [market.site.url], "WORDS": {"language": "ro"}}
    market.offer(advert(), advert(long)).run(more, price="price")
    market.site.routes["/cars?from=2"] = Reply("", 503)
    market.run(panel.settings | more, day=2, price="price")
    tab.set_viewport_size({"width": 360, "height": 640})
    enter(tab, panel, "/")
    home, query = tab.url, f"?url={market.site.url}&word=long"
    paths = ["", "page", f"page{query}", f"source{query}", "failures", "log", "moderation"]
    paths += ["reports", f"words{query}", "words/unknown", "words/restore"]
    tabs = ("", "/text", "/pages", "/changes", "/skipped", "/template", "/host")
    paths += [f"site{own}?name={market.site.url}/" for own in tabs]
    for url in [*(home + path for path in paths), market.file("report.html").as_uri()]:
        assert tab.goto(url).ok
        assert tab.evaluate("document.documentElement.scrollWidth") <= 360, url


def restore(tab, text):
    tab.get_by_label("Text without").fill(text)
    tab.get_by_role("button", name="Restore").click()
    expect(tab.get_by_label("Restored text")).to_be_focused()


def clipboard(tab):
    return tab.evaluate("navigator.clipboard.readText()")


def test_restored_text_is_corrected_and_copied_as_it_is_seen(glossary, panel, tab):
    glossary.write(a=LESSON).run(**panel.settings)
    enter(tab, panel, "/words/restore")
    restore(tab, "\nSi <b>  o\u00a0fata vine\n\nfata")
    tab.locator("mark", has_text="fa").first.click()
    tab.get_by_role("button", name="fața").click()
    tab.keyboard.press("Tab")
    before = tab.locator("mark").last.inner_text()
    tab.keyboard.press("ArrowDown")
    last = tab.locator("mark").last.inner_text()
    assert last != before and last in ("fata", "fată", "fața", "față")
    tab.keyboard.press("Control+Home")
    tab.keyboard.type("Ana:")
    wanted = f"Ana:\nȘi <b>  o\u00a0fața vine\n\n{last}"
    tab.get_by_role("button", name="Copy").click()
    expect(tab.get_by_text("Copied.")).to_be_visible()
    assert clipboard(tab) == wanted
    tab.evaluate("navigator.clipboard.writeText('')")
    tab.get_by_label("Restored text").press("Control+a")
    tab.keyboard.press("Control+c")
    assert clipboard(tab) == wanted


def test_back_keeps_the_corrections(glossary, panel, tab):
    glossary.write(a=LESSON).run(**panel.settings)
    enter(tab, panel, "/words/restore")
    restore(tab, "Si fata")
    tab.locator("mark", has_text="fa").click()
    tab.get_by_role("button", name="fața").click()
    click(tab, "Status")
    tab.go_back()
    expect(tab.get_by_label("Restored text")).to_have_text("Și fața")
    restore(tab, "cand vine")
    tab.go_back()
    expect(tab.get_by_label("Restored text")).to_have_text("Și fața")
    panel.stop()
    tab.get_by_role("button", name="Restore").click()
    expect(tab.get_by_role("alert")).to_have_text("The panel does not answer.")
    expect(tab.get_by_label("Restored text")).to_have_text("Și fața")


def test_an_open_status_page_follows_a_run(account, serve, panel, tab):
    release = threading.Event()
    site = serve({"/": page("Home", ["/a", "/slow"]), "/a": page("A")})
    site.routes["/slow"] = lambda _: release.wait(60) and page("B")
    account.configure(site.url, **panel.settings)
    tab.clock.install()
    enter(tab, panel)
    with account.start():
        wait_until(lambda: "/slow" in site.paths)
        tab.clock.fast_forward(5000)
        expect(tab.locator(".progress")).to_contain_text("2 pages so far")
        release.set()
        wait_until(account.output.exists)
        expect(tab.get_by_text("The last run ended")).to_be_visible()
    panel.stop()
    tab.clock.fast_forward(5000)
    expect(tab.get_by_role("alert")).to_contain_text("may be out of date")


def test_the_log_filter_takes_an_address_in_any_spelling(account, serve, panel, tab):
    site = serve({"/": page("Home", ["/Паром и лёд", "/other"])})
    account.configure(site.url, **panel.settings).run()
    enter(tab, panel, "/log")
    for typed in (f"{site.url}/%D0%9F%D0%B0%D1%80%D0%BE%D0%BC%20", "%d0%bf%d0%b0", "ПАРОМ И ЛЁД"):
        tab.get_by_label("Only lines").fill(typed)
        press(tab, "Enter")
        [line] = tab.locator("pre span").all_inner_texts()
        assert "HTTP 404" in line


def test_a_part_past_the_end_is_an_error(market, panel, tab):
    market.offer(advert("Fort")).run(panel.settings | {"WORDS": {"language": "ro"}})
    home = enter(tab, panel)
    lists = ("page", "failures", "log", "moderation", "moderation/decided", "reports")
    for path in (*lists, "words/unknown"):
        for number in ("7", "0", "x", "9" * 30) if path == "log" else ["7"]:
            assert tab.goto(f"{home}/{path}?page={number}").status == 404
        expect(tab.locator("h1")).to_have_text("No such part")
        click(tab, "Go to the first part")
        expect(tab.locator(".problem:visible")).to_have_count(0)


def test_unknown_words_are_filtered_and_lead_to_their_page(glossary, panel, tab):
    glossary.write(a=["Sunt copii în blogosferă."], b=["Un podcast vine."]).run(**panel.settings)
    enter(tab, panel, "/words/unknown")
    tab.get_by_label("Only words with").fill("SFERA")
    press(tab, "Enter")
    expect(tab.locator("th.word")).to_have_text(["blogosferă"])
    click(tab, f"{glossary.site.url}/a")
    expect(tab.locator(".kept > p")).to_have_text("Sunt copii în blogosferă.")


def test_an_unknown_word_has_the_columns_of_the_file(glossary, panel, tab):
    glossary.write(a=["Un podcast vine."], b=["Și podcast-ul este mare."]).run(**panel.settings)
    enter(tab, panel, "/words/unknown?filter=podcast")
    [(day,)] = set(glossary.rows("unknown.csv", "first_seen"))
    expect(tab.locator("td[data-name]")).to_have_text(["2", "2", "1", day])


def test_unknown_words_are_filtered_by_their_first_day(glossary, panel, tab):
    glossary.write(a=["Un podcast vine."]).run()
    glossary.account.hours_later = 24 * 40
    glossary.write(b=["Un vlog vine."]).run(**panel.settings)
    enter(tab, panel, "/words/unknown")
    first_seen = dict(glossary.rows("unknown.csv", "word", "first_seen"))
    tab.get_by_label("First seen since").fill(first_seen["vlog"])
    click(tab, "Filter")
    expect(tab.locator("th.word")).to_have_text(["vlog"])
