"""The text job's lines in the short log, and its report to the runner."""

from dataclasses import replace

from sitetext.base.wording import kilobytes
from sitetext.jobs.context import Context
from sitetext.jobs.job import Outcome, Report, outcome_of
from sitetext.store.journal import next_due
from sitetext.store.sites import SiteResult


def site_footer(result: SiteResult, seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"--- {result.summary}; took {minutes:02}:{rest:02}"


def announce_skipped(context: Context) -> None:
    for site in context.settings.sites:
        if not site.depth:
            context.log.short(f"{site.label} skipped: depth 0")


def announce_site(context: Context, result: SiteResult) -> None:
    context.log.announce(result.summary, result.failed)
    if result.failed:
        context.log.hold(result.summary)


def total(context: Context, results: list[SiteResult], is_published: bool, words: str) -> Report:
    settings, size = context.settings, sum(result.bytes for result in results)
    line = f"Total {kilobytes(size)}: {settings.output_file.name} {words}"
    context.log.short(line, failed=not is_published)
    if not is_published:
        context.log.hold(line)
    outcome = outcome_of([result.failed for result in results]) if is_published else Outcome.FAILED
    due = [next_due(context.store, site.name) for site in settings.crawled_sites]
    next_at = min(due) if is_published else None
    return Report(outcome, sum(result.pages for result in results), size, next_at)


def nothing_due(context: Context, results: list[SiteResult]) -> Report:
    for result in results:
        announce_site(context, result)
    return replace(total(context, results, True, "is unchanged; no site is due"), idle=True)
