"""A site's page, its status, and the lines that they offer to paste, in Chromium."""

import ast

import pytest
from playwright.sync_api import expect

from diary import MOTTO, article, pasted
from sitetext.panel.config_lines import line_for
from sitetext.settings.load import load_settings
from support import Reply, page, paragraph
from visitor import PASSWORD, click, enter, press


def test_a_sites_page_says_what_was_read_and_what_was_left_out(account, diary, panel, tab):
    account.configure(diary.url, **panel.settings).run()
    diary.routes |= {"/c": article("New"), "/d": Reply("", 410), "/lost": article("Found")}
    account.run()
    enter(tab, panel)
    click(tab, diary.url)
    kinds = tab.locator("#kinds tbody tr")
    expect(kinds.locator("a")).to_have_text(["article", "copy", "failed"])
    expect(kinds.first).to_contain_text(f"5{len(account.text.encode()) / 1024:.1f} KB")
    for change, path in (("1 added", "/lost"), ("1 changed", "/c"), ("1 lost", "/d")):
        click(tab, change)
        expect(tab.locator("#changes a")).to_have_text([diary.url + path])
        tab.go_back()
    click(tab, "copy")
    expect(tab.locator("#pages a")).to_have_text([f"{diary.url}/copy"])
    click(tab, "Skipped links")
    expect(tab.locator("#notes")).to_contain_text("action=delete")
    assert pasted(tab) == {"url": f"{diary.url}/", "skip_service_pages": False}
    click(tab, "Template")
    expect(tab.locator("#notes")).to_contain_text(MOTTO)
    click(tab, diary.url, tab.locator("#notes"))
    expect(tab.locator("#found.dropped")).to_contain_text(MOTTO)
    tab.go_back()
    click(tab, "Other hosts")
    tab.get_by_text("Read it too").click()
    assert pasted(tab) == {"url": f"{diary.url}/", "hosts": ["other.example.org"]}


def test_the_text_is_searched_and_leads_to_its_page(account, serve, panel, tab):
    said = "Паром через реку ходит каждый день, пока её не скуёт <лёд> до весны."
    russian = page("B").replace("</main>", f"<p>{said.replace('<', '&lt;')}</p></main>")
    site = serve({"/": page("Home", ["/Паром"]), "/%D0%9F%D0%B0%D1%80%D0%BE%D0%BC": russian})
    account.configure(site.url, **panel.settings).run()
    enter(tab, panel, f"/site/text?name={site.url}/")
    assert tab.locator(".block p").all_inner_texts() == account.text.strip().splitlines()
    tab.get_by_label("Only paragraphs").fill("ПАРОМ  через")
    press(tab, "Enter")
    expect(tab.locator("mark")).to_have_text("Паром через")
    click(tab, said)
    expect(tab.locator("h1")).to_have_text(f"{site.url}/Паром")
    expect(tab.locator("#found > p")).to_have_text(said)
    click(tab, "Pages")
    tab.get_by_role("searchbox").fill("пАРом")
    press(tab, "Enter")
    expect(tab.locator("#pages a")).to_have_text([f"{site.url}/Паром"])


def test_searches_ignore_case_in_any_alphabet(account, serve, panel):
    said = ["Ёлка у реки ждёт Якова", "Știrea ȚĂRII", "Ο δρόμος της Αθήνας", "İzmir Straße 5"]
    site = serve({"/": "".join(f"<p>{line}" for line in said) + "<a href='/Ёж?q=1 2'></a>"})
    account.configure(site.url, MIN_LINE_LENGTH=0, MAIN_CONTENT_ONLY=False, **panel.settings).run()
    visitor, name = panel.start(), f"{site.url}/"
    typed = ["ёЛКА У РЕКИ ЖДЁТ я", "șTIREA țării", "ΔΡΌΜΟΣ ΤΗΣ", "İZMIR straße"]
    for text, line in zip(typed, said, strict=True):
        assert visitor.find("//div/p/a", "/site/text", name=name, filter=text) == [line]
    for text in ("ёЖ?Q=1 2", "%d1%91%d0%b6?q=1%202"):
        assert len(visitor.find("//table//a", "/page", url=text)) == 1


