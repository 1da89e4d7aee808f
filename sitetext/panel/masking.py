"""Hides the config's secrets in free text: a server or a user's task may have echoed one."""

import base64
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from html import escape
from urllib.parse import quote, quote_plus, unquote

from flask import current_app

from sitetext.settings.declared import Settings

SHORTEST_VALUE = 6  # a cookie such as lang=ru is no secret, and hiding it would spoil the text
_SECRET_KEYS = ("headers", "cookies", "login")
_PASSWORD_IN_URL = re.compile(r"://[^/:@]*:([^/]+)@")


def masked(text: str) -> str:
    mask: Callable[[str], str] = current_app.jinja_env.filters["masked"]
    return mask(text)


def masker(settings: Settings) -> Callable[[str], str]:
    secrets = set(filter(None, _secrets(settings)))
    ways = (str, str.lower, quote, quote_plus, escape)  # the word index has it in lower case
    spellings = {spell(text) for text in secrets for spell in ways}
    longest_first = sorted(spellings, key=len, reverse=True)

    def mask(text: str) -> str:
        for secret in longest_first:
            text = text.replace(secret, "***")
        return text

    return mask


def _secrets(settings: Settings) -> Iterator[str | None]:
    yield settings.panel_password
    yield settings.email.password if settings.email else None
    for fetching in (settings.fetching, *(site.fetching for site in settings.sites)):
        pairs = {"headers": dict(fetching.headers), "cookies": dict(fetching.cookies)}
        yield from _secrets_in([fetching.proxy, pairs])
    yield from _secrets_in(settings.loaders)


def _secrets_in(value: object, is_secret: bool = False) -> Iterator[str]:
    if isinstance(value, Mapping):
        for key, item in value.items():
            name = str(key).strip().lower()
            yield from _secrets_in(item, name in _SECRET_KEYS or (is_secret and name != "url"))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _secrets_in(item, is_secret)
    elif isinstance(value, str | int):
        yield from map(unquote, _PASSWORD_IN_URL.findall(str(value)))
        if is_secret:
            yield from (part for part in _parts(str(value)) if len(part) >= SHORTEST_VALUE)


def _parts(value: str) -> Iterator[str]:
    """The value, and what it wraps: "Bearer KEY", "Basic BASE64", "a=1; b=2", "a=1&b=2"."""
    yield value
    yield from re.findall(r"=([^;&]+)", value)
    scheme, _, key = value.partition(" ")
    if scheme.lower() in ("basic", "bearer", "token"):
        yield key
        with suppress(ValueError):
            yield base64.b64decode(key).decode().partition(":")[2]
