"""Which blocks are the page's own content: the model's choice, mended where it is known to err.

The model learnt from full pages, mostly articles, where a box beside the text is an advertisement.
In a manual it is a note, and a short page gives the model too little to go by.
"""

import re
from functools import lru_cache
from itertools import compress, count, pairwise
from operator import mul
from typing import NamedTuple

from sitetext.text.content.appendages import appended
from sitetext.text.content.cues import small_print
from sitetext.text.content.measures import SENTENCE_ENDS, Measures, Place
from sitetext.text.content.model import Model
from sitetext.text.html.blocks import CODE_EDGE, PREFORMATTED, Block, Layout
from sitetext.text.html.elements import words

_CUTOFF_SHARE = 0.45
_SOME_CHANCE, _FAIR_CHANCE, _GOOD_CHANCE, _LIKELY = 0.1, 0.2, 0.35, 0.85
_CONTROL_LINK_SHARE = 0.8
_LONGEST_ROW = 250
_BOOK_LINK_SHARE = 0.05  # below it, a box amid the text is the author's note
_LEAST_WITH_CODE, _SHARE_WITH_CODE = 5, 0.3  # of the paragraphs
_HINT_TOLERANCE = 0.2
_SHORT_PAGE_BLOCKS = 20
_LITTLE_PROSE = 1000  # characters
_MOST_MEASURED = 100_000  # blocks or boxes; measuring each takes up to 1 KB of memory

_MARGINS = words("footer aside sidebar navigation contentinfo complementary")
_CONTENT_NAMES = words("article main section blockquote")
# Not "tag-cookies" on a recipe, nor "has-cookie-bar" on the whole page.
_CONSENT = re.compile(r"(?:^| )(?!tag-|category-|has-|no-)\S{0,30}(?:cookie|consent|gdpr)", re.I)
_LEAST_CONTENT = 40
_LONGEST_FRAME = 1000
_PLAIN, _CONTENT, _FRAME = range(3)


class Choice(NamedTuple):
    """For each block: whether it is content, and the model's chance that it is."""

    kept: list[bool]
    chances: list[float]


def main_content(layout: Layout, blocks: list[Block], model: Model) -> Choice:
    if not blocks:
        return Choice([], [])
    if max(len(blocks), len(layout.boxes)) > _MOST_MEASURED:
        kept = [2 * block.linked < len(block.text) for block in blocks]
        return Choice(kept, list(map(float, kept)))
    page = Measures(layout, blocks, model.hints)
    return choose(page, model.chances(page))


def choose(page: Measures, chances: list[float]) -> Choice:
    is_short = len(chances) <= _SHORT_PAGE_BLOCKS
    if is_short or page.prose_before[-1] < _LITTLE_PROSE:
        for number in _frame(page):
            chances[number] = 0.0
    for number in appended(page):
        chances[number] = 0.0
    least = cutoff(chances, page.lengths)
    kept = [
        chance >= least and not (block.linked and _is_control(block, chance, page))
        for chance, block in zip(chances, page.blocks, strict=True)
    ]
    for number in (_plain_text if is_short else _sentences)(page, kept, chances):
        kept[number] = True
    for number in _listings(page, kept):
        kept[number] = True
    return Choice(kept, chances)


def cutoff(chances: list[float], lengths: list[float]) -> float:
    """The choice with the best expected F1 takes the chances above about half of that F1.

    So the cutoff sinks on a page where nothing looks like an article, and no page ends up empty.
    """
    length_by_chance = dict.fromkeys(chances, 0.0)  # a place's blocks mostly share one chance
    for chance, length in zip(chances, lengths, strict=True):
        length_by_chance[chance] += length
    expected = sum([chance * length for chance, length in length_by_chance.items()])
    found = taken = best = 0.0
    for chance in sorted(length_by_chance, reverse=True):
        found += chance * length_by_chance[chance]
        taken += length_by_chance[chance]
        f1 = 2 * found / (taken + expected)
        if f1 < best:
            break
        best = f1
    return _CUTOFF_SHARE * best


def _is_control(block: Block, chance: float, page: Measures) -> bool:
    """A post's buttons or a menu, which old markup puts in the same place as the text."""
    text = block.text
    if block.linked > _CONTROL_LINK_SHARE * len(text):
        return "\n" in text or page.copies[text] > 1 or _is_row(text)
    return chance < _LIKELY and _is_row(text)


def _is_row(text: str) -> bool:
    return len(text) < _LONGEST_ROW and text.count(" | ") > 1


