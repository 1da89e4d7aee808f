"""A market from day to day: sales, short passes, changes, prices and alerts."""

import pytest
from lxml import html

from market import FIELDS, advert
from support import Reply, free_port, redirect

SOLD = "<h1>Объявление снято с публикации</h1>" + advert("ВАЗ", "Niva", "5")
SOLD_WITH_ITS_LIKE = "<h1>Anunțul a expirat</h1>" + advert(price="5")
SIMILAR = "".join(f'<a class="offer" href="/offer/{n}">{advert(price=n)}</a>' for n in (7, 8))
ONLY_ITS_LIKE = f"<p>This listing has been removed</p>{SIMILAR}"
ON_CARD = {"price": FIELDS["price"] | {"from": "card"}}


def show_cards(market, prices, name="price"):
    market.site.routes["/cars"] = "".join(
        f'<li><a class="offer" href="/offer/{n}">Car</a><i class="{name}">{price}</i></li>'
        for n, price in enumerate(prices, 1)
    )


@pytest.mark.parametrize("name", ["changes", "alerts"])
def test_a_loader_named_like_a_shared_table_keeps_its_file(market, name):
    assert market.offer(advert()).run(name=name).code == 0
    assert market.rows(f"{name}.csv", "make") == [("Ford",)]
    assert market.file(f"{name} (all).csv").read_text("utf-8-sig").startswith("date,")


@pytest.mark.parametrize(
    "reply",
    [
        Reply("", 410),
        redirect("/cars?sold=2"),
        redirect("/"),
        redirect("/offer/1"),
        SOLD,
        SOLD_WITH_ITS_LIKE,
        ONLY_ITS_LIKE,
    ],
    ids=["410", "its list", "home", "another advert", "a notice", "a heading", "similar ones"],
)
def test_a_sold_advert_goes_at_once_and_may_come_back(market, reply):
    market.site.routes["/"] = "Welcome"
    market.offer(advert("ВАЗ", "2107", "9"), advert(), advert()).run()
    market.offers[2] = reply
    assert (market.run(day=8).code, list(market.records)) == (0, [1, 3])
    assert market.daily[-2:] == [("Ford", 1, 0, 1), ("ВАЗ", 1, 0, 0)]
    market.offers[2] = advert()
    market.run(day=10)
    assert (list(market.records), market.rows("changes.csv")) == ([1, 2, 3], [])


@pytest.mark.parametrize("target", ["/offer/1/", "/offer/1-ford", "/ford/red", "/cars?id=1"])
def test_a_new_address_is_no_sale(market, target):
    market.offer(advert(), advert(), advert()).run()
    market.offers[1] = redirect(target)
    similar = '<a class="offer" href="/offer/2">Like</a><a class="offer" href="/offer/3">it</a>'
    market.site.routes[target] = advert(price="90") + similar
    market.run(day=8)
    assert market.records[1]["price"] == 90


@pytest.mark.parametrize(
    "notice", ['<div class="modal">This listing has been removed</div>', "<h1>Ford ad removed</h1>"]
)
def test_words_of_removal_on_a_living_page_are_no_sale(market, notice):
    market.offer(notice + advert() + SIMILAR, advert()).run()
    market.offers[1] = notice + advert(price="90") + SIMILAR
    market.run(day=8)
    assert market.records[1]["price"] == 90


def test_when_every_page_is_missing_it_is_an_outage_even_if_few_are_due(market):
    market.offer(advert()).run()
    market.offer(*[advert()] * 4).run(day=5)
    market.offers = dict.fromkeys(market.offers, Reply("", 404))
    run = market.run(day=8)
    assert run.code == 1 and "taken for an outage" in run.stderr
    assert list(market.records) == [1, 2, 3, 4, 5]


def test_a_short_pass_is_incomplete_for_a_week(market):
    market.offer(*[advert()] * 6).run(expire_days=0)
    market.listed = [1, 2]
    run = market.run(day=1, expire_days=0)
    assert "after 1 page, where 3 are usual" in run.stderr and len(market.records) == 6
    assert (market.run(day=8.1, expire_days=0).code, list(market.records)) == (0, [1, 2])
    assert market.rows("daily.csv", "complete") == [("yes",), ("no",), ("yes",)]
    assert "(incomplete)" in market.file("report.html").read_text("utf-8")


def test_expiry_does_not_hang_on_the_minute_at_which_a_pass_begins(market):
    market.offer(advert(), advert()).run()
    market.listed = [2]
    market.run(day=2.5)
    assert list(market.records) == [1, 2]
    market.run(day=2.99)
    assert list(market.records) == [2]


def test_a_category_has_one_colour_in_every_price_chart(market):
    fields = FIELDS | {"currency": FIELDS["price"] | {"type": "currency"}}
    market.offer(advert(price="5 €"), advert(price="6 €"), advert("ВАЗ", "Niva", "7 €"))
    market.offer(advert("ВАЗ", "Niva", "900 ₽")).run(fields=fields, price="price")
    report = html.fromstring(market.file("report.html").read_text("utf-8"))
    legends = "//svg[starts-with(title, 'Median')]/text[. = $name]/preceding-sibling::*[1]/@stroke"
    [ford], [one, other] = (report.xpath(legends, name=name) for name in ("Ford", "ВАЗ"))
    assert ford != one == other


