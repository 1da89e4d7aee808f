#!/usr/bin/env python3
"""Crawls the sites in config.py and swaps their clean text into data.txt. Takes no arguments."""

import sitetext.base.startup  # noqa: F401

# isort: split
import gc
import sys
import time
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import textclean
from filelock import Busy, run_lock, swap_in
from logrotate import TrimmingHandler
from sitetext.base.digest import fingerprint
from sitetext.base.files import output_stamp
from sitetext.base.signals import stop_on_signals
from sitetext.base.threads import side_by_side
from sitetext.base.wording import say
from sitetext.jobs.context import Context
from sitetext.jobs.job import Exit, Job, Report
from sitetext.jobs.ledger import State
from sitetext.jobs.ownership import not_now
from sitetext.jobs.run import run_jobs
from sitetext.parts import TEXT_JOB, missing_for_sites, optional_jobs
from sitetext.settings.declared import BACKUP, RUN_LOCK, Settings, Site
from sitetext.settings.load import load_settings
from sitetext.settings.source import ConfigError, find_config
from sitetext.site import results
from sitetext.site.compose import health, summary
from sitetext.site.compose.draft import Draft, check_writable
from sitetext.site.compose.site_text import SiteText
from sitetext.site.gather.checkpoint import drop_checkpoints
from sitetext.site.gather.gathering import Gathering, Tools
from sitetext.site.gather.parsing import Parsing, page_parser
from sitetext.site.version import text_version
from sitetext.store.answers import next_due
from sitetext.store.db import Store
from sitetext.store.sites import SiteResult, last_result, page_texts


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
        jobs.insert(0, Job(TEXT_JOB, text, write_text, failure_code=Exit.NOTHING_PUBLISHED))
    obstacles = check_writable(settings) + missing_for_sites(settings)
    if obstacles or not jobs:
        raise ConfigError(*problems, *obstacles)
    try:
        with run_lock(settings.beside_output(RUN_LOCK)):
            handler = TrimmingHandler(settings.log_file, int(settings.log_max_kb * 1024))
            return run_jobs(settings, jobs, problems, handler)
    except Busy as busy:
        return not_now(settings, busy)


def write_text(context: Context) -> Report:
    """The main job: each site -> data.new -> swap."""
    settings, log, store = context.settings, context.log, context.store
    sites, done = settings.crawled_sites, list[SiteResult]()
    summary.announce_skipped(settings.sites, log)
    with side_by_side(partial(site_result, context), sites, settings.parallel_sites) as crawled:
        for site, result in zip(sites, crawled, strict=True):
            summary.announce_site(site, result, log)
            done.append(result)
    drop_checkpoints(store.path)
    is_published, words = publish(done, settings, store, context.state)
    is_idle = is_published and all(result.attempt != context.attempt for result in done)
    words += "; no site is due" if is_idle else ""
    report = summary.total(settings, done, is_published, words, log)
    next_at = min(next_due(store, site.name) for site in sites) if is_published else None
    return replace(report, next_at=next_at, idle=is_idle)


def site_result(context: Context, site: Site) -> SiteResult:
    """Leaves the site's text in the store."""
    log, began = context.log, time.monotonic()
    version = text_version(site, context.settings.offline)
    if result := results.if_up_to_date(site, version, context.journals):
        return result
    with log.together():
        log.detail(f"--- {site.label} (depth {site.depth}, at most {site.max_kb:g} KB)")
        result = crawl_site(context, site, version)
        log.detail(summary.site_footer(result, time.monotonic() - began))
    return result


def crawl_site(context: Context, site: Site, version: str) -> SiteResult:
    journals, log, folder = context.journals, context.log, context.settings.data_folder
    parser = page_parser(textclean.parse, site.cleaning)
    tools = Tools(journals, Parsing(context.crash_guard, log, context.attempt), context.progress)
    last = last_result(context.store, site.name)
    with ExitStack() as stack:
        journal = stack.enter_context(journals.open(site.name, site.fetching, None, site.is_local))
        gathering = stack.enter_context(Gathering(site, version, parser, journal, tools))
        if last and last.version == version and gathering.is_unchanged(last):
            log.detail("No page has changed")
            return results.save_unchanged(last, journal, context.attempt)
        fresh = chosen = read_site(gathering, folder, stack)
        if health.looks_broken(fresh, last):
            log.detail("Under a tenth of the last text; reading the last good copies")
            stored = journals.stored_only(site.name, site.fetching)
            gathering = stack.enter_context(Gathering(site, version, parser, stored, tools))
            copies = read_site(gathering, folder, stack)
            chosen = copies if health.copies_are_better(fresh, copies) else fresh
        return results.save(fresh, chosen, version, context.attempt, log)


def read_site(gathering: Gathering, folder: Path, stack: ExitStack) -> health.SiteCrawl:
    """Gather, then compose. If that leaves room under max_kb, gathering goes on."""
    site, load = gathering.site, gathering.load
    while True:
        gathering.go_on()
        text = SiteText(site, gathering.space.index, load, textclean.polish, folder)
        if not (text.is_full or gathering.is_done):
            gathering.want_more(text.bytes)
        elif gathering.confirm():
            return health.SiteCrawl(gathering, stack.enter_context(closing(text)))
        text.close()


def publish(
    done: "list[SiteResult]", settings: Settings, store: Store, state: State
) -> "tuple[bool, str]":
    """Whether the output now holds the sites' text, and that in words."""
    output, backup = settings.output_file, settings.beside_output(BACKUP)
    paths = [path for path in (output, settings.jsonl_file) if path]
    stamp = partial(output_stamp, paths, paths, [result.digest for result in done])
    if not any(result.bytes for result in done):
        return False, "was not written: no site gave any text"
    if state.get("published") == stamp():
        return True, "is unchanged"
    with Draft(settings) as draft:
        for site in settings.crawled_sites:
            draft.add(page_texts(store, site.name))
        draft.finish()
        is_unchanged = draft.is_unchanged()
        try:
            if not is_unchanged:
                swap_in(draft.path, output, backup, settings.lock_timeout_seconds)
        except Busy as busy:
            draft.keep()
            return False, f"was not written: {busy}; the new text is in {draft.path.name}"
        draft.publish_json_lines()
    state["published"] = stamp()
    return True, "is unchanged" if is_unchanged else "was written"


if __name__ == "__main__":
    sys.exit(main(Path(__file__)))
