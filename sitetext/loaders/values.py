"""An item's values as text, and when two texts are the same value."""

import json
import re
import unicodedata

from sitetext.text.scrub.characters import visible

Found = dict[str, object]  # by field; each value is one that JSON can hold
Ranges = dict[str, tuple[str, str]]  # by field: the first and last day that a rough date may mean

LONGEST_TITLE = 100
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1b]")
_CYRILLIC_TWINS, _LATIN_TWINS = "АВЕКМНОРСТУХІаеорсухкі", "ABEKMHOPCTYXIaeopcyxki"
AS_LATIN = str.maketrans(_CYRILLIC_TWINS, _LATIN_TWINS)
AS_CYRILLIC = str.maketrans(_LATIN_TWINS + "Ëë", _CYRILLIC_TWINS + "Ёё")
_CYRILLIC = re.compile("[\u0400-\u04ff]")
_WORD = re.compile(r"[^\W\d]+")
# Only after a Latin or Greek letter is a mark a diacritic: й and ї are letters of their own.
_DIACRITICS = re.compile("(?<=[a-zα-ω])[\u0300-\u036f]+")
_STROKED = str.maketrans("ёłøđı", "еlodi")
# Not a minus, and not the dash of a range: -5 is not 5, nor 1-2 12.
_HYPHEN = re.compile(r"(?<=[^\W\d])[-‐‑‒–—]|(?<=\w)[-‐‑‒–—](?=[^\W\d])")


def tidy(text: str) -> str:
    """On one line, with single spaces and no invisible characters."""
    return " ".join((text if text.isprintable() else _CONTROLS.sub("", visible(text))).split())


def key_of(text: str) -> str:
    """What values have in common when they differ only in case and spacing."""
    return unicodedata.normalize("NFC", tidy(text)).casefold().replace(" ", "")


def loose_key_of(text: str) -> str:
    """As key_of(), and without ё, diacritics, hyphens, or look-alikes from another script."""
    key = key_of(_WORD.sub(_in_one_script, text) if has_cyrillic(text) else text)
    if not key.isascii():
        key = _DIACRITICS.sub("", unicodedata.normalize("NFD", key.translate(_STROKED)))
        key = unicodedata.normalize("NFC", key)
    return key if key.isalnum() else _HYPHEN.sub("", key)


def has_cyrillic(text: str) -> bool:
    return bool(_CYRILLIC.search(text))


def _in_one_script(found: re.Match[str]) -> str:
    word = found[0]
    if _CYRILLIC.search(word) and _CYRILLIC.sub("", word):
        if not _CYRILLIC.sub("", cyrillic := word.translate(AS_CYRILLIC)):
            return cyrillic
        if not _CYRILLIC.search(latin := word.translate(AS_LATIN)):
            return latin
    return word


def keeping_dates(found: Found, ranges: Ranges, old: Found) -> Found:
    """A known date stays while the site's words fit it: "6 days ago" and then "a week ago"."""
    return found | {
        name: day
        for name, (first, last) in ranges.items()
        if isinstance(day := old.get(name), str) and first <= day <= last
    }


def short_values(found: Found) -> Found:
    """Those that can say in a line which item it is: no description, address or list."""
    return {
        name: value
        for name, value in found.items()
        if isinstance(value, int | float)
        or (isinstance(value, str) and len(value) <= LONGEST_TITLE and "://" not in value)
    }


def as_words(value: object) -> str:
    """A field's value as one text."""
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, list):
        return ", ".join(map(as_words, value))
    return to_json(value)


to_json = json.JSONEncoder(ensure_ascii=False).encode


def from_json(text: str | None) -> Found:
    found: Found = json.loads(text) if text else {}
    return found
