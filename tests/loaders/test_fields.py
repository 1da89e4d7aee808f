"""Values from one page: prices, dates, currencies, links, declared values, cards and JSON."""

import json
from datetime import datetime
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import parse_qsl

import pytest

from sitetext.loaders.scrape.currencies import read_currency
from sitetext.loaders.scrape.dates import read_date
from sitetext.loaders.scrape.fields import read_fields
from sitetext.loaders.scrape.links import read_listing
from sitetext.loaders.scrape.numbers import Unclear
from sitetext.loaders.scrape.view import Unreadable, view_of
from sitetext.loaders.settings.declared import Source
from sitetext.loaders.settings.load import read_loaders
from sitetext.settings.declared import Cleaning, Fetching

NOW = datetime(2030, 3, 20, 1, 30).timestamp()
SITE = "https://cars.example"


def settings_of(**keys):
    """As much of the settings as read_loaders() uses."""
    loader = {"name": "cars", "start": SITE, "item_links": "a", "fields": {"make": "b"}} | keys
    paths = dict.fromkeys(("folder", "data_folder", "config_file"), Path())
    return SimpleNamespace(loaders=[loader], fetching=Fetching(), cleaning=Cleaning(), **paths)


def loader_of(**keys):
    [loader], problems = read_loaders(settings_of(**keys))
    assert not problems
    return loader


def view(page, encoding="utf-8"):
    text = page if isinstance(page, str) else json.dumps(page)
    return view_of(
        text.encode(encoding), f"text/html; charset={encoding}", f"{SITE}/ad/1", None, NOW
    )


def value(page, name="price", **field):
    return read_fields(view(page), loader_of(fields={name: field}), Source.PAGE).found[name]


@pytest.mark.parametrize(
    "text, day",
    [
        ("вчера в 14:05", "2030-03-19"),
        ("Позавчера", "2030-03-18"),
        ("Publicat ieri, 09:10", "2030-03-19"),
        ("azi la 00:15", "2030-03-20"),
        ("12 марта", "2030-03-12"),
        ("31 дек. в 23:00", "2029-12-31"),
        ("29 февраля", "2028-02-29"),
        ("5 мая 2021 г.", "2021-05-05"),
        ("до 5 мая", "2030-05-05"),
        ("3 noiembrie 2029", "2029-11-03"),
        ("7 березня", "2030-03-07"),
        ("March 2nd, 2029", "2029-03-02"),
        ("№ 1234 · 05.11.2029, 10:00", "2029-11-05"),
        ("11/25/2029", "2029-11-25"),
        ("2029-11-05T23:00:00+03:00", "2029-11-05"),
        ("3 часа назад", "2030-03-19"),
        ("час назад", "2030-03-20"),
        ("acum 20 de zile", "2030-02-28"),
        ("2 days ago", "2030-03-18"),
        ("по договорённости", None),
        ("5 марок", None),
        ("an hour ago", "2030-03-20"),
        ("5m ago", "2030-03-20"),
        ("12 мар 26", "2026-03-12"),
        ("12 мар 14:05", "2030-03-12"),
        ("12-Mar-2027", "2027-03-12"),
        ("12 марта, 2000 просмотров", "2030-03-12"),
    ],
)
def test_dates(text, day):
    assert read_date(text, NOW) == day


@pytest.mark.parametrize(
    "text",
    [
        "01/02/2029",
        "31.02.2029",
        "30 февраля",
        "2 месяца назад",
        "30+ days ago",
        "acum un an",
        "3w ago",
    ],
)
def test_a_doubtful_date_is_not_read(text):
    with pytest.raises(Unclear):
        read_date(text, NOW)


@pytest.mark.parametrize(
    "text, host, code",
    [
        ("640000р.", "a.ru", "RUB"),
        ("640 руб.", "a.by", "BYN"),
        ("640 RUB", "a.by", "RUB"),
        ("9.000 lei", "a.md", "MDL"),
        ("9.000 lei", "a.ro", "RON"),
        ("R$ 45", "a.com", "BRL"),
        ("$5 CAD", "a.com", "CAD"),
        ("$5 (400 RUB)", "a.com", "USD"),
        ("Europe, Ronald", "a.com", None),
    ],
)
def test_currencies(text, host, code):
    assert read_currency(text, host) == code


