"""Goes through one web site depth-first, a page a step, asking only for what is worth a request."""

import sqlite3
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from sitetext.base.digest import fingerprint
from sitetext.base.urls import LinkResolver, canonical, path_of, readable, without_parameters
from sitetext.fetch.messages import FetchFailure
from sitetext.settings.declared import Site
from sitetext.site.gather import stand_ins
from sitetext.site.gather.failed import FailedBefore
from sitetext.site.gather.frontier import Frontier, Node
from sitetext.site.gather.links import MOST_NOTES, LinkFilter
from sitetext.site.gather.parsing import CrawledPage, Parser
from sitetext.site.gather.recorder import Recorder, Tally, is_closed
from sitetext.site.gather.requests import Requests, Role
from sitetext.site.gather.sampling import Sampler, Turn
from sitetext.site.gather.scope import Scope, folder_of
from sitetext.site.gather.sources.listed import FeedMemory, Sources, or_feed
from sitetext.site.index import SiteIndex
from sitetext.store.client import Client
from sitetext.store.outcomes import Note, PageKind, Topic
from sitetext.store.policy import Freshness
from sitetext.store.texts import Listing
from sitetext.text.html.links import SOON_SECONDS, read_refresh
from sitetext.text.page import ParsedPage

TABLES = "CREATE TABLE digests (node INTEGER PRIMARY KEY, digest TEXT);  -- of the visible text"
LISTED_DISTANCE = 2
MOST_REFRESHES = 5
_LEAST_TEXT = 200
_WITHOUT_TEXT = (PageKind.STAND_IN, PageKind.SHORT, PageKind.SERVICE)


@dataclass(frozen=True)
class Workspace:
    """What one walk reads with and writes to."""

    site: Site
    parser: Parser
    db: sqlite3.Connection
    tally: Tally
    index: SiteIndex
    recorder: Recorder
    requests: Requests
    log: Callable[[str], None]


