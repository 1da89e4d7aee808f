"""Applies a loader's fields to a detail page."""

import math
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from bs4 import Tag

from sitetext.base.digest import digest, fingerprint
from sitetext.loaders.scrape.numbers import Unclear, UnclearMark, read_number
from sitetext.loaders.scrape.view import View, text_of
from sitetext.loaders.settings.declared import Field, Loader
from sitetext.settings.checking import shown
from sitetext.settings.declared import Settings
from sitetext.settings.source import describe_error

# Raised when the same rules would read a page differently, so that stored pages are read again.
READER_VERSION = 1
Found = dict[str, object]


class Doubt(NamedTuple):
    """Why a field was left empty although the page may have it."""

    field: str
    cause: str
    kind: type[BaseException]


@dataclass
class FieldValues:
    """What a loader's fields find on one page."""

    found: Found = field(default_factory=dict)
    lacks: list[str] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)

    @property
    def is_blank(self) -> bool:
        return all(value is None for value in self.found.values())

    @property
    def is_wanting(self) -> bool:
        return bool(self.lacks) or self.is_blank


def parser_version(loader: Loader, settings: Settings) -> str:
    """A fingerprint of all that the values depend on, beside the page."""
    fields = [
        replace(rule, select=_source_of(rule.select, settings)) if callable(rule.select) else rule
        for rule in loader.fields
    ]
    return fingerprint(READER_VERSION, fields, loader.required, loader.error, loader.encoding)


def _source_of(function: object, settings: Settings) -> str:
    """A function may use anything in the config, or in the module that it was imported from."""
    with suppress(AttributeError, OSError):
        return settings.config_digest + digest(Path(function.__code__.co_filename).read_bytes())  # type: ignore[attr-defined]
    return settings.config_digest


def read_fields(view: View, loader: Loader) -> FieldValues:
    values = FieldValues(dict.fromkeys(rule.name for rule in loader.fields))
    # Functions come last, as one may cut parts out of the soup.
    for rule in sorted(loader.fields, key=lambda rule: callable(rule.select)):
        try:
            values.found[rule.name] = _value(view, rule)
        except Unclear as error:
            values.doubts.append(Doubt(rule.name, str(error), type(error)))
        except (Exception, SystemExit) as error:
            values.doubts.append(
                Doubt(rule.name, describe_error(error, loader.config_file), Exception)
            )
    values.lacks = [name for name in loader.required if values.found[name] is None]
    return values


def _value(view: View, rule: Field) -> object:
    if isinstance(rule.select, str):
        return _first_value(view.select(rule.select), rule)
    given = rule.select(view.document.soup)
    if given is None or not (rule.pattern or rule.is_number):
        return _as_json(given)
    return _first_value(given if isinstance(given, list) else [given], rule)


def _first_value(matches: Iterable[object], rule: Field) -> object:
    """Of the first match that has any text, and the pattern if there is one."""
    for match in matches:
        if isinstance(match, int | float | Decimal) and not rule.pattern:
            return _as_json(match)
        if text := _part(text_of(match, rule.is_number), rule.pattern):
            return _number(text, rule) if rule.is_number else text.replace("\n", " ")
    return None


def _part(text: str, pattern: str | None) -> str:
    """The first group that took part in the match, or else all of the match."""
    if not pattern:
        return text
    if not (found := re.search(pattern, text.replace("\n", " "))):
        return ""
    groups = range(1, found.re.groups + 1) or [0]
    start, end = next((found.span(n) for n in groups if found[n] is not None), (0, 0))
    return text[start:end].strip()


def _number(text: str, rule: Field) -> int | float | None:
    try:
        return read_number(text, rule.decimal)
    except UnclearMark as error:
        advice = 'Give the field "decimal": "," or "decimal": "."'
        raise UnclearMark(f"in {shown(text)}, {error}. {advice}") from None
    except Unclear as error:
        raise Unclear(f"{shown(text)} is not read, as {error}") from None


def _as_json(value: object) -> object:
    """What a function gave, in a form that every export can hold."""
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, float | Decimal):
        return None if not math.isfinite(value) else float(value) if value % 1 else int(value)
    if isinstance(value, Mapping):
        return {text_of(key): _as_json(item) for key, item in value.items()} or None
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | Tag):
        return [item for item in map(_as_json, value) if item is not None] or None
    return text_of(value).replace("\n", " ") or None
