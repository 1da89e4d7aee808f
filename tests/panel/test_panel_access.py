"""Signing in and out, https, and the panel's own database."""

import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from glossary import LESSON, Glossary
from market import Market, advert
from support import page
from visitor import COMMAND, PASSWORD, Visitor, click, enter, press, sign_in

GATE = "data/data.panel.sqlite"
SITE = "http://example.com/"


@pytest.fixture
def configured(account, panel):
    return account.configure(SITE, **panel.settings)


def test_it_does_not_start_without_a_password(account):
    run = account.configure(SITE).run(*COMMAND)
    assert run.code == 2 and "PANEL_PASSWORD" in run.stderr


def test_wrong_guesses_are_slowed_for_everyone(configured, panel):
    url = panel.start(signed_in=False).url
    assert [Visitor(url).post("/sign-in", password=n).status_code for n in "abc"] == [401] * 3
    configured.query("UPDATE gate SET wrong = wrong + 5", GATE)  # a long wait
    assert Visitor(url).post("/sign-in", password=PASSWORD).status_code == 429
    configured.query("UPDATE gate SET at = at - 61", GATE)
    Visitor(url).sign_in()


def test_a_new_password_signs_everyone_out(configured, panel):
    visitor = panel.start()
    configured.configure(SITE, **panel.settings | {"PANEL_PASSWORD": "another"})
    assert visitor.get().status_code == 401


def test_a_change_needs_the_token_and_leads_nowhere_else(market, panel):
    market.offer(advert("Fort")).run(panel.settings)
    visitor = panel.start()
    form = {"action": "run", "target": "loader cars", "loader": "cars", "field": "make"}
    form |= {"parent": "", "found": "Fort", "match": "Ford"}
    for path in ("/queue", "/cancel", "/moderation/decide", "/moderation/undo", "/sign-out"):
        assert visitor.post(path, **form, token="guessed").status_code == 400
    assert not market.file("matches.csv").exists()
    assert visitor.post("/queue", **form, back="//example.invalid/").url.startswith(visitor.url)


def test_another_site_cannot_send_guesses(configured, panel):
    visitor = panel.start(signed_in=False)
    visitor.session.headers["Sec-Fetch-Site"] = "cross-site"
    assert visitor.post("/sign-in", password=PASSWORD).status_code == 400


def test_a_strangers_page_betrays_no_secret(account, panel):
    account.configure(SITE, **panel.settings | {"PANEL_PASSWORD": "Sign in"})
    assert "***" not in panel.start(signed_in=False).get("/log", filter="Sign in").text


def test_a_copied_cookie_ends_with_its_sign_in_and_no_other_does(configured, panel, tab):
    home = enter(tab, panel)
    colleague, copy = Visitor(home).sign_in(), tab.context.cookies()
    click(tab, "Sign out")
    tab.context.add_cookies(copy)
    assert (tab.reload().status, colleague.get().status_code) == (401, 200)
    for path in configured.folder.glob(f"{GATE}*"):
        path.unlink()
    assert tab.reload().status == 401


def test_signing_in_from_a_second_tab(configured, panel, tab):
    home, second, third = panel.start(False).url, tab.context.new_page(), tab.context.new_page()
    second.goto(f"{home}/log")
    third.goto(f"{home}/failures")
    sign_in(tab, home)
    sign_in(second)
    expect(second.locator("h1")).to_have_text("Log")
    for path in ("/sign-in", "/sign-out", "/queue"):
        second.goto(home + path)
        expect(second.locator("h1")).to_have_text("Status")
    click(tab, "Sign out")
    sign_in(third)
    expect(third.locator("h1")).to_have_text("Failures")


def as_cgi(account, **request):
    account.variables = {"GATEWAY_INTERFACE": "CGI/1.1", "REQUEST_METHOD": "GET", "PATH_INFO": "/"}
    account.variables |= {"SERVER_NAME": "my.example", "SERVER_PORT": "80"} | request
    return account.run(*COMMAND)


@pytest.mark.parametrize(
    ("sender", "status"),
    [
        ({"REMOTE_ADDR": "203.0.113.5"}, 403),
        ({"REMOTE_ADDR": "203.0.113.5", "HTTP_X_FORWARDED_FOR": "127.0.0.1"}, 403),
        ({"REMOTE_ADDR": "127.0.0.1", "HTTP_X_REAL_IP": "203.0.113.5"}, 403),
        ({"REMOTE_ADDR": "203.0.113.5", "HTTPS": "on"}, 401),
        ({"REMOTE_ADDR": "203.0.113.5", "HTTP_X_FORWARDED_PROTO": "https"}, 401),
        ({"REMOTE_ADDR": "::ffff:127.0.0.1"}, 401),
    ],
)
def test_only_this_machine_may_use_plain_http(configured, sender, status):
    assert as_cgi(configured, **sender).stdout.startswith(f"Status: {status}")


