"""A site's page: why something is in its text, and where the rest is."""

import re
from functools import partial

from flask import Blueprint, abort, render_template

from sitetext.base.urls import path_of
from sitetext.panel.config_lines import line_for
from sitetext.panel.masking import asked, masked
from sitetext.panel.paging import Part, fetch_part
from sitetext.panel.sources import settings, store
from sitetext.settings.declared import Site
from sitetext.site.gather.service import Refusal
from sitetext.site.version import text_version
from sitetext.store import site_queries as queries
from sitetext.store.outcomes import Note, PageKind, Topic
from sitetext.store.site_queries import Window
from sitetext.store.sites import last_result

ROWS_SHOWN = 100
CHANGES = (Topic.ADDED, Topic.CHANGED, Topic.LOST)

routes = Blueprint("sites", __name__, url_prefix="/site")


def has_new_settings(site: Site) -> bool:
    """Whether the site's last result was made under other settings, or by another version."""
    result = last_result(store(), site.name)
    return result is not None and result.version != text_version(site, settings().offline)


@routes.get("")
def overview() -> str:
    site = _site()
    result = last_result(store(), site.name)
    size, pages = (result.bytes, result.pages) if result else (0, 0)
    return _page(
        "site.html",
        site,
        kinds=queries.kinds(store(), site.name),
        is_full=size >= int(site.max_kb * 1024) or queries.is_cut(store(), site.name),
        is_at_max_pages=pages >= site.fetching.max_pages,
        keeps_to_a_folder=site.same_domain and site.below_start and path_of(site.url) != "/",
    )


@routes.get("/text")
def text() -> str:
    site, wanted = _site(), " ".join(asked("filter").split())
    part = fetch_part(
        lambda *window: queries.search_text(store(), site.name, wanted, Window(*window)), ROWS_SHOWN
    )
    lines = [(_around(masked(line), wanted), url) for line, url in part.rows]
    return _page("site_text.html", site, wanted=wanted, part=part, lines=lines)


@routes.get("/pages")
def pages() -> str:
    site = _site()
    if asked("kind") not in ("", *PageKind):
        abort(404, f"No kind of page is called {asked('kind')}.")
    kind = PageKind(asked("kind")) if asked("kind") else None
    part = fetch_part(
        lambda *window: queries.pages(store(), site.name, kind, Window(*window)), ROWS_SHOWN
    )
    kinds = queries.kinds(store(), site.name)
    return _page("site_pages.html", site, kind=kind, kinds=kinds, part=part)


@routes.get("/changes")
def changes() -> str:
    site = _site()
    counts = queries.note_counts(store(), site.name)
    name = asked("topic") or next(filter(counts.get, CHANGES), Topic.ADDED)
    if name not in CHANGES:
        abort(404, f"No kind of change is called {name}.")
    return _page("site_changes.html", site, topic=name, part=_notes(site, Topic(name)))


@routes.get("/<any(skipped, template, host):topic>")
def left_out(topic: str) -> str:
    site = _site()
    return _page(
        "site_left_out.html", site, topic=topic, part=_notes(site, Topic(topic)), refusals=Refusal
    )


def _site() -> Site:
    sites = {site.name: site for site in settings().crawled_sites}
    if asked("name") not in sites:
        abort(404, "The config has no such site. The Status page lists those that it has.")
    return sites[asked("name")]


def _notes(site: Site, topic: Topic) -> Part[Note]:
    return fetch_part(
        lambda *window: queries.notes(store(), site.name, topic, Window(*window)), ROWS_SHOWN
    )


def _page(template: str, site: Site, **values: object) -> str:
    return render_template(
        template,
        site=site,
        result=last_result(store(), site.name),
        has_new_settings=has_new_settings(site),
        counts=queries.note_counts(store(), site.name),
        changes=CHANGES,
        line_for=partial(line_for, settings(), site),
        **values,
    )


def _around(line: str, wanted: str) -> list[str]:
    """The line in pieces, of which every second one is a match."""
    return re.split(f"({re.escape(wanted)})", line, flags=re.IGNORECASE) if wanted else [line]