class Walk:
    """Its state is all in the workspace, so a saved one goes on where it was."""

    def __init__(
        self,
        space: Workspace,
        client: Client,
        stored: Requests,
        failed: FailedBefore,
        memory: FeedMemory,
    ) -> None:
        """Gets the start page. `stored` makes no requests."""
        self._space, self._client, self._stored, self._failed = space, client, stored, failed
        site, db = space.site, space.db
        self.start = self._get_start()
        self._home, text = self.start.result.url, self.start.text
        self.has_feeds = isinstance(text, Listing) or site.feeds
        if isinstance(text, Listing):
            scope = Scope(site, text.home or self._home, _folder_of_feed(text))
        else:
            scope = Scope(site, self._home)
        self._links = LinkFilter(site, scope, db)
        self._frontier = Frontier(db, site.depth)
        self._sampler = Sampler(site, self._frontier, db, space.tally)
        self._sources = Sources(space.requests, db, space.log)
        if not space.tally.last_number:
            self._begin(memory)

    def step(self) -> bool:
        """False when no page is left."""
        while not (turn := self._sampler.next(self._is_listed)):
            if urls := self._sources.more():
                self._sampler.leave_sample()
                self._frontier.append(self._links.of_listing(urls), LISTED_DISTANCE)
            elif turn := self._sampler.sample():
                break
            else:
                return False
        if node := self._unless_read_by_another_name(turn.node):
            self._read(turn, [turn.node] if node is turn.node else [turn.node, node])
        return True

    def ask_last(self) -> None:
        space = self._space
        self._failed.ask(
            space.db, space.requests, space.parser, self._bars_place, space.index, space.recorder
        )

    def settings_that_bar(self) -> list[str]:
        return self._links.settings_that_bar()

    def notes(self) -> Iterator[Note]:
        skipped = [*self._links.notes(Topic.SKIPPED), *self._sampler.notes()]
        yield from sorted(skipped, key=lambda note: -note.number)[:MOST_NOTES]
        yield from self._links.notes(Topic.HOST)

    def _get_start(self) -> CrawledPage:
        """A start that only sends the browser on is a redirect."""
        space = self._space
        urls = [self._client.add_home(space.site.url)]
        while True:
            start = space.requests.get(urls[-1], Role.START, or_feed(space.parser))
            target = _refresh_target(start, SOON_SECONDS)
            is_new = target not in ("", start.result.url, *urls)
            if not (is_new and start.text and _is_empty(start.text)) or len(urls) > MOST_REFRESHES:
                return start
            urls.append(target)

    def _begin(self, memory: FeedMemory) -> None:
        site, text = self._space.site, self.start.text
        node = self._frontier.claim(canonical(self._home), 1)
        self._frontier.claim(canonical(site.url), 1)
        assert node
        self._take(Turn(node), node, self.start)
        if text and site.depth >= LISTED_DISTANCE:
            if self.has_feeds:
                self._sources.add_feeds(text, memory)
            if site.sitemap:
                self._sources.add_sitemaps(self._home)
            if site.fetching.recheck_days:
                self._sources.read_all()

    def _is_listed(self, url: str) -> bool:
        return (self.has_feeds or self._space.site.sitemap) and bool(self._sources.about(url))

    def _unless_read_by_another_name(self, node: Node) -> Node | None:
        """By Clean-param in robots.txt. The address is still asked for as the site spells it."""
        names = self._client.clean_params(node.url) if self._sampler.is_on else None
        name = without_parameters(node.url, names) if names else node.url
        return node if name == node.url else self._frontier.redirect(node, name)

    def _read(self, turn: Turn, chain: list[Node]) -> None:
        space, url, bars = self._space, turn.node.url, partial(self._bars_hop, chain)
        listed = self._sources.about(url) if self._is_listed(url) else None
        if url in self._failed:
            crawled = self._failed.in_place_of(url, self._stored, space.parser, bars)
        elif listed and listed.is_past:
            crawled = self._stored.get(url, Role.PAGE, space.parser, bars)
            if not crawled.text:
                return
        else:
            freshness = Freshness(space.parser.version, None, True, listed and listed.date)
            crawled = space.requests.get(url, Role.PAGE, space.parser, bars, freshness)
            outage = self._client.given_up(self._home)
            # Samples of several closed shapes in a row are no sign of a ban.
            if outage and not (space.tally.sample_slot and is_closed(outage)):
                space.tally.outage = outage.reason
                space.tally.is_told_to_wait = outage.failure is FetchFailure.WAIT
        self._take(turn, chain[-1], crawled)

    def _take(self, turn: Turn, node: Node, crawled: CrawledPage) -> None:
        """`node` is where the turn's address led."""
        space, text, url = self._space, crawled.text, turn.node.url
        repeats = bool(text and self._repeats_referrer(node, text))
        if repeats:
            space.tally.repeating_pages += 1
            crawled = crawled._replace(note="repeats the page that links to it; not followed")
        is_passed = node.distance > 1 and self._failed.is_unasked(url)
        page, finding = space.recorder.add(
            crawled, url, self._sampler.doubt(turn, crawled), quiet=is_passed
        )
        if is_passed:
            space.db.execute("INSERT INTO passed (url, page) VALUES (?, ?)", (url, page.number))
        self._sampler.learn(turn, node, crawled, finding)
        if text and not repeats and not isinstance(text, Listing):
            self._expand(node, crawled)

    def _expand(self, node: Node, crawled: CrawledPage) -> None:
        space, text, page = self._space, crawled.text, crawled.result.page
        assert text and page
        if (text.relations.nofollow or page.nofollow) and space.site.fetching.obey_robots:
            space.tally.nofollow_pages += bool(text.links)
            return
        links = self._links.of_page(node.url, text)
        if node.distance == 1 and set(links) <= {node.url} and _is_empty(text):
            links = self._links.entrance(text)
        if page.refresh and (target := _refresh_target(crawled)):
            links += self._links.of_listing([target])
        new = self._frontier.expand(node, links, text.relations.marks)
        if space.site.fetching.recheck_days:  # the links that every page has were found before
            digests = fingerprint(text.paragraphs), fingerprint(new) if new else ""
            space.requests.journal.note_content(crawled.result, *digests)

    def _repeats_referrer(self, node: Node, text: ParsedPage) -> bool:
        """As the pages past the end of a list do. A gallery's may differ in their titles alone."""
        db, digest = self._space.db, text.visible_digest
        if digest and self._sampler.is_on and _is_empty(text):
            digest += text.title
        db.execute("REPLACE INTO digests (node, digest) VALUES (?, ?)", (node.id, digest))
        query = "SELECT 1 FROM digests WHERE node = ? AND digest = ? AND digest != ''"
        return bool(db.execute(query, (node.referrer, digest)).fetchone())

    def _bars_place(self, target: str) -> str:
        url = canonical(target)
        why = self._links.bars_redirect(url)
        return why and f"redirects to {readable(url)}, {why}"

    def _bars_hop(self, chain: list[Node], target: str) -> str:
        url = canonical(target)
        if any(node.url == url for node in chain):  # back with a cookie or a session id
            return ""
        if reason := self._bars_place(url):
            return reason
        if node := self._frontier.redirect(chain[-1], url):
            chain.append(node)
            return ""
        known = self._space.index.page_at(url)
        if not known or known.kind in _WITHOUT_TEXT:  # it may be standing in for this page too
            return ""
        return f"redirects to {readable(url)}, which was read already"


def _is_empty(page: ParsedPage) -> bool:
    return stand_ins.content_size(page) < _LEAST_TEXT


def _folder_of_feed(feed: Listing) -> str:
    """A section's feed names the section, though its entries may be anywhere on the site."""
    folder = folder_of(path_of(feed.home)) if feed.home else "/"
    return folder if all(path_of(link).startswith(folder) for link in feed.links) else "/"


def _refresh_target(crawled: CrawledPage, most_seconds: float = float("inf")) -> str:
    text, page = crawled.text, crawled.result.page
    if not text or not page:
        return ""
    seconds, href = read_refresh(page.refresh)
    by_header = LinkResolver(crawled.result.url)(href) if seconds <= most_seconds else None
    return by_header or text.relations.refresh
