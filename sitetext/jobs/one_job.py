"""One job's turn in a run: starts it if it is due, contains its failure, and records its end."""

import errno
import json
import sqlite3
import time
from dataclasses import replace

from sitetext.base.clock import HOUR
from sitetext.base.database import Damaged
from sitetext.base.files import cause_of
from sitetext.jobs import job as schedule
from sitetext.jobs.context import Context, Progress, Run
from sitetext.jobs.job import Exit, Job, JobRecord, Outcome, Report, exit_code
from sitetext.jobs.ledger import Action, State
from sitetext.jobs.log import memory_mb
from sitetext.settings.source import describe_error
from sitetext.store.journals import Journals

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def run_job(run: Run, job: Job, reopened: frozenset[str]) -> Exit:
    """`reopened` names the journals that hold a page to fetch again."""
    record, now = run.ledger.record(job.name), time.time()
    is_queued = job.name in run.ledger.queued(Action.RUN)
    if run.settings.offline:  # a trial of new rules: it must not move a schedule or end a pause
        context = _context(run, job, record.attempt or now, False, frozenset())
        return exit_code(job, _contained(job, context).outcome)
    if not is_queued and (code := _passed_over(run, job, record, now)) is not None:
        return code
    # An attempt that began before the panel asked is finished first, and the request stays.
    forced = is_queued and (record.attempt is None or bool(record.forced))
    attempt = record.attempt or now
    record = replace(record, attempt=attempt, started_at=now, in_open_run=False, forced=forced)
    run.ledger.save(record)
    context = _context(run, job, attempt, forced, reopened)
    report = _contained(job, context)
    if job.every_hours or context.journals.are_scheduled:
        run.log.recurring.update(run.log.problems)
    record = _ended(job, record, report, context)
    with run.ledger.transaction():
        run.ledger.save(record)
        if forced and not report.lacked_room:
            run.ledger.dequeue(Action.RUN, job.name)
        run.ledger.clear_progress()
        if not report.idle:
            run.ledger.add_to_history(record)
    if schedule.is_resting(job, record, time.time()):
        run.log.short(_resting_line(record), failed=True)
    return max(exit_code(job, report.outcome), _alert(run, record))


def _passed_over(run: Run, job: Job, record: JobRecord, now: float) -> Exit | None:
    """The exit code of a job that is not to start now."""
    if schedule.ended_in_this_run(job, record, now):
        run.log.short(f"{job.name}: ended before this run was interrupted ({record.outcome})")
        for problem in record.problem_lines:
            run.log.problem(problem)
        if job.every_hours or any(site.fetching.every_hours for site in run.settings.sites):
            run.log.recurring.update(run.log.problems)
        return exit_code(job, record.outcome)
    if schedule.is_resting(job, record, now) and not run.by_hand:
        run.log.short(_resting_line(record), failed=True)
        return Exit.TROUBLE
    if not schedule.is_due(job, record, now):
        run.log.short(f"{job.name}: not due yet")
        return Exit.OK
    return None


def _context(run: Run, job: Job, attempt: float, forced: bool, reopened: frozenset[str]) -> Context:
    keep_days, offline = run.settings.keep_pages_days, run.settings.offline
    return Context(
        **vars(run),
        job_name=job.name,
        attempt=attempt,
        forced=forced,
        state=State(run.ledger, job.name),
        journals=Journals(
            run.store, run.clock, keep_days, offline, attempt, forced, run.by_hand, reopened
        ),
        progress=Progress(run.clock, run.ledger, run.log),
    )


def _contained(job: Job, context: Context) -> Report:
    try:
        return job.run(context)
    except (Exception, SystemExit) as error:
        if isinstance(error, Damaged) and error.path in (context.store.path, context.ledger.path):
            raise
        context.log.trace(error)
        line = f"{job.name} failed: {explain(error, context)}"
        context.log.announce(line, failed=True)
        context.log.hold(line)
        return Report(Outcome.FAILED, lacked_room=_is_full_disk(error))


def _is_full_disk(error: BaseException | None) -> bool:
    """SQLite calls a quota or a file size limit an I/O error."""
    while error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            return True
        if isinstance(error, OSError) and error.errno in _NO_ROOM:
            return True
        error = error.__context__
    return False


def explain(error: BaseException, run: Run) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename or run.settings.data_folder}: {cause_of(error)}"
    if isinstance(error, sqlite3.OperationalError | Damaged | schedule.JobError):
        return str(error)
    return describe_error(error, run.settings.config_file)


def _ended(job: Job, record: JobRecord, report: Report, context: Context) -> JobRecord:
    now, run_at = time.time(), context.clock.run_at
    failures, next_at = 0, now
    if report.outcome is Outcome.OK:
        next_at = run_at + job.every_hours * HOUR
    elif report.outcome is Outcome.FAILED and not report.lacked_room:
        failures = (record.failures if record.settings == job.settings else 0) + (not report.idle)
        # Sites and loaders with a schedule back off by themselves, and by no more than it.
        if failures >= schedule.FAILURES_BEFORE_REST and not context.journals.are_scheduled:
            next_at = now + schedule.REST_SECONDS
    return replace(
        record,
        attempt=None,
        forced=False,
        ended_at=now,
        run_at=run_at,
        outcome=report.outcome,
        failures=failures,
        settings=job.settings,
        in_open_run=not report.lacked_room,
        problems=json.dumps(context.log.problems),
        next_at=next_at if failures else report.next_at or next_at,
        pages=report.pages,
        bytes=report.bytes,
        memory_mb=memory_mb(),
    )


def _resting_line(record: JobRecord) -> str:
    after = time.strftime("%Y-%m-%d %H:%M", time.localtime(record.next_at))
    return (
        f"{record.name}: {record.failures} failures in a row, so it is tried only once a day"
        f" (next after {after}) until it works or its settings change"
    )


def _alert(run: Run, record: JobRecord) -> Exit:
    """Mails the first failure and the recovery. A mail that cannot be sent is tried next run."""
    is_failing = record.outcome in (Outcome.FAILED, Outcome.STALE)
    if not run.settings.email or is_failing == record.alerted:
        return Exit.OK
    from sitetext.jobs.mail import MailError, send_mail

    subject = f"sitetext: {record.name} {'failed' if is_failing else 'works again'}"
    body = [subject, *record.problem_lines, f"The log: {run.settings.log_file}"]
    try:
        send_mail(run.settings, subject, "\n\n".join(body))
    except MailError as error:
        run.log.problem(str(error))
        if error.was_sent:
            run.ledger.save(replace(record, alerted=is_failing))
        return Exit.TROUBLE
    run.ledger.save(replace(record, alerted=is_failing))
    return Exit.OK
