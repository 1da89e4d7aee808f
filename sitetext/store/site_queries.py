"""What the word index and the panel ask about the sites' latest results."""

from binascii import a2b_qp
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from sitetext.base.database import Database
from sitetext.base.digest import fingerprint
from sitetext.store.outcomes import (
    OUTCOME_COLUMNS,
    Fate,
    Note,
    PageKind,
    PageOutcome,
    Topic,
    outcome_of_row,
)
from sitetext.store.sites import rows_in_order
from sitetext.store.texts import load_text


class StoredText(NamedTuple):
    """A page whose paragraphs paragraphs_of() can give."""

    url: str
    version: str  # changes when they may have
    page: int
    parser_version: str
    fates: str


class Window(NamedTuple):
    """A part of a long answer."""

    offset: int
    limit: int


def stored_texts(store: Database, site: str) -> Iterator[StoredText]:
    """The site's pages in the order of the output, without those that max_kb left out."""
    columns = "url, (SELECT digest FROM pages WHERE id = page), page, rules, fates, bytes"
    for url, digest, page, version, fates, size in rows_in_order(store, "outcomes", columns, site):
        if digest and fates != Fate.NO_ROOM and (fates or size):
            yield StoredText(url, fingerprint(digest, version, fates), page, version, fates)


def paragraphs_of(store: Database, stored: StoredText) -> list[str] | None:
    """What the page adds to its site's text, as it is before STOP_WORDS and the other polish."""
    text = load_text(store, stored.page, stored.parser_version, with_links=False)
    if not text or len(stored.fates) != len(text.candidates):  # format 1 has no fates
        return text.paragraphs if text else None
    pairs = zip(text.candidates, stored.fates, strict=True)
    return [each.text for each, fate in pairs if fate == Fate.WRITTEN]


def kinds(store: Database, site: str) -> list[tuple[PageKind, int, int]]:
    """The site's pages by kind: how many, and their bytes of output."""
    query = "SELECT kind, count(*), sum(bytes) FROM outcomes WHERE site = ? GROUP BY kind"
    found = {kind: (pages, size) for kind, pages, size in store.all(query, site)}
    return [(kind, *found[kind]) for kind in PageKind if kind in found]


def pages(store: Database, site: str, kind: PageKind | None, window: Window) -> list[PageOutcome]:
    query = f"SELECT {OUTCOME_COLUMNS} FROM outcomes WHERE site = ? AND kind = coalesce(?, kind)"
    rows = store.all(f"{query} ORDER BY position LIMIT ?, ?", site, kind, *window)
    return list(map(outcome_of_row, rows))


def outcomes_at(store: Database, url: str, sites: Sequence[str]) -> list[tuple[str, PageOutcome]]:
    """Each with its site's name, in the order of `sites`."""
    query = f"SELECT site, {OUTCOME_COLUMNS} FROM outcomes WHERE url = ? ORDER BY bytes DESC"
    found = [(row[0], outcome_of_row(row[1:])) for row in store.all(query, url) if row[0] in sites]
    return sorted(found, key=lambda pair: sites.index(pair[0]))


def search_pages(
    store: Database, sites: Sequence[str], typed: str, window: Window
) -> list[PageOutcome]:
    """Those whose address or title has `typed`, in any letter case, escaped or not."""
    in_title, in_url = typed.casefold(), _unescaped(typed).casefold()
    found = (
        (site, position)
        for site in sites
        for position, url, title in rows_in_order(
            store, "outcomes", "position, url, headline", site
        )
        if in_title in title.casefold() or in_url in _unescaped(url).casefold()
    )
    query = f"SELECT {OUTCOME_COLUMNS} FROM outcomes WHERE site = ? AND position = ?"
    return [outcome_of_row(store.all(query, *key)[0]) for key in _part(found, window)]


def failures(store: Database, site: str, window: Window) -> list[PageOutcome]:
    """SiteResult.failed_pages has their number."""
    query = f"SELECT {OUTCOME_COLUMNS} FROM outcomes WHERE site = ? AND failed ORDER BY position"
    return list(map(outcome_of_row, store.all(f"{query} LIMIT ?, ?", site, *window)))


def notes(store: Database, site: str, topic: Topic, window: Window) -> list[Note]:
    query = "SELECT subject, count, example, reason FROM site_notes WHERE site = ? AND topic = ?"
    rows = store.all(f"{query} ORDER BY rowid LIMIT ?, ?", site, topic, *window)
    return [Note(topic, *row) for row in rows]


def note_counts(store: Database, site: str) -> dict[Topic, int]:
    query = "SELECT topic, count(*) FROM site_notes WHERE site = ? GROUP BY topic"
    return {Topic(topic): count for topic, count in store.all(query, site)}


def written(store: Database, site: str, url: str) -> list[str]:
    """The lines that a page has in the output."""
    row = store.one(
        "SELECT text FROM outcomes INDEXED BY outcomes_by_url"
        " JOIN site_texts USING (site, position) WHERE url = ? AND site = ?",
        *(url, site),
    )
    return row[0].split("\n") if row else []


def is_cut(store: Database, site: str) -> bool:
    """Whether max_kb left out some text that was read."""
    query = "SELECT 1 FROM outcomes WHERE site = ? AND (cut_at IS NOT NULL OR fates = ?)"
    return bool(store.one(query, site, Fate.NO_ROOM))


def search_text(store: Database, site: str, typed: str, window: Window) -> list[tuple[str, str]]:
    """The lines of the site's text that have `typed`, in any letter case, each with its URL."""
    wanted, may_have = typed.casefold(), _sieve(typed)
    found = (
        (line, position)
        for position, text in rows_in_order(
            store, "site_texts", "position, CAST(text AS BLOB)", site, 100
        )
        if may_have(text)
        for line in text.decode().split("\n")
        if wanted in line.casefold()
    )
    query = "SELECT url FROM outcomes WHERE site = ? AND position = ?"
    return [(line, store.value(query, site, position)) for line, position in _part(found, window)]


def _sieve(typed: str) -> Callable[[bytes], bool]:
    """Passes the UTF-8 that has `typed` in any case, and little else, at a quarter of the cost.

    Bytes that differ between a letter's two cases count as one.
    """
    table, runs = bytes(range(256)), [b""]
    for letter in typed:
        own, *others = (form.encode() for form in (letter, letter.lower(), letter.upper()))
        # Left out: a letter with three forms, and one whose cases differ in length, such as İ.
        if letter in "Σσς" or any(len(other) != len(own) for other in others):
            runs.append(b"")
            continue
        runs[-1] += own
        for other in others:
            for one, another in zip(own, other, strict=True):
                table = table.replace(bytes([table[one]]), bytes([table[another]]))
    wanted = max(runs, key=len).translate(table)
    return lambda text: wanted in text.translate(table)


def _unescaped(url: str) -> str:
    """Quoted-printable is the same code with another sign, and its decoder is far faster."""
    if "%" not in url:
        return url
    return a2b_qp(url.replace("=", "=3D").replace("%", "=").encode()).decode(errors="replace")


def _part(rows: Iterable[tuple[Any, Any]], window: Window) -> Iterator[tuple[Any, Any]]:
    return islice(rows, window.offset, window.offset + window.limit)
