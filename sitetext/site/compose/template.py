"""Which of a page's paragraphs belong to the site's template, by what its other pages show."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from sitetext.site.index import GatheredPage, Line, SiteIndex
from sitetext.site.lines import Details, PageLines, pattern_key
from sitetext.text.page import Candidate

MANY_PAGES = 3
_SHARE_OF_SITE = 0.3
_SHARE_OF_PLACE = 0.6  # of the lines that stand there
_SHARE_OF_FORM, _MOST_FILLED_IN = 0.7, 0.25  # of its pages; of a line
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

    def numbers(
        self,
        page: GatheredPage,
        candidates: Sequence[Candidate],
        shared: Mapping[int, Line],
        lines: PageLines,
    ) -> list[int]:
        """Of the candidates that are template. `shared` has the index's rows by their numbers."""
        if self._text_pages.get(page.section, 0) < MANY_PAGES - 1:
            return []
        found = [
            number
            for number, line in shared.items()
            if line.pages >= MANY_PAGES and candidates[number].kept
            if self._is_template(page, candidates[number], line.pages, number in lines.edges)
        ]
        if any(lines.edges.values()):
            found += self._patterned(page, candidates, lines.edges)
        if details := {n: each for n, each in lines.details.items() if candidates[n].kept}:
            found += self._details(page, candidates, details)
        return [number for number in found if not candidates[number].pinned]

    def has_counter(self, page: GatheredPage, lines: PageLines) -> bool:
        """Whether the page's text ends with a line that the template adds to it."""
        return bool(self._on_pages(page, [lines.counter], _SHARE_FOR_A_PATTERN))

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

    def _details(
        self, page: GatheredPage, candidates: Sequence[Candidate], details: Mapping[int, Details]
    ) -> list[int]:
        """Lines that have a place of their own and the same form on many pages, beside a text."""
        common = self._on_pages(page, [form for form, _ in details.values()], _SHARE_OF_SITE)
        found = [
            number
            for number, (form, words) in details.items()
            if form in common and self._says_little(candidates[number], words, common[form])
        ]
        if not found:
            return []
        rest = sum(len(c.text) for n, c in enumerate(candidates) if c.kept and n not in found)
        return [number for number in found if rest >= len(candidates[number].text)]

    def _says_little(self, each: Candidate, words: Mapping[int, int], pages: int) -> bool:
        """Whether its words are mostly links, or the form's own. A recipe's needs have others."""
        known = self._index.lines(words)
        fixed = {key for key, line in known.items() if line.pages >= _SHARE_OF_FORM * pages}
        own = sum(length for key, length in words.items() if key not in fixed)
        return own <= (each.link_share + _MOST_FILLED_IN) * len(each.text)

    def _on_pages(self, page: GatheredPage, keys: Iterable[int], share: float) -> dict[int, int]:
        """The keys that this share of the pages have, each with their number."""
        least = max(_MANY_FOR_A_PATTERN, share * self._text_pages.get(page.section, 0))
        lines = self._index.lines(keys, but_only_on=page.number)
        return {key: line.pages for key, line in lines.items() if line.pages >= least}

    def _patterned(
        self, page: GatheredPage, candidates: Sequence[Candidate], edges: Mapping[int, int]
    ) -> list[int]:
        """Counters and tickers: lines that many pages have, with other numbers."""
        all_pages = self._text_pages.get(page.section, 0)
        common = self._on_pages(page, edges.values(), _SHARE_FOR_A_PATTERN)
        if not common:
            return []
        rest = Counter[int]()
        for each in candidates:
            if each.kept and pattern_key(each.text, page.title, page.section) not in common:
                rest[each.place] += len(each.text)
        return [
            number
            for number, key in edges.items()
            if key in common and rest.total() >= 2 * len(candidates[number].text)
            if 2 * rest[candidates[number].place] < rest.total()
            or common[key] >= max(10, _SHARE_AMONG_PROSE * all_pages)
        ]
