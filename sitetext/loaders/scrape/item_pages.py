"""Keeps the values from the items' own pages up to date, from the site or from the store."""

import time
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain

from sitetext.base.clock import DAY, HOUR, is_within
from sitetext.base.urls import readable
from sitetext.fetch.messages import FetchFailure
from sitetext.jobs.log import Log
from sitetext.loaders.db.items import Item, Link
from sitetext.loaders.scrape.fields import FieldValues, read_fields
from sitetext.loaders.scrape.identity import Identity, request_of
from sitetext.loaders.scrape.session import LoaderPage, Session, read_stored
from sitetext.loaders.scrape.sold import ItemPage, Sale, read_item_page
from sitetext.loaders.scrape.updates import Tally, Updates
from sitetext.loaders.scrape.view import Unreadable, View
from sitetext.loaders.settings.declared import Loader, Source
from sitetext.loaders.values import from_json, keeping_dates
from sitetext.store.crash_guard import CrashGuard
from sitetext.store.db import Store

LONGEST_BACK_OFF = 7 * DAY
MOST_CONTROLS = 3


def is_due(item: Item, refresh_days: float, version: str, now: float) -> bool:
    """A failed page is tried on the next run, then after 1, 2, 4... hours.

    One that lacked a required field may have been a passing notice, but is more often a wrong
    selector, which needs no download; it waits 1, 2, 4... days. So does one that is sold.
    """
    if item.problem:
        wait = HOUR * 2 ** min(item.failures - 2, 20) if item.failures > 1 else 0
        return not is_within(min(wait, LONGEST_BACK_OFF), item.tried_at, now)
    back_off = min(refresh_days, 2 ** min(max(item.failures - 1, 0), 20))
    if item.is_sold:
        return item.is_stale or not is_within(back_off * DAY, item.tried_at, now)
    is_recent = is_within((back_off if item.lacks else refresh_days) * DAY, item.fetched_at, now)
    return item.is_stale or item.parser_version != version or not is_recent


