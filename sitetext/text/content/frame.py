"""What a short page's own markup shows to be a menu, a footer or a consent notice."""

import re
from collections import Counter

from sitetext.text.html.blocks import Block, Box
from sitetext.text.html.elements import words

_MARGINS = words("footer aside sidebar navigation contentinfo complementary")
_CONTENT_NAMES = words("article main section blockquote")
# Not "tag-cookies" on a recipe, nor "has-cookie-bar" on the whole page.
_CONSENT = re.compile(r"(?:^| )(?!tag-|category-|has-|no-)\S{0,30}(?:cookie|consent|gdpr)", re.I)
_LEAST_CONTENT = 40
_LONGEST_FRAME = 1000
_PLAIN, _CONTENT, _FRAME = range(3)


def frame_of(boxes: list[Box], blocks: list[Block]) -> list[int]:
    """Those blocks' numbers. A frame that holds the page's text is misnamed, or never closed."""
    kinds = [_PLAIN]
    for box in boxes[1:]:
        kinds.append(_kind(box, kinds[box.parent]))
    copies = Counter(block.text for block in blocks)
    framed = [
        number
        for number, block in enumerate(blocks)
        if kinds[block.box] == _FRAME
        or (copies[block.text] > 1 and block.linked > 0.8 * len(block.text))  # a post's buttons
    ]
    unlinked = [len(block.text) - block.linked for block in blocks]
    inside = sum(unlinked[number] for number in framed)
    outside = sum(unlinked) - inside
    return framed if outside >= _LEAST_CONTENT and inside <= max(_LONGEST_FRAME, outside) else []


def _kind(box: Box, around: int) -> int:
    if around == _FRAME or box.tag in ("html", "body"):
        return around
    if box.tag == "nav" or (box.tag == "div" and _CONSENT.search(box.classes or box.id)):
        return _FRAME
    names = {box.tag, box.role, box.id, *box.classes.split()}
    if around == _PLAIN and names & _MARGINS:  # inside an article, these hold the author's notes
        return _FRAME
    return _CONTENT if names & _CONTENT_NAMES else around
