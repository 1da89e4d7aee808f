"""Tries a loader's alerts on its records, and words the mail about them."""

import json
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from copy import deepcopy

from sitetext.base.urls import readable
from sitetext.base.wording import count_of
from sitetext.loaders.db import index
from sitetext.loaders.db.history import RaisedAlert
from sitetext.loaders.db.items import Item
from sitetext.loaders.db.schema import Records
from sitetext.loaders.settings.declared import ALERTS, Alert, Loader
from sitetext.loaders.values import Found, from_json, short_values, to_json
from sitetext.settings.source import describe_error

MOST_MAILED = 200  # of one alert


class Alerts:
    """An alert is raised when it turns true for a record that is new or has changed."""

    def __init__(self, loader: Loader, records: Records, has_email: bool) -> None:
        self.raised = 0
        self._loader, self._records, self._has_email = loader, records, has_email
        self._first_pass_at = records.state(loader.name).first_pass_at or 0
        self._failures: Counter[str] = Counter()
        self._examples: dict[str, str] = {}

    def check(self, item: Item, record: Found | None, is_reclassed: bool) -> str:
        """Gives the alerts that hold now, as JSON. With no record, they stay as they were."""
        if not (record and self._loader.alerts):
            return item.alerts or "[]"
        held, holding = json.loads(item.alerts or "[]"), []
        is_news = is_reclassed or item.is_edited
        is_stock = item.alerts is None and item.first_seen <= self._first_pass_at
        for alert in self._loader.alerts:
            holds = self._holds(alert, record, is_news)
            if holds or (holds is None and alert.name in held):
                holding.append(alert.name)
            if holds and is_news and alert.name not in held:
                self.raised += 1
                to_mail = self._has_email and not is_stock
                index.add_alert(self._records, item.id, time.time(), alert.name, to_mail)
        return to_json(holding)

    def problems(self) -> list[str]:
        return [
            f"alert {name!r} failed on {count_of(count, 'record')}, such as {self._examples[name]}"
            for name, count in self._failures.items()
        ]

    def _holds(self, alert: Alert, record: Found, is_news: bool) -> bool | None:
        try:
            return bool(alert.when(deepcopy(record)))
        except (Exception, SystemExit) as error:
            if is_news:  # else it would be told again with every decision
                cause = describe_error(error, self._loader.config_file)
                self._failures[alert.name] += 1
                self._examples.setdefault(alert.name, f"{readable(str(record['url']))}: {cause}")
            return None


def alert_mail(alerts: Sequence[RaisedAlert]) -> tuple[str, str]:
    """Its subject and text."""
    groups = defaultdict(list)
    for alert in alerts:
        groups[alert.name, alert.loader].append(alert)
    parts = []
    for (name, loader), own in groups.items():
        parts += [f"{name} ({loader}):", *map(_described, own[:MOST_MAILED])]
        if more := len(own[MOST_MAILED:]):
            parts.append(f"{ALERTS} has {more} more.")
    names = ", ".join(dict.fromkeys(name for name, _ in groups))
    return f"sitetext: {count_of(len(alerts), 'alert')}: {names}", "\n\n".join(parts)


def _described(alert: RaisedAlert) -> str:
    values = short_values(from_json(alert.found))
    return "\n".join([", ".join(f"{name}: {value}" for name, value in values.items()), alert.url])
