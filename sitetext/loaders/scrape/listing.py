"""A listing pass: pages through each start, and sights the items that it links to."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from sitetext.base.digest import fingerprint, text_key
from sitetext.base.urls import LONGEST_URL, canonical, keeps_secrets, readable
from sitetext.base.wording import count_of
from sitetext.fetch.messages import FetchFailure, Request
from sitetext.jobs.log import Log
from sitetext.loaders.db.items import Sightings
from sitetext.loaders.scrape.session import LoaderPage, Session
from sitetext.loaders.scrape.view import View
from sitetext.loaders.settings.declared import Loader, read_request
from sitetext.settings.source import describe_error


@dataclass(frozen=True)
class _Links:
    """Where a listing page leads."""

    items: list[str] = field(default_factory=list)
    onward: list[str] = field(default_factory=list)
    says_empty: bool = False

    @property
    def is_blank(self) -> bool:
        return not (self.items or self.says_empty)

    is_wanting = is_blank


class Listing:
    """One pass over the listings. It is complete if it ends with no faults."""

    def __init__(self, loader: Loader, session: Session, sightings: Sightings, log: Log) -> None:
        self.faults: list[str] = []
        self.has_result = False  # some page gave links, or said that there are none
        self.was_told_to_wait = False
        self._loader, self._session, self.sightings = loader, session, sightings
        self._log = log
        self._pages_left = loader.fetching.max_pages

    def run(self) -> None:
        for start in self._starts():
            if not self._may_go_on():
                return
            self._page_through(self._session.at_home(start))
        if not (self.faults or self.has_result):
            self.faults.append(
                f"item_links = {self._loader.item_links!r} finds no link on any listing page."
                " Mend it, or set `empty` to mark a page with no results"
            )

    def _starts(self) -> Iterator[Request]:
        if not callable(self._loader.start):
            yield from self._loader.start
            return
        count = 0
        try:
            given = self._loader.start()
            is_several = isinstance(given, Iterable) and not isinstance(given, str | Mapping)
            for entry in given if is_several and isinstance(given, Iterable) else [given]:
                count += 1
                yield read_request(entry, self._loader.encoding)
        except (Exception, SystemExit) as error:
            self.faults.append(f"start: {describe_error(error, self._loader.config_file)}")
        if not (count or self.faults):
            self.faults.append("start: the function gave no address")

    def _may_go_on(self) -> bool:
        if self._session.is_shut_out:
            self.faults.append("the site keeps refusing, so the other listings are left alone")
        elif not self._pages_left:
            self.faults.append(f"it stopped at max_pages ({self._loader.fetching.max_pages})")
        return bool(self._pages_left) and not self._session.is_shut_out

    def _page_through(self, start: Request) -> None:
        seen: set[int] = set()
        asked: set[str] = set()
        request = start
        while links := self._read_page(request, is_first=not seen):
            count = len(seen)
            seen.update(map(text_key, links.items))
            if request.data is None:  # a form's own address may well be its second page
                asked.add(request.url)
            onward = next((url for url in links.onward if url not in asked), None)
            if len(seen) == count or not onward or not self._may_go_on():
                return
            stays = keeps_secrets(start.url, onward)
            request = Request(onward, cookies=start.cookies if stays else ())

    def _read_page(self, request: Request, is_first: bool) -> _Links | None:
        """The last good copy of a failed page sights nothing, but leads on to the next page."""
        self._pages_left -= 1
        loaded = self._session.get(request, self._links_on)
        if is_first and not loaded.problem:
            loaded = self._checked_start(request, loaded)
        links = loaded.content
        if loaded.problem or not links:
            self.faults.append(f"{readable(request.url)}: {loaded.problem}")
            self.was_told_to_wait |= loaded.result.failure is FetchFailure.WAIT
            self._log.detail(self.faults[-1])
            return links
        self.has_result |= not links.is_blank
        self.sightings.add_page(links.items, loaded.result.at)
        summary = "no results" if links.says_empty else count_of(len(links.items), "item link")
        self._log.detail(f"{readable(request.url)}: {summary}")
        return links

    def _checked_start(self, start: Request, loaded: LoaderPage[_Links]) -> LoaderPage[_Links]:
        key = fingerprint(start.url, start.data, start.cookies)
        if loaded.content and loaded.content.items:
            self.sightings.note_links(key)
        elif loaded.content and loaded.content.is_blank and self.sightings.had_links(key):
            problem = (
                "it had item links before and has none now. If the site has changed, mend"
                " item_links; if it has no results, set `empty` to mark such a page"
            )
            self._session.reject(start, loaded.result, problem)
            return replace(loaded, content=None, problem=problem)
        return loaded

    def _links_on(self, view: View) -> _Links:
        if view.has(self._loader.empty):  # whatever it links to is "you may also like"
            return _Links(says_empty=True)
        items = [canonical(url) for url in view.links(self._loader.item_links)]
        onward = view.links(self._loader.next_page) if self._loader.next_page else []
        return _Links([url for url in dict.fromkeys(items) if len(url) <= LONGEST_URL], onward)
