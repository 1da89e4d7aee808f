"""A site's result: kept from one run to the next, and used again while nothing has changed."""

from dataclasses import replace
from itertools import chain

from sitetext.base.urls import readable
from sitetext.jobs.log import Log, memory_mb
from sitetext.settings.declared import Site
from sitetext.site.compose import health
from sitetext.site.compose.health import SiteCrawl
from sitetext.store import sites
from sitetext.store.answers import last_journal
from sitetext.store.journal import FetchJournal
from sitetext.store.journals import Journals
from sitetext.store.outcomes import Note, Topic
from sitetext.store.sites import SiteResult

NOTES_IN_THE_LOG = {Topic.SKIPPED: 10, Topic.HOST: 5}


def if_up_to_date(site: Site, version: str, journals: Journals) -> SiteResult | None:
    """The last result, if the site is not due, or was finished before a pause or a kill."""
    is_due = journals.is_due(site.name, site.fetching)
    last, journal = (
        sites.last_result(journals.store, site.name),
        last_journal(journals.store, site.name),
    )
    if not last or not journal or last.version != version or journals.offline:
        return None
    if journal.ending and journal.attempt == last.attempt == journals.attempt:
        return last if site.name not in journals.reopened else None
    return None if is_due else replace(last, loss="")


def save_unchanged(last: SiteResult, journal: FetchJournal, attempt: float) -> SiteResult:
    loss = last.loss if last.attempt == attempt else ""
    result = replace(last, attempt=attempt, loss=loss, memory_mb=memory_mb())
    with journal.store.transaction():
        if last.attempt != attempt:
            sites.forget_changes(journal.store, journal.name)
        sites.save_result(journal.store, journal.name, result)
    return result


def save(fresh: SiteCrawl, chosen: SiteCrawl, version: str, attempt: float, log: Log) -> SiteResult:
    """Says how the journal is to end, and keeps the text that goes into the output."""
    gathering, text = chosen
    site, journal, tally = gathering.site, fresh.gathering.journal, gathering.space.tally
    last, failures = sites.last_result(journal.store, site.name), health.count_failures(gathering)
    if chosen is fresh:
        found = health.of_accepted(fresh, failures, last)
    else:
        found = health.of_rejected(fresh, chosen)
    journal.ending = found.ending
    result = SiteResult(
        settings=health.settings_digest(site),
        pages=tally.pages if gathering.start.text else 0,
        bytes=text.bytes,
        memory_mb=memory_mb(),
        failed=found.failed,
        summary=f"{site.label} {found.summary}",
        failed_pages=failures.count,
        version=version,
        digest=text.digest,
        attempt=attempt,
        loss=found.loss or (last.loss if last and last.attempt == attempt else ""),
    )
    notes = list(gathering.walk.notes())
    requests = gathering.requests_to_repeat(found.failed or failures.are_passing)
    with journal.store.transaction():
        pages = text.pages(log.detail)
        sites.replace_pages(journal.store, site.name, pages, chain(notes, text.notes()), requests)
        sites.save_result(journal.store, site.name, result)
    _log_notes(notes, log)
    return result


def _log_notes(notes: list[Note], log: Log) -> None:
    for topic, most in NOTES_IN_THE_LOG.items():
        for note in [note for note in notes if note.topic is topic][:most]:
            if topic is Topic.SKIPPED:
                log.detail(f"skipped {note.number} like {readable(note.subject)}: {note.reason}")
            else:
                log.detail(f"left out by {note.reason}: {note.number} on {note.subject}")
