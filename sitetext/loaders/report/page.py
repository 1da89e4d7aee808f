"""report.html: one page that needs no other file, and a few lines for the mail that carries it."""

import math
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape

from sitetext.base.charts import line_chart
from sitetext.base.wording import count_of
from sitetext.loaders.db import history
from sitetext.loaders.report import series
from sitetext.loaders.report.series import TRAILING_DAYS, DailyRow, Surge
from sitetext.settings.declared import Settings

CHART_DAYS, TABLE_DAYS = 90, 14
CHART_CATEGORIES, TABLE_CATEGORIES, MOST_SURGES = 6, 30, 20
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
"""


@dataclass(frozen=True)
class Summary:
    """What the report says of one loader."""

    loader: str
    warning: str
    totals: list[DailyRow]  # a row a day, oldest first
    categories: dict[str, dict[str, DailyRow]]  # by name and day; the largest first
    surges: list[Surge]
    charts: list[str]

    @property
    def headline(self) -> str:
        if not self.totals:
            return "No listing has been read yet."
        last = self.totals[-1]
        return f"{last.date}: {last.active} active, {last.new} new, {last.gone} gone."


def summarise(settings: Settings, loader: str, warning: str) -> Summary:
    days = history.days_read(settings, loader)[-CHART_DAYS:]
    if not days:
        return Summary(loader, warning, [], {}, [], [])
    rows: dict[str, dict[str, DailyRow]] = defaultdict(dict)
    for row in history.counts_since(settings, loader, days[0]):
        rows[row[2]][row[0]] = DailyRow(*row)
    sizes = {name: own[days[-1]].active if days[-1] in own else -1 for name, own in rows.items()}
    categories = {name: rows[name] for name in sorted(rows, key=lambda name: (-sizes[name], name))}
    new = {name: {day: row.new for day, row in own.items()} for name, own in categories.items()}
    totals = series.daily_rows(settings, loader, first=days[0])
    charts = series.count_charts(settings, totals)
    return Summary(loader, warning, totals, categories, series.find_surges(days, new), charts)


def report_text(summaries: Sequence[Summary], waiting: int) -> str:
    parts = []
    for summary in summaries:
        lines = [f"{summary.loader}. {summary.headline}", summary.warning]
        lines += [
            f"  {_label(category)}: {new} new on {day}, where {usual:.1f} is usual"
            for day, category, new, usual in summary.surges[:MOST_SURGES]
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
    if summary.totals:
        parts += ["<h3>Well above the usual</h3>", _surges(summary)]
        parts += [
            '<div class="grid">',
            *(f"<div>{svg}</div>" for svg in _charts(summary)),
            "</div>",
        ]
        parts += ['<div class="grid">', _by_category(summary), _by_day(summary), "</div>"]
    return parts


def _surges(summary: Summary) -> str:
    usual = f"its mean over up to {TRAILING_DAYS} days before"
    if not summary.surges:
        return _paragraph(f"No category has many more new items than {usual}.", "note")
    rows = (
        (_label(category), day, new, f"{mean:.1f}")
        for day, category, new, mean in summary.surges[:MOST_SURGES]
    )
    note = _paragraph(f"A category's new items, against {usual}.", "note")
    return note + _table(("Category", "Date", "New", "Usual"), rows)


def _charts(summary: Summary) -> list[str]:
    days, read = series.calendar(summary.totals), {row.date for row in summary.totals}
    lines = {
        _label(name): [getattr(rows.get(d), "active", 0) if d in read else math.nan for d in days]
        for name, rows in list(summary.categories.items())[:CHART_CATEGORIES]
    }
    largest = line_chart(days, lines, "Active in the largest categories")
    return [*summary.charts, largest] if any(summary.categories) else summary.charts


def _by_category(summary: Summary) -> str:
    day = summary.totals[-1].date
    rows = [(_label(name), *own[day][3:]) for name, own in summary.categories.items() if day in own]
    table = _table(("Category", "Active", "New", "Gone"), rows[:TABLE_CATEGORIES])
    if len(rows) > TABLE_CATEGORIES:
        table += _paragraph(f"daily.csv has {len(rows) - TABLE_CATEGORIES} more.", "note")
    return f"<div><h3>Categories on {day}</h3>{table}</div>"


def _by_day(summary: Summary) -> str:
    rows = ((row.date, *row[3:]) for row in summary.totals[::-1][:TABLE_DAYS])
    return f"<div><h3>Latest days</h3>{_table(('Date', 'Active', 'New', 'Gone'), rows)}</div>"


def _label(category: str) -> str:
    return category or "(no category)"


def _paragraph(text: str, kind: str = "") -> str:
    opening = f'<p class="{kind}">' if kind else "<p>"
    return f"{opening}{escape(text)}</p>" if text else ""


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = ["".join(f'<th scope="col">{title}</th>' for title in header)]
    lines += ["".join(f"<td>{escape(str(cell))}</td>" for cell in row) for row in rows]
    return "<table>" + "".join(f"<tr>{line}</tr>\n" for line in lines) + "</table>"
