"""Applies a loader's fields to an item's page or card."""

import inspect
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from bs4 import Tag
from lxml import etree

from sitetext.base.budget import PageRefused
from sitetext.base.digest import digest, fingerprint
from sitetext.base.urls import host_of
from sitetext.loaders.scrape import markup
from sitetext.loaders.scrape.currencies import read_currency
from sitetext.loaders.scrape.dates import RoughDate, VagueDate, read_date
from sitetext.loaders.scrape.markup import ElementTest, text_of
from sitetext.loaders.scrape.numbers import Unclear, UnclearMark, read_number
from sitetext.loaders.scrape.view import JsonView, Unreadable, View
from sitetext.loaders.settings.declared import Field, FieldType, Loader, Source
from sitetext.loaders.values import Found, Ranges, as_words, tidy
from sitetext.settings.checking import shown
from sitetext.settings.source import describe_error

# Raised when the same rules would read a page differently, so that stored pages are read again.
READER_VERSION = 3
_MACHINE_NUMBER = re.compile(r"-?\d{1,15}(?:\.\d+)?")
_ASKS_FOR_STRUCK = re.compile(
    r"(?<![\w.#-])(?:del|s|strike)(?![\w-])|[Ss]trike|through|[Cc]rossed|Old|Was|[Pp]riceold"
    r"|(?<![a-z])(?:old|was|prev(?!iew)|former|original|compare|before|vechi)"
)


class Doubt(NamedTuple):
    """Why a field was left empty although the page may have it."""

    field: str
    cause: str
    kind: type[BaseException]


@dataclass
class FieldValues:
    """What a loader's fields find on one page or card."""

    found: Found = field(default_factory=dict)
    doubts: list[Doubt] = field(default_factory=list)
    ranges: Ranges = field(default_factory=dict)
    has_matches: bool = False  # some field's place is there, with a value or without

    @property
    def count(self) -> int:
        return sum(value is not None for value in self.found.values())

    @property
    def is_blank(self) -> bool:
        return not self.count


def parser_version(loader: Loader, config_digest: str) -> str:
    """A fingerprint of all that the values depend on, beside the page."""
    fields = [
        replace(rule, select=version_of(rule.select, config_digest)) for rule in loader.fields
    ]
    marks = (loader.card, loader.error, loader.gone)
    return fingerprint(READER_VERSION, fields, loader.required, marks, loader.encoding)


def version_of(rule: object, config_digest: str) -> str:
    """A function may use anything in the config, or in the module that it was imported from."""
    if not callable(rule):
        return str(rule)
    with suppress(TypeError, OSError):
        return config_digest + digest(Path(inspect.getfile(rule)).read_bytes())
    return config_digest


def read_fields(view: View, loader: Loader, source: Source) -> FieldValues:
    rules = loader.fields_from(source)
    values = FieldValues(dict.fromkeys(rule.name for rule in rules))
    # Functions come last, as one may cut parts out of the soup.
    for rule in sorted(rules, key=lambda rule: callable(rule.select)):
        try:
            matches = _matches(view, rule)
            values.has_matches |= any(match is not None for match in matches)
            value = values.found[rule.name] = _value(matches, view, rule)
            if isinstance(value, RoughDate):
                values.ranges[rule.name] = value.days
        except PageRefused:
            raise
        except (Unclear, Unreadable) as error:
            values.doubts.append(Doubt(rule.name, str(error), type(error)))
            if isinstance(error, VagueDate):
                values.ranges[rule.name] = error.days
        except (Exception, SystemExit) as error:
            cause = describe_error(error, loader.config_file)
            values.doubts.append(Doubt(rule.name, cause, Exception))
    return values


def _matches(view: View, rule: Field) -> list[object]:
    if not callable(rule.select):
        return view.declared(rule.declared) if rule.declared else view.select(rule.select)
    given = rule.select(view.root)
    return [given] if _is_taken_as_given(rule) else list(as_several(given))


def _is_taken_as_given(rule: Field) -> bool:
    return callable(rule.select) and rule.type is FieldType.TEXT and not (rule.pattern or rule.many)


def _value(matches: list[object], view: View, rule: Field) -> object:
    if _is_taken_as_given(rule):
        return _as_json(matches[0])
    is_for_programs = bool(rule.declared) or isinstance(view, JsonView)
    for skip in _old_price_tests(rule):
        values = _values(matches, rule, view, skip, is_for_programs)
        if found := list(islice(values, None if rule.many else 1)):
            return (_distinct(found, rule) or None) if rule.many else found[0]
    return None


