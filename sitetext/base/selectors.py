"""Users' selectors, XPath or CSS, on one page, within the limits of time and memory."""

from __future__ import annotations

import re
import warnings
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from lxml import etree

from sitetext.base.budget import PageRefused, cpu_limit
from sitetext.base.markup import Census, parser_input

if TYPE_CHECKING:
    from bs4 import BeautifulSoup, Tag

# Elements and attributes together, in the tree that each kind of selector needs.
MOST_NODES_FOR_CSS = 100_000
MOST_NODES_FOR_XPATH = 200_000
_SMALL_PAGE_TAGS, _SMALL_PAGE_BYTES = 10_000, 500_000

_NAME = r"[^\W\d][\w.-]*(?::(?:[^\W\d][\w.-]*|\*))?"
_XPATH_TOKEN = re.compile(
    rf"""(?P<value>"[^"]*"|'[^']*'|\.?\d[\d.]*|\${_NAME}|\.\.?|[)\]])
    |(?P<test>(?:node|text|comment)\s*\(\s*\))|(?P<call>{_NAME}\s*(?:\(|::))
    |(?P<name>{_NAME}|\*)|//|\S""",
    re.VERBOSE,
)
_FAR_REACHING = re.compile(r"::|\[[^\]]*/|//.*//.*//")
_PAUSE = "[sitetext-pause()]"


def is_xpath(selector: str) -> bool:
    return selector.lstrip().startswith(("/", "("))


def check_selector(selector: str) -> None:
    """Raises ValueError, with the cause, for a selector that cannot be used."""
    if not selector.strip():
        raise ValueError("the selector is empty")
    if is_xpath(selector):
        Document("<p>text</p>").xpath(selector)  # unknown functions fail only when evaluated
        return
    import soupsieve

    try:
        soupsieve.compile(selector)
    except (soupsieve.SelectorSyntaxError, NotImplementedError, ValueError) as error:
        raise ValueError(f"not a valid CSS selector: {str(error).splitlines()[0]}") from None


class Document:
    """A decoded page. Each kind of tree is built when a selector first needs it.

    It raises PageRefused for a page that is too large or too slow, and ValueError for an XPath
    that cannot be evaluated. Under one `cpu_limit`, all calls share that limit.
    """

    def __init__(self, source: str) -> None:
        self._markup = parser_input(source)
        size = len(self._markup)
        self._is_small = size < _SMALL_PAGE_BYTES and self._markup.count(b"<") < _SMALL_PAGE_TAGS

    @cached_property
    def tree(self) -> etree._Element:
        self._check_size(MOST_NODES_FOR_XPATH, "an XPath")
        root = etree.fromstring(self._markup, etree.HTMLParser(encoding="utf-8", huge_tree=True))
        return etree.Element("html") if root is None else root

    @cached_property
    def soup(self) -> BeautifulSoup:
        from bs4 import BeautifulSoup, UnusualUsageWarning

        self._check_size(MOST_NODES_FOR_CSS, "a CSS selector")
        with cpu_limit(), warnings.catch_warnings():
            warnings.simplefilter("ignore", UnusualUsageWarning)  # cron would mail them
            return BeautifulSoup(self._markup, "lxml", from_encoding="utf-8")

    def css(self, selector: str) -> list[Tag]:
        with cpu_limit():
            return list(self.soup.select(selector))

    def xpath(self, selector: str) -> list[object]:
        """Elements, and strings for attributes and text; a number or a boolean comes alone."""
        try:
            with cpu_limit():
                if self._is_small and not _FAR_REACHING.search(selector):
                    found = self.tree.xpath(selector)
                else:
                    pause = {(None, "sitetext-pause"): lambda _: True}
                    found = self.tree.xpath(_with_pauses(selector), extensions=pause)
        except etree.XPathError as error:
            raise ValueError(f"not a valid XPath: {error}") from None
        return list(found) if isinstance(found, list) else [found]

    def positions(self, selector: str) -> set[int]:
        """The matching elements, by their numbers in document order.

        Both trees and the block reader are fed by libxml2, so all three count alike.
        """
        if is_xpath(selector):
            wanted = {_element_of(match) for match in self.xpath(selector)}
            elements = self.tree.xpath("//*") if wanted else []
            return {n for n, element in enumerate(elements) if element in wanted}  # type: ignore[arg-type]
        ids = {id(tag) for tag in self.css(selector)}  # tags compare by their markup
        return {
            n for n, tag in enumerate(self.soup.find_all(True) if ids else []) if id(tag) in ids
        }

    def _check_size(self, most: int, kind: str) -> None:
        if not self._is_small:
            with cpu_limit():
                census = Census(self._markup)
            if census.elements + census.attributes > most:
                raise PageRefused(
                    f"it has over {most:,} elements and attributes, too many for {kind}"
                )


@lru_cache(maxsize=256)
def _with_pauses(xpath: str) -> str:
    """The same XPath, calling into Python at each step, where a limit or a signal can stop it."""
    is_after_operand = False

    def token(found: re.Match[str]) -> str:
        nonlocal is_after_operand
        kind, text = found.lastgroup, found[0]
        is_step = kind == "test" or (kind == "name" and not is_after_operand)  # not "and" or "*"
        is_after_operand = is_step or kind == "value"
        if text == "//":
            return f"/descendant-or-self::node(){_PAUSE}/"
        return text + _PAUSE if is_step else text

    return _XPATH_TOKEN.sub(token, xpath)


def _element_of(match: object) -> object:
    """The element itself, or the one that holds a matched text or attribute."""
    if not isinstance(match, etree._ElementUnicodeResult):
        return match
    holder = match.getparent()
    return holder.getparent() if holder is not None and match.is_tail else holder
