"""What kind of page an address gave, as far as the pages before it can tell."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

from sitetext.base.urls import readable
from sitetext.site.gather.address import Address, address_of
from sitetext.site.gather.parsing import CrawledPage
from sitetext.site.gather.patterns import grows_from, is_about, is_paged, pattern_of
from sitetext.site.index import GatheredPage, Load, Novelty, SiteIndex
from sitetext.site.overlap import share_in, word_stream
from sitetext.store.outcomes import PageKind
from sitetext.store.texts import Listing
from sitetext.text.html.links import LinkMark
from sitetext.text.page import Candidate, ParsedPage

# The new sentences, in characters, that a page needs against one, two and more signs of doubt.
# Less is a form's or a tool's own words. Half of the site's usual article is always enough.
LEAST_PROSE = (150, 250, 1000)
LEAST_DOUBT_OF_A_SERVICE_PAGE = 2
EDITED_SHARE = 0.5  # of a paragraph's runs of words; with more in common, it is an edit of another
_LEAST_HEADLINES = 3
_SENTENCE_ENDS = '.!?…:;"»”)'
_DOTS = ("..", "…")
A_LIST, A_SERVICE_PAGE = "a list of other pages", "a service page"


class Finding(NamedTuple):
    """A page's kind, the reason for the log, and whether any of its text may be written."""

    kind: PageKind
    note: str = ""
    is_writable: bool = False
    is_hit: bool = False  # it was worth its request
    is_redundant: bool = False  # it shows what other pages have
    original: str = ""  # the address of the page that it has most in common with
    prose: str = ""  # its new sentences, where they were too few for a hit
    leads: Sequence[str] = ()  # the addresses of the unread articles that it teases


@dataclass(frozen=True)
class SoFar:
    """What the walk knows of a site when a page comes."""

    index: SiteIndex
    load: Load
    usual_size: float  # of its articles
    is_sampling: bool  # all else has been read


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


def by_text(url: str, text: ParsedPage, novelty: Novelty, doubt: int, site: SoFar) -> Finding:
    """`doubt` counts the signs of a service page."""
    finding = _finding(url, text, novelty, doubt, site)
    if finding.kind is not PageKind.LIST:
        return finding
    cut_off = {text.candidates[number].text for number in novelty.teasers.cut_off}
    teasers = (
        each
        for key, each in novelty.lines.items()
        if each.source and key not in novelty.known
        if each.text in cut_off or each.text.endswith(_DOTS)
    )
    return finding._replace(leads=[c.source for c in teasers if not site.index.opened_by(c.text)])


def _finding(url: str, text: ParsedPage, novelty: Novelty, doubt: int, site: SoFar) -> Finding:
    nearest, teasers = novelty.nearest, novelty.teasers
    if nearest and _is_a_version(url, text, novelty, doubt, site.load):
        return _copy_of(nearest.url)
    if doubt >= LEAST_DOUBT_OF_A_SERVICE_PAGE and (rewritten := _rewritten(text, novelty, site)):
        return _copy_of(rewritten.url)
    if novelty.own and _only_teases(novelty, site.index):
        return Finding(PageKind.LIST, "", True, is_redundant=True)
    if novelty.own and _is_enough(url, novelty, doubt, site):
        return Finding(PageKind.LIST if teasers.is_list else PageKind.ARTICLE, "", True, True)
    if doubt > LEAST_DOUBT_OF_A_SERVICE_PAGE:
        return Finding(PageKind.SERVICE, A_SERVICE_PAGE)
    if teasers.is_list or teasers.rows or teasers.cut_off or len(novelty.teases) > 1:
        note, original = "" if novelty.own else A_LIST, nearest.url if nearest else ""
        return Finding(PageKind.LIST, note, True, is_redundant=True, original=original)
    if nearest and _is_mostly_shared(novelty):
        return _copy_of(nearest.url)._replace(is_writable=True)
    return _with_little_text(text, novelty, doubt)


def _copy_of(url: str) -> Finding:
    return Finding(PageKind.COPY, f"a copy of {readable(url)}", is_redundant=True, original=url)


def _with_little_text(text: ParsedPage, novelty: Novelty, doubt: int) -> Finding:
    if novelty.own:
        prose = " ".join(each.text for each in _new_sentences(novelty))
        if doubt == LEAST_DOUBT_OF_A_SERVICE_PAGE and not prose:
            return Finding(PageKind.SERVICE, A_SERVICE_PAGE)
        return Finding(PageKind.ARTICLE, is_writable=True, prose=prose)
    headlines = sum(bool(mark & LinkMark.HEADLINE) for mark in text.relations.marks.values())
    if headlines >= _LEAST_HEADLINES:
        return Finding(PageKind.LIST, A_LIST, is_writable=True)
    note = "it has only what other pages have" if novelty.size else "too short"
    return Finding(PageKind.SHORT, note, is_writable=True)


