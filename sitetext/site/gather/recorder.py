"""Puts each page of a walk into the site's index, and keeps the walk's running figures."""

from collections.abc import Callable
from dataclasses import dataclass

from sitetext.base.urls import readable
from sitetext.base.wording import kilobytes
from sitetext.fetch.messages import FetchFailure
from sitetext.settings.declared import Site
from sitetext.site.gather import kinds
from sitetext.site.gather.parsing import CrawledPage
from sitetext.site.index import GatheredPage, Load, SiteIndex
from sitetext.store.journal import FetchResult

_OWN_FAILURES = (FetchFailure.TRANSIENT, FetchFailure.UNUSABLE)


@dataclass
class Tally:
    """All of a walk's state that is not in its scratch database."""

    goal: float  # of `new_bytes`: the site is composed when it is reached
    rounds: int = 0  # how often it was composed, and max_kb was not yet full
    new_bytes: int = 0  # an estimate of the output
    last_number: int = 0
    last_slot: int = 0
    pages: int = 0
    hits: int = 0
    size_of_hits: int = 0
    noindex_hits: int = 0
    sample_slot: int = 0  # while the walk is behind a sample: its place in the output,
    sample_shape: int = 0  # and its shape, until that has been given its hit
    spare_samples: int = 0
    outage: str = ""  # why the site's host was given up
    is_told_to_wait: bool = False
    nofollow_pages: int = 0
    repeating_pages: int = 0

    def next_slot(self) -> int:
        self.last_slot += 1
        return self.sample_slot or self.last_slot


def is_closed(result: FetchResult) -> bool:
    """Whether it is a page for members, such as a profile: refused, and with no text to keep."""
    return result.status in (401, 403) and not result.page


def failed_at(result: FetchResult) -> float | None:
    """None unless the page itself has failed, rather than gone, closed or been left unasked."""
    has_asked_to_wait = result.failure is FetchFailure.WAIT and result.status
    has_failed = result.failure in _OWN_FAILURES and not is_closed(result)
    return result.at if has_failed or has_asked_to_wait else None


def page_note(page: GatheredPage, note: str) -> str:
    stale = "the last good copy is used" if page.failure and page.page else ""
    return "; ".join(filter(None, (page.reason, stale, note)))


class Recorder:
    """The one way into the index, for pages from the web and from disk alike."""

    def __init__(
        self, site: Site, index: SiteIndex, load: Load, tally: Tally, log: Callable[[str], None]
    ) -> None:
        self._site, self._index, self._tally, self._log = site, index, tally, log
        self._load = load
        self.last_url = ""

    def add(
        self,
        crawled: CrawledPage,
        asked: str,
        doubt: int = 0,
        section: int = 0,
        quiet: bool = False,
    ) -> tuple[GatheredPage, kinds.Finding]:
        result, text, tally = crawled.result, crawled.text, self._tally
        novelty, finding = None, kinds.without_text(crawled)
        if not finding:
            assert text
            urls = [result.url, asked, text.relations.canonical or asked]
            novelty = self._index.measure(text, urls, section)
            usual = tally.size_of_hits / max(tally.hits, 1)
            so_far = kinds.SoFar(self._index, self._load, usual, bool(tally.sample_slot))
            finding = kinds.by_text(result.url, text, novelty, doubt, so_far)
        tally.last_number += 1
        page = GatheredPage(
            number=tally.last_number,
            slot=tally.next_slot(),
            section=section,
            url=result.url,
            asked=asked,
            page=result.page.id if result.page else None,
            parser_version=crawled.parser_version,
            fetched_at=result.page.fetched_at if result.page else 0,
            title=text.title if text else "",
            kind=finding.kind,
            note="; ".join(filter(None, (finding.note, crawled.note))),
            is_writable=finding.is_writable,
            is_list=bool(novelty and novelty.teasers.is_list),
            size=novelty.size if novelty else 0,
            failure=result.failure,
            reason=result.reason,
            failed_at=failed_at(result),
        )
        self._index.add(page)
        gain = 0
        if text and novelty and finding.is_writable:
            self._index.add_lines(page, text, novelty)
            gain = novelty.new_bytes if self._site.cleaning.drop_repeats else novelty.size
            tally.hits += finding.is_hit
            tally.size_of_hits += novelty.own * finding.is_hit
        tally.new_bytes += gain
        tally.pages += result.failure != FetchFailure.BANNED
        self.last_url = page.url
        if not quiet:
            self.log(page, max(gain, novelty.own if novelty and finding.is_hit else 0))
        return page, finding

    def log(self, page: GatheredPage, size: int) -> None:
        parts = (kilobytes(size) if page.page else "", page_note(page, page.note))
        self._log(f"{readable(page.url)}: {'; '.join(filter(None, parts))}")
