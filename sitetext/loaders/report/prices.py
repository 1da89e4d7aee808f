"""Medians, cuts and days listed, as the charts and tables that report.html and the panel show."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from textwrap import shorten
from typing import NamedTuple

from sitetext.base.urls import readable
from sitetext.loaders.db import history
from sitetext.loaders.db.history import Median, Selection
from sitetext.loaders.report import series
from sitetext.loaders.report.index import currency_field
from sitetext.loaders.report.series import Day, Limit
from sitetext.loaders.settings.declared import CURRENCY, Loader
from sitetext.loaders.settings.load import read_loaders
from sitetext.loaders.values import from_json, short_values
from sitetext.settings.declared import Settings

CHART_CATEGORIES, CHART_CURRENCIES = 6, 4
TABLE_ROWS, MOST_CUTS = 30, 15
RECENT_DAYS = 30
ALL_CATEGORIES = "All categories"


class Link(NamedTuple):
    """A cell that leads to an item's page."""

    url: str
    text: str


class Table(NamedTuple):
    """A titled table, ready to be shown."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str | Link]]
    note: str = ""


class Section(NamedTuple):
    """Charts as SVG, and tables."""

    charts: list[str]
    tables: list[Table]


def label_of(category: str | None) -> str:
    return ALL_CATEGORIES if category is None else category or "(no category)"


def link_to(url: str, found: str) -> Link:
    """Named by the item's first texts, and by the end of its address that has its number."""
    values = short_values(from_json(found))
    texts = [str(v) for name, v in values.items() if name.lower() != CURRENCY and _is_words(v)]
    path, _, query = readable(url).split("/", 3)[3].partition("?")
    place = f"/{path}" if re.search(r"\d", path) or not query else f"/{path}?{query}"
    place = place if len(place) <= 30 else f"…{place[-29:]}"
    title = shorten(" ".join(texts[:2]), 50, placeholder="…")
    return Link(url, f"{title} ({place})" if title else place)


def _is_words(value: object) -> bool:
    return isinstance(value, str) and not re.fullmatch(r"\d{4}-\d\d-\d\d", value)


def price_section(
    settings: Settings,
    loader: str,
    category: str | None = None,
    first: Limit = None,
    last: Limit = None,
) -> Section:
    """Empty for a loader with no `price`. Figures in different currencies are never mixed."""
    own = next((one for one in read_loaders(settings)[0] if one.name == loader), None)
    days = series.daily_series(settings, loader, category, first, last) if own and own.price else []
    if not (own and days):
        return Section([], [])
    selection = series.selection_of(loader, category, first, last)
    latest = _medians_on(settings, selection, days[-1])
    month_ago = series.days_after(days[-1].date, -RECENT_DAYS)
    earlier = next(day for day in days if day.date >= month_ago and day.active is not None)
    recent = selection._replace(first=max(month_ago, days[0].date), last=days[-1].date)
    tables = [
        _medians(latest, days[-1], _medians_on(settings, selection, earlier), earlier),
        _days_listed(settings, selection),
        _cuts(settings, recent, own, days),
    ]
    return Section(_charts(settings, selection, days, latest), tables)


def _medians_on(settings: Settings, selection: Selection, day: Day) -> list[Median]:
    medians = history.medians_on(settings, selection.loader, day.date)
    if selection.category is not None:
        return [median for median in medians if median.category == selection.category]
    has_categories = any(median.category for median in medians)
    return [median for median in medians if has_categories or median.category is None]


def _charts(
    settings: Settings, selection: Selection, days: Sequence[Day], latest: Sequence[Median]
) -> list[str]:
    """One for each currency, with the categories that have the most prices in it."""
    charts = {}
    for currency in list(dict.fromkeys(median.currency for median in latest))[:CHART_CURRENCIES]:
        largest = [median.category for median in latest if median.currency == currency]
        lines = {}
        for category in [one for one in largest if one is not None][:CHART_CATEGORIES] or largest:
            medians = history.medians(settings, selection._replace(category=category))
            prices = {median.day: median.price for median in medians if median.currency == currency}
            lines[label_of(category)] = [prices.get(day.date) for day in days]
        title = f"Median price, {currency}" if currency else "Median price"
        charts[title] = lines
    sizes: Counter[str] = Counter()
    for median in latest:
        sizes[label_of(median.category)] += median.items
    drawn = {name for lines in charts.values() for name in lines}
    order = sorted(drawn, key=lambda name: (-sizes[name], name))
    return [series.chart(days, lines, title, False, order) for title, lines in charts.items()]


def _medians(latest: list[Median], day: Day, earlier: list[Median], earlier_day: Day) -> Table:
    currencies = [median.currency for median in latest]
    before = {median[1:3]: median.price for median in earlier if earlier_day != day}
    rows = [
        (
            label_of(median.category),
            _money(median.price, median.currency),
            _change(old, median.price) if (old := before.get(median[1:3])) else "",
            str(median.items),
        )
        for median in sorted(latest[:TABLE_ROWS], key=lambda one: currencies.index(one.currency))
    ]
    note = f"The change is since {earlier_day.label}." if before else ""
    header = ("Category", "Median", "Change", "Prices")
    return Table(f"Median price on {day.label}", header, rows, note if rows else "None is known.")


def _cuts(settings: Settings, selection: Selection, loader: Loader, days: Sequence[Day]) -> Table:
    labels = {day.date: day.label for day in days}
    cuts = history.largest_cuts(
        settings, selection, loader.price or "", currency_field(loader), MOST_CUTS
    )
    rows = [
        (
            link_to(url, found),
            label_of(category),
            labels.get(day, day),
            _money(old, currency),
            _money(new, currency),
            _change(old, new),
        )
        for day, url, category, currency, old, new, found in cuts
    ]
    since = labels.get(selection.first, selection.first)
    note = f"Since {since}. changes.csv has all of them." if rows else f"None since {since}."
    return Table("Largest cuts", ("Item", "Category", "Date", "Was", "Now", "Cut"), rows, note)


def _days_listed(settings: Settings, selection: Selection) -> Table:
    lengths: dict[str | None, list[Counter[int]]] = defaultdict(lambda: [Counter(), Counter()])
    for category, days, is_gone, count in history.days_listed(settings, selection):
        for name in {category, selection.category}:
            lengths[name][is_gone][days] += count
    if set(lengths) == {None, ""}:
        del lengths[""]
    largest = sorted(
        lengths, key=lambda name: (-sum(map(Counter.total, lengths[name])), name or "")
    )
    rows = [
        (label_of(name), str(gone.total()), _median(gone), str(active.total()), _median(active))
        for name in largest[:TABLE_ROWS]
        for active, gone in [lengths[name]]
    ]
    note = "Median days from first to last sighting: of items that have gone, and of active ones."
    return Table(
        "Days listed", ("Category", "Gone", "After days", "Active", "Days so far"), rows, note
    )


def _median(counts: Counter[int]) -> str:
    middle, seen = [], 0
    for value in sorted(counts):
        places = ((counts.total() - 1) // 2, counts.total() // 2)
        middle += [value for place in places if seen <= place < seen + counts[value]]
        seen += counts[value]
    return f"{sum(middle) / 2:g}" if middle else ""


def _money(price: float, currency: str) -> str:
    digits = f"{price:,.0f}" if price >= 10_000 else f"{price:,.2f}".removesuffix(".00")
    return f"{digits} {currency}".strip().replace(",", "\u202f").replace(" ", "\u00a0")


def _change(old: float, new: float) -> str:
    return f"{(new - old) / old:+.1%}".replace("-", "−") if new != old else "0%"
