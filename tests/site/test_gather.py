"""Which addresses are asked for, and that no article is lost to the skipping."""

import pytest
from stories import crawl, flat, frame, lines, only, story, tagged, written

from support import Reply, redirect, wait_until


def with_tools(count):
    routes = flat(count, "/tale-{}/")
    for number in range(count):
        tools = {f"/tale-{number}/{name}": name for name in ("facts", "zoom", "paper")}
        routes[f"/tale-{number}/"] = story(number, tools | {f"/?replytocom={number}": "Reply"})
        routes |= dict.fromkeys(tools, frame(f"<h1>About {number}</h1>"))
        routes[f"/tale-{number}/paper"] = f"<div>{'<br>'.join(lines(number))}</div>"
    return routes


def test_the_tools_of_an_unknown_engine_are_learned(account, serve):
    site = serve(with_tools(50))
    crawl(account, site)
    assert written(account) == only("Home", *range(50))
    assert len(site.paths) < 51 * 1.7
    assert "skipped 50 like" in account.log and "/**/zoom" in account.log


@pytest.mark.parametrize("keys", [{"skip_service_pages": False}, {"include": "."}])
def test_the_skipping_can_be_overruled(account, serve, keys):
    site = serve(with_tools(12))
    crawl(account, site, **keys)
    assert set(site.paths) >= set(site.routes)
    assert any("replytocom" in path for path in site.paths) == ("include" not in keys)


@pytest.mark.parametrize(
    "onward",
    [
        lambda path: [f"/days/{int(path.rpartition('/')[2]) + step}" for step in (1, -1)],
        lambda path: [f"{path}{'&' if '?' in path else '?'}{name}=1" for name in "abcdefg"],
        lambda path: [f"{path}/{name}" for name in ("oak", "elm", "fir", "ash")],
    ],
    ids=["calendar", "facets", "relative menu"],
)
def test_an_endless_space_is_left(account, serve, onward):
    site = serve({"/": story("Home", ["/days/9000", "/a"]), "/a": story("A"), "/robots.txt": ""})
    site.otherwise = lambda asked: frame(f"<h1>{asked.path[:30]}</h1>", onward(asked.path))
    crawl(account, site, depth=500, max_pages=400)
    assert written(account) == only("Home", "A") and len(site.paths) < 120


def test_a_sample_opens_a_shape_again_and_the_order_stays(account, serve):
    routes = flat(60, "/node/{}") | {f"/node/{n}": frame(f"<h1>{n}</h1>") for n in range(40)}
    routes["/"] = story("Home", [*routes, "/last"])
    crawl(account, serve(routes | {"/last": story("Last")}))
    assert written(account) == only("Home", *range(40, 60), "Last")


def test_a_pager_is_followed_past_articles_that_are_known(account, serve):
    routes = flat(24, "/tale-{}") | {"/tale-99": story(99)}
    routes["/"] = story("Home", [*list(routes)[:-1], "/?page=2"])
    for page in range(2, 9):
        teasers = [f'<h2><a href="/tale-{n}">Tale</a></h2><p>{lines(n)[0]}</p>' for n in range(24)]
        onward = [f"/?page={page + 1}"] if page < 8 else ["/tale-99"]
        routes[f"/?page={page}"] = frame("".join(teasers[3 * page :][:3]), onward)
    crawl(account, serve(routes), depth=50)
    assert written(account) == only("Home", *range(24), 99)


def test_a_copy_that_names_its_original_adds_nothing(account, serve):
    head = '<link rel="canonical" href="/a">'
    copy = story(
        "A", end="<p>You have come here from the list of our most read tales.</p>", head=head
    )
    site = serve({"/": story("Home", ["/a", "/b"]), "/a": story("A"), "/b": copy})
    crawl(account, site)
    assert written(account) == only("Home", "A")
    assert f"{site.url}/b: 0.0 KB; a copy of {site.url}/a" in account.log


def test_clean_param(account, serve):
    site = serve({"/": story("Home", ["/a?from=1", "/a?from=2", "/a"]), "/a?from=1": story("A")})
    site.routes["/robots.txt"] = "User-agent: *\nClean-param: from"
    crawl(account, site)
    assert (site.paths, account.marks) == (["/", "/a?from=1"], ["Home", "A"])


