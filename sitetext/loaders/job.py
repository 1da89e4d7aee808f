"""A loader as a job: listings -> item pages -> matching -> files. Then one job for the report."""

from contextlib import closing, suppress
from functools import partial

from sitetext.base.clock import Clock
from sitetext.base.digest import fingerprint
from sitetext.base.files import output_stamp
from sitetext.base.wording import count_of
from sitetext.jobs.context import Context
from sitetext.jobs.job import Job, JobError, Outcome, Report
from sitetext.jobs.log import Log
from sitetext.loaders.db.items import Items
from sitetext.loaders.db.schema import writing
from sitetext.loaders.match.catalog import catalog_version, load_catalogs
from sitetext.loaders.match.decisions import Decisions, read_decisions
from sitetext.loaders.match.matcher import Matcher
from sitetext.loaders.match.pending import save_unknown
from sitetext.loaders.match.tables import TableError
from sitetext.loaders.report.alerts import Alerts
from sitetext.loaders.report.export import write_exports
from sitetext.loaders.report.index import Indexer, recount, recount_medians
from sitetext.loaders.report.job import run_report
from sitetext.loaders.scrape import health
from sitetext.loaders.scrape.fields import parser_version, version_of
from sitetext.loaders.scrape.scraper import Scraper, ScrapeResult, listing_version
from sitetext.loaders.scrape.session import Session
from sitetext.loaders.settings.declared import REPORT_JOB, Loader, Source, exports
from sitetext.loaders.settings.load import read_loaders
from sitetext.settings.declared import Settings
from sitetext.store.answers import next_due
from sitetext.store.client import Client
from sitetext.store.policy import Ending, ReplayMode

_PUBLISHED, _SUMMARY, _LISTED_BY, _CARDS_BY = "published", "summary", "listed by", "cards by"


def make_jobs(settings: Settings) -> tuple[list[Job], list[str]]:
    """Each job keeps its own schedule, so that a decision or a new rule applies on the next run."""
    loaders, problems = read_loaders(settings)
    decisions = Decisions([])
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
    settings, log, state, name = context.settings, context.log, context.state, loader.job_name
    files, listed_by = (
        exports(settings, loader.name),
        listing_version(loader, settings.config_digest),
    )
    mode = context.journals.mode(name, loader.fetching)
    is_waiting = mode in (ReplayMode.NOT_DUE, ReplayMode.BACKING_OFF)
    is_due = not settings.offline and (not is_waiting or state.get(_LISTED_BY) != listed_by)
    if not (is_due or settings.offline):
        stamp = output_stamp(files, _inputs(loader, settings, read_decisions(settings)))
        is_current = state.get(_PUBLISHED) == stamp
        if mode is ReplayMode.BACKING_OFF and (is_current or _SUMMARY not in state):
            return context.backing_off()
        if is_current:
            log.short(f"{name}: not due yet; {state[_SUMMARY]}")
            return Report(Outcome.OK, next_at=next_due(context.store, name), idle=True)
    state.pop(_PUBLISHED, None)  # from here on, the database is ahead of the files
    log.detail(f"--- {name}")
    with writing(settings) as records:
        items = Items(records, loader.name, context.attempt)
        result = _scrape(loader, items, context, is_due)
        if is_due:
            state[_LISTED_BY] = listed_by
        _check_for_results(items, result, settings.offline)
        health.check_required(items)
        summary, inputs = _publish(loader, items, settings, log, context.clock)
    state[_SUMMARY], state[_PUBLISHED] = summary, output_stamp(files, inputs)
    if mode is ReplayMode.BACKING_OFF and not (is_due or settings.offline):
        return context.backing_off()
    log.short(f"{name}: {summary}{result.news}", failed=bool(result.troubles))
    next_at = next_due(context.store, name) if result.outcome is not Outcome.FAILED else None
    return Report(result.outcome, result.pages, files[0].stat().st_size, next_at)


def _scrape(loader: Loader, items: Items, context: Context, goes_online: bool) -> ScrapeResult:
    """Changed rules are applied to what is stored first: only then is a difference the site's."""
    log, clock, name = context.log, context.clock, loader.job_name
    version = parser_version(loader, context.settings.config_digest)
    scraper, result = Scraper(loader, items, version, log, clock.rest), ScrapeResult()
    session = partial(Session, loader, context.crash_guard, log, context.progress)
    has_cards = bool(loader.fields_from(Source.CARD))
    if has_cards and items.count_active() and context.state.get(_CARDS_BY) != version:
        stored = context.journals.stored_only(name, loader.fetching)
        with closing(Client(stored, loader.fetching)) as client:
            scraper.read_stored_cards(session(client))
    context.state[_CARDS_BY] = version
    if scraper.updates.needs_pages:
        pages = scraper.item_pages.read_stored_again(context.store, context.crash_guard)
        for count, url in enumerate(pages, 1):
            clock.advance()
            context.progress(name, count, 0, url)
            clock.check()
    if goes_online:
        with (
            context.journals.open(name, loader.fetching, on_error=Ending.CUT) as journal,
            closing(Client(journal, loader.fetching)) as client,
        ):
            result = scraper.scrape(session(client))
            journal.ending = result.ending
    for trouble in result.troubles:
        log.problem(f"{name}: {trouble}")
    health.tell_doubts(scraper.tally, name, log)
    return result


def _check_for_results(items: Items, result: ScrapeResult, is_offline: bool) -> None:
    """Empty files would say that the market is empty, where the truth is that nothing is known."""
    if items.count_read():
        return
    if result.troubles:
        raise JobError("no item has been read yet")
    if is_offline and not items.records.last_day(items.loader):
        raise JobError("nothing is stored for it yet; run it once with OFFLINE = False")


def _publish(
    loader: Loader, items: Items, settings: Settings, log: Log, clock: Clock
) -> tuple[str, str]:
    """Gives a summary, and the fingerprint of the inputs that the files now follow."""
    # Taken before the files are read: an edit in between then shows on the next run.
    records, version = items.records, catalog_version(loader, settings.csv_encoding)
    decisions = read_decisions(settings)
    inputs = _inputs(loader, settings, decisions)
    catalogs = load_catalogs(loader, settings.csv_encoding)
    for catalog in catalogs:
        copied = f"; copies {', '.join(catalog.columns)}" if catalog.columns else ""
        log.detail(f"{catalog.files}: matches {', '.join(catalog.levels)}{copied}")
    matcher = Matcher(loader, catalogs, decisions)
    alerts = Alerts(loader, records, has_email=bool(settings.email))
    indexer = Indexer(loader, items, matcher, alerts, inputs)
    write_exports(settings, loader.name, matcher.columns, indexer.active_records(clock.rest))
    recount(records, loader.name)
    if loader.price:
        recount_medians(records, loader.name, clock.rest)
    save_unknown(records, loader, catalogs, version, decisions, clock.rest)
    for problem in alerts.problems():
        log.problem(f"{loader.job_name}: {problem}")
    summary = count_of(indexer.count, "record")
    summary += f", {indexer.held} held back" if indexer.held else ""
    if alerts.raised:
        log.short(f"{loader.job_name}: {count_of(alerts.raised, 'new alert')} in alerts.csv")
    return summary, inputs


def _inputs(loader: Loader, settings: Settings, decisions: Decisions) -> str:
    """A fingerprint of all that the user can change about a loader's results."""
    config = settings.config_digest
    alerts = [version_of(alert.when, config) for alert in loader.alerts]
    matching = catalog_version(loader, settings.csv_encoding), decisions.version(loader.name)
    return fingerprint(config, parser_version(loader, config), alerts, matching)
