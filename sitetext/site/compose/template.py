"""Which of a page's paragraphs are its content, given what the site's other pages show."""

from collections import Counter
from collections.abc import Sequence

from sitetext.site.index import GatheredPage, Line, SiteIndex, edges, pattern_key
from sitetext.store.sites import Fate
from sitetext.text.page import Candidate

MANY_PAGES = 3
_SHARE_OF_SITE = 0.3
_SHARE_OF_PLACE = 0.6  # of the lines that stand there
_MANY_AT_THE_EDGE = 10
# A line with changing numbers may be a fact of its page, so it must be on nearly all of them.
_MANY_FOR_A_PATTERN, _SHARE_FOR_A_PATTERN, _SHARE_AMONG_PROSE = 5, 0.5, 0.8


class Template:
    """What stands in the same place on many of a site's pages."""

    def __init__(self, index: SiteIndex) -> None:
        self._index = index
        self._text_pages = index.text_pages()
        self._repeating_places = {
            place
            for place, lines, repeated in index.places()
            if repeated >= _SHARE_OF_PLACE * lines
        }

    def fates(
        self, page: GatheredPage, candidates: Sequence[Candidate], lines: Sequence[Line | None]
    ) -> list[Fate]:
        """WRITTEN, NOT_CONTENT or TEMPLATE for each. `lines` has the index's row for each."""
        fates = [Fate.WRITTEN if each.kept else Fate.NOT_CONTENT for each in candidates]
        if self._text_pages.get(page.section, 0) < MANY_PAGES - 1:
            return fates
        outer = edges(candidates)
        patterned = self._patterned(page, candidates, outer)
        for number, (each, line) in enumerate(zip(candidates, lines, strict=True)):
            if each.pinned:
                continue
            is_shared = line and line.pages >= MANY_PAGES and each.kept
            if (
                line and is_shared and self._is_template(page, each, line.pages, each in outer)
            ) or (patterned and each in patterned):
                fates[number] = Fate.TEMPLATE
        return fates

    def is_template_line(self, page: GatheredPage, candidate: Candidate, line: Line) -> bool:
        """For one line of a paragraph that br parts."""
        return line.pages >= MANY_PAGES and self._is_template(page, candidate, line.pages, False)

    def _is_template(self, page: GatheredPage, each: Candidate, pages: int, is_edge: bool) -> bool:
        """A paragraph that a few pages of a manual have in their midst is text, written once."""
        return (
            pages >= _SHARE_OF_SITE * self._text_pages.get(page.section, 0)
            or each.place in self._repeating_places
            or (is_edge and pages >= _MANY_AT_THE_EDGE)
        )

    def _patterned(
        self, page: GatheredPage, candidates: Sequence[Candidate], outer: list[Candidate]
    ) -> list[Candidate]:
        """Counters and tickers: lines that many pages have, with other numbers."""
        all_pages = self._text_pages.get(page.section, 0)
        keys = [(each, pattern_key(each.text, page.title)) for each in outer]
        lines = self._index.lines([key ^ page.section for _, key in keys if key])
        least = max(_MANY_FOR_A_PATTERN, _SHARE_FOR_A_PATTERN * all_pages)
        common = [
            (each, key, line.pages)
            for each, key in keys
            if key and (line := lines.get(key ^ page.section)) and line.pages >= least
        ]
        if not common:
            return []
        patterns, rest = {key for _, key, _ in common}, Counter[int]()
        for each in candidates:
            if each.kept and pattern_key(each.text, page.title) not in patterns:
                rest[each.place] += len(each.text)
        return [
            each
            for each, _, pages in common
            if rest.total() >= 2 * len(each.text)
            if 2 * rest[each.place] < rest.total()
            or pages >= max(10, _SHARE_AMONG_PROSE * all_pages)
        ]
