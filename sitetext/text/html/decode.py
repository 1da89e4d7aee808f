"""Bytes to text, and the signs that the result is not worth writing."""

from w3lib.encoding import html_to_unicode

from sitetext.text.patterns import pattern

_BINARY_CONTROLS = bytes([*range(1, 9), *range(0x0E, 0x1B)])
_BINARY_SAMPLE = 1024
_SAMPLE = 30_000  # characters
# A few bad characters are a teaser cut mid-letter or a stray control, not a bad page.
_TOLERATED_COUNT = 5
_TOLERATED_SHARE = 0.02

_LOST_LETTER = pattern(
    r"\ufffd(?:(?<=[^\W\d_]\ufffd)(?!(?:s|t|ll|re|ve|d|m)\b)|(?<=\s\ufffd)(?=[a-z]))(?=[^\W\d_])"
)
_ASCII = bytes(range(128))
_CONVERTED_TWICE = ("Ã", "Ð", "Å", "Ä", "È", "Î±", "Р°", "Рѕ")
# Each is what one family of alphabets looks like in the charset of another.
_ALL_ACCENTED = pattern("[À-ÖØ-öø-ÿ]{4,}")
_SIGN_IN_WORD = pattern(r"[¡-¬¯-³µ¶¸-¿](?:(?<=[^\W\d_].)|(?<=[º³¹¶]))(?=[a-zа-я])")
_OUT_OF_PLACE = pattern("[─-▓®¬¤¦§©∙√](?=[а-яА-Я])|[а-я][─-▓®¬¤¦А-ЯЀ-Џ]|[┴╥╧┼╔╦╬╘╠╨]{2}")
_CYRILLIC_IN_LATIN = pattern(r"[а-яё](?:(?<=[a-zA-Z]{2}.)|(?=[a-z]{2}))")
_CASES_SWAPPED = pattern(r"\b[а-я][А-Я]{2}")


def decode(body: bytes, content_type: str, url: str, encoding: str | None) -> tuple[str, str]:
    """The encoding used and the text, as a browser finds them. `encoding` replaces the header's."""
    header = f"text/html; charset={encoding}" if encoding else content_type
    return html_to_unicode(header or None, body, url=url)


def is_binary(source: str) -> bool:
    sample = source[:_BINARY_SAMPLE]
    head = sample.encode("utf-8", "ignore")
    controls = len(head) - len(head.translate(None, _BINARY_CONTROLS))
    return sample.startswith("%PDF-") or _too_many(controls, sample)


def is_garbled(text: str, encoding: str) -> bool:
    """Whether a page's visible text shows that it was not written in that encoding."""
    if text.isascii():
        return False
    if "\ufffd" in text and _has_lost_letters(text):
        return True
    start = max(len(text) - _SAMPLE, 0) // 2
    sample = text[start : start + _SAMPLE]
    if not encoding.startswith("utf"):
        return _is_utf8_misread(sample, encoding, 1) or _is_another_alphabet(sample)
    # The site itself may have garbled it. One character is found much faster than two.
    if any(sign[-1] in sample and sign in sample for sign in _CONVERTED_TWICE):
        least = 2 + len(sample) // 500
        return any(_is_utf8_misread(sample, name, least) for name in ("cp1252", "cp1251"))
    return "î" in sample and "à" in sample and _is_all_accented(sample)


def _has_lost_letters(text: str) -> bool:
    marks = text.count("\ufffd")
    if _too_many(marks, text):
        return True
    lost = len(_LOST_LETTER.findall(text))
    sound = sum(map(str.isalpha, _past_ascii(text[:_SAMPLE])))
    # One name in a long English text is not worth the page.
    return lost > len(text) // 3000 and lost > sound / 4


def _is_utf8_misread(text: str, encoding: str, least: int) -> bool:
    """Whether most of its letters past ASCII are pieces of UTF-8."""
    odd = _past_ascii(text)
    again = text.encode(encoding, "ignore").decode("utf-8", "ignore")
    found = _past_ascii(again)
    letters = len(found) if least == 1 else sum(map(str.isalpha, found))
    return letters >= least and len(found.encode()) > 0.6 * len(odd)


def _is_another_alphabet(text: str) -> bool:
    count = sum(map(str.isalpha, _past_ascii(text)))
    return (
        _is_all_accented(text)
        or len(_SIGN_IN_WORD.findall(text)) > 1 + count / 20
        or len(_OUT_OF_PLACE.findall(text)) > 3 + count / 25
        or len(_CYRILLIC_IN_LATIN.findall(text)) > max(1, count / 2)
        or (len(_CASES_SWAPPED.findall(text)) > count / 300 and _is_mostly_upper(text))
    )


def _is_all_accented(text: str) -> bool:
    accented = sum(map(len, _ALL_ACCENTED.findall(text)))
    return accented > max(12, len(_past_ascii(text)) / 2)


def _is_mostly_upper(text: str) -> bool:
    letters = _past_ascii(text)
    return sum(map(str.isupper, letters)) > 2 * sum(map(str.islower, letters))


def _past_ascii(text: str) -> str:
    return text.encode("utf-8", "ignore").translate(None, _ASCII).decode()


def _too_many(count: int, text: str) -> bool:
    return count > max(_TOLERATED_COUNT, _TOLERATED_SHARE * len(text))