def test_a_start_that_refreshes_is_a_redirect_and_rel_next_is_a_link(account, serve):
    new = serve(
        {"/": story("New", head='<link rel="next" href="/2">'), "/2": story(2)}, host="x.org"
    )
    crawl(account, serve({"/": Reply("", 200, {"Refresh": f"0; url={new.url}"})}), depth=2)
    assert written(account) == only("New", 2)


def test_a_further_host_gets_no_cookie(account, serve):
    other = serve({"/": story("Other")}, host="example.org")
    site = serve({"/": story("Home", [other.url, *(f"{other.url}/{n}" for n in range(3))])})
    assert "links lead to example.org" in crawl(account, site).stdout
    crawl(account, site, hosts="example.org", cookies={"user": "a secret value"})
    assert account.marks == ["Home", "Other"]
    assert not any(asked.headers["Cookie"] for asked in other.requests)


def test_x_robots_tag_stops_the_walk_and_the_short_log_says_so(account, serve):
    site = serve(flat(3))
    site.routes["/"] = Reply(site.routes["/"], 200, {"X-Robots-Tag": "nofollow"})
    assert "OBEY_ROBOTS" in crawl(account, site).stdout and account.marks == ["Home"]
    crawl(account, site, obey_robots=False)
    assert len(account.marks) == 4


def test_copies_in_other_languages_are_not_asked_for(account, serve):
    link = '<link rel="alternate" hreflang="{}" href="{}">'
    head = link.format("de-AT", "/de") + link.format("en", "/en")
    site = serve({"/": story("Home", ["/de"], head=head), "/en": story("En")})
    crawl(account, site, languages=["en"])
    assert site.paths == ["/", "/en"]


def test_pages_that_failed_are_asked_for_last_and_keep_their_place(account, serve):
    site = serve(flat(16))
    crawl(account, site)
    good = dict(site.routes)
    site.routes |= {f"/{n}": Reply("", 500) for n in range(10)} | {"/15": story("New")}
    assert crawl(account, site, day=1).code == 1 and "New" not in account.marks
    crawl(account, site, day=2)
    assert site.paths == ["/", *(f"/{n}" for n in [*range(10, 16), *range(10)])]
    assert written(account) == only("Home", *range(15), "New")
    site.routes |= {f"/{n}": good[f"/{n}"] for n in range(10)} | {"/3": story("Back", ["/deep"])}
    site.routes["/deep"] = story("Deep")
    assert crawl(account, site, day=3).code == 0
    assert written(account) == only("Home", 0, 1, 2, "Back", "Deep", *range(4, 15), "New")
    assert len(site.paths) == len(set(site.paths))


def test_a_resume_from_a_checkpoint_gives_the_same_bytes(account, serve):
    site = serve(with_tools(230))
    crawl(account, site, settings={"OUTPUT_FILE": "whole/data.txt", "LOG_FILE": "whole/log"})
    asked, last = list(site.paths), site.routes["/tale-220/"]
    site.routes["/tale-220/"] = lambda _: process.kill()
    site.requests.clear()
    with account.configure({"url": site.url, "depth": 9}).start() as process:
        wait_until(lambda: process.poll() is not None)
    site.routes["/tale-220/"] = last
    account.log_file.unlink()
    assert account.run().code == 0
    assert account.output.read_bytes() == (account.folder / "whole/data.txt").read_bytes()
    assert list(dict.fromkeys(site.paths)) == asked and len(site.paths) == len(asked) + 1
    assert "/tale-1/:" not in account.log and "/tale-220/:" in account.log
    assert not list(account.output.parent.glob("*-walk-*"))


def test_an_unchanged_site_is_not_composed_again_but_a_moved_redirect_is_seen(account, serve):
    site = serve(flat(3) | {"/1": redirect("/0", 301), "/new": story("New")})
    crawl(account, site)
    account.query("UPDATE texts SET details = 'reading this would find the store damaged'")
    run = crawl(account, site, day=1)
    assert (run.code, run.stderr, site.paths) == (0, "", ["/", "/0", "/1", "/2"])
    account.query("DELETE FROM texts")
    site.routes["/1"] = redirect("/new", 301)
    crawl(account, site, day=2)
    assert account.marks == ["Home", "0", "New", "2"]