def test_the_manuals_cgi_script_under_apache(apache, serve, panel, tab):
    site = serve({"/": page("Home", ["/я"]), "/%D1%8F": page("Дом")})
    apache.account.configure(site.url, code="print('a stray line')", **panel.settings).run()
    apache.start()
    from_afar = {"X-Forwarded-For": "203.0.113.5"}
    tab.set_extra_http_headers(from_afar)
    assert tab.goto(apache.http).status == 403
    expect(tab.locator("main a")).to_have_text(apache.http.replace("http:", "https:") + "/")
    expect(tab.get_by_label("Password")).to_have_count(0)
    stranger = Visitor(apache.http)
    stranger.session.headers.update(from_afar)
    assert stranger.post("/sign-in", password=PASSWORD).status_code == 403

    sign_in(tab, apache.https)
    [cookie] = tab.context.cookies()
    assert (cookie["secure"], cookie["path"]) == (True, "/cgi-bin/panel.cgi")
    expect(tab.locator("header")).to_have_css("display", "flex")
    tab.goto(f"{apache.https}/page?url={site.url}/я")
    expect(tab.locator(".block.kept")).to_contain_text(["MarkДом"] * 2)
    click(tab, "Fetch again")
    expect(tab.get_by_role("button", name="Cancel")).to_be_visible()
    click(tab, "Sign out")
    assert tab.url == f"{apache.https}/"


def test_moderation_and_restoring_under_apache(apache, serve, panel, tab):
    market, glossary = Market(apache.account, serve), Glossary(apache.account, serve)
    words = {"language": "ro", "dictionary": "words.txt"}
    settings = {"SITES": [glossary.write(a=LESSON).site.url], "WORDS": words}
    # XPath, because Apache may run an older Python than this one's CSS library was installed for.
    loader = {"next_page": None, "item_links": "//a[@class]", "fields": {"make": "//b"}}
    market.offer(advert("Лада")).run(panel.settings | settings, **loader)
    apache.start()
    sign_in(tab, apache.https)
    click(tab, "Moderation")
    tab.get_by_label("Search for Лада").fill("vaz")
    press(tab, "Enter")
    assert market.rows("matches.csv", "found", "match") == [("Лада", "ВАЗ")]
    click(tab, "Reports")
    expect(tab.locator("#days")).to_be_visible()
    tab.goto(f"{apache.https}/words/restore")
    tab.get_by_label("Text without").fill("Si cand vine")
    tab.get_by_role("button", name="Restore").click()
    expect(tab.get_by_label("Restored text")).to_have_text("Și când vine")


def test_a_released_file_is_upgraded_with_its_key_and_its_count(configured, panel):
    (configured.folder / "data").mkdir()
    with closing(sqlite3.connect(configured.folder / GATE)) as db:
        db.executescript(
            "CREATE TABLE gate (id INTEGER PRIMARY KEY, salt BLOB, wrong INTEGER, at REAL);"
            "INSERT INTO gate VALUES (1, x'0123', 2, 0); PRAGMA user_version = 1"
        )
    visitor = panel.start(signed_in=False)
    assert configured.query("SELECT salt, wrong FROM gate", GATE) == [(b"\x01\x23", 2)]
    assert visitor.sign_in().post("/sign-out").status_code == 401


def test_a_newer_file_is_left_as_it_is(configured):
    as_cgi(configured)
    configured.query("PRAGMA user_version = 99", GATE)
    before, run = (configured.folder / GATE).read_bytes(), as_cgi(configured)
    assert "newer version" in run.stdout and str(configured.folder) not in run.stdout
    assert "data.panel.sqlite was written by a newer version" in run.stderr
    configured.variables = {}
    assert configured.run(*COMMAND).code == 2
    assert (configured.folder / GATE).read_bytes() == before


def test_a_busy_file_is_left_as_it_is(configured):
    as_cgi(configured)
    salt = configured.query("SELECT salt FROM gate", GATE)
    with closing(sqlite3.connect(configured.folder / GATE)) as db:
        db.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
        impatient = "import sitetext.base.database as database; database.BUSY_SECONDS = 0; sys.exit"
        run = configured.run("-c", COMMAND[1].replace("sys.exit", impatient))
    assert "is busy" in run.stdout and "data.panel.sqlite: database is locked" in run.stderr
    assert configured.query("SELECT salt FROM gate", GATE) == salt


def test_a_damaged_file_is_started_anew(configured, panel):
    visitor = panel.start()
    (configured.folder / GATE).write_bytes(b"damage" * 1000)
    assert visitor.get().status_code == 401
    visitor.sign_in()
