"""Whose turn it is: the frontier's next address, unless its shape has been bringing nothing."""

import sqlite3
from collections.abc import Callable, Iterator
from typing import NamedTuple

from sitetext.base.urls import readable
from sitetext.fetch.messages import FetchFailure
from sitetext.settings.declared import Site
from sitetext.site.gather.address import Address, address_of
from sitetext.site.gather.frontier import Frontier, Node
from sitetext.site.gather.kinds import Finding
from sitetext.site.gather.parsing import CrawledPage
from sitetext.site.gather.patterns import grows_from
from sitetext.site.gather.recorder import Tally, is_closed
from sitetext.site.gather.shapes import HITS_THAT_PROVE, Referrer, Shape, Shapes, Sign
from sitetext.site.gather.twins import Twins, holds
from sitetext.site.overlap import share_in, word_stream
from sitetext.store.outcomes import Note, PageKind, Topic

TABLES = """
CREATE TABLE referrers (node INTEGER PRIMARY KEY, url TEXT UNIQUE, shape INTEGER, barren INTEGER);
CREATE TABLE teased (url TEXT PRIMARY KEY) WITHOUT ROWID;  -- with new text, so never put off
"""
# Besides each shape's own sample: for pages that may well be empty articles, or lists of articles.
SPARE_SAMPLES, HITS_FOR_A_SPARE_SAMPLE = 6, 8
NO_NEW_TEXT = "others like it brought no new text"
# A server's bad day says nothing of a shape.
_TELLING_FAILURES = (FetchFailure.GONE, FetchFailure.SKIPPED)
_HOPEFUL_KINDS = (PageKind.LIST, PageKind.SHORT, PageKind.ARTICLE, PageKind.FAILED)
_ALIKE_SHARE = 0.2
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
        self._twins = Twins(db)
        self._shapes = Shapes(db, self._twins)

    def next(self, is_listed: Callable[[str], bool]) -> Turn | None:
        """What a sitemap or a feed lists is never put off."""
        while node := self._frontier.top():
            if not self.is_on or is_listed(node.url):
                return Turn(self._frontier.visit(node))
            referrer = self._referrer(node)
            shape = self._shapes.of(address_of(node.url), node.mark, referrer)
            teased = "SELECT 1 FROM teased WHERE url = ?"
            if shape.is_open or self._db.execute(teased, (node.url,)).fetchone():
                return Turn(self._frontier.visit(node), shape, referrer)
            self._frontier.put_off(node, shape.id, self._tally.next_slot())
        return None

    def sample(self) -> Turn | None:
        """One of the addresses that were put off. Its text will stand where it was met."""
        tally = self._tally
        may_be_spare = tally.spare_samples < SPARE_SAMPLES + tally.hits / HITS_FOR_A_SPARE_SAMPLE
        while True:
            if not (shape := self._shapes.to_sample(may_be_spare)):
                return None
            node, slot = self._frontier.waiting(shape.id, shape.next_sample)
            if not (twins := self._shapes.as_a_twin(shape, address_of(node.url))):
                break
            self._frontier.put_off(node, twins.id, slot)
        tally.spare_samples += not self._shapes.is_worth_a_sample(shape)
        tally.sample_slot, tally.sample_shape = slot, shape.id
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
        named = text and text.relations.canonical
        canonical = address_of(named) if named and named != node.url else None
        if finding.is_hit or (shape and self._is_a_short_article(shape, finding.prose)):
            is_alias = canonical and _is_an_alias(turn.node.url, canonical)
            self._note_hit(None if is_alias else shape, _is_noindex(crawled))
            self._credit(turn.referrer)
        elif text or crawled.result.failure in _TELLING_FAILURES or is_closed(crawled.result):
            self._note_miss(turn, crawled, finding)
        if not text:
            return
        self._twins.note_read(address, canonical if finding.is_hit or finding.original else None)
        if finding.leads:
            self._db.executemany("REPLACE INTO teased (url) VALUES (?)", zip(finding.leads))
            self._frontier.reopen(finding.leads)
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

    def _is_a_short_article(self, shape: int, prose: str) -> bool:
        """A tool says nearly the same on each of its pages, and short articles do not."""
        before = self._shapes.swap_prose(shape, prose) if prose else ""
        return bool(before) and share_in(prose, word_stream([before])) < _ALIKE_SHARE

    def _credit(self, referrer: Referrer) -> None:
        """An empty page, such as a day of a calendar, has paid if it led to text."""
        if referrer.shape and referrer.barren:
            shape = self._shapes.by_id(referrer.shape)
            if self._tally.sample_slot and shape.doubt < 2:  # no other page had led there
                self._shapes.note_hit(shape.id, is_own=True)

    def _note_miss(self, turn: Turn, crawled: CrawledPage, finding: Finding) -> None:
        if not turn.shape or self._is_the_better_way(turn.shape, finding.original):
            return
        doubt = self.doubt(turn, crawled) + 2 * is_closed(crawled.result)
        is_redundant = finding.is_redundant or finding.kind is PageKind.SKIPPED
        is_tool = turn.shape.signs & Sign.TOOL and finding.kind is not PageKind.LIST
        is_hopeful = doubt < 2 and finding.kind in _HOPEFUL_KINDS and not is_tool
        self._shapes.note_miss(turn.shape.id, doubt + 2 * is_redundant, is_hopeful)

    def _is_the_better_way(self, shape: Shape, original: str) -> bool:
        """Of two shapes that lead to the same articles, one must stay open: that with more hits."""
        query = "SELECT shape FROM referrers WHERE url = ?"
        other = self._db.execute(query, (original,)).fetchone() if original else None
        if not other or not other[0] or shape.prior_doubt:
            return False
        rival = self._shapes.by_id(other[0])
        return self._shapes.hits_of_pattern(shape) > self._shapes.hits_of_pattern(rival)

    def _referrer(self, node: Node) -> Referrer:
        query = "SELECT url, shape, barren FROM referrers WHERE node = ?"
        row = self._db.execute(query, (node.referrer,)).fetchone()
        return Referrer(address_of(row[0]), *row[1:]) if row else _NOBODY


def _is_noindex(crawled: CrawledPage) -> bool:
    text, page = crawled.text, crawled.result.page
    return bool(text and page and (text.relations.noindex or page.noindex))


def _is_an_alias(url: str, own: Address) -> bool:
    """Whether the address does not name the page that it gives, as a link to a forum post.

    Such a link brings new text only by coming first, which is no merit of its shape.
    """
    link = address_of(url)
    return bool(own.name) and own.name != link.name and not holds(link, own)
