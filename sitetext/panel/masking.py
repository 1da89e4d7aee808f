"""Keeps the config's secrets out of every page: a server or a task may have echoed one.

Whatever a template prints is masked, unless it is Markup. A value that must come back to the panel,
in a link or a form, is sealed instead: each secret gives way to a stand-in that only the panel can
turn back.
"""

import base64
import hmac
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from html import escape as html_escape
from typing import Any
from urllib.parse import quote, quote_plus, unquote

from flask import current_app, g, request, url_for
from markupsafe import Markup, escape

from sitetext.panel.sources import settings
from sitetext.settings.declared import Settings

SHORTEST_VALUE = 6  # a cookie such as lang=ru is no secret, and hiding it would spoil the text
_SECRET_KEYS = ("headers", "cookies", "login")
_PASSWORD_IN_URL = re.compile(r"://[^/:@]*:([^/]+)@")


def masked(text: str) -> str:
    for secret in _spellings():
        text = text.replace(secret, "***")
    return text


def printed(value: object) -> object:
    """What a template prints. A stranger's pages hold no secret, but a mask could betray one."""
    if isinstance(value, str) and not isinstance(value, Markup) and g.get("is_signed_in"):
        return masked(value)
    return value


def sealed(text: str) -> str:
    found = [secret for secret in _spellings() if secret in text]
    if not found:
        return text
    return re.sub("|".join(map(re.escape, found)), lambda secret: _stand_in(secret[0]), text)


def asked(name: str) -> str:
    """A value from the request's address or form, unsealed; "" if there is none."""
    text = request.values.get(name, "")
    if "***" in text:
        for secret in _spellings():
            text = text.replace(_stand_in(secret), secret)
    return text


def link(endpoint: str, **values: Any) -> Markup:
    """url_for() for templates."""
    own: dict[str, Any] = {
        name: sealed(value) if isinstance(value, str) else value for name, value in values.items()
    }
    return escape(url_for(endpoint, **own))


def _stand_in(secret: str) -> str:
    key = current_app.config["SECRET_KEY"]
    return (
        "***"
        + hmac.digest(key, b"stand-in " + secret.encode(errors="replace"), "sha256").hex()[:12]
    )


def _spellings() -> list[str]:
    if "SPELLINGS" not in current_app.config:
        secrets = set(filter(None, _secrets(settings())))
        ways = (str, str.lower, quote, quote_plus, html_escape)
        spellings = {spell(text) for text in secrets for spell in ways}
        current_app.config["SPELLINGS"] = sorted(spellings, key=len, reverse=True)
    return list(current_app.config["SPELLINGS"])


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
