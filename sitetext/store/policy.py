"""When a stored copy will do. Decisions only: no network and no database."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from sitetext.base.clock import HOUR, is_within

LEAST_SHARE_OF_LAST_TEXT = 0.1


class Ending(StrEnum):
    """How a visit ended."""

    DONE = "done"
    CUT = "cut"  # by an outage; what it did fetch is good
    WAITING = "waiting"  # the server asked for a long wait, after some pages
    REJECTED = "rejected"  # what it fetched is not trusted


class ReplayMode(Enum):
    """What becomes of the last visit's answers."""

    FRESH = auto()  # dropped: ask the server about everything
    RESUME = auto()  # replayed, failures too, so that the result is that of an unbroken run
    RETRY = auto()  # replayed, but what failed is asked for again
    NOT_DUE = auto()  # replayed, because the next visit is not due
    STORED_ONLY = auto()  # no requests: the last good copies


@dataclass(frozen=True)
class LastJournal:
    attempt: float
    started_at: float
    ended_at: float | None
    ending: str | None


def replay_mode(
    last: LastJournal | None, attempt: float, every_hours: float, now: float
) -> ReplayMode:
    if last is None:
        return ReplayMode.FRESH
    if last.attempt == attempt:
        return ReplayMode.RESUME
    if last.ending == Ending.DONE and is_within(every_hours * HOUR, last.ended_at, now):
        return ReplayMode.NOT_DUE
    if last.ending == Ending.CUT and is_within(every_hours * HOUR, last.started_at, now):
        return ReplayMode.RETRY
    return ReplayMode.RETRY if last.ending in (None, Ending.WAITING) else ReplayMode.FRESH


def has_collapsed(new_bytes: int, last_bytes: int) -> bool:
    """A challenge page or a maintenance notice has a good status and almost no text."""
    return new_bytes < last_bytes * LEAST_SHARE_OF_LAST_TEXT