def test_a_long_base_and_links_without_end_cost_only_their_page(account, serve):
    odd = f'<base href="/{"a" * 30_000}/">' + tagged(f"<a href={n}>x</a>" for n in range(60_000))
    site = serve({"/": story("Home", ["/odd", "/a"]), "/odd": odd, "/a": story("A")})
    crawl(account, site, depth=2)
    assert account.marks == ["Home", "A"]
    assert account.query("SELECT max(length(links)) FROM texts")[0][0] < 2_000_000


def test_past_its_size_the_store_packs_links_and_still_follows_them(account, serve):
    menu = [f"/the-long-address-of-the-tale-that-has-the-number-{n}" for n in range(120)]
    site = serve({"/": story("Home", menu)} | {link: story(link[50:], menu) for link in menu})
    crawl(account, site, settings={"STORE_MAX_MB": 0.7})
    whole = account.text
    assert account.output.with_suffix(".sqlite").stat().st_size < 0.8 * 2**20
    crawl(account, site, settings={"OFFLINE": True})
    assert account.text == whole and len(account.marks) == 121


def test_a_page_that_begins_to_redirect_for_a_while_is_followed(account, serve):
    site = serve(flat(3) | {"/new": story("New")})
    crawl(account, site)
    site.routes["/1"] = redirect("/new")
    assert "failed" not in crawl(account, site, day=1).stdout
    assert account.marks == ["Home", "0", "New", "2"]


def test_pages_closed_to_guests_are_no_alarm_and_close_their_shape(account, serve):
    routes = {f"/{n}": story(n, [f"/posts/{n}{k}/reactions" for k in range(3)]) for n in range(10)}
    site = serve({"/": story("Home", list(routes))} | routes)
    site.otherwise = Reply("Log in", 403)
    result = crawl(account, site)
    assert (result.code, result.stderr) == (0, "")
    assert len(site.paths) <= 22


@pytest.mark.parametrize("view", ["?version={}", "?action=recall&v={}", "/revisions/{}/view"])
def test_old_versions_are_not_written(account, serve, view):
    routes = flat(8, "/wiki/Tale{}")
    for n in range(8):
        old = {f"/wiki/Tale{n}{view.format(v)}": v for v in (1, 2)}
        routes[f"/wiki/Tale{n}"] = story(n, old)
        for path, v in old.items():
            routes[path] = story(n).replace(" today.", f" on day {v}.", 1)
    site = serve(routes)
    crawl(account, site)
    assert written(account) == only("Home", *range(8))


def test_a_page_that_always_asks_for_a_wait_is_asked_last(account, serve):
    """A shop in maintenance mode, beside a healthy blog."""
    site = serve(flat(6) | {"/3": Reply("", 503, {"Retry-After": "3600"})})
    for day in (0, 1):
        crawl(account, site, day)
    assert written(account) == only("Home", 0, 1, 2, 4, 5)


def test_a_language_that_the_detector_does_not_know_is_named(account, serve):
    result = crawl(account, serve(flat(1)), settings={"LANGUAGES": ["en", "md"]})
    assert result.code and "md" in result.stderr


def test_a_crawl_that_is_due_does_not_say_that_it_came_from_the_store(account, serve):
    site = serve(flat(2))
    runs = [
        crawl(account, site, day, every_hours=24, max_kb=kb) for day, kb in ((0, 8), (0, 9), (1, 9))
    ]
    assert ["from the store" in run.stdout for run in runs] == [False, True, False]


def test_an_old_version_with_every_paragraph_edited_is_not_written(account, serve):
    routes = flat(8, "/Tale{}")
    for n in range(8):
        routes[f"/Tale{n}"] = story(n, [f"/+show/{n}af3/Tale{n}", f"/+modify/Tale{n}"])
        routes[f"/+show/{n}af3/Tale{n}"] = story(n).replace(" again.", " once more.")
    site = serve(routes)
    crawl(account, site)
    assert written(account) == only("Home", *range(8))
    assert not any("modify" in path for path in site.paths)
