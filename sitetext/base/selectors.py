"""Users' selectors, XPath or CSS, on one page."""

from __future__ import annotations

import warnings
from functools import cached_property
from typing import TYPE_CHECKING

from lxml import etree

from sitetext.base.markup import parser_input

if TYPE_CHECKING:
    from bs4 import BeautifulSoup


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

    The methods raise ValueError for an XPath that cannot be evaluated.
    """

    def __init__(self, source: str) -> None:
        self._markup = parser_input(source)

    @cached_property
    def tree(self) -> etree._Element:
        root = etree.fromstring(self._markup, etree.HTMLParser(encoding="utf-8", huge_tree=True))
        return etree.Element("html") if root is None else root

    @cached_property
    def soup(self) -> BeautifulSoup:
        from bs4 import BeautifulSoup, UnusualUsageWarning

        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UnusualUsageWarning)  # cron would mail them
            return BeautifulSoup(self._markup, "lxml", from_encoding="utf-8")

    def xpath(self, selector: str) -> list[object]:
        """Elements, and strings for attributes and text; a number or a boolean comes alone."""
        try:
            found = self.tree.xpath(selector)
        except etree.XPathError as error:
            raise ValueError(f"not a valid XPath: {error}") from None
        return list(found) if isinstance(found, list) else [found]

    def positions(self, selector: str) -> set[int]:
        """The matching elements, by their numbers in document order.

        Both trees and the block reader are fed by libxml2, so all three count alike.
        """
        if is_xpath(selector):
            wanted = {_element_of(match) for match in self.xpath(selector)}
            return {n for n, element in enumerate(self.xpath("//*")) if element in wanted}
        ids = {id(tag) for tag in self.soup.select(selector)}  # tags compare by their markup
        return {n for n, tag in enumerate(self.soup.find_all(True)) if id(tag) in ids}


def _element_of(match: object) -> object:
    """The element itself, or the one that holds a matched text or attribute."""
    if not isinstance(match, etree._ElementUnicodeResult):
        return match
    holder = match.getparent()
    return holder.getparent() if holder is not None and match.is_tail else holder
