"""Turns a stored response into a parsed page, parsing each version once under the same rules."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from sitetext.base.digest import fingerprint
from sitetext.jobs.log import Log
from sitetext.settings.declared import Cleaning
from sitetext.store.crash_guard import CrashGuard, KillsProcess
from sitetext.store.journal import FetchJournal, FetchResult
from sitetext.store.responses import StoredResponse
from sitetext.store.texts import load_text, parser_versions, save_text
from sitetext.text.page import ParsedPage, cleaner_version


class Parser(NamedTuple):
    """Reads a body, given with its Content-Type and its URL."""

    parse: Callable[[bytes, str, str], ParsedPage]
    version: str  # a digest of all else that the result depends on


def page_parser(
    parse: Callable[[bytes, str, str, Cleaning], ParsedPage], rules: Cleaning
) -> Parser:
    """The settings that apply after the store are left out of its version: they need no parse."""
    later = {
        "min_line_length",
        "stop_words",
        "stop_paragraphs",
        "languages",
        "ascii_punctuation",
        "drop_repeats",
    }
    deciding = {name: value for name, value in vars(rules).items() if name not in later}
    return Parser(
        lambda body, content_type, url: parse(body, content_type, url, rules),
        fingerprint(cleaner_version(), deciding),
    )


class CrawledPage(NamedTuple):
    """What an address gave. `text` is None when there is no page."""

    result: FetchResult
    text: ParsedPage | None = None
    parser_version: str = ""
    note: str = ""
    stand_in: str = ""  # what it is, if it only stands in for the page


class _NotParsed(Exception):
    pass


@dataclass(frozen=True)
class Parsing:
    """Parses within one attempt at the text job, so that no page can end it."""

    crash_guard: CrashGuard
    log: Log
    attempt: float

    def read(self, result: FetchResult, parser: Parser, journal: FetchJournal) -> CrawledPage:
        page, store = result.page, journal.store
        if not page:
            return CrawledPage(result)
        if text := load_text(store, page.id, parser.version):
            return CrawledPage(result, text, parser.version)
        try:
            journal.clock.check()
            text = self._parse(page, journal.body(result), parser)
        except _NotParsed as reason:
            for version in parser_versions(store, page.id):
                note = f"{reason}; its text under earlier settings is used"
                return CrawledPage(result, load_text(store, page.id, version), version, note)
            return CrawledPage(result, ParsedPage(problem=str(reason)))
        store.note_growth(save_text(store, page.id, parser.version, text))
        journal.clock.advance()
        return CrawledPage(result, text, parser.version)

    def _parse(self, page: StoredResponse, body: bytes | None, parser: Parser) -> ParsedPage:
        if body is None:
            raise _NotParsed("its HTML is no longer stored (see STORE_MAX_MB)")
        try:
            with self.crash_guard.parsing(page):
                return parser.parse(body, page.content_type, page.url)
        except KillsProcess as skip:
            if skip.at >= self.attempt:  # news; later runs only log it
                self.log.problem(f"{page.url}: {skip}")
            raise _NotParsed(str(skip)) from None
        except Exception as error:
            self.log.trace(error)
            raise _NotParsed(f"could not be parsed ({type(error).__name__})") from None
