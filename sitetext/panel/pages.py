"""Looks a stored page up, and shows what became of each of its blocks."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from urllib.parse import quote

from flask import Blueprint, abort, render_template, request

from sitetext.base.digest import text_key
from sitetext.base.urls import absolute, canonical
from sitetext.panel.masking import asked, masked
from sitetext.panel.paging import fetch_part, part_of
from sitetext.panel.sources import ledger, settings, sources, store
from sitetext.settings.declared import Cleaning, Site
from sitetext.store.client import MOST_REDIRECTS
from sitetext.store.db import StoredResponse
from sitetext.store.sites import PageOutcome
from sitetext.text.page import BlockDecision

PAGES_SHOWN, BLOCKS_SHOWN, CHARACTERS_SHOWN = 50, 300, 200_000

routes = Blueprint("pages", __name__)


@dataclass(frozen=True)
class Stored:
    """A loader's page has no site and no outcome, and one that failed may have no copy."""

    url: str
    page: StoredResponse | None
    site: Site | None = None
    outcome: PageOutcome | None = None

    @property
    def rules(self) -> Cleaning:
        return self.site.cleaning if self.site else settings().cleaning


@routes.get("/page")
def look_up() -> str:
    typed = asked("url").strip()
    stored = _find(typed)
    if not stored:
        return _search(typed)
    body = store().body(stored.page) if stored.page else None
    blocks = list(_blocks(stored, body))
    shown = request.args.get("show", "all")
    wanted = {"kept": [False], "dropped": [True]}.get(shown, [False, True])
    return render_template(
        "page.html",
        stored=stored,
        has_body=body is not None,
        kept=sum(not block.dropped_by for block in blocks),
        total=len(blocks),
        shown=shown,
        part=part_of([block for block in blocks if bool(block.dropped_by) in wanted], BLOCKS_SHOWN),
        queued=[action for action in ("fetch", "index") if stored.url in ledger().queued(action)],
    )


@routes.get("/source")
def source() -> str:
    from sitetext.text.html.decode import decode

    stored = _find(asked("url"))
    body = store().body(stored.page) if stored and stored.page else None
    if not stored or not stored.page or body is None:
        abort(404, "The store has no HTML for that address.")
    encoding, text = decode(body, stored.page.content_type, stored.url, stored.rules.encoding)
    part = part_of(masked(text), CHARACTERS_SHOWN)
    return render_template("source.html", url=stored.url, encoding=encoding, part=part)


def _search(typed: str) -> str:
    query = "SELECT url, bytes, note FROM outcomes WHERE instr(url, ?) OR instr(url, ?) LIMIT ?, ?"
    spellings = (typed, quote(typed, safe="/:?=&%"))
    part = fetch_part(lambda *window: store().all(query, *spellings, *window), PAGES_SHOWN)
    return render_template("pages.html", typed=typed, part=part)


def _find(typed: str) -> Stored | None:
    """Takes an address as it is copied from a browser or the log, with or without its scheme."""
    wholes = [typed] if "://" in typed else [f"https://{typed}", f"http://{typed}"]
    urls = [url for whole in wholes if (url := absolute(whole, whole))]
    on_disk = [typed, quote(typed, safe="/:%")] if typed.startswith("file:") else []
    return next(filter(None, map(_at, [*on_disk, *urls, *map(canonical, urls)])), None)


def _at(url: str, hops: int = 0) -> Stored | None:
    sites = {site.name: site for site in settings().sites}
    for name, _, *row in store().all("SELECT * FROM outcomes WHERE url = ?", url):
        outcome = PageOutcome(*row)
        page = store().page(outcome.page) if outcome.page else _newest_copy(url)
        return Stored(url, None if page and page.location else page, sites.get(name), outcome)
    page = _newest_copy(url)
    if page and page.location:
        return _at(page.location, hops + 1) if hops < MOST_REDIRECTS else None
    return Stored(url, page) if page else None


def _newest_copy(url: str) -> StoredResponse | None:
    return store().page(store().value("SELECT max(id) FROM pages WHERE url = ?", url))


def _blocks(stored: Stored, body: bytes | None) -> Iterator[BlockDecision]:
    """The cleaner's verdicts under today's settings, and what the last run dropped after it."""
    if not stored.page or body is None:
        return
    outcome, is_full = stored.outcome, False
    repeats = set(map(int, outcome.repeats.split())) if outcome else set()
    for block in sources().explain(body, stored.page.content_type, stored.url, stored.rules):
        key = text_key(block.text)
        if block.dropped_by:
            yield block
        elif key in repeats and stored.rules.drop_repeats:
            yield replace(block, dropped_by="an earlier page gave it (DROP_REPEATS)")
        elif is_full := is_full or bool(outcome and key == outcome.cut_at):
            yield replace(block, dropped_by="the site's max_kb was reached")
        else:
            yield block
