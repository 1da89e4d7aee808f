"""Slow troubles: outages, refusals, waits, lost cookies and wrong clocks."""

import os
import pty
import subprocess
import sys

import pytest

from support import PROJECT, Reply, page, redirect

DAY = 24
LINKS = [f"/{number}" for number in range(15)]
ALL = ["Home", *(link[1:] for link in LINKS)]
NOTICE = "<p>We are closed for maintenance, and will be back very soon.</p>"


@pytest.fixture
def site(serve):
    return serve({"/": page("Home", LINKS)} | {link: page(link[1:]) for link in LINKS})


def fail_everywhere(site, reply):
    site.routes, site.otherwise = {"/robots.txt": Reply("", 404)}, reply


def run_at(account, site, hours):
    """The run, with the pages that it asked for."""
    account.hours_later = hours
    site.requests.clear()
    run = account.run()
    run.asked = site.paths
    return run


@pytest.mark.parametrize(
    ("status", "closed", "stay"),
    [(302, 503, True), (302, 404, True), (301, 403, True), (301, 404, False)],
)
def test_many_pages_redirect_to_one_that_fails(account, site, status, closed, stay):
    account.configure(site.url).run()
    site.routes |= dict.fromkeys(LINKS[:3], redirect("/closed", status))
    site.routes["/closed"] = Reply("", closed)
    for day in (1, 2):
        run_at(account, site, day * DAY)
        assert account.marks == (ALL if stay else ["Home", *ALL[4:]])


@pytest.mark.parametrize(
    ("status", "target", "stay"),
    [(302, "/", True), (307, "/index.php", True), (301, "/", False), (302, "/0", False)],
)
def test_a_page_that_sends_visitors_to_the_front_page_for_now(account, site, status, target, stay):
    account.configure(site.url).run()
    site.routes |= {"/14": redirect(target, status), "/index.php": redirect("/", 301)}
    for day in (1, 2):
        assert run_at(account, site, day * DAY).code == 0
        assert account.marks == (ALL if stay else ALL[:-1])
    run_at(account, site, 32 * DAY)
    assert account.marks == ALL[:-1]


def test_html_that_now_stops_half_way_does_not_replace_the_whole_page(account, site):
    whole = page("Long", paragraphs=9) + "</html>"
    site.routes["/0"] = whole
    account.configure(site.url).run()
    before = account.text
    site.routes["/0"] = whole[:700]
    run_at(account, site, DAY)
    assert account.text == before and "stops half-way" in account.log
    run_at(account, site, 32 * DAY)
    assert "Entry 1 of the diary, MarkLong" in account.text != before


def test_a_whole_page_may_grow_shorter(account, site):
    for day, paragraphs in enumerate((9, 5)):
        site.routes["/0"] = page("Long", paragraphs=paragraphs) + "</html>" + " " * 3000
        run_at(account.configure(site.url), site, day * DAY)
    assert account.text.count("MarkLong") == 5


@pytest.mark.parametrize("reply", [Reply("", 503), NOTICE], ids=["an outage", "a notice"])
@pytest.mark.parametrize("every_hours", [0, 720])
def test_a_site_that_is_crawled_rarely_outlives_an_outage(account, site, every_hours, reply):
    account.configure(site.url, EVERY_HOURS=every_hours).run()
    fail_everywhere(site, reply)
    for hours in (40 * DAY, 40 * DAY + 1, 45 * DAY):
        account.output.unlink()
        assert (run_at(account, site, hours).code, account.marks) == (1, ALL)


def test_a_clock_that_was_far_ahead_freezes_nothing(account, site):
    run_at(account.configure(site.url, EVERY_HOURS=24), site, 365 * DAY)
    site.routes["/0"] = page("New")
    assert len(run_at(account, site, 0).asked) == len(ALL)
    assert run_at(account, site, -1).asked == []
    fail_everywhere(site, NOTICE)
    run_at(account, site, DAY)
    assert account.marks == ["Home", "New", *ALL[2:]]


