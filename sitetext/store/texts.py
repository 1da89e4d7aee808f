"""Parsed pages, kept so that each version of a page is parsed once under the same rules."""

import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from sitetext.base.database import Damaged, Database
from sitetext.text.page import Candidate, Metadata, ParsedPage, Relations

TABLES = """
CREATE TABLE texts (  -- a response as it was parsed
    page INTEGER,
    rules TEXT,  -- the parser version: a digest of its code and settings
    title TEXT,
    visible_digest TEXT,  -- of all that a reader sees, menus included
    problem TEXT,  -- why it has no text, or ''
    paragraphs TEXT,  -- those chosen on this page alone, parted by empty lines
    links TEXT,  -- one a line; packed with zlib once the store has passed STORE_MAX_MB
    details TEXT,  -- JSON: the other fields of ParsedPage or of Listing
    PRIMARY KEY (page, rules)
);
CREATE INDEX unpacked_links ON texts (page) WHERE typeof(links) = 'text';
"""
TO_FORMAT_2 = """
ALTER TABLE texts ADD COLUMN details TEXT;
CREATE INDEX unpacked_links ON texts (page) WHERE typeof(links) = 'text';
"""
_PACKED_AT_ONCE = 20
_Traits = tuple[object, ...]  # a Candidate's fields after its text
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode


@dataclass(frozen=True)
class Listing(ParsedPage):
    """A sitemap, a feed or a folder: addresses, and no text."""

    listings: Sequence[str] = ()  # further sitemaps
    dates: Mapping[str, float] = field(default_factory=dict)  # when an address last changed
    home: str = ""  # the site that a feed belongs to


def save_text(store: Database, page: int, parser_version: str, text: ParsedPage) -> int:
    """Gives the size of what was added."""
    details: object
    if isinstance(text, Listing):
        details = {"listings": text.listings, "dates": text.dates, "home": text.home}
    else:
        details = [*_packed(text.candidates), text.relations, text.metadata]
    long = ("\n\n".join(text.paragraphs), "\n".join(text.links), _encode(details))
    store.run(
        "INSERT OR REPLACE INTO texts (page, rules, title, visible_digest, problem, paragraphs,"
        " links, details) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        *(page, parser_version, text.title, text.visible_digest, text.problem, *long),
    )
    return sum(map(len, long))


def load_text(
    store: Database, page: int, parser_version: str, with_links: bool = True
) -> ParsedPage | None:
    row = store.one(
        "SELECT title, visible_digest, problem, paragraphs, details,"
        " CASE WHEN ? THEN links ELSE '' END FROM texts WHERE page = ? AND rules = ?",
        *(with_links, page, parser_version),
    )
    if not row:
        return None
    title, visible_digest, problem, joined, encoded, packed = row
    paragraphs = joined.split("\n\n") if joined else []
    try:
        links = (packed if isinstance(packed, str) else zlib.decompress(packed).decode()).split()
        details = json.loads(encoded or "null")
    except (ValueError, zlib.error) as error:
        raise Damaged(store.path, error) from None
    if isinstance(details, dict):
        return Listing(title, (), links, problem=problem, **details)
    if not details:  # a row of format 1, whose HTML may be gone
        return ParsedPage(title, list(map(Candidate, paragraphs)), links, visible_digest, problem)
    traits, numbers, dropped, relations, metadata = details
    candidates = _unpacked(traits, numbers, paragraphs, dropped)
    known = (Relations(*relations), Metadata(*metadata))
    return ParsedPage(title, candidates, links, visible_digest, problem, *known)


def _packed(candidates: Sequence[Candidate]) -> tuple[list[_Traits], list[int], list[str]]:
    """Most paragraphs of a page are alike but for their text, so their traits are written once."""
    traits: dict[_Traits, int] = {}
    numbers = [traits.setdefault(each[1:], len(traits)) for each in candidates]
    return list(traits), numbers, [each.text for each in candidates if not each.kept]


def _unpacked(
    traits: list[list[object]], numbers: list[int], kept: list[str], dropped: list[str]
) -> list[Candidate]:
    texts = iter(dropped), iter(kept)
    sources = [(texts[bool(each[0])], each) for each in traits]
    rows = ((next(source), *rest) for source, rest in map(sources.__getitem__, numbers))
    return [tuple.__new__(Candidate, row) for row in rows]  # at half the cost of Candidate()


def parser_versions(store: Database, page: int) -> list[str]:
    """Those under which the page has a parsed text, the latest first."""
    query = "SELECT rules FROM texts WHERE page = ? ORDER BY rowid DESC"
    return [version for (version,) in store.all(query, page)]


def pack_links(store: Database) -> bool:
    """Frees some room, as every page repeats its site's menu. False when all are packed."""
    query = "SELECT rowid, links FROM texts WHERE typeof(links) = 'text' LIMIT ?"
    rows = store.all(query, _PACKED_AT_ONCE)
    packed = [(zlib.compress(links.encode()), row) for row, links in rows]
    store.run_many("UPDATE texts SET links = ? WHERE rowid = ?", packed)
    return bool(rows)


def purge_texts(store: Database) -> None:
    """Of a page's outdated texts the latest stays, as its HTML may be gone."""
    store.run(
        "DELETE FROM texts WHERE rowid IN"
        " (SELECT rowid FROM texts WHERE page NOT IN (SELECT id FROM pages))"
    )
    store.run(
        "DELETE FROM texts WHERE rowid IN (SELECT rowid FROM texts EXCEPT"
        " SELECT max(rowid) FROM texts GROUP BY page EXCEPT"
        " SELECT texts.rowid FROM outcomes JOIN texts USING (page, rules))"
    )
