"""A page's blocks, and the lines that keep or drop them, in Chromium."""

import ast

import pytest
from playwright.sync_api import expect

from diary import ASIDE, MOTTO, article, pasted
from support import page, paragraph
from visitor import click, enter


def block(tab, text):
    found = tab.locator(".block", has_text=text)
    found.locator("summary").click()
    return found


@pytest.mark.parametrize("dropped", [ASIDE, MOTTO])
def test_the_offered_line_keeps_a_block_and_loses_nothing(account, diary, panel, tab, dropped):
    account.configure((diary.url, 3), **panel.settings).run()
    before = set(account.text.splitlines())
    enter(tab, panel, f"/page?url={diary.url}/a")
    entry = pasted(block(tab, dropped))
    assert list(entry) == ["url", "depth", "keep"] and dropped not in before
    account.configure(entry, **panel.settings)
    tab.reload()
    expect(tab.get_by_text("have changed since")).to_be_visible()
    account.run()
    assert set(account.text.splitlines()) == before | {dropped}
    tab.reload()
    expect(tab.locator(".block.kept", has_text=dropped)).to_be_visible()
    expect(tab.get_by_text("have changed since")).to_have_count(0)


def test_the_offered_lines_drop_one_block_and_keep_a_short_one(account, diary, panel, tab):
    diary.routes["/a"] = article("a", "<footer><p>Open daily.</p></footer>")
    account.configure(diary.url, **panel.settings).run()
    before = set(account.text.splitlines())
    enter(tab, panel, f"/page?url={diary.url}/a")
    entry = pasted(block(tab, paragraph("a", 2))) | pasted(block(tab, "Open daily."))
    account.configure(entry, **panel.settings).run()
    assert set(account.text.splitlines()) ^ before == {paragraph("a", 2), "Open daily."}


def test_the_blocks_shown_as_kept_are_those_in_the_text(account, diary, panel):
    site = {"url": diary.url, "max_kb": 1.5, "stop_words": ["never"]}
    account.configure(site, **panel.settings).run()
    visitor, kept = panel.start(), "//div[contains(@class, 'kept')]/p"
    urls = visitor.find("//table//a", "/site/pages", name=f"{diary.url}/")
    shown = [line for url in urls for line in visitor.find(kept, "/page", url=url)]
    assert shown == account.text.strip().splitlines()


def test_a_block_that_is_written_in_part_is_shown_in_parts(account, serve, panel):
    signed = f"<p>{paragraph('own', 9)}<br>{paragraph('a')}</p></main>"
    long = f"<p>{' '.join(paragraph('c', number) for number in range(20))}"
    site = serve({"/": page("Home", ["/a", "/b", "/c"]), "/a": page("a"), "/c": long})
    site.routes["/b"] = page("b").replace("</main>", signed)
    account.configure((site.url, 2, True, 2), **panel.settings).run()
    visitor, shown = panel.start(), []
    for path, cause in (("/b", "DROP_REPEATS"), ("/c", "max_kb")):
        shown += visitor.find("//div[contains(@class, 'kept')]/p", "/page", url=site.url + path)
        assert cause in visitor.find("//small/b", "/page", url=site.url + path)[-1]
    assert shown == account.text.strip().splitlines()[4:]


def test_a_paragraph_of_a_long_page_is_found_in_its_part(account, serve, panel, tab):
    site = serve({"/": page("Long", paragraphs=320)})
    account.configure(site.url, **panel.settings).run()
    enter(tab, panel, f"/site/text?name={site.url}/&filter=Entry 310 ")
    click(tab, "Entry 310")
    expect(tab.locator("#found > p")).to_have_text(paragraph("Long", 310))
    expect(tab.locator("#found")).to_be_in_viewport()


def test_a_block_is_dropped_by_a_selector_only_if_its_name_is_its_own(account, serve, panel):
    boxes = "".join(f"<div><p class=text>{paragraph('Box', n)}</p></div>" for n in range(5))
    site = serve({"/": f"<main>{boxes}<p class=motto>{MOTTO}</p></main>"})
    account.configure(site.url, MAIN_CONTENT_ONLY=False, **panel.settings).run()
    lines = panel.start().find("//div[contains(@class, 'kept')]//pre", "/page", url=site.url)
    removed = [ast.literal_eval(line)[0].get("remove") for line in lines]
    assert removed == [None] * 5 + [["p.motto"]]


def test_no_line_drops_a_block_by_words_that_any_paragraph_may_have(account, serve, panel):
    site = serve({"/": page("Home").replace("</main>", "<p>The river</p></main>")})
    account.configure(site.url, MIN_LINE_LENGTH=0, **panel.settings).run()
    lines = panel.start().find("//div[contains(@class, 'kept')]//pre", "/page", url=site.url)
    assert "The river" in account.text.splitlines() and len(lines) == 2


def test_a_page_shows_what_it_declares(account, serve, panel, tab):
    head = '<meta name="author" content="Анна Белова"><meta property="og:site_name" content="Река">'
    head += '<meta property="article:published_time" content="2026-03-12T10:00:00Z">'
    site = serve({"/": page("Home", head=head).replace("<html>", '<html lang="en">')})
    account.configure(site.url, **panel.settings).run()
    enter(tab, panel, f"/page?url={site.url}/")
    expect(tab.locator("dd")).to_contain_text(["Diary", "en", "2026-03-12", "Анна Белова", "Река"])
