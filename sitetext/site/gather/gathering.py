"""Gathers one site: walks until it seems to have max_kb of text, and on if that was too little."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from typing import Self

from sitetext.base.database import scratch_database
from sitetext.base.digest import fingerprint, text_key
from sitetext.base.urls import is_warc, site_of
from sitetext.jobs.context import Progress
from sitetext.settings.declared import Site
from sitetext.site import index
from sitetext.site.gather import (
    checkpoint,
    failed,
    frontier,
    links,
    requests,
    sampling,
    shapes,
    twins,
    walk,
)
from sitetext.site.gather.parsing import CrawledPage, Parser, Parsing
from sitetext.site.gather.recorder import Recorder, Tally
from sitetext.site.gather.requests import Getter, Requests, Role, WalkAgain
from sitetext.site.gather.scope import Patterns
from sitetext.site.gather.sources import listed
from sitetext.store.client import Client
from sitetext.store.journal import FetchJournal
from sitetext.store.journals import Journals
from sitetext.store.outcomes import Note
from sitetext.store.policy import ReplayMode
from sitetext.store.sites import PastRequest, SiteResult, failed_requests, past_requests
from sitetext.store.texts import load_text
from sitetext.text.page import ParsedPage

_PARTS = (
    *(index, frontier, links, shapes, twins, sampling),
    *(walk, requests, failed, listed, checkpoint),
)
_TABLES = "\n".join(part.TABLES for part in _PARTS)
_MOST_RAISE = 8  # times the room that is left


@dataclass(frozen=True)
class Tools:
    """What the text job lends to the gathering of each site."""

    journals: Journals
    parsing: Parsing
    progress: Progress


class FileWalk:
    """Goes through a folder or an archive in its own order."""

    has_feeds = False

    def __init__(self, space: walk.Workspace) -> None:
        from sitetext.site.gather.sources.files import parse_file_list

        self._space = space
        site = space.site
        self.start = space.requests.get(
            site.url, Role.LISTING, Parser(parse_file_list, Role.LISTING)
        )
        urls, patterns = self.start.text.links if self.start.text else (), Patterns(site)
        self._urls = [url for url in urls if not patterns.bars(url)]
        self._has_many_sites = is_warc(site.url)

    def step(self) -> bool:
        space = self._space
        if space.tally.last_number == len(self._urls):
            return False
        url = self._urls[space.tally.last_number]
        section = text_key(site_of(url)) if self._has_many_sites else 0
        space.recorder.add(space.requests.get(url, Role.PAGE, space.parser), url, section=section)
        return True

    def ask_last(self) -> None:
        """No file has to wait for another."""

    def settings_that_bar(self) -> list[str]:
        return []

    def notes(self) -> Iterator[Note]:
        return iter(())


class Gathering:
    """One site's crawl under one journal. Its results last until it is left."""

    def __init__(
        self, site: Site, version: str, parser: Parser, journal: FetchJournal, tools: Tools
    ) -> None:
        """`version` is a digest of the code and the settings that the site's text depends on."""
        self.site, self.journal = site, journal
        self.is_done = False
        self._parser, self._tools, self._stack = parser, tools, ExitStack()
        self._is_live = journal.mode is not ReplayMode.STORED_ONLY
        attempt = tools.journals.attempt
        self._checkpoint = checkpoint.Checkpoint(
            journal.store.path, site.name, fingerprint(version, attempt)
        )
        before = failed_requests(journal.store, site.name, failed.MOST_REMEMBERED)
        self._failed = failed.FailedBefore(before if self._is_live else {})
        self._notices: set[str] = set()
        self._space: walk.Workspace | None = None

    def __enter__(self) -> Self:
        self._getter = self._open(self.journal)
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @property
    def space(self) -> walk.Workspace:
        assert self._space
        return self._space

    @property
    def start(self) -> CrawledPage:
        return self.walk.start

    @property
    def is_at_max_pages(self) -> bool:
        return self.space.tally.pages >= self.site.fetching.max_pages

    def load(self, page: index.GatheredPage) -> ParsedPage | None:
        return load_text(self.journal.store, page.page or 0, page.parser_version, with_links=False)

    def is_unchanged(self, last: SiteResult) -> bool:
        """Whether the last crawl's requests all give the same again."""
        if isinstance(self._getter, Client):
            self._getter.add_home(self.site.url)
        past, done = past_requests(self.journal.store, self.site.name), 0

        def step(url: str) -> None:
            nonlocal done
            done += 1
            share = done / max(last.pages, done)
            self._tools.progress(self.site.label, done, int(last.bytes * share), url, share)

        return requests.gives_the_same(self._getter, past, self._parser.version, step)

    def go_on(self) -> None:
        """Until the estimate of the text reaches its goal, or no page is left."""
        while True:
            try:
                return self._walk_on()
            except WalkAgain:
                self._begin_again()

    def want_more(self, size: int) -> None:
        """The text came to only `size` bytes. Each round asks for more, so there are few."""
        tally, most = self.space.tally, self.site.max_kb * 1024
        ratio = min(max(tally.new_bytes / max(size, 1), 1), _MOST_RAISE)
        tally.rounds += 1
        tally.goal = tally.new_bytes + (most - size) * ratio + most * 2**tally.rounds / 1000

    def confirm(self) -> bool:
        """Asks for the pages that failed before. False if the site has to be gathered again."""
        try:
            self.walk.ask_last()
        except WalkAgain:
            self._begin_again()
            return False
        return True

    def requests_to_repeat(self, has_failures: bool) -> Iterator[PastRequest]:
        """None where the next crawl must decide anew, though every response be the same."""
        depends_on_time = self.walk.has_feeds or self.site.fetching.recheck_days
        has_asked = self._is_live and self.journal.mode is not ReplayMode.NOT_DUE
        if has_asked and not depends_on_time and not has_failures:
            yield from self.space.requests.made()

    def _walk_on(self) -> None:
        if not self._space:
            self._begin()
        site, space, tally = self.site, self.space, self.space.tally
        while tally.new_bytes < tally.goal and not self.is_done:
            self.is_done = self.is_at_max_pages or not self.walk.step()
            share = tally.new_bytes / (site.max_kb * 1024)
            url = space.recorder.last_url
            self._tools.progress(site.label, tally.pages, tally.new_bytes, url, share)
            if self._is_live and not tally.outage:
                self._checkpoint.save_if_due(space.db, tally)

    def _begin(self) -> None:
        site, journals = self.site, self._tools.journals
        may_resume = self.journal.mode is ReplayMode.RESUME and site.name not in journals.reopened
        saved = self._checkpoint.load() if may_resume else None
        if self._is_live and not saved:
            self._checkpoint.drop()
        db, tally = saved or (scratch_database(_TABLES), Tally(site.max_kb * 1024))
        self._stack.callback(db.close)
        self._space = space = self._workspace(db, tally)
        if isinstance(self._getter, Client):
            stored = self._open(journals.stored_only(site.name, site.fetching))
            self.walk: walk.Walk | FileWalk = walk.Walk(
                space,
                self._getter,
                Requests(stored, self._tools.parsing, db, self._notices),
                self._failed,
                listed.FeedMemory(site.name, journals.attempt, journals.keep_days),
            )
        else:
            self.walk = FileWalk(space)

    def _begin_again(self) -> None:
        self._checkpoint.drop()
        self.space.db.close()
        self._space, self.is_done = None, False

    def _workspace(self, db: sqlite3.Connection, tally: Tally) -> walk.Workspace:
        site, parsing = self.site, self._tools.parsing
        pages = index.SiteIndex(db, site.cleaning.min_line_length)
        recorder = Recorder(site, pages, self.load, tally, parsing.log.detail)
        getting = Requests(self._getter, parsing, db, self._notices)
        return walk.Workspace(
            site, self._parser, db, tally, pages, recorder, getting, parsing.log.detail
        )

    def _open(self, journal: FetchJournal) -> Getter:
        if not self.site.is_local:
            return self._stack.enter_context(closing(Client(journal, self.site.fetching)))
        from sitetext.site.gather.sources.files import LocalSource

        return self._stack.enter_context(closing(LocalSource(self.site, journal)))
