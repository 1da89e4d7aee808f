"""The index's own copy of each page's paragraphs, which outlives the page store's.

A paragraph is kept once for a site. Many pages may hold it; it counts on one, its owner.
"""

from collections.abc import Iterable

from sitetext.base.database import Row
from sitetext.base.digest import text_key
from sitetext.words.db.schema import WordsDatabase


def put_page(
    db: WordsDatabase, url: str, site: str, version: str, paragraphs: Iterable[str]
) -> Row:
    """Gives the page's id and `stale`. Each page whose own paragraphs change becomes stale."""
    db.run("INSERT OR IGNORE INTO pages (url) VALUES (?)", url)
    page = int(db.value("SELECT id FROM pages WHERE url = ?", url))
    db.run("UPDATE pages SET site = ?, version = ? WHERE id = ?", site, version, page)
    new = {text_key(f"{site}\n{text}"): text for text in paragraphs}
    old = db.all(
        "SELECT key, id, paragraphs.page FROM holders JOIN paragraphs ON id = paragraph"
        " WHERE holders.page = ?",
        page,
    )
    for key, paragraph, owner in old:
        if new.pop(key, None) is None:
            _let_go(db, page, paragraph, owner)
    db.run_many(
        "INSERT OR IGNORE INTO paragraphs (key, page, text) VALUES (?, ?, ?)",
        ((key, page, text) for key, text in new.items()),
    )
    db.run_many(
        "INSERT INTO holders (page, paragraph) SELECT ?, id FROM paragraphs WHERE key = ?",
        ((page, key) for key in new),
    )
    if new:
        _mark_stale(db, page)
    return db.all("SELECT id, stale FROM pages WHERE id = ?", page)[0]


def find_page(db: WordsDatabase, url: str) -> Row | None:
    return db.one("SELECT id, site, version FROM pages WHERE url = ?", url)


def forget_versions(db: WordsDatabase, urls: Iterable[str]) -> None:
    db.run_many("UPDATE pages SET version = '', stale = 1 WHERE url = ?", zip(urls))


def next_stale_page(db: WordsDatabase) -> Row | None:
    return db.one("SELECT id, url FROM pages WHERE stale LIMIT 1")


def mark_counted(db: WordsDatabase, page: int) -> None:
    db.run("UPDATE pages SET stale = 0 WHERE id = ?", page)


def teaching_pages(db: WordsDatabase) -> list[int]:
    return [page for (page,) in db.all("SELECT id FROM pages WHERE taught")]


def site_totals(db: WordsDatabase) -> dict[str, list[int]]:
    query = "SELECT site, sum(words), sum(marked), sum(cedillas), sum(commas) FROM pages GROUP BY 1"
    return {site: numbers for site, *numbers in db.all(query)}


def own_paragraphs(db: WordsDatabase, page: int) -> list[tuple[int, str]]:
    return db.all(
        "SELECT id, text FROM holders JOIN paragraphs ON id = paragraph"
        " WHERE holders.page = ? AND paragraphs.page = holders.page ORDER BY paragraph",
        page,
    )


def _let_go(db: WordsDatabase, page: int, paragraph: int, owner: int) -> None:
    db.run("DELETE FROM holders WHERE page = ? AND paragraph = ?", page, paragraph)
    if owner != page:
        return
    _mark_stale(db, page)
    if heir := db.value("SELECT min(page) FROM holders WHERE paragraph = ?", paragraph):
        db.run("UPDATE paragraphs SET page = ? WHERE id = ?", heir, paragraph)
        _mark_stale(db, heir)
    else:
        db.run("DELETE FROM paragraphs WHERE id = ?", paragraph)


def _mark_stale(db: WordsDatabase, page: int) -> None:
    db.run("UPDATE pages SET stale = 1 WHERE id = ?", page)
