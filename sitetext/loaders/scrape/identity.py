"""Tells which links are the same advert.

Sites add parameters that say where a link was shown: ?pos=top, ?context=H4sIA. Such a parameter
is called passing here, and is left out of an item's key. Joining two adverts loses one of them, so
a parameter is passing only while the rest of the links still tells them apart.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

from sitetext.base.digest import digest, fingerprint
from sitetext.base.urls import canonical, readable
from sitetext.fetch.messages import FORM, Request
from sitetext.loaders.db.items import Link
from sitetext.loaders.scrape.fields import matched_parts
from sitetext.loaders.settings.declared import page_request

SAMPLE_LINKS = 1000  # of each family
_NAMES_THE_ITEM = re.compile(
    r"(?i:(?:.*[_-])?(?:u?uid|guid|id|no|nr|num|number|code|key|slug|sku|item|ad|advert|offer"
    r"|product|lot|variant)|(?:p|ad|item|obj|offer|product|car|post)id)|.*[a-z]I[dD]"
)
_NAMES_THE_PLACE = re.compile(
    r"(?i)(?:.*[_-])?(?:context|ctx|pos|position|rank|idx|slot|place|placement|referr?er|promo\w*"
    r"|top|ts|time\w*|sort|reason|track\w*|(?:search|request|session|click|query|impression)\w*)"
)
_MAY_NAME_EITHER = re.compile(
    r"(?i)(?:.*[_-])?(?:ref|from|src|source|origin|token|hash|index|page)"
)
_NUMBER = re.compile(r"(?<![\d%])(?<!%[\dA-F])(?!(?:19|20)\d\d(?!\d))\d")  # not a year or escape


class _Parts(NamedTuple):
    """A link taken apart. A form that it sends counts as its query."""

    address: str  # host and path
    parameters: tuple[tuple[str, str], ...]

    @property
    def has_number(self) -> bool:
        return bool(_NUMBER.search(self.address.partition("/")[2]))

    @property
    def family(self) -> str:
        """/ad/5?ref=top and /view?ref=5 may be on one site, so they are judged apart."""
        return self.address.partition("/")[0] + ("/1" if self.has_number else "/")

    def without(self, names: Collection[str]) -> "_Parts":
        return _Parts(self.address, tuple(p for p in self.parameters if p[0] not in names))

    def value(self, name: str) -> str | None:
        return next((value for own, value in self.parameters if own == name), None)


def link_of(request: Request) -> Link:
    """Items that share a URL and differ in the body get a fragment, to have URLs of their own."""
    url = canonical(request.url)
    if request.data is None and not request.cookies:
        return Link(url)
    body = None if request.data is None else request.data.decode("latin-1")
    mark = "" if request.data is None else f"#{digest(request.data)[:12]}"
    return Link(url + mark, json.dumps([body, request.content_type, request.cookies]))


def request_of(link: Link) -> Request:
    body, kind, cookies = json.loads(link.request) if link.request else (None, FORM, ())
    data = None if body is None else body.encode("latin-1")
    request = page_request(link.url.partition("#")[0], data, tuple(map(tuple, cookies)))
    return replace(request, content_type=kind)


def _text_of(link: Link) -> str:
    if not link.request:
        return link.url
    request = request_of(link)
    mark = "#" if request.content_type != FORM else "&" if "?" in request.url else "?"
    return request.url + (mark + request.data.decode("latin-1") if request.data else "")


def _parts_of(link: Link) -> _Parts:
    text, mark, body = re.sub(r"^https?://(?:www\.)?", "", _text_of(link)).partition("#")
    address, _, query = text.partition("?")
    pairs = (pair.partition("=") for pair in query.split("&") if pair)
    # In ?123 the name is all there is.
    named = ((name, value) if sign else ("", name) for name, sign, value in pairs)
    return _Parts(address + mark + body, tuple(sorted(named)))


@dataclass(frozen=True)
class Identity:
    """Makes the keys of one loader's items."""

    pattern: str | None  # item_id
    passing: dict[str, list[str]]  # by family

    @property
    def version(self) -> str:
        return fingerprint(self.pattern, sorted(self.passing.items()))

    def own_id(self, link: Link) -> str:
        """What item_id finds in the link, as it is sent or as it is read; else ""."""
        if not self.pattern:
            return ""
        text = _text_of(link)
        found = (matched_parts(spelt, self.pattern) for spelt in (text, readable(text)))
        return next(chain.from_iterable(found), "")

    def key(self, link: Link) -> str:
        if own := self.own_id(link):
            return f"#{own}"
        parts = _parts_of(link)
        kept = parts.without(self.passing.get(parts.family, ())).parameters if parts[1] else ()
        return parts.address + "".join(f"&{name}={value}" for name, value in kept)

    def keeps_id(self, link: Link, url: str) -> bool:
        """Whether `url`, to which the link redirects, still has what named the item."""
        if own := self.own_id(link):
            return own == self.own_id(Link(url))
        old, new = readable(self.key(link)).partition("/")[2], readable(url).split("/", 3)[3]
        if numbers := [run for run in re.findall(r"\d+", old) if _NUMBER.match(run)]:
            return max(reversed(numbers), key=len) in re.findall(r"\d+", new)
        return re.split(r"[/=]", re.sub(r"/$|\.\w+$", "", old))[-1] in new

    def relearnt(self, links: Iterable[Link], earlier: Iterable[Link]) -> "Identity":
        """By the links of this pass and of the one before."""
        now, passing = _sample(links), dict(self.passing)
        if not any(parts.parameters for family in now.values() for parts in family):
            return self
        before = _sample(earlier)
        for family, own in now.items():
            passing[family] = sorted(_passing(own, before[family], set(passing.get(family, ()))))
        return Identity(self.pattern, {family: names for family, names in passing.items() if names})


