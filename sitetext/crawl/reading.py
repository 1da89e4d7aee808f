"""Turns an answer into a parsed page, parsing each version once under the same rules."""

from collections.abc import Callable
from dataclasses import dataclass

from sitetext.digest import fingerprint
from sitetext.jobs.context import Context
from sitetext.settings.declared import Cleaning
from sitetext.store.pages import Page
from sitetext.store.visit import Answer, Visit
from sitetext.text.page import ParsedPage, cleaner_version


@dataclass(frozen=True)
class Parser:
    parse: Callable[[bytes, str, str], ParsedPage]  # body, Content-Type, URL
    rules: str  # a fingerprint of all else that the result depends on


@dataclass(frozen=True)
class Found:
    """What the walk found at an address. `text` is None when there is no page."""

    answer: Answer
    text: ParsedPage | None = None
    rules: str = ""
    note: str = ""


def page_parser(
    parse: Callable[[bytes, str, str, Cleaning], ParsedPage], rules: Cleaning
) -> Parser:
    """The other cleaning settings apply after the store, so changing them needs no parse."""
    deciding = (rules.encoding, rules.content, rules.remove)
    switches = (rules.main_content_only, rules.remove_site_names)
    return Parser(
        lambda body, content_type, url: parse(body, content_type, url, rules),
        fingerprint(cleaner_version(), deciding, switches),
    )


class _NotParsed(Exception):
    pass


def read(answer: Answer, parser: Parser, visit: Visit, context: Context) -> Found:
    page, store = answer.page, context.store
    if not page:
        return Found(answer)
    if text := store.text(page.id, parser.rules):
        return Found(answer, text, parser.rules)
    try:
        return Found(answer, _parse(page, visit.body(answer), parser, context), parser.rules)
    except _NotParsed as reason:
        for rules in store.rules_used(page):
            note = f"{reason}; its text under earlier settings is used"
            return Found(answer, store.text(page.id, rules), rules, note)
        return Found(answer, ParsedPage("", [], [], "", str(reason)))


def _parse(page: Page, body: bytes | None, parser: Parser, context: Context) -> ParsedPage:
    if body is None:
        raise _NotParsed("its HTML is no longer stored (see STORE_MAX_MB)")
    context.clock.check()
    if killed_at := context.suspects.killed_at(page):
        reason = "skipped, because the process died twice while parsing it"
        if killed_at >= context.attempt:  # news; later runs only log it
            context.log.problem(f"{page.url}: {reason}")
        raise _NotParsed(reason)
    try:
        with context.suspects.parsing(page):
            text = parser.parse(body, page.content_type, page.url)
    except Exception as error:
        context.log.trace(error)
        raise _NotParsed(f"could not be parsed ({type(error).__name__})") from None
    context.store.add_text(page, parser.rules, text)
    context.clock.advance()
    return text
