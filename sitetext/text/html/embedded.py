"""The article of a page that shows none until a script has run, taken from the page's JSON."""

import html
import re
from collections.abc import Iterator, Sequence
from typing import Any

from sitetext.text.html.blocks import UNSEEN, Layout
from sitetext.text.html.elements import words
from sitetext.text.html.metadata import parsed_json
from sitetext.text.patterns import pattern

_MOST_SHOWN = 600  # characters of prose; a page with more shows its article
_LEAST_ARTICLE = 200
_LEAST_PROSE = 60
_MOST_JSON = 2_000_000  # bytes; parsed, they take up to thirty times as many
_FRAME_TAGS = ("nav", "footer", "aside", "header", "form")
_FRAME_NAME = pattern(r"cookie|consent|footer", re.IGNORECASE)
_STATE = pattern(rb"\s*(?:[{\[]|(?:window\.|self\.|var )[\w.]{1,40} ?= ?\{)")
_BODY_KEY = pattern(r"body|content|text|html|paragraphs|blocks|rendered", re.IGNORECASE)
_OTHERS_KEY = pattern(
    r"related|comment|recommend|teaser|consent|cookie|privacy|legal|footer|menu|i18n|messages"
    r"|translation|locale|config|setting|popular|latest|similar|excerpt|newsletter|paywall",
    re.IGNORECASE,
)
_TEXT_KEYS = ("text", "value", "html", "content", "children", "data", "model", "blocks")
_INLINE_TYPES = words("text span link hyperlink a strong em b i")
_HAS_TAGS = pattern(r"</[a-z]{1,10}\d?>|<br\b")
_MOST_DEPTH = 30


def embedded_article(layout: Layout, nodes: Sequence[dict[str, Any]], scripts: list[bytes]) -> str:
    """The article as HTML, or "" if the page shows one or carries none. `nodes` are JSON-LD's."""
    shown = _shown_prose(layout) if nodes or scripts else None
    if shown is None:
        return ""
    bodies = [_markup(node.get("articleBody")) for node in nodes]
    if not any(bodies):
        states = [text for text in scripts if _LEAST_ARTICLE < len(text) < _MOST_JSON]
        bodies = [b for text in states if _STATE.match(text) for b in _bodies(parsed_json(text))]
    body = max(bodies, key=len, default="")
    text = html.unescape(re.sub(r"<[^<>]*>", " ", body))
    is_prose = text.count(" ") > len(text) / 15 and sum(map(text.count, "{}=")) < len(text) / 100
    return body if is_prose and len(text) > max(_LEAST_ARTICLE, 2 * shown) else ""


def _shown_prose(layout: Layout) -> int | None:
    """Its length outside the page's frame, or None if there is enough for an article."""
    total = 0
    for block in layout.blocks:
        length = len(block.text) - block.linked
        if length >= _LEAST_PROSE and not _is_framed(block.box, layout):
            total += length
            if total > _MOST_SHOWN:
                return None
    return total


def _is_framed(index: int, layout: Layout) -> bool:
    for _ in range(5):
        box = layout.boxes[index]
        if box.tag == "body":
            break
        if box.state & UNSEEN or box.tag in _FRAME_TAGS or _FRAME_NAME.search(box.classes[:100]):
            return True
        index = box.parent
    return False


def _bodies(value: object, depth: int = 0) -> Iterator[str]:
    """All that a framework's state holds under the usual names of an article's body."""
    if depth > _MOST_DEPTH:
        return
    if isinstance(value, list):
        bodies = [[*_bodies(each, depth + 1)] for each in value if isinstance(each, dict | list)]
        if sum(map(any, bodies)) == 1:  # several are a list of other pages
            yield from max(bodies, key=any)
    elif isinstance(value, dict):
        for key, each in value.items():
            if not _OTHERS_KEY.search(key):
                if _BODY_KEY.search(key) and len(body := _markup(each)) > _LEAST_ARTICLE:
                    yield body
                else:
                    yield from _bodies(each, depth + 1)


def _markup(value: object, depth: int = 0) -> str:
    """HTML for a body that is given as HTML, as plain text, or as a tree of rich text."""
    if isinstance(value, str):
        if _HAS_TAGS.search(value):
            return value
        lines = html.escape(html.unescape(value)).split("\n")
        return lines[0] if depth and len(lines) == 1 else "<p>" + "<p>".join(lines)
    if depth > _MOST_DEPTH:
        return ""
    if isinstance(value, list):
        pieces = [_markup(each, depth + 1) for each in value]
        are_paragraphs = not depth and all(isinstance(each, str) for each in value)
        return ("<p>" if are_paragraphs else "").join(pieces)
    if not isinstance(value, dict):
        return ""
    inner = (_markup(value[key], depth + 1) for key in _TEXT_KEYS if key in value)
    text = next(filter(None, inner), "")
    kind = value.get("type") or value.get("nodeType") or value.get("_type") or "text"
    return text if not text or (depth > 1 and str(kind) in _INLINE_TYPES) else f"<p>{text}</p>"
