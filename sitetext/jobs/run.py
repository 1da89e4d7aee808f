"""One run from start to end: opens the logs and databases, runs the jobs, tidies and reports."""

import logging
import re
import sqlite3
import sys
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from functools import partial
from typing import TypeVar

from sitetext.base.clock import DAY, Clock, Paused, is_due
from sitetext.base.database import Damaged, Database
from sitetext.base.digest import fingerprint
from sitetext.base.signals import Stopped
from sitetext.base.wording import say
from sitetext.jobs.context import Run
from sitetext.jobs.job import Exit, Job
from sitetext.jobs.ledger import Action, Ledger, State
from sitetext.jobs.log import Log
from sitetext.jobs.one_job import explain, run_job
from sitetext.jobs.ownership import Pulse, claim
from sitetext.settings.declared import LEDGER, STORE, Settings
from sitetext.settings.source import ConfigError
from sitetext.store import answers, tidy
from sitetext.store.crash_guard import CrashGuard
from sitetext.store.db import Store

Result = TypeVar("Result")
SEPARATOR = "=" * 60

# A trouble is the same though its dates, sizes and counts are not. An address keeps its digits.
_FIGURES = re.compile(r"(?<=[ (])\d[\d.:-]*s?(?![^ ,;)])")


def run_jobs(
    settings: Settings, jobs: list[Job], bad_settings: list[str], handler: logging.Handler
) -> Exit:
    """The caller holds the run lock. Raises ConfigError if the output is another config's."""
    for name, path in (("OUTPUT_FILE", settings.output_file), ("JSONL_FILE", settings.jsonl_file)):
        if path and (problem := claim(settings, path, name)):
            raise ConfigError(problem)
    with ExitStack() as stack:
        pulse = stack.enter_context(closing(Pulse(settings)))
        log = stack.enter_context(closing(Log(settings, handler)))
        store = Store(settings.beside_output(STORE), settings.store_max_mb)
        run = Run(
            settings,
            log,
            Clock(settings.max_run_minutes, settings.cpu_limit_percent, pulse.beat),
            store,
            stack.enter_context(closing(CrashGuard(store))),
            Ledger(settings.beside_output(LEDGER)),
            by_hand=any(file and file.isatty() for file in (sys.stdin, sys.stdout, sys.stderr)),
        )
        stack.callback(run.store.close)
        stack.callback(run.ledger.close)
        return _Conductor(run).conduct(jobs, bad_settings)


