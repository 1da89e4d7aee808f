"""Tells, without reading a page, that the published text is what a run would write again."""

import time

from sitetext.digest import fingerprint
from sitetext.jobs.context import Context
from sitetext.settings.declared import Settings, Site
from sitetext.store.policy import Plan, plan_visit
from sitetext.store.results import SiteResult, last_result
from sitetext.store.visit import last_visit
from sitetext.text.page import cleaner_version

_PUBLISHED = "published"


def standing_results(context: Context) -> list[SiteResult] | None:
    """Each site's last result, if none is due and neither settings nor output have changed."""
    settings, asked = context.settings, context.queued("fetch")
    sites = settings.crawled_sites
    is_idle = not (asked or context.forced or settings.offline)
    is_idle = is_idle and context.state.get(_PUBLISHED) == _stamp(settings)
    if is_idle and all(_is_served(site, context) for site in sites):
        results = [last_result(context.store, site.name) for site in sites]
        return [result for result in results if result]
    context.state.pop(_PUBLISHED, None)  # from here on, the store is ahead of the output
    if not settings.offline:
        for url in asked:
            context.store.fetch_again(url)
            context.dequeue("fetch", url)
    return None


def note_published(context: Context) -> None:
    context.state[_PUBLISHED] = _stamp(context.settings)


def _is_served(site: Site, context: Context) -> bool:
    last = last_visit(context.store, site.name)
    return plan_visit(last, context.attempt, site.fetching.every_hours, time.time()) is Plan.SERVE


def _stamp(settings: Settings) -> str:
    paths = [path for path in (settings.output_file, settings.jsonl_file) if path]
    files = [path.exists() and (path.stat().st_size, path.stat().st_mtime_ns) for path in paths]
    return fingerprint(settings.sites, cleaner_version(), paths, files)
