"""report.html: one page that needs no other file, and a few lines for the mail that carries it."""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from sitetext.base.database import Row
from sitetext.base.wording import count_of
from sitetext.loaders.db import history
from sitetext.loaders.db.history import RaisedAlert, Selection
from sitetext.loaders.db.schema import day_of
from sitetext.loaders.report import prices, series
from sitetext.loaders.report.prices import Link, Section, Table, label_of
from sitetext.loaders.report.series import Day, DayStatus, Surge
from sitetext.settings.declared import Settings

CHART_DAYS, TABLE_DAYS = 90, 14
MOST_SURGES, MOST_ALERTS = 20, 10
STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #222; background: #fff;
       max-width: 1180px; margin: 0 auto; padding: 16px; overflow-wrap: anywhere }
h1 { margin: 0; font-size: 24px }
h2 { margin: 32px 0 4px; padding-top: 16px; border-top: 1px solid #ccc }
h3 { margin: 20px 0 4px; font-size: 16px }
p { margin: 4px 0 }
.note { color: #595959 }
.warning { background: #fff1e6; border-left: 4px solid #d55e00; padding: 6px 10px; margin: 8px 0 }
.grid { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(300px, 100%), 1fr));
        gap: 8px 32px; align-items: start; margin-top: 16px }
table { border-collapse: collapse; width: 100%; max-width: 580px }
th, td { padding: 3px 6px; border-bottom: 1px solid #e4e4e4; text-align: right;
         font-variant-numeric: tabular-nums; overflow-wrap: normal }
th { border-bottom-color: #888 }
th:first-child, td:first-child { text-align: left; overflow-wrap: anywhere }
.grid > div { overflow-x: auto }
.chart { max-width: 580px }
.wide table { max-width: 860px }
.wide td + td { white-space: nowrap }
.wide td:first-child { min-width: 12em }
a { color: #0060a0 }
"""


@dataclass(frozen=True)
class Summary:
    """What the report says of one loader."""

    loader: str
    warning: str
    days: list[Day]
    categories: dict[str, dict[str, Row]]  # active, new and gone by day; the largest first
    surges: list[Surge]
    alerts: list[RaisedAlert]  # the latest first
    prices: Section

    @property
    def headline(self) -> str:
        if not self.days:
            return "No listing has been read yet."
        last = self.days[-1]
        return f"{last.label}: {last.active} active, {last.new} new, {last.gone} gone."

    def label(self, date: str) -> str:
        return next((day.label for day in self.days if day.date == date), date)


def summarise(settings: Settings, loader: str, warning: str) -> Summary:
    if not (read := list(history.days_read(settings, loader))[-CHART_DAYS:]):
        return Summary(loader, warning, [], {}, [], [], Section([], []))
    rows: dict[str, dict[str, Row]] = defaultdict(dict)
    for day, category, *counts in history.counts(settings, Selection(loader, first=read[0])):
        rows[category][day] = tuple(counts)
    sizes = {name: own.get(read[-1], (-1,))[0] for name, own in rows.items()}
    categories = {name: rows[name] for name in sorted(rows, key=lambda name: (-sizes[name], name))}
    new = {name: {day: row[1] for day, row in own.items()} for name, own in categories.items()}
    days = series.daily_series(settings, loader, first=read[0])
    return Summary(
        *(loader, warning, days, categories),
        surges=series.find_surges(days, new)[:MOST_SURGES],
        alerts=history.latest_alerts(settings, loader, MOST_ALERTS),
        prices=prices.price_section(settings, loader, first=read[0]),
    )


def report_text(summaries: Sequence[Summary], waiting: int) -> str:
    parts = []
    for summary in summaries:
        lines = [f"{summary.loader}. {summary.headline}", summary.warning]
        lines += [
            f"  {label_of(category)}: {new} new on {day}, where {usual:.1f} is usual"
            for day, category, new, usual in summary.surges
        ]
        parts.append("\n".join(filter(None, lines)))
    parts += [_waiting_line(waiting), "The tables and charts are in the attached report.html."]
    return "\n\n".join(filter(None, parts))


def report_html(summaries: Sequence[Summary], waiting: int) -> str:
    made = time.strftime("%Y-%m-%d %H:%M", time.localtime(time.time()))
    parts = [
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>Listings report</title><style>{STYLE}</style></head><body>",
        f"<h1>Listings report</h1>{_paragraph(f'Made on {made}.', 'note')}",
        _paragraph(_waiting_line(waiting), "warning"),
        *(part for summary in summaries for part in _section(summary)),
        "</body></html>\n",
    ]
    return "\n".join(filter(None, parts))


def _waiting_line(waiting: int) -> str:
    if not waiting:
        return ""
    return (
        f"pending.csv has {count_of(waiting, 'value')} to decide. Records that wait for a decision"
        " are not counted yet."
    )


def _section(summary: Summary) -> list[str]:
    parts = [f"<h2>{escape(summary.loader)}</h2>", _paragraph(summary.headline)]
    parts.append(_paragraph(summary.warning, "warning"))
    if summary.days:
        news = [_surges(summary), *([_alerts(summary)] if summary.alerts else [])]
        parts += [_tables(news), _charts(_count_charts(summary))]
        parts += [_tables([_by_category(summary), _by_day(summary)])]
        parts += [_charts(summary.prices.charts), _tables(summary.prices.tables[:2])]
        parts += [_tables(summary.prices.tables[2:])]
    return parts


def _surges(summary: Summary) -> Table:
    usual = f"its mean over up to {series.TRAILING_DAYS} days before"
    rows = [
        (label_of(category), summary.label(day), str(new), f"{mean:.1f}")
        for day, category, new, mean in summary.surges
    ]
    note = f"A category's new items, against {usual}."
    none = f"No category has many more new items than {usual}."
    header = ("Category", "Date", "New", "Usual")
    return Table("Well above the usual", header, rows, note if rows else none)


def _alerts(summary: Summary) -> Table:
    rows = [
        (prices.link_to(alert.url, alert.found), alert.name, summary.label(day_of(alert.at)))
        for alert in summary.alerts
    ]
    return Table("Latest alerts", ("Item", "Alert", "Date"), rows, "alerts.csv has all of them.")


def _count_charts(summary: Summary) -> list[str]:
    charts = series.count_charts(summary.days)
    if any(summary.categories):
        lines = {
            label_of(name): [
                None if day.status is DayStatus.MISSED else rows.get(day.date, (0,))[0]
                for day in summary.days
            ]
            for name, rows in list(summary.categories.items())[: prices.CHART_CATEGORIES]
        }
        charts.append(series.chart(summary.days, lines, "Active in the largest categories"))
    return charts


def _by_category(summary: Summary) -> Table:
    day = summary.days[-1]
    rows = [
        (label_of(name), *map(str, own[day.date]))
        for name, own in summary.categories.items()
        if day.date in own
    ]
    more = len(rows) - prices.TABLE_ROWS
    note = f"daily.csv has {more} more." if more > 0 else ""
    header = ("Category", "Active", "New", "Gone")
    return Table(f"Categories on {day.label}", header, rows[: prices.TABLE_ROWS], note)


def _by_day(summary: Summary) -> Table:
    rows = [
        (day.label, *("" if count is None else str(count) for count in day[2:5]))
        for day in summary.days[::-1][:TABLE_DAYS]
    ]
    return Table("Latest days", ("Date", "Active", "New", "Gone"), rows)


def _paragraph(text: str, kind: str = "") -> str:
    opening = f'<p class="{kind}">' if kind else "<p>"
    return f"{opening}{escape(text)}</p>" if text else ""


def _charts(charts: Sequence[str]) -> str:
    return _grid([f'<div class="chart">{svg}</div>' for svg in charts])


def _tables(tables: Sequence[Table]) -> str:
    return _grid(list(map(_table, tables)))


def _grid(boxes: Sequence[str]) -> str:
    return '<div class="grid">' + "\n".join(boxes) + "</div>" if boxes else ""


def _table(table: Table) -> str:
    lines = ["".join(f'<th scope="col">{escape(title)}</th>' for title in table.header)]
    lines += ["".join(f"<td>{_cell(cell)}</td>" for cell in row) for row in table.rows]
    body = "<table>" + "".join(f"<tr>{line}</tr>\n" for line in lines) + "</table>"
    opening = '<div class="wide">' if len(table.header) > 5 and table.rows else "<div>"
    top = f"<h3>{escape(table.title)}</h3>{_paragraph(table.note, 'note')}"
    return f"{opening}{top}{body if table.rows else ''}</div>"


def _cell(cell: str | Link) -> str:
    if isinstance(cell, str):
        return escape(cell)
    return f'<a href="{escape(cell.url)}" rel="noreferrer">{escape(cell.text)}</a>'