class _Conductor:
    """Holds problems back until the end, because a run that pauses must leave stderr empty."""

    def __init__(self, run: Run) -> None:
        self._run, self._log = run, run.log
        self._problems: list[str] = []
        self._code = Exit.OK
        self._was_rebuilt: set[Database] = set()
        self._told: dict[str, float] = {}

    def conduct(self, jobs: list[Job], bad_settings: list[str]) -> Exit:
        self._log.detail(SEPARATOR)
        for problem in bad_settings:
            self._trouble(problem)
        try:
            self._work(jobs)
        except Paused:
            self._log.short("Paused after MAX_RUN_MINUTES; the next run goes on from here")
            if not self._was_rebuilt:  # no later run would know to tell of that
                return Exit.NOT_NOW
        except Stopped as stop:
            self._trouble(f"{stop}; the next run goes on from here", Exit.NOTHING_PUBLISHED)
        except Exception as error:
            self._log.trace(error)
            self._trouble(f"The run failed: {explain(error, self._run)}", Exit.NOTHING_PUBLISHED)
        if self._log.broken:
            self._trouble(self._log.broken)
        self._log.close_bar()
        self._tell_problems()
        if self._code is Exit.OK and self._told and not self._run.settings.offline:
            self._save_told({})  # a trouble that comes back is news
        return self._code

    def _work(self, jobs: list[Job]) -> None:
        run = self._run
        self._mending(run.ledger.open)
        self._told = self._mending(run.ledger.told)
        if not run.settings.max_run_minutes:
            self._tell_problems()
        self._mending(run.store.open)
        self._mending(run.ledger.clear_progress)
        self._mending(partial(tidy.bring_back_future_times, run.store))
        asked = (
            [] if run.settings.offline else self._mending(partial(run.ledger.queued, Action.FETCH))
        )
        reopened = self._mending(partial(self._reopen, asked))
        try:
            for job in jobs:
                self._code = max(self._mending(partial(run_job, run, job, reopened)), self._code)
                self._problems += self._log.take_problems()
        except Paused:
            self._mending(partial(self._dequeue_fetched, asked, is_finished=False))
            raise
        if not run.settings.offline:
            self._mending(partial(self._dequeue_fetched, asked, is_finished=True))
            self._mending(run.ledger.close_run)
        try:
            self._mending(partial(self._tidy, jobs))
        except sqlite3.OperationalError as error:  # the results are out, whatever happens here
            self._trouble(f"Could not tidy {error}")
        run.clock.rest()

    def _reopen(self, urls: list[str]) -> frozenset[str]:
        return frozenset(name for url in urls for name in answers.fetch_again(self._run.store, url))

    def _dequeue_fetched(self, urls: list[str], is_finished: bool) -> None:
        """A page leaves the queue when its server has answered, or no site leads to it."""
        ledger, names = self._run.ledger, {site.name for site in self._run.settings.crawled_sites}
        for url in urls:
            obstacles = answers.obstacles_to_fetching(self._run.store, url, names)
            if any(obstacles):
                ledger.keep_queued(Action.FETCH, url, max(obstacles))
            elif obstacles or is_finished:
                ledger.dequeue(Action.FETCH, url)

    def _tidy(self, jobs: list[Job]) -> None:
        """A purge reads the whole store, so runs that change little share one a day."""
        settings, store, now = self._run.settings, self._run.store, self._run.clock.run_at
        state = State(self._run.ledger, "tidy")
        config, purged_at = state.get("last", ("", None))
        is_time = config != settings.config_digest or is_due(DAY, purged_at, now)
        if not settings.offline and (is_time or tidy.has_changed_much(store)):
            tidy.purge(store, settings, {job.name for job in jobs})
            state["last"] = (settings.config_digest, now)
        tidy.shrink(store)

    def _mending(self, step: Callable[[], Result]) -> Result:
        """Damage may show at any moment: the file is set aside, and the step starts again."""
        while True:
            try:
                return step()
            except Damaged as damage:
                is_store = damage.path == self._run.store.path
                database = self._run.store if is_store else self._run.ledger
                if database in self._was_rebuilt:
                    raise
                self._was_rebuilt.add(database)
                self._log.take_problems()  # the new try will find them again
                aside = database.set_aside()
                self._trouble(f"{damage}; it is set aside as {aside.name} and started anew")

    def _trouble(self, problem: str, code: Exit = Exit.TROUBLE) -> None:
        self._log.problem(problem)
        self._problems += self._log.take_problems()
        self._code = max(self._code, code)

    def _tell_problems(self) -> None:
        """Under a schedule, a new trouble goes to stderr at once, and the same one once a day."""
        settings, now = self._run.settings, self._run.clock.run_at
        told = {key: at for key, at in self._told.items() if not is_due(DAY, at, now)}
        news = {}
        while self._problems:
            problem = self._problems.pop(0)
            recurs = settings.is_scheduled or problem in self._log.recurring
            if recurs and not (self._run.by_hand or settings.offline):
                key = fingerprint(settings.config_digest, _FIGURES.sub("", problem))
                if key in told:
                    continue
                news[key] = now
            say(problem, sys.stderr)
        if news:
            self._save_told(told | news)

    def _save_told(self, told: dict[str, float]) -> None:
        self._told = told
        with suppress(sqlite3.Error):  # then it is told again, which is the safe side
            self._run.ledger.save_told(told)
