"""One page to its paragraphs and links.

`parse` is the costly stage, whose result is stored; `polish` is the cheap one, run every time.

    bytes -> text -> blocks -> chosen blocks -> paragraphs -> scrubbed                  (parse)
    -> in the wanted languages -> ASCII punctuation -> without stop words -> long enough (polish)

Each step is imported when it is first needed: a run that finds nothing new parses nothing.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from sitetext.base.budget import PageRefused, cpu_limit
from sitetext.base.digest import digest
from sitetext.settings.declared import Cleaning
from sitetext.text.html.blocks import CODE_EDGE, without_code_edges
from sitetext.text.page import BlockDecision, Candidate, ParsedPage
from sitetext.text.scrub.characters import all_visible, ascii_punctuation
from sitetext.text.scrub.leaks import without_leaks

if TYPE_CHECKING:
    from sitetext.text.candidates import Paragraph
    from sitetext.text.reading import ReadPage
    from sitetext.text.scrub.sitenames import SiteNames

_CODE = "program code (KEEP_CODE)"


def parse(body: bytes, content_type: str, url: str, rules: Cleaning) -> ParsedPage:
    """The page's content and links. Punctuation, stop words and short paragraphs are untouched."""
    from sitetext.text.html.links import resolve_links
    from sitetext.text.reading import read_page

    try:
        with cpu_limit():
            page = read_page(body, content_type, url, rules)
            links, relations = resolve_links(page.links, page.resolve)
            page.links.labels.clear()  # megabytes on a large index, which the model is to measure
            text = page.visible_text
            return ParsedPage(
                title=_scrubbed([page.layout.headline], None)[0],
                candidates=_candidates(page, rules, _site_names(url, links, rules)),
                links=links,
                visible_digest=digest(text.encode("utf-8", "replace"))[:16] if text else "",
                problem=page.problem,
                relations=relations,
                metadata=page.layout.metadata,
            )
    except PageRefused as refusal:
        return ParsedPage(problem=str(refusal))


def polish(paragraphs: Iterable[str], rules: Cleaning) -> Iterator[str]:
    """One page's parsed paragraphs as they are to be written."""
    if rules.languages:
        from sitetext.text.scrub.language import foreign_paragraphs

        texts = list(paragraphs)
        marks = foreign_paragraphs(texts, rules.languages)
        paragraphs = (text for text, is_foreign in zip(texts, marks, strict=True) if not is_foreign)
    if rules.ascii_punctuation:
        paragraphs = map(ascii_punctuation, paragraphs)
    if rules.stop_paragraphs or rules.stop_words:
        from sitetext.text.scrub.stopwords import stop_words_for

        if rules.stop_paragraphs:
            is_stopped = stop_words_for(rules.stop_paragraphs).are_in
            paragraphs = (text for text in paragraphs if not is_stopped(text))
        if rules.stop_words:
            paragraphs = map(stop_words_for(rules.stop_words).remove, paragraphs)
    shortest = max(rules.min_line_length, 1)
    return (text for text in paragraphs if len(text) - text.count("\n") >= shortest)


def explain(body: bytes, content_type: str, url: str, rules: Cleaning) -> list[BlockDecision]:
    """Every block of the page: as it is written, or as it was found and why it is not."""
    try:
        with cpu_limit():
            return _decisions(body, content_type, url, rules)
    except PageRefused as refusal:
        return [BlockDecision("The whole page", "", str(refusal))]


def _paragraphs(page: ReadPage, rules: Cleaning) -> list[Paragraph]:
    from sitetext.text.candidates import paragraphs
    from sitetext.text.content.reasons import judge
    from sitetext.text.html.preformatted import is_code

    boxes = page.layout.boxes
    judged = judge(page.layout, rules)
    if page.problem:
        judged = ((block, page.problem, 0.0) for block in page.layout.blocks)
    elif not rules.keep_code:
        judged = ((b, _CODE if is_code(b, boxes) else why, chance) for b, why, chance in judged)
    return paragraphs(judged, boxes)


def _candidates(page: ReadPage, rules: Cleaning, names: SiteNames | None) -> list[Candidate]:
    from sitetext.text.candidates import candidates, worth_keeping
    from sitetext.text.content.reasons import NOT_MAIN_CONTENT

    found = worth_keeping(_paragraphs(page, rules), NOT_MAIN_CONTENT)
    texts = _scrubbed([each.text for each in found], names)
    return list(candidates(found, texts, page.layout.boxes, page.resolve, bool(rules.keep)))


def _site_names(url: str, links: list[str], rules: Cleaning) -> SiteNames | None:
    if not rules.remove_site_names:
        return None
    from sitetext.text.scrub.sitenames import SiteNames

    return SiteNames(url, links, whole_sentences=rules.remove_site_names == "sentence")


def _scrubbed(texts: list[str], names: SiteNames | None) -> list[str]:
    texts = all_visible(list(map(without_leaks, texts)))
    if names:
        texts = names.remove(texts)
    return [without_code_edges(text) if CODE_EDGE in text else text for text in texts]


def _decisions(body: bytes, content_type: str, url: str, rules: Cleaning) -> list[BlockDecision]:
    from sitetext.text.content.reasons import REMOVED_TEXT
    from sitetext.text.html.links import resolve_links
    from sitetext.text.html.paths import selectors_of
    from sitetext.text.reading import read_page

    page = read_page(body, content_type, url, rules, locate=True)
    names = _site_names(url, resolve_links(page.links, page.resolve)[0], rules)
    settings = {page.problem: page.setting, REMOVED_TEXT: "remove", _CODE: "keep_code"}
    found = [each for each in _paragraphs(page, rules) if any(_scrubbed([each.text], None))]
    texts = _scrubbed(["" if each.dropped_by else each.text for each in found], names)
    foreign = [False] * len(texts)
    if rules.languages:
        from sitetext.text.scrub.language import foreign_paragraphs

        foreign = foreign_paragraphs(texts, rules.languages)
    rules = replace(rules, languages=())
    places = [(each.first_block.box, bool(each.dropped_by)) for each in found]
    selectors = selectors_of(places, page.layout, page.source)
    decisions = []
    for paragraph, text, is_foreign, where in zip(found, texts, foreign, selectors, strict=True):
        raw, why = _scrubbed([paragraph.text], None)[0], paragraph.dropped_by
        if why:
            decisions.append(BlockDecision(raw, where, why, settings.get(why, "keep")))
        elif is_foreign and text:
            decisions.append(BlockDecision(raw, where, "in none of LANGUAGES", "languages"))
        elif written := "".join(polish([text], rules)):
            decisions.append(BlockDecision(written, where, ""))
        else:
            decisions.append(BlockDecision(raw, where, *_why_nothing_is_left(raw, text, rules)))
    return decisions


def _why_nothing_is_left(raw: str, scrubbed: str, rules: Cleaning) -> tuple[str, str]:
    """The reason, and the setting behind it."""
    short = f"shorter than MIN_LINE_LENGTH ({rules.min_line_length})"
    unstopped = replace(rules, stop_words=(), stop_paragraphs=())
    if any(polish([scrubbed], replace(rules, stop_paragraphs=()))):
        return "has one of STOP_PARAGRAPHS", "stop_paragraphs"
    if any(polish([scrubbed], unstopped)):
        return f"{short} without its STOP_WORDS", "stop_words"
    if any(polish([raw], unstopped)):
        return "too little is left without its addresses (REMOVE_SITE_NAMES)", "remove_site_names"
    return short, "min_line_length"
