"""When a stored copy will do. Decisions only: no network and no database."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto

HOUR, DAY = 3600, 86400
LEAST_SHARE_OF_LAST_TEXT = 0.1


class Ending(StrEnum):
    """How a visit ended."""

    DONE = "done"
    CUT = "cut"  # by an outage; what it did fetch is good
    WAITING = "waiting"  # the server asked for a long wait, after some pages
    REJECTED = "rejected"  # what it fetched is not trusted


class Plan(Enum):
    """What becomes of the last visit's answers."""

    FRESH = auto()  # dropped: ask the server about everything
    RESUME = auto()  # replayed, failures too, so that the result is that of an unbroken run
    RETRY = auto()  # replayed, but what failed is asked for again
    SERVE = auto()  # replayed, because the next visit is not due
    COPIES = auto()  # no requests: the last good copies


@dataclass(frozen=True)
class LastVisit:
    attempt: float
    started_at: float
    ended_at: float | None
    ending: str | None


def is_within(seconds: float, then: float | None, now: float) -> bool:
    """A time in the future is not recent: a wrong clock must not put work off for ever."""
    return then is not None and 0 <= now - then < seconds


def plan_visit(last: LastVisit | None, attempt: float, every_hours: float, now: float) -> Plan:
    if last is None:
        return Plan.FRESH
    if last.attempt == attempt:
        return Plan.RESUME
    if last.ending == Ending.DONE and is_within(every_hours * HOUR, last.ended_at, now):
        return Plan.SERVE
    if last.ending == Ending.CUT and is_within(every_hours * HOUR, last.started_at, now):
        return Plan.RETRY
    return Plan.RETRY if last.ending in (None, Ending.WAITING) else Plan.FRESH


def has_collapsed(new_bytes: int, last_bytes: int) -> bool:
    """A challenge page or a maintenance notice has a good status and almost no text."""
    return new_bytes < last_bytes * LEAST_SHARE_OF_LAST_TEXT
