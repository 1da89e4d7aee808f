import random

import pytest

from sitetext.base.urls import (
    LinkResolver,
    absolute,
    canonical,
    domain_key,
    readable,
    registered_domain,
)
from sitetext.fetch.addresses import is_public
from sitetext.settings.declared import Site
from sitetext.site.gather.scope import Scope, may_be_a_page


@pytest.mark.parametrize(
    ("href", "wanted"),
    [
        ("b.html#part", "http://example.com/a/b.html"),
        (" ../b?utm_source=x&id=3&fbclid=y\n", "http://example.com/b?id=3"),
        ("b;jsessionid=1A?PHPSESSID=2", "http://example.com/a/b"),
        ("b?sid=17", "http://example.com/a/b?sid=17"),
        (f"b?sid={'0f' * 16}", "http://example.com/a/b"),
        ("/%7eme/%d1%8f", "http://example.com/~me/%D1%8F"),
        ("//me:word@EXAMPLE.org:80", "http://example.org/"),
        ("http://пример.рф/", "http://xn--e1afmkfd.xn--p1ai/"),
        ("mailto:me@example.com", None),
        ("javascript:go()", None),
        ("file:///notes.html", None),
        ("http://[broken/", None),
    ],
)
def test_one_spelling_for_each_page(href, wanted):
    assert LinkResolver("http://example.com/a/")(href) == (wanted or None)


def test_a_query_is_sent_in_the_charset_of_its_page():
    links = [LinkResolver("http://example.com/", None, "cp1251")("/я?q=я")]
    assert links == ["http://example.com/%D1%8F?q=%FF"]
    assert readable(links[0]) == "http://example.com/я?q=%FF"


@pytest.mark.parametrize("path", ["a.JPG", "a.pdf?v=2", "x/y/" * 4, "p?" + "q" * 2000])
def test_files_and_link_traps_are_not_pages(path):
    assert not may_be_a_page(f"http://example.com/{path}")


@pytest.mark.parametrize("path", ["", "view.php?file=a.jpg", "2027/01/01/01", "node.js/"])
def test_pages_that_look_like_something_else(path):
    assert may_be_a_page(f"http://example.com/{path}")


@pytest.mark.parametrize(
    ("host", "domain"),
    [
        ("news.example.co.uk", "example.co.uk"),
        ("www.me.github.io", "me.github.io"),
        ("a.town.msk.ru", "town.msk.ru"),
        ("a.b.intranet", "b.intranet"),
        ("10.1.2.3", "10.1.2.3"),
        ("localhost", "localhost"),
    ],
)
def test_registered_domain(host, domain):
    assert registered_domain(host) == domain


@pytest.mark.parametrize(
    ("keys", "link", "setting"),
    [
        ({}, "https://example.com/docs/b", ""),
        ({}, "http://ru.example.com/docs/b", ""),
        ({}, "http://example.com/docs-old/b", "below_start"),
        ({}, "http://notexample.com/docs/b", "same_domain"),
        ({}, "http://example.com.example.org/docs/b", "same_domain"),
        ({"below_start": False}, "http://shop.example.com/", ""),
        ({"same_domain": False}, "http://example.org/", ""),
        ({"exclude": ("/теги",)}, "http://example.com/docs/%D1%82%D0%B5%D0%B3%D0%B8", "exclude"),
        ({"include": (r"\d",)}, "http://example.com/docs/b", "include"),
    ],
)
def test_scope(keys, link, setting):
    start = "http://www.example.com/docs/a"
    assert Scope(Site(start, **keys), start).bars_link(link) == setting


def test_a_start_at_the_root_is_not_narrowed_by_its_redirect():
    target, link = "http://example.org/ru/home", "http://example.org/about"
    assert Scope(Site("http://example.com/"), target).bars_link(link) == ""
    assert Scope(Site("http://example.com/old/"), target).bars_link(link) == "below_start"


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.2", "10.0.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "0.0.0.0"),
        *("224.0.0.1", "::1", "fe80::1", "fd00::1", "::ffff:10.0.0.1", "64:ff9b::7f00:1"),
    ],
)
def test_private_addresses(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", ["93.184.1.1", "2a02:6b8::1", "::ffff:93.184.1.1"])
def test_public_addresses(address):
    assert is_public(address)


def test_a_link_leads_to_the_same_place_whatever_page_came_before():
    chance = random.Random(1)
    parts = ["a", "b.html", "/", "//", "..", ".", "?", "x=1", "http:", "http://", " ", "я", "%2F"]
    for _ in range(3000):
        href = "".join(chance.choices(parts, k=chance.randint(1, 4)))
        page = f"http://example.com/{chance.choice(['', 'p', 'd/', 'd/p', 'd/p?to=/e/', '?q'])}"
        url = absolute(href, page)
        assert LinkResolver(page)(href) == (canonical(url) if url else None)


def test_hosts_have_one_key_if_they_share_a_domain():
    groups = [
        ["a.one.co.uk", "www.one.co.uk", "b.one.co.uk"],
        ["two.co.uk", "a.two.co.uk"],
        ["x.io"],
    ]
    keys = [{domain_key(host) for host in group} for group in groups]
    assert [len(each) for each in keys] == [1, 1, 1] and len(set.union(*keys)) == 3
