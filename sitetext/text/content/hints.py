"""What an element's tag, role, classes and id say about the text inside it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from sitetext.text.html.blocks import Box

_WORD = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}")
_LONGEST_NAMES = 200
_NEAR_FADING = 0.7  # of a box's weight, for each step up from the block
_THEME_TAGS = ("html", "body")  # their names describe the theme, not a part of the page
_PATH_SIZE, _MOST_KEPT = 500, 2_000_000  # bytes, roughly

# Words with these stems share a weight, so "commentlist" and "komentarze" count though few sites
# use them. The weights are learnt like any other.
_FAMILIES = {
    "#comments": "comment komment koment coment disqus discus reply replies respond otzyv otziv"
    " opini feedback review",
    "#related": "relat recomm similar popular trending teaser more also promo latest recent anons"
    " announ outbrain taboola next prev other",
    "#caption": "caption credit photo foto image img figure galler video slide",
    "#form": "form newslet subscr signup login regist donat paywall cta",
    "#margin": "foot sidebar aside widget copyr disclaim legal bottom",
    "#menu": "nav menu crumb pagina pager toolbar tags share social",
    "#popup": "cookie consent gdpr modal popup overlay dialog banner advert sponsor",
    "#byline": "author byline bio meta date time",
    "#body": "article entry story content body text prose",
}
_FAMILY_OF = {stem: family for family, stems in _FAMILIES.items() for stem in stems.split()}


def words_of_box(box: Box) -> list[str]:
    """The words whose weights `Hints` adds up for that box."""
    if box.tag in _THEME_TAGS:
        return []
    words = [f"<{box.tag}>", *_words(f"{box.role} {box.classes}"), *_words(box.id)]
    return [term for word in words for term in _with_families(word)]


def _words(names: str) -> Iterable[str]:
    return dict.fromkeys(_WORD.findall(names, 0, _LONGEST_NAMES))


def _with_families(word: str) -> list[str]:
    word = word.lower()
    stems = word.replace("format", "")  # which is no form
    return [word, *sorted({family for stem, family in _FAMILY_OF.items() if stem in stems})]


@dataclass(slots=True, eq=False)
class Path:
    """The way from the top of the page down to a box, and the weights of the names along it."""

    # Equal for boxes that are reached through the same tags and first classes: all paragraphs
    # of an article, all posts of a thread, all teasers of a box. It holds for this process only.
    place: int = 0
    own: float = 0.0
    near: float = 0.0
    total: float = 0.0
    worst: float = 0.0
    best: float = 0.0
    below: dict[object, "Path"] = field(default_factory=dict)  # by the next box's tag and names


class Hints:
    """Learnt weights of words: above zero for content, below for the rest.

    A site's pages share their template, so the paths are kept from page to page.
    """

    def __init__(self, weights: Mapping[str, float]) -> None:
        self._weights = weights
        self._top, self._kept_size = Path(), 0
        self._word_weight = lru_cache(maxsize=4096)(self._weigh_word)
        self._names_weight = lru_cache(maxsize=1024)(self._weigh_names)

    def paths(self, boxes: Sequence[Box]) -> list[Path]:
        """Of each box."""
        paths = [self._top]
        for box in boxes[1:]:
            key: object = box.tag
            if box.id or box.role:
                key = key, box.classes, box.role, self._names_weight(box.id[:_LONGEST_NAMES])
            elif box.classes:
                key = key, box.classes
            below = paths[box.parent].below
            if key not in below:
                below[key] = self._step(paths[box.parent], box)
            paths.append(below[key])
        if self._kept_size > _MOST_KEPT:
            self._top, self._kept_size = Path(), 0
        return paths

    def _step(self, above: Path, box: Box) -> Path:
        self._kept_size += _PATH_SIZE + len(box.tag) + len(box.classes) + len(box.role)
        if box.tag in _THEME_TAGS:
            return Path(above.place, 0.0, above.near, above.total, above.worst, above.best)
        own = self._word_weight(f"<{box.tag}>")
        own += self._names_weight(f"{box.role} {box.classes}"[:_LONGEST_NAMES])
        own += self._names_weight(box.id[:_LONGEST_NAMES])
        return Path(
            hash((above.place, box.tag, box.classes.partition(" ")[0].rstrip("0123456789"))),
            own,
            own + _NEAR_FADING * above.near,
            own + above.total,
            own if own < above.worst else above.worst,
            own if own > above.best else above.best,
        )

    def _weigh_names(self, names: str) -> float:
        return sum(map(self._word_weight, _words(names)))

    def _weigh_word(self, word: str) -> float:
        return sum([self._weights.get(term, 0.0) for term in _with_families(word)])
