"""What a page's own style elements do to its text. Linked style sheets are never fetched.

Only plain selectors are followed: tags, classes and ids, alone or inside one another. What any
other rule may show, on some screen or after a click, is never taken for hidden.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from sitetext.text.html import looks
from sitetext.text.html.blocks import Box
from sitetext.text.patterns import pattern

_COMMENT = pattern(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_TELLING = pattern(r"display|visibility|white-space|:\s?-\d\d\d|clip:|line-through|super")
_PLAIN_SELECTOR = pattern(r"[\w\s.#>-]{1,200}")
_NAME = pattern(r"[.#]?[\w-]+")
_SHOWN_AGAIN = pattern(r"visibility\s?:\s?visible")
_MOST_RULES_FOR_A_NAME = 20
_MOST_ANCESTORS = 30
_MOST_CSS = 1_000_000  # bytes of one style element
_MOST_SHEETS_KEPT = 200
_SHOWS = -1  # in place of a look
_UNSEEN = looks.HIDES | looks.OFF_PAGE
# A sheet's margins and inline blocks are too often undone by rules that are not followed.
_FOLLOWED = _UNSEEN | looks.BLOCK | looks.INLINE | looks.LINES | looks.RAISED | looks.FLOATS
_FOLLOWED |= looks.STRUCK


class _Rule(NamedTuple):
    """Names are written as in CSS: "div", ".note", "#top"."""

    names: frozenset[str]  # that the element must have
    ancestors: tuple[frozenset[str], ...]  # the nearest first
    look: int


_Rules = dict[str, list[_Rule]]  # by one class or id of the element


class _Parsed(NamedTuple):
    """One style element: its rules, the ids and classes that they change, and those they hide."""

    rules: _Rules
    ids: frozenset[str]
    classes: frozenset[str]
    box_classes: frozenset[str]
    hiding: frozenset[str]


# The pages of a site share their style elements. By length: comparing is faster than hashing.
_parsed: dict[int, tuple[bytes, _Parsed]] = {}


class StyleSheet:
    """The rules of one page that change its text."""

    def __init__(self) -> None:
        self._rules: _Rules = {}
        self.ids: set[str] = set()  # this and the next: all that a rule may change
        self.classes: set[str] = set()
        self.box_classes: set[str] = set()  # those of them that matter on a block element too

    def add(self, css: bytes) -> frozenset[str]:
        """Takes one style element. Returns the classes that it hides for good."""
        known, sheet = _parsed.get(len(css), (None, None))
        if sheet is None or known != css:
            sheet = _summed_up(_parse(css[:_MOST_CSS].decode("utf-8", "ignore")))
            if len(_parsed) > _MOST_SHEETS_KEPT or sum(list(_parsed)) > _MOST_CSS:
                _parsed.clear()
            _parsed[len(css)] = css, sheet
        if not sheet.rules:
            return sheet.hiding
        both = self._rules.keys() & sheet.rules.keys()
        joined = {
            name: (self._rules[name] + sheet.rules[name])[-_MOST_RULES_FOR_A_NAME:] for name in both
        }
        self._rules |= sheet.rules
        self._rules |= joined
        self.ids |= sheet.ids
        self.classes |= sheet.classes
        self.box_classes |= sheet.box_classes
        return sheet.hiding

    def look(self, element: Box, boxes: Sequence[Box]) -> int:
        """`element` need not be among `boxes`, which hold its ancestors."""
        names = _names_of(element.tag, element.id[:100], element.classes[:1000])
        look = 0
        may_show = False
        for name in sorted(self._rules.keys() & names):
            for rule in self._rules[name]:
                if rule.look == _SHOWS:
                    may_show = True
                elif rule.names <= names and _has_ancestors(element, rule.ancestors, boxes):
                    may_show |= bool(rule.ancestors and rule.look & looks.DISPLAYED)
                    look = (
                        look & ~looks.HIDES if rule.look & looks.DISPLAYED else look
                    ) | rule.look
        return look & ~_UNSEEN if may_show else look


@lru_cache(maxsize=1024)
def _names_of(tag: str, identifier: str, classes: str) -> frozenset[str]:
    return frozenset([tag, "#" + identifier, *["." + name for name in classes.split()]])


def _has_ancestors(box: Box, wanted: Sequence[frozenset[str]], boxes: Sequence[Box]) -> bool:
    found = 0
    for _ in range(_MOST_ANCESTORS):
        if found == len(wanted) or not box.parent:
            break
        box = boxes[box.parent]
        found += wanted[found] <= _names_of(box.tag, box.id[:100], box.classes[:1000])
    return found == len(wanted)


def _summed_up(rules: _Rules) -> _Parsed:
    found = {name: {rule.look for rule in each} for name, each in rules.items()}
    changed = [name for name in found if found[name] != {_SHOWS}]
    classes = [name for name in changed if name[0] == "."]
    hiding = [name for name in classes if all(look > 0 and look & _UNSEEN for look in found[name])]
    boxes = [
        name
        for name in classes
        if any(look > 0 and look & looks.CHANGES_BOX for look in found[name])
    ]
    ids = [name for name in changed if name[0] == "#"]
    return _Parsed(
        rules, *(frozenset(n[1:] for n in names) for names in (ids, classes, boxes, hiding))
    )


def _parse(css: str) -> _Rules:
    rules: _Rules = {}
    for selectors, body, is_conditional in _telling_rules(css):
        look = looks.look_of_style(body)
        shows = bool(look & looks.DISPLAYED or _SHOWN_AGAIN.search(body)) and not look & _UNSEEN
        if not shows and (is_conditional or not look & _FOLLOWED):
            continue
        for selector in selectors.split(","):
            if "::" in selector or ":before" in selector or ":after" in selector:
                continue
            *around, last = selector.replace(">", " ").split() or [""]
            names = _NAME.findall(last)
            keys = [name for name in names if name[0] in ".#"]
            is_plain = not is_conditional and _PLAIN_SELECTOR.fullmatch(selector)
            if keys and is_plain and look & (looks.CHANGES_BOX if around else _FOLLOWED):
                ancestors = tuple(frozenset(_NAME.findall(each)) for each in reversed(around))
                _add(rules, keys[0], _Rule(frozenset(names), ancestors, look & _FOLLOWED))
            if keys and shows and (around or len(keys) > 1 or not is_plain):
                _add(rules, keys[0], _Rule(frozenset(), (), _SHOWS))
    return rules


def _add(rules: _Rules, name: str, rule: _Rule) -> None:
    known = rules.setdefault(name, [])
    if rule not in known[-1:] and (len(known) < _MOST_RULES_FOR_A_NAME or rule.look == _SHOWS):
        known[_MOST_RULES_FOR_A_NAME:] = []
        known.append(rule)


def _telling_rules(css: str) -> Iterator[tuple[str, str, bool]]:
    """The selectors and body of each rule that may matter, and whether a condition is on it."""
    around: list[str] = []
    for piece in (_COMMENT.sub("", css) if "/*" in css else css).split("}"):
        head, brace, body = piece.rpartition("{")
        if not brace:
            del around[-1:]
            continue
        if "{" in head:
            *opened, head = head.split("{")
            around += opened
        if _TELLING.search(body) and not (around and "@media print" in around[-1]):
            yield head.rpartition(";")[2], body, bool(around)
