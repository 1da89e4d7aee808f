"""What each site gave in its latest reading: for the word index, the panel and the next run."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass
from typing import NamedTuple

from sitetext.store.db import Store

BATCH = 500


class PageOutcome(NamedTuple):
    """How one page ended. Both logs and the panel are written from these."""

    url: str
    page: int | None
    parser_version: str
    bytes: int
    failed: bool
    note: str
    repeats: str  # the text_key of each paragraph that another page had given
    cut_at: int | None  # that of the first one that did not fit into max_kb


@dataclass(frozen=True)
class SiteResult:
    settings: str  # a fingerprint of those that shape the text
    pages: int
    bytes: int
    memory_mb: int
    failed: bool
    summary: str


@dataclass(frozen=True)
class StoredText:
    """A page's cleaned text, to be loaded with Store.text(page, rules)."""

    url: str
    version: str  # changes with the page's content and with the rules
    page: int
    parser_version: str


def save_result(
    store: Store, site: str, result: SiteResult, outcomes: Iterable[Sequence[object]]
) -> None:
    with store.transaction():
        query = "INSERT OR REPLACE INTO sites VALUES (?, ?, ?, ?, ?, ?, ?)"
        store.run(query, site, *astuple(result))
        store.run("DELETE FROM outcomes WHERE site = ?", site)
        rows = ((site, position, *outcome) for position, outcome in enumerate(outcomes))
        store.run_many("INSERT INTO outcomes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)


def last_result(store: Store, site: str) -> SiteResult | None:
    query = "SELECT settings, pages, bytes, memory_mb, failed, summary FROM sites WHERE name = ?"
    row = store.one(query, site)
    return SiteResult(*row) if row else None


def stored_texts(store: Store, site: str) -> Iterator[StoredText]:
    """The site's pages in the order of the walk."""
    position = -1
    while rows := store.all(
        "SELECT position, outcomes.url, digest || rules, page, rules FROM outcomes"
        " JOIN pages ON pages.id = page WHERE site = ? AND position > ? ORDER BY position LIMIT ?",
        *(site, position, BATCH),
    ):
        position = rows[-1][0]
        yield from (StoredText(*row[1:]) for row in rows)
