"""Cards from day to day, as real listings show them: promoted, ageing, and sold."""

import json
from datetime import date

import pytest

from market import FIELDS, advert
from support import Reply

PRICE = {"select": "i", "type": "number", "from": "card"}
POSTED = {"select": "time", "type": "date", "from": "card"}
CARDS_ALONE = {"card": "li", "required": [], "catalogs": [], "category": None}


def card(number, inside, query=""):
    return f'<li><a class="offer" href="/offer/{number}{query}">Car</a>{inside}</li>'


@pytest.mark.parametrize("query", ["", "?pos=top"])
def test_a_promoted_card_that_says_less_is_no_change(market, query):
    fields = {"price": PRICE, "city": {"select": "u", "from": "card"}}
    cards = "".join(card(n, "<i>100</i><u>Iași</u>") for n in (1, 2, 3))
    for day, promoted in enumerate((1, 2)):
        market.site.routes["/cars"] = card(promoted, "<i>100</i>", query) + cards
        market.run(day=day, fields=fields, **CARDS_ALONE)
    assert [record["city"] for record in market.records.values()] == ["Iași"] * 3
    assert market.rows("changes.csv") == []


@pytest.mark.parametrize("source", ["card", "page"])
def test_a_date_stays_while_the_advert_only_grows_older(market, source):
    def show(day, words):
        market.site.routes["/cars"] = card(1, f"<time>{words}</time>") + card(2, "<time>")
        market.offers = {1: f"<time>{words}</time>", 2: "<time>2 months ago</time>"}
        fields = {"posted": POSTED | {"from": source}}
        assert not market.run(day=day, fields=fields, refresh_days=0.5, **CARDS_ALONE).stderr
        return date.fromisoformat(market.records[1]["posted"])

    posted = show(0, "2 дня назад")
    assert [show(1, "2 дня назад"), show(6, "неделю назад"), show(30, "месяц назад")] == [
        posted
    ] * 3
    assert market.rows("changes.csv") == []
    assert (show(31, "3 дня назад") - posted).days == 30  # the seller has put it up again


def test_a_card_that_matches_gone_is_sold_when_no_page_is_fetched(market):
    def show(day, *sold):
        market.site.routes["/cars"] = "".join(
            card(n, "<i>1</i><em>Sold</em>" if n in sold else "<i>100</i>") for n in range(1, 5)
        )
        return market.run(day=day, fields={"price": PRICE}, gone="em", **CARDS_ALONE)

    show(0, 4)
    assert (show(1, 1, 4).code, list(market.records)) == (0, [2, 3])
    assert (show(2, 4).code, list(market.records)) == (0, [1, 2, 3])
    assert "most cards match `gone`" in show(3, 1, 2, 3, 4).stderr
    assert (list(market.records), market.rows("changes.csv")) == ([1, 2, 3], [])


def test_a_sold_advert_keeps_the_price_that_its_card_no_longer_shows(market):
    market.offer(*[advert()] * 3)
    for day, price in enumerate(("100", "Продано")):
        market.site.routes["/cars"] = "".join(
            card(n, f"<i>{price if n == 1 else 200}</i>") for n in (1, 2, 3)
        )
        market.run(day=day, card="li", fields=FIELDS | {"price": PRICE})
        market.offers[1] = Reply("", 410)
    sql = "SELECT found FROM items WHERE gone_at"
    [(found,)] = market.account.query(sql, market.file("records.sqlite"))
    assert (json.loads(found)["price"], market.rows("changes.csv")) == (100, [])


@pytest.mark.parametrize("inside, price", [("<i>On request</i>", None), ("<b>90</b>", 100)])
def test_a_price_may_be_withdrawn_but_a_card_of_another_design_wipes_nothing(market, inside, price):
    for day, shown in enumerate(("<i>100</i>", inside)):
        market.site.routes["/cars"] = card(1, shown)
        market.run(day=day, fields={"price": PRICE}, **CARDS_ALONE)
    assert market.records[1]["price"] == price


def test_a_poorer_card_takes_no_value_away_while_a_listing_page_fails(market):
    keys = {"fields": {"price": PRICE, "city": {"select": "u", "from": "card"}}} | CARDS_ALONE
    market.site.routes["/cars"] = card(1, "<i>100</i>") + '<a rel="next" href="/more">Next</a>'
    market.site.routes["/more"] = card(1, "<i>100</i><u>Iași</u>")
    market.run(**keys)
    market.site.routes["/more"] = Reply("", 503)
    assert (market.run(day=1, **keys).code, market.records[1]["city"]) == (1, "Iași")


@pytest.mark.parametrize(
    "end", [Reply("", 200, {"Content-Type": "application/json"}), "\n", Reply("", 422)]
)
def test_counted_json_pages_may_end_with_nothing(market, end):
    market.site.routes |= {"/api/1": '[{"link": "/offer/1", "i": 5}]', "/api/2": end}
    keys = CARDS_ALONE | {"card": "[*]", "item_links": "link", "next_page": None}
    run = market.run(start=f"{market.site.url}/api/{{page}}", fields={"price": PRICE}, **keys)
    assert (run.stderr, list(market.records)) == ("", [1])
