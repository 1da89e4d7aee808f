"""The keys of a loader, each with its type and default, and the files in data/records/."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from sitetext.fetch.messages import Request, encode_form
from sitetext.settings import readers as read
from sitetext.settings.checking import read_dict
from sitetext.settings.declared import Fetching, Settings, setting
from sitetext.settings.readers import Pairs

OWN_COLUMNS = ("url", "first_seen", "last_seen", "loader")
REPORT_JOB = "records report"
DATABASE, REPORT, LOCK = "records.sqlite", "report.html", "matches.lock"
ALL, DAILY, PENDING, MATCHES = "all.csv", "daily.csv", "pending.csv", "matches.csv"
SHARED_TABLES = (ALL, DAILY, PENDING, MATCHES)


def place(settings: Settings, name: str) -> Path:
    return settings.data_folder / "records" / name


def exports(settings: Settings, loader: str) -> list[Path]:
    """A loader's JSON Lines, CSV and XML files."""
    return [place(settings, f"{loader}.{kind}") for kind in ("jsonl", "csv", "xml")]


def file_stem(value: object) -> str:
    name = read.text(value)
    if not re.fullmatch(r"\w[\w .-]{0,59}", name):
        raise ValueError("up to 60 letters, digits, spaces, dots or dashes, as it names files")
    if f"{name.lower()}.csv" in SHARED_TABLES:
        raise ValueError(f"another word, as {name.lower()}.csv has a use of its own")
    return name


def _one_of(*choices: str) -> read.Reader[str]:
    def read_choice(value: object) -> str:
        if (choice := str(value).strip().lower()) not in choices:
            raise ValueError(" or ".join(f'"{choice}"' for choice in choices))
        return choice

    return read_choice


def _selector_or_function(value: object) -> object:
    return value if callable(value) else read.selector(value)


def _as_given(value: object) -> object:
    """For a value with parts of its own, whose faults are then named one by one."""
    return value


@dataclass(frozen=True)
class Field:
    """How one value of an item is found and read."""

    select: str | Callable[..., object] = setting(_selector_or_function, "//body")
    pattern: str | None = setting(read.optional(read.pattern), None)
    type: str = setting(_one_of("text", "number"), "text")
    decimal: str | None = setting(read.optional(_one_of(",", ".")), None)
    name: str = ""

    @property
    def is_number(self) -> bool:
        return self.type == "number"


@dataclass(frozen=True)
class _GivenRequest:
    """A request as the config writes it."""

    url: str = setting(read.web_address)
    data: object = setting(_as_given, None)
    cookies: Pairs = setting(read.pairs, (), secret=True)


@dataclass(frozen=True)
class Loader:
    """An entry of LOADERS. The URLs in `start` and `login` may hold a password."""

    name: str = setting(file_stem)
    start: tuple[Request, ...] | Callable[[], object] = setting(_as_given)
    item_links: str = setting(read.selector)
    fields: tuple[Field, ...] = setting(_as_given)
    next_page: str | None = setting(read.optional(read.selector), None)
    empty: str | None = setting(read.optional(read.selector), None)
    error: str | None = setting(read.optional(read.selector), None)
    required: tuple[str, ...] = setting(read.several(read.text), ())
    catalogs: tuple[Path, ...] = setting(read.several(read.file_path), ())
    category: str | None = setting(read.optional(read.text), None)
    expire_days: float = setting(read.number(0, 100_000), 3.0)
    refresh_days: float = setting(read.number(0, 100_000), 7.0)
    login: Request | None = setting(_as_given, None)
    encoding: str | None = setting(read.optional(read.page_encoding), None)
    fetching: Fetching = Fetching()
    config_file: Path = Path()  # errors in its functions are told by their line there

    @property
    def job_name(self) -> str:
        return f"loader {self.name}"


def read_request(entry: object, encoding: str | None) -> Request:
    """From a URL or a dict. Each argument of the ValueError is one fault."""
    given = entry if isinstance(entry, Mapping) else {"url": entry}
    [values], faults = read_dict(given, _GivenRequest)
    try:
        data = encode_form(values.get("data"), encoding or "utf-8")
    except (UnicodeError, LookupError):
        faults.append(f"data cannot be written in {encoding or 'UTF-8'}")
    except ValueError as allowed:
        faults.append(f"data must be {allowed}")
    if faults:
        raise ValueError(*faults)
    return Request(values["url"], data, values.get("cookies", ()))
