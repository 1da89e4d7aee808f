"""Sitemaps, feeds and archives."""

import gzip
import zipfile

import pytest
from stories import crawl, flat, only, story, warc_record, written

from sitetext.site.gather.sources.sitemaps import parse_listing
from support import Reply

HOME = "http://example.com"


def listing(text):
    return parse_listing(text if isinstance(text, bytes) else text.encode(), "", f"{HOME}/list")


@pytest.mark.parametrize(
    "text",
    [
        f"\ufeff{HOME}/a?b=1&c=2\r\n\r\n",
        f"<urlset><url><loc>{HOME}/a?b=1&c=2</loc></url></urlset>",
        f"<urlset><url><loc><b &</url><url><loc>{HOME}/a?b=1&amp;c=2</loc></url>",
        f"<urlset><url><i:i><i:loc>/i</i:loc></i:i><loc><![CDATA[{HOME}/a?b=1&c=2]]></loc></url>",
        "<rss><channel><image><url>/i</url></image><item><link>/a?b=1&amp;c=2</link></item>",
        f"<rss><channel><item><guid>{HOME}/a?b=1&amp;c=2</guid></item></channel></rss>",
        '<feed><entry><link rel="edit" href="/e"/><link href="/a?b=1&amp;c=2"/></entry></feed>',
    ],
)
def test_the_forms_of_a_list(text):
    assert (
        listing(text).links == listing(gzip.compress(text.encode())).links == [f"{HOME}/a?b=1&c=2"]
    )


def test_a_feed_gives_its_site_its_dates_and_its_own_charset():
    feed = listing(
        '<?xml version="1.0" encoding="windows-1251"?><rss><channel>'
        '<atom:link rel="self" href="/list"/><link>/news/</link>'
        "<item><link>/я</link><pubDate>Thu, 01 Jan 2026 15:00:00 +0300</pubDate></item>"
        "<item><link>/b</link><pubDate>soon</pubDate></item></channel></rss>".encode("cp1251")
    )
    assert (feed.home, len(feed.links)) == (f"{HOME}/news/", 2)
    assert feed.dates == {f"{HOME}/%D1%8F": 1767268800}


def atom(dates):
    entries = (
        f'<entry><link href="/{n}"/><updated>{day}</updated></entry>' for n, day in dates.items()
    )
    body = f'<feed xmlns="http://www.w3.org/2005/Atom">{"".join(entries)}</feed>'
    return Reply(body, 200, {"Content-Type": "application/atom+xml"})


def test_an_entry_that_has_left_its_feed_stays_without_requests(account, serve):
    site, keep = serve(flat(3) | {"/feed": atom({0: "", 1: ""})}), {"KEEP_PAGES_DAYS": 10}
    crawl(account, site, 0, keep, "/feed")
    site.routes["/feed"] = atom({2: "", 1: ""})
    for day, marks, paths in ((8, "210", 4), (12, "210", 3), (17, "210", 3), (19, "21", 3)):
        assert crawl(account, site, day, keep, "/feed").code == 0
        assert (account.marks, len(site.paths)) == (list(marks), paths), day


def test_a_named_feed_is_read_only_on_request_and_its_dates_beat_recheck_days(account, serve):
    head = '<link rel="alternate" type="application/atom+xml" href="/all">'
    site = serve(flat(2) | {"/": story("Home", ["/all", "/0"], head=head)})
    site.routes["/all"] = atom({0: "2020-01-01", 1: "2020-01-01"})
    crawl(account, site)
    assert site.paths == ["/", "/0"]
    for day in (1, 3, 8, 20, 45, 45.1):
        crawl(account, site, day, feeds=True, recheck_days=1000)
    site.routes |= {"/0": story("Edited"), "/all": atom({0: "2020-02-02", 1: "2020-01-01"})}
    crawl(account, site, 45.2, feeds=True, recheck_days=1000)
    assert account.marks == ["Home", "Edited", "1"]


