"""A fetched page, or one card of it, as a loader's selectors see it: HTML or JSON."""

import json
import re
from abc import ABC, abstractmethod
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from bs4 import Tag
from lxml import etree
from soupsieve import SelectorSyntaxError

from sitetext.base.selectors import Document, is_xpath
from sitetext.base.urls import absolute
from sitetext.loaders.scrape.markup import Element, text_of
from sitetext.loaders.scrape.structured import StructuredData
from sitetext.loaders.values import to_json
from sitetext.text.html.decode import decode

_CAPTCHA = re.compile(r"captcha|cf-chl|challenge-platform|ddos-guard|не робот|капч", re.IGNORECASE)
_STARTS_AS_JSON = re.compile(r"\s*[\[{]")
LONGEST_CAPTCHA_TEXT = 1000


class Unreadable(Exception):
    """A page cannot be parsed, or a rule cannot be applied to it. The message says why."""


class WrongKind(Unreadable):
    """The selector is for HTML and the page is JSON, or the other way round."""


class Origin(NamedTuple):
    """Where a page came from, and when."""

    url: str
    encoding: str
    fetched_at: float


class View(ABC):
    """What HTML and JSON have in common."""

    def __init__(self, origin: Origin) -> None:
        self.origin, self.url = origin, origin.url

    @property
    @abstractmethod
    def root(self) -> object:
        """What the user's functions are given."""

    @abstractmethod
    def select(self, selector: str | None) -> list[object]:
        """None is all of the page. Raises Unreadable."""

    @abstractmethod
    def cards(self, selector: str) -> list["View"]: ...

    @property
    def is_empty(self) -> bool:
        """The reply has no text at all, so it is neither HTML nor JSON."""
        return False

    def has(self, selector: str | None) -> bool:
        """A selector may also give a count or a truth value."""
        with suppress(WrongKind):  # a loader may have JSON listings and HTML item pages
            matches = self.select(selector) if selector else []
            return any(isinstance(match, Tag | etree._Element) or match for match in matches)
        return False

    def absolute(self, href: str) -> str | None:
        """None for what leads to no other page."""
        href = href.strip()
        return None if href[:1] in "#" else absolute(href, self.base, self.origin.encoding)

    @cached_property
    def base(self) -> str:
        return self.url

    def declared(self, name: str) -> list[object]:
        raise WrongKind("declared values are read from HTML, and the page is JSON")

    def asks_for_password(self) -> bool:
        return self.has("//input[translate(@type, 'PASWORD', 'pasword') = 'password']")

    def mentions_captcha(self) -> bool:
        return False


class HtmlView(View):
    """Its selectors are CSS or XPath."""

    def __init__(self, source: str, origin: Origin) -> None:
        super().__init__(origin)
        self._source = source

    @cached_property
    def document(self) -> Document:
        return Document(self._source)

    @property
    def root(self) -> Tag:
        return self.document.soup

    @property
    def is_empty(self) -> bool:
        return not self._source.strip()

    def select(self, selector: str | None) -> list[object]:
        selector = selector or "//body"
        try:
            if _is_xpath(selector):
                return self._xpath(selector)
            return self._css(selector)
        except (ValueError, NotImplementedError, SelectorSyntaxError):
            raise WrongKind(f"{selector!r} is not CSS or XPath, and the page is HTML") from None

    def in_tree(self, selector: str) -> list[object]:
        """As select(), but every element is one of lxml's tree."""
        matches = self.select(selector)
        if not matches or _is_xpath(selector):
            return matches
        elements = self.document.xpath("//*")
        positions = sorted(self.document.positions(selector))
        return [elements[position] for position in positions if position < len(elements)]

    def cards(self, selector: str) -> list[View]:
        matches = self.select(selector)
        return [_Card(card, self) for card in matches if isinstance(card, Tag | etree._Element)]

    @cached_property
    def base(self) -> str:
        href = next(map(str, self.document.xpath("//base/@href")), "")
        return absolute(href, self.url) or self.url

    def declared(self, name: str) -> list[object]:
        return self._structured.values(name)

    def mentions_captcha(self) -> bool:
        """Real pages have captchas too, under their contact forms, but also more to say."""
        return self.mentions(_CAPTCHA) and len(text_of(self.document.tree)) <= LONGEST_CAPTCHA_TEXT

    def mentions(self, words: re.Pattern[str]) -> bool:
        """Anywhere in the source, which needs no parsing."""
        return bool(words.search(self._source))

    @cached_property
    def _structured(self) -> StructuredData:
        return StructuredData(self.document.tree)

    def _xpath(self, selector: str) -> list[object]:
        return self.document.xpath(selector)

    def _css(self, selector: str) -> list[object]:
        return list(self.document.css(selector))


class _Card(HtmlView):
    """An element as a page of its own: no selector reaches out of it, and one may match it."""

    def __init__(self, element: Element, page: HtmlView) -> None:
        super().__init__("", page.origin)
        self._element, self.base = element, page.base

    @cached_property
    def document(self) -> Document:
        if isinstance(self._element, Tag):
            return Document(f"<body>{self._element}")
        markup = etree.tostring(self._element, encoding="unicode", method="html", with_tail=False)
        return Document(f"<body>{markup}")

    @property
    def root(self) -> Tag:
        if isinstance(self._element, Tag):
            return self._element
        return self.document.soup.select("body > *")[0]

    def _xpath(self, selector: str) -> list[object]:
        return self.document.xpath(
            f"/html/body/*{selector[1:]}" if selector[0] == "." else selector
        )

    def _css(self, selector: str) -> list[object]:
        root = self.root
        return list(root.select(selector)) or ([root] if root.css.match(selector) else [])


class JsonView(View):
    """Its selectors are JMESPath expressions. A list that one gives is a list of matches."""

    def __init__(self, data: object, origin: Origin) -> None:
        super().__init__(origin)
        self._data = data

    @property
    def root(self) -> object:
        return self._data

    def select(self, selector: str | None) -> list[object]:
        import jmespath

        try:
            found = jmespath.search(selector, self._data) if selector else to_json(self._data)
        except jmespath.exceptions.ParseError:
            raise WrongKind(f"{selector!r} is not JMESPath, and the page is JSON") from None
        except (ValueError, TypeError) as error:
            raise Unreadable(f"{selector!r} fails: {str(error)[:200]}") from None
        matches = found if isinstance(found, list) else [found]
        return [match for match in matches if match is not None]

    def cards(self, selector: str) -> list[View]:
        return [JsonView(card, self.origin) for card in self.select(selector)]


def view_of(
    body: bytes, content_type: str, url: str, encoding: str | None, fetched_at: float
) -> View:
    """Scripts often send JSON as text/html, so the text decides. Raises Unreadable."""
    says_json = "json" in content_type.lower()
    if says_json and "charset" not in content_type.lower():
        encoding = "utf-8"
    used, source = decode(body, content_type, url, encoding)
    origin = Origin(url, used, fetched_at)
    if says_json or _STARTS_AS_JSON.match(source):
        with suppress(ValueError, RecursionError):
            return JsonView(json.loads(source, strict=False), origin)
    if says_json and source.strip():
        raise Unreadable("it is sent as JSON, but is not valid JSON")
    return HtmlView(source, origin)


def _is_xpath(selector: str) -> bool:
    return is_xpath(selector) or selector.startswith("./")
