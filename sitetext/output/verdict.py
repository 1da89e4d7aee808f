"""Judges how a site's crawl went, and words it for the short log."""

import time
from dataclasses import dataclass, replace

from sitetext.crawl.messages import Fault
from sitetext.crawl.scope import NOT_A_PAGE
from sitetext.crawl.walk import Walk
from sitetext.digest import fingerprint
from sitetext.output.log import count_of, kilobytes, memory_mb
from sitetext.output.section import Section
from sitetext.settings.declared import Fetching, Site
from sitetext.store.policy import Ending, Plan, has_collapsed, is_within
from sitetext.store.results import SiteResult, last_result, save_result
from sitetext.store.visit import Visit


@dataclass(frozen=True)
class Reading:
    """One walk through a site, and the text that it gave."""

    walk: Walk
    section: Section


def text_settings(site: Site) -> str:
    """A fingerprint of the settings that could rightly shrink a site's text."""
    limits = (site.fetching.max_pages, site.fetching.max_page_kb, site.fetching.obey_robots)
    return fingerprint(replace(site, fetching=Fetching(), label=""), limits)


def looks_broken(reading: Reading, visit: Visit) -> bool:
    """Far less text than last time, and neither the user nor robots.txt asked for that."""
    last = last_result(visit.store, visit.name)
    return (
        last is not None
        and visit.plan is not Plan.COPIES
        and last.settings == text_settings(reading.section.site)
        and has_collapsed(reading.section.bytes, last.bytes)
        and reading.walk.start.answer.fault != Fault.BANNED
    )


def copies_are_better(fresh: Reading, copies: Reading, visit: Visit) -> bool:
    is_recent = is_within(visit.keep_seconds, copies.walk.start.answer.at, time.time())
    return is_recent and has_collapsed(fresh.section.bytes, copies.section.bytes)


def settle(fresh: Reading, chosen: Reading, visit: Visit) -> SiteResult:
    """Ends the visit, and records the reading that goes into the output."""
    return _accept(fresh, visit) if chosen is fresh else _reject(fresh, chosen, visit)


def _accept(reading: Reading, visit: Visit) -> SiteResult:
    """Makes what was fetched the site's good copies."""
    walk, section = reading.walk, reading.section
    failure = walk.start.answer if walk.start.answer.fault else walk.outage
    if not failure:
        summary = _parsed(reading, visit) if section.bytes else _without_text(reading)
        return _record(section, visit, Ending.DONE, summary, failed=not section.bytes)
    is_waiting = failure.fault == Fault.WAIT and visit.got_further
    summary = f"failed: {failure.reason}"
    if section.first_stale:
        summary += _kept(section, visit.confirmed_at(section.first_stale.request))
    elif section.bytes:
        summary += f"; {kilobytes(section.bytes)} read before that"
    return _record(section, visit, Ending.WAITING if is_waiting else Ending.CUT, summary, True)


def _reject(fresh: Reading, copies: Reading, visit: Visit) -> SiteResult:
    """Leaves the good copies as they are."""
    shrunk = f"it gave {kilobytes(fresh.section.bytes)}, under a tenth of its last text"
    cause = fresh.walk.start.answer.reason or fresh.section.first_problem
    summary = f"failed: {cause or shrunk}{_kept(copies.section, copies.walk.start.answer.at)}"
    if not cause:
        summary += " (if the site has really shrunk, change its max_kb to accept that)"
    return _record(copies.section, visit, Ending.REJECTED, summary, failed=True)


def _record(
    section: Section, visit: Visit, ending: Ending, summary: str, failed: bool
) -> SiteResult:
    site = section.site
    line = f"{site.label} {summary}"
    result = SiteResult(
        text_settings(site), section.pages, section.bytes, memory_mb(), failed, line
    )
    with visit.store.transaction():
        visit.end(ending)
        save_result(visit.store, site.name, result, section.outcomes())
    return result


def _kept(section: Section, confirmed_at: float | None) -> str:
    date = time.strftime("%Y-%m-%d %H:%M", time.localtime(confirmed_at))
    return f"; its last good text, of {date}, is kept: {kilobytes(section.bytes)}"


def _parsed(reading: Reading, visit: Visit) -> str:
    section = reading.section
    notes = [count_of(section.pages, "page")]
    if section.failed_pages:
        notes.append(f"{section.failed_pages} failed")
    if visit.plan in (Plan.SERVE, Plan.COPIES):
        notes.append("from the store")
    if section.stopped_by:
        notes.append(f"stopped by {section.stopped_by}")
    depth = "" if section.site.is_local else f" to depth {section.site.depth}"
    return f"parsed{depth}: {kilobytes(section.bytes)} ({', '.join(notes)}){_scope_hint(reading)}"


def _without_text(reading: Reading) -> str:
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


def _scope_hint(reading: Reading) -> str:
    section, barred_by = reading.section, reading.walk.barred_by - {"", NOT_A_PAGE}
    if (
        reading.walk.went_past_start
        or section.site.depth < 2
        or section.stopped_by
        or not barred_by
    ):
        return ""
    return f"; only the start page is in scope, see {' and '.join(sorted(barred_by))}"
