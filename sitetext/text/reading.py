"""A response's body as blocks and links, or the reason why its text must not be written."""

from codecs import BOM_UTF8
from typing import NamedTuple

from sitetext.base.urls import LinkResolver
from sitetext.settings.declared import Cleaning
from sitetext.text.content.reasons import shown_blocks
from sitetext.text.html.blocks import SELECTED, Layout
from sitetext.text.html.decode import decode, is_binary, is_garbled
from sitetext.text.html.layout import Selectors, read_html, read_plain_text
from sitetext.text.html.links import RawLinks


class ReadPage(NamedTuple):
    """A page that has been cut into blocks, before any of them is judged."""

    layout: Layout
    links: RawLinks
    resolve: LinkResolver
    source: str = ""  # kept only where its elements are to be located
    visible_text: str = ""
    problem: str = ""
    setting: str = ""  # the site key that bears on the problem


def read_page(
    body: bytes, content_type: str, url: str, rules: Cleaning, locate: bool = False
) -> ReadPage:
    """Raises PageRefused for a page past a limit."""
    encoding, source = decode(body, content_type, url, rules.encoding)
    if is_binary(source):
        return _unread(url, "it is binary data, or text that needs ENCODING set")
    if content_type.strip().lower().startswith("text/plain"):
        layout, links = read_plain_text(source), RawLinks()
    else:
        selectors = Selectors(rules.content, rules.keep, rules.remove)
        is_intact = encoding == "utf-8" and "\ufffd" not in source and body[:3] != BOM_UTF8
        try:
            layout, links = read_html(source, selectors, locate, body if is_intact else b"")
        except ValueError as error:
            if not any(selectors):
                raise
            return _unread(url, f"a `content`, `keep` or `remove` selector is {error}")
    source = source if locate else ""
    text = "\n".join([block.text for block in shown_blocks(layout)])
    page = ReadPage(layout, links, LinkResolver(url, links.base, encoding), source, text)
    if is_garbled(text, encoding):
        problem = f"read as {encoding}, its letters come out wrong: set ENCODING"
        return page._replace(problem=problem, setting="encoding")
    if rules.content and not any(box.state & SELECTED for box in layout.boxes):
        problem = f"the `content` selector {', '.join(rules.content)!r} matched nothing"
        return page._replace(problem=problem, setting="content")
    return page


def _unread(url: str, problem: str) -> ReadPage:
    return ReadPage(Layout(), RawLinks(), LinkResolver(url), problem=problem)
