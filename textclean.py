"""One page to its paragraphs and links.

`parse` is the costly stage, whose result is stored; `polish` is the cheap one, run every time.

    bytes -> text -> blocks -> chosen blocks -> paragraphs -> scrubbed      (parse)
    -> ASCII punctuation -> without stop words -> long enough               (polish)
"""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from sitetext.base.urls import LinkResolver
from sitetext.settings.declared import Cleaning
from sitetext.text.candidates import Paragraph, Places, paragraphs
from sitetext.text.content.reasons import NOT_MAIN_CONTENT, judge, shown_blocks
from sitetext.text.html.blocks import SELECTED, Layout, without_code_edges
from sitetext.text.html.decode import decode, is_binary, is_garbled
from sitetext.text.html.layout import Selectors, read_html, read_plain_text
from sitetext.text.html.links import RawLinks, resolve_links
from sitetext.text.page import BlockDecision, Candidate, ParsedPage
from sitetext.text.scrub.characters import ascii_punctuation, visible
from sitetext.text.scrub.leaks import without_leaks
from sitetext.text.scrub.sitenames import SiteNames
from sitetext.text.scrub.stopwords import stop_words_for


class _Page(NamedTuple):
    layout: Layout
    links: RawLinks
    resolve: LinkResolver
    visible_text: str = ""
    problem: str = ""


def parse(body: bytes, content_type: str, url: str, rules: Cleaning) -> ParsedPage:
    """The page's content and links. Punctuation, stop words and short paragraphs are untouched."""
    page = _read(body, content_type, url, rules)
    links, relations = resolve_links(page.links, page.resolve)
    names = SiteNames(url, links) if rules.remove_site_names else None
    return ParsedPage(
        title="".join(_scrub([page.layout.headline], None)),
        candidates=list(_candidates(page, rules, names)),
        links=links,
        visible_digest=_digest(page.visible_text),
        problem=page.problem,
        relations=relations,
        metadata=page.layout.metadata,
    )


def polish(paragraphs: Iterable[str], rules: Cleaning) -> Iterator[str]:
    """Parsed paragraphs as they are to be written."""
    if rules.ascii_punctuation:
        paragraphs = map(ascii_punctuation, paragraphs)
    if rules.stop_words:
        paragraphs = map(stop_words_for(rules.stop_words).remove, paragraphs)
    shortest = max(rules.min_line_length, 1)
    return (text for text in paragraphs if len(text) - text.count("\n") >= shortest)


def explain(body: bytes, content_type: str, url: str, rules: Cleaning) -> list[BlockDecision]:
    """Every block of the page: as it is written, or as it was found and why it is not."""
    page = _read(body, content_type, url, rules)
    names = (
        SiteNames(url, resolve_links(page.links, page.resolve)[0])
        if rules.remove_site_names
        else None
    )
    verdicts = []
    for raw, block, dropped_by, *_ in _paragraphs(page, rules):
        scrubbed = list(_scrub([raw], names))
        written = "" if dropped_by else "".join(polish(scrubbed, rules))
        if not written and not dropped_by:
            dropped_by = _why_too_little_is_left(raw, "".join(scrubbed), rules)
        if text := written or without_code_edges(visible(raw)):
            verdicts.append(BlockDecision(text, page.layout.path_to(block), dropped_by))
    return verdicts


def _read(body: bytes, content_type: str, url: str, rules: Cleaning) -> _Page:
    encoding, source = decode(body, content_type, url, rules.encoding)
    unread = _Page(Layout(), RawLinks(), LinkResolver(url))
    if is_binary(source):
        return unread._replace(problem="it is binary data, or text that needs ENCODING set")
    if content_type.strip().lower().startswith("text/plain"):
        layout, links = read_plain_text(source), RawLinks()
    else:
        try:
            layout, links = read_html(source, Selectors(rules.content, rules.keep, rules.remove))
        except ValueError as error:
            return unread._replace(problem=f"a `content` or `remove` selector is {error}")
    text = "\n".join([block.text for block in shown_blocks(layout)])
    problem = ""
    if is_garbled(text):
        problem = f"read as {encoding}, it comes out as replacement marks: set ENCODING"
    elif rules.content and not any(box.state & SELECTED for box in layout.boxes):
        problem = f"the `content` selector {', '.join(rules.content)!r} matched nothing"
    return _Page(layout, links, LinkResolver(url, links.base, encoding), text, problem)


def _paragraphs(page: _Page, rules: Cleaning) -> Iterator[Paragraph]:
    judged = judge(page.layout, rules)
    if page.problem:
        judged = ((block, page.problem, 0.0) for block, _, _ in judged)
    return paragraphs(judged, page.layout.boxes)


def _candidates(page: _Page, rules: Cleaning, names: SiteNames | None) -> Iterator[Candidate]:
    """The content, and the prose that the model dropped, which other pages may speak for."""
    boxes, places = page.layout.boxes, Places(page.layout.boxes)
    for paragraph in _paragraphs(page, rules):
        raw, block, dropped_by, chance, linked, source, label = paragraph
        if not dropped_by or (dropped_by == NOT_MAIN_CONTENT and paragraph.is_prose):
            for text in _scrub([raw], names):
                yield Candidate(
                    text,
                    kept=not dropped_by,
                    chance=round(chance, 3),
                    place=places.of(block.box),
                    tag=boxes[block.box].tag,
                    link_share=round(linked / len(raw), 2) if linked else 0,
                    source=(source and page.resolve(source)) or "",
                    last_label=label,
                )


def _scrub(texts: Iterable[str], names: SiteNames | None) -> Iterator[str]:
    texts = (visible(without_leaks(text)) for text in texts)
    if names:
        texts = map(names.remove, texts)
    return filter(None, map(without_code_edges, texts))


def _why_too_little_is_left(raw: str, scrubbed: str, rules: Cleaning) -> str:
    short = f"shorter than MIN_LINE_LENGTH ({rules.min_line_length})"
    if any(polish([scrubbed], replace(rules, stop_words=()))):
        return f"{short} without its STOP_WORDS"
    if any(polish(_scrub([raw], None), rules)):
        return f"{short} without its addresses (REMOVE_SITE_NAMES)"
    return short


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:16] if text else ""
