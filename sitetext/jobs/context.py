"""What a job is given when it starts. It hands each of its parts only what that part uses."""

import time
from dataclasses import dataclass

from sitetext.base.clock import Clock
from sitetext.base.wording import count_of, kilobytes
from sitetext.jobs.job import Outcome, Report
from sitetext.jobs.ledger import Ledger, State
from sitetext.jobs.log import Log, memory_mb
from sitetext.settings.declared import Settings
from sitetext.store.crash_guard import CrashGuard
from sitetext.store.db import Store
from sitetext.store.journals import Journals

PROGRESS_EVERY_SECONDS = 0.5


@dataclass(frozen=True)
class Run:
    """What all jobs of a run share."""

    settings: Settings
    log: Log
    clock: Clock
    store: Store
    crash_guard: CrashGuard
    ledger: Ledger
    by_hand: bool  # on a terminal: nothing backs off, and every trouble is told


class Progress:
    """To be called after each page: keeps to the CPU limit, and feeds the bar and the panel."""

    def __init__(self, clock: Clock, ledger: Ledger, log: Log) -> None:
        self._clock, self._ledger, self._log = clock, ledger, log
        self._shown_at: dict[str, float] = {}

    def __call__(self, name: str, pages: int, size: int, url: str, share: float = 0) -> None:
        self._clock.rest()
        now = time.monotonic()
        if now >= self._shown_at.get(name, 0) + PROGRESS_EVERY_SECONDS:
            self._shown_at[name] = now
            self._ledger.note_progress(name, pages, size, url, memory_mb())
            self._log.show_progress(share, f"{count_of(pages, 'page')}, {kilobytes(size)}: {name}")


@dataclass(frozen=True)
class Context(Run):
    """The run, and what belongs to this attempt at one job."""

    job_name: str
    attempt: float  # when it began; kills and pauses do not change it
    forced: bool  # the panel asked for it, so no schedule applies
    state: State
    journals: Journals
    progress: Progress

    def backing_off(self) -> Report:
        """The last failure again, for a job whose next try is not due."""
        record = self.ledger.record(self.job_name)
        self.log.short(f"{self.job_name}: it failed lately, and a later run tries again", True)
        for problem in record.problem_lines:
            self.log.problem(problem)
        outcome = Outcome(record.outcome or Outcome.FAILED)
        return Report(outcome, record.pages, record.bytes, record.next_at, idle=True)
