"""Lets a moderator settle the values that the catalogues lack."""

from anyascii import anyascii
from flask import Blueprint, Response, flash, jsonify, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from sitetext.loaders.match import moderation
from sitetext.loaders.match.decisions import REJECT, read_decisions
from sitetext.panel.access import go_to
from sitetext.panel.paging import part_of
from sitetext.panel.sources import settings

VALUES_SHOWN, DECISIONS_SHOWN = 20, 50

routes = Blueprint("moderation", __name__, url_prefix="/moderation")


@routes.get("")
def pending() -> str:
    made = read_decisions(settings())
    values = moderation.pending_values(settings(), made)
    part = part_of(values, VALUES_SHOWN)
    return render_template(
        "moderation.html",
        total=len(values),
        part=part,
        focused=min(request.args.get("at", 0, int), len(part.rows) - 1),
        latest=made.rows[-1] if made.rows else None,
    )


@routes.get("/decided")
def decided() -> str:
    wanted = request.args.get("filter", "").strip()
    rows = [
        decision
        for decision in moderation.decisions(settings())
        if wanted.casefold() in f"{decision.found}\n{decision.match}".casefold()
    ]
    return render_template("decided.html", wanted=wanted, part=part_of(rows, DECISIONS_SHOWN))


@routes.get("/choices")
def choices() -> Response:
    """Fetched when a value gets the focus: a list may have thousands of entries."""
    place = (request.args[name] for name in ("loader", "field", "parent"))
    return jsonify([(value, anyascii(value)) for value in moderation.choices(settings(), *place)])


@routes.post("/decide")
def decide() -> ResponseReturnValue:
    form = request.form
    match = REJECT if "reject" in form else form.get("match") or form.get("search", "")
    try:
        moderation.decide(settings(), *_value(), match)
    except ValueError as cause:
        flash(f"Not saved: {cause if match else 'choose a value from the list'}.", "problem")
    # The next value moves up into this one's place, and gets the focus.
    return redirect(url_for(".pending", page=form.get("page"), at=form.get("at")), 303)


@routes.post("/undo")
def undo() -> ResponseReturnValue:
    moderation.undo(settings(), *_value())
    flash(f"The decision on {request.form['found']} is undone.")
    return go_to(request.form.get("back", ""))


def _value() -> tuple[str, str, str, str]:
    form = request.form
    return form["loader"], form["field"], form["parent"], form["found"]
