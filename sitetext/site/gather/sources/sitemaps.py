"""Reads the addresses out of sitemaps and feeds, and the sitemaps' own out of robots.txt.

Real ones are often not well-formed, and after one error lxml drops every later "&amp;". So each
entry is cut out and parsed alone, which also bounds the memory. Entities are never expanded.
"""

import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from itertools import islice

from lxml import etree

from sitetext.base.urls import LinkResolver
from sitetext.fetch.robots import parse_rules
from sitetext.store.texts import Listing

# The sitemap protocol's own limits.
MOST_BYTES, MOST_URLS = 50 * 1024 * 1024, 50_000
LONGEST_ENTRY = 1024 * 1024

_ENTRY_EDGE = re.compile(rb"<(/?)(?:\w{1,20}:)?(url|sitemap|item|entry)(?:\s[^<>]{0,2000})?>")
_ENCODING = re.compile(rb"""<\?xml[^>]*encoding=["']([\w-]+)""")
_BARE_AMPERSAND = re.compile(rb"(<!\[CDATA\[[^\]<]{0,2000}\]\]>)|&(?!#?\w{1,20};)")
_LINE = re.compile(rb"(?m)^(?:\xef\xbb\xbf)?[ \t]*(https?://\S{1,2000})")
_DATES = ("lastmod", "updated", "pubDate", "published", "date")


def sitemaps_in_robots(body: bytes, _content_type: str, url: str) -> Listing:
    named = map(LinkResolver(url), parse_rules(body).sitemaps)
    return Listing(listings=list(dict.fromkeys(filter(None, named))))


def parse_listing(body: bytes, _content_type: str, url: str) -> Listing:
    """A sitemap, in XML or as plain text, a sitemap index, or an RSS or Atom feed."""
    if body.startswith(b"\x1f\x8b"):
        body = zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(body, MOST_BYTES)
    resolve, xml = LinkResolver(url), _Xml(body)
    pages: dict[str, float | None] = {}
    sitemaps: dict[str, float | None] = {}
    for kind, markup in islice(_entries(body), MOST_URLS):
        entry = xml.parse(markup)
        if link := resolve(_address(entry)):
            (sitemaps if kind == b"sitemap" else pages)[link] = _date(entry)
    if b"<" not in body[:1000]:
        lines = (line[1].decode("utf-8", "replace") for line in _LINE.finditer(body))
        pages = dict.fromkeys(filter(None, map(resolve, islice(lines, MOST_URLS))))
    return Listing(
        links=list(pages),
        problem=_how_cut(body) if pages or sitemaps else "it lists no addresses",
        listings=list(sitemaps),
        dates={link: date for link, date in pages.items() if date},
        home=resolve(_address(xml.parse(_head_of_feed(body)))) or "",
    )


def _how_cut(body: bytes) -> str:
    root = re.search(rb"<(urlset|sitemapindex)[\s>]", body[:2000])
    return "it is cut short" if root and body.rfind(b"</" + root[1]) < 0 else ""


class _Xml:
    """Parses pieces of one document."""

    def __init__(self, body: bytes) -> None:
        declared = _ENCODING.search(body[:300])
        self._head = b'<?xml version="1.0" encoding="%b"?>' % declared[1] if declared else b""
        self._parser = etree.XMLParser(recover=True, resolve_entities=False, no_network=True)

    def parse(self, inner: bytes) -> etree._Element:
        if b"&" in inner:
            inner = _BARE_AMPERSAND.sub(lambda found: found[1] or b"&amp;", inner)
        head = b"" if inner.isascii() else self._head
        with suppress(etree.XMLSyntaxError):
            if (root := etree.fromstring(b"%b<e>%b</e>" % (head, inner), self._parser)) is not None:
                return root
        return etree.Element("e")


def _entries(body: bytes) -> Iterator[tuple[bytes, bytes]]:
    """The name and the inside of each outermost entry."""
    name, start = b"", 0
    for edge in islice(_ENTRY_EDGE.finditer(body), 8 * MOST_URLS):
        if not edge[1] and name in (b"", edge[2]):
            name, start = edge[2], edge.end()
        elif edge[1] and edge[2] == name:
            yield name, body[start : min(edge.start(), start + LONGEST_ENTRY)]
            name = b""


def _head_of_feed(body: bytes) -> bytes:
    """What stands between the opening of a feed and its first entry."""
    opening = re.search(rb"<(?:channel|feed)(?:\s[^<>]*)?>", body[:10_000])
    if not opening:
        return b""
    head = body[opening.end() : opening.end() + 100_000]
    return re.split(rb"<(?:item|entry)[\s>]", head, maxsplit=1)[0]


def _name(element: etree._Element) -> str:
    return str(element.tag).rpartition("}")[2].rpartition(":")[2]


def _address(entry: etree._Element) -> str:
    permalink = ""
    for child in entry:
        name = _name(child)
        text = (child.text or "").strip() if len(child) == 0 else ""  # a child is an entity
        if name == "loc":
            return text
        if name == "link" and child.get("rel", "alternate") == "alternate":
            is_translation = child.get("hreflang") and entry.find("loc") is not None
            if (link := text or child.get("href")) and not is_translation:
                return link
        elif name == "guid" and child.get("isPermaLink") != "false" and text.startswith("http"):
            permalink = text
    return permalink


def _date(entry: etree._Element) -> float | None:
    written = {_name(child): (child.text or "").strip()[:50] for child in entry}
    for text in filter(None, map(written.get, _DATES)):
        for read in (datetime.fromisoformat, parsedate_to_datetime):
            with suppress(ValueError, OverflowError):
                moment = read(text)
                return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return None
