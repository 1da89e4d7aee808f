import random
import time

import pytest

from support import Reply, page, redirect

DAY = 24


def tagged(html):
    tag = f'"{hash(html)}"'
    return lambda asked: (
        Reply("", 304) if asked.headers["If-None-Match"] == tag else Reply(html, 200, {"ETag": tag})
    )


@pytest.fixture
def site(account, serve):
    """Crawled once."""
    pages = {"/": page("Home", ["/a", "/b"], 9), "/a": page("A"), "/b": page("B")}
    site = serve({path: tagged(html) for path, html in pages.items()})
    account.configure(site.url).run()
    site.requests.clear()
    return site


def test_a_rerun_asks_conditionally_parses_nothing_and_touches_nothing(account, site):
    before = account.output.stat()
    account.query("UPDATE bodies SET body = x'00'")  # a parse would find the store damaged
    run = account.run()
    assert (run.code, run.stderr) == (0, "") and "data.txt is unchanged" in run.stdout
    assert [bool(asked.headers["If-None-Match"]) for asked in site.requests[1:]] == [True] * 3
    assert account.output.stat().st_mtime_ns == before.st_mtime_ns
    assert not account.output.with_suffix(".bak").exists()


def test_the_store_is_private(account, site):
    assert account.output.with_suffix(".sqlite").stat().st_mode & 0o777 == 0o600


def test_offline_applies_new_rules_with_no_request(account, site):
    entry = {"url": site.url, "remove": "p:first-child", "stop_words": ["ferry"]}
    assert account.configure(entry, OFFLINE=True).run().code == 0
    assert "Entry 0" not in account.text and "ferry" not in account.text
    assert (account.marks, site.requests) == (["Home", "A", "B"], [])


@pytest.mark.parametrize(
    ("change", "marks"),
    [
        ({"/a": Reply("", 503)}, "Home A B"),
        ({"/a": Reply("", 403)}, "Home A B"),
        ({"/a": redirect("/down"), "/down": Reply("", 502)}, "Home A B"),
        ({"/a": Reply("", 404)}, "Home B"),
        ({"/a": Reply("", 410)}, "Home B"),
        ({"/robots.txt": "User-agent: *\nDisallow: /a"}, "Home B"),
        ({"/a": page("New")}, "Home New B"),
    ],
)
def test_what_keeps_a_page_and_what_removes_it(account, site, change, marks):
    site.routes |= change
    assert (account.run().code, account.marks) == (0, marks.split())


@pytest.mark.parametrize(
    "change",
    [
        {"/": Reply("", 500)},
        {"/": Reply("", 403)},
        {"/robots.txt": Reply("", 503)},
        {"/": "<p>We are closed for maintenance, and will be back very soon.</p>"},
    ],
)
def test_a_site_that_is_down_keeps_its_text_and_says_so(account, site, change):
    good = account.text
    site.routes |= change
    for _ in range(2):  # the bad copy must not become the good one
        run = account.run()
        assert (run.code, account.text) == (1, good)
        assert f"last good text, of {time.strftime('%Y')}" in run.stderr


def test_the_last_good_text_is_kept_only_for_keep_pages_days(account, serve, site):
    site.routes["/"] = Reply("", 500)
    account.configure(site.url, serve({"/": page("Other")}).url)
    kept = ["Home", "A", "B", "Other"]
    for days, marks in ((9, kept), (38, kept), (40, ["Other"])):
        account.hours_later = days * DAY
        assert (account.run().code, account.marks) == (1, marks)


def test_a_site_that_has_really_shrunk_is_accepted_with_new_settings(account, site):
    site.routes["/"] = page("Small", paragraphs=1)
    assert "change its max_kb" in account.run().stderr
    assert account.configure((site.url, 2, True, 500)).run().code == 0
    assert account.marks == ["Small"]


def test_each_site_keeps_its_own_schedule(account, serve, site):
    hourly = serve({"/": page("Hourly")})
    account.configure(site.url, {"url": hourly.url, "every_hours": 1}, EVERY_HOURS=24)
    for account.hours_later, asked in ((0, (0, 1)), (0.5, (0, 1)), (2, (0, 2)), (25, (3, 3))):
        assert account.run().code == 0
        assert (len(site.paths), len(hourly.paths)) == asked
        assert account.marks == ["Home", "A", "B", "Hourly"]


def test_a_deleted_output_comes_back_though_no_site_is_due(account, site):
    account.configure(site.url, EVERY_HOURS=24).run()
    assert "no site is due" in account.run().stdout
    account.output.unlink()
    account.run()
    assert (account.marks, site.requests) == (["Home", "A", "B"], [])


def test_a_paused_run_always_gets_further(account, site):
    site.routes["/b"] = page("New")
    account.configure(site.url, MAX_RUN_MINUTES=0.0001)
    runs = [account.run()]
    while runs[-1].code == 3 and len(runs) < 10:
        assert (runs[-1].stderr, account.marks) == ("", ["Home", "A", "B"])
        runs.append(account.run())
    assert (runs[0].code, runs[-1].code) == (3, 0)
    assert (account.marks, site.paths) == (["Home", "A", "New"], ["/", "/a", "/b"])


def stored(account):
    return {url.rpartition("/")[2] for (url,) in account.query("SELECT url FROM pages")}


def test_old_pages_are_purged_by_an_online_run_only(account, site):
    site.routes["/"] = page("Home", ["/a"], 9)
    account.hours_later = 31 * DAY
    account.configure(site.url, OFFLINE=True).run()
    assert stored(account) == {"", "a", "b"}
    account.configure(site.url).run()
    assert stored(account) == {"", "a"}


def test_pages_that_a_schedule_serves_are_not_purged(account, site):
    account.configure(site.url, KEEP_PAGES_DAYS=0, EVERY_HOURS=24).run()
    assert stored(account) == {"", "a", "b"}
    account.configure(site.url, KEEP_PAGES_DAYS=0).run()
    assert stored(account) == set()


def test_past_its_size_the_store_drops_bodies_and_keeps_text(account, serve):
    noise = random.Random(1)
    links = [f"/{number}" for number in range(10)]
    pages = {
        link: tagged(f"{page(link[1:])}<!--{noise.randbytes(50_000).hex()}-->") for link in links
    }
    site = serve({"/": tagged(page("Home", links)), **pages})
    account.configure(site.url, STORE_MAX_MB=0.3).run()
    whole = account.text
    assert account.output.with_suffix(".sqlite").stat().st_size <= 0.31 * 2**20
    kept = account.query("SELECT url FROM bodies JOIN pages ON id = page")
    assert (f"{site.url}/9",) in kept and (f"{site.url}/0",) not in kept
    account.output.unlink()
    account.configure(site.url, OFFLINE=True).run()
    assert account.text == whole


@pytest.mark.parametrize("name", ["data.sqlite", "data.jobs.sqlite"])
@pytest.mark.parametrize("good_bytes", [0, 8192])
def test_a_damaged_file_is_set_aside_and_rebuilt(account, site, name, good_bytes):
    path = account.output.with_name(name)
    path.write_bytes(path.read_bytes()[:good_bytes].ljust(path.stat().st_size, b"?"))
    run = account.run()
    assert (run.code, account.marks) == (1, ["Home", "A", "B"])
    [aside] = path.parent.glob(f"{name}.damaged*[0-9]")
    assert aside.name in run.stderr
    assert account.run().code == 0
