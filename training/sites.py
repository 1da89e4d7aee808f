"""Composes whole labelled sites as a run would, with no server and no store, and scores them."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any
from unittest.mock import patch

import textclean
from sitetext.settings.declared import Cleaning
from sitetext.site.compose.choice import Choice, Chosen
from sitetext.site.gather.kinds import by_text
from sitetext.site.index import TABLES, GatheredPage, SiteIndex
from sitetext.text.content.model import Model
from sitetext.text.page import ParsedPage
from training.pages import response_of, runs_of, words_of

Rows = Sequence[dict[str, Any]]

LEAST_PAGES = 5
_RULES = Cleaning(min_line_length=0, remove_site_names=False)


def whole_sites(rows: Iterable[dict[str, Any]]) -> dict[str, Rows]:
    """The rows that share their `url`, which is then the site's address, not the page's."""
    sites = defaultdict(list)
    for row in rows:
        sites[row["url"]].append(row)
    return {url: rows for url, rows in sites.items() if len(rows) >= LEAST_PAGES}


def parsed_pages(rows: Rows, model: Model) -> list[ParsedPage]:
    with patch("sitetext.text.content.reasons.shipped_model", lambda: model):
        return [textclean.parse(*response_of(row), _url(n), _RULES) for n, row in enumerate(rows)]


def gather(texts: Sequence[ParsedPage]) -> SiteIndex:
    db = sqlite3.connect(":memory:")
    db.executescript(TABLES)
    index = SiteIndex(db, _RULES.min_line_length)
    for number, text in enumerate(texts):
        url = _url(number)
        novelty = index.measure(text, [url], 0)
        finding = by_text(url, text, novelty, 0, 0)
        page = GatheredPage(
            *(number, number, 0, url, url, number, "", 0, text.title, finding.kind, ""),
            *(finding.is_writable, novelty.teasers.is_list, novelty.size, None, "", None),
        )
        index.add(page)
        if finding.is_writable:
            index.add_lines(page, text, novelty)
    return index


def compose(texts: Sequence[ParsedPage]) -> list[Chosen]:
    index = gather(texts)
    choice = Choice(_RULES, index, lambda page: texts[page.number], is_site=True)
    return [
        choice.of(page, texts[page.number].candidates)
        for page in index.in_order()
        if page.is_writable
    ]


def precision_and_recall(rows: Rows, chosen: Sequence[Chosen]) -> tuple[float, float]:
    """Against all the site's articles together, so that a second copy of any text is junk."""
    wanted: Counter[tuple[str, ...]] = Counter()
    for row in rows:
        wanted |= Counter(runs_of(words_of(row["text"])))
    written = " ".join(text for page in chosen for _, text in page.paragraphs)
    found = Counter(runs_of(words_of(written)))
    common = (wanted & found).total()
    return common / max(found.total(), 1), common / max(wanted.total(), 1)


def report(scores: Sequence[tuple[str, float, float]]) -> str:
    """Means over sites, from each one's language, precision and recall."""
    lines = []
    for language in "all", *sorted({score[0] for score in scores}):
        own = [score[1:] for score in scores if language in ("all", score[0])]
        precision, recall = map(fmean, zip(*own, strict=True))
        f1 = 2 * precision * recall / (precision + recall or 1)
        lines.append(
            f"{language:12} {len(own):4} sites  P {precision:.3f}  R {recall:.3f}  F1 {f1:.3f}"
        )
    return "\n".join(lines)


def _url(number: int) -> str:
    return f"http://site.invalid/news/{number}.html"
