"""Reads elements, whether CSS or XPath found them: their text, link, and state."""

import re
from collections.abc import Callable, Iterator
from itertools import islice, pairwise
from typing import cast

from bs4 import Tag
from bs4.element import PreformattedString
from lxml import etree

from sitetext.loaders.scrape.numbers import RAISED
from sitetext.loaders.values import tidy
from sitetext.text.html.elements import BLOCK_TAGS

Element = Tag | etree._Element
ElementTest = Callable[[Element], bool]

_CODE_TAGS = ("script", "style", "template")
_STRUCK_TAGS = ("del", "s", "strike")
_LINE_TAGS = BLOCK_TAGS | {"br", "option"}
_OLD = r"(?:old|was|prev(?:ious)?|former|before|original|compare(?:-at)?|vechi|stara(?:ya)?)"
_PRICE = r"(?:price|cost|pret|cena)"
_OLD_PRICE = re.compile(
    rf"strike|line-?through|crossed|(?<![a-z]){_OLD}[-_]*{_PRICE}"
    rf"|{_PRICE}(?:\S*[-_])?{_OLD}(?![a-z])"
)
_JUST_OLD = re.compile(rf"(?<!\S)(?:is-|_+|-+)?{_OLD}(?!\S)")
# "has-old-price" is on the box around both prices.
_OF_WHAT_IS_INSIDE = re.compile(r"\S*(?<![a-z])(?:has|with|no|without)[-_]\S*")
# Not "disabled:opacity-50", which says how it would look.
_DISABLED = re.compile(r"(?<!\S)(?![^\s:]*:|not-)\S*disabled?(?![a-z])")
_IDLE = re.compile(r"(?<![a-z])(?:(?:in)?active|current|selected|hidden|invisible)(?![a-z])")


class _Break:
    """The edge of a line, among the nodes that are still to be read."""


def name_of(element: Element) -> str:
    return element.name if isinstance(element, Tag) else str(element.tag)


def attribute(element: Element, name: str) -> str:
    value = element.get(name) or ""
    return value if isinstance(value, str) else " ".join(value)


def inside(element: Element, *names: str) -> Iterator[Element]:
    """The element and its descendants that have one of these names."""
    if not isinstance(element, Tag):
        return element.iter(*names)
    return iter([*([element] if element.name in names else []), *element.find_all(list(names))])


def elements_at(root: etree._Element, path: str, **variables: str) -> list[etree._Element]:
    """For an XPath of our own that gives elements."""
    return cast(list[etree._Element], root.xpath(path, **variables))  # type: ignore[arg-type]


def around(match: object) -> Iterator[Element]:
    """The element of a match, then its ancestors."""
    if isinstance(match, etree._ElementUnicodeResult):
        holder = match.getparent()
        match = holder.getparent() if holder is not None and match.is_tail else holder
    if isinstance(match, Tag | etree._Element):
        yield match
        yield from match.parents if isinstance(match, Tag) else match.iterancestors()


def text_of(match: object, for_number: bool = False, skip: ElementTest | None = None) -> str:
    """The lines that a browser would show, without the elements to `skip`.

    For a number, digits of two elements never run together: 12<sup>99</sup> is not 1299.
    """
    if not isinstance(match, Tag | etree._Element):
        return tidy(str(match))
    if holder := {"meta": "content", "input": "value"}.get(name_of(match)):
        return tidy(attribute(match, holder))
    pieces = list(_pieces(match, for_number, skip))
    if for_number:
        pieces[1:] = [
            f"\n{right}" if left[-1].isdigit() and right[0].isdecimal() else right
            for left, right in pairwise(pieces)
        ]
    return "\n".join(filter(None, map(tidy, "".join(pieces).split("\n"))))


