"""A page's blocks as paragraphs, each with what the rest of its site needs to judge it."""

import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from sitetext.text.html.blocks import CODE_EDGE, KEPT, Block, Box
from sitetext.text.html.elements import HEADINGS
from sitetext.text.page import Candidate

_LEAST_PROSE = 30  # unlinked characters
_BLOCKS_FROM_HEADLINE = 4  # a teaser's date, author and picture may stand between
_LONGEST_LABEL = 200
_LONGEST_PARAGRAPH = 100_000  # characters; a book may part all of its paragraphs with br
_ARROWS = " .…»›→>)]" + CODE_EDGE
_new = tuple.__new__  # a third of the cost of a named tuple's own constructor
_DIGITS = re.compile(r"\d+")


class Paragraph(NamedTuple):
    """Blocks that only empty lines part are judged one by one, but written as one paragraph."""

    text: str
    first_block: Block
    last_block: Block
    dropped_by: str
    chance: float
    linked: int
    headline: str  # the href of the linked headline that it stands under


def paragraphs(judged: Iterable[tuple[Block, str, float]], boxes: list[Box]) -> list[Paragraph]:
    """`judged` gives each block with the reason why it goes, and its chance."""
    found: list[Paragraph] = []
    sequels: dict[int, list[Block]] = {}  # by the number of the paragraph that they continue
    href = ""
    weight = headline_at = 0
    length = _LONGEST_PARAGRAPH  # of the last paragraph's sequels: at first, none may follow
    for number, (block, reason, chance) in enumerate(judged):
        text, linked = block.text, block.linked
        if linked and linked > 0.8 * len(text):
            # A heading outweighs any other link, and a long label a short one.
            own = 1000 if boxes[block.box].tag in HEADINGS else min(len(text), 999)
            if own >= weight or number - headline_at > _BLOCKS_FROM_HEADLINE:
                href, weight, headline_at = block.last_link[0], own, number
                if "#" in href:  # a post's or a section's own anchor, not another page's headline
                    href = ""
        elif boxes[block.box].tag == "h1":
            href, weight, headline_at = "", 1000, number
        if block.continues and length < _LONGEST_PARAGRAPH and reason == found[-1].dropped_by:
            sequels.setdefault(len(found) - 1, []).append(block)
            length += len(text)
        else:
            found.append(_new(Paragraph, (text, block, block, reason, chance, linked, href)))
            length = 0
    for number, blocks in sequels.items():
        blocks.insert(0, found[number].first_block)
        found[number] = found[number]._replace(
            text="\n".join([block.text for block in blocks]),
            last_block=blocks[-1],
            linked=sum(block.linked for block in blocks),
        )
    return found


def worth_keeping(found: Iterable[Paragraph], by_the_model: str) -> list[Paragraph]:
    """The content, and the prose that the model dropped, which counts when pages are compared."""
    return [
        each
        for each in found
        if not each.dropped_by
        or (
            each.dropped_by == by_the_model
            and (unlinked := len(each.text) - each.linked) >= _LEAST_PROSE
            and unlinked >= each.linked
        )
    ]


def candidates(
    found: Sequence[Paragraph],
    texts: Sequence[str],
    boxes: list[Box],
    resolve: Callable[[str], str | None],
    has_keep: bool,
) -> Iterator[Candidate]:
    """`texts` are the paragraphs as scrubbed. `has_keep`: the site has `keep` selectors."""
    places = {0: 0}
    href = url = ""
    for (raw, first, last, dropped_by, chance, linked, source), text in zip(
        found, texts, strict=True
    ):
        if not text:
            continue
        label, share, box = "", 0.0, boxes[first.box]
        if linked:
            label, share = _last_label(last), 100 * linked // len(raw) / 100
            if label if first is last else _last_label(first):
                source = first.last_link[0]
        if source != href:
            href, url = source, resolve(source) or ""
        chance = (chance * 1000.0 + 0.5) // 1.0 / 1000.0
        is_pinned = has_keep and bool(box.state & KEPT)
        place = _place_of(first.box, boxes, places)
        yield _new(
            Candidate, (text, not dropped_by, chance, place, box.tag, share, url, label, is_pinned)
        )


def _last_label(block: Block) -> str:
    """Of the link that the block ends with, if it ends with one."""
    label = block.last_link[1]
    if words := label.rstrip(_ARROWS):
        is_last = block.text.rstrip(_ARROWS).endswith(words)
    else:  # such as "…", which a sentence may have in its midst
        is_last = label in block.text[len(block.text.rstrip(_ARROWS)) :]
    return label if is_last and len(label) < _LONGEST_LABEL else ""


def _place_of(index: int, boxes: list[Box], known: dict[int, int]) -> int:
    """A digest of the tags and classes that lead to the box. Those on the way become `known`."""
    way = []
    while index not in known:
        way.append(index)
        index = boxes[index].parent
    place = known[index]
    while way:
        box = boxes[index := way.pop()]
        place = known[index] = _place(place, box.tag, box.classes[:100])
    return place


@lru_cache(maxsize=4096)
def _place(around: int, tag: str, classes: str) -> int:
    """Numbers are left out, and the later classes, which often name a category or a state."""
    first = classes.split()[:1] if tag not in ("html", "body") else []
    return zlib.crc32(_DIGITS.sub("", " ".join([tag, *first])).encode("utf-8", "replace"), around)