def _distinct(values: list[object], rule: Field) -> list[object]:
    """A gallery shows each photo twice, but two fees may well be equal."""
    kept = [value for value in values if value is not None]
    return list(dict.fromkeys(kept)) if rule.type is FieldType.URL else kept


def _old_price_tests(rule: Field) -> Sequence[ElementTest | None]:
    """What to pass over: first whatever looks struck out, then only what surely is.

    A field such as {"select": "del"} wants just that.
    """
    if rule.type not in (FieldType.NUMBER, FieldType.CURRENCY) or callable(rule.select):
        return [None]
    asked = re.sub(r"not\(.*?\)", "", f"{rule.select} {rule.name}")
    return [None] if _ASKS_FOR_STRUCK.search(asked) else [markup.looks_struck, markup.is_struck]


def _values(
    matches: Iterable[object], rule: Field, view: View, skip: ElementTest | None, is_exact: bool
) -> Iterator[object]:
    """One for each match that has any text, and the pattern if there is one."""
    for match in matches:
        if match is None or (skip and any(map(skip, markup.around(match)))):
            continue
        is_number = isinstance(match, int | float | Decimal)
        is_plain = rule.type is FieldType.TEXT and not rule.declared
        is_ready = (is_plain and isinstance(match, dict | list)) or (
            is_number and (is_plain or rule.is_number)
        )
        if is_ready and not rule.pattern:
            yield _as_json(match)
            continue
        text = _text(match, rule, skip)
        for part in matched_parts(text, rule.pattern) if rule.pattern else filter(None, [text]):
            try:
                yield _typed(part, rule, view, is_exact)
            except Unclear as error:
                raise _explained(error, part) from None


def _text(match: object, rule: Field, skip: ElementTest | None) -> str:
    if isinstance(match, dict | list):
        return tidy(as_words(match))
    if rule.type is FieldType.URL and not rule.pattern:
        return markup.address_of(match)
    if rule.type is FieldType.DATE and isinstance(match, Tag | etree._Element) and not rule.pattern:
        stated = (markup.attribute(time, "datetime") for time in markup.inside(match, "time"))
        return (
            next(filter(None, stated), "") or markup.attribute(match, "content") or text_of(match)
        )
    return text_of(match, rule.is_number, skip)


def matched_parts(text: str, pattern: str) -> Iterator[str]:
    """Of each match, the first group that took part in it, or else all of it."""
    for found in re.finditer(pattern, text.replace("\n", " ")):
        groups = range(1, found.re.groups + 1) or [0]
        start, end = next((found.span(n) for n in groups if found[n] is not None), (0, 0))
        if part := text[start:end].strip():
            yield part


def _typed(text: str, rule: Field, view: View, is_exact: bool) -> object:
    match rule.type:
        case FieldType.NUMBER:
            if is_exact and not rule.decimal and _is_written_for_programs(text):
                return _as_json(Decimal(text))
            return read_number(text, rule.decimal, rule.is_price)
        case FieldType.CURRENCY:
            return read_currency(text, host_of(view.url))
        case FieldType.DATE:
            return read_date(text, view.origin.fetched_at)
        case FieldType.URL:
            return None if " " in text and "/" not in text else view.absolute(text)
    return text.replace("\n", " ")


def _is_written_for_programs(text: str) -> bool:
    """Not "13.500": sites put that in JSON as they show it, for thirteen thousand and a half."""
    return bool(_MACHINE_NUMBER.fullmatch(text)) and not re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text)


def _explained(error: Unclear, text: str) -> Unclear:
    if isinstance(error, UnclearMark):
        advice = 'Give the field "decimal": "," or "decimal": "."'
        return UnclearMark(f"in {shown(text)}, {error}. {advice}")
    error.args = (f"{shown(text)} is not read, as {error}",)
    return error


def _is_several(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Tag | Mapping)


def as_several(given: object) -> Iterable[object]:
    """What a function gave: nothing, one thing, or several."""
    if _is_several(given) and isinstance(given, Iterable):
        return given
    return [] if given is None else [given]


def _as_json(value: object) -> object:
    """What a function gave, in a form that every export can hold."""
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, float | Decimal):
        return None if not math.isfinite(value) else float(value) if value % 1 else int(value)
    if isinstance(value, Mapping):
        return {text_of(key): _as_json(item) for key, item in value.items()} or None
    if _is_several(value):
        return [item for item in map(_as_json, as_several(value)) if item is not None] or None
    return text_of(value).replace("\n", " ") or None
