"""Tells whether a site's kept text was made by today's code and settings."""

from functools import cache
from pathlib import Path

from sitetext.base.digest import digest, fingerprint
from sitetext.settings.declared import Site
from sitetext.text.page import cleaner_version


def text_version(site: Site, is_offline: bool) -> str:
    """A digest of all, besides its pages, that a site's text depends on."""
    return fingerprint(site, is_offline, cleaner_version(), _own_code())


@cache
def _own_code() -> str:
    files = sorted(path for path in Path(__file__).parent.rglob("*.*") if path.suffix != ".pyc")
    return digest(b"".join(path.read_bytes() for path in files))