class ItemPages:
    """Reads one loader's item pages, and counts how that went."""

    def __init__(self, loader: Loader, updates: Updates, tally: Tally, log: Log) -> None:
        self.fetched = self.left = self.sold = 0
        self.failures = self.refusals = 0
        self.failed: dict[bool, str] = {}  # an example, by whether it was a refusal
        self.false_sales: list[str] = []  # examples of what was taken for an outage
        self._loader, self._updates, self._items = loader, updates, updates.items
        self._tally, self._log = tally, log
        self._sales: dict[int, Sale] = {}

    def read_stored_again(self, store: Store, guard: CrashGuard) -> Iterator[str]:
        """Applies changed rules, giving each URL. With no stored page, the values stay."""
        for item in chain.from_iterable(self._items.outdated(self._updates.version)):
            page = store.page(item.page or 0)
            body = store.body(page) if page and page.digest == item.page_digest else None
            values = None
            try:
                if page and body is not None:
                    values = read_stored(page, body, self._stored_values, self._loader, guard)
            except Unreadable as reason:
                self._log.detail(f"{readable(item.url)}: {reason}")
            if page and values:
                self._tally.add(item.url, values)
                found = keeping_dates(values.found, values.ranges, from_json(item.found))
                self._updates.save_page(item, page, found, None)
            else:
                self._items.update(item.id, page=None)
            yield item.url

    def fetch_due(self, session: Session, identity: Identity, listings: Collection[str]) -> None:
        """Those never fetched come first, then those that have waited longest.

        Only listed items are asked for: what is at the address of another may be anything.
        """
        fetch = partial(self._fetch, session, identity, listings)
        controls: list[int] = []
        due, now = [], time.time()
        for item in chain.from_iterable(self._items.listed_and_untried()):
            if is_due(item, self._loader.refresh_days, self._updates.version, now):
                due.append((item.tried_at or 0, item.id))
            elif item.found and not (item.problem or item.is_sold or item.lacks):
                controls = [item.id, *controls][:MOST_CONTROLS]
        room = self._loader.fetching.max_pages - self._items.count_tried()
        for number, (_, item_id) in enumerate(sorted(due)):
            if session.is_shut_out or number >= room:
                self.left = len(due) - number
                break
            fetch(item_id)
        # The few that were due may all be sold. Then others show whether the site still works.
        is_doubtful = len(self._sales) > self._items.count_fetched()
        works = not is_doubtful or any(not session.is_shut_out and fetch(one) for one in controls)
        self._settle_sales(works)

    def _stored_values(self, view: View) -> FieldValues | None:
        if view.has(self._loader.error) or view.has(self._loader.gone):
            return None
        return read_fields(view, self._loader, Source.PAGE)

    def _fetch(
        self, session: Session, identity: Identity, listings: Collection[str], item_id: int
    ) -> bool:
        """True if the item's own page came."""
        item = self._items.get(item_id)
        request = request_of(Link(item.url, item.request))
        is_current = item.parser_version == self._updates.version and not item.lacks
        read = partial(read_item_page, self._loader, identity, listings, item)
        loaded = session.get(request, read, item.page_digest if is_current else None)
        content = None if loaded.problem else loaded.content
        is_missing = loaded.result.failure is FetchFailure.GONE
        if sale := Sale.MISSING if is_missing else content and content.sale:
            if item.is_sold:
                self._sell(item, sale)
            else:
                self._sales[item.id] = sale
            return False
        if content and is_current and self._has_gone_blank(item, content):
            loaded = replace(loaded, problem="the page has none of the fields any more")
            session.reject(request, loaded.result, loaded.problem)
        if loaded.problem:
            self._note_failure(item, loaded)
        else:
            self._save(item, loaded)
        return not loaded.problem

    def _save(self, item: Item, loaded: LoaderPage[ItemPage]) -> None:
        page, content, at = loaded.result.page, loaded.content, loaded.result.at
        assert page
        self.fetched += 1
        lacks = ", ".join(content.lacks) if content else ""
        outcome = f"no record, as it lacks {lacks}" if lacks else "read" if content else "unchanged"
        self._log.detail(f"{readable(item.url)}: {outcome}")
        with self._items.records.transaction():
            if item.is_sold and not lacks:
                self._items.bring_back(item, self._items.records.last_day(self._loader.name))
                item = self._items.get(item.id)
            if content and not item.is_sold:
                self._tally.add(item.url, content.values)
                self._updates.save_page(item, page, content.values.found, at)
            failures = (0 if item.problem else item.failures) + 1 if lacks else 0
            tried = {"tried_at": time.time(), "failures": failures, "problem": None}
            self._items.update(item.id, page=page.id, fetched_at=at, is_stale=None, **tried)

    def _has_gone_blank(self, item: Item, content: ItemPage) -> bool:
        """With nothing required, a maintenance notice would otherwise wipe the values."""
        old = from_json(item.found)
        had_values = any(old.get(name) is not None for name in content.values.found)
        return content.is_blank and not content.lacks and had_values

    def _settle_sales(self, site_works: bool) -> None:
        """When most items say that they are gone, it is the site that has failed."""
        items = [self._items.get(item_id) for item_id in self._sales]
        with_values = sum(bool(item.found) for item in items)
        is_most = 2 * with_values > self._items.count_active()
        is_none_fine = not (site_works or self._items.count_fetched())
        is_outage = len(items) > 1 and (is_most or is_none_fine or (with_values and not site_works))
        with self._items.records.transaction():
            for item in items:
                if is_outage:
                    self.false_sales.append(f"{readable(item.url)}: {self._sales[item.id]}")
                    self._note_try(item, self._sales[item.id])
                else:
                    self._sell(item, self._sales[item.id])

    def _sell(self, item: Item, sale: Sale) -> None:
        self._log.detail(f"{readable(item.url)}: gone, as {sale}")
        self.sold += bool(item.found and not item.is_sold)
        self._items.take_back_losses(item)
        self._items.sell(item.id, time.time())
        # An advert that was never read may only be newer than its page, so it is tried sooner.
        problem, failures = None if item.found else sale, item.failures + 1 if item.is_sold else 1
        self._items.update(
            item.id, tried_at=time.time(), failures=failures, problem=problem, is_stale=None
        )

    def _note_failure(self, item: Item, loaded: LoaderPage[ItemPage]) -> None:
        self.failures += 1
        self.refusals += loaded.is_refusal
        self.failed.setdefault(loaded.is_refusal, f"{readable(item.url)}: {loaded.problem}")
        if loaded.result.failure is not FetchFailure.NOT_ATTEMPTED:  # else it was not asked for
            self._note_try(item, loaded.problem)

    def _note_try(self, item: Item, problem: str) -> None:
        self._log.detail(f"{readable(item.url)}: {problem}")
        failures = item.failures + 1 if item.problem else 1
        self._items.update(item.id, tried_at=time.time(), failures=failures, problem=problem)
