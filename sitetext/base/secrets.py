"""Finds a config's secrets, and hides them in text that people will read."""

import base64
import html
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from urllib.parse import quote, quote_plus, unquote

from sitetext.base.urls import readable

HIDDEN = "***"
# Hiding a short value, such as the cookie lang=ru, would spoil the text around it.
SHORTEST_PASSWORD, SHORTEST_SECRET = 4, 8
DEEPEST = 8  # a config's own values may contain themselves

_ENDING = r"(?:[-_]?(?:hash|value|id|\d))?$"
_PASSWORD_NAME = re.compile(
    r"(?:passw(?:or)?d|pass_?(?:phrase|code)|parol[aeă]?|пароль|(?<![a-z])(?:pass|pwd?|pswd?))"
    + _ENDING
)
_SECRET_NAME = re.compile(
    r"(?:token|токен|secret|signature|credentials?|authorization|sess(?:ion)?_?id|app_?id"
    r"|(?:api|app|access|auth|secret|private|pass|license|consumer|client|user|dev|feed|sess)key"
    r"|(?:access|auth)[-_]?code|(?<![^\W_])ключ"
    r"|(?<![a-z])(?:key|auth|sig|sid|session|csrf|jwt|hmac))" + _ENDING
)
_HOLDERS = ("cookie", "cookies", "headers", "login")  # all in them is secret, but for:
_PUBLIC_NAME = re.compile(
    r"url|form|referr?er|origin|host|from|user-agent|dnt|pragma|connection|cache-control"
    r"|x-requested-with|x-forwarded-\w+|(?:accept|content|sec)(?:-.*)?",
    re.IGNORECASE,
)
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])")
_PARAMETER = re.compile(r"(?<=[?&;#])([\w.%\[\]-]{1,60})=")
# Punctuation at its end belongs to the sentence around the address.
_VALUE = re.compile(r"""[^\s&#"'<>]*[^\s&#"'<>:;,.)\]]""")
_LOGIN = re.compile(r"(?<=://)[^\s/:@]{0,200}:([^\s/]{1,200})(?=@)")


def mask(text: str, secrets: Iterable[str] = ()) -> str:
    """Hides `secrets`, a password in an address, and URL parameters that are named like one."""
    for secret in secrets:
        if secret in text:
            text = text.replace(secret, HIDDEN)
    if "@" in text:
        text = _LOGIN.sub(HIDDEN, text)
    if "=" not in text:
        return text
    pieces, position = [], 0
    for value in _secret_parameters(text):
        pieces += [text[position : value.start()], HIDDEN]
        position = value.end()
    return "".join(pieces) + text[position:]


def find_secrets(config: Mapping[str, object]) -> tuple[str, ...]:
    """For mask(): longest first, in each spelling that a server may echo."""
    found = set(_secrets_in(config, 0, DEEPEST))
    spellings = {spelling for secret in found for spelling in _spellings(secret)}
    return tuple(sorted(spellings, key=len, reverse=True))


def _spellings(secret: str) -> Iterator[str]:
    yield from (secret, secret.lower(), html.escape(secret))
    octets = secret.encode(errors="replace")
    for escaped in (quote(octets), quote(octets, safe=""), quote_plus(octets)):
        yield from (escaped, re.sub("%..", lambda escape: escape[0].lower(), escaped))
        yield readable(escaped)


def _secret_parameters(text: str) -> Iterator[re.Match[str]]:
    end = 0
    for name in _PARAMETER.finditer(text):
        is_secret = name.start() >= end and _shortest_under(unquote(name[1]))
        if is_secret and (value := _VALUE.match(text, name.end())):
            end = value.end()
            yield value


def _shortest_under(name: str) -> int:
    """The least length of a secret that has this name, or 0 if the name is not a secret's."""
    name = _WORD_START.sub("_", name).lower().strip(" []")
    if _PASSWORD_NAME.search(name):
        return SHORTEST_PASSWORD
    return SHORTEST_SECRET if _SECRET_NAME.search(name) else 0


def _secrets_in(value: object, shortest: int, depth: int) -> Iterator[str]:
    """`shortest` is above 0 inside a value whose name makes all of it secret."""
    if isinstance(value, Mapping) and depth:
        for key, item in value.items():
            name = str(key).strip()
            if not name.startswith("__"):
                yield from _secrets_in(item, _shortest_in(name, item, shortest), depth - 1)
    elif isinstance(value, list | tuple | set) and depth:
        for item in value:
            yield from _secrets_in(item, shortest, depth - 1)
    elif isinstance(value, str) or (shortest and type(value) is int):
        yield from _secrets_of_text(str(value), shortest)


def _shortest_in(name: str, item: object, around: int) -> int:
    if _PUBLIC_NAME.fullmatch(name):
        return 0
    if own := _shortest_under(name):
        return own
    is_holder = name.lower() in _HOLDERS
    if not is_holder and isinstance(item, Mapping):  # a mistyped key must not unmask them
        from difflib import get_close_matches

        is_holder = bool(get_close_matches(name.lower(), _HOLDERS, cutoff=0.7))
    return SHORTEST_SECRET if is_holder else around


def _secrets_of_text(text: str, shortest: int) -> Iterator[str]:
    if "@" in text:
        passwords = map(unquote, _LOGIN.findall(text))
        yield from (word for word in passwords if len(word) >= SHORTEST_PASSWORD)
    if "=" in text:
        values = (unquote(value[0]) for value in _secret_parameters("?" + text))
        yield from (value for value in values if len(value) >= SHORTEST_SECRET)
    if shortest:
        yield from (part for part in _parts(text) if len(part) >= shortest)


def _parts(value: str) -> Iterator[str]:
    """The value, and what it wraps: "Bearer KEY", "Basic BASE64", "a=1; b=2", "a=1&b=2"."""
    yield value
    yield from re.findall(r"=([^;&]+)", value)
    scheme, _, key = value.partition(" ")
    if scheme.lower() in ("basic", "bearer", "token", "oauth"):
        yield key
        with suppress(ValueError):
            yield base64.b64decode(key).decode().partition(":")[2]
