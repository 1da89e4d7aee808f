"""What kind of page an address gave, as far as the pages before it can tell."""

from typing import NamedTuple

from sitetext.base.urls import readable
from sitetext.site.gather.parsing import CrawledPage
from sitetext.site.gather.service import address_of
from sitetext.site.gather.shapes import is_about, is_paged
from sitetext.site.index import Novelty
from sitetext.store.sites import PageKind
from sitetext.store.texts import Listing
from sitetext.text.html.links import LinkMark
from sitetext.text.page import ParsedPage

LEAST_DOUBTED_TEXT = 250  # characters; less is a form's or a tool's own words
LEAST_DOUBT_OF_A_SERVICE_PAGE = 2
_LEAST_HEADLINES = 3
A_LIST = "a list of other pages"


class Finding(NamedTuple):
    """A page's kind, the reason for the log, and whether any of its text may be written."""

    kind: PageKind
    note: str = ""
    is_writable: bool = False
    is_hit: bool = False  # it was worth its request


def without_text(crawled: CrawledPage) -> Finding | None:
    """None if the page has content to be measured."""
    text, failure = crawled.text, crawled.result.failure
    if not text:
        return Finding(PageKind.FAILED if failure and failure.is_failure else PageKind.SKIPPED)
    if text.problem:
        return Finding(PageKind.FAILED, text.problem)
    if isinstance(text, Listing):
        return Finding(PageKind.LIST, A_LIST)
    return (
        Finding(PageKind.STAND_IN, f"a stand-in: {crawled.stand_in}") if crawled.stand_in else None
    )


def by_text(url: str, text: ParsedPage, novelty: Novelty, doubt: int, usual: float) -> Finding:
    """`doubt` counts the signs of a service page. `usual` is the size of the site's articles."""
    nearest, teasers = novelty.nearest, novelty.teasers
    copy = f"a copy of {readable(nearest.url)}" if nearest else ""
    if _is_a_version(url, text, novelty, doubt):
        return Finding(PageKind.COPY, copy)
    if novelty.own and novelty.own >= (min(LEAST_DOUBTED_TEXT, usual / 2) if doubt else 0):
        return Finding(PageKind.LIST if teasers.is_list else PageKind.ARTICLE, "", True, True)
    if teasers.is_list or teasers.rows or teasers.cut_off or len(novelty.teases) > 1:
        return Finding(PageKind.LIST, A_LIST, is_writable=True)
    if novelty.own and doubt >= LEAST_DOUBT_OF_A_SERVICE_PAGE:
        return Finding(PageKind.SERVICE, "a service page")
    if nearest and 2 * novelty.shared >= max(novelty.size, nearest.size):
        return Finding(PageKind.COPY, copy, is_writable=True)
    if novelty.own:
        return Finding(PageKind.ARTICLE, is_writable=True)
    headlines = sum(bool(mark & LinkMark.HEADLINE) for mark in text.relations.marks.values())
    if headlines >= _LEAST_HEADLINES:
        return Finding(PageKind.LIST, A_LIST, is_writable=True)
    note = "it has only what other pages have" if novelty.size else "too short"
    return Finding(PageKind.SHORT, note, is_writable=True)


def _is_a_version(url: str, text: ParsedPage, novelty: Novelty, doubt: int) -> bool:
    """Whether it is an earlier page with small changes, which are then not worth writing."""
    nearest = novelty.nearest
    if not nearest or nearest.number == 1 or 2 * novelty.shared < max(novelty.size, nearest.size):
        return False
    is_named = text.relations.canonical == nearest.url
    is_alike = nearest.title[:20] in text.title or text.title[:20] in nearest.title
    address = address_of(url)
    is_a_view = doubt >= LEAST_DOUBT_OF_A_SERVICE_PAGE and is_about(
        address, address_of(nearest.url)
    )
    return ((is_named and is_alike) or is_a_view) and not is_paged(address)
