"""Judges how a site's crawl went, and words it for the short log."""

import time
from collections import Counter
from dataclasses import dataclass, field, fields, is_dataclass, replace
from typing import NamedTuple

from sitetext.base.database import Database
from sitetext.base.digest import fingerprint
from sitetext.base.wording import count_of, kilobytes
from sitetext.fetch.messages import FetchFailure, Request
from sitetext.settings.declared import Fetching, Site
from sitetext.site.compose import hints
from sitetext.site.compose.site_text import SiteText, has_failed
from sitetext.site.gather.gathering import Gathering
from sitetext.site.index import GatheredPage
from sitetext.store.outcomes import PageKind
from sitetext.store.policy import Ending, ReplayMode
from sitetext.store.sites import SiteResult, last_outcome

LEAST_SHARE_OF_LAST_TEXT = 0.1  # under it, the last text stays
GREAT_LOSS = 0.5
LEAST_PAGES_FOR_A_SHARE = 5
_MOST_REASONS = 100


class SiteCrawl(NamedTuple):
    """One gathering of a site, and the text that it gave."""

    gathering: Gathering
    text: SiteText


class Health(NamedTuple):
    """How a crawl ended."""

    ending: Ending
    summary: str
    failed: bool = False
    loss: str = ""  # told once


@dataclass
class Failures:
    """A crawl's failed pages."""

    count: int = 0
    new: int = 0  # of those that did not fail last time, and are more than a dead link
    kept: int = 0  # of those whose last good copy is used
    are_passing: bool = False  # whether any may well end by the next crawl
    first_kept: GatheredPage | None = None
    reasons: Counter[str] = field(default_factory=Counter)

    @property
    def cause(self) -> str:
        return max(self.reasons, key=self.reasons.__getitem__, default="")


def count_failures(gathering: Gathering) -> Failures:
    found, site = Failures(), gathering.site
    for page in filter(has_failed, gathering.space.index.in_order()):
        found.count += 1
        is_closed = page.failure == FetchFailure.UNUSABLE and not page.failed_at
        found.are_passing |= page.failure not in (None, FetchFailure.GONE) and not is_closed
        if page.failure and page.page:
            found.kept += 1
            found.first_kept = found.first_kept or page
        is_new = _is_new_failure(page, site, gathering.journal.store)
        found.new += is_new
        reason = page.reason or page.note
        if len(found.reasons) < _MOST_REASONS or reason in found.reasons:
            found.reasons[reason] += 1 + 10 * (is_new or page.page is not None)
    return found


def _is_new_failure(page: GatheredPage, site: Site, store: Database) -> bool:
    """A dead link, or a list that the `content` selector passes by, counts only if it had text."""
    last = last_outcome(store, site.name, page.url)
    has_no_content = page.kind == PageKind.FAILED and not page.failure and site.cleaning.content
    if page.failure == FetchFailure.GONE or has_no_content:
        return bool(last and last.bytes)
    return not (last and last.failed)


def settings_digest(site: Site) -> str:
    """Of the settings that could rightly shrink a site's text; a default counts for nothing."""
    fetching = site.fetching
    limits = ("max_pages", "max_page_kb", "obey_robots", "skip_service_pages")
    shaping = replace(Fetching(), **{name: getattr(fetching, name) for name in limits})
    return fingerprint(_not_default(replace(site, fetching=shaping, label="")))


def _not_default(value: object) -> object:
    if not is_dataclass(value):
        return value
    pairs = ((each, getattr(value, each.name)) for each in fields(value))
    return [(each.name, _not_default(own)) for each, own in pairs if own != each.default]


def looks_broken(crawl: SiteCrawl, last: SiteResult | None) -> bool:
    """Far less text than last time, and neither the user nor robots.txt asked for that."""
    gathering = crawl.gathering
    return (
        last is not None
        and gathering.journal.mode is not ReplayMode.STORED_ONLY
        and last.settings in (settings_digest(gathering.site), "")
        and _has_collapsed(crawl.text.bytes, last.bytes)
        and gathering.start.result.failure != FetchFailure.BANNED
    )


def copies_are_better(fresh: SiteCrawl, copies: SiteCrawl) -> bool:
    may_keep = fresh.gathering.journal.may_keep(Request(fresh.gathering.site.url))
    return may_keep and _has_collapsed(fresh.text.bytes, copies.text.bytes)