@pytest.mark.parametrize("select", [".p", ".p span", "//p//span", "//p//span/text()"])
@pytest.mark.parametrize(
    "old",
    [
        "<del><span>500 ₽</span></del>",
        '<span style="text-decoration: line-through">500 ₽</span>',
        '<span class="price--old">500 ₽</span>',
        '<span class="price old">500 ₽</span>',
        '<span class="pret-vechi">500 ₽</span>',
    ],
)
def test_a_struck_out_price_is_skipped(old, select):
    page = f'<p class="p">{old} <span class="price-bold">450 ₽</span></p>'
    assert value(page, select=select, type="number") == 450


def test_a_struck_out_price_is_read_only_when_it_is_asked_for():
    page = '<p class="bold has-old-price"><del>500 ₽</del></p><i class="old-price">600</i>'
    assert value(page, select="p.bold", type="number") is None
    assert value(page, select="p del", type="number") == 500
    assert value(page, select="i", type="number") == 600


@pytest.mark.parametrize("box", ["has-old-price", "card--with-old-price", "old"])
def test_a_similar_items_price_does_not_stand_in_for_one_that_is_not_struck(box):
    page = f'<div class="{box}"><b class="price">450</b></div><b class="price">900</b>'
    assert value(page, select=".price", type="number") == 450


def test_links_and_lists():
    page = '<base href="/img/"><img src="0.gif" data-src="a.jpg"><img src="b.jpg"><img src="b.jpg">'
    photos = value(page, "photos", select="img", type="url", many=True)
    assert photos == [f"{SITE}/img/a.jpg", f"{SITE}/img/b.jpg"]
    assert value('<a href="javascript:go()">Seller</a>', "seller", select="a", type="url") is None
    assert value("<p>5 and 5</p>", "fees", pattern=r"\d", type="number", many=True) == [5, 5]
    assert value("<p>none</p>", "tags", select="li", many=True) is None


def json_ld(*things):
    return "".join(f'<script type="application/ld+json">{json.dumps(t)}</script>' for t in things)


def product(name, offers):
    return {"@type": "Product", "name": name, "offers": offers}


FORMER = {"priceType": "https://schema.org/StrikethroughPrice", "price": 9}


@pytest.mark.parametrize(
    "page, price",
    [
        (json_ld(product("A", [{"price": "0"}, {"price": "12.5"}])), 12.5),
        (json_ld(product("A", {"@type": "AggregateOffer", "lowPrice": "1 250,50"})), 1250.5),
        (json_ld(product("A", {"priceSpecification": [FORMER, {"price": 7}]})), 7),
        (json_ld(product("A", {}), product("Similar", {"price": 3})), None),
        (json_ld({"@type": "ItemList", "itemListElement": [product("B", {"price": 3})]}), None),
        (json_ld({"@type": "WebPage", "mainEntity": product("A", {"price": "5700.000"})}), 5700),
        (json_ld(product("A", {"price": "13.500"})), None),
        ('<b itemprop="price" content="8">eight</b>', 8),
    ],
)
def test_a_declared_price_is_that_of_the_pages_own_item(page, price):
    assert value(page, declared="price") == price


def test_json_values_keep_their_kind():
    page = {"car": {"price": "49.90", "year": 2015, "tags": ["a\x0e", "b\ud800"], "at": 1893499200}}
    assert value(page, select="car.price", type="number") == 49.9
    assert value(page, "year", select="car.year") == 2015
    assert value(page, "tags", select="car.tags", many=True) == ["a", "b"]
    assert value(page, "at", select="car.at", type="date").startswith("2030-01-0")
    doubts = read_fields(view(page), loader_of(fields={"make": "#make"}), Source.PAGE).doubts
    assert "is not JMESPath, and the page is JSON" in doubts[0].cause


@pytest.mark.parametrize("card", ["tr.ad", "//tr[@class='ad']"])
@pytest.mark.parametrize("link, make", [("a", "b"), ("//a/@href", "//b"), (".//a", "./td/b")])
def test_no_selector_reaches_out_of_its_card(card, link, make):
    page = (
        '<b>Cars</b><table><tr class="ad"><td><a href="1">x</a><a href="seller">y</a><b>Kia</b>'
        '<tr class="ad"><td><a href="2">x</a></table><a href="3">z</a>'
    )
    loader = loader_of(
        card=card, item_links=link, fields={"make": {"select": make, "from": "card"}}
    )
    items = read_listing(loader, view(page)).items
    assert {link.url[-1]: card.found["make"] for link, card in items.items()} == {
        "1": "Kia",
        "2": None,
    }


