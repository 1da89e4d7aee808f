"""The exact line of config.py that gives a site's key another value."""

import json
import re
from dataclasses import replace
from typing import NamedTuple

from sitetext.base.secrets import HIDDEN, mask
from sitetext.settings.declared import Settings, Site
from sitetext.settings.sites import TUPLE_KEYS
from sitetext.text.page import BlockDecision

FEWEST_WORDS, MOST_WORDS = 5, 10  # of a phrase that is to name one paragraph
_NAMED_ELEMENT = re.compile(r"[\w-]+[.#][\w-]+")
# For each key that can drop a block: the value that turns it off.
_OFF: dict[str, object] = {
    "keep_code": True,
    "languages": [],
    "remove_site_names": False,
    "drop_repeats": False,
    "skip_service_pages": False,
}


class ConfigLine(NamedTuple):
    """Python to paste into SITES."""

    text: str
    is_entry: bool  # it replaces the site's whole entry; else it goes inside the entry's braces
    keys: list[str]  # those that it changes


def line_for(settings: Settings, site: Site, **changes: object) -> ConfigLine:
    """One value for a key that takes a list joins those that the site has."""
    now = vars(site) | vars(site.fetching) | vars(site.cleaning)
    for key, value in changes.items():
        if isinstance(now[key], tuple) and not isinstance(value, list):
            changes[key] = list(dict.fromkeys([*now[key], value]))
    plain = Site(site.url, site.depth, site.same_domain, site.max_kb)
    plain = replace(plain, fetching=settings.fetching, cleaning=settings.cleaning)
    if replace(site, label="", name="") != plain:
        return ConfigLine(_pairs(changes) + ",", False, list(changes))
    # Such a site may be a string or a tuple, which has no place for a key.
    entry: dict[str, object] = {"url": site.label}
    entry |= {key: now[key] for key in TUPLE_KEYS[1:] if now[key] != getattr(Site, key)}
    return ConfigLine("{" + _pairs(entry | changes) + "},", True, list(changes))


def line_to_keep(settings: Settings, site: Site, block: BlockDecision) -> ConfigLine | None:
    """None where the user's own selector or stop list drops the block: that has to go."""
    changes: dict[str, object] = {}
    if block.setting in _OFF:
        changes[block.setting] = _OFF[block.setting]
    elif block.setting == "max_kb":
        changes["max_kb"] = 2 * site.max_kb
    elif block.setting == "keep" and block.where:
        changes["keep"] = block.where
    elif block.setting != "min_line_length":
        return None
    if (length := len(block.text) - block.text.count("\n")) < site.cleaning.min_line_length:
        changes["min_line_length"] = length
    return line_for(settings, site, **changes) if changes else None


def line_to_drop(
    settings: Settings, site: Site, block: BlockDecision, kept: int
) -> ConfigLine | None:
    """`kept` is the length of the page's kept text.

    A selector holds on every page. One that goes by an element's place, or that names most of
    this page's text, would take the other pages' text with it. The block's own words cannot,
    unless they are so few that any paragraph may have them.
    """
    if _NAMED_ELEMENT.fullmatch(block.where) and 3 * len(block.text) < kept:
        return line_for(settings, site, remove=block.where)
    # Masked first: the beginning of a secret would no longer be recognised.
    words = mask(block.text, settings.secrets).partition(HIDDEN)[0].split()[:MOST_WORDS]
    if len(words) < FEWEST_WORDS:
        return None
    return line_for(settings, site, stop_paragraphs=" ".join(words))


def _pairs(entry: dict[str, object]) -> str:
    return ", ".join(f"{_python(key)}: {_python(value)}" for key, value in entry.items())


def _python(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_python, value))}]"
    if isinstance(value, str):
        if not value.isprintable():
            return ascii(value)
        is_raw = "\\" in value and '"' not in value and not value.endswith("\\")
        return f'r"{value}"' if is_raw else json.dumps(value, ensure_ascii=False)
    return repr(int(value) if isinstance(value, float) and value.is_integer() else value)
