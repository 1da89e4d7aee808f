"""The encoding of a user's word list or text: UTF-8, what its BOM says, or CSV_ENCODING."""

import codecs

from sitetext.words.languages import Language


def encoding_of(data: bytes, legacy: str, language: Language) -> str:
    """Raises ValueError with the cause. Decoding by the result keeps a BOM as a character."""
    from bs4.dammit import UnicodeDammit

    found = UnicodeDammit(data or b" ", user_encodings=["utf-8", legacy])
    if "\0" in (found.unicode_markup or "\0"):
        raise ValueError("it is not plain text; save it as text in UTF-8")
    encoding = codecs.lookup(found.original_encoding or "utf-8").name
    is_legacy = encoding == codecs.lookup(legacy).name
    if not (encoding.startswith("utf") or (is_legacy and _can_write(encoding, language))):
        raise ValueError(
            f"it is not in UTF-8, and CSV_ENCODING = {legacy!r} does not fit it; save it in UTF-8"
        )
    return encoding


def _can_write(encoding: str, language: Language) -> bool:
    """A Cyrillic encoding would read a Romanian file too, but as nonsense."""
    letters = language.with_cedillas("".join(language.marks.values()))
    return letters.encode(encoding, "replace").decode(encoding) == letters
