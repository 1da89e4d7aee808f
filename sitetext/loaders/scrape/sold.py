"""Tells an item's own page from what a site shows in its place once it is sold."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum

from sitetext.base.urls import canonical, path_of
from sitetext.loaders.db.items import Item, Link
from sitetext.loaders.scrape.fields import FieldValues, read_fields
from sitetext.loaders.scrape.identity import Identity
from sitetext.loaders.scrape.links import item_links
from sitetext.loaders.scrape.markup import text_of
from sitetext.loaders.scrape.view import HtmlView, Unreadable, View
from sitetext.loaders.settings.declared import Loader, Source
from sitetext.loaders.values import from_json, keeping_dates

# These words speak of the advert itself. The others may be in any description.
_OF_THE_ADVERT = (
    r"снят[оа]? с публикации|объявление (?:удалено|не ?актуально|не ?активно|закрыто|больше не)"
    r"|оголошення (?:видалено|неактивне|більше не)|anun[tțţ]\w* (?:a expirat|nu mai)"
    r"|anun[tțţ]\w* a fost (?:[sșş]ters|dezactivat|retras)"
    r"|(?:(?<!\w )|(?<=this )|(?<=the )|(?<=your ))"
    r"\b(?:ad|advert|listing) (?:has been |has |was |is )?(?:expired|removed|deleted|no longer)"
)
_SURE_NOTICE = re.compile(_OF_THE_ADVERT, re.IGNORECASE)
_NOTICE = re.compile(
    rf"{_OF_THE_ADVERT}|снят[оа]? с продажи|уже продан|\bпродан[оа]?\b|anun[tțţ]\w* a fost"
    r"|\bv[aâî]ndut[aă]?\b|no longer (?:available|active)"
    r"|(?:has been|was) (?:removed|sold|deleted)",
    re.IGNORECASE,
)


class Sale(StrEnum):
    """How a site says that an item is gone, as the log words it."""

    MISSING = "its page is missing"
    MARKED = "its page matches `gone`"
    NOTICE = "its page says that it was removed"
    REDIRECTED = "it redirects to a list or to another item"


@dataclass(frozen=True)
class ItemPage:
    """What was read at an item's address."""

    values: FieldValues
    lacks: list[str]
    sale: Sale | None = None

    @property
    def is_blank(self) -> bool:
        return self.values.is_blank and not self.sale

    @property
    def is_wanting(self) -> bool:
        """A lapsed session may be sent to the home page too, so that is worth a new login."""
        if self.sale:
            return self.sale is Sale.REDIRECTED
        return bool(self.lacks) or self.is_blank


def read_item_page(
    loader: Loader, identity: Identity, listings: Collection[str], item: Item, view: View
) -> ItemPage:
    """`listings` has the addresses of the listing pages, without their queries."""
    if view.has(loader.gone):
        return ItemPage(FieldValues(), [], Sale.MARKED)
    asked, address = item.url.partition("#")[0], view.url.partition("?")[0]
    has_moved = identity.key(Link(canonical(view.url))) != identity.key(Link(asked))
    has_moved &= not item.request or address in listings  # a form's result may be anywhere
    is_elsewhere = has_moved and not identity.keeps_id(Link(item.url, item.request), view.url)
    is_index = is_elsewhere and (address in listings or _is_section(view.url, asked))
    if is_index and not view.mentions_captcha():
        return ItemPage(FieldValues(), [], Sale.REDIRECTED)
    # An id that is left only in the query may just say which item was sold: /cars?sold=5.
    is_new_path = has_moved and path_of(view.url) != path_of(asked)
    may_be_list = is_elsewhere or (is_new_path and not identity.keeps_id(Link(asked), address))
    links = _count_links(loader, view) if may_be_list else 0
    is_list = links > 1 and _repeats_fields(loader, view, links)
    values = read_fields(view, loader, Source.PAGE)
    values.found = keeping_dates(values.found, values.ranges, from_json(item.found))
    lacks = [name for name in loader.required if values.found.get(name, "") is None]
    is_wanting, is_other = bool(lacks) or values.is_blank, _is_another_item(item, values)
    sale = None
    if is_list or (links if is_wanting else may_be_list and is_other):
        sale = Sale.REDIRECTED
    elif _says_removed(loader, view, has_lost_values=bool(item.found) and (is_wanting or is_other)):
        sale = Sale.NOTICE
    return ItemPage(values, lacks, sale)


def _is_section(url: str, item_url: str) -> bool:
    """The home page, or a section that the item was in."""
    path, own = path_of(url), path_of(item_url)
    return own.startswith(path.rstrip("/") + "/") or (path == own and "?" not in url)


def _count_links(loader: Loader, view: View) -> int:
    with suppress(Unreadable):
        return len({link for link, _ in item_links(loader, view)})
    return 0


def _repeats_fields(loader: Loader, view: View, links: int) -> bool:
    """A list has the fields once for each link; an advert with similar ones has its own besides."""
    with suppress(Unreadable):
        counts = [
            len(view.select(rule.select))
            for rule in loader.fields_from(Source.PAGE)
            if isinstance(rule.select, str) and not rule.many
        ]
        return any(counts) and all(count in (0, links) for count in counts)
    return False


def _is_another_item(item: Item, values: FieldValues) -> bool:
    """A seller edits a price or a text, but not most of what the item is."""
    old = from_json(item.found)
    known = [name for name in values.found if old.get(name) is not None]
    differing = sum(old[name] != values.found[name] for name in known)
    return differing > 1 and 2 * differing > len(known)


def _says_removed(loader: Loader, view: View, has_lost_values: bool) -> bool:
    """Any page may hold a hidden notice, so the words alone do not count.

    Similar adverts often share most values with the sold one. Then the notice must be the page's
    heading, or the page must have no values but theirs.
    """
    if not isinstance(view, HtmlView):
        return False
    if has_lost_values:
        return bool(_NOTICE.search(text_of(view.document.tree)))
    if not view.mentions(_SURE_NOTICE):
        return False
    headings = view.select("//head/title | //h1[count(//h1) = 1]")
    if any(_SURE_NOTICE.search(text_of(heading)) for heading in headings):
        return True
    links = _count_links(loader, view)
    return links > 1 and _repeats_fields(loader, view, links)
