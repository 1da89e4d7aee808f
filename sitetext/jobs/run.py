"""One run from start to end: opens the logs and databases, runs the jobs, tidies and reports."""

import logging
import sqlite3
import sys
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from typing import TypeVar

from sitetext.base.clock import Clock, Paused
from sitetext.base.database import Damaged, Database
from sitetext.base.signals import Stopped
from sitetext.base.wording import say
from sitetext.jobs.attempt import explain, run_job
from sitetext.jobs.context import Run
from sitetext.jobs.job import Exit, Job
from sitetext.jobs.ledger import Ledger
from sitetext.jobs.log import Log
from sitetext.settings.declared import LEDGER, STORE, Settings
from sitetext.store import tidy
from sitetext.store.crash_guard import CrashGuard
from sitetext.store.db import Store

Result = TypeVar("Result")
SEPARATOR = "=" * 60


def run_jobs(
    settings: Settings, jobs: list[Job], bad_settings: list[str], handler: logging.Handler
) -> Exit:
    with ExitStack() as stack:
        log = stack.enter_context(closing(Log(settings, handler)))
        store = Store(settings.beside_output(STORE), settings.store_max_mb)
        run = Run(
            settings,
            log,
            Clock(settings.max_run_minutes, settings.cpu_limit_percent),
            store,
            stack.enter_context(closing(CrashGuard(store))),
            Ledger(settings.beside_output(LEDGER)),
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

    def conduct(self, jobs: list[Job], bad_settings: list[str]) -> Exit:
        self._log.detail(SEPARATOR)
        for problem in bad_settings:
            self._trouble(problem)
        if not self._run.settings.max_run_minutes:
            self._tell_problems()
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
        return self._code

    def _work(self, jobs: list[Job]) -> None:
        run = self._run
        self._mending(run.ledger.open)
        self._mending(run.store.open)
        self._mending(run.ledger.clear_progress)
        for job in jobs:
            self._code = max(self._mending(partial(run_job, run, job)), self._code)
            self._problems += self._log.take_problems()
        if not run.settings.offline:
            self._mending(run.ledger.close_run)
        try:
            self._mending(self._tidy)
        except sqlite3.OperationalError as error:  # the results are out, whatever happens here
            self._trouble(f"Could not tidy {error}")
        run.clock.rest()

    def _tidy(self) -> None:
        settings, store = self._run.settings, self._run.store
        if not settings.offline:
            tidy.purge(store, settings.keep_pages_days, {site.name for site in settings.sites})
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
        while self._problems:
            say(self._problems.pop(0), sys.stderr)
