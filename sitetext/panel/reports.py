"""A loader's daily counts and prices, from the same series as report.html."""

import io
from datetime import date
from typing import NamedTuple

from flask import Blueprint, Response, abort, render_template

from sitetext.base.spreadsheet import write_rows
from sitetext.loaders.report import prices, series
from sitetext.panel.masking import asked, asked_date
from sitetext.panel.paging import part_of
from sitetext.panel.sources import settings

DAYS_SHOWN = 62
# In the form, "" is all categories; the mark tells that from the category of records with none.
CATEGORY_MARK = ":"

routes = Blueprint("reports", __name__, url_prefix="/reports")


class Choice(NamedTuple):
    """What a report is about. None is every category, or no limit."""

    loader: str
    category: str | None
    first: date | None
    last: date | None


@routes.get("")
def report() -> str:
    choice = _choice()
    days = series.daily_series(settings(), *choice)
    return render_template(
        "reports.html",
        choice=choice,
        mark=CATEGORY_MARK,
        loaders=series.loader_names(settings()),
        categories=series.categories(settings(), choice.loader),
        charts=series.count_charts(days),
        prices=prices.price_section(settings(), *choice),
        part=part_of(days[::-1], DAYS_SHOWN),
    )


@routes.get("/daily.csv")
def download() -> Response:
    file = io.StringIO()
    write_rows(file, series.CSV_HEADER, series.csv_rows(settings(), *_choice()))
    headers = {"Content-Disposition": "attachment; filename=daily.csv"}
    return Response(file.getvalue(), mimetype="text/csv", headers=headers)


def _choice() -> Choice:
    loaders = series.loader_names(settings())
    loader = asked("loader") or next(iter(loaders), "")
    if loaders and loader not in loaders:
        abort(404, f"There is no loader called {loader}.")
    category = asked("category").removeprefix(CATEGORY_MARK) if asked("category") else None
    if category is not None and category not in series.categories(settings(), loader):
        abort(404, f"The loader {loader} has no category {category}.")
    first, last = asked_date("first"), asked_date("last")
    if first and last and first > last:
        abort(400, f"The first date, {first}, is after the last, {last}.")
    return Choice(loader, category, first, last)
