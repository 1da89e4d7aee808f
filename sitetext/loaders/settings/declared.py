"""The keys of a loader, each with its type and default, and the files in data/records/."""

import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple, TypeVar

from sitetext.fetch.messages import JSON, PAGE_TYPES, Request, encode_form
from sitetext.settings import readers as read
from sitetext.settings.checking import read_dict
from sitetext.settings.declared import Fetching, Settings, setting
from sitetext.settings.readers import Pairs

OWN_COLUMNS = ("url", "first_seen", "last_seen", "loader")
REPORT_JOB = "records report"
DATABASE, REPORT, LOCK = "records.sqlite", "report.html", "matches.lock"
ALL, DAILY, PENDING, MATCHES = "all.csv", "daily.csv", "pending.csv", "matches.csv"
CHANGES, ALERTS = "changes.csv", "alerts.csv"
_FIXED_TABLES = (ALL, DAILY, PENDING, MATCHES)
SHARED_TABLES = (*_FIXED_TABLES, CHANGES, ALERTS)
CURRENCY = "currency"  # the field of this name says what the price is in
# Servers send JSON under all of these.
JSON_TYPES = (
    *(JSON, "text/json", "text/plain", "text/javascript", "application/javascript"),
    *(f"application/{kind}+json" for kind in ("ld", "hal", "vnd.api")),
)

Rule = str | Callable[..., object]  # a selector, or a function of the page
Choice = TypeVar("Choice", bound=str)


def place(settings: Settings, name: str) -> Path:
    return settings.data_folder / "records" / name


def exports(settings: Settings, loader: str) -> list[Path]:
    """A loader's JSON Lines, CSV and XML files."""
    return [place(settings, f"{loader}.{kind}") for kind in ("jsonl", "csv", "xml")]


class FieldType(StrEnum):
    """What a field's text is read as."""

    TEXT = "text"
    NUMBER = "number"
    CURRENCY = "currency"
    DATE = "date"
    URL = "url"


class Source(StrEnum):
    """Where a field is read: on the item's own page, or on its card in a listing."""

    PAGE = "page"
    CARD = "card"


# What a page may declare about its item, and the type that each has unless the field names one.
DECLARED = dict.fromkeys(("name", "brand", "sku", "description"), FieldType.TEXT)
DECLARED |= {"price": FieldType.NUMBER, "currency": FieldType.CURRENCY}
DECLARED |= {"image": FieldType.URL, "date": FieldType.DATE}


class Alert(NamedTuple):
    """A condition on a record that the user wants to hear of."""

    name: str
    when: Callable[..., object]


def file_stem(value: object) -> str:
    name = read.text(value)
    if not re.fullmatch(r"\w[\w .-]{0,59}", name):
        raise ValueError("up to 60 letters, digits, spaces, dots or dashes, as it names files")
    if f"{name.lower()}.csv" in _FIXED_TABLES:
        raise ValueError(f"another word, as {name.lower()}.csv has a use of its own")
    return name


def _one_of(*choices: Choice) -> read.Reader[Choice]:
    def read_choice(value: object) -> Choice:
        if (choice := str(value).strip().lower()) not in choices:
            raise ValueError(" or ".join(f'"{choice}"' for choice in choices))
        return choices[choices.index(choice)]

    return read_choice


def _selector(value: object) -> str:
    """Whether a page is HTML or JSON is known only when it comes, so either kind will do."""
    text = read.text(value)
    try:
        read.selector(text[1:] if text.startswith("./") else text)
    except ValueError as fault:
        import jmespath

        with suppress(ValueError):
            return text if jmespath.compile(text) else ""
        raise ValueError(f"a JMESPath expression or {fault}") from None
    return text


def _rule(value: object) -> Rule:
    return value if callable(value) else _selector(value)


def _alert(value: object) -> Alert:
    given = value if isinstance(value, Mapping) else {}
    name, when = given.get("name"), given.get("when")
    if len(given) != 2 or not (isinstance(name, str) and name.strip() and callable(when)):
        raise ValueError('a dict such as {"name": "cheap", "when": lambda car: car["price"] < 5}')
    return Alert(" ".join(name.split()), when)


def _as_given(value: object) -> object:
    """For a value with parts of its own, whose faults are then named one by one."""
    return value


