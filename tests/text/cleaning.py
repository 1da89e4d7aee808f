"""The cleaner's two stages as one call."""

import textclean
from sitetext.settings.declared import Cleaning

URL = "http://example.com/news/"


def parse(html, content_type="text/html; charset=utf-8", **rules):
    body = html.encode() if isinstance(html, str) else html
    return textclean.parse(body, content_type, URL, Cleaning(**rules))


def chosen(html, content_type="text/html; charset=utf-8", **rules):
    paragraphs = parse(html, content_type, **rules).paragraphs
    return list(textclean.polish(paragraphs, Cleaning(**rules)))


def cleaned(html, **rules):
    """With no choice of content and no shortest length."""
    return chosen(html, **{"main_content_only": False, "min_line_length": 0} | rules)
