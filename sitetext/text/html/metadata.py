"""What a page declares about itself: JSON-LD, meta tags, microdata and time. Nothing is guessed."""

import html
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from typing import Any

from sitetext.text.html.blocks import CODE_EDGE, UNSEEN, Box, Layout
from sitetext.text.html.elements import words
from sitetext.text.page import Metadata
from sitetext.text.patterns import pattern

# For each fact, the meta tags that state it, the most trusted first.
_META_NAMES = {
    "language": "content-language dc.language language og:locale",
    "published": """article:published_time og:article:published_time og:published_time
        citation_publication_date citation_date dcterms.issued dc.date.issued pubdate publishdate
        publish-date publication_date parsely-pub-date dcterms.created dc.date date""",
    "author": "author article:author citation_author dc.creator dcterms.creator parsely-author",
    "site": "og:site_name application-name",
    "title": "og:title twitter:title",
    "description": "og:description description",
    "type": "og:type",
}
_ALL_META_NAMES = words(" ".join(_META_NAMES.values()))
_PROPERTIES = words("datePublished author publisher headline inLanguage name")
# Their dates and authors are not the page's.
_OTHERS_PROPERTIES = words("comment review reviews suggestedAnswer acceptedAnswer itemListElement")
_OTHERS_BOX = pattern(r"comment|related|sidebar|widget|teaser|recommend", re.IGNORECASE)
_WORK = pattern(r"Article|Posting|Report|Recipe|Review|HowTo|Question|Book|Episode")
_ISO_DATE = pattern(r"(\d{4})[-/.]?(\d\d)[-/.]?(\d\d)(?!\d)|(\d{4})[-/](\d\d?)[-/](\d\d?)(?!\d)")
_DOTTED_DATE = pattern(r"(\d\d?)\.(\d\d?)\.(\d{4})(?!\d)")
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_WORDED_DATE = pattern(
    r"(?:[a-z]{3,9},? )?(?:(\d\d?) ([a-z]{3})[a-z.]{0,7}|([a-z]{3})[a-z.]{0,7} (\d\d?)),? (\d{4})"
)
_LANGUAGE = pattern(r"([a-z]{2,3})(?:[-_][a-z\d]{2,8}){0,3}")
_SEPARATOR = pattern(r" (?:[-|–—·•»«/\\>~]|::|--|//|\|\|) |: ")
_LAST_COMMA = pattern(rb",(?=\s{0,200}[}\]])")  # templates leave one, which JSON forbids
_WORD = pattern(r"\w+")
_LONGEST_VALUE = 300
_MOST_JSON = 1_000_000  # characters


