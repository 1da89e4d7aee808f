"""The manual's examples of cards, JSON and a login form, against sites like those it describes."""

import json
import re
from urllib.parse import parse_qsl

import pytest

from market import advert
from support import PROJECT, Reply, redirect


def run_example(market, heading, day=0):
    manual = (PROJECT / "docs/loaders.md").read_text("utf-8")
    config = re.search(rf"(?s)# {heading}\n.*?```python\n(.*?)```", manual)[1]
    market.account.hours_later = 24 * day
    config = config.replace("https://example.com", market.site.url)
    return market.account.configure(code=config).run()


def test_cards_and_prices(market):
    for day, price in enumerate(["5 500 €", "<del>5 500 €</del> 4 900 €"]):
        card = f'<li class="card"><a class="offer" href="/offer/1">{advert(price=price)}</a></li>'
        market.site.routes["/cars?page=1"] = card
        market.site.routes["/cars?page=2"] = Reply("", 404)
        assert run_example(market, "Follow prices", day).code == 0
    assert (market.records[1]["currency"], market.asked_offers) == ("EUR", [])
    assert market.rows("changes.csv", "field", "old", "new") == [("price", "5500", "4900")]
    assert market.rows("alerts.csv", "alert") == [("cheap Ford",)]


def test_json(market):
    def search(asked):
        sent = json.loads(asked.body)
        offer = {"link": f"/offer/{sent['page']}", "car": {"make": sent["make"]}, "price": 500}
        body = json.dumps({"offers": [offer] * (sent["page"] < 3)})
        return Reply(body, headers={"Content-Type": "application/json"})

    market.site.routes["/api/search"] = search
    assert run_example(market, "JSON").code == 0
    assert market.rows("cars.csv", "make", "price") == [("Ford", "500")] * 2


@pytest.mark.parametrize("action", ["/enter", "elsewhere"])
def test_a_login_form(market, serve, action):
    def enter(asked):
        sent = dict(parse_qsl(asked.body.decode()))
        is_right = sent == {"token": "t1", "user": "ann", "password": "open sesame"}
        return Reply("", headers={"Set-Cookie": "in=1"}) if is_right else Reply("", 403)

    other = serve({})
    market.site.routes["/login"] = (
        f'<form id="login" action="{action.replace("elsewhere", other.url)}">'
        '<input type="hidden" name="token" value="t1"><input name="user"></form>'
    )
    market.site.routes |= {"/enter": enter, "/robots.txt": ""}
    market.offer(advert()).site.otherwise = lambda asked: (
        market.answer(asked) if asked.headers["Cookie"] == "in=1" else redirect("/login")
    )
    run = run_example(market, "Logins")
    if action == "elsewhere":
        assert "would send the password" in run.stderr and not other.requests
    else:
        assert (run.code, list(market.records)) == (0, [1])
