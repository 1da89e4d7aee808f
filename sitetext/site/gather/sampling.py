"""Whose turn it is: the frontier's next address, unless its shape has been bringing nothing."""

import sqlite3
from collections.abc import Callable, Iterator
from typing import NamedTuple

from sitetext.base.urls import readable
from sitetext.fetch.messages import FetchFailure
from sitetext.settings.declared import Site
from sitetext.site.gather.frontier import Frontier, Node
from sitetext.site.gather.kinds import Finding
from sitetext.site.gather.parsing import CrawledPage
from sitetext.site.gather.recorder import Tally
from sitetext.site.gather.service import Address, address_of
from sitetext.site.gather.shapes import HITS_THAT_PROVE, Referrer, Shape, Shapes, Sign, grows_from
from sitetext.store.sites import Note, PageKind, Topic

TABLES = (
    "CREATE TABLE referrers (node INTEGER PRIMARY KEY, url TEXT, shape INTEGER, barren INTEGER);"
)
# Besides each shape's own sample: for pages that may well be empty articles, or lists of articles.
SPARE_SAMPLES, HITS_FOR_A_SPARE_SAMPLE = 6, 8
NO_NEW_TEXT = "its like brought no new text"
# A server's bad day says nothing of a shape.
_TELLING_FAILURES = (FetchFailure.GONE, FetchFailure.SKIPPED)
_HOPEFUL_KINDS = (PageKind.LIST, PageKind.SHORT, PageKind.ARTICLE, PageKind.FAILED)
_NOBODY = Referrer(Address("", [], {}), None, 0)


class Turn(NamedTuple):
    """An address to ask for. It has no shape where nothing is being learned."""

    node: Node
    shape: Shape | None = None
    referrer: Referrer = _NOBODY


class Sampler:
    """Stands between the frontier and the walk."""

    def __init__(
        self, site: Site, frontier: Frontier, db: sqlite3.Connection, tally: Tally
    ) -> None:
        self.is_on = site.fetching.skip_service_pages and not site.include
        self._frontier, self._db, self._tally = frontier, db, tally
        self._shapes = Shapes(db)

    def next(self, is_listed: Callable[[str], bool]) -> Turn | None:
        """What a sitemap or a feed lists is never put off."""
        while node := self._frontier.top():
            if not self.is_on or is_listed(node.url):
                return Turn(self._frontier.visit(node))
            referrer = self._referrer(node)
            shape = self._shapes.of(address_of(node.url), node.mark, referrer)
            if shape.is_open:
                return Turn(self._frontier.visit(node), shape, referrer)
            self._frontier.put_off(node, shape.id, self._tally.next_slot())
        return None

    def sample(self) -> Turn | None:
        """One of the addresses that were put off. Its text will stand where it was met."""
        tally = self._tally
        may_be_spare = tally.spare_samples < SPARE_SAMPLES + tally.hits / HITS_FOR_A_SPARE_SAMPLE
        if not (shape := self._shapes.to_sample(may_be_spare)):
            return None
        tally.spare_samples += not shape.is_worth_a_sample
        node, tally.sample_slot = self._frontier.waiting(shape.id, shape.next_sample)
        tally.sample_shape = shape.id
        self._shapes.note_sample(shape)
        return Turn(self._frontier.visit(node), shape, self._referrer(node))

    def leave_sample(self) -> None:
        self._tally.sample_slot = self._tally.sample_shape = 0

    def doubt(self, turn: Turn, crawled: CrawledPage) -> int:
        """How many signs there are of a service page. What most articles show is no sign."""
        if not turn.shape:
            return 0
        is_unusual = _is_noindex(crawled) and 2 * self._tally.noindex_hits <= self._tally.hits
        doubt = turn.shape.prior_doubt + is_unusual
        return min(doubt, 1) if turn.shape.hits >= HITS_THAT_PROVE else doubt

    def learn(self, turn: Turn, node: Node, crawled: CrawledPage, finding: Finding) -> None:
        if not self.is_on:
            return
        shape = turn.shape.id if turn.shape else None
        text, address = crawled.text, address_of(node.url)
        if finding.is_hit:
            self._note_hit(shape, _is_noindex(crawled))
        elif turn.shape and (text or crawled.result.failure in _TELLING_FAILURES):
            is_redundant = finding.is_redundant or finding.kind is PageKind.SKIPPED
            doubt = self.doubt(turn, crawled)
            is_tool = turn.shape.signs & Sign.TOOL and finding.kind is not PageKind.LIST
            is_hopeful = doubt < 2 and finding.kind in _HOPEFUL_KINDS and not is_tool
            self._shapes.note_miss(turn.shape.id, doubt + 2 * is_redundant, is_hopeful)
        if not text:
            return
        named = text.relations.canonical if finding.is_hit else ""
        self._shapes.note_read(address, *([address_of(named)] if named else []))
        has_grown = grows_from(address, turn.referrer.address)
        barren = 0 if finding.is_hit else 1 + turn.referrer.barren * has_grown
        query = "REPLACE INTO referrers (node, url, shape, barren) VALUES (?, ?, ?, ?)"
        self._db.execute(query, (node.id, node.url, shape, barren))

    def notes(self) -> Iterator[Note]:
        for shape in self._shapes.put_off():
            example = self._frontier.waiting(shape.id, 0)[0].url
            yield Note(Topic.SKIPPED, readable(shape.pattern), shape.waiting, example, NO_NEW_TEXT)

    def _note_hit(self, shape: int | None, is_noindex: bool) -> None:
        tally = self._tally
        tally.noindex_hits += is_noindex
        if shape:
            self._shapes.note_hit(shape, is_own=True)
        if tally.sample_shape:  # the site has more than the walk found by itself
            self._shapes.note_hit(tally.sample_shape, is_own=False)
            tally.sample_shape = tally.spare_samples = 0

    def _referrer(self, node: Node) -> Referrer:
        query = "SELECT url, shape, barren FROM referrers WHERE node = ?"
        row = self._db.execute(query, (node.referrer,)).fetchone()
        return Referrer(address_of(row[0]), *row[1:]) if row else _NOBODY


def _is_noindex(crawled: CrawledPage) -> bool:
    text, page = crawled.text, crawled.result.page
    return bool(text and page and (text.relations.noindex or page.noindex))
