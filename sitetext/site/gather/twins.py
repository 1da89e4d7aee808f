"""Which addresses are likely to be other spellings of pages that were read.

It is a guess, and so only gives such an address a shape of its own, which new text can prove wrong.
"""

import sqlite3

from sitetext.site.gather.address import Address
from sitetext.site.gather.patterns import INDEX_FILE, PAGING_KEYS

TABLES = """
CREATE TABLE twins (name TEXT PRIMARY KEY) WITHOUT ROWID;  -- of the pages that were read
CREATE TABLE idle_keys (  -- parameters that rel=canonical has left out
    script TEXT, key TEXT, PRIMARY KEY (script, key)
) WITHOUT ROWID;
"""
_FIRST_PAGES = frozenset(f"{key}={first}" for key in PAGING_KEYS for first in ("0", "1"))


class Twins:
    """Learns from rel=canonical which parameters make no difference."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def has(self, link: Address) -> bool:
        query = "SELECT 1 FROM twins WHERE name = ?"
        return bool(self._db.execute(query, (self._name(link),)).fetchone())

    def note_read(self, address: Address, canonical: Address | None) -> None:
        names = [self._name(address)]
        if canonical:
            if holds(address, canonical):
                idle = address.query.keys() - canonical.query.keys() - PAGING_KEYS
                rows = [(_script(address), key) for key in idle]
                self._db.executemany("REPLACE INTO idle_keys (script, key) VALUES (?, ?)", rows)
            names.append(self._name(canonical))
        self._db.executemany("INSERT OR IGNORE INTO twins (name) VALUES (?)", zip(names))

    def _name(self, link: Address) -> str:
        """The same for a folder and its index file, and for a list and its first page."""
        segments, pairs = link.segments, []
        if segments[-2:] == ["page", "1"]:
            segments = segments[:-2]
        elif segments and INDEX_FILE.fullmatch(segments[-1]):
            segments = segments[:-1]
        if link.query:
            rows = self._db.execute("SELECT key FROM idle_keys WHERE script = ?", (_script(link),))
            keys = link.query.keys() - {key for (key,) in rows} or link.query.keys()
            pairs = [f"{key}={link.query[key]}" for key in sorted(keys)]
        host = link.origin.partition("://")[2].removeprefix("www.")
        return "/".join([host, *segments, *(pair for pair in pairs if pair not in _FIRST_PAGES)])


def holds(link: Address, other: Address) -> bool:
    """Whether it is the other address, with more parameters at most."""
    return link.segments == other.segments and link.query.items() >= other.query.items()


def _script(link: Address) -> str:
    """With its route, as one script may serve pages of many kinds."""
    return "/".join([*link.segments[-1:], link.query.get("route", "")])
