"""Listings, item pages, logins and failures."""

import pytest

from market import FIELDS, advert
from support import Reply, redirect, wait_until

LOGIN_FORM = '<form><input type="password" name="password"></form>'


def test_a_start_may_be_a_form_or_a_function(market):
    market.offer(advert(), advert())
    market.site.routes["/search"] = lambda asked: (
        '<a class="offer" href="/offer/2">Car</a>' if asked.body == b"q=%D1%8F" else Reply("", 400)
    )
    code = f"""
def starts():
    yield {{"url": "{market.site.url}/search", "data": {{"q": "я"}}, "cookies": {{"city": "5"}}}}
LOADERS[0]["start"] = starts
"""
    assert market.run(code=code).code == 0
    assert list(market.records) == [2]
    assert [r.headers["Cookie"] for r in market.site.requests if r.body] == ["city=5"]


def test_fields_by_xpath_pattern_and_function(market):
    market.offer(advert() + '<meta name="year" content="made in 2019"><i>red</i><i>new</i>')
    fields = {"make": "//b[1]", "year": {"select": "meta", "pattern": r"\d+", "type": "number"}}
    code = 'LOADERS[0]["fields"]["tags"] = lambda soup: soup.select("i")'
    assert market.run(fields=fields, catalogs=[], code=code).code == 0
    record = market.records[1]
    assert (record["make"], record["year"], record["tags"]) == ("Ford", 2019, ["red", "new"])


def test_every_fault_of_a_loader_is_named(market):
    run = market.run(item_link="a", required=["mkae"], expire_days=-1)
    assert run.code and not market.site.requests
    for words in ("item_links", "did you mean make?", "expire_days = -1"):
        assert words in run.stderr


def test_changed_fields_are_read_from_the_store(market):
    market.offer(advert(), advert())
    run = market.run(fields=FIELDS | {"make": ".brand"})
    assert run.code and "lack a required field: make (2)" in run.stderr
    assert market.run().code == 0
    assert (list(market.records), market.asked_offers) == ([1, 2], [])


def test_an_item_is_fetched_again_after_refresh_days(market):
    market.offer(advert(price="100")).run()
    market.offers[1] = advert(price="90")
    market.run(day=6)
    assert (market.asked_offers, market.records[1]["price"]) == ([], 100)
    market.run(day=8)
    assert (market.asked_offers, market.records[1]["price"]) == ([1], 90)


def test_a_failed_item_is_retried_with_back_off(market):
    market.offer(advert(), advert(), Reply("", 500))
    tries = []
    for market.account.hours_later in (0, 0.1, 0.5, 1.2, 2.5, 3.5):
        assert market.run().code == 0
        tries.append(market.asked_offers.count(3))
    assert tries == [1, 1, 0, 1, 0, 1]
    market.offers[3] = advert()
    market.run(day=1)
    assert list(market.records) == [1, 2, 3]


def test_a_captcha_is_reported_and_keeps_the_values(market):
    market.offer(advert()).run()
    market.offers[1] = '<div class="g-recaptcha">Are you human?</div>'
    run = market.run(day=8)
    assert run.code == 1 and "captcha" in run.stderr
    assert market.records[1]["make"] == "Ford"


def test_a_killed_run_goes_on_where_it_was(market):
    market.offer(*[advert()] * 4)
    process = None

    def kill(_):
        wait_until(lambda: process)
        process.kill()

    market.site.routes["/offer/3"] = kill
    process = market.configure().start()
    process.communicate()
    del market.site.routes["/offer/3"]
    assert market.run().code == 0
    assert (market.site.paths, list(market.records)) == (["/offer/3", "/offer/4"], [1, 2, 3, 4])


def test_a_loader_that_is_not_due_makes_no_request(market):
    market.offer(advert()).run(every_hours=24)
    assert "not due yet; 1 record" in market.run(every_hours=24).stdout
    assert not market.site.requests


def guard(market, refusal, pages_in_a_session):
    session = {"number": 0, "left": 0}

    def log_in(asked):
        if asked.body != b"password=open+sesame":
            return LOGIN_FORM
        session.update(number=session["number"] + 1, left=pages_in_a_session)
        return redirect("/home", **{"Set-Cookie": f"id={session['number']}"})

    def answer(asked):
        session["left"] -= 1
        is_in = session["left"] >= 0 and asked.headers["Cookie"] == f"id={session['number']}"
        return market.answer(asked) if is_in else refusal

    market.site.routes |= {"/login": log_in, "/home": "Welcome", "/robots.txt": ""}
    market.site.otherwise = answer
    return {"url": f"{market.site.url}/login", "data": {"password": "open sesame"}}


@pytest.mark.parametrize("refusal", [redirect("/login"), Reply("", 403), LOGIN_FORM])
def test_the_login_is_sent_again_when_the_session_lapses(market, refusal):
    login = guard(market.offer(*[advert()] * 5), refusal, pages_in_a_session=3)
    run = market.run(login=login)
    assert (run.code, list(market.records)) == (0, [1, 2, 3, 4, 5])
    assert "sesame" not in run.stdout + market.account.log


def test_a_wrong_password_is_not_sent_over_and_over(market):
    login = guard(market.offer(advert()), redirect("/login"), pages_in_a_session=9)
    starts = [f"{market.site.url}/cars?from={at}" for at in range(8)]
    run = market.run(login=login | {"data": {"password": "wrong"}}, start=starts)
    assert run.code and "check `login`" in run.stderr
    assert sum(request.command == "POST" for request in market.site.requests) in (2, 3)


def test_a_json_listing_logs_in_again_when_a_login_page_comes_in_its_place(market):
    login = guard(market, LOGIN_FORM, pages_in_a_session=1)
    market.answer = lambda asked: Reply(f'[{{"link": "/offer/{asked.path[-1]}", "make": "Ford"}}]')
    starts = [f"{market.site.url}/api/{n}" for n in (1, 2)]
    fields = {"make": {"select": "make", "from": "card"}}
    keys = {"card": "[*]", "item_links": "link", "next_page": None}
    run = market.run(login=login, start=starts, fields=fields, **keys)
    assert (run.stderr, list(market.records)) == ("", [1, 2])


def test_a_member_who_is_shown_no_login_form_is_still_logged_in(market):
    def log_in(asked):
        if asked.command == "POST" or asked.headers["Cookie"]:
            return redirect("/home", **{"Set-Cookie": "id=1"})
        return '<form method="post"><input type="password" name="password"></form>'

    market.offer(advert()).site.routes |= {"/login": log_in, "/home": "Welcome"}
    login = {"url": f"{market.site.url}/login", "form": "form", "data": {"password": "x"}}
    run = market.run(login=login)  # the empty page after the last may be a lapsed session
    assert (run.code, list(market.records)) == (0, [1])
    assert [asked.command for asked in market.site.requests].count("POST") == 1
    assert "has no form at '#in'" in market.run(login=login | {"form": "#in"}).stderr
