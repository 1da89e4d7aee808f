"""A loader as a job: listings -> details -> matching -> files. Then one job for the report."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from sitetext.base.digest import digest, fingerprint
from sitetext.base.wording import count_of
from sitetext.jobs.context import Context
from sitetext.jobs.job import Job, JobError, Outcome, Report
from sitetext.loaders import closing, verdict
from sitetext.loaders.catalog import load_catalogs
from sitetext.loaders.classify import Classifier
from sitetext.loaders.declared import Loader
from sitetext.loaders.details import Details
from sitetext.loaders.export import write_exports
from sitetext.loaders.fields import rules_of
from sitetext.loaders.loaders import read_loaders
from sitetext.loaders.matches import Decision, read_decisions
from sitetext.loaders.matching import Matcher
from sitetext.loaders.online import Trip, go_online, is_time_to_go
from sitetext.loaders.places import exports
from sitetext.loaders.schema import Records, writing
from sitetext.loaders.tables import TableError, key_of
from sitetext.settings.declared import Settings
from sitetext.store.journal import next_due

_PUBLISHED, _SUMMARY = "published", "summary"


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
        jobs.append(Job(closing.NAME, inputs, partial(closing.close_loaders, loaders)))
    return jobs, problems


def run_loader(loader: Loader, context: Context) -> Report:
    settings, log, name = context.settings, context.log, loader.job_name
    is_due = is_time_to_go(loader, context)
    if not (is_due or settings.offline) and _is_published(loader, context):
        log.short(f"{name}: not due yet; {context.state[_SUMMARY]}")
        return Report(Outcome.OK, next_at=next_due(context.store, name), idle=True)
    context.state.pop(_PUBLISHED, None)  # from here on, the database is ahead of the files
    log.detail(f"--- {name}")
    with writing(settings) as records:
        details = Details(loader, records, context)
        details.read_stored_again()
        trip = go_online(loader, records, details, context) if is_due else Trip()
        for trouble in trip.troubles:
            log.problem(f"{name}: {trouble}")
        verdict.tell_doubts(details, loader, log)
        _check_for_results(loader, records, trip, settings)
        verdict.check_required(loader, records)
        summary = _publish(loader, records, context)
    failed = f", {details.failures} failed" if details.failures else ""
    news = f" ({count_of(trip.pages, 'page')}{failed})" if is_due else ""
    log.short(f"{name}: {summary}{news}", failed=bool(trip.troubles))
    size = exports(settings, loader.name)[0].stat().st_size
    next_at = next_due(context.store, name) if trip.outcome is not Outcome.FAILED else None
    return Report(trip.outcome, trip.pages, size, next_at)


def _check_for_results(loader: Loader, records: Records, trip: Trip, settings: Settings) -> None:
    """Empty files would say that the market is empty, where the truth is that nothing is known."""
    if records.one("SELECT 1 FROM items WHERE loader = ? AND rules IS NOT NULL", loader.name):
        return
    if trip.troubles:
        raise JobError("no item has been read yet")
    if settings.offline and not records.one("SELECT 1 FROM days WHERE loader = ?", loader.name):
        raise JobError("nothing is stored for it yet; run it once with OFFLINE = False")


def _publish(loader: Loader, records: Records, context: Context) -> str:
    settings = context.settings
    # Taken before the files are read: an edit in between then shows on the next run.
    version = _catalog_version(loader, settings)
    decisions = read_decisions(settings)
    inputs = _inputs(loader, settings, decisions)
    catalogs = load_catalogs(loader, settings.csv_encoding)
    for catalog in catalogs:
        copied = f"; copies {', '.join(catalog.columns)}" if catalog.columns else ""
        context.log.detail(f"{catalog.files}: matches {', '.join(catalog.levels)}{copied}")
    matcher = Matcher(loader, catalogs, decisions)
    classifier = Classifier(loader, records, matcher, context.clock)
    write_exports(settings, loader.name, matcher.columns, classifier.active_records(inputs))
    classifier.save_unknown(catalogs, version)
    summary = count_of(classifier.count, "record")
    summary += f", {classifier.held} held back" if classifier.held else ""
    context.state[_SUMMARY], context.state[_PUBLISHED] = summary, inputs
    return summary


def _is_published(loader: Loader, context: Context) -> bool:
    settings = context.settings
    inputs = _inputs(loader, settings, read_decisions(settings))
    has_files = all(path.exists() for path in exports(settings, loader.name))
    return has_files and context.state.get(_PUBLISHED) == inputs


def _inputs(loader: Loader, settings: Settings, decisions: list[Decision] | None) -> str:
    """A fingerprint of all that the user can change about a loader's results."""
    own = key_of(loader.name)
    matches = decisions and sorted({d.key: d.match for d in decisions if d.key[0] == own}.items())
    rules = rules_of(loader, settings)
    return fingerprint(settings.config_digest, rules, _catalog_version(loader, settings), matches)


def _catalog_version(loader: Loader, settings: Settings) -> str:
    return fingerprint(settings.csv_encoding, [_content(path) for path in loader.catalogs])


def _content(path: Path) -> str:
    try:
        return digest(path.read_bytes())
    except OSError:  # loading it will say why
        return ""
