"""Turns an answer into a parsed page, parsing each version once under the same rules."""

from collections.abc import Callable
from dataclasses import dataclass

from sitetext.base.digest import fingerprint
from sitetext.jobs.context import Context
from sitetext.settings.declared import Cleaning
from sitetext.store.crash_guard import KillsProcess
from sitetext.store.db import StoredResponse
from sitetext.store.journal import FetchJournal, FetchResult
from sitetext.text.page import ParsedPage, cleaner_version


@dataclass(frozen=True)
class Parser:
    parse: Callable[[bytes, str, str], ParsedPage]  # body, Content-Type, URL
    parser_version: str  # a fingerprint of all else that the result depends on


@dataclass(frozen=True)
class CrawledPage:
    """What the walk found at an address. `text` is None when there is no page."""

    answer: FetchResult
    text: ParsedPage | None = None
    parser_version: str = ""
    note: str = ""


def page_parser(
    parse: Callable[[bytes, str, str, Cleaning], ParsedPage], parser_version: Cleaning
) -> Parser:
    """The other cleaning settings apply after the store, so changing them needs no parse."""
    deciding = (parser_version.encoding, parser_version.content, parser_version.remove)
    switches = (parser_version.main_content_only, parser_version.remove_site_names)
    return Parser(
        lambda body, content_type, url: parse(body, content_type, url, parser_version),
        fingerprint(cleaner_version(), deciding, switches),
    )


class _NotParsed(Exception):
    pass


def read(
    answer: FetchResult, parser: Parser, journal: FetchJournal, context: Context
) -> CrawledPage:
    page, store = answer.page, context.store
    if not page:
        return CrawledPage(answer)
    if text := store.text(page.id, parser.parser_version):
        return CrawledPage(answer, text, parser.parser_version)
    try:
        return CrawledPage(
            answer, _parse(page, journal.body(answer), parser, context), parser.parser_version
        )
    except _NotParsed as reason:
        for parser_version in store.rules_used(page):
            note = f"{reason}; its text under earlier settings is used"
            return CrawledPage(answer, store.text(page.id, parser_version), parser_version, note)
        return CrawledPage(answer, ParsedPage("", [], [], "", str(reason)))


def _parse(
    page: StoredResponse, body: bytes | None, parser: Parser, context: Context
) -> ParsedPage:
    if body is None:
        raise _NotParsed("its HTML is no longer stored (see STORE_MAX_MB)")
    context.clock.check()
    try:
        with context.crash_guard.parsing(page):
            text = parser.parse(body, page.content_type, page.url)
    except KillsProcess as skip:
        if skip.at >= context.attempt:  # news; later runs only log it
            context.log.problem(f"{page.url}: {skip}")
        raise _NotParsed(str(skip)) from None
    except Exception as error:
        context.log.trace(error)
        raise _NotParsed(f"could not be parsed ({type(error).__name__})") from None
    context.store.add_text(page, parser.parser_version, text)
    context.clock.advance()
    return text
