"""What counts as one address, and which addresses cannot be pages."""

import ipaddress
import re
from collections.abc import Collection
from functools import cache, lru_cache
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote, urlsplit

from ada_url import join_url

if TYPE_CHECKING:
    from tldextract import TLDExtract

LONGEST_URL = 2000
_LONGEST_KEPT = 300  # characters of an href in the cache

_TRACKING = re.compile(
    r"(utm_\w+|[fgyd]b?clid|ysclid|msclkid|[gw]braid|igshid|mc_[ce]id|_openstat|_ga|_gl"
    r"|phpsessid|jsessionid|aspsessionid\w*|oscsid|zenid|cfid|cftoken)(=.*)?"
    # Forums keep a session in these, but other sites keep a story's number there.
    r"|(sid|s)=[0-9a-f]{32}|(sessid|session_?id)=[^&]{12,}",
    re.IGNORECASE,
)
_PATH_SESSION = re.compile(r";(?:jsessionid|phpsessid)=[^/;]*", re.IGNORECASE)
_PATH = re.compile(r"https?://|[\w./%-]+(?![^?])")
_LOGIN = re.compile(r"^(https?://)[^/]*@")
_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")
_UNRESERVED = re.compile(r"[\w.~-]", re.ASCII)
_NON_ASCII = re.compile(r"[^\x00-\x7f]+")
_NON_ASCII_ESCAPES = re.compile(r"(?:%[89A-F][0-9A-F])+")
_first_hosts: dict[str, str] = {}  # by their last two labels


class LinkResolver:
    """Turns the hrefs of one page into canonical web addresses, or None."""

    def __init__(self, page_url: str, base: str | None = None, encoding: str = "utf-8") -> None:
        start = absolute(base, page_url) if base else None
        self._start = start if start and len(start) <= LONGEST_URL else page_url
        self._folder = self._start.partition("?")[0].rpartition("/")[0] + "/"
        self._encoding = encoding

    def __call__(self, href: str) -> str | None:
        href = href.partition("#")[0]
        if not href or len(href) > 3 * LONGEST_URL:
            return None
        if len(href) <= _LONGEST_KEPT and (url := _from_folder(href, self._folder, self._encoding)):
            return url
        return _link(href, self._start, self._encoding)


def _link(href: str, base: str, encoding: str) -> str | None:
    url = absolute(href, base, encoding)
    return url and canonical(url)


@lru_cache(maxsize=4096)
def _from_folder(href: str, folder: str, encoding: str) -> str | None:
    """Menus repeat on every page, and a path leads to one place from all pages of a folder."""
    return _link(href, folder, encoding) if _PATH.match(href) else None


def absolute(href: str, base: str, encoding: str = "utf-8") -> str | None:
    """The address that a browser would request, or None if it is not a web address."""
    if not href.isascii() and not encoding.lower().startswith("utf"):
        path, mark, query = href.partition("?")
        href = path + mark + _NON_ASCII.sub(lambda run: _escape(run[0], encoding), query)
    try:
        url: str = join_url(base, href).partition("#")[0]
    except ValueError:
        return None
    if not url.startswith(("http://", "https://")):
        return None
    return _LOGIN.sub(r"\1", url) if "@" in url else url


def _escape(text: str, encoding: str) -> str:
    return quote(text, encoding=encoding, errors="xmlcharrefreplace")


def canonical(url: str) -> str:
    """One spelling for each page: no tracking parameters, no session ids, uniform escapes."""
    if "%" in url:
        url = _ESCAPE.sub(_uniform_escape, url)
    path, _, query = url.partition("?")
    if ";" in path:
        start = path.find("/", len("https://")) + 1  # a host may hold a semicolon too
        path = path[:start] + _PATH_SESSION.sub("", path[start:])
    if query:
        query = "&".join(part for part in query.split("&") if not _TRACKING.fullmatch(part))
    return f"{path}?{query}" if query else path


def _uniform_escape(escape: re.Match[str]) -> str:
    character = chr(int(escape[0][1:], 16))
    return character if _UNRESERVED.match(character) else escape[0].upper()


def origin_of(url: str) -> str:
    """This and the next two take addresses made by `absolute`, which always have a path."""
    return url[: url.index("/", len("https://"))]


def secret_origins(url: str) -> tuple[str, str]:
    """Where a password or a cookie for `url` may go: its host and port, never down to http."""
    origin = origin_of(url)
    return origin, origin.replace("http://", "https://", 1)


def keeps_secrets(source: str, target: str) -> bool:
    return origin_of(target) in secret_origins(source)


def path_of(url: str) -> str:
    return url[len(origin_of(url)) :].partition("?")[0]


def host_of(url: str) -> str:
    return _host_of_origin(origin_of(url))


def site_of(url: str) -> str:
    return host_of(url).removeprefix("www.")


def without_parameters(url: str, names: Collection[str]) -> str:
    path, _, query = url.partition("?")
    kept = "&".join(part for part in query.split("&") if part.partition("=")[0] not in names)
    return f"{path}?{kept}" if kept else path


@lru_cache(maxsize=256)
def _host_of_origin(origin: str) -> str:
    return (urlsplit(origin).hostname or "").rstrip(".")


def suffixes() -> "TLDExtract":
    """The public suffix list. It holds 6 MB, and most runs can do without it."""
    from tldextract import TLDExtract

    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)


_kept_suffixes = cache(suffixes)


@lru_cache(maxsize=256)
def registered_domain(host: str) -> str:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        # For a suffix that is not on the list, the list's own rule is "the last label".
        found = _kept_suffixes()(host)
        if not found.suffix:
            return _ending(host)
        return found.top_domain_under_public_suffix or host
    return host


def share_a_domain(host: str, other: str) -> bool:
    if host == other or _ending(host) != _ending(other):
        return host == other
    return registered_domain(host) == registered_domain(other)


def domain_key(host: str) -> str:
    """The same for all hosts of one registered domain, throughout this process."""
    host = host.removeprefix("www.")
    first = _first_hosts.setdefault(_ending(host), host)
    return first if share_a_domain(host, first) else registered_domain(host)


def _ending(host: str) -> str:
    return ".".join(host.split(".")[-2:])


def readable(url: str) -> str:
    """For logs: letters in place of their escapes."""
    return _NON_ASCII_ESCAPES.sub(_letters, url)


def _letters(escapes: re.Match[str]) -> str:
    text = unquote(escapes[0])
    return text if text.isprintable() and "\ufffd" not in text else escapes[0]


def is_warc(url: str) -> bool:
    return url.lower().endswith((".warc", ".warc.gz"))
