"""Gives each candidate paragraph of a page its fate, with the whole site in view."""

from collections.abc import Sequence
from typing import NamedTuple

from sitetext.settings.declared import Cleaning
from sitetext.site.compose.excerpts import Excerpts, Load
from sitetext.site.compose.size_limit import without_cut_sentence
from sitetext.site.compose.template import Template
from sitetext.site.index import LONG_LINE, GatheredPage, Line, SiteIndex, line_key, long_lines
from sitetext.site.teasers import Teasers, find_teasers, is_byline
from sitetext.store.sites import Fate, PageKind
from sitetext.text.page import Candidate

MOST_TEMPLATE_LINES = 200
_LEAST_DOUBLED = 3  # paragraphs; two equal halves of fewer may be a refrain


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
        shortest = self._index.shortest
        keys = [
            line_key(c.text, page.section) if len(c.text) >= shortest else 0 for c in candidates
        ]
        known = self._index.lines(set(keys)) if self._rules.drop_repeats else {}
        lines = [known.get(key) for key in keys]
        if self._template:
            fates = self._template.fates(page, candidates, lines)
        else:
            fates = [Fate.WRITTEN if each.kept else Fate.NOT_CONTENT for each in candidates]
        if self._rules.drop_repeats:
            _mark_copies(candidates, keys, fates)
        chosen, teasers = Chosen(fates, [], []), find_teasers(candidates, page.url)
        for number, (each, line) in enumerate(zip(candidates, lines, strict=True)):
            if fates[number] is Fate.TEMPLATE and len(self.template_lines) < MOST_TEMPLATE_LINES:
                self.template_lines.setdefault(each.text, (line.pages if line else 1, page.url))
            if fates[number] is not Fate.WRITTEN:
                continue
            if line and line.kept and line.owner != page.number:
                fates[number] = Fate.REPEAT
                chosen.repeats.append(keys[number])
                continue
            fates[number], text = self._own_part(page, candidates, number, teasers)
            if text:
                chosen.paragraphs.append((each, text))
        return chosen

    def _own_part(
        self, page: GatheredPage, candidates: Sequence[Candidate], number: int, teasers: Teasers
    ) -> tuple[Fate, str]:
        each = candidates[number]
        is_row = number in teasers.rows or (page.kind == PageKind.LIST and is_byline(each))
        if is_row and self._drops_rows and not each.pinned:
            return Fate.LIST_ROW, ""
        cut = teasers.cut_off.get(number, teasers.dotted.get(number))
        is_first = each.source and (not number or candidates[number - 1].source != each.source)
        is_under_a_link = is_first or (each.source and candidates[number - 1].link_share > 0.8)
        is_suspect = cut is not None or page.is_list or is_under_a_link
        if self._excerpts and is_suspect and len(each.text) >= LONG_LINE:
            text = each.text if cut is None else cut
            if self._excerpts.is_excerpt(text, each.source, page, cut is not None):
                return Fate.EXCERPT, ""
        if number in teasers.cut_off:
            return Fate.CUT_OFF, without_cut_sentence(teasers.cut_off[number])
        text = self._without_others_lines(page, each) if "\n" in each.text else each.text
        return Fate.WRITTEN if text else Fate.REPEAT, text

    def _without_others_lines(self, page: GatheredPage, candidate: Candidate) -> str:
        if not self._rules.drop_repeats or not (parts := long_lines(candidate)):
            return candidate.text
        keys = {line_key(part, page.section): part for part in parts}
        gone = {
            keys[key]
            for key, line in self._index.lines(keys).items()
            if self._is_others(page, candidate, line)
        }
        return "\n".join([part for part in candidate.text.split("\n") if part not in gone])

    def _is_others(self, page: GatheredPage, candidate: Candidate, line: Line) -> bool:
        if line.kept and line.owner != page.number:
            return True
        template = None if candidate.pinned else self._template
        return bool(template and template.is_template_line(page, candidate, line))


def _mark_copies(candidates: Sequence[Candidate], keys: list[int], fates: list[Fate]) -> None:
    """A refrain comes back in the same markup. A print layer has its own, or repeats the whole."""
    written = [n for n, fate in enumerate(fates) if fate is Fate.WRITTEN and keys[n]]
    own = [keys[number] for number in written]
    has_parts = any("\n" in candidates[number].text for number in written)
    if len(set(own)) == len(own) and not has_parts:
        return
    half = len(own) // 2
    if half >= _LEAST_DOUBLED and own[-half:] == own[-2 * half : -half]:
        for number in written[-half:]:
            fates[number] = Fate.COPY
    places: dict[str, int] = {}
    for number in written:
        each = candidates[number]
        parts = long_lines(each)
        texts = parts if 5 * sum(map(len, parts)) >= 4 * len(each.text) else [each.text]
        earlier = [places.setdefault(text, each.place) for text in texts]
        if each.tag != "pre" and each.place not in earlier:
            fates[number] = Fate.COPY
