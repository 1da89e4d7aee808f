"""What one listing page offers: its items with their cards, and the pages that come after it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from bs4 import Tag
from lxml import etree

from sitetext.base.budget import PageRefused
from sitetext.base.urls import LONGEST_URL
from sitetext.base.wording import count_of
from sitetext.fetch.messages import Request
from sitetext.loaders.db.items import Link
from sitetext.loaders.scrape import forms, markup
from sitetext.loaders.scrape.fields import FieldValues, as_several, read_fields
from sitetext.loaders.scrape.identity import link_of
from sitetext.loaders.scrape.view import HtmlView, Unreadable, View
from sitetext.loaders.settings.declared import Loader, Rule, Source, page_request, read_request
from sitetext.loaders.values import to_json
from sitetext.settings.checking import shown
from sitetext.settings.source import describe_error

MOST_CARDS_OF_AN_ITEM = 3  # on average: a promoted one, and one for each size of screen


@dataclass(frozen=True)
class ListingPage:
    """What was read from a listing page."""

    items: dict[Link, FieldValues | None] = field(default_factory=dict)
    # By what tells them apart: each page of a postback pager has its own request for page 3.
    onward: dict[object, Request] = field(default_factory=dict)
    says_empty: bool = False
    dead_end: str = ""  # why next_page leads nowhere, though it matches
    sold: set[Link] = field(default_factory=set)  # their cards match `gone`

    @property
    def is_blank(self) -> bool:
        return not (self.items or self.says_empty)

    is_wanting = is_blank


def read_listing(loader: Loader, view: View) -> ListingPage:
    """Raises Unreadable."""
    if view.is_empty:
        return ListingPage()
    if view.has(loader.empty):  # whatever it links to is "you may also like"
        return ListingPage(says_empty=True)
    try:
        onward, dead_end = _onward(loader, view), ""
    except Unreadable as fault:
        onward, dead_end = {}, str(fault)
    has_card_fields = bool(loader.fields_from(Source.CARD))
    items: dict[Link, FieldValues | None] = {}
    sold, distinct = set(), set()
    gone = None if loader.fields_from(Source.PAGE) else loader.gone  # else the item's page tells
    for link, card in item_links(loader, view):
        values = read_fields(card, loader, Source.CARD) if has_card_fields else None
        if not (twin := items.get(link)) or (values and values.count > twin.count):
            items[link] = values
        if card.has(gone):
            sold.add(link)
        distinct.add((link, values and to_json(values.found)))
    if len(distinct) > MOST_CARDS_OF_AN_ITEM * len(items):
        raise Unreadable(
            f"{len(distinct)} different cards have {count_of(len(items), 'link')} between them."
            " item_links must find each item's own, and one that differs before any #"
        )
    return ListingPage(items, onward, dead_end=dead_end, sold=sold)


def item_links(loader: Loader, view: View) -> Iterator[tuple[Link, View]]:
    """Each link, with its card or else its page. A card is one item, however many links it has."""
    for part in view.cards(loader.card) if loader.card else [view]:
        requests = _requests("item_links", loader.item_links, part, loader)
        links = [link for link in map(link_of, requests) if len(link.url) <= LONGEST_URL]
        yield from ((link, part) for link in (links[:1] if loader.card else links))


def _requests(key: str, rule: Rule, view: View, loader: Loader) -> list[Request]:
    if isinstance(rule, str):
        return [request for match in view.select(rule) if (request := _followed(match, view))]
    try:
        given = (_given(entry, view, loader) for entry in as_several(rule(view.root)) if entry)
        return list(filter(None, given))
    except PageRefused:
        raise
    except (Exception, SystemExit) as error:
        raise Unreadable(f"{key}: {describe_error(error, loader.config_file)}") from None


def _given(entry: object, view: View, loader: Loader) -> Request | None:
    """What a function gave: a URL or a request, which may be relative, or an element."""
    if isinstance(entry, str | Tag):
        return _followed(entry, view)
    if not isinstance(entry, Mapping):
        raise ValueError(f"{shown(entry)} is not a URL or a request")
    url = view.absolute(str(entry.get("url", "")))
    return read_request({**entry, "url": url} if url else entry, loader.encoding)


def _followed(match: object, view: View) -> Request | None:
    url = view.absolute(markup.href_of(match))
    return page_request(url) if url else None


def _onward(loader: Loader, view: View) -> dict[object, Request]:
    rule = loader.next_page
    if not isinstance(rule, str):
        return {one: one for one in _requests("next_page", rule, view, loader)} if rule else {}
    matches = _controls(view.select(rule))
    followed = [_followed(match, view) for match in matches]
    onward: dict[object, Request] = {request: request for request in followed if request}
    if not all(followed) and isinstance(view, HtmlView):
        onward |= _submitted(rule, view)
    if not onward and (stuck := [match for match in matches if not markup.is_idle(match)]):
        raise Unreadable(
            f"next_page matches {shown(markup.text_of(stuck[0]))}, which is no link or form button"
            " and is not marked disabled. If it shows on the last page only, select just the"
            ' link, as "a.next[href]" does; if a script turns the pages, use {page} in start'
        )
    return onward


def _controls(matches: list[object]) -> list[object]:
    """A match that is a whole pager stands for each link and button in it."""
    controls = (control for match in matches for control in markup.controls_in(match) or [match])
    return list(filter(_is_live, controls))


def _is_live(match: object) -> bool:
    """JSON has null, false, 0 or "" where there is no next page."""
    is_something = isinstance(match, Tag | etree._Element) or bool(match)
    return is_something and not markup.is_disabled(match)


def _submitted(selector: str, view: HtmlView) -> dict[object, Request]:
    onward: dict[object, Request] = {}
    for match in _controls(view.in_tree(selector)):
        element = next(markup.around(match), None)
        if not isinstance(element, etree._Element) or _followed(match, view):
            continue
        if request := forms.pressed(element, view):
            label = markup.text_of(element)
            onward[label if label.isdigit() else request] = request
    return onward
