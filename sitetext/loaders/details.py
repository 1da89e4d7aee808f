"""Keeps each item's found values up to date, from the site or from the stored pages."""

import json
import time
from collections import Counter
from typing import NamedTuple

from sitetext.base.clock import DAY, HOUR, is_within
from sitetext.base.urls import readable
from sitetext.fetch.messages import FetchFailure, Request
from sitetext.jobs.context import Context
from sitetext.loaders.declared import Loader
from sitetext.loaders.fields import Doubt, Reading, read_fields, rules_of
from sitetext.loaders.schema import Records
from sitetext.loaders.session import Got, Session, Unreadable, read_stored
from sitetext.loaders.view import View
from sitetext.store.db import StoredResponse

LONGEST_BACK_OFF = 7 * DAY


class Item(NamedTuple):
    id: int
    url: str
    gone_at: float | None
    found: str | None  # the latest values that had every required field
    lacks: str | None
    rules: str | None
    page: int | None
    page_digest: str | None
    fetched_at: float | None
    tried_at: float | None
    failures: int
    problem: str | None


COLUMNS = ", ".join(Item._fields)


def is_due(item: Item, refresh_days: float, rules: str, now: float) -> bool:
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
    return item.rules != rules or not is_within(days * DAY, item.fetched_at, now)


class Details:
    def __init__(self, loader: Loader, records: Records, context: Context) -> None:
        self.rules = rules_of(loader, context.settings)
        self.read = self.fetched = self.left = 0
        self.failed: list[tuple[str, Got[Reading]]] = []  # the first of each kind
        self.failures = self.refusals = 0
        self.empty: Counter[str] = Counter()
        self.doubts: dict[tuple[str, type], tuple[int, str, Doubt]] = {}
        self._loader, self._records, self._context = loader, records, context

    def read_stored_again(self) -> None:
        """Applies changed rules. An item whose page is no longer stored keeps its values."""
        outdated = "loader = ? AND page IS NOT NULL AND rules != ?"
        for batch in self._records.items(COLUMNS, outdated, self._loader.name, self.rules):
            for item in map(Item._make, batch):
                self._context.clock.check()
                self._read_again(item)
                self._context.clock.advance()
                self._context.progress(self._loader.job_name, self.read, 0, item.url)

    def fetch_due(self, session: Session) -> None:
        """Those never fetched come first, then those that have waited longest."""
        query = "SELECT count(*) FROM items WHERE loader = ? AND tried_at >= ?"
        done = self._records.value(query, self._loader.name, self._context.attempt)
        for item_id in self._due():
            if session.is_shut_out or done >= self._loader.fetching.max_pages:
                self.left += 1
                continue
            row = self._records.all(f"SELECT {COLUMNS} FROM items WHERE id = ?", item_id)[0]
            self._fetch(Item._make(row), session)
            done += 1

    def _due(self) -> list[int]:
        now, due = time.time(), []
        untried = "loader = ? AND gone_at IS NULL AND NOT coalesce(tried_at BETWEEN ? AND ?, 0)"
        values = (self._loader.name, self._context.attempt, now)
        for batch in self._records.items(COLUMNS, untried, *values):
            due += [
                (item.tried_at or 0, item.id)
                for item in map(Item._make, batch)
                if is_due(item, self._loader.refresh_days, self.rules, now)
            ]
        return [item_id for _, item_id in sorted(due)]

    def _read_again(self, item: Item) -> None:
        store = self._context.store
        page = store.page(item.page or 0)
        body = store.body(page) if page and page.digest == item.page_digest else None
        if page and body is not None:
            try:
                view, reading = read_stored(page, body, self._read, self._loader, self._context)
                if not view.has(self._loader.error):
                    self._save(item, page, reading, is_news=False)
                    return
            except Unreadable as reason:
                self._context.log.detail(f"{readable(item.url)}: {reason}")
        self._records.run("UPDATE items SET page = NULL WHERE id = ?", item.id)

    def _fetch(self, item: Item, session: Session) -> None:
        request = Request(item.url)
        known = item.page_digest if item.rules == self.rules and not item.lacks else None
        got = session.get(request, self._read, known)
        page, reading = got.answer.page, got.content
        if not got.problem and reading and self._has_gone_blank(item, reading):
            got = Got(got.answer, None, "the page has none of the fields any more")
            session.reject(request, got.answer, got.problem)
        if got.problem or not page:
            self._note_failure(item, got)
            return
        self.fetched += 1
        lacks = ", ".join(reading.lacks) if reading else ""
        outcome = f"no record, as it lacks {lacks}" if lacks else "read" if reading else "unchanged"
        self._context.log.detail(f"{readable(item.url)}: {outcome}")
        with self._records.transaction():
            if reading:
                self._save(item, page, reading, is_news=True)
            failures = (0 if item.problem else item.failures) + 1 if lacks else 0
            self._records.run(
                "UPDATE items SET page = ?, fetched_at = ?, tried_at = ?, failures = ?,"
                " problem = NULL WHERE id = ?",
                *(page.id, got.answer.at, time.time(), failures, item.id),
            )

    def _has_gone_blank(self, item: Item, reading: Reading) -> bool:
        """With nothing required, a maintenance notice would otherwise wipe the values."""
        had_values = any(value is not None for value in json.loads(item.found or "{}").values())
        return reading.is_blank and not reading.lacks and had_values and item.rules == self.rules

    def _note_failure(self, item: Item, got: Got[Reading]) -> None:
        self._context.log.detail(f"{readable(item.url)}: {got.problem}")
        self.failures += 1
        self.refusals += got.is_refusal
        if all(got.is_refusal != other.is_refusal for _, other in self.failed):
            self.failed.append((item.url, got))
        if got.answer.failure is not FetchFailure.NOT_ATTEMPTED:  # else it was not even asked for
            self._records.run(
                "UPDATE items SET tried_at = ?, failures = ?, problem = ? WHERE id = ?",
                *(time.time(), item.failures + 1 if item.problem else 1, got.problem, item.id),
            )

    def _read(self, view: View) -> Reading:
        return read_fields(view, self._loader, self._context.settings.config_file)

    def _save(self, item: Item, page: StoredResponse, reading: Reading, is_news: bool) -> None:
        """`is_news`: the page has changed and the rules have not, so the past stays as it was."""
        self._tally(item, reading)
        found, lacks = reading.found, json.dumps(reading.lacks) if reading.lacks else None
        if item.gone_at is not None:  # its page will be purged, so a slip could not be mended
            known = {name: value for name, value in found.items() if value is not None}
            found = found | json.loads(item.found or "{}") | known
        is_old_news = is_news and lacks and item.lacks
        self._records.run(
            """UPDATE items SET found_before = CASE WHEN ? THEN coalesce(found_before, found) END,
                found = coalesce(?, found), lacks = ?, read_in = coalesce(?, read_in), rules = ?,
                page_digest = ?, matched_by = NULL WHERE id = ?""",
            is_news and item.rules == self.rules,
            None if lacks else json.dumps(found, ensure_ascii=False),
            *(lacks, None if is_old_news else self._context.attempt),
            *(self.rules, page.digest, item.id),
        )

    def _tally(self, item: Item, reading: Reading) -> None:
        self.read += 1
        self.empty.update(name for name, value in reading.found.items() if value is None)
        for doubt in reading.doubts:
            self._context.log.detail(f"{readable(item.url)}: {doubt.field}: {doubt.cause}")
            count, url, first = self.doubts.get((doubt.field, doubt.kind), (0, item.url, doubt))
            self.doubts[doubt.field, doubt.kind] = count + 1, url, first
