"""All of a run's waiting: the delay for each domain, the CPU share and the time limit."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field

HOUR, DAY = 3600, 86400
EARLY_SECONDS = 600  # under a quarter of an hour, so that such starts do not drift


def is_within(seconds: float, then: float | None, now: float) -> bool:
    """In either direction: a clock set back ends no wait, and one far ahead froze nothing."""
    return then is not None and abs(now - then) < seconds


def is_due(interval: float, then: float | None, now: float) -> bool:
    """Allows for cron, whose starts are some minutes late and follow summer time."""
    if then is None:
        return True
    lost_hour = max(time.localtime(now).tm_gmtoff - time.localtime(then).tm_gmtoff, 0)
    return not is_within(interval - min(interval / 20, EARLY_SECONDS) - lost_hour, then, now)


class Paused(BaseException):
    """MAX_RUN_MINUTES is up. Not an Exception, so that a user's `except` cannot swallow it."""


@dataclass
class _Domain:
    """Whose turn it is to ask a domain, and when, by time.monotonic()."""

    lock: threading.Lock = field(default_factory=threading.Lock)
    last_request: float = -math.inf
    not_before: float = -math.inf


class Clock:
    """Paces one run. `beat` hears of each step, and of the length of each wait before it begins."""

    def __init__(
        self,
        max_run_minutes: float | None = None,
        cpu_percent: float = 100,
        beat: Callable[[float], None] = lambda ahead: None,
    ) -> None:
        self.beat = beat
        self.run_at = time.time()  # schedules count from the start of a run
        self._began = time.monotonic()
        self._deadline = self._began + 60 * (max_run_minutes or math.inf)
        self._cpu_share = cpu_percent / 100
        self._got_further = False
        self._domains: dict[str, _Domain] = {}

    def advance(self) -> None:
        """Notes a step that the next run need not repeat. No run pauses before its first."""
        self._got_further = True

    def check(self, ahead: float = 0) -> None:
        if self._got_further and time.monotonic() + ahead > self._deadline:
            raise Paused
        self.beat(ahead)

    def rest(self) -> None:
        """Sleeps until the run has averaged its share of a core."""
        self.beat(0)
        if self._cpu_share < 1:
            owed = time.process_time() / self._cpu_share - (time.monotonic() - self._began)
            self.beat(max(owed, 0))
            time.sleep(max(owed, 0))

    @contextmanager
    def turn(self, name: str, delay: float) -> Iterator[None]:
        """One request to a domain, `delay` seconds after the last one ended."""
        domain = self._domains.get(name) or self._domains.setdefault(name, _Domain())
        with domain.lock if delay else nullcontext():
            wait = max(domain.last_request + delay, domain.not_before) - time.monotonic()
            self.check(max(wait, 0))
            if wait > 0:
                time.sleep(wait)
            try:
                yield
            finally:
                domain.last_request = time.monotonic()
                self.hold_back(name, delay)

    def hold_back(self, name: str, seconds: float) -> None:
        domain = self._domains[name]
        domain.not_before = max(domain.not_before, time.monotonic() + seconds)
