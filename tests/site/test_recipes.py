"""Runs each config of docs/recipes.md against a site of its kind."""

import gzip
import re

from stories import flat, frame, only, story, warc_record, written

from support import PROJECT, Reply

MANUAL = (PROJECT / "docs/recipes.md").read_text("utf-8")


def run_recipe(account, heading, site=None):
    recipe = re.search(rf"## {heading}\n.*?```python\n(.*?)```", MANUAL, re.DOTALL)[1]
    run = account.configure(
        code=recipe.replace("https://example.com", site.url if site else "")
    ).run()
    assert (run.code, run.stderr) == (0, "")


def test_a_corpus_in_one_language(account, serve):
    wanted = "Паром отходит от пристани каждый час, если на реке нет тумана и сильного ветра."
    others = (
        "<p>The ferry leaves the pier every hour, unless there is fog on the river.</p>"
        "<p>По вопросам рекламы на бортах парома обращайтесь в контору на пристани.</p>"
        "<pre><code>for (hour = 6; hour < 22; hour++) { отплыть(паром, hour); }</code></pre>"
    )
    head = '<meta name="author" content="Контора">'
    site = serve({"/": frame(f"<article><p>{wanted}</p>{others}</article>", head=head)})
    run_recipe(account, "A corpus in one language", site)
    assert written(account) == [wanted]
    assert account.json_lines("data/pages.jsonl")[0]["author"] == "Контора"


def test_a_news_feed(account, serve):
    site = serve(flat(3, links=["/"]))
    for account.hours_later, entry in ((0, 0), (24, 1), (24 * 60, 1)):
        feed = f"<rss><channel><link>/</link><item><link>/{entry}</link></item></channel></rss>"
        site.routes["/rss.xml"] = Reply(feed, 200, {"Content-Type": "application/rss+xml"})
        run_recipe(account, "A news feed", site)
    assert written(account) == only(1, 0)


def test_a_wiki(account, serve):
    tools = ["/wiki/Talk:A", "/wiki/A?action=edit", "/wiki/A?oldid=3", "/wiki/B"]
    routes = {"/wiki/": story("Home", ["/wiki/A"]), "/wiki/A": story("A", tools)}
    site = serve(routes | {"/wiki/B": story("B")})
    run_recipe(account, "A wiki", site)
    assert (site.paths, account.marks) == (["/wiki/", "/wiki/A", "/wiki/B"], ["Home", "A", "B"])


def test_a_large_site(account, serve):
    site = serve(flat(2) | {"/unlinked": story(2)})
    site.routes["/sitemap.xml"] = "<urlset><url><loc>/unlinked</loc></url></urlset>"
    for account.hours_later in (0, 0.25):
        run_recipe(account, "A large site on a host that kills long runs", site)
    assert written(account) == only("Home", 0, 1, 2) and len(site.paths) == 5


def test_an_archive(account):
    record = warc_record("http://example.com/", story("A"))
    (account.folder / "saved.warc.gz").write_bytes(gzip.compress(record))
    run_recipe(account, "An archive")
    assert written(account) == only("A")
