"""Keeps each item's found values up to date, from the site or from the stored pages."""

import json
import time
from collections import Counter
from itertools import chain

from sitetext.base.clock import DAY, HOUR, Clock, is_within
from sitetext.base.urls import readable
from sitetext.fetch.messages import FetchFailure, Request
from sitetext.jobs.context import Progress
from sitetext.jobs.log import Log
from sitetext.loaders.db.items import Item, Items
from sitetext.loaders.scrape.fields import Doubt, FieldValues, read_fields
from sitetext.loaders.scrape.session import LoaderPage, Session, Unreadable, read_stored
from sitetext.loaders.scrape.view import View
from sitetext.loaders.settings.declared import Loader
from sitetext.store.crash_guard import CrashGuard
from sitetext.store.db import Store, StoredResponse

LONGEST_BACK_OFF = 7 * DAY


def is_due(item: Item, refresh_days: float, version: str, now: float) -> bool:
    """A failed page is tried on the next run, then after 1, 2, 4... hours.

    One that lacked a required field may have been a passing notice, but is more often a wrong
    selector, which needs no download; it waits 1, 2, 4... days.
    """
    if item.problem:
        wait = HOUR * 2 ** min(item.failures - 2, 20) if item.failures > 1 else 0
        return not is_within(min(wait, LONGEST_BACK_OFF), item.tried_at, now)
    days = (
        min(refresh_days, 2 ** min(max(item.failures - 1, 0), 20)) if item.lacks else refresh_days
    )
    return item.parser_version != version or not is_within(days * DAY, item.fetched_at, now)


class ItemPages:
    """Reads one loader's item pages, and counts how that went."""

    def __init__(self, loader: Loader, items: Items, version: str, log: Log) -> None:
        self._version = version
        self.read = self.fetched = self.left = 0
        self.failed: list[tuple[str, LoaderPage[FieldValues]]] = []  # the first of each kind
        self.failures = self.refusals = 0
        self.empty: Counter[str] = Counter()
        self.doubts: dict[tuple[str, type], tuple[int, str, Doubt]] = {}
        self._loader, self._items, self._log = loader, items, log

    def read_stored_again(
        self, store: Store, guard: CrashGuard, clock: Clock, progress: Progress
    ) -> None:
        """Applies changed rules. An item whose page is no longer stored keeps its values."""
        for item in chain.from_iterable(self._items.outdated(self._version)):
            clock.check()
            self._read_again(item, store, guard)
            clock.advance()
            progress(self._loader.job_name, self.read, 0, item.url)

    def fetch_due(self, session: Session) -> None:
        """Those never fetched come first, then those that have waited longest."""
        done = self._items.count_tried()
        for item_id in self._due():
            if session.is_shut_out or done >= self._loader.fetching.max_pages:
                self.left += 1
                continue
            self._fetch(self._items.get(item_id), session)
            done += 1

    def _due(self) -> list[int]:
        due = [
            (item.tried_at or 0, item.id)
            for item in chain.from_iterable(self._items.untried())
            if is_due(item, self._loader.refresh_days, self._version, time.time())
        ]
        return [item_id for _, item_id in sorted(due)]

    def _read_again(self, item: Item, store: Store, guard: CrashGuard) -> None:
        page = store.page(item.page or 0)
        body = store.body(page) if page and page.digest == item.page_digest else None
        if page and body is not None:
            try:
                view, values = read_stored(page, body, self._read, self._loader, guard)
                if not view.has(self._loader.error):
                    self._save(item, page, values, is_news=False)
                    return
            except Unreadable as reason:
                self._log.detail(f"{readable(item.url)}: {reason}")
        self._items.update(item.id, page=None)

    def _fetch(self, item: Item, session: Session) -> None:
        request = Request(item.url)
        known = (
            item.page_digest if item.parser_version == self._version and not item.lacks else None
        )
        loaded = session.get(request, self._read, known)
        page, values = loaded.result.page, loaded.content
        if not loaded.problem and values and self._has_gone_blank(item, values):
            loaded = LoaderPage(loaded.result, None, "the page has none of the fields any more")
            session.reject(request, loaded.result, loaded.problem)
        if loaded.problem or not page:
            self._note_failure(item, loaded)
            return
        self.fetched += 1
        lacks = ", ".join(values.lacks) if values else ""
        outcome = f"no record, as it lacks {lacks}" if lacks else "read" if values else "unchanged"
        self._log.detail(f"{readable(item.url)}: {outcome}")
        with self._items.records.transaction():
            if values:
                self._save(item, page, values, is_news=True)
            failures = (0 if item.problem else item.failures) + 1 if lacks else 0
            self._items.update(item.id, page=page.id, fetched_at=loaded.result.at, problem=None)
            self._items.update(item.id, tried_at=time.time(), failures=failures)

    def _has_gone_blank(self, item: Item, values: FieldValues) -> bool:
        """With nothing required, a maintenance notice would otherwise wipe the values."""
        had_values = any(value is not None for value in json.loads(item.found or "{}").values())
        return (
            values.is_blank
            and not values.lacks
            and had_values
            and item.parser_version == self._version
        )

    def _note_failure(self, item: Item, loaded: LoaderPage[FieldValues]) -> None:
        self._log.detail(f"{readable(item.url)}: {loaded.problem}")
        self.failures += 1
        self.refusals += loaded.is_refusal
        if all(loaded.is_refusal != other.is_refusal for _, other in self.failed):
            self.failed.append((item.url, loaded))
        if (
            loaded.result.failure is not FetchFailure.NOT_ATTEMPTED
        ):  # else it was not even asked for
            count = item.failures + 1 if item.problem else 1
            self._items.update(
                item.id, tried_at=time.time(), failures=count, problem=loaded.problem
            )

    def _read(self, view: View) -> FieldValues:
        return read_fields(view, self._loader)

    def _save(self, item: Item, page: StoredResponse, values: FieldValues, is_news: bool) -> None:
        """`is_news`: the page has changed and the rules have not, so the past stays as it was."""
        self._tally(item, values)
        found, lacks = values.found, json.dumps(values.lacks) if values.lacks else None
        if item.gone_at is not None:  # its page will be purged, so a slip could not be mended
            known = {name: value for name, value in found.items() if value is not None}
            found = found | json.loads(item.found or "{}") | known
        is_edit = is_news and item.parser_version == self._version
        columns: dict[str, object] = {"lacks": lacks, "page_digest": page.digest}
        columns["found_before"] = item.found_before or item.found if is_edit else None
        columns["found"] = item.found if lacks else json.dumps(found, ensure_ascii=False)
        if not (is_news and lacks and item.lacks):
            columns["read_in"] = self._items.attempt
        self._items.update(item.id, parser_version=self._version, matched_by=None, **columns)

    def _tally(self, item: Item, values: FieldValues) -> None:
        self.read += 1
        self.empty.update(name for name, value in values.found.items() if value is None)
        for doubt in values.doubts:
            self._log.detail(f"{readable(item.url)}: {doubt.field}: {doubt.cause}")
            count, url, first = self.doubts.get((doubt.field, doubt.kind), (0, item.url, doubt))
            self.doubts[doubt.field, doubt.kind] = count + 1, url, first
