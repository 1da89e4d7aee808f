"""What a job is, how it can end, and when it is tried."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import TYPE_CHECKING

from sitetext.base import clock
from sitetext.base.clock import DAY, HOUR, is_within

if TYPE_CHECKING:
    from sitetext.jobs.context import Context

FAILURES_BEFORE_REST = 5
# A little under a day, so that a daily crontab line is never a few minutes too early.
REST_SECONDS = DAY - HOUR / 2


class Exit(IntEnum):
    """The exit code. Of several, the highest counts."""

    OK = 0
    TROUBLE = 1
    NOTHING_PUBLISHED = 2
    NOT_NOW = 3


class JobError(Exception):
    """A job cannot give a result. The message is for the user."""


class Outcome(StrEnum):
    """How a job ended. The values are stored."""

    OK = "ok"
    PARTLY = "partly"  # some part failed
    STALE = "stale"  # every part failed, and earlier results stand in
    FAILED = "failed"  # no result at all


@dataclass(frozen=True)
class Report:
    """What a job gives back when it ends."""

    outcome: Outcome
    pages: int = 0
    bytes: int = 0
    next_at: float | None = None  # when the job keeps its own schedule
    idle: bool = False  # nothing was due, so the run's history gets no entry
    lacked_room: bool = False  # it failed on a full disk, which is no reason to put it off


@dataclass(frozen=True)
class Job:
    """A part of a run that succeeds or fails by itself: the text, the words, a loader, a task."""

    name: str
    settings: str  # a fingerprint: when it changes, a resting job is tried again
    run: Callable[["Context"], Report]
    every_hours: float = 0  # a job that applies new rules to stored pages keeps its own schedule
    failure_code: Exit = Exit.TROUBLE


@dataclass(frozen=True)
class JobRecord:
    """What the ledger knows of a job: a row of `jobs`."""

    name: str
    attempt: float | None = None  # set from a job's start to its end, across kills and pauses
    started_at: float | None = None
    ended_at: float | None = None
    outcome: str | None = None  # an Outcome
    failures: int = 0  # in a row
    settings: str = ""  # Job.settings at its last end
    alerted: bool = False  # its failure was mailed, and its recovery not yet
    in_open_run: bool = False  # it ended in a run that was then paused or killed
    problems: str = "[]"  # JSON: the lines for stderr
    next_at: float | None = None
    pages: int = 0
    bytes: int = 0
    memory_mb: int = 0
    run_at: float | None = None  # the start of the run in which it ended: schedules count from it
    forced: bool = False  # the attempt under way is the one that the panel asked for

    @property
    def problem_lines(self) -> list[str]:
        return list(json.loads(self.problems))


def is_resting(job: Job, record: JobRecord, now: float) -> bool:
    keeps_failing = record.failures >= FAILURES_BEFORE_REST and record.settings == job.settings
    rest = (record.next_at or 0) - (record.ended_at or 0)
    return keeps_failing and is_within(rest, record.ended_at, now)


def is_due(job: Job, record: JobRecord, now: float) -> bool:
    is_time = clock.is_due(job.every_hours * HOUR, record.run_at, now)
    return record.attempt is not None or record.outcome != Outcome.OK or is_time


def ended_in_this_run(job: Job, record: JobRecord, now: float) -> bool:
    """A paused or killed run goes on with its other jobs, but holds none up for over a day."""
    is_same = record.in_open_run and record.settings == job.settings
    return is_same and is_within(REST_SECONDS, record.ended_at, now)


def exit_code(job: Job, outcome: str | None) -> Exit:
    if outcome == Outcome.FAILED:
        return job.failure_code
    return Exit.OK if outcome == Outcome.OK else Exit.TROUBLE


def outcome_of(failures: list[bool]) -> Outcome:
    """Of a job that gave a result, from whether each of its parts failed."""
    if not any(failures):
        return Outcome.OK
    return Outcome.STALE if all(failures) else Outcome.PARTLY
