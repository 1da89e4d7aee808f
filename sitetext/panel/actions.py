"""Queues work for the next run. The panel itself never crawls."""

from contextlib import closing

from flask import Blueprint, abort, flash, redirect, request
from flask.typing import ResponseReturnValue

from sitetext.panel.access import own_address
from sitetext.panel.sources import ledger_for_writing, store
from sitetext.panel.status import job_names

routes = Blueprint("actions", __name__)


@routes.post("/queue")
def enqueue() -> ResponseReturnValue:
    action, target = request.form["action"], request.form["target"]
    if not _is_possible(action, target):
        abort(400, "There is no such job or page.")
    with closing(ledger_for_writing()) as ledger:
        ledger.enqueue(action, target)
    flash("Queued for the next run.")
    return redirect(own_address(request.form.get("back", "")), 303)


@routes.post("/cancel")
def cancel() -> ResponseReturnValue:
    with closing(ledger_for_writing()) as ledger:
        ledger.dequeue(request.form["action"], request.form["target"])
    flash("Taken off the queue.")
    return redirect(own_address(request.form.get("back", "")), 303)


def _is_possible(action: str, target: str) -> bool:
    if action == "run":
        return target in job_names()
    is_offered = action == "fetch" or (action == "index" and "words" in job_names())
    return is_offered and bool(store().one("SELECT 1 FROM outcomes WHERE url = ?", target))