@pytest.mark.parametrize(
    "control, leads_on, is_reported",
    [
        ('<a class="n disabled:opacity-50" href="?p=2">Next</a>', True, False),
        ('<nav class="overflow-hidden"><a class="n inactive" href="?p=2">2</a></nav>', True, False),
        ('<li class="page-item disabled"><a class="n" href="?p=9">Next</a></li>', False, False),
        ('<button class="n" disabled>Next</button>', False, False),
        ('<span class="n current">1</span>', False, False),
        ('<a class="n" href="#">Next</a>', False, True),
        ('<form><button class="n" type="button">More</button></form>', False, True),
    ],
)
def test_a_pagers_controls(control, leads_on, is_reported):
    page = read_listing(loader_of(next_page=".n"), view(control))
    assert (bool(page.onward), bool(page.dead_end)) == (leads_on, is_reported)


def test_a_form_is_sent_as_a_browser_would():
    form = """<form action="/find?old=1"><input name="q" value="форд"><input name="x" disabled>
        <input type="checkbox" name="a" checked><input type="checkbox" name="b">
        <select name="s"><option>1<option value="2" selected>two</select>
        <textarea name="t">hi</textarea><input type="submit" name="go" value="back">
        <input class="n" type="submit" name="go" value="on"></form>"""
    [request] = read_listing(loader_of(next_page=".n"), view(form, "cp1251")).onward.values()
    address, query = request.url.split("?")
    assert (address, request.data) == (f"{SITE}/find", None)
    sent = dict(parse_qsl(query, encoding="cp1251"))
    assert sent == {"q": "форд", "a": "on", "s": "2", "t": "hi", "go": "on"}


@pytest.mark.parametrize(
    "keys, fault",
    [
        ({"fields": {"a": {"select": "b", "from": "card"}}}, "needs the key card"),
        ({"fields": {"a": {"select": "b", "declared": "price"}}}, "both select and declared"),
        ({"fields": {"a": {"declared": "colour"}}}, '"name" or "brand"'),
        ({"price": "make"}, 'needs "type": "number"'),
        ({"price": "cost"}, "price names 'cost', which is not a field"),
        ({"alerts": [{"name": "cheap", "when": "price < 5"}]}, '"when": lambda'),
        ({"alerts": [{"name": "a", "when": bool}] * 2}, "two are called 'a'"),
        ({"start": {"url": SITE, "json": {"a": {1}}}}, "json must be made of"),
        ({"start": {"url": SITE, "json": {}, "data": "a=1"}}, "both data and json"),
        ({"login": {"url": SITE, "form": "form[", "data": {}}}, "login: form must be"),
        ({"card": "li[["}, "a JMESPath expression or a CSS or XPath selector"),
    ],
)
def test_a_slip_in_a_key_is_named(keys, fault):
    loaders, [problem] = read_loaders(settings_of(**keys))
    assert not loaders and fault in problem


@pytest.mark.parametrize("pager", ["ul", "ul li", "ul a", "//ul"])
def test_a_whole_pager_leads_to_every_page_in_it(pager):
    def read(*entries):
        page = read_listing(loader_of(next_page=pager), view(f"<ul><li>{'<li>'.join(entries)}"))
        return [request.url[-1] for request in page.onward.values()], page.dead_end

    assert read(*(f'<a href="?p={n}">{n}</a>' for n in (1, 2, 3))) == (["1", "2", "3"], "")
    assert read("<b>1</b>") == ([], "")
    assert "no link" in read("<b>1</b>", '<a href="#">2</a>', '<a href="#">3</a>')[1]


@pytest.mark.parametrize(
    "shown", ["1.299<sup>99</sup> Lei", "$1,299<sup>99</sup>", "1 299,<sup>99</sup> ₽"]
)
def test_raised_cents_are_cents_in_a_price_alone(shown):
    assert value(f"<p>{shown}</p>", select="p", type="number") == 1299.99
    assert value("<p>10<sup>12</sup></p>", "size", select="p", type="number") is None


def test_cards_that_share_one_link_are_not_taken_for_one_item():
    page = "".join(f'<li><a href="/dealer">Ann</a><b>Car {n}</b>' for n in range(5))
    loader = loader_of(card="li", fields={"make": {"select": "b", "from": "card"}})
    with pytest.raises(Unreadable, match="5 different cards have 1 link"):
        read_listing(loader, view(page))
