"""A CSS selector for each element of a page, to paste into `keep` or `remove`."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from sitetext.base.markup import Feeder, parser_input
from sitetext.text.html.blocks import Layout

_PLAIN_NAME = re.compile(r"[^\W\d][\w-]{0,60}")
_CLASS_SPACE = re.compile(r"[ \t\n\r\f]+")
_NUMBERED = re.compile(r"\d\d")  # "post-1234" would not hold on the site's other pages
_MOST_STEPS = 30


class _Element(NamedTuple):
    """`names` are the simple selectors that match it, the most telling first."""

    parent: int
    number: int  # among its parent's children, from 1
    names: tuple[str, ...]


def selectors_of(places: Sequence[tuple[int, bool]], layout: Layout, source: str) -> list[str]:
    """For each box, and whether its text is dropped: a selector, or "" if none can name it."""
    elements = [layout.elements[box] if 0 < box < len(layout.elements) else -1 for box, _ in places]
    kept = {each for each, (_, is_dropped) in zip(elements, places, strict=True) if not is_dropped}
    if not layout.elements:
        return [""] * len(places)
    paths = _Paths(source)
    found = paths.selectors(set(elements) - kept - {-1}, True) | paths.selectors(kept - {-1}, False)
    return [found.get(each, "") for each in elements]


class _Paths:
    """The elements of a page, nested as the tree that selectors run on nests them."""

    def __init__(self, source: str) -> None:
        self._elements: list[_Element] = []
        self._open = [-1]
        self._in_templates: set[int] = set()  # CSS does not reach into them
        self._children: Counter[int] = Counter()
        feeder = Feeder(self, self._open.__len__)
        feeder.feed(parser_input(source))
        feeder.close()
        self._on_page = Counter(name for each in self._elements for name in each.names)
        self._siblings = Counter(
            (each.parent, name) for each in self._elements for name in each.names
        )

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        parent = self._open[-1]
        self._children[parent] += 1
        if tag == "template" or parent in self._in_templates:
            self._in_templates.add(len(self._elements))
        self._open.append(len(self._elements))
        self._elements.append(_Element(parent, self._children[parent], _names(tag, attributes)))

    def end(self, tag: str) -> None:
        self._open.pop()

    def close(self) -> None:
        pass

    def selectors(self, positions: Collection[int], together: bool) -> dict[int, str]:
        """By the elements' numbers in the page. Each selects its element alone.

        With `together`, like siblings that are all among `positions` share one selector.
        """
        elements = [self._elements[position] for position in positions]
        wanted = Counter((each.parent, name) for each in elements for name in each.names)
        return {
            position: self._path(position, wanted if together else {}) for position in positions
        }

    def _path(self, position: int, wanted: Mapping[tuple[int, str], int]) -> str:
        steps: list[str] = []
        index = position
        while index >= 0 and len(steps) < _MOST_STEPS and position not in self._in_templates:
            parent, number, names = self._elements[index]
            if only := next((name for name in names if self._on_page[name] == 1), None):
                return " > ".join([only, *reversed(steps)])
            name = names[0] if names else "*"
            count = self._siblings[parent, name]
            is_enough = names and count == (1 if steps else wanted.get((parent, name), 1))
            steps.append(name if is_enough else f"{name}:nth-child({number})")
            index = parent
        return " > ".join(reversed(steps)) if index < 0 else f"(//*)[{position + 1}]"


def _names(tag: str, attributes: Mapping[str, str]) -> tuple[str, ...]:
    if not _PLAIN_NAME.fullmatch(tag):
        return ()
    if tag in ("html", "body"):  # their classes differ from page to page
        return (tag,)
    classes = dict.fromkeys(_CLASS_SPACE.split(attributes.get("class", "")[:2000])[:30])
    named = [("#", attributes.get("id", "")), *[(".", name) for name in classes]]
    usable = [sign + name for sign, name in named if _PLAIN_NAME.fullmatch(name)]
    return (*[tag + name for name in usable if not _NUMBERED.search(name)], tag)
