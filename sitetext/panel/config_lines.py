"""The exact line of config.py that gives a site's key another value."""

import json
from dataclasses import replace
from typing import NamedTuple

from sitetext.settings.declared import Settings, Site
from sitetext.text.page import BlockDecision


class ConfigLine(NamedTuple):
    """Python to paste into SITES."""

    text: str
    is_entry: bool  # it replaces the site's whole entry; else it goes inside the entry's braces
    replaces: str  # a key that the entry may have already, or ""


def line_for(settings: Settings, site: Site, key: str, value: object) -> ConfigLine:
    """A value for a key that takes a list joins those that the site has."""
    owner = next(part for part in (site, site.fetching, site.cleaning) if hasattr(part, key))
    now = getattr(owner, key)
    if isinstance(now, tuple) and not isinstance(value, list):
        value = list(dict.fromkeys([*now, value]))
    plain = Site(site.url, site.depth, site.same_domain, site.max_kb)
    plain = replace(plain, fetching=settings.fetching, cleaning=settings.cleaning)
    if replace(site, label="", name="") != plain:
        return ConfigLine(_pairs({key: value}) + ",", False, key)
    # Such a site may be a string or a tuple, which has no place for a key.
    own = {name: getattr(site, name) for name in ("depth", "same_domain", "max_kb")}
    own = {name: item for name, item in own.items() if item != getattr(Site, name)}
    return ConfigLine("{" + _pairs({"url": site.label} | own | {key: value}) + "},", True, "")


def remedy_for(settings: Settings, site: Site, block: BlockDecision) -> ConfigLine | None:
    """The line that would drop a kept block or keep a dropped one, if there is one."""
    if not block.dropped_by:
        return line_for(settings, site, "remove", block.where) if block.where else None
    values: dict[str, object] = {
        "keep": block.where or None,
        "min_line_length": len(block.text) - block.text.count("\n"),
        "max_kb": 2 * site.max_kb,
        "keep_code": True,
        "languages": [],
        "remove_site_names": False,
        "drop_repeats": False,
        "skip_service_pages": False,
    }
    value = values.get(block.setting)
    return None if value is None else line_for(settings, site, block.setting, value)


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
