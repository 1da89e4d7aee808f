"""URLs, e-mail addresses and bare site names, told from file names and run-on sentences."""

import re
from collections.abc import Sequence
from functools import cache, cached_property
from urllib.parse import urlsplit

from sitetext.base.urls import suffixes
from sitetext.text.html.blocks import CODE_EDGE
from sitetext.text.html.elements import words
from sitetext.text.scrub.gaps import GAP, close_gaps

# Starts with a literal, so that the search is fast; most paragraphs end here.
_HINT = re.compile(r"\.(?:[^\W\d_]{2}|(?<=www\.))")
# Chinese and Japanese put no space around an address.
_CJK = "\u2e80-\u9fff\uff00-\uffef"
_LETTER = rf"[^\W_{_CJK}]"
_LABEL = rf"{_LETTER}++(?:-++{_LETTER}++)*+"
_URL_CHARACTER = rf"""[^\s<>"«»“”„()\[\]{{}}\x0e…—{_CJK}]"""
_REST = rf"(?:{_URL_CHARACTER}++|\({_URL_CHARACTER}*+\)|\[{_URL_CHARACTER}*+\])"
# Each branch starts only at the head of a run and never backtracks, so time stays linear.
_ADDRESS = re.compile(
    rf"""(?P<url>(?i:(?<![a-z])[a-z]{{2,10}}+(?:\+[a-z]{{2,5}})?|https?)://{_REST}++)
    |(?P<mail>(?i:(?<![a-z\d_.+%-])(?:mailto:)?[a-z\d_.+%-]++)@{_LABEL}(?:\.{_LABEL})++
        |(?<![\w.+%-])[\w.+%-]++@{_LABEL}(?:\.{_LABEL})++)
    |(?<![^\W{_CJK}])(?<![^\W{_CJK}][.-])(?<![/\\@])
        (?P<host>{_LABEL}(?:\.{_LABEL})++)(?P<path>(?::\d{{2,5}})?(?:(?:/|\?(?=\w+=)){_REST}*+)?)""",
    re.VERBOSE,
)
_SENTENCE_PUNCTUATION = ".,;:!?'’"

# Mean a site wherever they stand, in code too.
_CERTAIN = words("com org edu gov ru рф")
# Mean a site in prose. So does any two-letter country code that is not _DOUBTFUL.
_LIKELY = words(
    """net info biz mil int online site shop store xyz dev blog news club tech pro top travel media
    wiki space website cloud ру рус бел укр срб мкд қаз орг ком онлайн сайт москва"""
)
# Country codes that are file extensions or common attributes too.
_DOUBTFUL = words("ac ai am cc cf gd id in la md mk ml mo pl pm ps py rs sh so st sv tf")
_PRODUCTS = words("asp.net vb.net ado.net ml.net java.net system.net java.io system.io command.com")


class SiteNames:
    """Removes addresses from one page, whose own address and links settle doubtful names."""

    def __init__(self, url: str = "", links: Sequence[str] = ()) -> None:
        self._url = url
        self._links = links

    def remove(self, text: str) -> str:
        if not _HINT.search(text) and "://" not in text:
            return text
        pieces = text.split(CODE_EDGE)
        marked = "".join([self._mark(piece, n % 2 == 1) for n, piece in enumerate(pieces)])
        return close_gaps(marked) if GAP in marked else text

    def _mark(self, piece: str, in_code: bool) -> str:
        if "." not in piece and "://" not in piece:
            return piece
        # Word by word, because the pattern is slow to find that nothing starts at a letter.
        return " ".join(
            [
                _ADDRESS.sub(lambda found: self._in_place_of(found, in_code), word)
                if ("." in word and _HINT.search(word)) or "://" in word
                else word
                for word in piece.split(" ")
            ]
        )

    def _in_place_of(self, found: re.Match[str], in_code: bool) -> str:
        address = found[0].rstrip(_SENTENCE_PUNCTUATION)
        if found["mail"] and not _ends_like_a_mail_host(address):
            return found[0]
        host = found["host"]
        if host and not self._is_site(host, len(found["path"]) > 1, in_code):
            # "example.com.Then" is a site name and a run-on sentence.
            name, _, word = host.rpartition(".")
            if word.istitle() and "." in name and self._is_site(name, False, in_code):
                return GAP + found[0][len(name) :]
            return found[0]
        return GAP + found[0][len(address) :]

    def _is_site(self, host: str, has_path: bool, in_code: bool) -> bool:
        lower = host.lower()
        name, _, suffix = lower.rpartition(".")
        if name.startswith("www."):
            return True
        if suffix not in _CERTAIN and suffix not in _LIKELY and not _is_public_suffix(suffix):
            return False
        if lower in _PRODUCTS:
            return False
        if suffix in _CERTAIN or lower in self._hosts:
            return True
        if in_code:
            return has_path and suffix not in _DOUBTFUL
        return self._is_site_in_prose(host, name, suffix, has_path)

    def _is_site_in_prose(self, host: str, name: str, suffix: str, has_path: bool) -> bool:
        if host[-len(suffix) :].istitle():  # "the end.It was", but "Example.Net"
            return suffix in ("net", "info", "ру") and host[0].isupper()
        subdomain, _, label = name.rpartition(".")
        if has_path or (subdomain and _is_public_suffix(f"{label}.{suffix}")):
            return True
        if len(label) < (2 if suffix.isascii() else 4):
            return False  # an abbreviation: "a.de", "др.рус."
        if suffix in _DOUBTFUL:
            return self._own_host.endswith("." + suffix) and not host.startswith("README")
        if len(suffix) == 2 and suffix.isascii():
            return name.isascii() or host.islower()
        return suffix in _LIKELY or suffix.startswith("xn--")

    @cached_property
    def _own_host(self) -> str:
        return urlsplit(self._url).hostname or ""

    @cached_property
    def _hosts(self) -> set[str]:
        hosts = {link.split("/", 3)[2] for link in (self._url, *self._links) if "://" in link}
        return {host.removeprefix("www.") for host in hosts}


def _ends_like_a_mail_host(address: str) -> bool:
    """Not so "react@18.2.0" or "logo@2x.png"."""
    suffix = address.rpartition(".")[2].lower()
    return not suffix[0].isdigit() and suffix not in ("png", "jpg", "svg", "service")


def _is_public_suffix(suffix: str) -> bool:
    return suffix in _public_suffixes() or suffix.startswith("xn--")


@cache
def _public_suffixes() -> frozenset[str]:
    return frozenset(suffixes().tlds)