def _has_collapsed(size: int, earlier: int) -> bool:
    return size < earlier * LEAST_SHARE_OF_LAST_TEXT


def of_rejected(fresh: SiteCrawl, copies: SiteCrawl) -> Health:
    """The last good copies stay as they are."""
    shrunk = f"it gave {kilobytes(fresh.text.bytes)}, under a tenth of its last text"
    start_failure = fresh.gathering.start.result.reason
    cause = count_failures(fresh.gathering).cause
    summary = f"failed: {start_failure or (f'{shrunk} ({cause})' if cause else shrunk)}"
    summary += _kept(copies.text, copies.gathering.start.result.at)
    if not start_failure:
        summary += " (if the site has really shrunk, change its max_kb to accept that)"
    return Health(Ending.REJECTED, summary, failed=True)


def of_accepted(crawl: SiteCrawl, failures: Failures, last: SiteResult | None) -> Health:
    gathering, text = crawl
    start, tally = gathering.start.result, gathering.space.tally
    is_waiting = start.failure is FetchFailure.WAIT or tally.is_told_to_wait
    outage = start.reason if start.failure else tally.outage
    if not outage and _is_most(failures.kept, tally.pages):
        outage = f"{failures.kept} of {count_of(tally.pages, 'page')}: {failures.cause}"
    if outage:
        ending = Ending.WAITING if is_waiting and gathering.journal.got_further else Ending.CUT
        return Health(ending, f"failed: {outage}{_what_is_left(crawl, failures)}", failed=True)
    ending = _ending(gathering, failures)
    if not text.bytes:
        return Health(ending, hints.why_no_text(gathering, text, failures.cause), failed=True)
    return Health(ending, _parsed(crawl, failures), loss=_loss(crawl, failures, last))


def _ending(gathering: Gathering, failures: Failures) -> Ending:
    """A crawl that met little but trouble is tried again before its schedule says so."""
    if gathering.start.stand_in:
        return Ending.REJECTED
    is_mostly_down = failures.are_passing and _is_most(failures.count, gathering.space.tally.pages)
    return Ending.CUT if is_mostly_down else Ending.DONE


def _is_most(count: int, pages: int) -> bool:
    return pages >= LEAST_PAGES_FOR_A_SHARE and 2 * count > pages


def _what_is_left(crawl: SiteCrawl, failures: Failures) -> str:
    if page := failures.first_kept:
        return _kept(crawl.text, crawl.gathering.journal.confirmed_at(Request(page.url)))
    return f"; {kilobytes(crawl.text.bytes)} read before that" if crawl.text.bytes else ""


def _kept(text: SiteText, confirmed_at: float | None) -> str:
    date = time.strftime("%Y-%m-%d %H:%M", time.localtime(confirmed_at))
    return f"; its last good text, of {date}, is kept: {kilobytes(text.bytes)}"


def _loss(crawl: SiteCrawl, failures: Failures, last: SiteResult | None) -> str:
    gathering, size = crawl.gathering, crawl.text.bytes
    pages = gathering.space.tally.pages
    if gathering.journal.mode is ReplayMode.STORED_ONLY:
        return ""
    if last and last.settings == settings_digest(gathering.site) and size < GREAT_LOSS * last.bytes:
        cause = f"it has {count_of(pages, 'page')}, and had {last.pages}"
        cause = f"{count_of(failures.new, 'page')}: {failures.cause}" if failures.new else cause
        return f"it has lost over half of its {kilobytes(last.bytes)} ({cause})"
    if _is_most(failures.new, pages):
        return f"{failures.new} of {count_of(pages, 'page')} failed: {failures.cause}"
    return ""


def _parsed(crawl: SiteCrawl, failures: Failures) -> str:
    gathering, text = crawl
    site = gathering.site
    notes = [count_of(gathering.space.tally.pages, "page")]
    if failures.count:
        notes.append(f"{failures.count} failed")
    if gathering.journal.mode in (ReplayMode.NOT_DUE, ReplayMode.STORED_ONLY):
        notes.append("from the store")
    if text.is_full or gathering.is_at_max_pages:
        notes.append(f"stopped by {'max_kb' if text.is_full else 'MAX_PAGES'}")
    depth = "" if site.is_local else f" to depth {site.depth}"
    said = f"parsed{depth}: {kilobytes(text.bytes)} ({', '.join(notes)})"
    return "; ".join([said, *hints.why_little_text(gathering, text)])
