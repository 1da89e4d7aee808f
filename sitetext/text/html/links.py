"""The addresses that a page points to, and what its markup says about each."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from functools import lru_cache

from sitetext.base.urls import LinkResolver
from sitetext.text.page import Relations
from sitetext.text.patterns import pattern

MOST_LINKS = 50_000
MOST_LINK_BYTES = 10_000_000
SOON_SECONDS = 10  # a later refresh leaves time to read the page, so it is not a redirect

_REFRESH = pattern(r"\s*(\d{1,9})(?:\.\d*)?[\s;,]+(?:url\s*=\s*)?([^\s;,].*)", re.I | re.S)
_DIRECTIVE = pattern(r"[\w-]+(?:\s?:\s?[\w-]+)?")
_FEED_TYPES = ("application/rss+xml", "application/atom+xml", "application/rdf+xml")
_TO_A_MISSING_PAGE = frozenset(["new", "missing", "missing wiki", "nonexistent", "createlink"])
_HEADLINE_LENGTH, _HEADLINE_SPACES = 24, 3
# These three are for labels in lower case.
_ACTION_LABEL = re.compile(
    r"\W{0,3}(?:(?:sign|log)[ -]?(?:out|off)|(?:sign|log) (?:in|up)|add to (?:cart|basket|bag)"
    r"|выйти(?: из \w+)?|выход|войти|вийти|увійти|(?:добавить )?в (?:корзину|избранное)"
    r"|deconect(?:are|ează-te)|ie[șşs]ire|autentific[ăa]-te|adaug[ăa] [îi]n co[șşs]"
    r"|abmelden|in den warenkorb|(?:se )?d[ée]connecter|d[ée]connexion|cerrar sesi[óo]n"
    r"|wyloguj(?: się)?)\W{0,3}(?:[\[(].{1,40}[])])?",
)
_VERB_LABEL = re.compile(
    r"\W{0,3}(?:login|register|edit(?: this)?(?: page)?|delete|remove|reply|quote|share|like"
    r"|(?:up|down)?vote(?: up| down)?|(?:un)?subscribe|report|buy(?: now)?"
    r"|вход|регистрация|править|редактировать|удалить|ответить|цитировать|поделиться|голосовать"
    r"|проголосовать|подписаться|отписаться|пожаловаться|купить|autentificare|[îi]nregistrare"
    r"|editeaz[ăa]|modific[ăa]|[șşs]terge|r[ăa]spunde|distribuie|voteaz[ăa]|cump[ăa]r[ăa])\W{0,3}",
)
_LANGUAGE_LABEL = re.compile(
    r"ru|ro|en|md|ua|uk|de|fr|es|it|pl|rus|rom|eng|ру|рус|укр|english|rom[âa]n[ăa]|русский"
    r"|українська|deutsch|français|español|italiano|polski",
)


class LinkMark(IntEnum):
    """Bits for what a page says about a link. Not flags, whose operators are slow."""

    NOFOLLOW = 1  # or a wiki's link to a page that is not written yet
    ACTION = 2  # its label or its attributes say that following it does something
    HEADLINE = 4  # its label is as long as an article's title
    NEXT = 8
    FEED = 16
    ALTERNATE = 32  # a print, AMP or other copy of the page
    LANGUAGE = 64  # its label is the name of a language
    VERB = 128  # its label is a command, or else the title of an article about that command


_NOFOLLOW, _ACTION, _HEADLINE, _NEXT, _FEED, _ALTERNATE, _LANGUAGE, _VERB = map(int, LinkMark)


@dataclass(slots=True)
class RawLinks:
    """A page's links as its author wrote them."""

    hrefs: list[str] = field(default_factory=list)
    labels: dict[str, str] = field(default_factory=dict)  # this and the next two: by href
    marks: dict[str, int] = field(default_factory=dict)
    languages: dict[str, str] = field(default_factory=dict)
    base: str | None = None
    canonical: str = ""
    refresh: str = ""
    robots: set[str] = field(default_factory=set)

    def note(self, tag: str, attributes: Mapping[str, str]) -> None:
        """Takes what an a, area, frame, iframe, base, link or meta element says about links."""
        if tag == "a" or tag == "area":
            self.note_anchor(attributes.get("href", ""), attributes)
        elif tag == "meta":
            self._note_meta(attributes)
        elif tag == "link":
            self._note_relation(attributes.get("href", ""), attributes)
        elif tag == "base":
            if self.base is None:
                self.base = attributes.get("href")
        elif source := attributes.get("src"):
            self.hrefs.append(source)

    def note_anchor(self, href: str, attributes: Mapping[str, str]) -> None:
        if not href or href[0] == "#":
            return
        self.hrefs.append(href)
        if len(attributes) == 1:
            return
        if "rel" in attributes:
            relations = attributes["rel"].lower()
            self._mark(href, _NOFOLLOW * ("nofollow" in relations) | _NEXT * ("next" in relations))
        elif attributes.get("class") in _TO_A_MISSING_PAGE:
            self._mark(href, _NOFOLLOW)
        if "data-confirm" in attributes or (
            "data-method" in attributes and attributes["data-method"].lower() != "get"
        ):
            self._mark(href, _ACTION)

    def _note_relation(self, href: str, attributes: Mapping[str, str]) -> None:
        relations = attributes.get("rel", "").lower().split()
        if not href:
            return
        if "canonical" in relations:
            self.canonical = self.canonical or href
        elif "next" in relations:
            self._mark(href, _NEXT)
        elif "hreflang" in attributes and "alternate" in relations:
            self.languages[href] = attributes["hreflang"].strip().lower().partition("-")[0]
        elif "alternate" in relations and attributes.get("type", "").lower() in _FEED_TYPES:
            self._mark(href, _FEED)
        elif "amphtml" in relations or ("alternate" in relations and "stylesheet" not in relations):
            self._mark(href, _ALTERNATE)

    def _note_meta(self, attributes: Mapping[str, str]) -> None:
        content = attributes.get("content", "")
        if attributes.get("name", "").strip().lower() in ("robots", "sitetext"):
            self.robots.update(_DIRECTIVE.findall(content[:1000].lower()))
        elif attributes.get("http-equiv", "").strip().lower() == "refresh":
            seconds, target = read_refresh(content)
            if target:
                self.hrefs.append(target)
                self.refresh = self.refresh or (target if seconds <= SOON_SECONDS else "")

    def _mark(self, href: str, mark: int) -> None:
        if mark:
            self.marks[href] = self.marks.get(href, 0) | mark


