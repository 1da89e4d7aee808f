"""The order of a walk: depth-first, yet each page is judged by its shortest link distance.

A page first met by a long path may be too deep to expand. So each page's links are kept; when the
stack runs out, shorter distances are passed on breadth-first, and the walk goes on from whatever
has come into range. All of it lives in a scratch database, so memory does not grow with the site.
"""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import count

from sitetext.base.database import scratch_database

FAR = 2**62

_SCHEMA = """
CREATE TABLE nodes (
    id INTEGER PRIMARY KEY, url TEXT UNIQUE, distance INTEGER,
    visited INTEGER DEFAULT 0,
    rank INTEGER,             -- its place in the stack; NULL when it is not there
    linked_from TEXT,         -- the visible text, as a digest, of the page that put it there
    nearer INTEGER DEFAULT 0  -- visited, and since reached by a shorter path
);
CREATE INDEX stack ON nodes (rank) WHERE rank IS NOT NULL;
CREATE INDEX nearer ON nodes (distance) WHERE nearer;
CREATE TABLE links (node INTEGER PRIMARY KEY, step INTEGER, digest TEXT, targets BLOB);
"""


@dataclass(frozen=True)
class Node:
    id: int
    url: str
    distance: int
    linked_from: str = ""


class Frontier:
    def __init__(self, depth: int) -> None:
        self._depth = depth
        self._db = scratch_database(_SCHEMA)
        self._top, self._bottom = count(1), count(-1, -1)
        self._id_of = lru_cache(maxsize=4096)(self._find_or_add)

    def close(self) -> None:
        self._db.close()

    def claim(self, url: str, distance: int) -> Node | None:
        """Takes a page out of turn: the start, or a redirect's target. None if it was visited."""
        node = self._id_of(url)
        self._shorten([node], distance)
        query = "SELECT distance FROM nodes WHERE id = ? AND NOT visited"
        row = self._db.execute(query, (node,)).fetchone()
        return self._visit(Node(node, url, row[0])) if row else None

    def redirect(self, source: Node, url: str) -> Node | None:
        self._keep_links(source, 0, source.linked_from, [self._id_of(url)])
        target = self.claim(url, source.distance)
        return target and Node(target.id, url, target.distance, source.linked_from)

    def expand(self, node: Node, urls: Iterable[str], digest: str) -> None:
        targets = [self._id_of(url) for url in urls]
        self._keep_links(node, 1, digest, targets)
        self._shorten(targets, node.distance + 1)
        self._db.executemany(
            "UPDATE nodes SET rank = ?, linked_from = ?"
            " WHERE id = ? AND NOT visited AND distance <= ?",
            [(next(self._top), digest, target, self._depth) for target in reversed(targets)],
        )

    def append(self, urls: Iterable[str], distance: int) -> None:
        """Pages known without a link, to be visited after all that are waiting."""
        self._enqueue([self._id_of(url) for url in urls], distance, "")

    def pop(self) -> Node | None:
        query = (
            "SELECT id, url, distance, linked_from FROM nodes"
            " WHERE rank IS NOT NULL ORDER BY rank DESC LIMIT 1"
        )
        row = self._db.execute(query).fetchone()
        if not row:
            self._pass_on_shorter_distances()
            row = self._db.execute(query).fetchone()
        return self._visit(Node(*row)) if row else None

    def _pass_on_shorter_distances(self) -> None:
        if not self._db.execute("SELECT 1 FROM nodes WHERE NOT visited LIMIT 1").fetchone():
            return
        query = (
            "SELECT id, distance, step, digest, targets FROM nodes LEFT JOIN links ON node = id"
            " WHERE nearer ORDER BY distance LIMIT 1"
        )
        while row := self._db.execute(query).fetchone():
            node, distance, step, digest, targets = row
            self._db.execute("UPDATE nodes SET nearer = 0 WHERE id = ?", (node,))
            if targets:
                self._enqueue(array("I", targets), distance + step, digest)

    def _enqueue(self, targets: Sequence[int], distance: int, digest: str) -> None:
        self._shorten(targets, distance)
        self._db.executemany(
            "UPDATE nodes SET rank = ?, linked_from = ?"
            " WHERE id = ? AND NOT visited AND distance <= ? AND rank IS NULL",
            [(next(self._bottom), digest, target, self._depth) for target in targets],
        )

    def _shorten(self, targets: Iterable[int], distance: int) -> None:
        self._db.executemany(
            "UPDATE nodes SET distance = ?, nearer = visited WHERE id = ? AND distance > ?",
            [(distance, target, distance) for target in targets],
        )

    def _keep_links(self, node: Node, step: int, digest: str, targets: list[int]) -> None:
        row = (node.id, step, digest, array("I", targets).tobytes())
        self._db.execute("INSERT OR REPLACE INTO links VALUES (?, ?, ?, ?)", row)

    def _visit(self, node: Node) -> Node:
        self._db.execute("UPDATE nodes SET visited = 1, rank = NULL WHERE id = ?", (node.id,))
        return node

    def _find_or_add(self, url: str) -> int:
        if row := self._db.execute("SELECT id FROM nodes WHERE url = ?", (url,)).fetchone():
            return int(row[0])
        added = self._db.execute("INSERT INTO nodes (url, distance) VALUES (?, ?)", (url, FAR))
        return added.lastrowid or 0
