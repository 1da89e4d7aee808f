"""A URL taken apart, and which of its parts name a page, a command or a section."""

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote_plus

from sitetext.base.urls import origin_of
from sitetext.text.html.elements import words


def word_pattern(pattern: str) -> re.Pattern[str]:
    """Matches a segment, key or value that is one of these, with a script's ending or without."""
    return re.compile(rf"[_@+]*(?:{pattern})(?:\.(?:php|aspx?|jsp|cgi|pl|do|action|bml|g))?")


NAME_KEYS = words("id title name page p n t topic q wiki slug")
COMMAND_KEYS = words("action doaction act do op task cmd command mode func function sa method")
VERB_KEYS = COMMAND_KEYS | words("view route option module controller")  # or a section's name
ACCOUNT = words(
    "user users account accounts auth session my member members admin cart basket cont cos"
)
# Below these, a last segment is the title of an article, whatever it says.
_READING = re.compile(
    r"wiki|w|index\.php|doku\.php|blog|posts?|articles?|news|docs?|documentation|manual|man\d?|help"
    r"|guides?|reference|ref|glossary|dictionary|terms?|words?|faq|kb|tutorials?|commands?|tags?"
    r"|node|topics?|threads?"
)


class Address(NamedTuple):
    """A URL's parts, unescaped and in lower case."""

    origin: str
    segments: list[str]
    query: dict[str, str]

    @property
    def name(self) -> str:
        """What tells this page from its neighbours: a parameter, or else the last segment."""
        named = [value for key, value in self.query.items() if key in NAME_KEYS]
        return max(named or self.query.values() or self.segments[-1:], key=len, default="")

    @property
    def ends_with_a_title(self) -> bool:
        folders = self.segments[:-1]
        is_under = any(map(_READING.fullmatch, folders)) and folders[-1] not in ACCOUNT
        return is_under and (len(folders) == 1 or not is_number(folders[-1]))


def is_number(segment: str) -> bool:
    """Also with the slug that some forums put before it."""
    return segment.rpartition(".")[2].isdigit()


@lru_cache(maxsize=64)
def address_of(url: str) -> Address:
    origin = origin_of(url)
    path, _, query = url[len(origin) :].partition("?")
    segments = [_plain(segment) for segment in path.split("/") if segment]
    pairs = (part.partition("=") for part in re.split("[&;?]", query) if part) if query else ()
    return Address(origin, segments, {_plain(key): _plain(value) for key, _, value in pairs})


def _plain(text: str) -> str:
    """A wiki writes a space as any of " ", "+" and "_"."""
    if "%" in text or "+" in text[1:]:
        text = unquote_plus(text).replace(" ", "_")
    return text.lower()