@dataclass(frozen=True)
class Field:
    """How one value of an item is found and read."""

    select: Rule | None = setting(_rule, None)  # None is all of the page
    declared: str | None = setting(read.optional(_one_of(*DECLARED)), None)
    from_: Source = setting(_one_of(*Source), Source.PAGE)
    pattern: str | None = setting(read.optional(read.pattern), None)
    type: FieldType = setting(_one_of(*FieldType), FieldType.TEXT)
    decimal: str | None = setting(read.optional(_one_of(",", ".")), None)
    many: bool = setting(read.flag, False)
    name: str = ""
    is_price: bool = False

    @property
    def is_number(self) -> bool:
        return self.type is FieldType.NUMBER


@dataclass(frozen=True)
class _GivenRequest:
    """A request as the config writes it."""

    url: str = setting(read.web_address)
    data: object = setting(_as_given, None)
    json: object = setting(_as_given, None)
    cookies: Pairs = setting(read.pairs, (), secret=True)


class Login(NamedTuple):
    """With `form`, a selector, the request's data is typed into that form on its page."""

    request: Request
    form: str | None


@dataclass(frozen=True)
class Loader:
    """An entry of LOADERS. The URLs in `start` and `login` may hold a password."""

    name: str = setting(file_stem)
    start: tuple[Request, ...] | Callable[[], object] = setting(_as_given)
    item_links: Rule = setting(_rule)
    fields: tuple[Field, ...] = setting(_as_given)
    card: str | None = setting(read.optional(_selector), None)
    item_id: str | None = setting(read.optional(read.pattern), None)
    next_page: Rule | None = setting(read.optional(_rule), None)
    empty: str | None = setting(read.optional(_selector), None)
    error: str | None = setting(read.optional(_selector), None)
    gone: str | None = setting(read.optional(_selector), None)
    required: tuple[str, ...] = setting(read.several(read.text), ())
    catalogs: tuple[Path, ...] = setting(read.several(read.file_path), ())
    category: str | None = setting(read.optional(read.text), None)
    price: str | None = setting(read.optional(read.text), None)
    alerts: tuple[Alert, ...] = setting(read.several(_alert), ())
    expire_days: float = setting(read.number(0, 100_000), 3.0)
    refresh_days: float = setting(read.number(0, 100_000), 7.0)
    login: Login | None = setting(_as_given, None)
    encoding: str | None = setting(read.optional(read.page_encoding), None)
    fetching: Fetching = Fetching()
    config_file: Path = Path()  # an error in one of its functions is told by its line there

    @property
    def job_name(self) -> str:
        return job_name(self.name)

    def fields_from(self, source: Source) -> list[Field]:
        return [field for field in self.fields if field.from_ is source]


def job_name(loader: str) -> str:
    return f"loader {loader}"


def page_request(url: str, data: bytes | None = None, cookies: Pairs = ()) -> Request:
    """One that takes HTML or JSON."""
    return Request(url, data, cookies, (*PAGE_TYPES, *JSON_TYPES))


def read_request(entry: object, encoding: str | None) -> Request:
    """From a URL or a dict. Each argument of the ValueError is one fault."""
    given = entry if isinstance(entry, Mapping) else {"url": entry}
    [values], faults = read_dict(given, _GivenRequest)
    is_json = values.get("json") is not None
    if is_json and values.get("data") is not None:
        faults.append("it has both data and json; keep one")
    try:
        data = _json_body(values["json"]) if is_json else _form_body(values.get("data"), encoding)
    except ValueError as fault:
        faults.append(str(fault))
    if faults:
        raise ValueError(*faults)
    request = page_request(values["url"], data, values.get("cookies", ()))
    if is_json:
        return replace(request, content_type=JSON, types=(*JSON_TYPES, *PAGE_TYPES))
    return request


def _form_body(data: object, encoding: str | None) -> bytes | None:
    try:
        return encode_form(data, encoding or "utf-8")
    except (UnicodeError, LookupError):
        raise ValueError(f"data cannot be written in {encoding or 'UTF-8'}") from None
    except ValueError as allowed:
        raise ValueError(f"data must be {allowed}") from None


def _json_body(value: object) -> bytes:
    try:
        return json.dumps(value, allow_nan=False).encode()
    except (TypeError, ValueError):
        raise ValueError("json must be made of dicts, lists, strings and numbers") from None
