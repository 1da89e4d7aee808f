"""Which addresses belong to a site. Each check names the setting that bars a URL, or gives ""."""

import re
from collections import Counter

from sitetext.base import urls
from sitetext.settings.declared import Site

NOT_A_PAGE = "its address"
MOST_SEGMENT_REPEATS = 3

# Scripts and data files are absent: "Node.js" is an article, and its Content-Type will tell.
_OTHER_FILE = re.compile(
    r"\.(?:jpe?g|png|gif|webp|avif|svgz?|ico|bmp|tiff?|psd|mp[34]|m4[av]|og[gv]|wav|flac|avi|mov"
    r"|mkv|webm|wmv|wma|flv|swf|mpe?g|pdf|djvu?|epub|fb2|mobi|rtf|docx?|xlsx?|pptx?|od[tsp]|eps"
    r"|zip|rar|7z|tar|t?gz|bz2|xz|zst|exe|msi|dmg|apk|deb|rpm|iso|jar|torrent|css|rss"
    r"|atom|csv|ics|woff2?|ttf|otf|eot)$",
    re.IGNORECASE,
)
_WIKI_ARTICLE = re.compile(r"/(?:wiki|index\.php)/[A-Z%.][^/:]*$")


def may_be_a_page(url: str) -> bool:
    """False for files of other kinds, and for the ever longer addresses of a link trap."""
    path = urls.path_of(url)
    if len(url) > urls.LONGEST_URL or (_OTHER_FILE.search(path) and not _WIKI_ARTICLE.search(path)):
        return False
    if path.count("/") <= MOST_SEGMENT_REPEATS:
        return True
    segments = Counter(segment for segment in path.split("/") if segment)
    return max(segments.values(), default=0) <= MOST_SEGMENT_REPEATS


class Patterns:
    """A site's `include` and `exclude`."""

    def __init__(self, site: Site) -> None:
        self._include = [re.compile(pattern) for pattern in site.include]
        self._exclude = [re.compile(pattern) for pattern in site.exclude]

    def bars(self, url: str) -> str:
        if self._exclude and _any_matches(self._exclude, url):
            return "exclude"
        return "include" if self._include and not _any_matches(self._include, url) else ""


class Scope:
    """The hosts and the folder that a site's links must keep to."""

    def __init__(self, site: Site, start: str, folder: str | None = None) -> None:
        """`start` is where the site's URL led, after redirects."""
        self._site = site
        self._patterns = Patterns(site)
        self._start_host = urls.host_of(start)
        self._host = self._start_host.removeprefix("www.")
        self._more_hosts = {host.removeprefix("www.") for host in site.hosts}
        self._folder = folder or _folder(
            urls.path_of(site.url), urls.path_of(urls.canonical(start))
        )

    def bars_link(self, url: str) -> str:
        setting = self._bars_place(url) if self._site.same_domain else ""
        return setting or (self._patterns.bars(url) if may_be_a_page(url) else NOT_A_PAGE)

    def bars_redirect(self, url: str) -> str:
        """An included link may lead to an address of another shape."""
        setting = self.bars_link(url)
        return "" if setting == "include" else setting

    def is_own_host(self, url: str) -> bool:
        return urls.site_of(url) == self._host

    def _bars_place(self, url: str) -> str:
        host = urls.host_of(url)
        bare = host.removeprefix("www.")
        if bare in self._more_hosts:
            return ""
        if bare != self._host:
            if not urls.share_a_domain(host, self._start_host):
                return "same_domain"
            if self._site.below_start and not host.endswith(f".{self._host}"):
                return "below_start"
        is_below = f"{urls.path_of(url)}/".startswith(self._folder)
        return "" if is_below or not self._site.below_start else "below_start"


def _folder(typed: str, reached: str) -> str:
    """The folder that the user typed, as long as its redirects stay in it."""
    for folder in (typed.rstrip("/") + "/", folder_of(typed)):
        is_within = reached.startswith(folder) or f"{reached}/" == folder == typed
        if is_within and (folder != "/" or typed == "/"):
            return folder
    return folder_of(reached)


def folder_of(path: str) -> str:
    return path.rpartition("/")[0] + "/"


def _any_matches(patterns: list[re.Pattern[str]], url: str) -> bool:
    """Users write "/новости/" as the browser shows it, or with escapes as they copied it."""
    return any(pattern.search(form) for form in {url, urls.readable(url)} for pattern in patterns)
