"""A loader's daily counts, as a chart, a table and a CSV file."""

import io
from dataclasses import astuple, dataclass
from datetime import date

from flask import Blueprint, Response, abort, render_template, request

from sitetext.base.spreadsheet import write_rows
from sitetext.loaders.report import series as history
from sitetext.panel.paging import part_of
from sitetext.panel.sources import settings

DAYS_SHOWN = 100
# In the form, "" is all categories; the mark tells that from the category of records with none.
CATEGORY_MARK = ":"

routes = Blueprint("reports", __name__, url_prefix="/reports")


@dataclass(frozen=True)
class Choice:
    loader: str
    category: str | None
    first: date | None
    last: date | None

    def days(self) -> list[history.Day]:
        return history.daily_series(settings(), self.loader, self.category, self.first, self.last)


@routes.get("")
def report() -> str:
    choice = _choice()
    rows = choice.days()
    return render_template(
        "reports.html",
        choice=choice,
        mark=CATEGORY_MARK,
        loaders=history.loader_names(settings()),
        categories=history.categories(settings(), choice.loader),
        charts=history.count_charts(rows),
        part=part_of(rows[::-1], DAYS_SHOWN),
    )


@routes.get("/daily.csv")
def download() -> Response:
    file = io.StringIO()
    write_rows(file, history.CSV_HEADER, history.csv_rows(settings(), *astuple(_choice())))
    headers = {"Content-Disposition": "attachment; filename=daily.csv"}
    return Response(file.getvalue(), mimetype="text/csv", headers=headers)


def _choice() -> Choice:
    loader = request.args.get("loader") or next(iter(history.loader_names(settings())), "")
    marked = request.args.get("category", "")
    category = marked.removeprefix(CATEGORY_MARK)
    # After a change of loader, the form still names a category of the one before.
    is_known = bool(marked) and category in history.categories(settings(), loader)
    return Choice(loader, category if is_known else None, _date("first"), _date("last"))


def _date(name: str) -> date | None:
    typed = request.args.get(name, "").strip()
    try:
        return date.fromisoformat(typed) if typed else None
    except ValueError:
        abort(400, f"{typed} is not a date such as 2027-01-31.")
