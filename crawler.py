#!/usr/bin/env python3
"""Crawls the sites in config.py and swaps their clean text into data.txt. Takes no arguments."""

import sitetext.base.startup  # noqa: F401

# isort: split
import gc
import sys
import time
from contextlib import closing
from functools import partial
from pathlib import Path

import textclean
from filelock import Busy, run_lock, swap_in
from logrotate import TrimmingHandler
from sitetext.base.digest import fingerprint
from sitetext.base.signals import stop_on_signals
from sitetext.base.threads import side_by_side
from sitetext.base.wording import say
from sitetext.jobs.context import Context
from sitetext.jobs.job import Exit, Job, Report
from sitetext.jobs.run import run_jobs
from sitetext.parts import optional_jobs
from sitetext.settings.declared import BACKUP, RUN_LOCK, Site
from sitetext.settings.load import load_settings
from sitetext.settings.source import ConfigError, find_config
from sitetext.site.compose import health, summary
from sitetext.site.compose.current import note_published, results_if_up_to_date
from sitetext.site.compose.draft import Draft, check_writable
from sitetext.site.compose.site_text import SiteText, page_line
from sitetext.site.gather.parsing import page_parser
from sitetext.site.gather.walk import Walk
from sitetext.store.journal import FetchJournal
from sitetext.store.sites import SiteResult


def main(script: "Path | None") -> Exit:
    stop_on_signals()
    gc.freeze()  # or each full collection would scan all imported modules again
    gc.set_threshold(10_000, 2)
    config = find_config(script)
    try:
        if sys.argv[1:]:
            raise ConfigError(
                f"sitetext takes no arguments. Put the sites and settings into {config},"
                " or name another file in SITETEXT_CONFIG."
            )
        return run(config)
    except ConfigError as error:
        for problem in error.args:
            say(problem, sys.stderr)
        return Exit.NOTHING_PUBLISHED


def run(config: Path) -> Exit:
    settings, problems = load_settings(config)
    jobs, more_problems = optional_jobs(settings)
    problems += more_problems
    if settings.crawled_sites or (settings.sites and not jobs):
        text = fingerprint(settings.sites, settings.jsonl_file, settings.lock_timeout_seconds)
        jobs.insert(0, Job("text", text, write_text, failure_code=Exit.NOTHING_PUBLISHED))
    unwritable = check_writable(settings)
    if unwritable or not jobs:
        raise ConfigError(*problems, *unwritable)
    try:
        with run_lock(settings.beside_output(RUN_LOCK)):
            handler = TrimmingHandler(settings.log_file, int(settings.log_max_kb * 1024))
            return run_jobs(settings, jobs, problems, handler)
    except Busy as busy:
        if settings.short_log:
            say(f"Not now: {busy}", sys.stdout)
        return Exit.NOT_NOW


def write_text(context: Context) -> Report:
    """The main job: each site -> data.new -> swap."""
    settings, sites = context.settings, context.settings.crawled_sites
    summary.announce_skipped(context)
    with Draft(settings) as draft:
        results = results_if_up_to_date(context)
        if results:
            return summary.nothing_due(context, results)
        results = []
        with side_by_side(partial(crawl_site, context), sites, settings.parallel_sites) as crawled:
            for section, result in crawled:
                draft.add(section)
                results.append(result)
                summary.announce_site(context, result)
        return summary.total(context, results, *publish(draft, context))


def crawl_site(context: Context, site: Site) -> "tuple[SiteText, SiteResult]":
    log, began = context.log, time.monotonic()
    with log.together():
        log.detail(f"--- {site.label} (depth {site.depth}, at most {site.max_kb:g} KB)")
        with context.journals.open(site.name, site.fetching, is_local=site.is_local) as journal:
            fresh = reading = read_site(site, journal, context)
            if health.looks_broken(fresh, journal):
                log.detail("Under a tenth of the last text; reading the last good copies")
                copies = read_site(
                    site, context.journals.stored_only(site.name, site.fetching), context
                )
                if health.copies_are_better(fresh, copies, journal):
                    reading = copies
            result = health.settle(fresh, reading, journal)
        log.detail(summary.site_footer(result, time.monotonic() - began))
    return reading.section, result


def read_site(site: Site, journal: FetchJournal, context: Context) -> health.SiteCrawl:
    walk = Walk(site, journal, page_parser(textclean.parse, site.cleaning), context)
    section = SiteText(site, context.settings)
    with closing(walk.pages()) as pages:
        for found in pages:
            paragraphs = found.text.paragraphs if found.text else []
            outcome = section.add(found, textclean.polish(paragraphs, site.cleaning))
            context.log.detail(page_line(outcome))
            context.progress(
                site.label, section.pages, section.bytes, outcome.url, section.fullness
            )
            if section.stopped_by:
                break
    return health.SiteCrawl(walk, section)


def publish(draft: Draft, context: Context) -> "tuple[bool, str]":
    """Whether the output now holds this run's text, and that in words."""
    settings = context.settings
    output, backup = settings.output_file, settings.beside_output(BACKUP)
    if not draft.bytes:
        return False, "was not written: no site gave any text"
    draft.finish()
    is_unchanged = draft.is_unchanged()
    try:
        if not is_unchanged:
            swap_in(draft.path, output, backup, settings.lock_timeout_seconds)
    except Busy as busy:
        draft.keep()
        return False, f"was not written: {busy}; the new text is in {draft.path.name}"
    draft.publish_json_lines()
    note_published(context)
    return True, "is unchanged" if is_unchanged else "was written"


if __name__ == "__main__":
    sys.exit(main(Path(__file__)))
