"""Markup that a site's engine escaped once too often, so that it shows in the prose."""

import html
import re
from html.entities import html5

from sitetext.text.html.blocks import CODE_EDGE, collapse
from sitetext.text.html.elements import BLOCK_TAGS, words

_ENTITY = re.compile(r"&(?:amp;){0,5}(#\d{1,7};|#[xX][\da-fA-F]{1,6};|[A-Za-z][A-Za-z\d]{1,31};)")
# Attributes need a value, or "a<b and c>d" would be a tag.
_TAG = re.compile(
    r"""</?([a-z][a-z\d:]{0,11}+)
        (?:\s++(?:[\w:-]++\s*+=\s*+(?:"[^"<>]*+"|'[^'<>]*+'|[^\s<>]++)|allowfullscreen))*+
        \s*+/?>""",
    re.IGNORECASE | re.VERBOSE,
)
_WITH_CONTENT = re.compile(
    r"<(script|style)\b[^<>]*+>(?:[^<]++|<(?!/?(?:script|style)))*+</\1>|<!--[^<>]*+>",
    re.IGNORECASE,
)
_INLINE_TAGS = words(
    "a abbr b big cite code del em font i ins mark nobr s small span strike strong sub sup u wbr"
)
_SPACING_TAGS = BLOCK_TAGS | words("br img iframe script style meta link noscript o:p")
# Elsewhere these are placeholders: "send <address>", "cd <dir>".
_ALSO_WORDS = words(
    """address article caption code details dialog dir figure form header link listing main mark
    menu search section style summary table script"""
)
_BBCODE = re.compile(
    r"\[(/?)(b|i|u|s|url|img|quote|color|size|font|center|spoiler)(?:=[^\[\]]*+)?\]", re.IGNORECASE
)


def without_leaks(text: str) -> str:
    """Drops escaped tags and decodes escaped entities, except between code edges."""
    if "<" not in text and "&" not in text and "[/" not in text:
        return text
    pieces = text.split(CODE_EDGE)
    pieces[::2] = map(_mend, pieces[::2])
    mended = CODE_EDGE.join(pieces)
    return text if mended == text else collapse(mended)


def _mend(prose: str) -> str:
    if "&" in prose:
        prose = _ENTITY.sub(_decoded, prose)
    if "<" in prose:
        has_end_tags = "</" in prose
        prose = _WITH_CONTENT.sub(" ", prose)
        prose = _TAG.sub(lambda tag: _in_place_of(tag, has_end_tags), prose)
    if "[/" in prose:
        closed = {name.lower() for slash, name in _BBCODE.findall(prose) if slash}  # not a[i]
        prose = _BBCODE.sub(lambda tag: "" if tag[2].lower() in closed else tag[0], prose)
    return prose


def _decoded(entity: re.Match[str]) -> str:
    name = entity[1]
    text = html.unescape("&" + name) if name[0] == "#" else html5.get(name, entity[0])
    return " " if text.isspace() else text


def _in_place_of(tag: re.Match[str], has_end_tags: bool) -> str:
    name = tag[1].lower()
    is_bare = len(tag[0]) == len(name) + 2 and not has_end_tags
    # List<B> and Box<U> are types.
    if is_bare and (name in _ALSO_WORDS or (len(name) == 1 and name != "p" and tag[1].isupper())):
        return tag[0]
    if name in _INLINE_TAGS:
        return ""
    return " " if name in _SPACING_TAGS else tag[0]
