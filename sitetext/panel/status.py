"""How the jobs and sites stand, what is running, what failed, and what waits for the next run."""

import time
from contextlib import closing
from typing import NamedTuple

from flask import Blueprint, abort, flash, render_template
from flask.typing import ResponseReturnValue

from sitetext.base.charts import line_chart
from sitetext.jobs.ledger import Action, Underway
from sitetext.jobs.status import is_running, read_entries
from sitetext.panel.access import go_back
from sitetext.panel.masking import asked
from sitetext.panel.paging import fetch_part
from sitetext.panel.sources import (
    do_without_unreadable_files,
    ledger,
    ledger_for_writing,
    settings,
    site_names,
    sources,
    store,
)
from sitetext.parts import job_names
from sitetext.settings.declared import STATUS
from sitetext.store import answers, site_queries
from sitetext.store.sites import last_result

RUNS_IN_A_CHART = 30
FAILURES_SHOWN = 100

routes = Blueprint("status", __name__)


class Failure(NamedTuple):
    """A page that failed in the latest run of a site, a loader or a task."""

    owner: str
    url: str
    reason: str


@routes.get("/")
def overview() -> str:
    is_partial = do_without_unreadable_files()
    status_file, pages = settings().beside_output(STATUS), store()
    is_live, jobs = (
        is_running(status_file),
        [ledger().record(name) for name in job_names(settings())],
    )
    ended = answers.ending_times(pages)
    sites = [
        (
            site,
            last_result(pages, site.name),
            ended.get(site.name),
            answers.next_due(pages, site.name),
        )
        for site in settings().crawled_sites
    ]
    return render_template(
        "status.html",
        is_partial=is_partial,
        now=time.time(),
        is_live=is_live,
        progress=_progress(ended) if is_live else [],
        short_log=read_entries(status_file),
        bad_settings=sources().problems,
        jobs=jobs,
        sites=sites,
        queue=ledger().queue(),
        failures=sum(row[1].failed_pages for row in sites if row[1]) + len(_job_failures()),
        charts=[chart for job in jobs for chart in _charts(job.name)],
    )


@routes.get("/failures")
def failures() -> str:
    return render_template("failures.html", part=fetch_part(_failures, FAILURES_SHOWN))


@routes.post("/queue")
def enqueue() -> ResponseReturnValue:
    """The panel itself never crawls."""
    action, target = asked("action"), asked("target")
    if not _is_possible(action, target):
        abort(400, "There is no such job or page.")
    with closing(ledger_for_writing()) as jobs_file:
        jobs_file.enqueue(action, target)
    flash("Queued for the next run.")
    return go_back()


@routes.post("/cancel")
def cancel() -> ResponseReturnValue:
    with closing(ledger_for_writing()) as jobs_file:
        jobs_file.dequeue(asked("action"), asked("target"))
    flash("Taken off the queue.")
    return go_back()


def _is_possible(action: str, target: str) -> bool:
    if action == Action.RUN:
        return target in job_names(settings())
    is_offered = action == Action.FETCH or (
        action == Action.INDEX and "words" in job_names(settings())
    )
    return is_offered and bool(site_queries.outcomes_at(store(), target, site_names()))


def _failures(offset: int, limit: int) -> list[Failure]:
    """Only of what is still in the config."""
    window = site_queries.Window(0, offset + limit)
    found = [
        Failure(site.label, outcome.url, outcome.note)
        for site in settings().crawled_sites
        for outcome in site_queries.failures(store(), site.name, window)
    ]
    return (found + _job_failures())[offset : offset + limit]


def _job_failures() -> list[Failure]:
    jobs = job_names(settings())
    return [Failure(job, *row) for job in jobs for row in answers.failed_requests(store(), job)]


def _progress(ended: dict[str, float]) -> list[Underway]:
    """A site that has ended is in the short log, with its final figures."""
    labels = {site.name: site.label for site in settings().sites}
    ended = {labels.get(name, name): ended_at for name, ended_at in ended.items()}
    return [row for row in ledger().progress() if row.at > ended.get(row.name, 0)]


def _charts(job: str) -> list[str]:
    """One run is no curve."""
    runs = ledger().recent_runs(job, RUNS_IN_A_CHART)
    labels = [time.strftime("%m-%d %H:%M", time.localtime(run[0])) for run in runs]
    lines: dict[str, list[float]]
    lines = {"pages": [run[1] for run in runs], "KB": [run[2] / 1024 for run in runs]}
    return [
        line_chart(labels, {unit: values}, f"{job}: {unit} in each run")
        for unit, values in lines.items()
        if any(values) and len(runs) > 1
    ]
