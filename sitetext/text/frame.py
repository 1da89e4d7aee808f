"""The parts that a page's own markup calls a menu, a footer or a consent notice.

The model finds them by their surroundings, which a page with little text does not have.
"""

import re
from functools import lru_cache

from sitetext.text.blocks import Block, Box
from sitetext.text.elements import words

_ROLES = words("navigation contentinfo complementary")
_CONTENT_TAGS = words("article main section blockquote")
# Not "tag-cookies" on a recipe, nor "has-cookie-bar" on the whole page.
_CONSENT = re.compile(r"(?:^| )(?!tag-|category-|has-|no-)\S{0,30}(?:cookie|consent|gdpr)", re.I)
_LEAST_CONTENT = 40
_LONGEST_FRAME = 1000
_PLAIN, _CONTENT, _FRAME = range(3)


def frame_of(boxes: list[Box], blocks: list[Block]) -> list[bool]:
    """For each block. A frame that holds the page's text is mislabelled, or was never closed."""
    kinds = [_PLAIN]
    for box in boxes[1:]:
        around = kinds[box.parent]
        if around != _FRAME:
            around = _kind(box.tag, box.classes or box.id, box.role, around)
        kinds.append(around)
    framed = [kinds[block.box] == _FRAME for block in blocks]
    unlinked = [0, 0]
    for block, is_framed in zip(blocks, framed, strict=True):
        unlinked[is_framed] += len(block.text) - block.linked
    outside, inside = unlinked
    if outside < _LEAST_CONTENT or inside > max(_LONGEST_FRAME, outside):
        return [False] * len(blocks)
    return framed


@lru_cache(maxsize=2048)
def _kind(tag: str, name: str, role: str, around: int) -> int:
    if tag in _CONTENT_TAGS:
        return _CONTENT
    if tag == "nav" or (tag == "div" and _CONSENT.search(name)):
        return _FRAME
    # Inside an article, these hold the author's own notes.
    is_marginal = tag in ("footer", "aside") or name == "footer" or role in _ROLES
    return _FRAME if is_marginal and around == _PLAIN else around
