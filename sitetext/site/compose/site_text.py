"""Composes one site's text from its stored pages, in the order of the walk."""

import json
import marshal
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from sitetext.base.digest import text_key
from sitetext.base.urls import readable
from sitetext.fetch.messages import FetchFailure
from sitetext.settings.declared import Cleaning, Site
from sitetext.site.compose.choice import Choice, Chosen
from sitetext.site.compose.size_limit import fitting, output_size
from sitetext.site.gather.kinds import A_LIST
from sitetext.site.gather.recorder import page_note
from sitetext.site.index import GatheredPage, Load, SiteIndex
from sitetext.store.outcomes import Fate, Note, PageKind, PageOutcome, Topic
from sitetext.store.sites import PageText
from sitetext.text.html.elements import HEADINGS
from sitetext.text.page import ParsedPage

Polish = Callable[[Iterable[str], Cleaning], Iterable[str]]

IN_MEMORY_BYTES = 1024 * 1024
NO_ROOM = "max_kb was full before it"
_LENGTH_BYTES = 4
_WHY_EMPTY = {
    Fate.REPEAT: (PageKind.COPY, "its text is written with another page"),
    Fate.EXCERPT: (PageKind.LIST, A_LIST),
    Fate.CUT_OFF: (PageKind.LIST, A_LIST),
    Fate.LIST_ROW: (PageKind.LIST, A_LIST),
    Fate.TEMPLATE: (PageKind.SHORT, "it has only the site's template"),
    Fate.WRITTEN: (PageKind.SHORT, "the text settings leave too little of it"),
}


class _Part(NamedTuple):
    """What composing adds to a gathered page."""

    text: str = ""
    about: str = ""
    fates: str = ""
    repeats: str = ""
    cut_at: int | None = None


class SiteText:
    """Waits in a temporary file, as it may yet be rejected, or turn out too short."""

    def __init__(self, site: Site, index: SiteIndex, load: Load, polish: Polish, folder: Path):
        self.bytes = 0
        self.short_bytes = 0  # of the content that MIN_LINE_LENGTH drops
        self.is_full = False
        self.digest = 0
        self._site, self._index, self._load, self._polish = site, index, load, polish
        self._room = int(site.max_kb * 1024)
        self._parts = tempfile.SpooledTemporaryFile(IN_MEMORY_BYTES, dir=str(folder))  # noqa: SIM115
        self._choice = Choice(site.cleaning, index, self._load, index.count() > 1)
        for page in index.in_order():
            packed = marshal.dumps(tuple(self._compose(page)))
            self._parts.write(len(packed).to_bytes(_LENGTH_BYTES) + packed)

    def close(self) -> None:
        self._parts.close()

    def pages(self, log: Callable[[str], None]) -> Iterator[tuple[PageOutcome, PageText | None]]:
        """Logs those that seemed to bring text when they were gathered, and have none."""
        self._parts.seek(0)
        for page in self._index.in_order():
            length = int.from_bytes(self._parts.read(_LENGTH_BYTES))
            part = _Part(*marshal.loads(self._parts.read(length)))
            text = PageText(page.section, part.about, part.text) if part.text else None
            outcome = _outcome(page, part)
            if not text and page.is_writable and not page.note:
                log(f"{readable(page.url)}: {outcome.note}")
            yield outcome, text

    def notes(self) -> Iterator[Note]:
        lines = sorted(self._choice.template_lines.items(), key=lambda pair: -pair[1][0])
        return (Note(Topic.TEMPLATE, text, pages, url) for text, (pages, url) in lines)

    def _compose(self, page: GatheredPage) -> _Part:
        if not page.is_writable:
            return _Part()
        if self.is_full:
            return _Part(fates=Fate.NO_ROOM.value)
        parsed = self._load(page)
        if not parsed:
            return _Part()
        chosen = self._choice.of(page, parsed.candidates)
        self._count_short(chosen)
        polished = self._polish([text for _, text in chosen.paragraphs], self._site.cleaning)
        paragraphs, cut = list(polished), None
        if output_size(text := "\n".join(paragraphs)) > self._room - self.bytes:
            paragraphs, cut = fitting(paragraphs, self._room - self.bytes, self._index.shortest)
            text = "\n".join(paragraphs)
        about = _about(page, parsed) if text else ""
        if text:
            self.bytes += output_size(text)
            self.digest = text_key(f"{self.digest} {page.section} {about} {text}")
        self.is_full = cut is not None or self.bytes == self._room
        repeats = " ".join(map(str, chosen.repeats))
        return _Part(text, about, "".join(chosen.fates), repeats, text_key(cut) if cut else None)

    def _count_short(self, chosen: Chosen) -> None:
        for each, text in chosen.paragraphs:
            if (
                len(text) < self._index.shortest
                and each.tag not in HEADINGS
                and not each.link_share
            ):
                self.short_bytes += output_size(text)


def _about(page: GatheredPage, parsed: ParsedPage) -> str:
    fetched_at = time.strftime("%Y-%m-%dT%H:%M:%S+00:00", time.gmtime(page.fetched_at))
    row = {"url": page.url, "title": page.title, "fetched_at": fetched_at}
    return json.dumps(row | parsed.metadata._asdict(), ensure_ascii=False)


def has_failed(page: GatheredPage) -> bool:
    is_failure = page.failure is not None and FetchFailure(page.failure).is_failure
    return is_failure or page.kind in (PageKind.FAILED, PageKind.STAND_IN)


def _outcome(page: GatheredPage, part: _Part) -> PageOutcome:
    kind, note = PageKind(page.kind), page.note
    if part.text:
        kind = PageKind.LIST if kind is PageKind.LIST else PageKind.ARTICLE
    elif not note and page.is_writable:
        kind, note = _why_empty(page, part)
    return PageOutcome(
        url=page.url,
        page=page.page if page.kind != PageKind.FAILED else None,
        parser_version=page.parser_version,
        bytes=output_size(part.text) if part.text else 0,
        failed=has_failed(page),
        note=page_note(page, note),
        repeats=part.repeats,
        cut_at=part.cut_at,
        kind=kind,
        title=page.title,
        fates=part.fates,
        digest=text_key(part.text) if part.text else None,
        asked=page.asked if page.failed_at else None,
        failed_at=page.failed_at,
    )


def _why_empty(page: GatheredPage, part: _Part) -> tuple[PageKind, str]:
    """For a page that seemed to bring text when it was gathered."""
    if part.cut_at or part.fates == Fate.NO_ROOM:
        return PageKind(page.kind), NO_ROOM
    if page.is_list:
        return PageKind.LIST, A_LIST
    commonest = max(_WHY_EMPTY, key=part.fates.count)
    return _WHY_EMPTY[commonest]
