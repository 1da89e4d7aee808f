"""The page store: one SQLite file, whose tables each belong to a module of this package."""

from sitetext.store import answers, crash_guard, hosts, responses, sites, texts
from sitetext.store.responses import ResponseStore, StoredResponse


class Store(ResponseStore):
    """All that was fetched and parsed. docs/store.md describes its tables for users."""

    SCHEMA = "".join(part.TABLES for part in (responses, answers, hosts, crash_guard, texts, sites))
    MIGRATIONS = ("".join(part.TO_FORMAT_2 for part in (responses, answers, hosts, texts, sites)),)

    def rules_used(self, page: StoredResponse) -> list[str]:
        return texts.parser_versions(self, page.id)

    def make_room(self) -> None:
        """Packing links loses nothing, so it comes before dropping bodies."""
        with self.transaction():
            while self._used_bytes() > self._max_bytes and texts.pack_links(self):
                pass
            super().make_room()
