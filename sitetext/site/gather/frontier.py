"""The order of a walk: depth-first, yet each page is judged by its shortest link distance.

A page first met by a long path may be too deep to expand. So each page's links are kept; when the
stack runs out, shorter distances are passed on breadth-first, and the walk goes on from whatever
has come into range. All of it lives in a scratch database, so memory does not grow with the site.
"""

import sqlite3
from array import array
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

FAR = 2**62
REMEMBERED = 4096

TABLES = """
CREATE TABLE nodes (
    id INTEGER PRIMARY KEY, url TEXT UNIQUE, distance INTEGER,
    mark INTEGER,               -- the LinkMarks of the first link to it
    visited INTEGER DEFAULT 0,
    rank INTEGER,               -- its place in the stack; NULL when it is not there
    referrer INTEGER,           -- the page that put it there
    nearer INTEGER DEFAULT 0,   -- visited, and since reached by a shorter path
    shape INTEGER, slot INTEGER -- while it is put off: its shape, and its place in the output
);
CREATE INDEX stack ON nodes (rank) WHERE rank IS NOT NULL;
CREATE INDEX nearer ON nodes (distance) WHERE nearer;
CREATE INDEX unvisited ON nodes (distance) WHERE NOT visited;
CREATE INDEX waiting ON nodes (shape, slot) WHERE shape IS NOT NULL;
CREATE TABLE links (node INTEGER PRIMARY KEY, step INTEGER, targets BLOB);
"""
_NODE = "SELECT id, url, distance, mark, referrer FROM nodes WHERE"
_PUSH = """UPDATE nodes SET rank = ?, referrer = ?
    WHERE id = ? AND NOT visited AND shape IS NULL AND distance <= ?"""


class Node(NamedTuple):
    """An address whose turn has come."""

    id: int
    url: str
    distance: int
    mark: int = 0
    referrer: int | None = None


@dataclass(slots=True)
class _Known:
    """What spares the database a menu's links on every page. It may lag, but is never ahead."""

    id: int
    distance: int
    visited: bool


class Frontier:
    """Every address that a walk has met, and which of them comes next."""

    def __init__(self, db: sqlite3.Connection, depth: int) -> None:
        self._db, self._depth = db, depth
        query = "SELECT max(rank), min(rank) FROM nodes WHERE rank IS NOT NULL"
        top, bottom = db.execute(query).fetchone()
        self._top, self._bottom = count(max(top or 0, 0) + 1), count(min(bottom or 0, 0) - 1, -1)
        self._known: dict[str, _Known] = {}

    def claim(self, url: str, distance: int) -> Node | None:
        """Takes a page out of turn: the start, or a redirect's target. None if it was visited."""
        node = self._find_or_add(url).id
        self._shorten([node], distance)
        row = self._db.execute(f"{_NODE} id = ? AND NOT visited", (node,)).fetchone()
        return self.visit(Node(*row)) if row else None

    def redirect(self, source: Node, url: str) -> Node | None:
        self._keep_links(source, 0, [self._find_or_add(url).id])
        target = self.claim(url, source.distance)
        return target and target._replace(referrer=source.referrer)

    def expand(self, node: Node, urls: Sequence[str], marks: Mapping[str, int]) -> list[str]:
        """Gives the addresses that no page has led to before."""
        known, distance = self._known, node.distance + 1
        targets = [known.get(url) or self._find_or_add(url, marks.get(url, 0)) for url in urls]
        self._keep_links(node, 1, [target.id for target in targets])
        new = [url for url, target in zip(urls, targets, strict=True) if target.distance == FAR]
        if farther := [target for target in targets if target.distance > distance]:
            self._shorten([target.id for target in farther], distance)
            for target in farther:
                target.distance = distance
        waiting = [target.id for target in reversed(targets) if not target.visited]
        rows = [(next(self._top), node.id, target, self._depth) for target in waiting]
        self._db.executemany(_PUSH, rows)
        return new

    def append(self, urls: Sequence[str], distance: int) -> None:
        """Pages known without a link, to be visited after all others, even if they were put off."""
        self.reopen(urls)
        self._enqueue([self._find_or_add(url).id for url in urls], distance, None)

    def reopen(self, urls: Iterable[str]) -> None:
        """Lets a link put them on the stack again, if they were put off."""
        self._db.executemany("UPDATE nodes SET shape = NULL WHERE url = ?", zip(urls))

    def top(self) -> Node | None:
        """It stays there until it is visited or put off."""
        query = f"{_NODE} rank IS NOT NULL ORDER BY rank DESC LIMIT 1"
        row = self._db.execute(query).fetchone()
        if not row:
            self._pass_on_shorter_distances()
            row = self._db.execute(query).fetchone()
        return Node(*row) if row else None

    def visit(self, node: Node) -> Node:
        query = "UPDATE nodes SET visited = 1, rank = NULL, shape = NULL WHERE id = ?"
        self._db.execute(query, (node.id,))
        if known := self._known.get(node.url):
            known.visited = True
        return node

    def put_off(self, node: Node, shape: int, slot: int) -> None:
        query = "UPDATE nodes SET rank = NULL, shape = ?, slot = ? WHERE id = ?"
        self._db.execute(query, (shape, slot, node.id))

    def waiting(self, shape: int, number: int) -> tuple[Node, int]:
        """One of the addresses that were put off, with its slot."""
        query = "SELECT id, slot FROM nodes WHERE shape = ? ORDER BY slot, id LIMIT 1 OFFSET ?"
        node, slot = self._db.execute(query, (shape, number)).fetchone()
        return Node(*self._db.execute(f"{_NODE} id = ?", (node,)).fetchone()), slot

    def _pass_on_shorter_distances(self) -> None:
        query = (
            "SELECT id, distance, step, targets FROM nodes LEFT JOIN links ON node = id"
            " WHERE nearer ORDER BY distance LIMIT 1"
        )
        too_far = "SELECT 1 FROM nodes INDEXED BY unvisited WHERE NOT visited AND distance > ?"
        if not self._db.execute(too_far, (self._depth,)).fetchone():
            return
        while row := self._db.execute(query).fetchone():
            node, distance, step, targets = row
            self._db.execute("UPDATE nodes SET nearer = 0 WHERE id = ?", (node,))
            if targets:
                self._enqueue(array("I", targets), distance + step, node)

    def _enqueue(self, targets: Sequence[int], distance: int, referrer: int | None) -> None:
        self._shorten(targets, distance)
        rows = [(next(self._bottom), referrer, target, self._depth) for target in targets]
        self._db.executemany(f"{_PUSH} AND rank IS NULL", rows)

    def _shorten(self, targets: Iterable[int], distance: int) -> None:
        self._db.executemany(
            "UPDATE nodes SET distance = ?, nearer = visited WHERE id = ? AND distance > ?",
            [(distance, target, distance) for target in targets],
        )

    def _keep_links(self, node: Node, step: int, targets: list[int]) -> None:
        query = "INSERT OR REPLACE INTO links (node, step, targets) VALUES (?, ?, ?)"
        self._db.execute(query, (node.id, step, array("I", targets).tobytes()))

    def _find_or_add(self, url: str, mark: int = 0) -> _Known:
        query = "SELECT id, distance, visited FROM nodes WHERE url = ?"
        if not (row := self._db.execute(query, (url,)).fetchone()):
            query = "INSERT INTO nodes (url, distance, mark) VALUES (?, ?, ?)"
            row = (self._db.execute(query, (url, FAR, mark)).lastrowid, FAR, False)
        if len(self._known) >= REMEMBERED:
            self._known.clear()
        known = self._known[url] = _Known(*row)
        return known
