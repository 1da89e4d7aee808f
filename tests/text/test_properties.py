"""What holds for any page, tried on seeded random ones."""

import random
import re
import unicodedata

import pytest
from cleaning import URL, chosen, cleaned, parse

import textclean
from sitetext.settings.declared import Cleaning

TAGS = ["p", "div", "li", "b", "a href=/x", "span", "h2", "blockquote", "pre", "code", "br"]
ROUGH_TAGS = [*TAGS, "table", "tr", "td", "sup", "noscript", "button", "script", "i hidden", "nav"]
NOISE = [" ", "\n", "\t", "&nbsp;", "\xad", "\u200b", "\x0e", "\x01", "и\u0306", "«", "»", "…", "("]
NOISE += [")", "example.com", "http://example.com/a", "&lt;b&gt;", "&amp;amp;", "ad", ".", "\ufeff"]


LEAVES = ["<b>A</b>", "<em><code>b</code></em>", '<code class="x"><span class="y">C</span></code>']
LEAVES += ['<span class="a">Dd</span>', '<span class="hidden">e</span>', "<i>1</i>", ":", "…"]
LEAVES += ["<style>.a{display:block}</style>", "<STYLE>.y{display:none}</STYLE>", "<xmp>"]
PIECES = [*NOISE, *LEAVES, *"aЯ1,:-)[]{}'@/=&<>", "\u0301", "www.", "[b]", " и ", "<!--", "</a>"]
PIECES += [f"<{slash}{tag}>" for tag in ROUGH_TAGS for slash in ("", "/")]
PIECES += ["<svg>", "<math>", "<mfrac>", "<a href=#n>", "<span class=sidenote>", "<label>", "<del>"]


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


@pytest.mark.parametrize("seed", range(3))
def test_a_selector_that_matches_nothing_changes_nothing(seed):
    """With a selector, no element is replaced or skipped before it is parsed."""
    chance = random.Random(seed)
    for _ in range(100):
        html = tag_soup(chance, TAGS, LEAVES)
        assert cleaned(html) == cleaned(html, remove=("//video",)), html


@pytest.mark.parametrize("seed", range(40))
def test_a_long_run_of_anything_is_read_or_refused_well_within_the_time_limit(seed):
    """At this length, a step that takes quadratic time runs into the limit."""
    chance = random.Random(seed)
    head, unit, tail = ("".join(chance.choices(PIECES, k=chance.randint(1, 3))) for _ in range(3))
    page = parse(head + unit * (200_000 // len(unit)) + tail, main_content_only=False)
    assert "CPU" not in page.problem, (head, unit, tail)
