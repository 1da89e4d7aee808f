import gzip
import shutil

import pytest

from sitetext.site.compose.size_limit import whole_sentences
from support import Reply, page, paragraph, redirect

TREE = {
    "/": page("Home", ["/a", "/b"]),
    "/a": page("A", ["/", "/a1", "/b"]),
    "/a1": page("A1", ["/deep"]),
    "/b": page("B", ["/b1"]),
    "/b1": page("B1"),
    "/deep": page("Deep"),
}


@pytest.mark.parametrize(("depth", "marks"), [(1, "Home"), (2, "Home A B"), (3, "Home A A1 B B1")])
def test_depth_first_within_the_depth(account, serve, depth, marks):
    site = serve(TREE)
    run = account.configure((site.url, depth, True, 100)).run()
    assert (run.code, run.stderr, account.marks) == (0, "", marks.split())
    assert len(site.paths) == len(marks.split())
    assert f"{site.url}/ parsed to depth {depth}: " in run.stdout


def test_the_exact_bytes_of_two_sites(account, serve):
    one, skipped, two = (serve({"/": page(mark, paragraphs=1)}) for mark in "ABC")
    account.configure(one.url, (skipped.url, 0, True, 1), two.url).run()
    assert account.text == f"{paragraph('A')}\r\n\r\n{paragraph('C')}\r\n\r\n"
    assert not skipped.requests


def test_kinds_of_link(account, serve):
    head = '<base href="/in/"><meta http-equiv="refresh" content="9; url=refresh">'
    extra = '<iframe src="frame"></iframe><map><area href="area"></map><a href="x.png">x</a>'
    nofollow = page("area", ["/never"], head='<meta name="robots" content="nofollow">')
    routes = {"/in/refresh": page("refresh"), "/in/frame": page("frame"), "/in/area": nofollow}
    site = serve({"/": page("Home", head=head) + extra, **routes})
    account.configure((site.url, 5)).run()
    assert site.paths == ["/", *routes]


def test_the_starts_redirect_sets_the_scope_and_others_must_keep_to_it(account, serve):
    outside = serve({"/": page("Outside")}, host="example.net")
    routes = {"/": page("Home", ["/away", "/moved"]), "/new": page("New")}
    routes |= {"/away": redirect(outside.url), "/moved": redirect("/new")}
    target = serve(routes, host="example.org")
    account.configure(serve({"/": redirect(target.url)}).url).run()
    assert account.marks == ["Home", "New"]
    assert not outside.requests


def test_a_scope_that_leaves_only_the_start_is_named(account, serve):
    site = serve({"/blog/": page("Blog", ["/posts/1"])})
    assert "see below_start" in account.configure(f"{site.url}/blog/").run().stdout


def test_paging_that_repeats_itself_ends(account, serve):
    site = serve({})
    site.routes["/robots.txt"] = Reply("", 404)
    site.otherwise = lambda asked: page("Same", [f"/?page={len(site.paths)}"])
    account.configure((site.url, 1000)).run()
    assert site.paths == ["/", "/?page=1"]


def test_a_paragraph_from_another_page_is_written_once(account, serve):
    site = serve({"/": page("Same", ["/a"], 1), "/a": page("Same", paragraphs=2)})
    account.configure(site.url).run()
    assert account.text.split("\r\n") == [paragraph("Same"), paragraph("Same", 1), "", ""]


def test_max_kb_ends_the_text_and_the_crawl(account, serve):
    site = serve({"/": page("Home", ["/a"], paragraphs=20), "/a": page("A")})
    run = account.configure((site.url, 2, True, 1)).run()
    assert 850 < len(account.text) - 2 <= 1024
    assert account.text.endswith("ashore.\r\n\r\n")
    assert site.paths == ["/"] and "stopped by max_kb" in run.stdout


@pytest.mark.parametrize(
    ("text", "room", "kept"),
    [
        ("It rained. Nobody came. We left.", 25, "It rained. Nobody came."),
        ("It rained. Nobody came. We left.", 24, "It rained."),
        ("Шёл дождь. Он жил на ул. Речной, у самой воды.", 60, "Шёл дождь."),
        ("A talk by Prof. Somebody went on and on.", 30, ""),
    ],
)
def test_a_cut_falls_between_sentences(text, room, kept):
    assert whole_sentences(text, room) == kept


