"""Readers turn a value as people type it into a clean one.

A reader raises ValueError with what is allowed, worded to follow "must be".
"""

import math
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

from ada_url import URL

T = TypeVar("T")
Reader = Callable[[object], T]
Pairs = tuple[tuple[str, str], ...]

_FLAGS = {"true": True, "yes": True, "on": True, "1": True}
_FLAGS |= {"false": False, "no": False, "off": False, "0": False}
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)


def flag(value: object) -> bool:
    word = str(value).strip().lower()
    if word not in _FLAGS:
        raise ValueError("True or False")
    return _FLAGS[word]


def flag_or(word: str) -> Reader[bool | str]:
    def read(value: object) -> bool | str:
        try:
            return word if str(value).strip().lower() == word else flag(value)
        except ValueError:
            raise ValueError(f'True, False or "{word}"') from None

    return read


def _as_float(value: object) -> float:
    """NaN, which fails every range test, for whatever is not a number."""
    try:
        return float(str(value))
    except ValueError:
        return math.nan


def number(least: float, most: float) -> Reader[float]:
    def read(value: object) -> float:
        if not least <= _as_float(value) <= most:
            raise ValueError(f"a number from {least} to {most}")
        return _as_float(value)

    return read


def whole(least: int, most: int) -> Reader[int]:
    def read(value: object) -> int:
        found = _as_float(value)
        if not (least <= found <= most and found.is_integer()):
            raise ValueError(f"a whole number from {least} to {most}")
        return int(found)

    return read


def text(value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ValueError("some text in quotes")
    return value.strip()


def password(value: object) -> str:
    text(value)
    return str(value)  # its outer spaces may count


def header_text(value: object) -> str:
    found = str(value) if type(value) is int else value
    if not (isinstance(found, str) and found.isascii() and found.strip().isprintable()):
        raise ValueError("one line of ASCII text")
    return found.strip()


def path(value: object) -> Path:
    name = str(value).strip() if isinstance(value, str | Path) else ""
    if not name or not name.isprintable():
        raise ValueError("a path in quotes, with / between folders")
    try:
        return Path(name).expanduser()
    except RuntimeError:
        raise ValueError("a path whose ~ names a user that exists") from None


def file_path(value: object) -> Path:
    found = path(value)
    if found.name in ("", "..") or str(value).rstrip().endswith("/"):
        raise ValueError("the path of a file, not of a folder")
    return found


def web_address(value: object) -> str:
    try:
        url = URL(text(value))
        if url.protocol in ("http:", "https:"):
            return url.href
    except ValueError:
        pass
    raise ValueError("a valid address that starts with http:// or https://")


def host(value: object) -> str:
    """A whole address stands for its host."""
    name = text(value)
    try:
        return URL(name if "://" in name else f"http://{name}").hostname.strip("[]").rstrip(".")
    except ValueError:
        raise ValueError('a host name such as "blog.example.com"') from None


def language_code(value: object) -> str:
    """Without its region: "ro-MD" is "ro"."""
    found = re.fullmatch(r"([a-z]{2,3})(?:[-_]\w+)?", text(value).lower())
    if not found:
        raise ValueError('a language code such as "ru" or "ro"')
    return found[1]


def page_encoding(value: object) -> str:
    from w3lib.encoding import http_content_type_encoding

    if not http_content_type_encoding(f"text/html; charset={text(value)}"):
        raise ValueError('an encoding that browsers know, such as "utf-8" or "windows-1251"')
    return text(value)


def file_encoding(value: object) -> str:
    try:
        "a".encode(text(value))
    except LookupError:
        raise ValueError('an encoding such as "windows-1251"') from None
    return text(value)


def pattern(value: object) -> str:
    if isinstance(value, re.Pattern) and isinstance(value.pattern, str):
        return ("(?i)" if value.flags & re.IGNORECASE else "") + value.pattern
    if not isinstance(value, str) or not value:
        raise ValueError("a regular expression in quotes")
    try:
        re.compile(value)
    except re.error as error:
        raise ValueError(f"a regular expression ({error})") from None
    return value


def selector(value: object) -> str:
    from sitetext.base.selectors import check_selector

    found = text(value)
    try:
        check_selector(found)
    except ValueError as error:
        raise ValueError(f"a CSS or XPath selector ({error})") from None
    return found


def selectors(value: object) -> tuple[str, ...]:
    return several(selector)(value or None)


def function(value: object) -> Callable[..., object]:
    if not callable(value):
        raise ValueError("a function, named without brackets")
    return value


def pairs(value: object) -> Pairs:
    """Headers or cookies."""
    if value is None:
        return ()
    allowed = ValueError('a dict such as {"name": "value"}, in ASCII, each value on one line')
    if not isinstance(value, Mapping):
        raise allowed
    try:
        found = tuple((header_text(name), header_text(item)) for name, item in value.items())
    except ValueError:
        raise allowed from None
    if not all(_HEADER_NAME.fullmatch(name) for name, _ in found):
        raise allowed
    return found


def words(value: object) -> tuple[str, ...]:
    """Blank entries are passed over: lists that are split from a file have them."""
    return several(text)([item for item in as_list(value) if str(item).strip()])


def as_list(value: object) -> list[object]:
    """A lone value stands for a list of one, and None for an empty list."""
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    if isinstance(value, list | tuple):
        return list(value)
    return [] if value is None else [value]


def several(read: Reader[T]) -> Reader[tuple[T, ...]]:
    def read_all(value: object) -> tuple[T, ...]:
        try:
            return tuple(read(item) for item in as_list(value))
        except ValueError as error:
            raise ValueError(f"a list, each entry {error}") from None

    return read_all


def optional(read: Reader[T]) -> Reader[T | None]:
    def read_or_none(value: object) -> T | None:
        try:
            return None if value is None or value is False or value == "" else read(value)
        except ValueError as error:
            raise ValueError(f"None or {error}") from None

    return read_or_none
