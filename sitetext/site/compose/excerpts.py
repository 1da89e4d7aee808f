"""Tells whether a paragraph is an excerpt of another page that was read."""

import re
from collections.abc import Callable
from functools import lru_cache

from sitetext.site.index import GatheredPage, SiteIndex
from sitetext.text.page import ParsedPage

Load = Callable[[GatheredPage], ParsedPage | None]  # gives a page's stored text

_WORD = re.compile(r"\w+")
_TITLE_START = 20  # characters
_RUN, _MOST_RUNS = 4, 40
# A teaser that is cut off may also hold a caption or a date. A whole one must bring nothing new.
_SHARE_IF_CUT, _SHARE_IF_WHOLE = 0.6, 0.95


class Excerpts:
    """Compares a teaser, by runs of words, with the pages that it may have come from."""

    def __init__(self, index: SiteIndex, load: Load) -> None:
        self._index, self._load = index, load
        self._words_of = lru_cache(maxsize=32)(self._read_words)

    def is_excerpt(self, text: str, source: str, page: GatheredPage, is_cut: bool) -> bool:
        """`source` is the address under which `text` stands on `page`."""
        opened = self._index.opened_by(text)
        if is_cut:
            linked = self._index.page_at(source) if source else None
            others = [linked, *opened] if linked else opened
        else:
            others = [each for each in opened if page.is_list or source in (each.url, each.asked)]
        return self._is_in(text, others, page, _SHARE_IF_CUT if is_cut else _SHARE_IF_WHOLE)

    def is_headed_excerpt(self, text: str, page: GatheredPage) -> bool:
        """Whether its first line has another page's title, and the rest is how that page begins."""
        headline, _, rest = text.partition("\n")
        opened = self._index.opened_by(rest)
        others = [each for each in opened if each.title and each.title[:_TITLE_START] in headline]
        return self._is_in(rest, others, page, _SHARE_IF_WHOLE)

    def _is_in(
        self, text: str, others: list[GatheredPage], page: GatheredPage, least: float
    ) -> bool:
        return any(
            _share(text, self._words_of(other, page.url)) >= least
            for other in others
            if other.number != page.number and other.section == page.section and other.is_writable
        )

    def _read_words(self, page: GatheredPage, teaser_url: str) -> str:
        """Without its own teasers, or two pages could each give up a text to the other."""
        text = self._load(page)
        if not text or page.is_list:
            return ""
        teasers = self._index.page_lines(page).teasers
        own = [
            each.text
            for number, each in enumerate(text.candidates)
            if each.kept and number not in teasers.cut_off
            if not (each.source == teaser_url and each.last_label)
        ]
        return f" {' '.join(_WORD.findall(' '.join([text.title, *own]).lower()))} "


def _share(teaser: str, words: str) -> float:
    """The last word is left out, as it may be cut."""
    own = _WORD.findall(teaser.lower())[:-1]
    starts = range(0, len(own) - _RUN + 1, max(len(own) // _MOST_RUNS, 1))
    found = sum(f" {' '.join(own[start : start + _RUN])} " in words for start in starts)
    return found / max(len(starts), 1)