class Declared:
    """Gathers a page's statements about itself while the page is read."""

    def __init__(self) -> None:
        self.linked_data: list[bytes] = []  # the JSON-LD scripts
        self.nodes: list[dict[str, Any]] = []  # the things that they describe, articles first
        self._language = ""
        self._meta: dict[str, str] = {}
        self._microdata: dict[str, str] = {}
        self._open_properties: list[tuple[str, str]] = []  # a name, and a value if one is given
        self._times: list[tuple[str, int, bool]] = []  # a value, its box, whether named as the date

    def note_root(self, attributes: Mapping[str, str]) -> None:
        self._language = self._language or attributes.get("lang") or attributes.get("xml:lang", "")

    def note_meta(self, attributes: Mapping[str, str]) -> None:
        get = attributes.get
        name = (get("property") or get("name") or get("http-equiv", "")).lower()
        if name in _ALL_META_NAMES and (content := get("content")):
            self._meta.setdefault(name, content)

    def note_time(self, attributes: Mapping[str, str], box: int) -> None:
        names = attributes.get("class", "").lower() + attributes.get("itemprop", "").lower()
        is_named = "pubdate" in attributes or "publish" in names
        is_wanted = is_named or not ("updat" in names or "modif" in names)
        if is_wanted and len(self._times) < 100 and not self._is_of_others():
            self._times.append((attributes.get("datetime", ""), box, is_named))

    def open_property(self, attributes: Mapping[str, str]) -> bool:
        """Whether this element's microdata matters. If so, `close_property` must follow."""
        is_comment = attributes.get("itemtype", "").endswith(("/Comment", "/UserComments"))
        for name in ["comment"] if is_comment else attributes.get("itemprop", "").split():
            if name in _PROPERTIES or name in _OTHERS_PROPERTIES:
                value = attributes.get("content") or attributes.get("datetime", "")
                self._open_properties.append((name, value))
                return True
        return False

    def close_property(self, text: str) -> None:
        name, value = self._open_properties.pop()
        if name == "name":
            name = self._open_properties[-1][0] if self._open_properties else ""
        if not self._is_of_others() and (value := value or text.strip()):
            self._microdata.setdefault(name, value)

    def _is_of_others(self) -> bool:
        return any(name in _OTHERS_PROPERTIES for name, _ in self._open_properties[-5:])

    def describe(self, layout: Layout) -> None:
        """Fills in all that the page says about itself."""
        if self.linked_data:
            self.nodes = _nodes_of(self.linked_data)
        if self.nodes or self._meta or self._microdata or self._times:
            layout.metadata = self._metadata(layout.boxes)
        elif self._language:
            layout.metadata = Metadata(_language(self._language))
        layout.headline = self._headline(layout, layout.metadata.site)
        description = _first(self._tags("description")) or ""
        layout.description = " ".join(description[: 2 * _LONGEST_VALUE].split())[:_LONGEST_VALUE]
        layout.page_type = (_first(self._tags("type")) or "").strip().lower()

    def _metadata(self, boxes: Sequence[Box]) -> Metadata:
        languages = [self._language, *self._values("inLanguage", "language")]
        dates = [*self._values("datePublished", "published"), *self._dates_in_text(boxes)]
        sites = [node.get("name") for node in self.nodes if node.get("@type") == "WebSite"]
        sites = [self._meta.get("og:site_name"), *sites, *self._values("publisher", "site")]
        return Metadata(
            language=_first(map(_language, languages)),
            published=_first(map(_date, dates)),
            author=_first(map(self._name, self._values("author", "author"))),
            site=_first(map(self._name, sites)),
        )

    def _headline(self, layout: Layout, site: str | None) -> str:
        """The title without the site's name, which is cut off only where the page shows it."""
        boxes = layout.boxes
        if layout.title and not site and not _SEPARATOR.search(layout.title):
            return layout.title
        headings = [b for b in layout.blocks if boxes[b.box].tag == "h1"]
        shown = [b.text for b in headings if not boxes[b.box].state & UNSEEN and not b.linked][:5]
        named = [*filter(None, map(self._name, [*self._values("headline", "title"), *shown]))]
        title = _without(layout.title, site) if site else _without_end(layout.title)
        known = {_plain(name) for name in named if not site or _plain(name) != _plain(site)}
        edges = [found.span() for found in _SEPARATOR.finditer(title)][:8]
        starts = [title[:start] for start, end in edges if title[start] != ":"]
        ends = [title[end:] for _, end in edges]
        fitting = [part for part in (*starts, *ends) if _plain(part) in known]
        if fitting and (_plain(title) not in known or _plain(title) not in map(_plain, shown)):
            best = max(fitting, key=len)
            if best in starts or 2 * len(best) > len(title):  # a short h1 may be the site's name
                return best
        if site and _plain(title) == _plain(site):
            return _first(name for name in named if _plain(name) in known) or title
        return title or _first(named) or ""

    def _values(self, key: str, fact: str) -> Iterator[Any]:
        """What JSON-LD and microdata give as `key`, and meta tags as `fact`."""
        for node in self.nodes:
            kind = str(node.get("@type"))
            if key in node and (_WORK.search(kind) or "Page" in kind):
                yield node[key]
        yield from self._tags(fact)
        yield self._microdata.get(key)

    def _tags(self, fact: str) -> list[str]:
        meta = self._meta
        return [meta[name] for name in _META_NAMES[fact].split() if name in meta] if meta else []

    def _dates_in_text(self, boxes: Sequence[Box]) -> list[str]:
        """A time that is named as the date of publication, or the one date of the page's own."""
        own = [(value, named) for value, box, named in self._times if _is_own(box, boxes)]
        dates = [value for value, is_named in own if is_named] or [value for value, _ in own]
        return dates if len(set(filter(None, map(_date, dates)))) == 1 else []

    def _name(self, value: object) -> str | None:
        """Of a person, an organisation or a list of them."""
        names = []
        for each in value[:20] if isinstance(value, list) else [value]:
            if isinstance(each, dict):
                same = (n for n in self.nodes if "@id" in each and n.get("@id") == each["@id"])
                each = each.get("name") or _first(node.get("name") for node in same)
            if isinstance(each, str) and len(each) < _LONGEST_VALUE and "://" not in each:
                text = html.unescape(each.replace(CODE_EDGE, ""))
                text = " ".join(text.split())
                names.append(text if text.isprintable() else "".join(filter(str.isprintable, text)))
        return ", ".join(dict.fromkeys(filter(None, names))) or None


