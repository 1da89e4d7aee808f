"""Goes through one site and gives what is found at each address, in the order of the output."""

from collections import deque
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace
from functools import lru_cache, partial

from sitetext.base.urls import canonical, origin_of, readable
from sitetext.fetch.messages import PAGE_TYPES, FetchFailure, Request
from sitetext.jobs.context import Context
from sitetext.settings.declared import Site
from sitetext.site.gather.frontier import Frontier, Node
from sitetext.site.gather.parsing import CrawledPage, Parser, read
from sitetext.site.gather.scope import Patterns, Scope
from sitetext.site.gather.sitemaps import INDEX, parse_sitemap, sitemaps_in_robots
from sitetext.store.client import Client, RedirectCheck, robots_request
from sitetext.store.journal import FetchJournal, FetchResult, Freshness
from sitetext.text.page import ParsedPage

SITEMAP_DISTANCE = 2
MOST_SITEMAPS = 1000


class Walk:
    def __init__(self, site: Site, journal: FetchJournal, parser: Parser, context: Context) -> None:
        self.start: CrawledPage  # set before the first page is given
        self.went_past_start = False
        self.outage: FetchResult | None = None  # after which the site's host was given up
        self.barred_by: set[str] = set()  # the settings that kept a link out
        self._site, self._journal, self._parser, self._context = site, journal, parser, context

    def pages(self) -> Generator[CrawledPage]:
        return self._files() if self._site.is_local else self._web_pages()

    def _files(self) -> Generator[CrawledPage]:
        from sitetext.site.gather.files import LocalSource

        with closing(LocalSource(self._site)) as source:

            def get(url: str, parser: Parser) -> CrawledPage:
                answer = self._journal.answer(
                    Request(url), source.send, Freshness(parser.parser_version)
                )
                return read(answer, parser, self._journal, self._context)

            self.start = get(self._site.url, Parser(_parse_file_list, "file list"))
            patterns = Patterns(self._site)
            for url in self.start.text.links if self.start.text else ():
                if not patterns.bars(url):
                    yield get(url, self._parser)

    def _web_pages(self) -> Generator[CrawledPage]:
        site = self._site
        with (
            closing(Client(self._journal, site.fetching)) as self._client,
            closing(Frontier(site.depth)) as self._frontier,
        ):
            # Plain text counts as a page only where the user asked for it by name.
            request = Request(self._client.add_home(site.url), types=(*PAGE_TYPES, "text/plain"))
            self.start = self._get(request, self._parser)
            self._home = self.start.answer.url
            self._scope = Scope(site, self._home)
            self._admits = lru_cache(maxsize=4096)(self._check_link)
            node = self._frontier.claim(canonical(self._home), 1)
            self._frontier.claim(canonical(site.url), 1)
            assert node
            yield self._expand(node, self.start)
            yield from self._waiting_pages()
            if site.sitemap and site.depth >= SITEMAP_DISTANCE and self.start.text:
                for urls in self._sitemaps():
                    self._frontier.append(filter(self._admits, urls), SITEMAP_DISTANCE)
                    yield from self._waiting_pages()

    def _waiting_pages(self) -> Iterator[CrawledPage]:
        while node := self._frontier.pop():
            chain = [node]
            found = self._get(Request(node.url), self._parser, partial(self._bars_hop, chain))
            self.went_past_start |= found.answer.failure != FetchFailure.SKIPPED
            self.outage = self._client.given_up(self._home)
            yield self._expand(chain[-1], found)

    def _bars_hop(self, chain: list[Node], target: str) -> str:
        url = canonical(target)
        if any(node.url == url for node in chain):  # back with a cookie or a session id
            return ""
        if setting := self._scope.bars_redirect(url):
            self.barred_by.add(setting)
            return f"redirects to {readable(url)}, which is left out by {setting}"
        node = self._frontier.redirect(chain[-1], url)
        if not node:
            return f"redirects to {readable(url)}, which was read already"
        chain.append(node)
        return ""

    def _expand(self, node: Node, found: CrawledPage) -> CrawledPage:
        if not found.text:
            return found
        if found.text.relations.nofollow:
            return found
        digest = found.text.visible_digest
        if digest and digest == node.linked_from:
            return replace(found, note="repeats the page that links to it; not followed")
        self._frontier.expand(node, filter(self._admits, found.text.links), digest)
        return found

    def _check_link(self, url: str) -> bool:
        setting = self._scope.bars_link(url)
        self.barred_by.add(setting)
        return not setting

    def _sitemaps(self) -> Iterator[list[str]]:
        origin = origin_of(self._home)
        named = self._get(robots_request(origin), Parser(sitemaps_in_robots, "robots")).text
        waiting = deque((named.links if named else []) or [f"{origin}/sitemap.xml"])
        seen = set(waiting)
        while waiting:
            url = waiting.popleft()
            found = self._get(Request(url, types=None), Parser(parse_sitemap, "sitemap"))
            text = found.text or ParsedPage("", [], [], "", found.answer.reason)
            outcome = text.problem or f"{len(text.links)} addresses"
            self._context.log.detail(f"sitemap {readable(url)}: {outcome}")
            if text.title == INDEX:
                new = [link for link in text.links if link not in seen]
                new = new[: max(MOST_SITEMAPS - len(seen), 0)]
                seen.update(new)
                waiting.extend(new)
            else:
                yield list(text.links)

    def _get(
        self, request: Request, parser: Parser, bars: RedirectCheck | None = None
    ) -> CrawledPage:
        answer = self._client.get(request, Freshness(parser.parser_version), bars)
        return read(answer, parser, self._journal, self._context)


def _parse_file_list(body: bytes, _content_type: str, _url: str) -> ParsedPage:
    return ParsedPage("", [], body.decode().split(), "", "" if body else "it has no HTML files")