def _sentences(page: Measures, kept: list[bool], chances: list[float]) -> list[int]:
    """Losing prose is worse than keeping a stray line, and a document has little else to keep."""
    main = max(page.places, key=lambda place: place.guess * place.prose)
    least = _SOME_CHANCE if page.is_document else _GOOD_CHANCE
    notes = _span_of_notes(page, main, kept)

    def is_text(number: int) -> bool:
        block, chance = page.blocks[number], chances[number]
        if page.place_of[number] is main and chance >= _FAIR_CHANCE and not block.linked:
            return True  # however short, as a post in a thread may be
        if not page.prose[number]:
            return False
        return chance >= least or number in notes or bool(notes and _is_a_footnote(block, page))

    return [
        number
        for number, is_kept in enumerate(kept)
        if not is_kept and _is_finished(page.blocks[number].text) and is_text(number)
    ]


def _span_of_notes(page: Measures, main: Place, kept: list[bool]) -> range:
    """Where a box amid the text is the author's own: in a book, and in a programmer's manual."""
    prose = [number for number in compress(count(), page.prose) if kept[number]]
    with_code = sum([CODE_EDGE in page.blocks[number].text for number in prose])
    is_a_manual = with_code >= max(_LEAST_WITH_CODE, _SHARE_WITH_CODE * len(prose))
    first, last = (prose[0], prose[-1]) if is_a_manual else (main.first, main.last)
    if page.is_document and page.linked_before[-1] < _BOOK_LINK_SHARE * page.length_before[-1]:
        return range(first, _menu_after(last, page.blocks))
    return range(first, last) if is_a_manual else range(0)


def _menu_after(number: int, blocks: list[Block]) -> int:
    """Where two links in a row next stand, or `number` if they never do."""
    are_links = (2 * block.linked > len(block.text) for block in blocks[number:])
    return next(compress(count(number), map(all, pairwise(are_links))), number)


def _listings(page: Measures, kept: list[bool]) -> list[int]:
    """Code has no sentences to speak for it, so it stays where it follows on from the text."""
    boxes, blocks = page.layout.boxes, page.blocks
    return [
        number
        for number, is_kept in enumerate(kept)
        if not is_kept and boxes[blocks[number].box].state & PREFORMATTED
        if any(kept[max(number - 2, 0) : number]) and not blocks[number].linked
    ]


def _is_a_footnote(block: Block, page: Measures) -> bool:
    boxes = page.layout.boxes
    box = boxes[block.box]
    return "footnote" in box.classes or "footnote" in boxes[box.parent].classes


def _is_finished(text: str) -> bool:
    return (text[-1] in SENTENCE_ENDS or text[-1] == ":") and not text.endswith("...")


def _plain_text(page: Measures, kept: list[bool], chances: list[float]) -> list[int]:
    """On a short page, what is not mostly links stays, but for small print and ill-named text."""
    hints = [page.paths[block.box].worst for block in page.blocks]
    prose = [length * is_kept for length, is_kept in zip(page.prose, kept, strict=True)]
    if not any(prose):
        return []
    worst_allowed = sum(map(mul, prose, hints)) / sum(prose) - _HINT_TOLERANCE
    return [
        number
        for number, block in enumerate(page.blocks)
        if 2 * block.linked < len(block.text)
        and not kept[number]
        and not (block.linked and _is_row(block.text))
        and chances[number]
        > (_FAIR_CHANCE if hints[number] < worst_allowed or small_print(block.text) else 0.0)
    ]


def _frame(page: Measures) -> list[int]:
    """The blocks that the markup shows to be a menu, a footer or a consent notice.

    A frame that holds the page's text is misnamed, or never closed.
    """
    boxes, blocks = page.layout.boxes, page.blocks
    kinds = [_PLAIN]
    for box in boxes[1:]:
        kinds.append(_kind(box.tag, box.classes, box.id, box.role, kinds[box.parent]))
    framed = [number for number, block in enumerate(blocks) if kinds[block.box] == _FRAME]
    unlinked = [len(block.text) - block.linked for block in blocks]
    inside = sum(unlinked[number] for number in framed)
    outside = sum(unlinked) - inside
    return framed if outside >= _LEAST_CONTENT and inside <= max(_LONGEST_FRAME, outside) else []


@lru_cache(maxsize=512)
def _kind(tag: str, classes: str, identifier: str, role: str, around: int) -> int:
    if around == _FRAME or tag in ("html", "body"):
        return around
    if tag == "nav" or (tag == "div" and _CONSENT.search(classes or identifier)):
        return _FRAME
    names = {tag, role, identifier, *classes.split()}
    if around == _PLAIN and names & _MARGINS:  # inside an article, these hold the author's notes
        return _FRAME
    return _CONTENT if names & _CONTENT_NAMES else around