def _is_enough(url: str, novelty: Novelty, doubt: int, site: SoFar) -> bool:
    """Teasers do not count on a page that is named like a list, or numbered like one."""
    is_index = novelty.teasers.is_list and (doubt or is_paged(address_of(url)))
    if not doubt and not is_index:
        return True
    size = sum(
        len(each.text)
        for each in _new_sentences(novelty)
        if not (is_index and each.source) or _is_only_here(each, site)
    )
    least = LEAST_PROSE[min(max(doubt, 1), len(LEAST_PROSE)) - 1]
    return size > 0 and size >= min(least, site.usual_size / 2)


def _is_only_here(entry: Candidate, site: SoFar) -> bool:
    """Whether a list's entry is whole, and its own page seemingly cannot be read."""
    if not site.is_sampling or entry.text.endswith(_DOTS) or site.index.opened_by(entry.text):
        return False
    page = site.index.page_at(entry.source)
    return not (page and page.is_writable)


def _only_teases(novelty: Novelty, index: SiteIndex) -> bool:
    """Whether its new sentences are all beginnings of pages that were read, cut at other places."""
    teases = False
    for each in _new_sentences(novelty):
        if not ((each.source or each.text.endswith(_DOTS)) and index.opened_by(each.text)):
            return False
        teases = True
    return teases


def _new_sentences(novelty: Novelty) -> Iterator[Candidate]:
    return (
        each
        for key, each in novelty.lines.items()
        if each.kept and each.link_share < 0.5
        if each.text[-1] in _SENTENCE_ENDS or _is_like_verse(each)
        if not (line := novelty.known.get(key)) or not line.kept or line.owner in novelty.teased_by
    )


def _is_like_verse(each: Candidate) -> bool:
    """A tool's rows have no full stop either, but they have links or figures."""
    return not each.link_share and "," in each.text and not any(map(str.isdigit, each.text[-30:]))


def _is_mostly_shared(novelty: Novelty) -> bool:
    nearest = novelty.nearest
    return nearest is not None and 2 * novelty.shared >= max(novelty.size, nearest.size)


def _is_a_version(url: str, text: ParsedPage, novelty: Novelty, doubt: int, load: Load) -> bool:
    """Whether it is an earlier page with small changes, which are then not worth writing."""
    nearest = novelty.nearest
    is_doubted = doubt >= LEAST_DOUBT_OF_A_SERVICE_PAGE
    # Some sites name the start page as the canonical of every page.
    if not nearest or (nearest.number == 1 and not is_doubted) or not _is_mostly_shared(novelty):
        return False
    address, original, named = address_of(url), address_of(nearest.url), text.relations.canonical
    is_alike = nearest.title[:20] in text.title or text.title[:20] in nearest.title
    is_a_view = is_about(address, original) or grows_from(address, original)
    has_another_name = named not in ("", url) and bool(address_of(named).name)
    is_related = is_a_view or has_another_name or is_doubted
    if not (is_alike and is_related) and not (is_doubted and is_a_view):
        return False
    # A little may be a banner. But on a later page, below a pinned post, it is a reply.
    is_named = is_doubted or named == nearest.url
    most = LEAST_PROSE[0] if is_named and not _may_go_on(address, original) else 0
    return _added(novelty, load(nearest)) <= most


def _rewritten(text: ParsedPage, novelty: Novelty, site: SoFar) -> GatheredPage | None:
    """The article of which it is a version with every paragraph edited, so that none is shared."""
    size = sum(len(each.text) for each in _new_sentences(novelty))
    if size <= LEAST_PROSE[1] or novelty.teasers.is_list:
        return None
    opened = (site.index.opened_by(each.text) for each in islice(_new_sentences(novelty), 3))
    alike = [*site.index.articles_called(text.title), *chain.from_iterable(opened)]
    return next((page for page in alike if 4 * _added(novelty, site.load(page)) < size), None)


def _added(novelty: Novelty, earlier: ParsedPage | None) -> int:
    """The size of the new sentences that are not edits of the earlier page's."""
    words = word_stream(earlier.paragraphs if earlier else ())
    new = (each.text for each in _new_sentences(novelty))
    return sum(len(text) for text in new if share_in(text, words) < EDITED_SHARE)


def _may_go_on(link: Address, first: Address) -> bool:
    is_numbered = link.segments[:-1] == first.segments and link.name[-1:].isdigit()
    is_next = pattern_of(link) == pattern_of(first) and link.name[-1:].isdigit()
    return is_paged(link) or is_numbered or is_next
