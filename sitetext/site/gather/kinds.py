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

# The new sentences, in characters, that a page needs against one, two and more signs of doubt.
# Less is a form's or a tool's own words. Half of the site's usual article is always enough.
LEAST_PROSE = (150, 250, 1000)
LEAST_DOUBT_OF_A_SERVICE_PAGE = 2
_LEAST_HEADLINES = 3
_SENTENCE_ENDS = '.!?…:;"»”)'
A_LIST, A_SERVICE_PAGE = "a list of other pages", "a service page"


class Finding(NamedTuple):
    """A page's kind, the reason for the log, and whether any of its text may be written."""

    kind: PageKind
    note: str = ""
    is_writable: bool = False
    is_hit: bool = False  # it was worth its request
    is_redundant: bool = False  # it shows what other pages have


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
        return Finding(PageKind.COPY, copy, is_redundant=True)
    if novelty.own and _is_enough(url, novelty, doubt, usual):
        return Finding(PageKind.LIST if teasers.is_list else PageKind.ARTICLE, "", True, True)
    if doubt > LEAST_DOUBT_OF_A_SERVICE_PAGE:
        return Finding(PageKind.SERVICE, A_SERVICE_PAGE)
    if teasers.is_list or teasers.rows or teasers.cut_off or len(novelty.teases) > 1:
        return Finding(PageKind.LIST, "" if novelty.own else A_LIST, True, is_redundant=True)
    if nearest and 2 * novelty.shared >= max(novelty.size, nearest.size):
        return Finding(PageKind.COPY, copy, is_writable=True, is_redundant=True)
    if novelty.own and doubt == LEAST_DOUBT_OF_A_SERVICE_PAGE and not _new_prose(novelty):
        return Finding(PageKind.SERVICE, A_SERVICE_PAGE)
    if novelty.own:
        return Finding(PageKind.ARTICLE, is_writable=True)
    headlines = sum(bool(mark & LinkMark.HEADLINE) for mark in text.relations.marks.values())
    if headlines >= _LEAST_HEADLINES:
        return Finding(PageKind.LIST, A_LIST, is_writable=True)
    note = "it has only what other pages have" if novelty.size else "too short"
    return Finding(PageKind.SHORT, note, is_writable=True)


def _is_enough(url: str, novelty: Novelty, doubt: int, usual: float) -> bool:
    """The teasers on a page that is named like a list, or numbered like one, do not count."""
    is_index = novelty.teasers.is_list and (doubt or is_paged(address_of(url)))
    if not doubt and not is_index:
        return True
    least = LEAST_PROSE[min(max(doubt, 1), len(LEAST_PROSE)) - 1]
    size = _new_prose(novelty, but_teasers=bool(is_index))
    return size > 0 and size >= min(least, usual / 2)


def _new_prose(novelty: Novelty, but_teasers: bool = False) -> int:
    """The size of the sentences that are the page's own."""
    return sum(
        len(each.text)
        for key, each in novelty.lines.items()
        if each.kept and each.link_share < 0.5 and each.text[-1] in _SENTENCE_ENDS
        if not (line := novelty.known.get(key)) or not line.kept or line.owner in novelty.teased_by
        if not (but_teasers and each.source)
    )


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
