"""What an address and its link say before any request: actions, old revisions, service pages.

A link is refused outright only on signs that an article's address would not have. A mere name,
such as "history" or "search", is a doubt, which the site's own pages then settle.
"""

import re
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote_plus

from sitetext.base.urls import origin_of
from sitetext.text.html.links import LinkMark


class Refusal(StrEnum):
    """Why a link in scope is not followed, in the words of the log."""

    ACTION = "it does something"
    OTHER_ADDRESS = "it is another address of a page"
    FEED = "it is a feed"
    TRANSLATION = "it is a copy in another language (LANGUAGES)"


class Address(NamedTuple):
    """A URL's parts, unescaped and in lower case."""

    origin: str
    segments: list[str]
    query: dict[str, str]

    @property
    def name(self) -> str:
        """What tells this page from its neighbours: a parameter, or else the last segment."""
        named = [value for key, value in self.query.items() if key in _NAME_KEYS]
        return max(named or self.query.values() or self.segments[-1:], key=len, default="")


def _words(pattern: str) -> re.Pattern[str]:
    """Matches a segment, key or value that is one of these, with a script's ending or without."""
    return re.compile(rf"[_@+]*(?:{pattern})(?:\.(?:php|aspx?|jsp|cgi|pl|do|action))?")


_NAME_KEYS = frozenset(["id", "title", "name", "page", "p", "n", "t", "topic", "q", "wiki", "slug"])
VERB_KEYS = frozenset(
    [
        "action",
        "act",
        "do",
        "op",
        "task",
        "cmd",
        "command",
        "mode",
        "func",
        "function",
        "view",
        "route",
        "option",
        "module",
        "controller",
        "sa",
        "method",
    ]
)
_SIGN_OUT = _words(r"(?:wp-|user[-_.]?)?(?:log|sign)[-_]?(?:out|off)|выход|deconectare|abmelden")
_ACTION = _words(
    r"(?:wp-|user[-_.]?)?(?:log|sign)[-_]?(?:in|on|up)|register|registration|create[-_]?account"
    r"|(?:lost|forgot|reset|resend|send)[-_]?(?:password|pwd)|edit|editor|create|revert|undo|rename"
    r"|del|delete|remove|destroy|(?:up|down)?vote|rate|(?:un)?like|(?:un)?(?:subscribe|watch|follow)"
    r"|(?:new)?reply|posting|newthread|newtopic|quote|share|sharer|purge|mark[-_]?read|buy"
    r"|add|add[-_]?(?:to|2)[-_]?\w{3,12}|checkout"
)
_SWITCH = _words(
    r"(?:set|use|change|switch|select)[-_]?(?:lang(?:uage)?|locale|skin|theme|currency)"
)
_ACTION_KEY = _words(r"add[-_]?to[-_]?\w{3,12}|remove_item|replytocom|reply[-_]?to|veaction")
_TOKEN_KEY = re.compile(r"_?(?:wp)?nonce|_?csrf\w*|sesskey|sectok|authenticity_token|securitytoken")
_LOOK_KEYS = frozenset(["skin", "theme", "styleid", "style", "currency"])
_LANGUAGE_KEYS = frozenset(["lang", "language", "locale", "lng", "hl", "l"])
_LANGUAGE_CODE = re.compile(r"[a-z]{2}(?:[-_][a-z]{2})?")
_YEAR = re.compile(r"(?:19|20)\d\d")
_ACCOUNT = frozenset(
    [
        "user",
        "users",
        "account",
        "accounts",
        "auth",
        "my",
        "member",
        "members",
        "admin",
        "cart",
        "basket",
    ]
)
# Below these, a last segment is the title of an article, whatever it says.
_READING = re.compile(
    r"wiki|w|index\.php|doku\.php|blog|posts?|articles?|news|docs?|documentation|manual|man\d?|help"
    r"|guides?|reference|ref|glossary|dictionary|terms?|words?|faq|kb|tutorials?|commands?|tags?"
)
_REVISION_KEYS = frozenset(["oldid", "diff", "rev", "revision", "old_version", "difftype"])
_COPY_VERB = re.compile(r"diffs?|raw|export\w*|viewsource|revisions?")
_SERVICE_VERB = re.compile(
    r"history|info|source|backlinks?|recent\w*|index|media|search|print\w*|pdf|rss\w*|atom|feed"
    r"|upload|attach\w*|profile|stats|calendar|help|preferences|prefs|unread\w*|who|mlist"
)
_VIEW_KEY = re.compile(
    r"(?:sort|order|filter)\w{0,12}(?:\[.*\])?|srt|dir|direction|limit|per_?page|print\w*|amp|idx"
    r"|format|output|tmpl|feed|search\w*|returnto\w*|destination|redirect\w*|highlight|hilit"
)
_SERVICE_SEGMENT = _words(
    r"print\w*|amp|feeds?|rss2?|atom|trackback|embed|raw|diff|history|revisions?|search|compare"
    r"|login|register|cart|basket|attachment|(?:special|служебная|спеціальна|spezial):.*"
    r"|.+\.(?:js|json|xml|txt)"
)
_INDEX_SEGMENT = re.compile(
    r"tags?|categor(?:y|ies|ie|ii)|authors?|archives?|labels?|etichet[ae]|метка|тег|рубрика"
)


@lru_cache(maxsize=64)
def address_of(url: str) -> Address:
    origin = origin_of(url)
    path, _, query = url[len(origin) :].partition("?")
    segments = [_plain(segment) for segment in path.split("/") if segment]
    pairs = (part.partition("=") for part in re.split("[&;]", query) if part) if query else ()
    return Address(origin, segments, {_plain(key): _plain(value) for key, _, value in pairs})


