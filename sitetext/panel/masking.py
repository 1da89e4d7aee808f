"""Keeps secrets out of every page: a server, a link or a task may have echoed one.

Whatever a template prints is masked, unless it is Markup. A value that must come back to the panel,
in a link or a form, cannot be masked. If it holds a secret it is sealed: encrypted with a key that
only the panel has.
"""

import base64
import hashlib
import hmac
from contextlib import suppress
from datetime import date
from typing import Any

from flask import abort, current_app, g, request, url_for
from markupsafe import Markup

from sitetext.base.digest import fingerprint
from sitetext.base.secrets import mask
from sitetext.panel.sources import settings

SEAL = "sealed-"
TAG_BYTES = 16


def masked(text: str) -> str:
    return mask(text, settings().secrets)


def printed(value: object) -> object:
    """What a template prints. A stranger's pages hold no secret, but a mask could betray one."""
    if isinstance(value, str) and not isinstance(value, Markup) and g.get("is_signed_in"):
        return masked(value)
    return value


def line_name(line: str) -> str:
    """What a link calls a line of text, in order to lead to it."""
    return fingerprint(masked(line))[:10]


def sealed(text: str) -> str:
    if masked(text) == text:
        return text
    plain = text.encode(errors="replace")
    tag = _tag(plain)
    return SEAL + base64.urlsafe_b64encode(tag + _cipher(tag, plain)).decode().rstrip("=")


def asked(name: str) -> str:
    """A value from the request's address or form, unsealed; "" if there is none."""
    text = request.values.get(name, "")
    if text.startswith(SEAL):
        with suppress(ValueError):
            octets = base64.urlsafe_b64decode(text.removeprefix(SEAL) + "==")
            tag = octets[:TAG_BYTES]
            plain = _cipher(tag, octets[TAG_BYTES:])
            if hmac.compare_digest(tag, _tag(plain)):
                return plain.decode()
    return text


def asked_date(name: str) -> date | None:
    typed = asked(name).strip()
    try:
        return date.fromisoformat(typed) if typed else None
    except ValueError:
        abort(400, f"{typed} is not a date such as 2027-01-31.")


def address(endpoint: str, **values: Any) -> str:
    """url_for(), with its values sealed."""
    own: dict[str, Any] = {
        name: sealed(value) if isinstance(value, str) else value for name, value in values.items()
    }
    return url_for(endpoint, **own)


def _tag(plain: bytes) -> bytes:
    """Both the proof of origin and the nonce, as in SIV mode, so a value always has one seal."""
    return hmac.digest(_key(b"tag"), plain, "sha256")[:TAG_BYTES]


def _cipher(tag: bytes, octets: bytes) -> bytes:
    stream = hashlib.shake_256(_key(b"cipher") + tag).digest(len(octets))
    return bytes(a ^ b for a, b in zip(octets, stream, strict=True))


def _key(use: bytes) -> bytes:
    return hmac.digest(current_app.config["SECRET_KEY"], use, "sha256")
