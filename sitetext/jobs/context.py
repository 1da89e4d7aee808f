"""What a job is given to work with."""

import time
from dataclasses import dataclass, field

from sitetext.clock import Clock
from sitetext.jobs.ledger import Ledger, State
from sitetext.output.log import Log, count_of, kilobytes, memory_mb
from sitetext.settings.declared import Fetching, Settings
from sitetext.store.pages import Store
from sitetext.store.suspects import Suspects
from sitetext.store.visit import Visit

PROGRESS_EVERY_SECONDS = 0.5


@dataclass(frozen=True)
class Run:
    """What all jobs of a run share."""

    settings: Settings
    log: Log
    clock: Clock
    store: Store
    suspects: Suspects
    ledger: Ledger


@dataclass(frozen=True)
class Context(Run):
    attempt: float  # when this try of the job began; kills and pauses do not change it
    forced: bool  # the panel asked for it, so no schedule applies
    state: State
    _shown_at: dict[str, float] = field(default_factory=dict)

    def copies(self, name: str, fetching: Fetching) -> Visit:
        """A visit that makes no requests."""
        return Visit(self.store, self.clock, name, fetching, self.settings.keep_pages_days)

    def visit(self, name: str, fetching: Fetching, is_local: bool = False) -> Visit:
        visit = self.copies(name, fetching)
        if is_local or not self.settings.offline:
            visit.begin(self.attempt, self.forced)
        return visit

    def queued(self, action: str) -> list[str]:
        return self.ledger.queued(action)

    def dequeue(self, action: str, target: str) -> None:
        self.ledger.dequeue(action, target)

    def progress(self, name: str, pages: int, size: int, url: str, share: float = 0) -> None:
        """To be called after each page: keeps to the CPU limit, and feeds the bar and the panel."""
        self.clock.rest()
        now = time.monotonic()
        if now >= self._shown_at.get(name, 0) + PROGRESS_EVERY_SECONDS:
            self._shown_at[name] = now
            self.ledger.note_progress(name, pages, size, url, memory_mb())
            self.log.show_progress(share, f"{count_of(pages, 'page')}, {kilobytes(size)}: {name}")
