"""The panel over HTTP."""

import re
import threading
from html import escape

import pytest

from market import advert
from support import page, paragraph, wait_until
from visitor import PASSWORD

PAGES = ["/", "/page", "/failures", "/log", "/moderation", "/moderation/decided", "/reports"]
PAGES += ["/reports/daily.csv", "/words", "/words/unknown", "/words/restore"]
SCRIPT = "<script>alert(1)</script>"


def test_every_page_asks_for_the_password_and_works_before_the_first_run(market, panel):
    market.configure(panel.settings | {"WORDS": {"language": "ro"}})
    visitor = panel.start(signed_in=False)
    assert {visitor.get(path).status_code for path in [*PAGES, "/source", "/lost"]} == {401}
    visitor.sign_in()
    assert {path: visitor.get(path).status_code for path in PAGES} == dict.fromkeys(PAGES, 200)
    assert not market.site.requests
    visitor.post("/sign-out")
    assert visitor.get().status_code == 401


def test_status_failures_and_log(account, serve, panel):
    pages = {f"/{name}": page(name) for name in "abcdefghi"}
    site = serve(pages | {"/": page("Home", [*pages, "/lost"])})
    account.configure(site.url, EVERY_HOURS=24, **panel.settings).run()
    visitor = panel.start()
    [row] = visitor.find("//table[@id='sites']/tr")
    assert re.fullmatch(rf"{site.url}/ ok (\S+ \S+ ){{2}}11 \S+ KB \d+ MB", row), row
    assert visitor.find("//table[@id='jobs']//b") == ["ok"]
    assert visitor.find("//td[1]", "/failures") == ["HTTP 404 Not Found"]
    [lines] = visitor.find("//pre", "/log", filter="LOST")
    assert "/lost: HTTP 404" in lines and "---" not in lines


def test_it_shows_a_running_crawl_and_does_not_disturb_it(account, serve, panel):
    release = threading.Event()
    site = serve({"/": page("Home", ["/a", "/slow"]), "/a": page("A")})
    site.routes["/slow"] = lambda _: release.wait(60) and page("B")
    process = account.configure(site.url, **panel.settings).start()
    wait_until(lambda: "/slow" in site.paths)
    visitor = panel.start()
    assert "2 pages so far" in visitor.find("//p[@class='progress']")[0]
    assert visitor.post("/queue", action="run", target="text").status_code == 200
    release.set()
    assert (process.communicate()[1], process.returncode, account.marks) == ("", 0, ["Home", *"AB"])
    assert visitor.find("//div[contains(@class, 'queued')]/span") == ["Run text"]


def test_a_page_block_by_block(account, serve, panel):
    again = f"<p>{paragraph('A')}</p><p>Short</p><p class=ad>{paragraph('Ad')}</p></main>"
    site = serve({"/": page("Home", ["/a", "/я"]), "/a": page("A")})
    site.routes["/%D1%8F"] = page("B", [], 1).replace("</main>", again)
    account.configure({"url": site.url, "remove": ".ad"}, **panel.settings).run()
    visitor = panel.start()
    verdicts = visitor.find("//small/b", "/page", url=f"{site.url[7:]}/я")
    for verdict, cause in zip(
        verdicts, ("Kept", "DROP_REPEATS", "MIN_LINE", "remove"), strict=True
    ):
        assert cause in verdict
    assert visitor.find("//table//a", "/page", url="я") == [f"{site.url}/я"]


def test_actions_wait_for_the_next_run(glossary, panel):
    glossary.write(a=["O casă."], b=["O masă."]).run(EVERY_HOURS=24, **panel.settings)
    site, visitor = glossary.site, panel.start()
    for action, target, paths, words in (
        ("fetch", f"{site.url}/a", ["/a"], "nothing new"),
        ("index", f"{site.url}/b", [], "1 page indexed"),
        ("run", "text", ["/", "/a", "/b"], "nothing new"),
    ):
        site.requests.clear()
        assert visitor.post("/queue", action=action, target=target).status_code == 200
        assert not site.requests
        assert f"words: {words}" in glossary.account.run().stdout
        assert (site.paths, visitor.find("//div[contains(@class, 'queued')]")) == (paths, [])
    assert visitor.post("/queue", action="fetch", target="http://example.org/").status_code == 400


def test_crawled_text_stays_text_and_secrets_stay_secret(market, panel):
    def echo(asked):
        sent = f"{asked.headers['X-Key']} {asked.headers['Cookie']} {PASSWORD}"
        return f"<p>The server saw <code>{escape(SCRIPT)}</code> and {sent} too.{SCRIPT}"

    market.offer(advert(escape(SCRIPT))).site.routes["/"] = echo
    url = market.site.url.replace("://", "://me:url-secret@")
    site = {"url": url, "headers": {"X-Key": "key-secret"}, "cookies": {"id": "cookie-secret"}}
    market.run(panel.settings | {"SITES": [site], "WORDS": {"language": "en"}})
    visitor = panel.start()
    query = {"url": f"{market.site.url}/", "word": "server", "filter": SCRIPT}
    texts = [visitor.get(path, **own).text for path in [*PAGES, "/source"] for own in ({}, query)]
    assert sum("alert(1)" in text for text in texts) >= 6
    for text in texts:
        assert SCRIPT not in text and not re.search(r"\w-secret|open sesame", text), text


def test_words(glossary, panel):
    glossary.write(a=["Sunt copii în blogosferă.", "Un copil vine."]).run(**panel.settings)
    visitor = panel.start()
    assert visitor.find("//table//tr/th[not(../../self::thead)]", "/words", word="Copil") == [
        "copil",
        "copii",
    ]
    assert visitor.find("//div[@class='block']/p", "/words", word="in") == [
        "Sunt copii în blogosferă."
    ]
    assert visitor.find("//th/a", "/words/unknown") == ["blogosferă"]
    assert "over 20000 characters" in visitor.post("/words/restore", text="si " * 7000).text


@pytest.mark.parametrize("file", ["data.sqlite", "data.jobs.sqlite", "words/words.sqlite"])
def test_a_damaged_file_is_named_and_left_for_the_run(glossary, panel, file):
    glossary.write(a=["O casă."]).run(**panel.settings)
    path = glossary.account.folder / "data" / file
    path.write_bytes(b"damage" * 1000)
    visitor = panel.start()
    assert path.name in visitor.get().text + visitor.get("/words/unknown").text
    assert path.read_bytes() == b"damage" * 1000


def test_diacritics_are_learned_anew_only_after_the_panel_has_used_them(glossary, panel):
    glossary.write(a=["Și o casă."]).run(**panel.settings)
    glossary.write(b=["Și în țară."]).account.run()
    visitor = panel.start()
    assert "țară" not in visitor.post("/words/restore", text="si tara").text
    glossary.account.run()
    assert "țară" in visitor.post("/words/restore", text="si tara").text


def test_a_database_that_a_first_run_is_still_making_is_not_called_damaged(market, panel):
    market.configure(panel.settings | {"WORDS": {"language": "ro"}})
    for name in ("data", "data.jobs", "records/records", "words/words"):
        path = market.account.folder / f"data/{name}.sqlite"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    visitor = panel.start()
    for path in ("/", "/reports", "/words/unknown"):
        assert visitor.find("//p[contains(@class, 'problem')]", path) == []
