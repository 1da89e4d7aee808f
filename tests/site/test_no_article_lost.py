"""Articles that look like service pages, or stand behind pages that do."""

import pytest
from stories import crawl, frame, lines, only, story, tagged, written

from support import Reply


def lost(account, serve, routes, wanted):
    crawl(account, serve(routes), depth=200)
    text = account.text if account.output.exists() else ""
    return sum(line not in text for line in wanted)


@pytest.mark.parametrize(
    "address",
    [
        "/archives/{}",
        "/authors/pushkin/{}",
        "/history/{}.html",
        "/read.php?id={}&format=html",
        "/index.php?dir=stihi&f={}",
        "/index.php?do=info&id={}",
    ],
)
def test_short_articles_under_a_doubtful_name(account, serve, address):
    short = {address.format(n): frame(tagged(lines(n, 1)), title=f"Tale {n}") for n in range(20)}
    long = {f"/n/{n}": frame(tagged(lines(f"b{n}", 20)), title=f"Long {n}") for n in range(3)}
    routes = {"/": story("Home", [*long, *short])} | short | long
    assert not lost(account, serve, routes, [line for n in range(20) for line in lines(n, 1)])


def test_verse_with_no_full_stops_under_a_doubtful_name(account, serve):
    verse = {n: [line.replace(".", ",").rstrip(",") for line in lines(n, 4)] for n in range(9)}
    routes = {f"/author/x/{n}": frame(tagged(verse[n]), title=f"Poem {n}") for n in verse}
    routes["/"] = frame("".join(f'<a rel=nofollow href="{path}">x</a>' for path in routes))
    assert not lost(account, serve, routes, [line for poem in verse.values() for line in poem])


@pytest.mark.parametrize(
    "address", ["/index.php?topic={}.{}5", "/threads/t.{}/page-{}", "/2024/t{}/{}/"]
)
def test_later_pages_that_repeat_the_first_post(account, serve, address):
    routes = {"/": story("Home", [address.format(t, 1) for t in range(3)])}
    for t in range(3):
        pages = [address.format(t, n) for n in (1, 2, 3)]
        for n, path in enumerate(pages):
            head = f'<link rel=canonical href="{pages[0]}">'
            routes[path] = frame(tagged(lines(t, 4) + lines(f"{t}x{n}")), pages, head, f"Topic {t}")
    assert not lost(account, serve, routes, only(*(f"{t}x{n}" for t in range(3) for n in range(3))))


def test_a_chain_that_goes_on_after_pictures(account, serve):
    routes = {
        f"/b/{n}": frame(f"<img src={n}.jpg>", [f"/b/{n + 1}"], title=f"Page {n}") for n in range(4)
    }
    routes |= {"/": story("Home", ["/b/0"]), "/b/4": story(4)}
    assert not lost(account, serve, routes, lines(4))


def test_notes_that_can_be_read_only_on_the_lists(account, serve):
    def cards(numbers):
        return "".join(
            f'<h2><a href="/p/{n}">Note {n}</a></h2><p>{lines(n)[0]}</p>' for n in numbers
        )

    routes = {
        f"/page/{k}": frame(cards(range(3 * k, 3 * k + 3)), [f"/page/{k + 1}"]) for k in range(25)
    }
    routes |= {"/": routes["/page/0"], "/robots.txt": "User-agent: *\nDisallow: /p/"}
    assert not lost(account, serve, routes, [lines(n)[0] for n in range(75)])


def test_a_calendar_with_a_post_every_fifth_day(account, serve):
    routes, marks = {"/": story("Home", [f"/2020/{m}/" for m in (1, 2, 3)])}, []
    for m in (1, 2, 3):
        routes[f"/2020/{m}/"] = frame("<h1>Month</h1>", [f"/2020/{m}/{d}/" for d in range(1, 16)])
        for d in range(1, 16):
            posts = [f"/post/x{m}-{d}"] * (d % 5 == 0)
            routes[f"/2020/{m}/{d}/"] = frame(f"<h1>Day {d}.{m}</h1>", posts)
            routes |= {path: story(f"{m}x{d}") for path in posts}
            marks += [f"{m}x{d}"] * len(posts)
    assert not lost(account, serve, routes, only(*marks))


@pytest.mark.parametrize(
    "links", [{"/index.php?lang=ro": "RO", "/index.php?lang=ru": "RU"}, {"/main.html": "Войти"}]
)
def test_a_splash_page_whose_only_links_are_refused(account, serve, links):
    routes = {
        "/": frame("<img src=x>", links),
        next(iter(links)): story("In", ["/1"]),
        "/1": story(1),
    }
    assert not lost(account, serve, routes, only("In", 1))


def test_ten_links_closed_to_guests_lose_no_article(account, serve):
    routes = {f"/{n}": story(n) for n in range(1, 15)}
    routes["/1"] = story(1, [f"/members/user.{k}/" for k in range(12)])
    site = serve({"/": story("Home", list(routes))} | routes)
    site.otherwise = Reply("Log in", 403)
    site.routes["/robots.txt"] = Reply("", 404)
    result = crawl(account, site)
    assert (result.code, len(account.marks)) == (0, 15)


def test_a_forums_post_links_cost_few_requests(account, serve):
    """Each post links to its own topic under another address."""

    def topic(t):
        posts = "".join(
            f'<div><h3><a href="/viewtopic.php?p={t}{n}">Re: Tale {t}</a></h3><p>{line}</p></div>'
            for n, line in enumerate(lines(t))
        )
        links = [f"/viewtopic.php?t={t}&view={to}" for to in ("previous", "next")]
        return frame(posts, links, f'<link rel=canonical href="/viewtopic.php?t={t}">', f"Tale {t}")

    topics = range(10, 30)
    routes = {"/": story("Home", [f"/viewtopic.php?t={t}" for t in topics])}
    for t in topics:
        routes[f"/viewtopic.php?t={t}"] = topic(t)
        routes[f"/viewtopic.php?t={t}&view=next"] = topic(min(t + 1, 29))
        routes[f"/viewtopic.php?t={t}&view=previous"] = topic(max(t - 1, 10))
        routes |= {f"/viewtopic.php?p={t}{n}": topic(t) for n in range(3)}
    site = serve(routes)
    crawl(account, site, depth=30)
    assert sorted(written(account)) == sorted(only("Home", *topics))
    assert len(site.paths) <= 42


def test_a_teaser_of_new_text_is_followed_though_its_shape_brought_none(account, serve):
    cards = (f'<h2><a href="/item/{n}">Tale</a></h2><p>{lines(n)[0][:90]}...</p>' for n in (17, 23))
    routes = {f"/item/{n}": frame(f"<h1>Item {n}</h1>") for n in range(60)}
    routes |= {"/": story("Home", [*routes, "/new"]), "/new": frame("".join(cards))}
    routes |= {f"/item/{n}": story(n) for n in (17, 23)}
    assert not lost(account, serve, routes, only(17, 23))
