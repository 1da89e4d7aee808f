"""A listing pass: pages through each start, and collects the items that it links to."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from sitetext.base.digest import fingerprint, text_key
from sitetext.base.urls import keeps_secrets, readable
from sitetext.base.wording import count_of
from sitetext.fetch.messages import JSON, FetchFailure, Request
from sitetext.jobs.log import Log
from sitetext.loaders.db.items import Card, Items, Sighting, Sightings
from sitetext.loaders.scrape.fields import FieldValues, as_several
from sitetext.loaders.scrape.identity import Identity
from sitetext.loaders.scrape.links import ListingPage, read_listing
from sitetext.loaders.scrape.session import LoaderPage, Session
from sitetext.loaders.scrape.updates import Tally
from sitetext.loaders.settings.declared import Loader, read_request
from sitetext.settings.source import describe_error

_PAGE = r"\{page\}|%7Bpage%7D"
# How servers answer for a page that they do not have.
_PAST_THE_END = (204, 400, 404, 410, 416, 422)


def numbered(start: Request, number: int) -> Request:
    """With {page} filled in. In JSON, a string that is only that becomes a number."""
    data = start.data
    if data is not None:
        whole = r'"\{page\}"|' if start.content_type == JSON else ""
        data = re.sub((whole + _PAGE).encode(), b"%d" % number, data)
    return replace(start, url=re.sub(_PAGE, str(number), start.url), data=data)


def _card_of(values: FieldValues | None, is_sold: bool) -> Card | None:
    return Card(values.found, values.ranges, values.has_matches, is_sold) if values else None


class Listing:
    """One pass over a loader's listings. It is complete if it ends with no faults."""

    def __init__(
        self, loader: Loader, session: Session, items: Items, tally: Tally, log: Log
    ) -> None:
        self.sightings = Sightings()
        self.faults: list[str] = []
        self.moments: list[float] = []  # when each page that had items, or said "none", was given
        self.addresses: set[str] = set()  # of the pages, without their queries
        self.has_result = False  # some page gave links, or said that there are none
        self.empty_starts = self.starts = 0
        self.was_told_to_wait = False
        self._loader, self._session, self._items = loader, session, items
        self._tally, self._log = tally, log
        self._pages_left = loader.fetching.max_pages

    def run(self, identity: Identity) -> None:
        for start in self._starts():
            if not self._may_go_on():
                return
            self.starts += 1
            self._page_through(self._session.at_home(start), identity)
        if not (self.faults or self.has_result):
            rule = self._loader.item_links
            named = f"item_links = {rule!r}" if isinstance(rule, str) else "item_links"
            where = f"in card = {self._loader.card!r} " if self._loader.card else ""
            self.faults.append(
                f"{named} finds no link {where}on any listing page."
                " Mend it, or set `empty` to mark a page with no results"
            )

    def _starts(self) -> Iterator[Request]:
        if not callable(self._loader.start):
            yield from self._loader.start
            return
        count = 0
        try:
            for entry in as_several(self._loader.start()):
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

    def _page_through(self, start: Request, identity: Identity) -> None:
        """Only a page with new items leads on: past its end, many a site repeats its last page."""
        is_counted = numbered(start, 1) != start
        first = numbered(start, 1)
        waiting, number = deque([first]), 0
        asked: set[object] = {first, replace(first, cookies=())}
        seen: set[int] = set()
        while waiting and (not number or self._may_go_on()):
            request, number, count = waiting.popleft(), number + 1, len(seen)
            page = self._read_page(request, is_first=number == 1, may_be_missing=is_counted)
            if not page:
                continue
            # A token that is new on every page would make a repeated page look new.
            identity = identity.relearnt(page.items, ()) if number == 1 else identity
            seen.update(text_key(identity.key(link)) for link in page.items)
            if len(seen) == count:
                continue
            if is_counted:
                waiting.append(numbered(start, number + 1))
                continue
            if page.dead_end:
                self._note_fault(request, page.dead_end)
            for key, onward in page.onward.items():
                if key not in asked:
                    asked.add(key)
                    cookies = start.cookies if keeps_secrets(start.url, onward.url) else ()
                    waiting.append(replace(onward, cookies=onward.cookies or cookies))

    def _read_page(
        self, request: Request, is_first: bool, may_be_missing: bool
    ) -> ListingPage | None:
        """The last good copy of a failed page sights nothing, but leads on to the next page."""
        self._pages_left -= 1
        loaded = self._session.get(request, partial(read_listing, self._loader))
        if (
            may_be_missing
            and not is_first
            and loaded.result.failure
            and loaded.result.status in _PAST_THE_END
        ):
            return None
        if is_first and not loaded.problem:
            loaded = self._checked_start(request, loaded)
        page, at = loaded.content, loaded.result.at
        if loaded.problem or not page:
            self.was_told_to_wait |= loaded.result.failure is FetchFailure.WAIT
            self._note_fault(request, loaded.problem)
            return page
        self.has_result |= not page.is_blank
        self.empty_starts += is_first and page.says_empty
        self.moments += [at] if is_first or page.items else []
        self.addresses.update(url.partition("?")[0] for url in (request.url, loaded.result.url))
        for link, card in page.items.items():
            if card and link not in page.sold:
                self._tally.add(link.url, card)
        self.sightings.add(
            Sighting(link, _card_of(card, link in page.sold), at)
            for link, card in page.items.items()
        )
        summary = "no results" if page.says_empty else count_of(len(page.items), "item link")
        self._log.detail(f"{readable(request.url)}: {summary}")
        return page

    def _note_fault(self, request: Request, fault: str) -> None:
        self.faults.append(f"{readable(request.url)}: {fault}")
        self._log.detail(self.faults[-1])

    def _checked_start(
        self, start: Request, loaded: LoaderPage[ListingPage]
    ) -> LoaderPage[ListingPage]:
        key = fingerprint(start.url, start.data, start.cookies)
        if loaded.content and loaded.content.items:
            self._items.note_start(key)
        elif loaded.content and loaded.content.is_blank and self._items.start_had_links(key):
            problem = (
                "it had item links before and has none now. If the site has changed, mend"
                " item_links; if it has no results, set `empty` to mark such a page"
            )
            self._session.reject(start, loaded.result, problem)
            return replace(loaded, content=None, problem=problem)
        return loaded