def test_max_pages(account, serve):
    run = account.configure((serve(TREE).url, 9), MAX_PAGES=3).run()
    assert account.marks == ["Home", "A", "A1"] and "MAX_PAGES" in run.stdout


def test_a_script_only_site_is_reported(account, serve):
    run = account.configure(serve({"/": "<script>start()</script>"}).url).run()
    assert run.code == 2 and "JavaScript" in run.stderr


def test_a_wrong_charset_names_the_setting_that_mends_it(account, serve):
    text = "Паром отходит от пристани каждый час, если на реке нет тумана."
    site = serve({"/": f"<p>{text}</p>".encode("cp1251")})
    assert "ENCODING" in account.configure(site.url).run().stderr
    account.configure(site.url, ENCODING="windows-1251").run()
    assert account.text == f"{text}\r\n\r\n"


def test_json_lines(account, serve):
    site = serve({"/": page("Home", ["/empty"]), "/empty": "<p>Hi</p>"})
    account.configure(site.url, JSONL_FILE="out/pages.jsonl").run()
    [row] = account.json_lines("out/pages.jsonl")
    assert row.pop("fetched_at").endswith("+00:00")
    text = f"{paragraph('Home')}\n{paragraph('Home', 1)}"
    undeclared = dict.fromkeys(["language", "published", "author", "site"])
    assert row == {"url": f"{site.url}/", "title": "Diary", "text": text} | undeclared


@pytest.mark.parametrize("kind", [None, "zip", "gztar"])
def test_a_folder_or_an_archive_is_read_in_name_order(account, kind):
    for name, mark in (("я б.htm", "C"), ("b/1.HTML", "B"), ("a.html", "A"), ("n.txt", "No")):
        path = account.folder / "saved" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(page(mark))
    folder = account.folder / "saved"
    source = shutil.make_archive(str(folder), kind, folder) if kind else "saved"
    assert account.configure((source, 1)).run().code == 0
    assert account.marks == ["A", "B", "C"]


def test_a_broken_archive_is_reported(account):
    (account.folder / "saved.zip").write_bytes(b"PK half")
    run = account.configure("saved.zip").run()
    assert run.code == 2 and "cannot be read" in run.stderr


def sitemap(kind, *urls):
    entries = "".join(f"<{kind}><loc>{url}</loc></{kind}>" for url in urls)
    head = '<!DOCTYPE list [<!ENTITY name "entity">]>'
    return f'{head}<list xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</list>'


def test_sitemaps_add_pages_after_the_linked_ones(account, serve):
    site = serve(TREE)
    urls = [f"{site.url}/{path}" for path in ("deep", "a", "&name;", "a1")]
    site.routes |= {
        "/robots.txt": f"Sitemap: {site.url}/index.xml",
        "/index.xml": sitemap("sitemap", f"{site.url}/index.xml", f"{site.url}/one.xml.gz"),
        "/one.xml.gz": gzip.compress(sitemap("url", *urls, "http://example.org/").encode()),
    }
    assert account.configure({"url": site.url, "sitemap": True}).run().code == 0
    assert account.marks == ["Home", "A", "B", "Deep", "A1"]
    assert "/entity" not in site.paths


def test_the_usual_sitemap_is_tried_when_robots_names_none(account, serve):
    site = serve({"/": page("Home"), "/b1": page("B1")})
    site.routes["/sitemap.xml"] = sitemap("url", f"{site.url}/b1")
    account.configure({"url": site.url, "sitemap": True}).run()
    assert account.marks == ["Home", "B1"]


def test_parallel_sites_give_the_same_text_and_unmixed_logs(account, serve):
    sites = [(serve(TREE, host=f"example.{end}").url, 4) for end in ("com", "org", "net")]
    account.configure(*sites, OUTPUT_FILE="serial.txt", LOG_FILE="serial.log").run()
    account.configure(*sites, PARALLEL_SITES=3, DELAY_SECONDS=0.02).run()
    assert account.output.read_bytes() == (account.folder / "serial.txt").read_bytes()
    ends = [line.split("example.")[1][:3] for line in account.log.splitlines() if "//" in line]
    assert ends == sorted(ends, key=ends.index)
