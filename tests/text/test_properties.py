"""What holds for any page, tried on seeded random ones."""

import random
import re
import unicodedata

import pytest
from cleaning import URL, chosen, cleaned

import textclean
from sitetext.settings.declared import Cleaning

TAGS = ["p", "div", "li", "b", "a href=/x", "span", "h2", "blockquote", "pre", "code", "br"]
ROUGH_TAGS = [*TAGS, "table", "tr", "td", "sup", "noscript", "button", "script", "i hidden", "nav"]
NOISE = [" ", "\n", "\t", "&nbsp;", "\xad", "\u200b", "\x0e", "\x01", "и\u0306", "«", "»", "…", "("]
NOISE += [")", "example.com", "http://example.com/a", "&lt;b&gt;", "&amp;amp;", "ad", ".", "\ufeff"]


def tag_soup(chance, tags, noise):
    parts = []
    for number in range(chance.randint(1, 80)):
        tag = chance.choice(tags)
        parts += chance.choice([f"<{tag}>", f"</{tag.split()[0]}>", ""]), f" слово{number} "
        parts += chance.choices(noise, k=chance.randint(0, 3))
    return "".join(parts)


@pytest.mark.parametrize("seed", range(5))
def test_every_visible_word_comes_out_once_and_in_order(seed):
    chance = random.Random(seed)
    for _ in range(100):
        html = tag_soup(chance, TAGS, [" ", "\n", "&nbsp;"])
        assert " ".join(cleaned(html)).split() == re.findall(r"слово\d+", html), html


@pytest.mark.parametrize("seed", range(5))
def test_lines_are_tidy_and_the_explanation_agrees(seed):
    chance = random.Random(seed)
    rules = {"min_line_length": 12, "stop_words": ("ad",)}
    for _ in range(100):
        html = tag_soup(chance, ROUGH_TAGS, NOISE)
        paragraphs = chosen(html, **rules)
        for line in (line for paragraph in paragraphs for line in paragraph.split("\n")):
            assert line and line == " ".join(line.split()) and line.isprintable(), html
            assert unicodedata.is_normalized("NFC", line) and not set("«»…") & set(line), html
        verdicts = textclean.explain(
            html.encode(), "text/html;charset=utf-8", URL, Cleaning(**rules)
        )
        assert [verdict.text for verdict in verdicts if not verdict.dropped_by] == paragraphs
