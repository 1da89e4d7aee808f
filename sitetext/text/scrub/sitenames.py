"""URLs, e-mail addresses and bare site names, told from file names and run-on sentences."""

import re
from collections.abc import Sequence
from functools import cache, cached_property
from urllib.parse import urlsplit

from sitetext.base.urls import suffixes
from sitetext.text.html.blocks import CODE_EDGE
from sitetext.text.html.elements import words
from sitetext.text.patterns import pattern
from sitetext.text.scrub.gaps import GAP, close_address_gaps, close_gaps

# Starts with a literal, so that the search is fast; most paragraphs end here.
_HINT = re.compile(r"\.((?:[a-zA-Z]{2,63}|[^\W\d_]{2,63})(?:--|[/?:](?=\S))?|(?<=www\.))")
# No part of this can fail after more than a label's 63 characters, so its time is linear.
_LABEL = r"[^\W_]{1,63}(?:-{1,3}[^\W_]{1,63}){0,10}"
_HOST = rf"{_LABEL}(?:\.{_LABEL}){{1,20}}"
_URL_CHARACTER = r"""[^\s<>"«»“”„()\[\]{}\x0e…—]"""
_REST = rf"(?:{_URL_CHARACTER}+|\({_URL_CHARACTER}*\)|\[{_URL_CHARACTER}*\])"
_ADDRESS = pattern(
    rf"""(?P<url>(?i:(?<![a-z])[a-z]{{2,10}}(?:\+[a-z]{{2,5}})?|https?)://{_REST}+)
    |(?P<mail>(?:(?i:(?<![a-z\d_.+%-])(?:mailto:)?[a-z\d_.+%-]{{1,64}})
        |(?<![\w.+%-])[\w.+%-]{{1,64}})@{_HOST})
    |(?<![\w/\\@])(?<!\w[.-])(?<!--)
        (?P<host>{_HOST})(?P<path>(?::\d{{2,5}})?(?:(?:/|\?(?=\w{{1,40}}=)){_REST}*)?)""",
    re.VERBOSE,
)
# Chinese and Japanese put no space around an address.
_NOT_CJK = pattern("[^\u2e80-\u9fff\uff00-\uffef]+")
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

    def __init__(self, url: str, links: Sequence[str], whole_sentences: bool = False) -> None:
        self._url = url
        self._links = links
        self._whole_sentences = whole_sentences

    def remove(self, texts: Sequence[str]) -> list[str]:
        """Each of the page's paragraphs without its addresses."""
        return [self._without(text) if self._may_have_one(text) else text for text in texts]

    def _without(self, text: str) -> str:
        pieces = text.split(CODE_EDGE)
        marked = "".join([self._mark(piece, n % 2 == 1) for n, piece in enumerate(pieces)])
        if GAP not in marked:
            return text
        if pieces[0] or self._whole_sentences:
            return close_address_gaps(marked, self._whole_sentences)
        return close_gaps(marked)  # a command stays, though it was given nothing but an address

    def _may_have_one(self, text: str) -> bool:
        if "." in text and (endings := _HINT.findall(text)):
            for ending in map(str.lower, endings):
                if len(ending) < 3 or not ending.isalpha() or ending in self._suffixes:
                    return True
            if "@" in text or "www." in text.lower():
                return True
        return "://" in text

    def _mark(self, piece: str, in_code: bool) -> str:
        def mark(word: str) -> str:
            return _ADDRESS.sub(lambda found: self._in_place_of(found, in_code), word)

        # Word by word, because the pattern is slow to find that nothing starts at a letter.
        parts = piece.split(" ")
        for n, word in enumerate(parts):
            if ("." in word or ":" in word) and self._may_have_one(word):
                has_cjk = not word.isascii() and max(word) >= "\u2e80"
                parts[n] = _NOT_CJK.sub(lambda run: mark(run[0]), word) if has_cjk else mark(word)
        return " ".join(parts)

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
        if lower in _PRODUCTS:
            return False
        if suffix in _CERTAIN:
            return True
        if in_code:
            is_likely = has_path and suffix not in _DOUBTFUL
        else:
            is_likely = self._is_site_in_prose(host, name, suffix, has_path)
        # Last, because the list of suffixes is slow to load.
        return (is_likely or lower in self._hosts) and (
            suffix in _LIKELY or _is_public_suffix(suffix)
        )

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
    def _suffixes(self) -> frozenset[str]:
        return _CERTAIN | _LIKELY | {host.rpartition(".")[2] for host in self._hosts}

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
