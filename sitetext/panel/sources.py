"""What the panel's pages read from: the settings, and databases opened for one request."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol, TypeVar

from flask import abort, current_app, flash, g

from sitetext.base.database import Damaged, Database, OlderVersion
from sitetext.jobs.ledger import Ledger
from sitetext.settings.declared import LEDGER, STORE, Cleaning, Settings
from sitetext.store.db import Store
from sitetext.text.page import BlockDecision

Kind = TypeVar("Kind", bound=Database)


class Cleaner(Protocol):
    """What the panel uses of textclean.py, which a package may not import."""

    def explain(
        self, body: bytes, content_type: str, url: str, rules: Cleaning
    ) -> list[BlockDecision]: ...

    def polish(self, paragraphs: Iterable[str], rules: Cleaning) -> Iterator[str]: ...


@dataclass(frozen=True)
class Sources:
    """What the panel is started with: the config as it is now, and the cleaner."""

    settings: Settings
    problems: list[str]  # with the settings
    load_cleaner: Callable[[], Cleaner]  # most pages do without it


def sources() -> Sources:
    found: Sources = current_app.config["SOURCES"]
    return found


def settings() -> Settings:
    return sources().settings


def site_names() -> list[str]:
    """What the store knows of other sites is left over from an earlier config."""
    return [site.name for site in settings().crawled_sites]


def store() -> Store:
    return _reading(Store, STORE)


def ledger() -> Ledger:
    return _reading(Ledger, LEDGER)


def ledger_for_writing() -> Ledger:
    """Only a run makes, mends or upgrades the file."""
    path = settings().beside_output(LEDGER)
    if not path.exists():
        abort(409, "There has been no run yet. The first one starts every job.")
    ledger()  # raises unless the file is sound and in today's format
    return Ledger(path).open()


def do_without_unreadable_files() -> bool:
    """For the page that must show what it can: such a file gives a notice and counts as empty.

    True if there is one.
    """
    is_any = False
    for kind, suffix in ((Store, STORE), (Ledger, LEDGER)):
        try:
            _reading(kind, suffix)
        except sqlite3.DatabaseError as error:
            flash(notice_for(error), "plain" if isinstance(error, OlderVersion) else "problem")
            g.databases[suffix], is_any = _empty(kind, suffix), True
    return is_any


def notice_for(error: Exception) -> str:
    if isinstance(error, Damaged) and error.path.parent == settings().data_folder:
        return f"{error}. The next run starts it anew."
    return str(error)


def close_databases(_error: BaseException | None) -> None:
    for database in g.pop("databases", {}).values():
        database.close()


def _reading(kind: type[Kind], suffix: str) -> Kind:
    """Until the first run has made the file, an empty database stands in."""
    opened: dict[str, Kind] = g.setdefault("databases", {})
    if suffix not in opened:
        database = kind(settings().beside_output(suffix))
        try:
            if database.open_for_reading():
                opened[suffix] = database
        finally:
            if suffix not in opened:
                database.close()
    return opened.get(suffix) or opened.setdefault(suffix, _empty(kind, suffix))


def _empty(kind: type[Kind], suffix: str) -> Kind:
    database = kind(settings().beside_output(suffix))  # in memory, as it is never opened
    database.run_script(kind.SCHEMA)
    return database
