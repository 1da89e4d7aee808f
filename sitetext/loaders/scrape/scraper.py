"""A loader's time on the site: the listing pass, expiry, and the item pages that are due."""

import json
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice

from sitetext.base.clock import DAY, HOUR
from sitetext.base.digest import fingerprint
from sitetext.base.wording import count_of
from sitetext.jobs.job import Outcome
from sitetext.jobs.log import Log
from sitetext.loaders.db.items import BATCH_ROWS, Items
from sitetext.loaders.db.schema import day_of
from sitetext.loaders.scrape import health
from sitetext.loaders.scrape.fields import version_of
from sitetext.loaders.scrape.identity import Identity
from sitetext.loaders.scrape.item_pages import ItemPages
from sitetext.loaders.scrape.listing import Listing
from sitetext.loaders.scrape.session import LoginFailed, Session
from sitetext.loaders.scrape.updates import Tally, Updates
from sitetext.loaders.settings.declared import Loader
from sitetext.loaders.values import from_json
from sitetext.store.policy import Ending

MOST_FAULTS_TOLD = 5


@dataclass
class ScrapeResult:
    """How a loader's time on the site ended."""

    outcome: Outcome = Outcome.OK
    ending: Ending = Ending.DONE
    troubles: list[str] = field(default_factory=list)
    pages: int = 0
    news: str = ""  # for the short log


def listing_version(loader: Loader, config_digest: str) -> str:
    """When these change, the listings are gone over again without waiting for the schedule."""
    rules = (loader.item_links, loader.next_page, loader.empty, loader.error)
    selectors = tuple(version_of(rule, config_digest) if callable(rule) else rule for rule in rules)
    sent = (loader.fetching.headers, loader.fetching.cookies)
    return fingerprint(_starts_version(loader), selectors, sent, loader.card, loader.item_id)


def _starts_version(loader: Loader) -> str:
    starts = () if callable(loader.start) else loader.start
    return fingerprint([(start.url, start.data, start.cookies) for start in starts])


