"""How the jobs and sites stand, what is running, what failed, and the detailed log."""

import json
import time
from contextlib import suppress
from pathlib import Path

from flask import Blueprint, current_app, render_template, request

from sitetext.base.charts import line_chart
from sitetext.base.database import Row
from sitetext.fetch.messages import FetchFailure
from sitetext.jobs.status import is_running, read_entries
from sitetext.panel.masking import masked
from sitetext.panel.paging import fetched_part, part_of, window
from sitetext.panel.sources import ledger, settings, sources, store
from sitetext.settings.declared import STATUS
from sitetext.store.journal import last_journal, next_due
from sitetext.store.sites import last_result

RUNS_IN_A_CHART = 30
FAILURES_SHOWN, LINES_SHOWN = 100, 300
MOST_LOG_BYTES = 4 * 1024 * 1024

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
    status_file, pages = settings().beside_output(STATUS), store()
    is_live, jobs = is_running(status_file), [ledger().record(name) for name in job_names()]
    sites = [
        (site, last_result(pages, site.name), last_journal(pages, site.name))
        for site in settings().crawled_sites
    ]
    return render_template(
        "status.html",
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


@routes.get("/failures")
def failures() -> str:
    rows = store().all(f"{_FAILURES} LIMIT ?, ?", *window(FAILURES_SHOWN))
    labels = {site.name: site.label for site in settings().sites}
    rows = [(labels.get(name, name), url, reason) for name, url, reason in rows]
    return render_template("failures.html", part=fetched_part(rows, FAILURES_SHOWN))


@routes.get("/log")
def log() -> str:
    # Masked before the filter, which could otherwise spell a secret out letter by letter.
    text = masked(_end_of(settings().log_file))
    wanted = request.args.get("filter", "").strip()
    folded = wanted.casefold()
    lines = [line for line in reversed(text.splitlines()) if folded in line.casefold()]
    return render_template("log.html", wanted=wanted, part=part_of(lines, LINES_SHOWN))


def _end_of(path: Path) -> str:
    with suppress(FileNotFoundError), path.open("rb") as file:
        if file.seek(max(path.stat().st_size - MOST_LOG_BYTES, 0)):
            file.readline()
        return file.read().decode("utf-8", "replace")
    return ""
