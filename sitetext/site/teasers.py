"""What one page's own form shows to be teasers of other pages, or the rows of a list."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sitetext.text.html.elements import HEADINGS
from sitetext.text.page import Candidate

_LEAST_PROSE = 40
_LONGEST_LABEL = 60
_LONGEST_ROW, _LEAST_ROWS, _ROWS_SHARE = 250, 4, 0.6
_MORE = (
    r"(?:read|see|learn|view) (?:more|on|full)|more|continue|full (?:story|article|text)"
    r"|читать|читайте|подробнее|далее|дальше|продолжение|читати|детальніше|далі"
    r"|cite[șşs]te|mai mult|detalii|continu[ăa]|weiterlesen|mehr|lire la suite|leer más|więcej"
)
_MORE_LABEL = re.compile(rf"\W*(?:{_MORE})\b|[\s.…»›→>\[\]()]+$", re.IGNORECASE)
_DOTS = re.compile(
    rf"(?P<open>[\[(] ?)?(?:…|\.\.\.)(?(open) ?[\])])(?P<more> ?\W?(?:{_MORE})\b[^.!?]{{0,25}})?$",
    re.IGNORECASE,
)
_SENTENCE_ENDS = (".", "!", "?", '"', "»", "”", ")")


class Teasers(NamedTuple):
    """Candidates by their numbers on the page."""

    cut_off: dict[int, str]  # surely teasers, each with its text up to the cut
    dotted: dict[int, str]  # the same, but the dots may be the author's own
    rows: set[int]
    is_list: bool  # most of its prose stands under links to other pages


def find_teasers(candidates: Sequence[Candidate], url: str) -> Teasers:
    kept = [(n, each) for n, each in enumerate(candidates) if each.kept and each.tag != "pre"]
    prose = [(n, c) for n, c in kept if len(c.text) >= _LEAST_PROSE and c.tag not in HEADINGS]
    labels = Counter(each.last_label for _, each in prose if each.last_label)
    under = Counter(
        each.source
        for _, each in prose
        if each.source and each.source != url and _is_headed(each, labels)
    )
    is_list = len(under) > 1 and 3 * len(under) >= len(prose)
    teasers = Teasers({}, {}, _rows(kept), is_list)
    for number, each in prose:
        text, has_label = _without_label(each, labels)
        dots = _DOTS.search(text, max(len(text) - 50, 0)) if _may_have_dots(text) else None
        if dots:
            is_alone = under[each.source] == 1 and (is_list or dots["open"])
            is_sure = has_label or dots["more"] or is_alone
            body = text[: dots.start()].rstrip()
            (teasers.cut_off if is_sure else teasers.dotted)[number] = body
        elif has_label:
            teasers.cut_off[number] = text
    return teasers


def is_byline(each: Candidate) -> bool:
    """Whether it is like the author, date and tags that a list gives for each of its entries."""
    return bool(
        each.link_share
        and len(each.text) < _LONGEST_ROW
        and each.tag != "pre"
        and not each.text.endswith((*_SENTENCE_ENDS, ":", ";", "…"))
    )


def _may_have_dots(text: str) -> bool:
    end = text[-50:]
    return "…" in end or "..." in end


def _is_headed(candidate: Candidate, labels: Counter[str]) -> bool:
    """False where its source is only a link that its last sentence happens to end with."""
    return not candidate.last_label or _without_label(candidate, labels)[1]


def _without_label(candidate: Candidate, labels: Counter[str]) -> tuple[str, bool]:
    """Its text without a "Read more" link at its end, and whether there was one."""
    text, label = candidate.text, candidate.last_label
    start = text.rfind(label) if 0 < len(label) <= _LONGEST_LABEL else -1
    before = text[: max(start, 0)].rstrip(" [(\n")
    follows_dots = before.endswith(("…", "...", "…]", "...]"))
    is_apart = follows_dots or before.endswith(_SENTENCE_ENDS) or not label[:1].islower()
    is_more = _MORE_LABEL.match(label) or (follows_dots and labels[label] > 1)
    return (before, True) if start >= 0 and is_apart and is_more else (text, False)


def _rows(kept: list[tuple[int, Candidate]]) -> set[int]:
    """Like lines, each with a link and no sentence, that make up most of the page."""
    linked = [
        (number, each)
        for number, each in kept
        if each.link_share > 0.8
        or (each.link_share and len(each.text) < _LONGEST_ROW and each.text[-1] not in ".!?:;")
    ]
    if len(linked) < _LEAST_ROWS:
        return set()
    places = Counter(each.place for _, each in linked)
    rows = [(number, each) for number, each in linked if places[each.place] >= _LEAST_ROWS]
    size = sum(len(each.text) for _, each in rows)
    is_most = size >= _ROWS_SHARE * sum(len(each.text) for _, each in kept)
    return {number for number, _ in rows} if is_most else set()
