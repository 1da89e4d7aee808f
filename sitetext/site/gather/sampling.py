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
from sitetext.site.gather.shapes import Referrer, Shape, Shapes, grows_from
from sitetext.store.sites import Note, PageKind, Topic

TABLES = (
    "CREATE TABLE referrers (node INTEGER PRIMARY KEY, url TEXT, shape INTEGER, barren INTEGER);"
)
# Besides each shape's own sample: for pages that may well be empty articles, or lists of articles.
SPARE_SAMPLES, HITS_FOR_A_SPARE_SAMPLE = 12, 10
NO_NEW_TEXT = "its like brought no new text"
_NOBODY = Referrer(Address("", [], {}), None, 0)


class Turn(NamedTuple):
    """An address to ask for. It has no shape where nothing is being learned."""

    node: Node
    shape: Shape | None = None
    referrer: Referrer = _NOBODY

    def doubt(self, crawled: CrawledPage) -> int:
        """How many signs there are that it is a service page."""
        if not self.shape:
            return 0
        text, page = crawled.text, crawled.result.page
        is_noindex = bool(text and page and (text.relations.noindex or page.noindex))
        return self.shape.prior_doubt + is_noindex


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

    def learn(self, turn: Turn, node: Node, crawled: CrawledPage, finding: Finding) -> None:
        if not self.is_on:
            return
        shape, text, address = turn.shape and turn.shape.id, crawled.text, address_of(node.url)
        if finding.is_hit:
            for paid in {shape, self._tally.sample_shape} - {None, 0}:
                self._shapes.note_hit(paid or 0)
            self._tally.sample_shape = 0
        elif shape and (more := _doubt_of_miss(crawled, finding)) is not None:
            self._shapes.note_miss(shape, turn.doubt(crawled) + more)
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

    def _referrer(self, node: Node) -> Referrer:
        query = "SELECT url, shape, barren FROM referrers WHERE node = ?"
        row = self._db.execute(query, (node.referrer,)).fetchone()
        return Referrer(address_of(row[0]), *row[1:]) if row else _NOBODY


def _doubt_of_miss(crawled: CrawledPage, finding: Finding) -> int | None:
    """What the response adds to the doubt. None where it says nothing of its shape."""
    failure = crawled.result.failure
    if failure is FetchFailure.SKIPPED:
        return 1
    if failure not in (None, FetchFailure.GONE) and not crawled.text:
        return None
    return {PageKind.COPY: 2, PageKind.LIST: 1}.get(finding.kind, 0)