def href_of(match: object) -> str:
    """Where a match leads: a text or attribute, a link, or a box with a link in or around it."""
    if not isinstance(match, Tag | etree._Element):
        return match.strip() if isinstance(match, str) else ""
    if own := attribute(match, "href").strip():
        return own
    links = [*inside(match, "a"), *(up for up in around(match) if name_of(up) == "a")]
    return next(filter(None, (attribute(link, "href").strip() for link in links)), "")


def address_of(match: object) -> str:
    """As href_of(), but an image gives its own address, before its placeholder's."""
    if isinstance(match, Tag | etree._Element):
        own = (attribute(match, name) for name in ("href", "data-src", "src", "content"))
        images = (address_of(image) for image in inside(match, "img") if image is not match)
        return next(filter(None, own), "") or href_of(match) or next(images, "") or text_of(match)
    return href_of(match)


def is_struck(element: Element) -> bool:
    return name_of(element) in _STRUCK_TAGS or "line-through" in attribute(element, "style")


def looks_struck(element: Element) -> bool:
    """Style sheets are not fetched, so a class such as old-price is all there is to go by."""
    classes = _OF_WHAT_IS_INSIDE.sub("", attribute(element, "class").lower())
    if is_struck(element) or _OLD_PRICE.search(classes):
        return True
    near = islice(around(element), 2) if _JUST_OLD.search(classes) else ()
    return any(re.search(_PRICE, attribute(one, "class").lower()) for one in near)


def is_disabled(match: object) -> bool:
    """A pager marks the control itself, the box around it, or the link in it."""
    return any(
        element.get("disabled") is not None
        or attribute(element, "aria-disabled") == "true"
        or _DISABLED.search(attribute(element, "class").lower())
        for element in _control(match)
    )


def controls_in(match: object) -> list[object]:
    """Its links and buttons, if it has several."""
    if not isinstance(match, Tag | etree._Element) or attribute(match, "href"):
        return []
    controls: list[object] = [
        control
        for control in inside(match, "a", "button", "input")
        if name_of(control) != "input" or attribute(control, "type").lower() in ("submit", "image")
    ]
    return controls if len(controls) > 1 and not is_disabled(match) else []


def is_idle(match: object) -> bool:
    """The current page's number, or a control that is not shown: it need not lead anywhere."""
    return text_of(match) in ("1", "…", "...") or any(
        attribute(element, "aria-current")
        or element.get("hidden") is not None
        or re.search(r"display: ?none|visibility: ?hidden", attribute(element, "style"))
        or _IDLE.search(attribute(element, "class").lower().replace("overflow-hidden", ""))
        for element in _control(match)
    )


def _control(match: object) -> list[Element]:
    near = list(islice(around(match), 2))
    within = list(inside(near[0], "a", "button")) if near else []
    return near + (within if len(within) == 1 else [])


def _pieces(root: Element, for_number: bool, skip: ElementTest | None) -> Iterator[str]:
    waiting = _children(root)[::-1]  # no recursion: pages nest without end
    while waiting:
        node = waiting.pop()
        if isinstance(node, Tag | etree._Element):
            name = name_of(node)
            if skip and skip(node):
                yield "\n"
            elif for_number and name == "sup" and (cents := _cents(node)):
                yield cents
            elif name in _LINE_TAGS or (for_number and name in (*_STRUCK_TAGS, "ins")):
                waiting += [_Break, *reversed(_children(node)), _Break]
            elif name not in _CODE_TAGS:
                waiting += reversed(_children(node))
        elif node is _Break:
            yield "\n"
        elif node:
            yield str(node).replace("\n", " ")


def _cents(raised: Element) -> str:
    text = "".join(child for child in _children(raised) if isinstance(child, str)).strip()
    return text.translate(RAISED) if re.fullmatch(r"\d\d", text) else ""


def _children(element: Element) -> list[object]:
    """Texts and elements in order, without comments."""
    if isinstance(element, Tag):
        return [child for child in element.contents if not isinstance(child, PreformattedString)]
    children: list[object] = [element.text]
    for child in element:
        children += [child, child.tail] if isinstance(child.tag, str) else [child.tail]
    return children