def parsed_json(script: bytes) -> Any:
    """The first JSON value in a script, or None."""
    text = script.decode("utf-8", "replace")
    start = re.search(r"[{\[](?!CDATA)", text)
    try:
        return json.JSONDecoder(strict=False).raw_decode(text, start.start())[0] if start else None
    except (ValueError, RecursionError):
        return None


def _nodes_of(scripts: list[bytes]) -> list[dict[str, Any]]:
    texts = [text for text in scripts[:30] if len(text) < _MOST_JSON]
    values = (parsed_json(text) or parsed_json(_LAST_COMMA.sub(b"", text)) for text in texts)
    nodes = [node for value in values for node in _nodes(value)]
    return sorted(nodes, key=lambda node: not _WORK.search(str(node.get("@type"))))


def _nodes(value: object, depth: int = 0) -> Iterator[dict[str, Any]]:
    if depth > 4:
        return
    if isinstance(value, list):
        for each in value[:200]:
            yield from _nodes(each, depth + 1)
    elif isinstance(value, dict):
        yield value
        yield from _nodes(value.get("@graph") or value.get("mainEntity"), depth + 1)


def _first(values: Iterable[str | None]) -> str | None:
    return next(filter(None, values), None)


def _language(value: object) -> str | None:
    found = isinstance(value, str) and _LANGUAGE.fullmatch(value.strip().lower())
    return found[1] if found and found[1] not in ("und", "zxx", "mul") else None


def _date(value: object) -> str | None:
    """The day as the page writes it, in its own time zone. 01/02/2024 could be either of two."""
    text = value.strip().lower() if isinstance(value, str) else ""
    if found := _ISO_DATE.match(text):
        numbers = [int(number) for number in found.groups() if number]
    elif found := _DOTTED_DATE.match(text):
        numbers = [int(number) for number in reversed(found.groups())]
    elif (found := _WORDED_DATE.match(text)) and (month := found[2] or found[3]) in _MONTHS:
        numbers = [int(found[5]), _MONTHS.index(month) // 4 + 1, int(found[1] or found[4])]
    else:
        return None
    try:
        day = date(*numbers)
    except ValueError:
        return None
    return day.isoformat() if day.year > 1000 and day != date(1970, 1, 1) else None


def _is_own(index: int, boxes: Sequence[Box]) -> bool:
    """Whether the box is outside comments, lists of other pages and the page's margins."""
    for _ in range(8):
        box = boxes[index]
        if box.tag in ("main", "body"):
            break
        if box.tag in ("aside", "nav") or _OTHERS_BOX.search(box.classes[:40] + box.id[:40]):
            return False
        index = box.parent
    return True


def _without(title: str, site: str) -> str:
    """The site may call itself by a longer or a shorter name in its titles."""
    name = _plain(_SEPARATOR.split(site, 1)[0])
    for found in _SEPARATOR.finditer(title):
        head, tail = title[: found.start()], title[found.end() :]
        if _plain(head) == name:
            return _without_end(tail)
        piece = _plain(_SEPARATOR.split(tail, 1)[0])
        is_alike = min(len(piece), len(name)) > 2 and (
            piece.startswith(name) or name.startswith(piece)
        )
        if piece == name or (is_alike and len(piece) < len(name) + 12 and found[0] != ": "):
            return head
    return _without_end(title)


def _without_end(title: str) -> str:
    """A bar, unlike a dash, is no part of a headline."""
    head, _, tail = title.partition(" | ")
    return head if len(head) > len(tail.partition(" | ")[0]) else title


def _plain(text: str) -> str:
    """Titles differ from headings in quotes, dashes and case."""
    return "".join(_WORD.findall(text.casefold()))
