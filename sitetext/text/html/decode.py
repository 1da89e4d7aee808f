"""Bytes to text, and the signs that the result is not worth writing."""

import re

from w3lib.encoding import html_to_unicode

_BINARY_CONTROLS = re.compile(r"[\x01-\x08\x0e-\x1a]")
_SAMPLE_LENGTH = 1024
# A few bad characters are a teaser cut mid-letter or a stray control, not a bad page.
_TOLERATED_COUNT = 5
_TOLERATED_SHARE = 0.02


def decode(body: bytes, content_type: str, url: str, encoding: str | None) -> tuple[str, str]:
    """The encoding used and the text, as a browser finds them. `encoding` replaces the header's."""
    header = f"text/html; charset={encoding}" if encoding else content_type
    return html_to_unicode(header or None, body, url=url)


def is_binary(source: str) -> bool:
    sample = source[:_SAMPLE_LENGTH]
    controls = len(_BINARY_CONTROLS.findall(sample))
    return sample.startswith("%PDF-") or _too_many(controls, sample)


def is_garbled(text: str) -> bool:
    return _too_many(text.count("\ufffd"), text)


def _too_many(count: int, text: str) -> bool:
    return count > max(_TOLERATED_COUNT, _TOLERATED_SHARE * len(text))
