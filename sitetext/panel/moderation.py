"""Lets a moderator settle the values that the catalogues lack."""

from typing import Any, NamedTuple

from flask import Blueprint, Response, abort, flash, jsonify, redirect, render_template, request
from flask.typing import ResponseReturnValue

from sitetext.loaders.match import moderation
from sitetext.loaders.match.decisions import REJECT, Decision, Key, value_key
from sitetext.loaders.settings.load import read_loaders
from sitetext.panel.access import go_back
from sitetext.panel.masking import address, asked, masked, sealed
from sitetext.panel.paging import part_of
from sitetext.panel.sources import settings

VALUES_SHOWN, DECISIONS_SHOWN, CHOICES_SHOWN = 20, 50, 100
BETWEEN_PARENTS = " / "

routes = Blueprint("moderation", __name__, url_prefix="/moderation")


class Value(NamedTuple):
    """The value that a form is about."""

    loader: str
    field: str
    parent: str
    found: str


@routes.get("")
def pending() -> str:
    """What waits under the value that was just decided comes first, to be done in one go."""
    values, under = _once_each(moderation.pending_values(settings())), asked("under")
    is_child = [bool(under) and _top_of(value.parent) == under for value in values]
    children = [value for value, is_one in zip(values, is_child, strict=True) if is_one]
    others = [value for value, is_one in zip(values, is_child, strict=True) if not is_one]
    part = part_of(others, VALUES_SHOWN)
    children.sort(key=lambda value: -value.parent.count(BETWEEN_PARENTS))
    children = children[:VALUES_SHOWN]
    return render_template(
        "moderation.html",
        total=len(values),
        part=part,
        children=len(children),
        values=moderation.with_suggestions(settings(), [*children, *part.rows]),
        at=max(min(request.args.get("at", 0, int), len(part.rows) - 1), 0),
        latest=next(iter(moderation.decisions(settings())), None),
    )


@routes.get("/decided")
def decided() -> str:
    wanted = asked("filter").strip()
    rows = [
        decision
        for decision in moderation.decisions(settings())
        if wanted.casefold() in f"{decision.found}\n{decision.match}".casefold()
    ]
    return render_template("decided.html", wanted=wanted, part=part_of(rows, DECISIONS_SHOWN))


@routes.get("/choices")
def choices() -> Response:
    """Asked as the moderator types: a catalogue may have thousands of values."""
    place, typed = _value()[:3], asked("search").strip()
    loaders, problems = read_loaders(settings())
    if asked("loader") not in (loader.name for loader in loaders):
        abort(409, "; ".join(problems) or "The config no longer has that loader.")
    if typed:
        found = moderation.search(settings(), *place, typed, CHOICES_SHOWN)
    else:
        found = moderation.choices(settings(), *place)[:CHOICES_SHOWN]
    return jsonify([(masked(value), sealed(value)) for value in found])


@routes.post("/decide")
def decide() -> ResponseReturnValue:
    typed = asked("search").strip()
    if "add" in request.form:
        names = (*Value._fields, "shown", "for_all", "under", "at", "part")
        form = {name: asked(name) for name in names}
        return redirect(address(".new_value", **form, value=typed), 303)
    match = REJECT if "reject" in request.form or typed == REJECT else asked("match") or typed
    try:
        if not match:
            raise ValueError("choose a value from the list")
        return _go_on(moderation.decide(settings(), *_value(), match, **_terms()))
    except ValueError as cause:
        flash(masked(f"Not saved: {cause}."), "problem")
        return _go_on(None)


@routes.route("/add", methods=["GET", "POST"])
def new_value() -> ResponseReturnValue:
    """A page of its own, so that a slip of a key never changes the catalogue."""
    value, problem = _value(), ""
    if not value.found:
        abort(404, "Choose a waiting value first.")
    spelling = asked("value").strip() or value.found
    if request.method == "POST":
        try:
            decision = moderation.add_to_catalog(settings(), *value, asked("value"), **_terms())
        except ValueError as cause:
            problem = f"Not added: {cause}."
        else:
            flash(masked(f"{decision.match} is added to the catalogue."))
            return _go_on(decision)
    page = render_template(
        "new_value.html",
        value=value,
        spelling=spelling,
        problem=problem,
        similar=moderation.search(settings(), *value[:3], spelling, 5),
        carried={name: asked(name) for name in ("shown", "for_all", "under", "at", "part")},
    )
    return page, 409 if problem else 200


@routes.post("/undo")
def undo() -> ResponseReturnValue:
    value = _value()
    try:
        undone = moderation.undo(settings(), *value, shown=asked("shown") or None)
    except ValueError as cause:
        flash(masked(f"Not undone: {cause}."), "problem")
    else:
        names = ", ".join(dict.fromkeys(decision.found for decision in undone[:10]))
        flash(masked(f"Undone: {names}." if undone else f"{value.found} has no decision."))
    return go_back()


def _once_each(values: list[moderation.Pending]) -> list[moderation.Pending]:
    """A value that waits in several loaders is shown for the first of them."""
    shared: dict[Key, moderation.Pending] = {}
    return [
        value
        for value in values
        if not value.also_in or shared.setdefault(value_key("", *value[1:4]), value) is value
    ]


def _value() -> Value:
    return Value(*map(asked, Value._fields))


def _terms() -> dict[str, Any]:
    return {"for_all": bool(asked("for_all")), "shown": asked("shown")}


def _top_of(path: str) -> str:
    return path.partition(BETWEEN_PARENTS)[0]


def _go_on(decision: Decision | None) -> ResponseReturnValue:
    """The next value moves up into this one's place, and gets the focus."""
    under = asked("under")
    if decision and decision.match != REJECT:
        under = _top_of(decision.parent or decision.match)
    return redirect(address(".pending", page=asked("part"), at=asked("at"), under=under), 303)
