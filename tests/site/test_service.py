"""What an address says before any request."""

import pytest

from sitetext.settings.declared import Site
from sitetext.site.gather.scope import Scope
from sitetext.site.gather.service import Refusal, address_of, is_service_name, refusal
from sitetext.site.gather.shapes import pattern_of
from sitetext.text.html.links import RawLinks, resolve_links

HOME = "http://example.com"


def refused(path, label="Go", **attributes):
    raw = RawLinks(labels={path: label})
    raw.note("a", {"href": path} | attributes)
    [url], relations = resolve_links(raw, lambda href: href and HOME + href)
    return refusal(address_of(url), relations.marks.get(url, 0), address_of(f"{HOME}/news/a"))


@pytest.mark.parametrize(
    ("path", "label"),
    [
        ("/logout", ""),
        ("/ucp.php?mode=logout", ""),
        ("/index.php?option=com_users&task=user.logout", ""),
        ("/x7", "Выйти"),
        ("/wiki/Special:UserLogout?returnto=A", "Log out"),
        ("/wp-login.php", ""),
        ("/account/login", "Login"),
        ("/posts/7/edit", ""),
        ("/_delete/Ferry", ""),
        ("/catalog/?action=ADD2BASKET&id=7", ""),
        ("/cart/add/7", ""),
        ("/k.php?c=7", "Удалить"),
        ("/posting.php?mode=reply&t=7", ""),
        ("/run?_wpnonce=4f2a", ""),
        ("/language/ro", ""),
        ("/set_language?to=ru", ""),
        ("/news/a?lang=ru", ""),
        ("/news/a?useskin=plain", ""),
    ],
)
def test_a_link_that_does_something(path, label):
    assert refused(path, label) is Refusal.ACTION


def test_a_link_that_a_script_sends_as_a_form_does_something():
    assert refused("/seven", **{"data-method": "delete"}) is Refusal.ACTION


@pytest.mark.parametrize("path", ["/w/index.php?oldid=7", "/Ferry?revision=a1", "/d?id=a&do=diff"])
def test_a_revision_is_another_address(path):
    assert refused(path) is Refusal.OTHER_ADDRESS


@pytest.mark.parametrize(
    ("path", "label"),
    [
        ("/wiki/Logout", "Logout"),
        ("/blog/login", "Login"),
        ("/doku.php?id=delete", "delete"),
        ("/docs/api/delete/", "delete"),
        ("/2024/05/vote/", "Vote"),
        ("/sql-delete.html", "DELETE"),
        ("/quote/15", ""),
        ("/history", "History"),
        ("/index.php?action=history", ""),
        ("/?rev=7", ""),
        ("/news/b?lang=ru", ""),
        ("/ru/", "RU"),
        ("/viewtopic.php?f=2&t=7", ""),
    ],
)
def test_an_article_is_not_refused_for_its_name(path, label):
    assert refused(path, label) is None


@pytest.mark.parametrize(
    ("path", "is_doubted"),
    [("/a?sort=date", True), ("/a/feed/", True), ("/wiki/Search", False), ("/?p=12", False)],
)
def test_a_name_raises_a_doubt(path, is_doubted):
    assert is_service_name(address_of(HOME + path)) == is_doubted


@pytest.mark.parametrize(
    ("path", "pattern"),
    [
        ("/tag/rivers/page/2/", "/tag/*/page/N"),
        ("/2024/05/the-ferry.html", "/N/N/*.html"),
        ("/index.php/Special:Log/Ferry", "/index.php/special:*/*"),
        ("/view.php?t=7&do=info", "/view.php?do=info&t"),
    ],
)
def test_patterns(path, pattern):
    assert pattern_of(address_of(HOME + path)) == HOME + pattern


@pytest.mark.parametrize(
    ("typed", "reached", "inside", "outside"),
    [
        ("/blog/", "/blog", "/blog/a", "/shop"),
        ("/docs", "/docs/intro/", "/docs/usage/", "/shop"),
        ("/docs/a.html", "/docs/v2/a.html", "/docs/v1/", "/shop"),
        ("/old/", "/new/a.html", "/new/b.html", "/old/b.html"),
    ],
)
def test_the_folder_after_a_redirect(typed, reached, inside, outside):
    scope = Scope(Site(HOME + typed), HOME + reached)
    assert (scope.bars_link(HOME + inside), scope.bars_link(HOME + outside)) == ("", "below_start")


def test_further_hosts_and_a_start_that_is_a_public_suffix():
    scope = Scope(Site("http://gov.uk/", hosts=("example.org",)), "http://gov.uk/")
    hosts = ["www.gov.uk", "www.example.org", "town.gov.uk", "shop.example.org"]
    assert [scope.bars_link(f"http://{host}/") for host in hosts] == ["", "", *["same_domain"] * 2]
