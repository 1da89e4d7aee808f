"""Reads the addresses out of robots.txt and sitemaps. They are stored as a page's links are."""

import zlib
from collections.abc import Iterable, Iterator

from lxml import etree

from sitetext.base.urls import LinkResolver
from sitetext.fetch.robots import parse_rules
from sitetext.text.page import ParsedPage

INDEX = "sitemap index"  # the title of a sitemap whose links are more sitemaps
# The sitemap protocol's own limits.
MOST_BYTES, MOST_URLS = 50 * 1024 * 1024, 50_000
CHUNK_BYTES = 65536


def resolve_links(hrefs: Iterable[str], url: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(LinkResolver(url), hrefs))))


def sitemaps_in_robots(body: bytes, _content_type: str, url: str) -> ParsedPage:
    return ParsedPage(INDEX, [], resolve_links(parse_rules(body).sitemaps, url), "", "")


def parse_sitemap(body: bytes, _content_type: str, url: str) -> ParsedPage:
    parser = etree.XMLPullParser(["end"], resolve_entities=False, no_network=True, recover=True)
    kind, found = "", list[str]()
    for chunk in _inflated(body):
        parser.feed(chunk)
        for _, element in parser.read_events():
            assert isinstance(element, etree._Element)
            name = str(element.tag).rpartition("}")[2]
            if name in ("url", "sitemap"):
                kind, place = name, element.find("{*}loc")
                if place is not None and place.text and len(place) == 0:  # a child is an entity
                    found.append(place.text.strip())
                element.clear()
        if len(found) >= MOST_URLS:
            break
    links = resolve_links(found[:MOST_URLS], url)
    problem = "" if links else "the sitemap lists no addresses"
    return ParsedPage(INDEX if kind == "sitemap" else "", [], links, "", problem)


def _inflated(body: bytes) -> Iterator[bytes]:
    if not body.startswith(b"\x1f\x8b"):
        body = body.lstrip()  # templates often put blank lines before the XML declaration
        yield from (body[at : at + CHUNK_BYTES] for at in range(0, len(body), CHUNK_BYTES))
        return
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 16)
    for _ in range(MOST_BYTES // CHUNK_BYTES):
        if not (chunk := inflater.decompress(body, CHUNK_BYTES)):
            return
        body = inflater.unconsumed_tail
        yield chunk