def read_refresh(content: str) -> tuple[int, str]:
    """The seconds and the address in a Refresh header or meta tag."""
    found = _REFRESH.match(content[:4000])
    return (int(found[1]), found[2].strip().strip("'\"")) if found else (0, "")


def resolve_links(raw: RawLinks, resolve: LinkResolver) -> tuple[list[str], Relations]:
    """The distinct web addresses that the page links to, in document order."""
    following = [href for href, mark in raw.marks.items() if mark & _NEXT]
    links: dict[str, int] = {}
    size = 0
    for href in dict.fromkeys(raw.hrefs + following):
        if url := resolve(href):
            mark = raw.marks.get(href, 0) | _mark_of_label(raw.labels.get(href, "")[:100])
            if url in links:
                links[url] |= mark
            elif len(links) < MOST_LINKS and (size := size + len(url)) < MOST_LINK_BYTES:
                links[url] = mark
            else:
                break
    marks = {url: mark for url, mark in links.items() if mark}
    copies = [href for href, mark in raw.marks.items() if mark & (_FEED | _ALTERNATE)]
    for href in copies[:100]:
        if url := resolve(href):
            marks[url] = marks.get(url, 0) | raw.marks[href]
    languages = list(raw.languages.items())[:500]
    return list(links), Relations(
        marks,
        canonical=resolve(raw.canonical) or "",
        refresh=resolve(raw.refresh) or "",
        translations={url: code for href, code in languages if (url := resolve(href))},
        noindex=not raw.robots.isdisjoint(("noindex", "none")),
        nofollow=not raw.robots.isdisjoint(("nofollow", "none")),
    )


@lru_cache(maxsize=4096)
def _mark_of_label(label: str) -> int:
    label = label.lower()
    if _ACTION_LABEL.fullmatch(label):
        return _ACTION
    if len(label) >= _HEADLINE_LENGTH:
        return _HEADLINE if len(label.split()) > _HEADLINE_SPACES else 0
    if _VERB_LABEL.fullmatch(label):
        return _VERB
    return _LANGUAGE if _LANGUAGE_LABEL.fullmatch(label) else 0
