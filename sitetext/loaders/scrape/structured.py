"""What a page declares about its item, in JSON-LD, microdata or OpenGraph."""

import html
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

from lxml import etree

from sitetext.loaders.scrape.markup import elements_at, text_of

Node = dict[str, Any]  # a thing of schema.org, with its properties

# Each value's properties in schema.org, best first. A dot leads into a property's own thing.
_OFFERS = ("offers.", "offers.offers.", "", "hasVariant.offers.")
_PRICES = ("price", "lowPrice", "priceSpecification.price")
_CURRENCIES = ("priceCurrency", "priceSpecification.priceCurrency")
_PATHS = {
    "name": ["name", "headline", "title"],
    "price": [offer + price for offer in _OFFERS for price in _PRICES],
    "currency": [offer + currency for offer in _OFFERS for currency in _CURRENCIES],
    "brand": ["brand.name", "brand", "manufacturer.name"],
    "sku": ["sku", "offers.sku", "hasVariant.sku", "productID"],
    "image": ["image", "image.url", "image.contentUrl", "hasVariant.image"],
    "description": ["description"],
    "date": ["datePublished", "datePosted", "dateCreated", "uploadDate", "startDate"],
}
_OPEN_GRAPH = {
    "name": ["og:title"],
    "price": ["product:sale_price:amount", "product:price:amount", "og:price:amount"],
    "currency": ["product:price:currency", "og:price:currency"],
    "brand": ["product:brand", "og:brand"],
    "sku": ["product:retailer_item_id", "product:sku"],
    "image": ["og:image", "og:image:url"],
    "description": ["og:description"],
    "date": ["article:published_time", "og:published_time"],
}
_GOODS = re.compile(r"Product|Offer$|Car$|Vehicle|Motorcycle|Book|Apartment|House|Listing|Posting")
# These describe the site, or things other than the page's own.
_NOT_THE_ITEM = re.compile(
    r"Organization|Corporation|Business|Store$|Dealer|Agent|Person|Brand|Web[SP]|^WP|Navigation"
    r"|List$|ListItem|Page$|Rating|Review|Comment|Question|Answer|Action|Address|Object$|Point$"
    r"|Policy|Details|Catalog|Breadcrumb"
)
_PAGE = re.compile(r"^(?:Web|Item)Page")
_OWN_THINGS = ("@graph", "mainEntity", "itemReviewed", "itemOffered")
_NOT_TODAYS_PRICE = re.compile(r"ListPrice|Strikethrough|MSRP|SRP")
_ATTRIBUTES = {"img": "src", "source": "src", "link": "href", "time": "datetime", "data": "value"}
MOST_DEPTH = 8


class StructuredData:
    """One page's declarations. Each syntax is parsed when it is first needed."""

    def __init__(self, tree: etree._Element) -> None:
        self._tree = tree

    def values(self, name: str) -> list[object]:
        """From the first place that has any. A price of 0 stands for "on request"."""
        for found in self._candidates(name):
            if values := [v for v in found if name != "price" or re.search("[1-9]", str(v))]:
                return values
        return []

    def _candidates(self, name: str) -> Iterator[list[object]]:
        for things in (self._json_ld, self._microdata):
            for thing in _of_one_item(things, are_goods=True):
                yield from (_follow(thing, path) for path in _PATHS[name])
        for key in _OPEN_GRAPH[name]:
            tags = elements_at(self._tree, "//meta[@property = $key or @name = $key]", key=key)
            yield list(filter(None, map(text_of, tags)))
        for things in (self._json_ld, self._microdata):
            for thing in _of_one_item(things, are_goods=False):
                yield from (_follow(thing, path) for path in _PATHS[name])
        if name in ("price", "currency"):  # many templates leave out the scope around these
            key = "price" if name == "price" else "priceCurrency"
            loose = elements_at(self._tree, f"//*[@itemprop='{key}'][not(ancestor::*[@itemscope])]")
            yield list(map(_value_of, loose[:1]))

    @cached_property
    def _json_ld(self) -> list[Node]:
        things = []
        for script in elements_at(self._tree, "//script[contains(@type, 'ld+json')]"):
            text = re.sub(r"(?:/\*|//)? ?(?:<!\[CDATA\[|\]\]>) ?(?:\*/)?", "", script.text or "")
            with suppress(ValueError, RecursionError):
                text = re.sub(r",(?=\s*[\]}]\s*[,\]}]|\s*[\]}]\s*$)", "", text).strip().rstrip(";")
                things += _things(json.loads(text, strict=False))
        return things

    @cached_property
    def _microdata(self) -> list[Node]:
        """A property belongs to the nearest scope around it."""
        scopes = {
            scope: {"@type": scope.get("itemtype", "").rstrip("/").rpartition("/")[2]}
            for scope in elements_at(self._tree, "//*[@itemscope]")
        }
        nodes: dict[etree._Element, Node] = dict(scopes)
        owned = set()
        for element in elements_at(self._tree, "//*[@itemprop]"):
            owner = next((up for up in element.iterancestors() if up in nodes), None)
            if owner is not None:
                owned.add(element)
                for key in element.get("itemprop", "").replace("@", "").split():
                    nodes[owner].setdefault(key, []).append(nodes.get(element, element))
        return _things([node for scope, node in nodes.items() if scope not in owned])


def _things(data: object, depth: int = 0) -> list[Node]:
    """The things at the top, and those that they present as the page's own."""
    things = []
    for node in _listed(data) if depth < MOST_DEPTH else ():
        if isinstance(node, dict):
            things.append(node)
            keys = (*_OWN_THINGS, "offers") if _is_a(node, _PAGE) else _OWN_THINGS
            things += [own for key in keys for own in _things(node.get(key), depth + 1)]
    return things


def _of_one_item(things: list[Node], are_goods: bool) -> list[Node]:
    """The first thing, and later ones that name no other: "similar offers" come after it."""
    fitting = [thing for thing in things if _is_a(thing, _GOODS) == are_goods and "@type" in thing]
    fitting = [thing for thing in fitting if are_goods or not _is_a(thing, _NOT_THE_ITEM)]
    names = [_follow(thing, "name")[:1] for thing in fitting]
    first = next(filter(None, names), [])
    return [thing for thing, name in zip(fitting, names, strict=True) if name in ([], first)]


def _is_a(thing: Node, kinds: re.Pattern[str]) -> bool:
    return any(kinds.search(str(kind)) for kind in _listed(thing.get("@type")))


def _follow(thing: Node, path: str) -> list[object]:
    found: list[object] = [thing]
    for key in path.split("."):
        found = [
            value
            for node in found
            if isinstance(node, dict) and not _is_former_price(node)
            for value in _listed(node.get(key, node.get(key.capitalize())))
        ]
    return [value for value in map(_value_of, found) if value != ""]


def _is_former_price(node: Node) -> bool:
    kinds = _listed(node.get("priceType"))
    return any(_NOT_TODAYS_PRICE.search(str(_value_of(kind))) for kind in kinds)


def _value_of(value: object) -> object:
    if isinstance(value, etree._Element):
        names = ("content", _ATTRIBUTES.get(str(value.tag), "content"))
        is_image = value.get("itemprop") == "image"
        stated = next(filter(None, map(value.get, (*names, "href") if is_image else names)), "")
        return text_of(stated or value)
    if isinstance(value, str):
        return text_of(html.unescape(html.unescape(value)))  # templates escape twice
    return value if type(value) in (int, float) else ""


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [] if value is None else [value]
