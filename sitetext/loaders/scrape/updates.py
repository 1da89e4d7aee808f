"""Writes what listings and pages say of an item into its row, and keeps each change."""

from collections import Counter

from sitetext.base.urls import readable
from sitetext.jobs.log import Log
from sitetext.loaders.db.items import Card, Item, Items, Link, Sighting
from sitetext.loaders.db.schema import day_of
from sitetext.loaders.scrape.fields import Doubt, FieldValues
from sitetext.loaders.settings.declared import Loader, Source
from sitetext.loaders.values import Found, from_json, keeping_dates, to_json
from sitetext.store.responses import StoredResponse


class Tally:
    """How each field has fared on the pages and cards that a run has read."""

    def __init__(self, log: Log) -> None:
        self.read: Counter[str] = Counter()
        self.empty: Counter[str] = Counter()
        self.doubts: dict[tuple[str, type], tuple[int, str, Doubt]] = {}  # with the first URL
        self._log = log

    def add(self, url: str, values: FieldValues) -> None:
        self.read.update(values.found.keys())
        self.empty.update(name for name, value in values.found.items() if value is None)
        for doubt in values.doubts:
            self._log.detail(f"{readable(url)}: {doubt.field}: {doubt.cause}")
            count, first_url, first = self.doubts.get((doubt.field, doubt.kind), (0, url, doubt))
            self.doubts[doubt.field, doubt.kind] = count + 1, first_url, first


class Updates:
    """A difference is a change only if the site made it: both values were read by one `version`."""

    def __init__(self, loader: Loader, items: Items, version: str) -> None:
        self.items, self.version = items, version
        self.needs_pages = bool(loader.fields_from(Source.PAGE))
        self.lost_fields: list[str] = []  # of the cards; these keep their last values
        self.may_miss_cards = False  # an item's full card may be on a page that failed
        self._loader = loader
        self._on_card = [field.name for field in loader.fields_from(Source.CARD)]

    def sight(self, key: str, sighting: Sighting) -> None:
        """Within one attempt, only the first sighting counts: a resumed pass gives it again."""
        items, (link, card, at) = self.items, sighting
        if not (item := items.find(key)):
            added = items.add(key, link, at)
            if card:
                self.save_card(items.get(added), card, at)
            return
        is_first = item.seen_in != items.attempt
        if is_first:
            items.update(item.id, last_seen=max(item.last_seen, at), seen_in=items.attempt)
            if link != Link(item.url, item.request):
                items.relink(item.id, link)
            if item.gone_at is not None and not (item.is_sold and self.needs_pages):
                items.bring_back(item, day_of(at))
                item = items.get(item.id)
        if card and (is_first or item.card_version != self.version):
            self.save_card(item, card, at)

    def save_card(self, item: Item, card: Card, at: float | None) -> None:
        """`at` is None for a stored listing that is read again."""
        old, is_news = from_json(item.card), item.card_version == self.version
        values = keeping_dates(card.found, card.ranges, old)
        if is_news and not card.has_matches and not set(self._loader.required) & set(values):
            return  # a card of another design must not wipe the values
        kept = (self._on_card if self.may_miss_cards else self.lost_fields) if is_news else []
        values |= {name: old.get(name) for name in kept if values[name] is None}
        if at is not None and not (self.needs_pages or self.lost_fields):
            self.items.update(item.id, fetched_at=at, problem=None)
        if is_news and values == old:
            return
        self.items.update(item.id, card=to_json(values), card_version=self.version)
        if not self.needs_pages:
            self._save(
                item, values, at if is_news else None, parser_version=self.version, page=None
            )
            return
        if item.lacks or (is_news and item.found):
            self.items.update(item.id, is_stale=True)
        if item.found and not item.lacks and item.gone_at is None:
            self._save(item, from_json(item.found) | values, at if is_news else None)

    def save_page(self, item: Item, page: StoredResponse, values: Found, at: float | None) -> None:
        """`at` is None for a stored page that is read again."""
        old, card = from_json(item.found), from_json(item.card)
        found = values | {name: card.get(name, old.get(name)) for name in self._on_card}
        if item.gone_at is not None:  # its page will be purged, so a slip could not be mended
            found = found | old | {name: new for name, new in found.items() if new is not None}
        is_news = item.parser_version == self.version
        columns = {"parser_version": self.version, "page_digest": page.digest}
        self._save(item, found, at if is_news else None, **columns)

    def _save(self, item: Item, found: Found, changed_at: float | None, **columns: object) -> None:
        found = {
            field.name: found[field.name] for field in self._loader.fields if field.name in found
        }
        lacks = [name for name in self._loader.required if found.get(name, "") is None]
        if not lacks:
            columns["found"] = to_json(found)
        if not (changed_at and lacks and item.lacks):  # else it is no news about the site's design
            columns["read_in"] = self.items.attempt
        with self.items.records.transaction():
            if changed_at and not lacks:
                self.items.add_changes(item.id, changed_at, from_json(item.found), found)
            self.items.update(
                item.id, lacks=to_json(lacks) if lacks else None, matched_by=None, **columns
            )
