"""robots.txt, as RFC 9309 reads it, with Crawl-delay and Clean-param; and X-Robots-Tag."""

import codecs
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sitetext.base.urls import origin_of
from sitetext.fetch.messages import FetchError, FetchFailure

if TYPE_CHECKING:
    from protego import Protego

CACHE_SECONDS = 24 * 3600
MOST_CLEAN_PARAMS = 500

_OURS = "ours"
_AGENT = re.compile(r"^[ \t]*user[- ]?agent[ \t:]+\**([\w-]*)[^\n]*", re.I | re.M)
_HIGH_OCTET = re.compile(r"%([89a-fA-F][0-9a-fA-F])")
_WITH_A_VALUE = ("max-snippet", "max-image-preview", "max-video-preview", "unavailable_after")
_CLEAN_PARAM = re.compile(r"^[ \t]*clean-param[ \t]*:[ \t]*([^\s#]+)[ \t]*([^\s#]*)", re.I | re.M)


def product_token(user_agent: str) -> str:
    """The name that robots.txt knows us by. Every browser-like name begins with "Mozilla"."""
    found = re.search(r"compatible; *([\w-]+)", user_agent) or re.match(r"([\w-]+)", user_agent)
    return found[1] if found and found[1].lower() != "mozilla" else "sitetext"


def parse_rules(body: bytes) -> "Protego":
    from protego import Protego

    return Protego.parse(body.decode("utf-8-sig", "replace"))


def rules_for(body: bytes, token: str) -> "Protego":
    """protego takes any start of our name for it, and cannot tell octets that are not UTF-8 apart.

    So each group is renamed ours or another's, and the octets are hidden from its decoding.
    """

    def renamed(line: re.Match[str]) -> str:
        if not line[1]:
            return "User-agent: *" if "*" in line[0].partition("#")[0] else line[0]
        return f"User-agent: {_OURS if line[1].lower() == token.lower() else 'another'}"

    octets = body.removeprefix(codecs.BOM_UTF8).replace(b"\r", b"\n")
    text = re.sub(rb"[\x80-\xff]", lambda octet: b"%%%X" % ord(octet[0]), octets).decode()
    return parse_rules(_as_octets(_AGENT.sub(renamed, text)).encode())


def _as_octets(text: str) -> str:
    return _HIGH_OCTET.sub(lambda escape: "%25" + escape[1].upper(), text)


def directives(headers: Iterable[str], token: str) -> set[str]:
    """What X-Robots-Tag headers tell all robots or ours, such as "nofollow"."""
    found = set()
    for header in headers:
        is_ours = True
        for part in header.lower().split(","):
            name, colon, rest = (piece.strip() for piece in part.partition(":"))
            if colon and (name in _WITH_A_VALUE or " " in name):  # the latter is inside a date
                continue
            if colon:
                is_ours = name in (token.lower(), "*", "robots")
            if is_ours and ":" not in rest:
                found.update((rest if colon else name).split())
    return found | {"nofollow", "noindex"} if "none" in found else found


class CleanParams:
    """Yandex's Clean-param lines: the parameters that do not change a page, by path prefix."""

    def __init__(self, body: bytes) -> None:
        lines = _CLEAN_PARAM.findall(body.decode("utf-8-sig", "replace").replace("\r", "\n"))
        self._rules = [
            (names.split("&"), prefix.split("*")) for names, prefix in lines[:MOST_CLEAN_PARAMS]
        ]

    def of(self, url: str) -> frozenset[str]:
        path = url[len(origin_of(url)) :].partition("?")[0]
        return frozenset(
            name for names, prefix in self._rules if _starts_like(path, prefix) for name in names
        )


def _starts_like(path: str, pieces: list[str]) -> bool:
    """`pieces` are what stands between a pattern's stars."""
    position = 0
    for piece in pieces:
        position = path.find(piece, position)
        if position < 0:
            return False
        position += len(piece)
    return path.startswith(pieces[0])


@dataclass(frozen=True)
class Robots:
    """One host's rules. With no file, everything is allowed; with an unreachable one, nothing."""

    rules: "Protego | None" = None  # from rules_for()
    failure: FetchFailure | None = None
    reason: str = ""

    def admit(self, url: str) -> float:
        """The Crawl-delay for `url`. Raises FetchError if it may not be fetched now."""
        if self.failure and self.failure.is_outage:
            failure = (
                FetchFailure.WAIT
                if self.failure == FetchFailure.WAIT
                else FetchFailure.NOT_ATTEMPTED
            )
            raise FetchError(failure, f"cannot read robots.txt: {self.reason}")
        if self.rules is None:
            return 0
        if not self.rules.can_fetch(_as_octets(url), _OURS):
            raise FetchError(FetchFailure.BANNED, "robots.txt forbids it")
        return self.rules.crawl_delay(_OURS) or 0
