"""Gives each candidate paragraph of a page its fate, with the whole site in view."""

from collections.abc import Container, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from sitetext.settings.declared import Cleaning
from sitetext.site.compose.copies import copies, trimmings
from sitetext.site.compose.excerpts import Excerpts
from sitetext.site.compose.size_limit import without_cut_sentence
from sitetext.site.compose.template import Template
from sitetext.site.index import GatheredPage, Line, Load, SiteIndex
from sitetext.site.lines import LONG_LINE, line_key, long_lines
from sitetext.site.teasers import Teasers, is_byline, is_finished
from sitetext.store.outcomes import Fate, PageKind
from sitetext.text.html.elements import HEADINGS
from sitetext.text.page import Candidate

MOST_TEMPLATE_LINES = 200
_TOP = Candidate("")  # stands above the first
_WRITTEN, _NOT_CONTENT = Fate.WRITTEN, Fate.NOT_CONTENT  # an enum is slow to give its members


class Chosen(NamedTuple):
    """What is left of a page."""

    fates: list[Fate]
    paragraphs: list[tuple[Candidate, str]]  # each with the text that is to be written of it
    repeats: list[int]  # the keys of the paragraphs that other pages give


class Choice:
    """The rules that need the whole site, each under the setting that it belongs to."""

    def __init__(self, rules: Cleaning, index: SiteIndex, load: Load, is_site: bool) -> None:
        """`is_site` is False for a lone page, whose lists lead to nothing that was read."""
        self.template_lines: dict[str, tuple[int, str]] = {}  # with how many pages, and one
        self._rules, self._index = rules, index
        self._drops_rows = is_site and rules.main_content_only
        drops_template = rules.drop_repeats and rules.main_content_only
        self._template = Template(index) if drops_template else None
        self._excerpts = Excerpts(index, load) if rules.drop_repeats and is_site else None

    def of(self, page: GatheredPage, candidates: Sequence[Candidate]) -> Chosen:
        """For a writable page."""
        lines = self._index.page_lines(page)
        keys, teasers = lines.keys, lines.teasers
        known = self._index.lines(keys, but_only_on=page.number) if self._rules.drop_repeats else {}
        shared = {number: known[key] for number, key in enumerate(keys) if key in known}
        fates = [_WRITTEN if each.kept else _NOT_CONTENT for each in candidates]
        template, with_counter = self._template, None
        if template:
            for number in template.numbers(page, candidates, shared, lines):
                fates[number] = Fate.TEMPLATE
                self._note(candidates[number].text, shared.get(number), page)
            if template.has_counter(page, lines):
                with_counter = max(lines.edges)
        chosen = Chosen(fates, [], [])
        if self._rules.drop_repeats:
            chosen.repeats.extend(_mark_repeats(page, candidates, keys, shared, fates))
        suspects = _suspects(page, candidates, teasers)
        for number, each in enumerate(candidates):
            if fates[number] is not _WRITTEN:
                continue
            text = each.text
            if number in suspects:
                fates[number], text = self._without_teaser(page, each, number, teasers)
            if "\n" in text and fates[number] is _WRITTEN:
                if number == with_counter and not each.pinned:
                    each = each._replace(text=text.rpartition("\n")[0])
                fates[number], text = self._by_lines(page, each)
            if text:
                chosen.paragraphs.append((each, text))
        return chosen

    def _note(self, text: str, line: Line | None, page: GatheredPage) -> None:
        if len(self.template_lines) < MOST_TEMPLATE_LINES:
            self.template_lines.setdefault(text, (line.pages if line else 1, page.url))

    def _without_teaser(
        self, page: GatheredPage, each: Candidate, number: int, teasers: Teasers
    ) -> tuple[Fate, str]:
        if (
            self._drops_rows
            and not each.pinned
            and (number in teasers.rows or self._is_row(page, each))
        ):
            return Fate.LIST_ROW, ""
        cut = teasers.cut_off.get(number, teasers.dotted.get(number))
        if self._excerpts and len(each.text) >= LONG_LINE:
            text = each.text if cut is None else cut
            if self._excerpts.is_excerpt(text, each.source, page, cut is not None):
                return Fate.EXCERPT, ""
        if number in teasers.cut_off:
            return Fate.CUT_OFF, without_cut_sentence(teasers.cut_off[number])
        return _WRITTEN, each.text

    def _is_row(self, page: GatheredPage, each: Candidate) -> bool:
        """A list's byline, or a link to another page that was read, with at most a date."""
        if page.kind == PageKind.LIST and is_byline(each):
            return True
        if each.link_share <= 0.5 or each.tag in HEADINGS or is_finished(each.text):
            return False
        if each.link_share < 1 and any(map(str.isalpha, each.text.replace(each.last_label, ""))):
            return False
        return each.source != page.url and bool(self._index.page_at(each.source))

    def _by_lines(self, page: GatheredPage, each: Candidate) -> tuple[Fate, str]:
        """For a paragraph that br parts."""
        if self._excerpts and each.link_share and self._excerpts.is_headed_excerpt(each.text, page):
            return Fate.EXCERPT, ""
        text = self._without_others_lines(page, each)
        return _WRITTEN if text else Fate.REPEAT, text

    def _without_others_lines(self, page: GatheredPage, candidate: Candidate) -> str:
        if not self._rules.drop_repeats or not (parts := long_lines(candidate)):
            return candidate.text
        keys = {line_key(part, page.section): part for part in parts}
        gone = {
            keys[key]
            for key, line in self._index.lines(keys, but_only_on=page.number).items()
            if self._is_others(page, candidate, line)
        }
        return "\n".join([part for part in candidate.text.split("\n") if part not in gone])

    def _is_others(self, page: GatheredPage, candidate: Candidate, line: Line) -> bool:
        if line.kept and line.owner != page.number:
            return True
        template = None if candidate.pinned else self._template
        return bool(template and template.is_template_line(page, candidate, line))


def _mark_repeats(
    page: GatheredPage,
    candidates: Sequence[Candidate],
    keys: list[int],
    shared: Mapping[int, Line],
    fates: list[Fate],
) -> list[int]:
    """Marks what this page or another gives already, and returns the keys of the latter."""
    written = {n: each for n, each in enumerate(candidates) if keys[n] and fates[n] is _WRITTEN}
    for number in copies(written, keys):
        fates[number] = Fate.COPY
    repeats = [
        number
        for number, line in shared.items()
        if fates[number] is _WRITTEN and line.kept and line.owner != page.number
    ]
    for number in repeats:
        fates[number] = Fate.REPEAT
    if repeats:
        for number in trimmings({n: c for n, c in written.items() if fates[n] is _WRITTEN}):
            fates[number] = Fate.COPY
    return [keys[number] for number in repeats]


def _suspects(
    page: GatheredPage, candidates: Sequence[Candidate], teasers: Teasers
) -> Container[int]:
    """Those that may be teasers: all of a list, what is cut off, what stands right under a link."""
    if page.is_list or page.kind == PageKind.LIST:
        return range(len(candidates))
    under_links = [
        number
        for number, (above, each) in enumerate(pairwise([_TOP, *candidates]))
        if each.source and (above.source != each.source or above.link_share > 0.8)
    ]
    return {*under_links, *teasers.cut_off, *teasers.dotted, *teasers.rows}
