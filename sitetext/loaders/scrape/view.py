"""A fetched page as a loader's selectors see it: texts, links and marks."""

import re
from collections.abc import Iterator
from itertools import pairwise

from bs4 import Tag
from bs4.element import PreformattedString
from lxml import etree

from sitetext.base.selectors import Document, is_xpath
from sitetext.base.urls import absolute
from sitetext.loaders.match.tables import tidy
from sitetext.store.db import StoredResponse
from sitetext.text.html.decode import decode
from sitetext.text.html.elements import BLOCK_TAGS

_CODE_TAGS = ("script", "style", "template")
_STRUCK_TAGS = ("del", "s", "strike", "ins")
_LINE_TAGS = BLOCK_TAGS | {"br", "option"}
_CAPTCHA = re.compile(r"captcha|cf-chl|challenge-platform|ddos-guard|не робот|капч", re.IGNORECASE)
LONGEST_CAPTCHA_TEXT = 1000


class _Break:
    """The edge of a line, among the nodes that are still to be read."""


class View:
    """A page, decoded, for selectors to look at."""

    def __init__(self, page: StoredResponse, body: bytes, encoding: str | None) -> None:
        self.url = page.url
        self._encoding, self._source = decode(body, page.content_type, page.url, encoding)
        self.document = Document(self._source)

    def select(self, selector: str) -> list[object]:
        if is_xpath(selector):
            return self.document.xpath(selector)
        return list(self.document.soup.select(selector))

    def has(self, selector: str | None) -> bool:
        """An XPath may also give a count or a truth value."""
        matches = self.select(selector) if selector else []
        return any(isinstance(match, Tag | etree._Element) or match for match in matches)

    def links(self, selector: str) -> list[str]:
        """Where the matches lead: a link, an attribute, or a box with a link in it or around it."""
        base = next(map(str, self.document.xpath("//base/@href")), "")
        start = absolute(base, self.url) or self.url
        hrefs = (_href(match).strip() for match in self.select(selector))
        joined = (absolute(href, start, self._encoding) for href in hrefs if href[:1] not in "#")
        return list(dict.fromkeys(filter(None, joined)))

    def asks_for_password(self) -> bool:
        return self.has("//input[translate(@type, 'PASWORD', 'pasword') = 'password']")

    def mentions_captcha(self) -> bool:
        """Real pages have captchas too, under their contact forms, but also more to say."""
        if not _CAPTCHA.search(self._source):
            return False
        return len(text_of(self.document.tree)) <= LONGEST_CAPTCHA_TEXT


def text_of(match: object, for_number: bool = False) -> str:
    """The lines that a browser would show.

    For a number, digits of two elements never run together: 12<sup>99</sup> is not 1299.
    """
    if not isinstance(match, Tag | etree._Element):
        return tidy(str(match))
    if attribute := {"meta": "content", "input": "value"}.get(_name(match)):
        return tidy(str(match.get(attribute) or ""))
    pieces = list(_pieces(match, for_number))
    if for_number:
        pieces[1:] = [
            f"\n{right}" if left[-1].isdigit() and right[0].isdigit() else right
            for left, right in pairwise(pieces)
        ]
    return "\n".join(filter(None, map(tidy, "".join(pieces).split("\n"))))


def _pieces(root: Tag | etree._Element, for_number: bool) -> Iterator[str]:
    waiting = _children(root)[::-1]  # no recursion: pages nest without end
    while waiting:
        node = waiting.pop()
        if isinstance(node, Tag | etree._Element):
            name = _name(node)
            if name in _LINE_TAGS or (for_number and name in _STRUCK_TAGS):
                waiting += [_Break, *reversed(_children(node)), _Break]
            elif name not in _CODE_TAGS:
                waiting += reversed(_children(node))
        elif node is _Break:
            yield "\n"
        elif node:
            yield str(node).replace("\n", " ")


def _name(element: Tag | etree._Element) -> str:
    return element.name if isinstance(element, Tag) else str(element.tag)


def _children(element: Tag | etree._Element) -> list[object]:
    """Texts and elements in order, without comments."""
    if isinstance(element, Tag):
        return [child for child in element.contents if not isinstance(child, PreformattedString)]
    children: list[object] = [element.text]
    for child in element:
        children += [child, child.tail] if isinstance(child.tag, str) else [child.tail]
    return children


def _href(match: object) -> str:
    if isinstance(match, Tag):
        inside = match if match.has_attr("href") else match.find("a", href=True)
        link = inside or match.find_parent("a", href=True)
        return str(link["href"]) if link else ""
    if isinstance(match, etree._Element):
        around = (link.get("href") for link in (match, *match.iter("a"), *match.iterancestors("a")))
        return next(filter(None, around), "")
    return match if isinstance(match, str) else ""
