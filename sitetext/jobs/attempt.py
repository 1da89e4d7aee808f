"""Starts the jobs that are due, keeps one's failure from the rest, and records how each ended."""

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
from sitetext.jobs.ledger import State
from sitetext.jobs.log import memory_mb
from sitetext.settings.source import describe_error
from sitetext.store.journal import Journals


def run_job(run: Run, job: Job) -> Exit:
    record, now = run.ledger.record(job.name), time.time()
    forced = job.name in run.ledger.queued("run")
    if not (forced or run.settings.offline):
        if schedule.ended_in_this_run(job, record, now):
            run.log.short(f"{job.name}: ended before this run was interrupted ({record.outcome})")
            for problem in json.loads(record.problems):
                run.log.problem(problem)
            return exit_code(job, record.outcome)
        if schedule.is_resting(job, record, now):
            run.log.short(_resting_line(record), failed=True)
            return Exit.TROUBLE
        if not schedule.is_due(job, record, now):
            run.log.short(f"{job.name}: not due yet")
            return Exit.OK
    record = replace(record, attempt=record.attempt or now, started_at=now, in_open_run=False)
    if run.settings.offline:  # a trial of new rules: it must not move a schedule or end a pause
        return exit_code(job, _contained(run, job, record, forced=False).outcome)
    run.ledger.save(record)
    report = _contained(run, job, record, forced)
    record = _ended(job, record, report, run.log.problems)
    with run.ledger.transaction():
        run.ledger.save(record)
        if forced:  # one that was queued meanwhile is for the next start
            run.ledger.dequeue("run", job.name)
        run.ledger.clear_progress()
        if not report.idle:
            run.ledger.add_to_history(record)
    if record.failures >= schedule.FAILURES_BEFORE_REST:
        run.log.short(_resting_line(record), failed=True)
    return max(exit_code(job, report.outcome), _alert(run, record))


def _contained(run: Run, job: Job, record: JobRecord, forced: bool) -> Report:
    settings, attempt = run.settings, record.attempt or 0
    context = Context(
        **vars(run),
        attempt=attempt,
        forced=forced,
        state=State(run.ledger, job.name),
        journals=Journals(
            run.store, run.clock, settings.keep_pages_days, settings.offline, attempt, forced
        ),
        progress=Progress(run.clock, run.ledger, run.log),
    )
    try:
        return job.run(context)
    except (Exception, SystemExit) as error:
        if isinstance(error, Damaged) and error.path in (run.store.path, run.ledger.path):
            raise
        run.log.trace(error)
        line = f"{job.name} failed: {explain(error, run)}"
        run.log.announce(line, failed=True)
        run.log.hold(line)
        return Report(Outcome.FAILED)


def explain(error: BaseException, run: Run) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename or run.settings.data_folder}: {cause_of(error)}"
    if isinstance(error, sqlite3.OperationalError | Damaged | schedule.JobError):
        return str(error)
    return describe_error(error, run.settings.config_file)


def _ended(job: Job, record: JobRecord, report: Report, problems: list[str]) -> JobRecord:
    now = time.time()
    earlier = record.failures if record.settings == job.settings else 0
    failures = earlier + 1 if report.outcome is Outcome.FAILED else 0
    wait = job.every_hours * HOUR if report.outcome is Outcome.OK else 0
    if failures >= schedule.FAILURES_BEFORE_REST:
        wait = schedule.REST_SECONDS
    return replace(
        record,
        attempt=None,
        ended_at=now,
        outcome=report.outcome,
        failures=failures,
        settings=job.settings,
        in_open_run=True,
        problems=json.dumps(problems),
        next_at=report.next_at or now + wait,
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
    body = [subject, *json.loads(record.problems), f"The log: {run.settings.log_file}"]
    try:
        send_mail(run.settings, subject, "\n\n".join(body))
    except MailError as error:
        run.log.problem(str(error))
        return Exit.TROUBLE
    run.ledger.save(replace(record, alerted=is_failing))
    return Exit.OK
