"""Markup that shows in the prose: escaped once too often, or left for a plug-in or a script."""

import html
import re
from html.entities import html5

from sitetext.text.html.blocks import CODE_EDGE, collapse
from sitetext.text.html.elements import BLOCK_TAGS, words
from sitetext.text.patterns import pattern
from sitetext.text.scrub.gaps import GAP, close_address_gaps

_ENTITY = pattern(r"&(?:amp;){0,5}(#\d{1,7};|#[xX][\da-fA-F]{1,6};|[A-Za-z][A-Za-z\d]{1,31};)")
# Attributes need a value, or "a<b and c>d" would be a tag. No part can match in two ways.
_TAG = pattern(
    r"""</?([a-z][a-z\d:]{0,11})
        (?:\s+(?:[\w:-]+\s?=\s?(?:"[^"<>]*"|'[^'<>]*'|[^\s<>"'][^\s<>]*)|allowfullscreen)){0,30}
        \s*/?>""",
    re.IGNORECASE | re.VERBOSE,
)
_WITH_CONTENT = pattern(
    r"<(script|style)\b[^<>]*>[^<]*(?:<(?!/?(?:script|style))[^<]*)*</\1>|<!--[^<>]*>",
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
# BBCode, and the shortcodes of WordPress plug-ins that are no longer there.
_SHORTCODE = pattern(r"\[(/?)([a-z][a-z\d_-]{0,40})([ =/][^\[\]]{0,2000})?\]", re.IGNORECASE)
_INLINE_CODES = words("b i u s url color size font dropcap highlight tooltip")
_PAIRED = _INLINE_CODES | words("img quote center spoiler caption embed code list box button")
_BUILDERS = ("vc_", "et_pb_", "fusion_", "av_", "su_", "mk_", "cs_", "ux_", "wpforms", "mc4wp")
_NAMED_VALUE = pattern(r""" [\w-]{1,40}=(?:["'“”»«″„]|\d{1,9}(?: |$))""")
_JOOMLA_CODE = pattern(r"\{(?:load(?:position|module|moduleid)|jcomments) [^{}]{1,80}\}")
# What stands for an e-mail address until a script has run: Cloudflare's, and Joomla's.
_CLOAK = pattern(
    r"\[email protected\]"
    r"|(?:This e-?mail address is being protected from spam ?bots"
    r"|(?:Этот а|А)дрес (?:электронной почты|e-mail) защищ[её]н от спам-ботов"
    r"|Această adresă de e-?mail este protejată|Diese E-Mail-Adresse ist vor Spambots geschützt)"
    r".{0,100}?Java[Ss]cript[^.]{0,40}\.?"
)


def without_leaks(text: str) -> str:
    """Drops escaped tags and decodes escaped entities, except between code edges."""
    if not ("<" in text or "&" in text or "[" in text or "{" in text or "Java" in text):
        return text
    pieces = text.split(CODE_EDGE)
    if len(pieces) == 2 and not pieces[0]:
        return text  # a listing
    pieces[::2] = map(_mend, pieces[::2])
    mended = CODE_EDGE.join(pieces)
    if mended == text:
        return text
    return close_address_gaps(mended, False) if GAP in mended else collapse(mended)


def _mend(prose: str) -> str:
    if "&" in prose:
        prose = _ENTITY.sub(_decoded, prose)
    if "<" in prose:
        has_end_tags = "</" in prose
        prose = _WITH_CONTENT.sub(" ", prose)
        prose = _TAG.sub(lambda tag: _in_place_of(tag, has_end_tags), prose)
    if "[email" in prose or "Java" in prose:
        prose = _CLOAK.sub(GAP, prose)
    if "[" in prose:
        codes = {(slash, name.lower()) for slash, name, _ in _SHORTCODE.findall(prose)}
        closed = {name for slash, name in codes if slash and ("", name) in codes}
        prose = _SHORTCODE.sub(lambda code: _in_place_of_code(code, closed), prose)
    return _JOOMLA_CODE.sub(" ", prose) if "{" in prose else prose


def _in_place_of_code(code: re.Match[str], closed: set[str]) -> str:
    """Not a[i], [sic], or a manual's [/path] and [schema_name]."""
    name, rest = code[2].lower(), code[3] or ""
    if code[1]:
        is_code = not rest and (name in _PAIRED or "_" in name or name in closed)
    else:
        is_code = name in closed or name.startswith(_BUILDERS) or bool(_NAMED_VALUE.match(rest))
    if not is_code:
        return code[0]
    return "" if name in _INLINE_CODES else " "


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
