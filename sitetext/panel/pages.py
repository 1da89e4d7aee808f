"""Looks a stored page up, and shows what became of each of its blocks."""

from dataclasses import dataclass
from functools import partial
from itertools import chain
from urllib.parse import quote

from flask import Blueprint, abort, render_template

from sitetext.base.urls import absolute, canonical, site_of
from sitetext.panel.config_lines import ConfigLine, line_for, line_to_drop, line_to_keep
from sitetext.panel.masking import asked, line_name, masked
from sitetext.panel.paging import fetch_part, part_of
from sitetext.panel.sites import has_new_settings
from sitetext.panel.sources import ledger, settings, site_names, sources, store
from sitetext.settings.declared import Cleaning, Site
from sitetext.site.compose.explain import as_composed
from sitetext.site.gather.scope import Scope
from sitetext.store import site_queries as queries
from sitetext.store.outcomes import PageOutcome
from sitetext.store.responses import StoredResponse
from sitetext.store.sites import last_result
from sitetext.store.texts import load_text
from sitetext.text.page import BlockDecision

PAGES_SHOWN, BLOCKS_SHOWN, CHARACTERS_SHOWN = 50, 300, 200_000
MOST_HOPS = 10

routes = Blueprint("pages", __name__)


@dataclass(frozen=True)
class KnownPage:
    """An address in the store. A loader's has no site or outcome; a failed one may lack a copy."""

    url: str
    response: StoredResponse | None
    site: Site | None = None
    outcome: PageOutcome | None = None

    @property
    def cleaning(self) -> Cleaning:
        return self.site.cleaning if self.site else settings().cleaning

    def body(self) -> bytes | None:
        return store().body(self.response) if self.response else None


@routes.get("/page")
def look_up() -> str:
    typed = asked("url").strip()
    page = _find(typed)
    if not page:
        return _search(typed)
    body, outcome, site = page.body(), page.outcome, page.site
    written = queries.written(store(), site.name, page.url) if site else []
    is_outdated = site is not None and has_new_settings(site)
    blocks = _blocks(page, body, [] if is_outdated else written)
    by_fate = {
        "all": blocks,
        "kept": [block for block in blocks if not block.dropped_by],
        "dropped": [block for block in blocks if block.dropped_by],
    }
    shown = asked("show") if asked("show") in by_fate else "all"
    found = _place_of(asked("line"), by_fate[shown])
    return render_template(
        "page.html",
        page=page,
        has_body=body is not None,
        has_new_settings=is_outdated,
        parsed=outcome and load_text(store(), outcome.page or 0, outcome.parser_version, False),
        written=written,
        by_fate=by_fate,
        shown=shown,
        part=part_of(by_fate[shown], BLOCKS_SHOWN, found or 0),
        found=None if found is None else by_fate[shown][found],
        line_to_change=partial(
            _line_to_change, site, sum(len(one.text) for one in by_fate["kept"])
        ),
        queued={item.action: item for item in ledger().queue() if item.target == page.url},
    )


@routes.get("/source")
def source() -> str:
    from sitetext.text.html.decode import decode

    page = _find(asked("url"))
    if not page or not page.response or (body := page.body()) is None:
        abort(404, "The store has no HTML for that address.")
    encoding, text = decode(body, page.response.content_type, page.url, page.cleaning.encoding)
    part = part_of(masked(text), CHARACTERS_SHOWN)
    return render_template("source.html", url=page.url, encoding=encoding, part=part)


def _search(typed: str) -> str:
    part = fetch_part(
        lambda *window: queries.search_pages(store(), site_names(), typed, queries.Window(*window)),
        PAGES_SHOWN,
    )
    urls = [] if part.rows else _addresses(typed)
    sites = [site for site in settings().crawled_sites if not site.is_local]
    site = next((site for site in sites if urls and site_of(site.url) == site_of(urls[0])), None)
    barred_by = Scope(site, site.url).bars_link(urls[0]) if site else ""
    return render_template(
        "pages.html",
        typed=typed,
        part=part,
        site=site,
        is_read=site and last_result(store(), site.name),
        barred_by=barred_by,
        line_for=site and partial(line_for, settings(), site),
    )


def _addresses(typed: str) -> list[str]:
    """Takes an address as it is copied from a browser or the log, with or without its scheme."""
    if typed.startswith("file:"):
        return [typed, quote(typed, safe="/:%")]
    wholes = [typed] if "://" in typed else [f"https://{typed}", f"http://{typed}"]
    urls = [url for whole in wholes if (url := absolute(whole, whole))]
    return list(dict.fromkeys([*urls, *map(canonical, urls)]))


def _find(typed: str) -> KnownPage | None:
    """A page of a site's latest text goes before a copy that is only left in the store."""
    urls = _addresses(typed)
    return next(filter(None, chain(map(_of_a_site, urls), map(_stored, urls))), None)


def _of_a_site(url: str) -> KnownPage | None:
    found = queries.outcomes_at(store(), url, site_names())
    if not found:
        return None
    name, outcome = max(found, key=lambda pair: (pair[0] == asked("site"), pair[1].bytes))
    [site] = (site for site in settings().crawled_sites if site.name == name)
    response = store().page(outcome.page) if outcome.page else store().newest_page(url)
    return KnownPage(url, None if response and response.location else response, site, outcome)


def _stored(url: str, hops: int = 0) -> KnownPage | None:
    response = store().newest_page(url)
    if response and response.location and hops < MOST_HOPS:
        return _of_a_site(response.location) or _stored(response.location, hops + 1)
    return KnownPage(url, response) if response and not response.location else None


def _blocks(page: KnownPage, body: bytes | None, written: list[str]) -> list[BlockDecision]:
    if not page.response or body is None:
        return []
    cleaner, rules = sources().load_cleaner(), page.cleaning
    blocks = cleaner.explain(body, page.response.content_type, page.url, rules)
    if not page.outcome:
        return blocks
    polish = partial(cleaner.polish, rules=rules)
    return list(as_composed(store(), page.outcome, blocks, polish, written))


def _place_of(name: str, blocks: list[BlockDecision]) -> int | None:
    """Of the block with the line that a link names; a kept one goes before its dropped copies."""
    places = [
        (bool(block.dropped_by), place)
        for place, block in enumerate(blocks if name else ())
        if name in map(line_name, block.text.split("\n"))
    ]
    return min(places)[1] if places else None


def _line_to_change(site: Site | None, kept: int, block: BlockDecision) -> ConfigLine | None:
    if site and block.dropped_by:
        return line_to_keep(settings(), site, block)
    return line_to_drop(settings(), site, block, kept) if site else None
