"""Tells, without reading a page, that the published text is what a run would write again."""

import time

from sitetext.base.files import output_stamp
from sitetext.jobs.context import Context
from sitetext.settings.declared import Settings, Site
from sitetext.store.journal import last_journal
from sitetext.store.policy import ReplayMode, replay_mode
from sitetext.store.sites import SiteResult, last_result
from sitetext.text.page import cleaner_version

_PUBLISHED = "published"


def results_if_up_to_date(context: Context) -> list[SiteResult] | None:
    """Each site's last result, if none is due and neither settings nor output have changed."""
    settings, asked = context.settings, context.ledger.queued("fetch")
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
            context.ledger.dequeue("fetch", url)
    return None


def note_published(context: Context) -> None:
    context.state[_PUBLISHED] = _stamp(context.settings)


def _is_served(site: Site, context: Context) -> bool:
    last = last_journal(context.store, site.name)
    return (
        replay_mode(last, context.attempt, site.fetching.every_hours, time.time())
        is ReplayMode.NOT_DUE
    )


def _stamp(settings: Settings) -> str:
    paths = [path for path in (settings.output_file, settings.jsonl_file) if path]
    return output_stamp(paths, settings.sites, cleaner_version(), paths)
