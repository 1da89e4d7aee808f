"""How the jobs and sites stand, what is running, and what is queued for the next run."""

import json
import time
from contextlib import closing

from flask import Blueprint, abort, current_app, flash, render_template, request
from flask.typing import ResponseReturnValue

from sitetext.base.charts import line_chart
from sitetext.base.database import Row
from sitetext.fetch.messages import FetchFailure
from sitetext.jobs.status import is_running, read_entries
from sitetext.panel.access import go_to
from sitetext.panel.masking import asked
from sitetext.panel.paging import fetch_part
from sitetext.panel.sources import (
    do_without_unreadable_files,
    ledger,
    ledger_for_writing,
    settings,
    sources,
    store,
)
from sitetext.settings.declared import STATUS
from sitetext.store.journal import last_journal, next_due
from sitetext.store.sites import last_result

RUNS_IN_A_CHART = 30

_FAILING = ", ".join(f"'{fault}'" for fault in FetchFailure if fault.is_failure)
# Sites have outcomes. Loaders and tasks have only their answers.
_FAILURES = f"""
    SELECT site, url, note FROM outcomes WHERE failed UNION ALL
    SELECT name, url, reason FROM visits CROSS JOIN answers ON visit = id
    WHERE name NOT IN (SELECT name FROM sites) AND fault IN ({_FAILING})
    AND url NOT LIKE '%/robots.txt'"""

routes = Blueprint("status", __name__)


def job_names() -> list[str]:
    names = ["text"] if settings().crawled_sites else []
    if "words" in current_app.blueprints:
        names.append("words")
    if "reports" in current_app.blueprints:
        from sitetext.loaders.settings import declared, load

        names += [f"loader {name}" for name in load.configured_names(settings())]
        names.append(declared.REPORT_JOB)
    return names + [f"task {task.name}" for task in settings().tasks]


@routes.get("/")
def overview() -> str:
    is_partial = do_without_unreadable_files()
    status_file, pages = settings().beside_output(STATUS), store()
    is_live, jobs = is_running(status_file), [ledger().record(name) for name in job_names()]
    sites = [
        (site, last_result(pages, site.name), last_journal(pages, site.name))
        for site in settings().crawled_sites
    ]
    return render_template(
        "status.html",
        is_partial=is_partial,
        now=time.time(),
        is_live=is_live,
        progress=_progress() if is_live else [],
        short_log=read_entries(status_file),
        bad_settings=sources().problems,
        jobs=[(job, json.loads(job.problems)) for job in jobs],
        sites=[(*row, next_due(pages, row[0].name)) for row in sites],
        queue=ledger().all("SELECT action, target FROM queue ORDER BY rowid"),
        failures=pages.value(f"SELECT count(*) FROM ({_FAILURES})"),
        charts=[chart for job in jobs for chart in _charts(job.name)],
    )


def _progress() -> list[Row]:
    """A site that has ended is in the short log, with its final figures."""
    labels = {site.name: site.label for site in settings().sites}
    visits = store().all("SELECT name, ended_at FROM visits WHERE ending IS NOT NULL")
    ended = {labels.get(name, name): ended_at for name, ended_at in visits}
    rows = ledger().all("SELECT name, pages, bytes, url, memory_mb, at FROM progress ORDER BY at")
    return [row[:-1] for row in rows if row[-1] > ended.get(row[0], 0)]


def _charts(job: str) -> list[str]:
    query = "SELECT ended_at, pages, bytes FROM runs WHERE job = ? ORDER BY id DESC LIMIT ?"
    runs = ledger().all(query, job, RUNS_IN_A_CHART)[::-1]
    labels = [time.strftime("%m-%d %H:%M", time.localtime(run[0])) for run in runs]
    lines = {"pages": [run[1] for run in runs], "KB": [run[2] / 1024 for run in runs]}
    return [
        line_chart(labels, {unit: values}, f"{job}: {unit} in each run")
        for unit, values in lines.items()
        if any(values)
    ]


@routes.post("/queue")
def enqueue() -> ResponseReturnValue:
    action, target = request.form["action"], asked("target")
    if not _is_possible(action, target):
        abort(400, "There is no such job or page.")
    with closing(ledger_for_writing()) as ledger:
        ledger.enqueue(action, target)
    flash("Queued for the next run.")
    return go_to(request.form.get("back", ""))


@routes.post("/cancel")
def cancel() -> ResponseReturnValue:
    with closing(ledger_for_writing()) as ledger:
        ledger.dequeue(request.form["action"], asked("target"))
    flash("Taken off the queue.")
    return go_to(request.form.get("back", ""))


def _is_possible(action: str, target: str) -> bool:
    if action == "run":
        return target in job_names()
    is_offered = action == "fetch" or (action == "index" and "words" in job_names())
    return is_offered and bool(store().one("SELECT 1 FROM outcomes WHERE url = ?", target))


@routes.get("/failures")
def failures() -> str:
    part = fetch_part(lambda *window: store().all(f"{_FAILURES} LIMIT ?, ?", *window), 100)
    return render_template("failures.html", part=part)
