"""Which language a text is surely in. The detector, pycld2, is loaded on the first call."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache

from sitetext.text.patterns import pattern

_LEAST_LETTERS = 25  # on fewer, the detector takes Russian for Serbian with full confidence
_LEAST_PERCENT = 70
_SAMPLE_LENGTH = 4000
_UNKNOWN = "un"
# The detector's own names for some languages, and others that users may write, to today's codes.
_USUAL_CODES = {"iw": "he", "jw": "jv", "zh-Hant": "zh", "mo": "ro", "nb": "no", "fil": "tl"}
_DETECTOR_CODES = {"he": "iw", "jv": "jw"}
# Digits and signs say nothing of a language, and the detector refuses controls.
_NOT_LETTERS = pattern("[\0-&(-@\x7f-\xa0\ud800-\udfff\ufdd0-\ufdef\ufffe-\U0010ffff]+")


def sure_language(text: str, expected: Collection[str] = ()) -> str | None:
    """The language's code, such as "ru", or None when it is in doubt.

    A text that is short, mixed or mostly names and numbers is in doubt. So is one that could
    also be read as one of the `expected` languages: these get the benefit of the doubt.
    """
    sample = _NOT_LETTERS.sub(" ", text[:_SAMPLE_LENGTH])
    if len(sample.encode()) - sample.count(" ") < _LEAST_LETTERS:
        return None
    shares = _shares(sample)
    code = next((code for code, share in shares.items() if share >= _LEAST_PERCENT), None)
    wanted = _known(tuple(expected))
    if code in wanted:
        return code
    for hint in wanted:
        if share := _shares(sample, hint).get(hint):
            return hint if code is None and share >= _LEAST_PERCENT else None
    is_short = len(sample) - sample.count(" ") < _LEAST_LETTERS
    return None if is_short and code not in ("zh", "ja", "ko") else code


def foreign_paragraphs(paragraphs: Sequence[str], wanted: Collection[str]) -> list[bool]:
    """For each paragraph of one page: is it in none of the `wanted` languages?

    One in doubt follows its page, which is foreign when most of its sure text is.
    """
    ours = {_USUAL_CODES.get(code, code) for code in wanted}
    codes = [sure_language(text, wanted) for text in paragraphs]
    lengths: Counter[bool] = Counter()
    for text, code in zip(paragraphs, codes, strict=True):
        if code:
            lengths[code in ours] += len(text)
    is_page_foreign = lengths[False] > lengths[True]
    if not lengths and (whole := sure_language(" ".join(paragraphs), wanted)):
        is_page_foreign = whole not in ours
    return [code not in ours if code else is_page_foreign for code in codes]


def is_detectable(code: str) -> bool:
    """Whether the detector knows the language. If not, no text is ever surely in it."""
    return bool(_known((code,)))


@cache
def _known(codes: tuple[str, ...]) -> tuple[str, ...]:
    import pycld2

    detected = set(pycld2.DETECTED_LANGUAGES)
    known = {_USUAL_CODES.get(code, code) for name, code in pycld2.LANGUAGES if name in detected}
    return tuple(usual for code in codes if (usual := _USUAL_CODES.get(code, code)) in known)


def _shares(sample: str, hint: str | None = None) -> dict[str, int]:
    """The percent of the sample in each language, or nothing if the detector is unsure."""
    import pycld2

    hints = {"hintLanguage": _DETECTOR_CODES.get(hint, hint)} if hint else {}
    is_reliable, _, found = pycld2.detect(sample, isPlainText=True, **hints)
    return {
        _USUAL_CODES.get(code, code): share
        for _, code, share, _ in found
        if is_reliable and code != _UNKNOWN
    }