def test_a_refusing_site_is_asked_less_and_less_and_told_of_once_a_day(account, serve, site):
    unscheduled = serve({"/": page("Other")})
    account.configure({"url": site.url, "every_hours": 24}, unscheduled.url).run()
    fail_everywhere(site, Reply("", 403))
    runs = [run_at(account, site, hours) for hours in (25, 25.25, 25.5, 25.75, 26.5, 49)]
    assert [len(run.asked) for run in runs] == [10, 10, 0, 10, 0, 10]
    assert [bool(run.stderr) for run in runs] == [True, False, False, False, False, True]
    assert {run.code for run in runs} == {1} and account.marks == [*ALL, "Other"]
    fail_everywhere(site, Reply("", 503))
    assert "503" in run_at(account, site, 53).stderr


def test_a_back_off_ends_on_a_terminal_and_with_new_settings(account, site):
    fail_everywhere(site, Reply("", 403))
    account.configure(site.url, EVERY_HOURS=24)
    assert [len(run_at(account, site, 0).asked) for _ in range(3)] == [1, 1, 0]
    screen, terminal = pty.openpty()
    command = [sys.executable, PROJECT / "crawler.py"]
    run = subprocess.run(command, env=account.environment, stdin=terminal, capture_output=True)
    os.close(screen)
    os.close(terminal)
    assert site.paths == ["/"] and b"403" in run.stderr
    account.configure(site.url, EVERY_HOURS=24, USER_AGENT="other/1")
    assert run_at(account, site, 0).asked == ["/"]


def test_a_wait_is_remembered_for_at_most_a_week(account, site):
    site.routes["/"] = Reply("", 429, {"Retry-After": "99999999"})
    account.configure(site.url)
    assert [run_at(account, site, day * DAY).asked for day in (0, 6.9, 7.1)] == [["/"], [], ["/"]]


def test_pages_that_always_ask_for_a_wait_do_not_freeze_their_site(account, site):
    site.routes |= dict.fromkeys(LINKS[3:], Reply("", 503, {"Retry-After": "3600"}))
    account.configure(site.url).run()
    site.routes["/0"] = page("New")
    for day in (1, 2):
        run_at(account, site, day * DAY)
    assert "New" in account.marks


def test_a_long_crawl_delay_is_kept_across_runs(account, serve):
    routes = {"/": page("Home", ["/gone", "/a"]), "/a": page("A")}
    site = serve(routes | {"/robots.txt": "User-agent: *\nCrawl-delay: 3000"})
    account.configure(site.url)
    runs = [run_at(account, site, half / 2) for half in range(5)]
    assert [run.asked for run in runs] == [["/"], [], ["/gone"], [], ["/a"]]
    assert (runs[-1].code, account.marks) == (0, ["Home", "A"])


def test_cookies_outlast_a_pause_but_not_the_crawl(account, serve):
    site = serve({"/": Reply(page("Home", ["/a"]), 200, {"Set-Cookie": "seen=yes"})})
    site.routes["/a"] = lambda asked: page("A" if asked.headers["Cookie"] else "Guest")
    account.configure(site.url, MAX_RUN_MINUTES=0.0001)
    assert account.run().code == 3
    assert any(account.run().code == 0 for _ in range(6)) and account.marks == ["Home", "A"]
    assert account.query("SELECT cookies FROM visits") == [(None,)]


def test_clean_param_rules_are_replayed(account, serve):
    links = ["/a?ref=1", "/a?ref=2"]
    site = serve({"/": page("Home", links), "/robots.txt": "Clean-param: ref"})
    site.otherwise = page("A")
    account.configure(site.url, EVERY_HOURS=72).run()
    assert len(site.paths) == 2
    run_at(account.configure(site.url, EVERY_HOURS=72, MIN_LINE_LENGTH=10), site, 48)
    assert (site.requests, account.marks) == ([], ["Home", "A"])


def test_recheck_days_spares_a_page_whose_token_alone_changes(account, site):
    site.routes["/0"] = lambda _: page(
        "0", head=f'<meta name="csrf" content="{os.urandom(8).hex()}">'
    )
    account.configure(site.url, RECHECK_DAYS=10_000, KEEP_PAGES_DAYS=0)
    runs = [run_at(account, site, hours) for hours in (0, 9000 * DAY, 9000 * DAY + 0.01)]
    assert (runs[-1].asked, account.marks) == (["/"], ALL)
