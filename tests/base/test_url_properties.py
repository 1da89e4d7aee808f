"""Seeded random links through the URL helpers: no error, and one spelling for each address."""

import random

import pytest

from sitetext.base import urls
from sitetext.site.gather.scope import may_be_a_page

BASE = "http://example.com/a/b.html?c=1"
PIECES = [
    *"/?&=#%@:;.[]\\ \t\n\0*-_~+я€ß\u202e\ud800",
    *["//", "..", "http:", "https://", "HTTP://", "a", "b.ru", "xn--", "рф", "::1", "0x7f", "80"],
    *["%2", "%25", "%2e", "%2F", "%41", "%d1", "%8f", "%00", "utm_a=1", ";jsessionid=1", ".jpg"],
]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1251"])
def test_any_link_gives_a_usable_address_or_none(encoding):
    chance, found = random.Random(1), 0
    for _ in range(20_000):
        start = chance.choice(["", "", "//", "https://"])
        href = start + "".join(chance.choices(PIECES, k=chance.randint(1, 8)))
        url = urls.absolute(href, BASE, encoding)
        if url is None:
            continue
        found += 1
        clean = urls.canonical(url)
        assert clean.isascii() and clean.isprintable() and " " not in clean, href
        assert urls.canonical(clean) == clean, href
        assert urls.origin_of(clean) == urls.origin_of(url) and "@" not in urls.origin_of(url), href
        assert urls.path_of(clean).startswith("/"), href
        assert urls.host_of(clean).endswith(urls.registered_domain(urls.host_of(clean))), href
        assert urls.readable(clean).isprintable(), href
        assert may_be_a_page(clean) == may_be_a_page(urls.LinkResolver(BASE)(clean)), href
    assert found > 10_000


@pytest.mark.parametrize("piece", [*PIECES, "a.", "/a", "&a", "%D1", "a@", "utm_", "/.."])
def test_a_long_link_does_not_hang(piece):
    """In quadratic time, one of these would take minutes."""
    for start in ("/", "?", "//"):
        if url := urls.absolute(start + piece * 100_000, BASE, "cp1251"):
            clean = urls.canonical(url)
            urls.registered_domain(urls.host_of(urls.readable(clean)))
            assert len(clean) <= urls.LONGEST_URL or not may_be_a_page(clean)
