"""When a stored response will do. Decisions only: no network and no database."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import NamedTuple

from sitetext.base.clock import DAY, HOUR, is_due, is_within

FIRST_BACK_OFF_SECONDS = HOUR / 2
SHORTEST_RECHECK_SECONDS = HOUR
LEAP_SECONDS = 100 * DAY  # between two runs, this is more likely a wrong clock than a long stop
_HTML_END = re.compile(rb"</(?:body|html)>", re.IGNORECASE)
_SAME_START_BYTES, _END_BYTES = 100, 2000


class Ending(StrEnum):
    """How a journal ended."""

    DONE = "done"
    CUT = "cut"  # by an outage; what it did fetch is good
    WAITING = "waiting"  # the server asked for a long wait, after some pages
    REJECTED = "rejected"  # what it fetched is not trusted


class ReplayMode(Enum):
    """What becomes of the entries that a journal holds from its last crawl."""

    FRESH = auto()  # dropped: ask the server about everything
    RESUME = auto()  # replayed, failures too, so that the result is that of an unbroken run
    RETRY = auto()  # replayed, but what failed is asked for again
    NOT_DUE = auto()  # replayed, because the next crawl is not due
    BACKING_OFF = auto()  # replayed, failures too, because the next try is not due
    STORED_ONLY = auto()  # no requests: the last good responses


@dataclass(frozen=True)
class LastJournal:
    """How a journal stands: the columns of `visits` that decide what comes next."""

    attempt: float
    started_at: float
    ended_at: float | None
    ending: str | None
    run_at: float | None = None
    failures: int = 0
    settings: str | None = None


class History(NamedTuple):
    """When a page was last asked for and last changed: the columns of `copies`."""

    confirmed_at: float
    changed_at: float
    links_changed_at: float | None
    dated: float | None


@dataclass(frozen=True)
class Freshness:
    """What a caller asks of a stored response. By default the server is asked in every crawl."""

    parser_version: str = ""  # a text parsed by this version will do in place of the body
    answer_seconds: float | None = None  # this crawl's own entry expires; 0 asks again
    may_wait: bool = False  # RECHECK_DAYS applies
    changed_at: float | None = None  # by a sitemap or a feed; when it moves, the page is asked for


def replay_mode(
    last: LastJournal | None, attempt: float, every_hours: float, now: float
) -> ReplayMode:
    if last is None:
        return ReplayMode.FRESH
    if last.attempt == attempt:
        return ReplayMode.RESUME
    if last.ending == Ending.DONE and not is_due(every_hours * HOUR, last.run_at, now):
        return ReplayMode.NOT_DUE
    if last.ending == Ending.CUT and not is_due(every_hours * HOUR, last.started_at, now):
        return ReplayMode.RETRY
    return ReplayMode.RETRY if last.ending in (None, Ending.WAITING) else ReplayMode.FRESH


def rest_seconds(ended: LastJournal, every_hours: float) -> float:
    """From one try to the next. After a failure it is none, then half an hour, then doubles."""
    if ended.ending == Ending.DONE:
        return every_hours * HOUR
    if ended.ending not in (Ending.CUT, Ending.REJECTED) or ended.failures < 2:
        return 0
    return min(FIRST_BACK_OFF_SECONDS * 2.0 ** min(ended.failures - 2, 30), every_hours * HOUR)


def is_kept(failing_since: float | None, keep_days: float, last_end: float, now: float) -> bool:
    """Whether a last good response may still stand in. One run with a wild clock loses nothing."""
    if failing_since is None:
        return keep_days > 0
    return (now if now - last_end < LEAP_SECONDS else last_end) - failing_since < keep_days * DAY


def is_cut_short(body: bytes, earlier: Callable[[], bytes | None]) -> bool:
    """Whether a page begins as its `earlier` body did, but stops before that one's end.

    HTTP does not show this when a script dies half-way, or a response declares no length.
    """
    if len(body) < _SAME_START_BYTES or _HTML_END.search(body, max(len(body) - _END_BYTES, 0)):
        return False
    whole = earlier() or b""
    begins_alike = len(whole) > len(body) and whole.startswith(body[:_SAME_START_BYTES])
    return begins_alike and bool(_HTML_END.search(whole)) and not _HTML_END.search(body)


def awaits_its_turn(history: History, phase: float, days: float, gap: float, now: float) -> bool:
    """Whether RECHECK_DAYS spares a request. `gap` is the time between crawls.

    A page's turns come at the longest of `days`, its half, its quarter and so on for which the page
    has stayed the same. Its own `phase`, from 0 to 1, spreads the pages over the crawls.
    """
    period = longest = days * DAY
    confirmed_at = history.confirmed_at
    is_changing_list = is_within(longest, history.links_changed_at, now)
    would_be_late = now + gap - confirmed_at > longest + min(gap / 2, HOUR)
    if is_changing_list or would_be_late or now < confirmed_at:
        return False
    while period > confirmed_at - history.changed_at:
        period /= 2
        if period < SHORTEST_RECHECK_SECONDS:
            return False
    offset = phase * longest
    return (now + offset) // period == (confirmed_at + offset) // period
