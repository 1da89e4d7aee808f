"""Which addresses belong to a site. Each check names the setting that bars a URL, or gives ""."""

import re

from sitetext.base import urls
from sitetext.settings.declared import Site

NOT_A_PAGE = "its address"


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
    def __init__(self, site: Site, start: str) -> None:
        """`start` is where the site's URL led, after redirects."""
        self._site = site
        self._patterns = Patterns(site)
        self._domain = urls.registered_domain(urls.host_of(start))
        self._host = urls.host_of(start).removeprefix("www.")
        path = "/" if urls.path_of(site.url) == "/" else urls.path_of(urls.canonical(start))
        self._directory = path.rpartition("/")[0] + "/"

    def bars_link(self, url: str) -> str:
        if not urls.may_be_a_page(url):
            return NOT_A_PAGE
        if self._site.same_domain:
            host = urls.host_of(url)
            if urls.registered_domain(host) != self._domain:
                return "same_domain"
            is_below = f".{host}".endswith(f".{self._host}")
            is_below &= urls.path_of(url).startswith(self._directory)
            if self._site.below_start and not is_below:
                return "below_start"
        return self._patterns.bars(url)

    def bars_redirect(self, url: str) -> str:
        """An included link may lead to an address of another shape."""
        setting = self.bars_link(url)
        return "" if setting == "include" else setting


def _any_matches(patterns: list[re.Pattern[str]], url: str) -> bool:
    """Users write "/новости/" as the browser shows it, or with escapes as they copied it."""
    return any(pattern.search(form) for form in {url, urls.readable(url)} for pattern in patterns)
