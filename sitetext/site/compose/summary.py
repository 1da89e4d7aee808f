"""The text job's lines in the short log, and its report to the runner."""

from collections.abc import Sequence

from sitetext.base.wording import kilobytes
from sitetext.jobs.job import Outcome, Report, outcome_of
from sitetext.jobs.log import Log
from sitetext.settings.declared import Settings, Site
from sitetext.store.sites import SiteResult


def site_line(result: SiteResult) -> str:
    return f"{result.summary}; {result.loss}" if result.loss else result.summary


def site_footer(result: SiteResult, seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"--- {site_line(result)}; took {minutes:02}:{rest:02}"


def announce_skipped(sites: Sequence[Site], log: Log) -> None:
    for site in sites:
        if not site.depth:
            log.short(f"{site.label} skipped: depth 0")


def announce_site(site: Site, result: SiteResult, log: Log) -> None:
    line, is_trouble = site_line(result), result.failed or bool(result.loss)
    log.announce(line, is_trouble)
    if is_trouble:
        log.hold(line, every_hours=site.fetching.every_hours)


def total(
    settings: Settings, results: list[SiteResult], is_published: bool, words: str, log: Log
) -> Report:
    size = sum(result.bytes for result in results)
    line = f"Total {kilobytes(size)}: {settings.output_file.name} {words}"
    log.short(line, failed=not is_published)
    if not is_published:
        hours = min((site.fetching.every_hours for site in settings.crawled_sites), default=0)
        log.hold(line, every_hours=hours)
    outcome = outcome_of([result.failed for result in results]) if is_published else Outcome.FAILED
    if outcome is Outcome.OK and any(result.loss for result in results):
        outcome = Outcome.PARTLY
    return Report(outcome, sum(result.pages for result in results), size)
