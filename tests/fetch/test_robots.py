from urllib.parse import quote

import pytest

from sitetext.fetch.messages import FetchError
from sitetext.fetch.robots import CleanParams, Robots, directives, product_token, rules_for

SITE = "http://example.com"


def allows(rules, path, token="sitetext"):
    body = rules if isinstance(rules, bytes) else rules.encode()
    try:
        Robots(rules_for(body, token)).admit(SITE + path)
    except FetchError:
        return False
    return True


def test_the_rules_for_our_own_name():
    text = "\ufeffUser-agent: sitetext\nDisallow: /a\nAllow: /a/*.html$\nCrawl-delay: 2.5\n"
    text += "\nUser-agent: *\nDisallow: /"
    token = product_token("Mozilla/5.0 (compatible; sitetext/1.0)")
    assert Robots(rules_for(text.encode(), token)).admit(f"{SITE}/a/b.html") == 2.5
    assert not allows(text, "/a/b.html?x", token)
    assert not allows(text, "/", product_token("other/2"))


@pytest.mark.parametrize(
    ("name", "is_ours"),
    [(name, True) for name in ("sitetext/1.0", "SiteText # us", "sitetext*", "*", "* # all")]
    + [(name, False) for name in ("Site", "sitetext-news", "ours", "Яндекс", "*bot")],
)
def test_a_group_is_ours_by_the_whole_name(name, is_ours):
    assert allows(f"User-agent: a\r\nUser-agent: {name}\r\nDisallow: /a", "/a") != is_ours


@pytest.mark.parametrize("encoding", ["utf-8", "cp1251"])
@pytest.mark.parametrize("spell", [bytes, lambda octets: quote(octets).lower().encode()])
def test_escapes_are_compared_as_octets(encoding, spell):
    rules = b"User-agent: *\nDisallow: /" + spell("Мост…".encode(encoding))
    banned, free = (f"/{quote(word, encoding=encoding)}" for word in ("Мост…", "Река…"))
    assert (allows(rules, banned), allows(rules, free)) == (False, True)


@pytest.mark.parametrize(
    ("headers", "told"),
    [
        (["NoIndex, nofollow"], "noindex nofollow"),
        (["none"], "noindex nofollow"),
        (["max-image-preview: none"], ""),
        (["otherbot: noindex, nofollow"], ""),
        (["otherbot: noindex", "nofollow"], "nofollow"),
        (["otherbot: noindex, sitetext: nofollow"], "nofollow"),
        (["sitetext: max-image-preview: none, noindex"], "noindex"),
        (["unavailable_after: Friday, 25 Jun 2010 15:00:00 PST, nofollow"], "nofollow"),
    ],
)
def test_what_x_robots_tag_tells_us(headers, told):
    assert directives(headers, "sitetext") & {"noindex", "nofollow"} == set(told.split())


def test_clean_param_applies_by_path():
    rules = CleanParams(b"Clean-param: ref\r\nclean-param: a&b /forum*/show # old\nDisallow: /x")
    assert rules.of(f"{SITE}/news?next=/forum/show") == {"ref"}
    assert rules.of(f"{SITE}/forum2/showthread?a=1") == {"ref", "a", "b"}
