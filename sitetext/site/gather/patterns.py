"""An address's pattern, which its shape shares, and how one address stands to another."""

import re

from sitetext.site.gather.address import VERB_KEYS, Address
from sitetext.site.gather.service import is_index_name
from sitetext.text.html.elements import words

WORD = re.compile(r"[_@+]*[^\W\d_]{1,15}")
_NUMBERED = re.compile(r"[^\W\d]{0,12}[-.]?\d+(?:[-.]\d+)*(?:\.\w{2,5})?")
_POSITION = re.compile(r"\d+\.[a-z]{1,6}\d*")  # "topic=7.msg90" is not shaped like "topic=7.0"
_NAME_BEFORE_A_NUMBER = re.compile(r"^[^\W\dN]+(?=N)")
_PAGE = re.compile(r"(?:^|/)page[/-]?\d+$")
_SCRIPT = re.compile(r".{1,40}\.(?:php|aspx?|jsp|cgi|pl|py|do)")
INDEX_FILE = re.compile(r"(?:index|default)\.\w{3,5}")
PAGING_KEYS = words("page paged pg start offset from skip pagina pagen_1 pagen_2 st limitstart")
_LONGEST_PATTERN = 6


def pattern_of(link: Address) -> str:
    """The address with "N" for each number and "*" for each name: "/tag/*/page/N"."""
    parts, word_count = list[str](), 0
    for segment in link.segments[: min(len(link.segments), _LONGEST_PATTERN + 1) - 1]:
        is_name = word_count >= 2 or is_index_name(Address("", [*parts[-1:], segment], {}))
        if WORD.fullmatch(segment) and (segment == "page" or not is_name):
            parts.append(segment)
            word_count += 1
        else:
            parts.append(_part(segment))
    last = [_part(segment) for segment in link.segments[-1:]]
    if is_index_name(link):  # a tag's second page may be "rivers2.html"
        last = [_NAME_BEFORE_A_NUMBER.sub("*", part) for part in last]
    parts += last
    return f"{link.origin}/{'/'.join(parts)}{_query(link)}"


def twin_pattern(link: Address) -> str:
    """For another spelling of an address that was read, where the path says nothing."""
    last = link.segments[-1] if link.segments else ""
    return f"{link.origin}/**{'/' + last if INDEX_FILE.fullmatch(last) else ''}{_query(link)}"


def _part(segment: str) -> str:
    if _NUMBERED.fullmatch(segment):
        return re.sub(r"\d+", "N", segment)
    if _SCRIPT.fullmatch(segment):
        return segment
    space, colon, _ = segment.partition(":")
    if colon and len(space) <= 30:
        return re.sub(r"\d+", "N", space) + ":*"
    _, dot, ending = segment.rpartition(".")
    return f"*.{ending}" if dot and ending.isalpha() and len(ending) <= 5 else "*"


def _query(link: Address) -> str:
    def shown(key: str, value: str) -> str:
        if key in VERB_KEYS and all(map(WORD.fullmatch, re.split("[_/]", value))):
            return f"{key}={value}"
        if _POSITION.fullmatch(value):
            return re.sub(r"\d+", "N", f"{key}={value}")
        return f"{key}={_part(value)}" if ":" in value else re.sub(r"\d+", "N", key[:30])

    parts = sorted({shown(key, value) for key, value in link.query.items()})
    return "?" + "&".join(parts[:_LONGEST_PATTERN]) if parts else ""


def is_paged(link: Address) -> bool:
    numbers = (value for key, value in link.query.items() if key in PAGING_KEYS)
    return any(map(str.isdigit, numbers)) or bool(_PAGE.search("/".join(link.segments[-2:])))


def is_about(link: Address, page: Address) -> bool:
    """Whether the link is about `page` itself, as a link to its history or its print copy is."""
    name = page.name
    if not name:
        return bool(link.query) and link.segments == page.segments and "p" not in link.query
    values = (*link.segments[-1:], *link.query.values())
    holds_name = any(value == name or value.endswith((f":{name}", f"/{name}")) for value in values)
    return holds_name or (name.isdigit() and link.segments[-2:-1] == [name] and not page.query)


def grows_from(link: Address, page: Address) -> bool:
    """Whether the link is the page's own address with something added."""
    if link.segments == page.segments:
        return bool(link.query) and link.query.keys() >= page.query.keys() and not is_paged(link)
    return bool(page.segments) and link.segments[: len(page.segments)] == page.segments