@pytest.mark.parametrize(
    ("limit", "offer"),
    [
        ({"max_kb": 0.3}, "fills its"),
        ({"max_pages": 1}, "stopped at"),
        ({"depth": 1}, "one deeper"),
        ({}, "whole host"),
        ({}, "sitemap"),
    ],
)
def test_the_overview_offers_the_line_that_brings_more(account, serve, panel, limit, offer):
    site = serve({f"/{name}": page(name[-1]) for name in ("blog/a", "blog/b", "c")})
    site.routes["/blog/"] = page("Home", ["a", "/c"])
    site.routes["/sitemap.xml"] = f"<urlset><url><loc>{site.url}/blog/b</loc></url></urlset>"
    account.configure({"url": f"{site.url}/blog/"} | limit, **panel.settings).run()
    before, name = account.marks, f"{site.url}/blog/"
    [line] = panel.start().find(f"//li[contains(text(), '{offer}')]//pre", "/site", name=name)
    entry = ast.literal_eval(line)[0] if line[0] == "{" else ast.literal_eval(f"{{{line}}}")
    account.configure({"url": name} | limit | entry, **panel.settings).run()
    assert set(account.marks) > set(before)


def test_each_kind_of_skipped_link_has_its_own_line(account, serve, panel):
    head = '<link rel="alternate" hreflang="ru" href="/ru/">'
    head += '<link rel="alternate" type="application/rss+xml" href="/news">'
    site = serve({"/": page("Home", ["/ru/", "/news"], head=head)})
    account.configure(site.url, LANGUAGES=["en"], **panel.settings).run()
    lines = panel.start().find("//pre", "/site/skipped", name=f"{site.url}/")
    assert [ast.literal_eval(line)[0] for line in lines] == [
        {"url": f"{site.url}/"} | change for change in ({"languages": []}, {"feeds": True})
    ]


@pytest.mark.parametrize("value", ['a[title="я"] > b', r"div.w-1\/2", "a\\", "it's\n"])
def test_a_line_is_python_and_joins_what_the_site_has(account, value):
    account.configure({"url": "http://example.com/", "remove": ".ad", "cookies": {"a": "b"}})
    settings, _ = load_settings(account.config)
    line = line_for(settings, settings.sites[0], remove=value)
    assert not line.is_entry and ast.literal_eval(f"{{{line.text}}}") == {"remove": [".ad", value]}


def test_a_missing_page_is_explained(account, serve, panel, tab):
    site = serve({"/blog/": page("Home", ["/shop"]), "/shop": page("Shop")})
    account.configure(f"{site.url}/blog/", **panel.settings).run()
    enter(tab, panel, f"/page?url={site.url}/shop")
    account.configure(pasted(tab), **panel.settings).run()
    assert account.marks == ["Home", "Shop"]


def test_failing_sites_are_not_ok_and_a_site_that_is_down_has_no_page(account, serve, panel, tab):
    ailing = serve({"/": page("Home", [f"/{name}" for name in "abc"]), "/a": page("A")})
    down, well = serve({"/": Reply("", 503)}), serve({"/": page("Well")})
    account.configure(ailing.url, down.url, well.url, **panel.settings).run()
    enter(tab, panel)
    outcomes = tab.locator("#sites [data-name=Outcome]")
    expect(outcomes).to_contain_text(["2 pages failed", "503", "ok"])
    expect(tab.locator("#sites .ok")).to_have_count(1)
    expect(tab.locator("#sites [data-name=Pages]").nth(1)).to_have_text("0")