class Scraper:
    """Brings one loader's items up to date. `rest` keeps to the CPU limit."""

    def __init__(
        self, loader: Loader, items: Items, version: str, log: Log, rest: Callable[[], None]
    ) -> None:
        self.tally, self.updates = Tally(log), Updates(loader, items, version)
        self.item_pages = ItemPages(loader, self.updates, self.tally, log)
        self._loader, self._items, self._log, self._rest = loader, items, log, rest
        passing = json.loads(items.records.state(loader.name).passing or "{}")
        self._identity = Identity(loader.item_id, passing)

    def read_stored_cards(self, stored: Session) -> None:
        """Applies changed rules to the cards of the last pass. It sights nothing."""
        listing = Listing(self._loader, stored, self._items, self.tally, self._log)
        with closing(listing.sightings):
            listing.run(self._identity)
            for key, (_, card, _) in listing.sightings.of_items(self._identity.key):
                item = self._items.find(key)
                if item and card and not card.is_sold and item.card_version != self.updates.version:
                    self.updates.save_card(item, card, None)

    def scrape(self, session: Session) -> ScrapeResult:
        result = ScrapeResult()
        listing = Listing(self._loader, session, self._items, self.tally, self._log)
        try:
            with closing(listing.sightings):
                self._list(listing)
            self._judge_pass(listing, session, result)
            if self.updates.lost_fields and result.outcome is Outcome.OK:
                result.outcome = Outcome.PARTLY
            if self.updates.needs_pages:
                self.item_pages.fetch_due(session, self._identity, listing.addresses)
                self._judge_item_pages(session, result)
        except LoginFailed as error:
            result.troubles.append(error.reason)
            result.outcome = Outcome.STALE if error.failure.is_outage else Outcome.FAILED
            result.ending = Ending.CUT
        pages, result.pages = self.item_pages, session.pages
        counts = {"failed": pages.failures + len(pages.false_sales), "sold": pages.sold}
        more = "".join(f", {count} {what}" for what, count in counts.items() if count)
        result.news = f" ({count_of(session.pages, 'page')}{more})"
        return result

    def _list(self, listing: Listing) -> None:
        try:
            listing.run(self._identity)
        except LoginFailed:
            self._sight(listing)
            raise
        self._sight(listing)

    def _sight(self, listing: Listing) -> None:
        items = self._items
        for day in set(map(day_of, listing.moments)):
            items.add_day(day, is_complete=False)
        if not listing.has_result:
            return
        self._relearn_identity(listing)
        self._spare_lost_fields(listing)
        self.updates.may_miss_cards = bool(listing.faults)
        sightings, count, named = listing.sightings.of_items(self._identity.key), 0, 0
        sold: list[str] = []
        while batch := list(islice(sightings, BATCH_ROWS)):
            with items.records.transaction():
                for key, sighting in batch:
                    if sighting.card and sighting.card.is_sold:
                        sold.append(key)
                    else:
                        self.updates.sight(key, sighting)
            count += len(batch)
            named += sum(bool(self._identity.own_id(one.link)) for _, one in batch)
            self._rest()
        if sold:
            self._sell_by_cards(listing, sold, count - len(sold))
        if self._loader.item_id and named < count:
            tell = self._log.short if named else self._log.problem
            tell(
                f"{self._loader.job_name}: item_id is not found in {count - named} of {count} links"
            )
        if items.is_still_starting() or items.records.state(items.loader).first_pass_at is None:
            items.records.set_state(items.loader, first_pass_at=max(listing.moments))

    def _sell_by_cards(self, listing: Listing, keys: list[str], others: int) -> None:
        items = self._items
        sold = [item.id for item in map(items.find, keys) if item and item.gone_at is None]
        if fault := health.sold_cards_fault(len(sold), items.count_active(), others):
            listing.faults.append(fault)
            return
        with items.records.transaction():
            for item in sold:
                items.sell(item, max(listing.moments))
        self.item_pages.sold += len(sold)

    def _spare_lost_fields(self, listing: Listing) -> None:
        """A field that all cards have lost at once is a redesign, not an edit of every advert."""
        pairs = [
            (from_json(item.card), card.found)
            for link, card, _ in islice(listing.sightings, BATCH_ROWS)
            if card
            and (item := self._items.find(self._identity.key(link)))
            and item.card_version == self.updates.version
        ]
        self.updates.lost_fields = health.lost_fields(pairs)
        for name in self.updates.lost_fields:
            self._log.problem(
                f"{self._loader.job_name}: {name} is on no card any more, so its last values are"
                " kept. Mend `fields`"
            )

    def _relearn_identity(self, listing: Listing) -> None:
        items, old = self._items, self._identity
        links = (sighting.link for sighting in listing.sightings)
        new = self._identity = old.relearnt(links, items.earlier_links())
        if items.records.state(items.loader).keyed_by == new.version:
            return
        with items.records.transaction():
            items.rekey(new.key)
            passing = json.dumps(new.passing)
            items.records.set_state(items.loader, keyed_by=new.version, passing=passing)
        names = sorted({name for own in new.passing.values() for name in own})
        if names and not new.pattern:
            self._log.short(
                f"{self._loader.job_name}: links that differ only in {', '.join(names)} count as"
                " one item; item_id overrules that"
            )

    def _judge_pass(self, listing: Listing, session: Session, result: ScrapeResult) -> None:
        faults, moments = listing.faults, listing.moments
        if not faults and listing.empty_starts < listing.starts:
            starts = _starts_version(self._loader)
            if fault := health.short_pass_fault(self._items, starts, len(moments), max(moments)):
                faults.append(fault)
        if not faults:
            self._expire(min(moments), max(moments))
            return
        told = "the listing pass is incomplete, so nothing expires"
        result.troubles += [f"{told}: {fault}" for fault in faults[:MOST_FAULTS_TOLD]]
        if more := len(faults[MOST_FAULTS_TOLD:]):
            result.troubles.append(
                f"the log has {count_of(more, 'more fault')} of the listing pass"
            )
        result.outcome = Outcome.PARTLY if listing.has_result else Outcome.STALE
        may_resume = listing.was_told_to_wait and session.client.journal.got_further
        result.ending = Ending.WAITING if may_resume else Ending.CUT

    def _expire(self, began: float, ended: float) -> None:
        """After a complete pass. If that began the day before, that day stays incomplete."""
        allowed = self._loader.expire_days * DAY
        allowed -= min(allowed / 24, HOUR)  # daily passes begin a little earlier or later
        with self._items.records.transaction():
            self._items.add_day(day_of(ended), is_complete=True)
            self._items.expire(began - allowed if allowed else float("inf"), ended)

    def _judge_item_pages(self, session: Session, result: ScrapeResult) -> None:
        pages = self.item_pages
        troubles = health.fetch_troubles(pages, self._items.count_active())
        if pages.left and session.is_shut_out:
            troubles.append(f"the site keeps refusing, so {count_of(pages.left, 'page')} must wait")
        result.troubles += troubles
        if troubles and result.outcome is Outcome.OK:
            result.outcome = Outcome.PARTLY
            # An outage is worth another try before the next pass is due. A captcha is not.
            result.ending = Ending.DONE if pages.refusals or session.is_shut_out else Ending.CUT