def _sample(links: Iterable[Link]) -> dict[str, set[_Parts]]:
    families: dict[str, set[_Parts]] = defaultdict(set)
    for parts in map(_parts_of, links):
        if len(family := families[parts.family]) < SAMPLE_LINKS:
            family.add(parts)
    return families


def _passing(links: set[_Parts], earlier: set[_Parts], known: set[str]) -> set[str]:
    names = sorted({name for link in links for name, _ in link.parameters})
    places = [name for name in names if _NAMES_THE_PLACE.fullmatch(name)]
    unclear = [n for n in names if _MAY_NAME_EITHER.fullmatch(n) and not _is_long_number(n, links)]
    renewed = _renewed(*({link.without(places) for link in group} for group in (links, earlier)))
    # The surest first: of two that each tell the links apart, the later one is kept.
    suspects = dict.fromkeys([*sorted(renewed), *places, *sorted(known & {*names}), *unclear])
    ids = {
        name
        for name in names
        if name not in suspects
        and (not name or _NAMES_THE_ITEM.fullmatch(name) or _is_long_number(name, links))
    }
    ids -= _implied(ids, links)
    has_number = next(iter(links)).has_number
    passing = known - set(names)
    # An advert may be linked twice, from its photo and its title, or as a promoted one.
    for name in suspects:
        rest = {link.without({*passing, name}) for link in links}
        is_told = has_number or len(rest) > 1 or any(_has_a_name(link) for link in rest)
        if is_told and 3 * len(rest) > len({link.without(passing) for link in links}):
            passing.add(name)
    # Beside an id, whatever else seldom makes a difference goes too.
    others = {name for name in names if name not in ids}
    if has_number or ids:
        rest = {link.without(others) for link in links}
        if len(rest) > 1 and len(rest) >= 0.75 * len({link.without(passing) for link in links}):
            passing |= others
    return passing


def _implied(ids: set[str], links: set[_Parts]) -> set[str]:
    """Where one id alone tells the links apart, those that they share name a section or a visit."""
    sizes = {name: len({link.value(name) for link in links}) for name in ids}
    together = len({tuple(map(link.value, ids)) for link in links})
    if together not in sizes.values():
        return set()
    return {name for name in ids if sizes[name] < together and "variant" not in name.lower()}


def _is_long_number(name: str, links: set[_Parts]) -> bool:
    values = (link.value(name) for link in links)
    return all(value is None or (value.isdigit() and len(value) > 3) for value in values)


def _has_a_name(link: _Parts) -> bool:
    """A slug, or a parameter that sounds like an id."""
    is_slug = "-" in link.address.partition("/")[2]
    return is_slug or any(_NAMES_THE_ITEM.fullmatch(name) for name, _ in link.parameters)


def _renewed(links: set[_Parts], earlier: set[_Parts]) -> set[str]:
    """The parameters that have all new values, while without them the links are the old ones."""
    old = {pair for link in earlier for pair in link.parameters}
    values: dict[str, set[str]] = defaultdict(set)
    for name, value in (pair for link in links for pair in link.parameters):
        values[name].add(value)
    has_number = next(iter(links)).has_number
    fresh = {
        name
        for name, own in values.items()
        if name.lower() not in ("", "id")
        and not any((name, value) in old for value in own)
        # Short numbers, each on one link, are the ids of a list that has all turned over.
        and (has_number or len(own) < len(links) or not all(map(_is_short_number, own)))
    }
    now, before = (Counter(link.without(fresh) for link in group) for group in (links, earlier))
    pairs = [rest for rest, count in now.items() if count <= 2 and 0 < before[rest] <= 2]
    is_telling = len(pairs) > 1 or any(has_number or _has_a_name(rest) for rest in pairs)
    return fresh if is_telling and 4 * len(pairs) >= min(len(links), len(earlier)) else set()


def _is_short_number(value: str) -> bool:
    return value.isdigit() and len(value) < 9
