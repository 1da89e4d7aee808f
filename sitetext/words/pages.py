"""The index's own copy of each page's paragraphs, which outlives the page store's.

A paragraph is kept once for a site. Many pages may hold it; it counts on one, its owner.
"""

from collections.abc import Iterable

from sitetext.base.digest import text_key
from sitetext.words.index import Index
from sitetext.words.sentences import pieces


def put_page(index: Index, url: str, site: str, version: str, paragraphs: Iterable[str]) -> int:
    """Gives the page's id. Each page whose own paragraphs change by this is marked stale."""
    index.run("INSERT OR IGNORE INTO pages (url) VALUES (?)", url)
    page = int(index.value("SELECT id FROM pages WHERE url = ?", url))
    index.run("UPDATE pages SET site = ?, version = ? WHERE id = ?", site, version, page)
    new = {text_key(f"{site}\n{text}"): text for whole in paragraphs for text in pieces(whole)}
    old = index.all(
        "SELECT key, id, paragraphs.page FROM holders JOIN paragraphs ON id = paragraph"
        " WHERE holders.page = ?",
        page,
    )
    for key, paragraph, owner in old:
        if new.pop(key, None) is None:
            _let_go(index, page, paragraph, owner)
    index.run_many(
        "INSERT OR IGNORE INTO paragraphs VALUES (NULL, ?, ?, ?)",
        ((key, page, text) for key, text in new.items()),
    )
    index.run_many(
        "INSERT INTO holders SELECT ?, id FROM paragraphs WHERE key = ?",
        ((page, key) for key in new),
    )
    if new:
        _mark_stale(index, page)
    return page


def own_paragraphs(index: Index, page: int) -> list[tuple[int, str]]:
    return index.all(
        "SELECT id, text FROM holders JOIN paragraphs ON id = paragraph"
        " WHERE holders.page = ? AND paragraphs.page = holders.page ORDER BY paragraph",
        page,
    )


def _let_go(index: Index, page: int, paragraph: int, owner: int) -> None:
    index.run("DELETE FROM holders WHERE page = ? AND paragraph = ?", page, paragraph)
    if owner != page:
        return
    _mark_stale(index, page)
    if heir := index.value("SELECT min(page) FROM holders WHERE paragraph = ?", paragraph):
        index.run("UPDATE paragraphs SET page = ? WHERE id = ?", heir, paragraph)
        _mark_stale(index, heir)
    else:
        index.run("DELETE FROM paragraphs WHERE id = ?", paragraph)


def _mark_stale(index: Index, page: int) -> None:
    index.run("UPDATE pages SET stale = 1 WHERE id = ?", page)
