"""Judges how a site's crawl went, and words it for the short log."""

import time
from dataclasses import dataclass, replace

from sitetext.base.clock import is_within
from sitetext.base.digest import fingerprint
from sitetext.base.wording import count_of, kilobytes
from sitetext.fetch.messages import FetchFailure
from sitetext.jobs.log import memory_mb
from sitetext.settings.declared import Fetching, Site
from sitetext.site.compose.site_text import SiteText
from sitetext.site.gather.scope import NOT_A_PAGE
from sitetext.site.gather.walk import Walk
from sitetext.store.journal import FetchJournal
from sitetext.store.policy import Ending, ReplayMode, has_collapsed
from sitetext.store.sites import SiteResult, last_result, save_result


@dataclass(frozen=True)
class SiteCrawl:
    """One walk through a site, and the text that it gave."""

    walk: Walk
    section: SiteText


def text_settings(site: Site) -> str:
    """A fingerprint of the settings that could rightly shrink a site's text."""
    limits = (site.fetching.max_pages, site.fetching.max_page_kb, site.fetching.obey_robots)
    return fingerprint(replace(site, fetching=Fetching(), label=""), limits)


def looks_broken(reading: SiteCrawl, journal: FetchJournal) -> bool:
    """Far less text than last time, and neither the user nor robots.txt asked for that."""
    last = last_result(journal.store, journal.name)
    return (
        last is not None
        and journal.mode is not ReplayMode.STORED_ONLY
        and last.settings == text_settings(reading.section.site)
        and has_collapsed(reading.section.bytes, last.bytes)
        and reading.walk.start.answer.failure != FetchFailure.BANNED
    )


def copies_are_better(fresh: SiteCrawl, copies: SiteCrawl, journal: FetchJournal) -> bool:
    is_recent = is_within(journal.keep_seconds, copies.walk.start.answer.at, time.time())
    return is_recent and has_collapsed(fresh.section.bytes, copies.section.bytes)


def settle(fresh: SiteCrawl, chosen: SiteCrawl, journal: FetchJournal) -> SiteResult:
    """Ends the visit, and records the reading that goes into the output."""
    return _accept(fresh, journal) if chosen is fresh else _reject(fresh, chosen, journal)


def _accept(reading: SiteCrawl, journal: FetchJournal) -> SiteResult:
    """Makes what was fetched the site's good copies."""
    walk, section = reading.walk, reading.section
    failure = walk.start.answer if walk.start.answer.failure else walk.outage
    if not failure:
        summary = _parsed(reading, journal) if section.bytes else _without_text(reading)
        return _record(section, journal, Ending.DONE, summary, failed=not section.bytes)
    is_waiting = failure.failure == FetchFailure.WAIT and journal.got_further
    summary = f"failed: {failure.reason}"
    if section.first_stale:
        summary += _kept(section, journal.confirmed_at(section.first_stale.request))
    elif section.bytes:
        summary += f"; {kilobytes(section.bytes)} read before that"
    return _record(section, journal, Ending.WAITING if is_waiting else Ending.CUT, summary, True)


def _reject(fresh: SiteCrawl, copies: SiteCrawl, journal: FetchJournal) -> SiteResult:
    """Leaves the good copies as they are."""
    shrunk = f"it gave {kilobytes(fresh.section.bytes)}, under a tenth of its last text"
    cause = fresh.walk.start.answer.reason or fresh.section.first_problem
    summary = f"failed: {cause or shrunk}{_kept(copies.section, copies.walk.start.answer.at)}"
    if not cause:
        summary += " (if the site has really shrunk, change its max_kb to accept that)"
    return _record(copies.section, journal, Ending.REJECTED, summary, failed=True)


def _record(
    section: SiteText, journal: FetchJournal, ending: Ending, summary: str, failed: bool
) -> SiteResult:
    site = section.site
    line = f"{site.label} {summary}"
    result = SiteResult(
        text_settings(site), section.pages, section.bytes, memory_mb(), failed, line
    )
    journal.ending = ending
    save_result(journal.store, site.name, result, section.outcomes())
    return result


def _kept(section: SiteText, confirmed_at: float | None) -> str:
    date = time.strftime("%Y-%m-%d %H:%M", time.localtime(confirmed_at))
    return f"; its last good text, of {date}, is kept: {kilobytes(section.bytes)}"


def _parsed(reading: SiteCrawl, journal: FetchJournal) -> str:
    section = reading.section
    notes = [count_of(section.pages, "page")]
    if section.failed_pages:
        notes.append(f"{section.failed_pages} failed")
    if journal.mode in (ReplayMode.NOT_DUE, ReplayMode.STORED_ONLY):
        notes.append("from the store")
    if section.stopped_by:
        notes.append(f"stopped by {section.stopped_by}")
    depth = "" if section.site.is_local else f" to depth {section.site.depth}"
    return f"parsed{depth}: {kilobytes(section.bytes)} ({', '.join(notes)}){_scope_hint(reading)}"


def _without_text(reading: SiteCrawl) -> str:
    section, start = reading.section, reading.walk.start.text
    if start and start.problem:
        reason = start.problem
    elif section.first_problem:
        reason = section.first_problem
    elif section.stopped_by == "max_kb":
        reason = "its first sentence does not fit into max_kb"
    elif start and not start.links and not start.paragraphs:
        reason = "the start page has no text and no links; it may need JavaScript"
    else:
        shortest = section.site.cleaning.min_line_length
        reason = (
            f"no paragraph of MIN_LINE_LENGTH ({shortest}) on {count_of(section.pages, 'page')}"
        )
    return f"gave no text: {reason}{_scope_hint(reading)}"


def _scope_hint(reading: SiteCrawl) -> str:
    section, barred_by = reading.section, reading.walk.barred_by - {"", NOT_A_PAGE}
    if (
        reading.walk.went_past_start
        or section.site.depth < 2
        or section.stopped_by
        or not barred_by
    ):
        return ""
    return f"; only the start page is in scope, see {' and '.join(sorted(barred_by))}"
