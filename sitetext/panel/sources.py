"""What the panel's pages read from: the settings, and databases opened for one request."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from flask import abort, current_app, flash, g

from sitetext.base.database import Damaged, Database
from sitetext.jobs.ledger import Ledger
from sitetext.settings.declared import LEDGER, STORE, Cleaning, Settings
from sitetext.store.db import Store
from sitetext.text.page import BlockDecision

Explain = Callable[[bytes, str, str, Cleaning], list[BlockDecision]]
Kind = TypeVar("Kind", bound=Database)


@dataclass(frozen=True)
class Sources:
    settings: Settings
    problems: list[str]  # with the settings
    explain: Explain


def sources() -> Sources:
    found: Sources = current_app.config["SOURCES"]
    return found


def settings() -> Settings:
    return sources().settings


def store() -> Store:
    return _reading(Store, STORE)


def ledger() -> Ledger:
    return _reading(Ledger, LEDGER)


def ledger_for_writing() -> Ledger:
    path = settings().beside_output(LEDGER)
    if not path.exists():
        abort(409, "There has been no run yet. The first one starts every job.")
    return Ledger(path).open()


def close_databases(_error: BaseException | None) -> None:
    for database in g.pop("databases", {}).values():
        database.close()


def _reading(kind: type[Kind], suffix: str) -> Kind:
    """Only a run makes or mends its files. Until then, an empty database stands in."""
    opened: dict[str, Kind] = g.setdefault("databases", {})
    if suffix not in opened:
        path = settings().beside_output(suffix)
        database = kind(path)
        try:
            if database.open_for_reading():
                return opened.setdefault(suffix, database)
        except Damaged as damage:
            flash(f"{damage}. The next run starts it anew.", "problem")
        database.close()
        opened[suffix] = kind(path)
        opened[suffix].run_script(kind.SCHEMA)
    return opened[suffix]
