"""Stand-ins, and losses that must be told."""

import pytest
from stories import crawl, flat, frame, lines, only, story, written

from sitetext.site.gather.stand_ins import stand_in
from sitetext.text.page import Candidate, ParsedPage
from support import Reply, redirect


def parsed(title, *paragraphs):
    return ParsedPage(title, [Candidate(text, tag="p") for text in paragraphs])


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("Ошибка 404 | Вестник", "Возможно, она была удалена. Попробуйте воспользоваться поиском."),
        ("Вестник", "К сожалению, запрашиваемая вами страница не найдена на нашем сайте."),
        ("Ziarul", "Ne pare rău, pagina pe care o căutați nu a fost găsită."),
        ("Ой!", "Подтвердите, что запросы отправляли вы, а не робот."),
        ("", "Pentru a vedea acest site trebuie să activați JavaScript în browser."),
        ("", "Для работы сайта необходимо включить JavaScript."),
        ("", "Ошибка установки соединения с базой данных"),
        ("", "Eroare la stabilirea unei conexiuni cu baza de date"),
        ("Домен продаётся", "Этот домен выставлен на продажу его владельцем."),
        ("", "Acest domeniu este de vânzare. Trimiteți o ofertă."),
        ("", "This site has encountered an internal error. Please come back later."),
        ("", "Warning: require(db.php): no such file in /www/index.php on line 3"),
        ("Работа сайта приостановлена", "Если вы владелец, обратитесь в поддержку хостинга."),
        ("Site în construcție", "Lucrăm la o versiune nouă. Vă rugăm să reveniți în curând."),
        ("", "Гостям запрещено читать этот раздел."),
        ("", "Trebuie să fii autentificat pentru a vedea această pagină."),
    ],
)
def test_a_stand_in_is_known_by_its_words(title, text):
    assert stand_in(parsed(title, text))


@pytest.mark.parametrize(
    "page",
    [
        parsed("404 Not Found", "A server says 404 Not Found when it has no such page.", *lines(1)),
        parsed("Паром", "Паром не ходит до пятницы: на пристани меняют трос и красят перила."),
        parsed("Дом продаётся", "Старый дом у переправы продаётся вместе с садом и лодкой."),
        parsed(
            "Технические работы",
            "Технические работы на водопроводе пройдут в среду, воды не будет с девяти до пяти.",
        ),
        parsed("Just a moment of silence for the old ferry", lines(1)[0]),
    ],
)
def test_an_article_is_no_stand_in(page):
    assert stand_in(page) == ""


UNKNOWN_NOTICE = "Our keeper has gone fishing and has taken the key of this room with him. " * 3
IN_PLACE_OF_A_PAGE = {
    "an error": "<h1>Database error</h1>",
    "nothing": "",
    "an unknown notice": frame(f"<p>{UNKNOWN_NOTICE}</p>"),
    "a redirect to a form": redirect("/door"),
    "garbled bytes": b"<p>" + b"\xef\xe0\xf0\xee\xec " * 90,
}


@pytest.mark.parametrize("kind", IN_PLACE_OF_A_PAGE)
def test_good_text_outlives_stand_ins_and_that_is_told(account, serve, kind):
    site = serve(flat(7) | {"/door": frame("<h1>Members only</h1>")})
    crawl(account, site)
    site.routes |= {f"/{n}": IN_PLACE_OF_A_PAGE[kind] for n in range(1, 7)}
    for day in (1, 2):
        run = crawl(account, site, day)
        assert (run.code, written(account)) == (1, only("Home", *range(7)))
        assert "6 of 8 pages" in run.stderr


def test_a_page_that_stays_empty_loses_its_text_after_keep_pages_days(account, serve):
    site = serve(flat(7))
    crawl(account, site)
    site.routes["/3"] = ""
    for day, is_kept in ((1, True), (20, True), (32, False)):
        assert (crawl(account, site, day).code, "3" in account.marks) == (0, is_kept)


def test_a_list_that_loses_its_few_words_still_leads_to_new_articles(account, serve):
    site = serve(flat(3) | {"/1": frame(f"<p>{lines('Intro')[0]}</p>"), "/new": story("New")})
    crawl(account, site)
    site.routes["/1"] = frame("", ["/new"])
    crawl(account, site, day=1)
    assert account.marks == ["Home", "0", "New", "2"]


def test_a_real_loss_is_published_and_told_once(account, serve):
    site, daily = serve(flat(9)), {"EVERY_HOURS": 24}
    crawl(account, site, settings=daily)
    site.routes["/"] = story("Home", ["/0", "/1"])
    runs = [crawl(account, site, day, daily) for day in (1, 1.1, 2.1)]
    assert [run.code for run in runs] == [1, 0, 0] and account.marks == ["Home", "0", "1"]
    assert "lost over half" in runs[0].stderr and "had 10" in runs[0].stderr
    assert len(account.query("SELECT subject FROM site_notes WHERE topic = 'lost'")) == 0


def test_refusals_on_most_pages_are_told_but_dead_links_are_not(account, serve):
    site = serve(flat(7) | {f"/{n}": Reply("", 404) for n in range(5)})
    assert crawl(account, site).code == 0
    site = serve(flat(7) | {f"/{n}": Reply("", 403) for n in range(5)})
    assert "pages failed: HTTP 403" in crawl(account, site).stderr
    assert crawl(account, site, day=1).code == 0


def test_a_notice_with_changing_numbers_in_the_sites_theme_destroys_nothing(account, serve):
    site = serve(flat(12))
    crawl(account, site)
    before = account.text
    for n in range(12):
        notice = f"{UNKNOWN_NOTICE[:150]} Your ticket is {n * 7919}."
        site.routes[f"/{n}"] = frame(f"<h1>Tale {n}</h1><p>{notice}</p>", title=f"Tale {n}")
    assert crawl(account, site, day=1).code == 1
    assert account.text == before


@pytest.mark.parametrize("path", ["/", "/3", "/news"])
def test_a_page_that_loses_its_title_prose_and_links_is_a_stand_in(account, serve, path):
    routes = {f"/{n}": story(n, ["/"]) for n in range(4)} | {"/news": frame("", ["/", "/9"])}
    site = serve({"/": story("Home", list(routes)), "/9": story(9)} | routes)
    crawl(account, site)
    before = account.text
    site.routes[path] = f"<title>Oh</title><p>{UNKNOWN_NOTICE}</p>"
    crawl(account, site, day=1)
    assert account.text == before


@pytest.mark.parametrize(
    "broken", [{"/": "DB query error."}, {f"/{n}": Reply("", 503) for n in range(7)}]
)
def test_a_first_crawl_that_fails_is_tried_again_before_the_month_is_out(account, serve, broken):
    site = serve(flat(8) | broken)
    assert crawl(account, site, every_hours=720).code
    site.routes = flat(8)
    crawl(account, site, day=1, every_hours=720)
    assert written(account) == only("Home", *range(8))


def test_short_pages_that_are_rewritten_daily_in_one_form_are_no_stand_ins(account, serve):
    site = serve({})
    for day, weather in enumerate(["Sunny and dry all day", "Rain from the morning on"]):
        text = weather + ", with up to {} degrees and a light wind from the south."
        routes = {f"/{n}": frame(f"<p>{text.format(n)}</p>", title=f"Town {n}") for n in range(8)}
        site.routes = {"/": story("Home", list(routes))} | routes
        assert crawl(account, site, day).code == 0
    assert "Rain" in account.text
