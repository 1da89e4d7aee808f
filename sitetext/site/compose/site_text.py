"""One site's part of the output: no repeats, and no more than max_kb."""

import json
import re
import shutil
import tempfile
import time
from collections.abc import Iterable, Iterator
from typing import IO

from sitetext.base.database import scratch_database
from sitetext.base.digest import text_key
from sitetext.base.urls import readable
from sitetext.base.wording import kilobytes
from sitetext.fetch.messages import FetchFailure
from sitetext.settings.declared import Settings, Site
from sitetext.site.gather.parsing import CrawledPage
from sitetext.store.journal import FetchResult
from sitetext.store.sites import PageOutcome

LINE_END = "\r\n"
IN_MEMORY_BYTES = 65536
KEYS_IN_A_QUERY = 500

_SCHEMA = """
CREATE TABLE written (key INTEGER PRIMARY KEY);
CREATE TABLE outcomes (url, page, rules, bytes, failed, note, repeats, cut_at)
"""
_SENTENCE_END = re.compile(r"""[.!?…։؟।]["'»”’)\]]{0,3}(?=\s+(?:[-—–] )?["'«„“(\[¿¡]?(\w))""")
_ABBREVIATION = re.compile(r"(?:^|[\s.(])(\w{1,4})$")


def whole_sentences(paragraph: str, room: int) -> str:
    """The most sentences from the start of `paragraph` that fit into `room` bytes of output."""
    fitting = paragraph.replace("\n", LINE_END).encode()[: max(room - len(LINE_END), 0)]
    longest = len(fitting.decode("utf-8", "ignore").replace(LINE_END, "\n").rstrip("\r"))
    ends = [
        found.end()
        for found in _SENTENCE_END.finditer(paragraph, 0, longest + 10)
        if found.end() <= longest and _ends_sentence(paragraph, found)
    ]
    return paragraph[: ends[-1]] if ends else ""


def _ends_sentence(paragraph: str, mark: re.Match[str]) -> bool:
    """In doubt, no: stopping a sentence early costs less than "by Prof." or "на ул."."""
    if mark[1].islower() or mark[1].isdigit():
        return False
    word = _ABBREVIATION.search(paragraph[max(mark.start() - 6, 0) : mark.start()])
    return mark[0] != "." or not word or (len(word[1]) > 3 and not word[1].istitle())


class SiteText:
    """Waits in a temporary file, as it may yet be rejected, or have earlier sites to wait for."""

    def __init__(self, site: Site, settings: Settings) -> None:
        self.site = site
        self.bytes = self.pages = self.failed_pages = 0
        self.stopped_by = ""  # the setting that ended the site's crawl early
        self.first_stale: FetchResult | None = None
        self.first_problem = ""
        self._cut_at: int | None = None
        self._db = scratch_database(_SCHEMA)
        self._text = _spool(settings)
        self._json_lines = _spool(settings) if settings.jsonl_file else None

    @property
    def fullness(self) -> float:
        return self.bytes / (self.site.max_kb * 1024)

    def close(self) -> None:
        self._db.close()
        self._text.close()
        if self._json_lines:
            self._json_lines.close()

    def add(self, found: CrawledPage, paragraphs: Iterable[str]) -> PageOutcome:
        answer, problem = found.answer, found.text.problem if found.text else ""
        self.pages += answer.failure != FetchFailure.BANNED
        new, repeats = self._without_repeats([] if problem else list(paragraphs))
        size = self._write(found, self._fitting(new))
        self.first_problem = self.first_problem or problem
        if answer.failure and answer.page and not self.first_stale:
            self.first_stale = answer
        if self.pages >= self.site.fetching.max_pages:
            self.stopped_by = self.stopped_by or "MAX_PAGES"
        outcome = _outcome(found, size, repeats, self._cut_at)
        self.failed_pages += outcome.failed
        self._db.execute("INSERT INTO outcomes VALUES (?, ?, ?, ?, ?, ?, ?, ?)", outcome)
        return outcome

    def outcomes(self) -> Iterator[tuple[object, ...]]:
        return self._db.execute("SELECT * FROM outcomes ORDER BY rowid")

    def copy_to(self, text: IO[bytes], json_lines: IO[bytes] | None) -> None:
        for spool, target in ((self._text, text), (self._json_lines, json_lines)):
            if spool and target:
                spool.seek(0)
                shutil.copyfileobj(spool, target)
        if self.bytes:
            text.write(LINE_END.encode())

    def _without_repeats(self, paragraphs: list[str]) -> tuple[list[str], set[int]]:
        """A page may repeat itself, as a song does; only other pages may not repeat it."""
        if not self.site.cleaning.drop_repeats:
            return paragraphs, set()
        keys, repeats = [text_key(paragraph) for paragraph in paragraphs], set[int]()
        for start in range(0, len(keys), KEYS_IN_A_QUERY):
            batch = keys[start : start + KEYS_IN_A_QUERY]
            query = f"SELECT key FROM written WHERE key IN ({','.join('?' * len(batch))})"
            repeats.update(key for (key,) in self._db.execute(query, batch))
        self._db.executemany("INSERT OR IGNORE INTO written VALUES (?)", zip(keys))
        new = [text for text, key in zip(paragraphs, keys, strict=True) if key not in repeats]
        return new, repeats

    def _fitting(self, paragraphs: Iterable[str]) -> list[str]:
        room, kept = int(self.site.max_kb * 1024) - self.bytes, []
        for paragraph in paragraphs:
            size = len(paragraph.encode()) + paragraph.count("\n") + len(LINE_END)
            if size > room:
                beginning = whole_sentences(paragraph, room)
                if len(beginning) >= max(self.site.cleaning.min_line_length, 1):
                    kept.append(beginning)
                self.stopped_by, self._cut_at = "max_kb", text_key(paragraph)
                break
            kept.append(paragraph)
            room -= size
        if room == 0:
            self.stopped_by = "max_kb"
        return kept

    def _write(self, found: CrawledPage, paragraphs: list[str]) -> int:
        if not paragraphs:
            return 0
        text = "\n".join(paragraphs)
        size = self._text.write((text + "\n").replace("\n", LINE_END).encode())
        self.bytes += size
        if self._json_lines and found.text and found.answer.page:
            fetched_at = time.gmtime(found.answer.page.fetched_at)
            row = {
                "url": found.answer.url,
                "title": found.text.title,
                "fetched_at": time.strftime("%Y-%m-%dT%H:%M:%S+00:00", fetched_at),
                "text": text,
            }
            self._json_lines.write(json.dumps(row, ensure_ascii=False).encode() + b"\n")
        return size


def _spool(settings: Settings) -> IO[bytes]:
    return tempfile.SpooledTemporaryFile(IN_MEMORY_BYTES, dir=str(settings.data_folder))


def _outcome(found: CrawledPage, size: int, repeats: set[int], cut_at: int | None) -> PageOutcome:
    answer, problem = found.answer, found.text.problem if found.text else ""
    stale = "the last good copy is used" if answer.failure and answer.page else ""
    note = "; ".join(filter(None, (answer.reason, stale, problem, found.note)))
    failed = bool(problem or (answer.failure and answer.failure.is_failure))
    page = answer.page.id if answer.page and not problem else None
    keys = " ".join(map(str, repeats))
    return PageOutcome(answer.url, page, found.parser_version, size, failed, note, keys, cut_at)


def page_line(outcome: PageOutcome) -> str:
    size = kilobytes(outcome.bytes) if outcome.page else ""
    return f"{readable(outcome.url)}: {'; '.join(filter(None, (size, outcome.note)))}"
