"""What one page's own form shows to be teasers of other pages, or the rows of a list."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sitetext.text.html.elements import HEADINGS
from sitetext.text.page import Candidate

_LEAST_PROSE, _LEAST_OWN = 40, 150
_LEAST_BODY, _BODY_SHARE = 500, 0.7  # under one link, such as that of its category
_NOT_PROSE = HEADINGS | {"pre"}
_LONGEST_LABEL = 60
_LONGEST_ROW, _LEAST_ROWS, _ROWS_SHARE = 250, 4, 0.6
_MORE = (
    r"(?:read|see|learn|view) (?:more|on|full)|more|continue|full (?:story|article|text)"
    r"|читать|читайте|подробнее|далее|дальше|продолжение|читати|детальніше|далі"
    r"|cite[șşs]te|mai mult|detalii|continu[ăa]|weiterlesen|mehr|lire la suite|leer más|więcej"
)
_MORE_LABEL = re.compile(rf"\W*(?:{_MORE})\b|[\s.…»›→>\[\]()]+$", re.IGNORECASE)
_DOTS = re.compile(
    r"(?P<open>[\[(] ?)?(?:…|\.\.\.|(?<![.!?])\.\.)(?(open) ?[\])])"
    rf"(?P<more> ?\W?(?:{_MORE})\b[^.!?]{{0,25}})?$",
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
    prose = [
        (number, each)
        for number, each in enumerate(candidates)
        if each.kept and len(each.text) >= _LEAST_PROSE and each.tag not in _NOT_PROSE
    ]
    labelled = [(number, each) for number, each in prose if each.last_label]
    labels = Counter([each.last_label for _, each in labelled])
    cut_off = {
        number: text
        for number, each in labelled
        if (text := _before_label(each, labels)) is not None
    }
    # Not where a source is only a link that the last sentence happens to end with.
    under = Counter(
        [c.source for n, c in prose if c.source != url and (not c.last_label or n in cut_off)]
    )
    del under[""]
    are_many = len(under) > 1 and 3 * len(under) >= len(prose)
    dotted: dict[int, str] = {}
    for number, each in prose:
        if "…" not in each.text and ".." not in each.text:
            continue
        text = cut_off.get(number, each.text)
        if dots := _DOTS.search(text, max(len(text) - 50, 0)):
            is_alone = under[each.source] == 1 and (are_many or dots["open"])
            is_sure = number in cut_off or dots["more"] or is_alone
            (cut_off if is_sure else dotted)[number] = text[: dots.start()].rstrip()
    is_list = are_many and not _has_own_text([each for _, each in prose], url)
    return Teasers(cut_off, dotted, _rows(candidates), is_list)


def _has_own_text(prose: list[Candidate], url: str) -> bool:
    """As a product or an article has, beside the teasers of similar ones."""
    sizes = Counter[str]()
    for each in prose:
        sizes["" if each.source == url else each.source] += len(each.text)
    own = sum(len(c.text) for c in prose if c.source in ("", url) and is_finished(c.text))
    has_a_body = max(sizes.values()) >= max(_LEAST_BODY, _BODY_SHARE * sizes.total())
    return has_a_body or own >= max(_LEAST_OWN, sizes.total() / 3)


def is_byline(each: Candidate) -> bool:
    """Whether it is like the author, date and tags that a list gives for each of its entries."""
    return bool(
        each.link_share
        and len(each.text) < _LONGEST_ROW
        and each.tag != "pre"
        and not is_finished(each.text)
    )


def is_finished(text: str) -> bool:
    """Whether it ends as a sentence does, or leads on to a list."""
    return text.rstrip(")]").endswith((*_SENTENCE_ENDS, ":", ";", "…"))


def _before_label(candidate: Candidate, labels: Counter[str]) -> str | None:
    """Its text without the "Read more" link at its end, if it has one."""
    text, label = candidate.text, candidate.last_label
    start = text.rfind(label) if len(label) <= _LONGEST_LABEL else -1
    before = text[: max(start, 0)].rstrip(" [(\n")
    follows_dots = before.endswith(("…", "...", "…]", "...]"))
    is_apart = follows_dots or before.endswith(_SENTENCE_ENDS) or not label[:1].islower()
    is_more = _MORE_LABEL.match(label) or (follows_dots and labels[label] > 1)
    return before if start >= 0 and is_apart and is_more else None


def _rows(candidates: Sequence[Candidate]) -> set[int]:
    """Like lines, each with a link and no sentence, that make up most of the page."""
    linked = [
        (number, each)
        for number, each in enumerate(candidates)
        if each.link_share and each.kept and each.tag != "pre"
        if each.link_share > 0.8 or (len(each.text) < _LONGEST_ROW and each.text[-1] not in ".!?:;")
    ]
    if len(linked) < _LEAST_ROWS:
        return set()
    places = Counter(each.place for _, each in linked)
    rows = [(number, each) for number, each in linked if places[each.place] >= _LEAST_ROWS]
    size = sum(len(each.text) for _, each in rows)
    is_most = size >= _ROWS_SHARE * sum(
        [len(c.text) for c in candidates if c.kept and c.tag != "pre"]
    )
    return {number for number, _ in rows} if is_most else set()
