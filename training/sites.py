"""Composes labelled pages as a run would, with no server and no store."""

import sqlite3
from collections.abc import Sequence
from unittest.mock import patch

import textclean
from sitetext.settings.declared import Cleaning
from sitetext.site.compose.choice import Choice
from sitetext.site.gather.kinds import SoFar, by_text
from sitetext.site.index import TABLES, GatheredPage, SiteIndex
from sitetext.text.content.model import Model
from sitetext.text.html.links import RawLinks
from sitetext.text.page import ParsedPage
from training.pages import Page, words_of

_RULES = Cleaning(min_line_length=0, remove_site_names=False)


def parsed_pages(pages: Sequence[Page], model: Model) -> list[ParsedPage]:
    """From the layouts that the pages have, which may be variants of what their bodies give."""
    layouts = iter([page.layout for page in pages])
    with (
        patch("sitetext.text.content.reasons.shipped_model", lambda: model),
        patch("sitetext.text.reading.read_html", lambda *_: (next(layouts), RawLinks())),
    ):
        return [textclean.parse(b"", "text/html", _url(n), _RULES) for n in range(len(pages))]


def gather(texts: Sequence[ParsedPage]) -> SiteIndex:
    db = sqlite3.connect(":memory:")
    db.executescript(TABLES)
    index = SiteIndex(db, _RULES.min_line_length)
    for number, text in enumerate(texts):
        url = _url(number)
        novelty = index.measure(text, [url], 0)
        finding = by_text(
            url, text, novelty, 0, SoFar(index, lambda page: texts[page.number], 0, False)
        )
        page = GatheredPage(
            *(number, number, 0, url, url, number, "", 0, text.title, finding.kind, ""),
            *(finding.is_writable, novelty.teasers.is_list, novelty.size, None, "", None),
        )
        index.add(page)
        if finding.is_writable:
            index.add_lines(page, text, novelty)
    return index


def written_words(texts: Sequence[ParsedPage]) -> list[str]:
    """What a site of those pages gives."""
    index = gather(texts)
    choice = Choice(_RULES, index, lambda page: texts[page.number], is_site=len(texts) > 1)
    chosen = [
        choice.of(page, texts[page.number].candidates)
        for page in index.in_order()
        if page.is_writable
    ]
    return words_of(" ".join(text for page in chosen for _, text in page.paragraphs))


def _url(number: int) -> str:
    return f"http://site.invalid/news/{number}.html"