RUSSIAN = "Паром отходит от пристани каждый час, если на реке нет тумана."
RECORDS = [
    warc_record("http://example.com/", story("A")),
    warc_record("http://example.org/", story("A")),
    warc_record("http://example.com/gone", story("Gone"), "404 Not Found"),
    warc_record("http://www.example.com/ru", f"<p>{RUSSIAN}</p>", charset="koi8-r"),
]


@pytest.mark.parametrize(("name", "pack"), [("a.warc", bytes), ("a.warc.gz", gzip.compress)])
def test_each_site_of_a_warc_is_composed_by_itself(account, name, pack):
    (account.folder / name).write_bytes(b"".join(map(pack, RECORDS)))
    assert account.configure(name).run().code == 0
    assert written(account) == [*only("A"), RUSSIAN, "", *only("A")]
    account.configure({"url": name, "max_kb": 0.8}).run()
    assert 600 < len(account.text.encode()) <= 0.8 * 1024 + 4


def test_a_warc_that_is_cut_or_is_none_gives_no_half_page(account):
    (account.folder / "a.warc").write_bytes(
        RECORDS[0] + warc_record(f"{HOME}/b", story("B"))[:-200]
    )
    account.configure("a.warc").run()
    assert written(account) == only("A")
    (account.folder / "b.warc").write_bytes(b"<html>no archive")
    assert "not a whole WARC file" in account.configure("b.warc").run().stderr


@pytest.mark.parametrize(
    ("name", "encoding"), [("статьи", "cp866"), ("статьи", "utf-8"), ("résumé", "cp437")]
)
def test_names_in_a_zip_that_does_not_say_their_encoding(account, name, encoding):
    path, raw = account.folder / "a.zip", name.encode(encoding)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr(f"{'Q' * len(raw)}.html", story("A"))
        archive.writestr("other.html", story("B"))
    path.write_bytes(path.read_bytes().replace(b"Q" * len(raw), raw))
    account.configure({"url": "a.zip", "include": name}).run()
    assert account.marks == ["A"]


@pytest.mark.parametrize(
    ("link", "kind", "before"),
    [
        (
            "/category/news/",
            "application/rss+xml",
            "",
        ),  # a section's feed: its entries are elsewhere
        ("/rss/news.xml", "application/rss+xml", ""),  # the link names the feed itself
        ("/", "application/octet-stream", ""),  # a static news.rss on a plain server
        ("/", "application/x-rss+xml", ""),
        ("/", "text/xml", "<br><b>Notice</b>: Undefined index in rss.php<br>"),
    ],
)
def test_feeds_as_sites_really_serve_them(account, serve, link, kind, before):
    site = serve(flat(3, "/2024/{}"))
    items = "".join(f"<item><link>{site.url}/2024/{n}</link></item>" for n in range(3))
    feed = f"{before}<rss><channel><link>{site.url}{link}</link>{items}</channel></rss>"
    site.routes["/rss/news.xml"] = Reply(feed, 200, {"Content-Type": kind})
    crawl(account, site, path="/rss/news.xml", depth=2)
    assert written(account) == only(0, 1, 2)


def test_a_later_capture_that_is_an_error_does_not_hide_the_good_one(account):
    records = [warc_record(f"{HOME}/1", body) for body in (story(0), story(1), "DB query error.")]
    (account.folder / "a.warc").write_bytes(b"".join(records))
    account.configure("a.warc").run()
    assert written(account) == only(1)


@pytest.mark.parametrize("broken", ["DB query error.", "", "<urlset><url><loc>/0</loc></url><url>"])
def test_a_broken_sitemap_loses_no_page(account, serve, broken):
    whole = "".join(f"<url><loc>/{n}</loc></url>" for n in range(3))
    site = serve(flat(3) | {"/": story("Home"), "/sitemap.xml": f"<urlset>{whole}</urlset>"})
    crawl(account, site, sitemap=True)
    site.routes["/sitemap.xml"] = broken
    for day in (1, 2):
        crawl(account, site, day, sitemap=True)
        assert written(account) == only("Home", 0, 1, 2)
