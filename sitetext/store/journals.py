"""Decides whether each journal of a job is replayed or begun anew, and opens and ends it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from sitetext.base.clock import Clock, is_due
from sitetext.base.digest import fingerprint
from sitetext.settings.declared import Fetching
from sitetext.store import policy
from sitetext.store.answers import last_journal
from sitetext.store.db import Store
from sitetext.store.journal import FetchJournal
from sitetext.store.policy import Ending, ReplayMode


@dataclass(frozen=True)
class Journals:
    """Opens and ends the journals of one attempt at a job."""

    store: Store
    clock: Clock
    keep_days: float
    offline: bool
    attempt: float  # names the attempt, and stays the same across kills and pauses
    forced: bool  # no schedule applies
    by_hand: bool = False  # no back-off applies
    reopened: frozenset[str] = frozenset()  # the journals that hold a page to fetch again
    every_hours: dict[str, float] = field(default_factory=dict)  # of each journal that was met

    @property
    def are_scheduled(self) -> bool:
        return bool(self.every_hours) and all(self.every_hours.values())

    def mode(self, name: str, fetching: Fetching) -> ReplayMode:
        """The mode in which the journal would begin now."""
        self.every_hours[name] = fetching.every_hours
        last, now = last_journal(self.store, name), time.time()
        every_hours = 0 if self.forced else fetching.every_hours
        mode = policy.replay_mode(last, self.attempt, every_hours, now)
        if not last or self.by_hand or mode not in (ReplayMode.FRESH, ReplayMode.RETRY):
            return mode
        is_resting = not is_due(policy.rest_seconds(last, every_hours), last.run_at, now)
        is_same = last.settings == fingerprint(fetching)
        return ReplayMode.BACKING_OFF if is_resting and is_same else mode

    def is_due(self, name: str, fetching: Fetching) -> bool:
        """False if a replay would give the last result again, and ask the server nothing."""
        is_resting = self.mode(name, fetching) in (ReplayMode.NOT_DUE, ReplayMode.BACKING_OFF)
        return name in self.reopened or not is_resting

    def stored_only(self, name: str, fetching: Fetching) -> FetchJournal:
        """A journal that makes no requests."""
        return FetchJournal(self, name, fetching)

    @contextmanager
    def open(
        self, name: str, fetching: Fetching, on_error: Ending | None = None, is_local: bool = False
    ) -> Iterator[FetchJournal]:
        """A pause, a signal, or an error with no `on_error` leaves it for the next run."""
        journal = self.stored_only(name, fetching)
        if is_local or not self.offline:
            journal.begin()
        try:
            yield journal
        except (Exception, SystemExit):
            if on_error:
                journal.ending = on_error
                journal.end()
            raise
        journal.end()