def test_a_slip_in_item_id_can_be_mended(market):
    market.offer(advert(), advert()).run()
    market.run(item_id="offer")
    assert len(market.records) == 1
    market.run(item_id=r"offer/(\d+)")
    assert (list(market.records), market.daily) == ([1, 2], [("Ford", 2, 2, 0)])


def test_every_version_of_an_advert_follows_todays_decisions(market):
    keys = {"refresh_days": 0.5, "expire_days": 0}
    market.offer(advert("VAZ", "Niva"), advert()).run(**keys)
    market.offers[1] = advert("Ford", "Fiesta")
    market.run(day=1, **keys)
    market.listed = [2]
    market.run(day=2, **keys)
    undecided = [("Ford", 1, 1, 0), ("Ford", 2, 1, 0), ("Ford", 1, 0, 1)]
    assert (market.daily, market.pending) == (undecided, [("make", "", "VAZ", "")])
    market.decide("*,make,,VAZ,ВАЗ")
    market.run(day=2, **keys)
    assert [row for row in market.daily if row[0] == "ВАЗ"] == [("ВАЗ", 1, 1, 0), ("ВАЗ", 0, 0, 1)]
    market.decide()
    market.run(day=2, **keys)
    assert market.daily == undecided


def test_a_shorter_catalogue_takes_nothing_from_the_past(market):
    market.offer(advert("ВАЗ", "Niva"), advert()).run(expire_days=0)
    market.listed = [2]
    market.run(day=1, expire_days=0)
    before = market.daily
    (market.account.folder / "cars.csv").write_text("make,model\nFord,Focus\n")
    market.run(day=1, expire_days=0)
    assert (market.daily, market.pending) == (before, [])


def test_a_mended_card_field_is_no_change_and_needs_no_download(market):
    show_cards(market, ["5 rooms, 100 €"])
    keys = {"card": "li", "required": [], "catalogs": [], "category": None}
    market.run(fields={"price": ON_CARD["price"] | {"pattern": r"\d+"}}, **keys)
    keys["fields"] = {"price": ON_CARD["price"] | {"pattern": r"\d+ €"}}
    market.run({"OFFLINE": True}, **keys)
    assert market.records[1]["price"] == 100
    show_cards(market, ["5 rooms, 90 €"])
    market.run(day=1, **keys)
    assert market.rows("changes.csv", "field", "old", "new") == [("price", "100", "90")]


def test_a_field_that_all_cards_lose_is_reported_and_keeps_its_values(market):
    keys = {"card": "li", "fields": FIELDS | ON_CARD}
    show_cards(market.offer(*[advert()] * 10), [100] * 10)
    market.run(**keys)
    show_cards(market, [100] * 10, name="cost")
    run = market.run(day=1, **keys)
    assert run.code == 1 and "price is on no card any more" in run.stderr
    assert (market.records[1]["price"], market.asked_offers) == (100, [])


def test_medians_and_cuts_keep_to_their_currency_and_their_day(market):
    fields = ON_CARD | {"currency": ON_CARD["price"] | {"type": "currency"}}
    keys = {"card": "li", "fields": fields, "price": "price", "required": [], "catalogs": []}
    for day, prices in enumerate([("100 €", "300 €", "900 ₽"), ("80 €", "300 €", "10 €")]):
        show_cards(market, prices)
        market.run(day=day, category=None, **keys)
    sql = "SELECT currency, median FROM daily_prices WHERE category IS NULL ORDER BY day, 1"
    medians = market.account.query(sql, market.file("records.sqlite"))
    assert medians == [("EUR", 200), ("RUB", 900), ("EUR", 80)]
    report = html.fromstring(market.file("report.html").read_text("utf-8"))
    cuts = report.xpath("//div[h3='Largest cuts']//tr[td]")
    assert [(row[0].text_content(), row[-1].text) for row in cuts] == [("/offer/1", "−20.0%")]


def test_an_alert_is_mailed_once_and_waits_for_the_mail_server(market, smtp):
    code = 'LOADERS[0]["alerts"] = [{"name": "cheap", "when": lambda car: car["price"] < 50}]'
    mailbox = smtp()
    market.offer(advert(price="10")).run({"EMAIL": mailbox.setting}, code=code)
    market.offer(advert(price="ask"), advert(price="20"))
    run = market.run({"EMAIL": mailbox.setting | {"port": free_port()}}, code=code)
    assert "alert 'cheap' failed on 1 record" in run.stderr and "EMAIL" in run.stderr
    for _ in range(2):
        assert market.run({"EMAIL": mailbox.setting}, code=code).code == 0
    [mail] = [message for message in mailbox.messages if "alert" in message["Subject"]]
    told = [
        "cheap (cars):",
        "",
        "make: Ford, model: Focus, price: 20",
        f"{market.site.url}/offer/3",
    ]
    assert mail.get_content().splitlines() == told
    assert ">Ford Focus (/offer/3)</a>" in market.file("report.html").read_text("utf-8")
    assert len(market.rows("alerts.csv")) == 2


def test_a_new_alert_passes_over_records_that_have_not_changed(market):
    market.offer(advert()).run()
    market.offer(advert()).run(code='LOADERS[0]["alerts"] = [{"name": "any", "when": bool}]')
    assert market.rows("alerts.csv", "url") == [(f"{market.site.url}/offer/2",)]