def test_nothing_is_left_of_an_earlier_start_url(account, serve, panel, tab):
    site = serve({"/": page("Home", ["/a", "/lost"]), "/a": page("Old")})
    site.routes["/start"] = page("Start", ["/a"])
    account.configure(site.url, **panel.settings).run()
    site.routes["/a"] = page("New")
    account.configure({"url": f"{site.url}/start", "below_start": False}, **panel.settings)
    home = enter(tab, panel, "/failures")
    expect(tab.get_by_text("No page has failed")).to_be_visible()
    tab.goto(f"{home}/page?url={site.url}/a")
    expect(tab.get_by_text("no site of the config had it")).to_be_visible()
    expect(tab.locator(".kept, .dropped")).to_have_count(0)
    for account.hours_later in (0, 24 * 40):
        account.run()
        tab.reload()
        expect(tab.locator(".kept > p")).to_have_text([paragraph("New", n) for n in range(2)])
    tab.goto(f"{home}/page?url=/a")
    expect(tab.locator("#pages a")).to_have_text([f"{site.url}/a"])


def test_an_action_stays_until_it_is_done(account, serve, panel, tab):
    site = serve({"/": page("Home", ["/a"]), "/a": page("A")})
    account.configure(site.url, EVERY_HOURS=24, **panel.settings).run()
    enter(tab, panel, f"/page?url={site.url}/a")
    click(tab, "Fetch again")
    site.routes["/a"] = Reply("", 503)
    account.run()
    click(tab, "Status")
    expect(tab.locator(".queued")).to_contain_text("Not done yet: HTTP 503")
    site.routes["/a"] = page("B")
    account.hours_later = 2
    account.run()
    tab.reload()
    expect(tab.locator(".queued")).to_have_count(0)
    assert account.marks == ["Home", "B"]

    click(tab, "Run at next start")
    brief = {"MAX_RUN_MINUTES": 0.0001, "DELAY_SECONDS": 0.05}
    account.configure(site.url, EVERY_HOURS=24, **brief, **panel.settings).run()
    tab.reload()
    expect(tab.locator(".queued")).to_contain_text("Run text")
    account.configure(site.url, EVERY_HOURS=24, **panel.settings).run()
    tab.reload()
    expect(tab.locator(".queued")).to_have_count(0)


def test_secrets_stay_out_of_links_and_forms_which_still_work(account, serve, panel, tab):
    echo = f"<p>The server saw cookie-secret and header-secret, and says {PASSWORD} too.</p>"
    site = serve({"/": page("Home", ["/u/cookie-secret/?token=url-secret"])})
    site.otherwise = lambda asked: Reply("", 404) if "robots" in asked.path else echo
    entry = {"url": site.url, "cookies": {"id": "cookie-secret"}}
    entry["headers"] = {"X-Client": "header-secret", "Referer": site.url}
    account.configure(entry, **panel.settings).run()
    home = enter(tab, panel, "/page")
    seen = [tab.content()]
    for name in (f"{site.url}/u/***/?token=***", "Fetch again", "Stored HTML", "Status", "Cancel"):
        click(tab, name)
        seen += [tab.content(), tab.url]
    assert "The server saw *** and ***" in seen[1] and not tab.locator(".queued").count()
    account.configure(entry | {"dpeth": 3}, "http://example.org/", **panel.settings)
    for path in ("/", "/log", f"/source?url={site.url}/"):
        assert tab.goto(home + path).ok
        seen.append(tab.content())
    assert [text for text in seen if "-secret" in text or "open sesame" in text] == []


def test_a_file_that_the_next_run_upgrades_gives_a_plain_notice(account, diary, panel, tab):
    account.configure(diary.url, **panel.settings).run()
    for file in ("data/data.sqlite", "data/data.jobs.sqlite"):
        account.query("PRAGMA user_version = 1", file)
    home = enter(tab, panel)
    for path in ("/", "/failures", "/page", f"/site?name={diary.url}/"):
        assert tab.goto(home + path).ok
        expect(tab.locator(".notice.plain").first).to_contain_text("the next run upgrades")
        expect(tab.locator(".problem")).to_have_count(0)
    assert account.query("PRAGMA user_version", "data/data.jobs.sqlite") == [(1,)]
