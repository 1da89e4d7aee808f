"""The page store: one SQLite file, whose tables each belong to a module of this package."""

from sitetext.store import answers, crash_guard, hosts, responses
from sitetext.store.responses import ResponseStore
from sitetext.store.responses import StoredResponse as StoredResponse
from sitetext.text.page import Candidate, ParsedPage

_TEXT_TABLES = """
CREATE TABLE texts (
    page INTEGER, rules TEXT, title TEXT, visible_digest TEXT, problem TEXT,
    paragraphs TEXT, links TEXT, PRIMARY KEY (page, rules)
);
CREATE TABLE sites (
    name TEXT PRIMARY KEY, settings TEXT, pages INTEGER, bytes INTEGER, memory_mb INTEGER,
    failed INTEGER, summary TEXT
);
CREATE TABLE outcomes (
    site TEXT, position INTEGER, url TEXT, page INTEGER, rules TEXT, bytes INTEGER,
    failed INTEGER, note TEXT, repeats TEXT, cut_at INTEGER, PRIMARY KEY (site, position)
) WITHOUT ROWID;
"""


class Store(ResponseStore):
    """All that was fetched and parsed. docs/store.md describes its tables for users."""

    SCHEMA = responses.TABLES + answers.TABLES + hosts.TABLES + crash_guard.TABLES + _TEXT_TABLES
    MIGRATIONS = (responses.TO_FORMAT_2 + answers.TO_FORMAT_2 + hosts.TO_FORMAT_2,)

    def text(self, page_id: int, parser_version: str) -> ParsedPage | None:
        row = self.one(
            "SELECT title, paragraphs, links, visible_digest, problem FROM texts"
            " WHERE page = ? AND rules = ?",
            page_id,
            parser_version,
        )
        if not row:
            return None
        title, paragraphs, links, visible_digest, problem = row
        paragraph_list = paragraphs.split("\n\n") if paragraphs else []
        return ParsedPage(
            title,
            [Candidate(text) for text in paragraph_list],
            links.split(),
            visible_digest,
            problem,
        )

    def rules_used(self, page: StoredResponse) -> list[str]:
        """The fingerprints under which a page has a cleaned text, the latest first."""
        query = "SELECT rules FROM texts WHERE page = ? ORDER BY rowid DESC"
        return [parser_version for (parser_version,) in self.all(query, page.id)]

    def add_text(self, page: StoredResponse, parser_version: str, text: ParsedPage) -> None:
        paragraphs, links = "\n\n".join(text.paragraphs), "\n".join(text.links)
        self.run(
            "INSERT OR REPLACE INTO texts VALUES (?, ?, ?, ?, ?, ?, ?)",
            *(
                page.id,
                parser_version,
                text.title,
                text.visible_digest,
                text.problem,
                paragraphs,
                links,
            ),
        )
        self.note_growth(len(paragraphs) + len(links))

    def fetch_again(self, url: str) -> None:
        answers.fetch_again(self, url)
