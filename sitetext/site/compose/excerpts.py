"""Tells whether a paragraph is an excerpt of another page that was read."""

from functools import lru_cache

from sitetext.site.index import GatheredPage, Load, SiteIndex
from sitetext.site.overlap import share_in, word_stream

_TITLE_START = 20  # characters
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
            share_in(text, self._words_of(other, page)) >= least
            for other in others
            if other.number != page.number and other.section == page.section and other.is_writable
        )

    def _read_words(self, page: GatheredPage, teasing: GatheredPage) -> str:
        """Without what it leaves to others, or two pages could each give up a text to the other."""
        text = self._load(page)
        if not text or page.is_list:
            return ""
        lines = self._index.page_lines(page)
        known = self._index.lines(lines.keys, but_only_on=page.number)
        left = {key for key, line in known.items() if line.kept and line.owner == teasing.number}
        own = [
            each.text
            for number, each in enumerate(text.candidates)
            if each.kept and number not in lines.teasers.cut_off and lines.keys[number] not in left
            if not (each.source == teasing.url and each.last_label)
        ]
        return word_stream([text.title, *own])
