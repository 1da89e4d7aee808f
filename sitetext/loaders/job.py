"""A loader as a job: listings -> item pages -> matching -> files. Then one job for the report."""

import time
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from sitetext.base.clock import Clock
from sitetext.base.digest import digest, fingerprint
from sitetext.base.files import output_stamp
from sitetext.base.wording import count_of
from sitetext.jobs.context import Context
from sitetext.jobs.job import Job, JobError, Outcome, Report
from sitetext.jobs.log import Log
from sitetext.loaders.db import history
from sitetext.loaders.db.items import Items, Sightings
from sitetext.loaders.db.schema import writing
from sitetext.loaders.match.catalog import load_catalogs
from sitetext.loaders.match.decisions import Decision, read_decisions
from sitetext.loaders.match.matcher import Matcher
from sitetext.loaders.match.tables import TableError, key_of
from sitetext.loaders.report.export import write_exports
from sitetext.loaders.report.index import Indexer
from sitetext.loaders.report.job import run_report
from sitetext.loaders.scrape import scraper
from sitetext.loaders.scrape.fields import parser_version
from sitetext.loaders.scrape.item_pages import ItemPages
from sitetext.loaders.scrape.listing import Listing
from sitetext.loaders.scrape.scraper import ScrapeResult, listing_version, scrape
from sitetext.loaders.scrape.session import Session
from sitetext.loaders.settings.declared import REPORT_JOB, Loader, exports
from sitetext.loaders.settings.load import read_loaders
from sitetext.settings.declared import Settings
from sitetext.store.client import Client
from sitetext.store.journal import last_journal, next_due
from sitetext.store.policy import Ending, ReplayMode, replay_mode

_PUBLISHED, _SUMMARY, _LISTED_BY = "published", "summary", "listed by"


def make_jobs(settings: Settings) -> tuple[list[Job], list[str]]:
    """Each job keeps its own schedule, so that a decision or a new rule applies on the next run."""
    loaders, problems = read_loaders(settings)
    decisions: list[Decision] | None = None
    with suppress(TableError):  # each loader will say so
        decisions = read_decisions(settings)
    jobs = [
        Job(loader.job_name, _inputs(loader, settings, decisions), partial(run_loader, loader))
        for loader in loaders
    ]
    if jobs:
        inputs = fingerprint([job.settings for job in jobs])
        jobs.append(Job(REPORT_JOB, inputs, partial(run_report, loaders)))
    return jobs, problems


def run_loader(loader: Loader, context: Context) -> Report:
    settings, log, name = context.settings, context.log, loader.job_name
    is_due = _is_due(loader, context)
    if not (is_due or settings.offline) and context.state.get(_PUBLISHED) == _stamp(
        loader, settings
    ):
        log.short(f"{name}: not due yet; {context.state[_SUMMARY]}")
        return Report(Outcome.OK, next_at=next_due(context.store, name), idle=True)
    context.state.pop(_PUBLISHED, None)  # from here on, the database is ahead of the files
    log.detail(f"--- {name}")
    with writing(settings) as records:
        items = Items(records, loader.name, context.attempt)
        item_pages = ItemPages(loader, items, parser_version(loader, settings), log)
        item_pages.read_stored_again(
            context.store, context.crash_guard, context.clock, context.progress
        )
        result = _go_online(loader, items, item_pages, context) if is_due else ScrapeResult()
        for trouble in result.troubles:
            log.problem(f"{name}: {trouble}")
        scraper.tell_doubts(item_pages, loader, log)
        _check_for_results(items, result, settings)
        scraper.check_required(items)
        summary, inputs = _publish(loader, items, settings, log, context.clock)
    context.state[_SUMMARY] = summary
    context.state[_PUBLISHED] = output_stamp(exports(settings, loader.name), inputs)
    failed = f", {item_pages.failures} failed" if item_pages.failures else ""
    news = f" ({count_of(result.pages, 'page')}{failed})" if is_due else ""
    log.short(f"{name}: {summary}{news}", failed=bool(result.troubles))
    size = exports(settings, loader.name)[0].stat().st_size
    next_at = next_due(context.store, name) if result.outcome is not Outcome.FAILED else None
    return Report(result.outcome, result.pages, size, next_at)


def _is_due(loader: Loader, context: Context) -> bool:
    last = last_journal(context.store, loader.job_name)
    mode = replay_mode(last, context.attempt, loader.fetching.every_hours, time.time())
    is_asked_for = context.forced or context.state.get(_LISTED_BY) != listing_version(loader)
    return not context.settings.offline and (is_asked_for or mode is not ReplayMode.NOT_DUE)


def _go_online(loader: Loader, items: Items, pages: ItemPages, context: Context) -> ScrapeResult:
    with (
        context.journals.open(loader.job_name, loader.fetching, on_error=Ending.CUT) as journal,
        closing(Client(journal, loader.fetching)) as client,
    ):
        session = Session(loader, client, context.crash_guard, context.log, context.progress)
        sightings = Sightings(items.records, loader, context.attempt)
        result = scrape(Listing(loader, session, sightings, context.log), pages, session, items)
        journal.ending = result.ending
    context.state[_LISTED_BY] = listing_version(loader)
    return result


def _check_for_results(items: Items, result: ScrapeResult, settings: Settings) -> None:
    """Empty files would say that the market is empty, where the truth is that nothing is known."""
    if items.count_read():
        return
    if result.troubles:
        raise JobError("no item has been read yet")
    if settings.offline and not history.last_day(items.records, items.loader):
        raise JobError("nothing is stored for it yet; run it once with OFFLINE = False")


def _publish(
    loader: Loader, items: Items, settings: Settings, log: Log, clock: Clock
) -> tuple[str, str]:
    # Taken before the files are read: an edit in between then shows on the next run.
    version = _catalog_version(loader, settings)
    decisions = read_decisions(settings)
    inputs = _inputs(loader, settings, decisions)
    catalogs = load_catalogs(loader, settings.csv_encoding)
    for catalog in catalogs:
        copied = f"; copies {', '.join(catalog.columns)}" if catalog.columns else ""
        log.detail(f"{catalog.files}: matches {', '.join(catalog.levels)}{copied}")
    matcher = Matcher(loader, catalogs, decisions)
    indexer = Indexer(loader, items, matcher, clock)
    write_exports(settings, loader.name, matcher.columns, indexer.active_records(inputs))
    indexer.save_unknown(catalogs, version)
    summary = count_of(indexer.count, "record")
    summary += f", {indexer.held} held back" if indexer.held else ""
    return summary, inputs


def _stamp(loader: Loader, settings: Settings) -> str:
    inputs = _inputs(loader, settings, read_decisions(settings))
    return output_stamp(exports(settings, loader.name), inputs)


def _inputs(loader: Loader, settings: Settings, decisions: list[Decision] | None) -> str:
    """A fingerprint of all that the user can change about a loader's results."""
    own = key_of(loader.name)
    matches = decisions and sorted({d.key: d.match for d in decisions if d.key[0] == own}.items())
    rules = parser_version(loader, settings)
    return fingerprint(settings.config_digest, rules, _catalog_version(loader, settings), matches)


def _catalog_version(loader: Loader, settings: Settings) -> str:
    return fingerprint(settings.csv_encoding, [_content(path) for path in loader.catalogs])


def _content(path: Path) -> str:
    try:
        return digest(path.read_bytes())
    except OSError:  # loading it will say why
        return ""