def _plain(text: str) -> str:
    """A wiki writes a space as any of " ", "+" and "_"."""
    return (unquote_plus(text).replace(" ", "_") if "%" in text or "+" in text else text).lower()


def refusal(link: Address, mark: int, page: Address) -> Refusal | None:
    """Why a link on `page` is never to be followed, if so."""
    if _does_something(link, mark) or _switches(link, mark, page):
        return Refusal.ACTION
    return Refusal.OTHER_ADDRESS if link.query and _is_revision(link) else None


def is_service_name(link: Address) -> bool:
    """Whether the address is named like a view of other pages, or like a tool."""
    query, segments = link.query, link.segments
    for key, value in query.items():
        if _VIEW_KEY.fullmatch(key) or (key in VERB_KEYS and _SERVICE_VERB.fullmatch(value)):
            return True
        if key in _NAME_KEYS and ":" in value and _SERVICE_SEGMENT.fullmatch(value):
            return True
    if _is_title(link) and ":" not in segments[-1]:
        segments = segments[:-1]
    return any(map(_SERVICE_SEGMENT.fullmatch, segments))


def is_index_name(link: Address) -> bool:
    """Whether it is named like a list of pages by tag, category or author."""
    return any(map(_INDEX_SEGMENT.fullmatch, (*link.segments[:-1], *link.query)))


def _does_something(link: Address, mark: int) -> bool:
    if link.query and _query_does_something(link.query):
        return True
    if _is_title(link) and not link.query:
        return False
    if mark & LinkMark.ACTION:
        return not _is_named_by_query(link)
    if any(map(_SIGN_OUT.fullmatch, link.segments)):
        return True
    if mark & LinkMark.VERB and _may_be_a_command(link):
        return not _is_named_by_query(link)
    return _path_does_something(link, bool(mark & (LinkMark.NOFOLLOW | LinkMark.VERB)))


def _may_be_a_command(link: Address) -> bool:
    """One has an object, or is a single word. A dated address or a plain file is an article's."""
    segments = link.segments
    if link.query:
        return True
    if any(map(_YEAR.fullmatch, segments[:-1])) or "".join(segments).endswith((".html", ".htm")):
        return False
    return len(segments) == 1 or any(map(str.isdigit, segments))


def _query_does_something(query: dict[str, str]) -> bool:
    for key, value in query.items():
        if _SIGN_OUT.fullmatch(key) or _ACTION_KEY.fullmatch(key) or _TOKEN_KEY.fullmatch(key):
            return True
        if key in VERB_KEYS and _is_verb(value):
            return True
        if key in ("share", "edit", "delete", "del", "remove", "login", "unsubscribe"):
            return True
    return False


def _is_verb(value: str) -> bool:
    """Routers write "user.logout" and "account/login"."""
    last = re.split(r"[./]", value)[-1]
    return bool(_ACTION.fullmatch(last) or _SIGN_OUT.fullmatch(last))


def _path_does_something(link: Address, is_marked: bool) -> bool:
    """A verb in the path counts beside an account, a script, a query or its object's number."""
    segments = link.segments
    for index, segment in enumerate(segments):
        if not _ACTION.fullmatch(segment):
            continue
        before, after = segments[:index], segments[index + 1 :]
        is_tool = segment[0] in "_@+" or "." in segment or not _ACCOUNT.isdisjoint(before[-1:])
        is_dated = len(before) > 1 and all(map(str.isdigit, before[-2:]))  # /2024/05/delete
        has_number = any(map(str.isdigit, before[-1:])) and not is_dated
        has_number |= any(map(str.isdigit, after[:1])) and segment not in ("quote", "vote")
        if is_tool or has_number or (is_marked and not is_dated) or (link.query and not after):
            return True
    return False


def _switches(link: Address, mark: int, page: Address) -> bool:
    """Whether the link sets the language or the skin, which a cookie would then keep."""
    segments, query = link.segments, link.query
    if any(map(_SWITCH.fullmatch, (*segments, *query))):
        return True
    is_code = len(segments) > 1 and _LANGUAGE_CODE.fullmatch(segments[-1])
    if is_code and segments[-2] in _LANGUAGE_KEYS - {"l"}:
        return len(segments) == 2 or bool(mark & LinkMark.LANGUAGE)
    changed = {key for key, value in query.items() if page.query.get(key) != value}
    if len(changed) != 1 or not (segments == page.segments or mark & LinkMark.LANGUAGE):
        return False
    [key] = changed
    if key in _LANGUAGE_KEYS:
        return bool(mark & LinkMark.LANGUAGE or _LANGUAGE_CODE.fullmatch(query[key]))
    return key == "skin" or (key in _LOOK_KEYS and query[key] in ("dark", "light", "mobile"))


def _is_revision(link: Address) -> bool:
    """Only beside something else that names the page: "/?rev=7" may be a review."""
    query = link.query
    is_named = len(query) > 1 or (bool(link.segments) and "." not in link.segments[-1])
    if "oldid" in query or (is_named and not _REVISION_KEYS.isdisjoint(query)):
        return True
    return any(key in VERB_KEYS and _COPY_VERB.fullmatch(value) for key, value in query.items())


def _is_title(link: Address) -> bool:
    folders = link.segments[:-1]
    is_under = any(map(_READING.fullmatch, folders)) and _ACCOUNT.isdisjoint(folders[-1:])
    return is_under and (len(folders) == 1 or not folders[-1].isdigit())


def _is_named_by_query(link: Address) -> bool:
    """As in "doku.php?id=logout"."""
    return len(link.query) == 1 and link.query.keys() <= {"id", "title"} and link.name.isalpha()
