"""What an address and its link say before any request: actions, old revisions, service pages.

A link is refused outright only on signs that an article's address would not have. A mere name,
such as "history" or "search", is a doubt, which the site's own pages then settle.
"""

import re
from enum import StrEnum

from sitetext.site.gather.actions import does_something
from sitetext.site.gather.address import (
    COMMAND_KEYS,
    NAME_KEYS,
    VERB_KEYS,
    Address,
    word_pattern,
)
from sitetext.text.html.elements import words


class Refusal(StrEnum):
    """Why a link in scope is not followed, in the words of the log."""

    ACTION = "it does something"
    OTHER_ADDRESS = "it is another address of a page"
    FEED = "it is a feed"
    TRANSLATION = "it is a copy in another language (LANGUAGES)"


_REVISION_KEYS = words("oldid diff rev rev1 rev2 revid revision old_version difftype")
_COPY_VERB = re.compile(r"diffs?|raw|export\w*|viewsource|revisions?|recall")
_SERVICE_VERB = re.compile(
    r"history|info|source|raw|diff|backlinks?|recent\w*|index|media|search|print\w*|pdf|rss\w*|atom|feed"
    r"|upload|attach\w*|profile|stats|calendar|help|preferences|prefs|unread\w*|who|mlist"
)
_VIEW_KEY = re.compile(
    r"(?:sort|order|filter)\w{0,12}(?:\[.*\])?|srt|dir|direction|limit|per_?page|print\w*|amp|idx"
    r"|format|output|tmpl|feed|search\w*|returnto\w*|destination|redirect\w*|highlight|hilit"
    r"|version|prev_next|showcomment|backurl"
)
_SERVICE_SEGMENT = word_pattern(
    r"print(?:able|er|view|page|thread|_?version|_?friendly)?(?::.*)?|amp|feeds?|rss2?|atom|trackback|embed|raw|diff|history|revisions?|search|compare"
    r"|login|register|cart|basket|attachment"
    r"|(?:special|служебная|спеціальна|spezial):.*"
    r"|.+\.(?:js|json|xml|txt)"
)
_TOOL = re.compile(r"(?:[_+]|@@)[a-z][a-z_]+")  # as wikis set theirs apart from titles
_INDEX_SEGMENT = re.compile(
    r"tags?|categor(?:y|ies|ie|ii)|authors?|archives?|labels?|etichet[ae]|метка|тег|рубрика"
)


def refusal(link: Address, mark: int, page: Address) -> Refusal | None:
    """Why a link on `page` is never to be followed, if so."""
    if does_something(link, mark, page):
        return Refusal.ACTION
    return Refusal.OTHER_ADDRESS if link.query and _is_revision(link) else None


def is_service_name(link: Address) -> bool:
    """Whether the address is named like a view of other pages, or like a tool."""
    query, segments = link.query, link.segments
    for key, value in query.items():
        is_tool = key in VERB_KEYS and _SERVICE_VERB.fullmatch(value.rpartition("/")[2])
        if is_tool or _VIEW_KEY.fullmatch(key):
            return True
        if key in NAME_KEYS and ":" in value and _SERVICE_SEGMENT.fullmatch(value):
            return True
    if link.ends_with_a_title and ":" not in segments[-1]:
        segments = segments[:-1]
    return any(map(_SERVICE_SEGMENT.fullmatch, segments)) or any(map(_TOOL.fullmatch, segments))


def is_index_name(link: Address) -> bool:
    """Whether it is named like a list of pages by tag, category or author."""
    return any(map(_INDEX_SEGMENT.fullmatch, (*link.segments[:-1], *link.query)))


def _is_revision(link: Address) -> bool:
    """Only beside something else that names the page: "/?rev=7" may be a review."""
    query = link.query
    is_named = len(query) > 1 or (bool(link.segments) and "." not in link.segments[-1])
    if "oldid" in query or (is_named and not _REVISION_KEYS.isdisjoint(query)):
        return True
    return any(key in COMMAND_KEYS and _COPY_VERB.fullmatch(value) for key, value in query.items())
