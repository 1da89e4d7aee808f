"""Which of a page's links the walk takes, and a count of those that it leaves."""

import sqlite3
from collections.abc import Iterator, Sequence

from sitetext.base.urls import host_of, readable
from sitetext.settings.declared import Site
from sitetext.site.gather.address import Address, address_of
from sitetext.site.gather.patterns import pattern_of
from sitetext.site.gather.scope import NOT_A_PAGE, Scope
from sitetext.site.gather.service import Refusal, refusal
from sitetext.store.outcomes import Note, Topic
from sitetext.text.html.links import LinkMark
from sitetext.text.page import ParsedPage

TABLES = """
CREATE TABLE left_out (
    url TEXT PRIMARY KEY,
    topic TEXT, subject TEXT,  -- as in a Note; NULL if it is not worth a note
    reason TEXT                -- a Refusal, or the setting that bars it
) WITHOUT ROWID;
"""
REMEMBERED = 8192
MOST_NOTES = 50


class LinkFilter:
    """Applies the scope and the rules for service links, once to each address."""

    def __init__(self, site: Site, scope: Scope, db: sqlite3.Connection) -> None:
        self._site, self._scope, self._db = site, scope, db
        self._admitted: dict[str, bool] = {}

    def of_page(self, url: str, text: ParsedPage) -> list[str]:
        marks, page = text.relations.marks, address_of(url)
        wanted = self._note_relations(url, text)
        admitted, links = self._admitted, []
        for link in (*text.links, *wanted):
            if (is_taken := admitted.get(link)) is None:
                is_taken = self._admits(link, marks.get(link, 0), page)
            if is_taken:
                links.append(link)
        return links

    def entrance(self, text: ParsedPage) -> list[str]:
        """For a splash page, whose only way on is a choice of language or a label like "Enter"."""
        for url in text.links:
            address = address_of(url)
            if not self._scope.bars_link(url) and not refusal(address, 0, address):
                self._db.execute("DELETE FROM left_out WHERE url = ?", (url,))
                if self._admitted.pop(url, None) is False:
                    return [url]
        return []

    def of_listing(self, urls: Sequence[str]) -> list[str]:
        return [url for url in urls if self._admits(url, 0, address_of(url))]

    def bars_redirect(self, url: str) -> str:
        if setting := self._scope.bars_redirect(url):
            self._leave_out_of_scope(url, setting)
            return f"which is left out by {setting}"
        address = address_of(url)
        is_action = self._skips and refusal(address, 0, address) is Refusal.ACTION
        return f"where {Refusal.ACTION}" if is_action else ""

    def settings_that_bar(self) -> list[str]:
        query = "SELECT DISTINCT reason FROM left_out WHERE topic IS NOT ? ORDER BY 1"
        reasons = [reason for (reason,) in self._db.execute(query, (Topic.SKIPPED,))]
        return [reason for reason in reasons if reason != NOT_A_PAGE]

    def notes(self, topic: Topic) -> Iterator[Note]:
        query = (
            "SELECT subject, count(*), min(url), reason FROM left_out WHERE topic = ?"
            " GROUP BY subject, reason ORDER BY 2 DESC, 1 LIMIT ?"
        )
        return (Note(topic, *row) for row in self._db.execute(query, (topic, MOST_NOTES)))

    @property
    def _skips(self) -> bool:
        return self._site.fetching.skip_service_pages

    def _note_relations(self, url: str, text: ParsedPage) -> list[str]:
        """Refuses the feeds and the unwanted translations, and gives the wanted ones."""
        relations, languages, wanted = text.relations, self._site.cleaning.languages, []
        for link, mark in relations.marks.items() if self._skips else ():
            if mark & LinkMark.FEED and link != url and self._admitted.get(link) is not False:
                self._refuse(link, Refusal.FEED)
        for link, code in relations.translations.items():
            if code in languages:
                wanted.append(link)
            elif languages and code != "x" and link != url:  # "x-default" has no language
                self._refuse(link, Refusal.TRANSLATION)
            elif link not in self._admitted and not self._scope.bars_link(link):
                self._admitted[link] = True  # it has an address of its own, so it is no switch
        return wanted

    def _admits(self, url: str, mark: int, page: Address) -> bool:
        if len(self._admitted) >= REMEMBERED:
            self._admitted.clear()
        if setting := self._scope.bars_link(url):
            self._leave_out_of_scope(url, setting)
        elif not self._db.execute("SELECT 1 FROM left_out WHERE url = ?", (url,)).fetchone():
            why = refusal(address_of(url), mark, page) if self._skips else None
            if why is Refusal.ACTION or (why and not self._site.include):
                self._refuse(url, why)
            else:
                self._admitted[url] = True
                return True
        self._admitted[url] = False
        return False

    def _refuse(self, url: str, why: Refusal) -> None:
        if why is not Refusal.FEED or not self._scope.bars_link(url):
            self._leave(url, Topic.SKIPPED, readable(pattern_of(address_of(url))), why)

    def _leave_out_of_scope(self, url: str, setting: str) -> None:
        is_elsewhere = setting in ("same_domain", "below_start") and not self._scope.is_own_host(
            url
        )
        self._leave(url, Topic.HOST if is_elsewhere else None, host_of(url), setting)

    def _leave(self, url: str, topic: Topic | None, subject: str, reason: str) -> None:
        query = "INSERT OR IGNORE INTO left_out (url, topic, subject, reason) VALUES (?, ?, ?, ?)"
        self._db.execute(query, (url, topic, subject, reason))
        self._admitted[url] = False
