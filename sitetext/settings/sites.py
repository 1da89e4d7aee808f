"""Reads SITES."""

import base64
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote_to_bytes

from ada_url import URL

from sitetext.base.urls import readable
from sitetext.settings import readers
from sitetext.settings.checking import read_dict, shown
from sitetext.settings.declared import Cleaning, Fetching, Settings, Site

TUPLE_KEYS = ("url", "depth", "same_domain", "max_kb")
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:/|https?:", re.IGNORECASE)


def read_sites(value: object, common: Settings) -> tuple[tuple[Site, ...], list[str]]:
    """The good sites, and a problem for each fault of the others."""
    sites, problems = [], []
    listed: Counter[str] = Counter()
    for number, entry in enumerate(_entries(value), 1):
        site, faults = _read_site(entry, common)
        problems += [f"SITES, entry {number}, is skipped: {fault}" for fault in faults]
        if site:
            listed[site.url] += 1
            repeat = f" ({listed[site.url]})" if listed[site.url] > 1 else ""
            sites.append(replace(site, name=site.url + repeat))
    return tuple(sites), problems


def _entries(value: object) -> list[object]:
    entries = readers.as_list(value)
    is_one_tuple = len(entries) > 1 and isinstance(entries[0], str) and type(entries[1]) is int
    return [entries] if is_one_tuple else entries


def _read_site(entry: object, common: Settings) -> tuple[Site | None, list[str]]:
    if isinstance(entry, str | Path):
        entry = [entry]
    if isinstance(entry, list | tuple) and 0 < len(entry) <= len(TUPLE_KEYS):
        entry = dict(zip(TUPLE_KEYS, entry, strict=False))
    if not isinstance(entry, Mapping):
        return None, [f"{shown(entry)} must be (url, depth, same_domain, max_kb) or a dict"]
    entry = {key: str(item) if isinstance(item, Path) else item for key, item in entry.items()}
    (own, fetching, cleaning), faults = read_dict(entry, Site, Fetching, Cleaning)
    if "url" not in own:
        return None, faults
    site = Site(
        **own,
        fetching=replace(common.fetching, **fetching),
        cleaning=replace(common.cleaning, **cleaning),
    )
    faults = [f"{fault} (site {shown(site.url)})" for fault in faults]
    try:
        site = _on_the_web(site) if _SCHEME.match(site.url) else _on_disk(site, common.folder)
    except ValueError as allowed:
        faults.append(f"url = {shown(site.url)}: it must be {allowed}")
    return None if faults else site, faults


def _on_the_web(site: Site) -> Site:
    url, fetching = move_password(readers.web_address(site.url), site.fetching)
    return replace(site, url=url, label=readable(url), fetching=fetching)


def _on_disk(site: Site, folder: Path) -> Site:
    path = folder / readers.path(site.url)
    try:
        if site.depth:
            path.stat()
    except OSError as error:
        raise ValueError(
            f"a folder or archive ({error.strerror}), or a web address that starts with http://"
            " or https://"
        ) from None
    return replace(site, url=path.resolve().as_uri(), label=site.url)


def move_password(address: str, fetching: Fetching) -> tuple[str, Fetching]:
    """Turns `user:password@` into a header, so that no URL in a log or a file can carry it."""
    url = URL(address)
    if url.username or url.password:
        login = base64.b64encode(unquote_to_bytes(f"{url.username}:{url.password}")).decode()
        headers = (*fetching.headers, ("Authorization", f"Basic {login}"))
        fetching = replace(fetching, headers=headers)
        url.username = url.password = ""
    return url.href.partition("#")[0], fetching
