"""The rules of docs/text.md."""

import re
from pathlib import Path

import pytest
from cleaning import URL, chosen, cleaned, parse

import textclean
from sitetext.settings.declared import Cleaning

MANUAL = (Path(textclean.__file__).parent / "docs/text.md").read_text("utf-8")


def test_the_manuals_examples_are_written_as_it_says():
    examples = re.findall(r"\| `([^`]+)` \| `([^`]+)` \|$", MANUAL, re.MULTILINE)
    assert len(examples) > 20
    assert [(html, "⏎".join(cleaned(html)).replace("\n", "⏎")) for html, _ in examples] == examples


@pytest.mark.parametrize(
    "html, paragraphs",
    [
        ("<p>One\n  two</p><div>three<p>four</p>five</div>", ["One two", "three", "four", "five"]),
        ("<p>ferry<b>man</b> <i>waits</i><a href=/>!</a>", ["ferryman waits!"]),
        ("<p>One<br>two<br><br>three", ["One\ntwo\nthree"]),
        ("<pre>a  = 1\n\nb = 2</pre>", ["a = 1\nb = 2"]),
        ("<table><tr><th>Day<td>Monday<tr><td>Fare<td>5</table>", ["Day Monday", "Fare 5"]),
        ("<table><tr><td><p>One<p>two<td>three</table>", ["One", "two", "three"]),
        ("<p>One<script>x</script><style>y</style><!-- z --> two", ["One two"]),
        ("<p>One <span hidden>x</span><b style='display: none'>y</b>two", ["One two"]),
        ("<p>One. <button>X</button><select><option>y</select>Two", ["One. Two"]),
        ("<div class='hidden md:block'>One</div><div class='tab-pane' hidden>two", ["One", "two"]),
        ("<p>Fog<sup><a href=#n>[1]</a></sup> on 5 m<sup>2</sup>", ["Fog on 5 m²"]),
        ("<p>One</p></body></html><p>two", ["One", "two"]),
        ("<div>" * 5000 + "deep", ["deep"]),
        ("<p>«Да»&nbsp;— “yes”… it’s", ['"Да" - "yes"... it\'s']),
        ("<p>па&shy;ро\u200bм\x07 и\u0306 a\u200cb", ["паром й a\u200cb"]),
        ("<p>Şi ţară, și țară, ёж", ["Şi ţară, și țară, ёж"]),
        ("<p>&lt;b&gt;Fog&lt;/b&gt; &amp;amp; [i]rain[/i]", ["Fog & rain"]),
        ("<p>Type <code>&lt;b&gt;&amp;amp;</code>", ["Type <b>&amp;"]),
        ("<p>If a&lt;b and c&gt;d, cd &lt;dir&gt;", ["If a<b and c>d, cd <dir>"]),
    ],
    ids=lambda value: str(value)[:30],
)
def test_markup(html, paragraphs):
    assert cleaned(html) == paragraphs


@pytest.mark.parametrize(
    "text, left",
    [
        ("See https://example.com/a?b=1 for more.", "See for more."),
        ("The ferry (www.example.org) is late.", "The ferry is late."),
        ("Write to us at any hour: boat@example.com.", "Write to us at any hour."),
        ("Сайт пример.рф закрыт.", "Сайт закрыт."),
        ("Scrie exemplu.ro azi.", "Scrie azi."),
        ("Run setup.py and read README.md or index.html.", None),
        ("It was the end.It was late, т.е. поздно, e.g. 3.14.", None),
        ("They chose ASP.NET and Node.js.", None),
    ],
)
def test_site_names(text, left):
    assert cleaned(text) == [left or text]
    assert cleaned(text, remove_site_names=False) == [text]


def test_stop_words_go_whole_in_any_case():
    words = ("реклама", "read more", "ad")
    text = "РЕКЛАМА Add the рекламация (ad), then Read  More."
    assert cleaned(text, stop_words=words) == ["Add the рекламация, then."]


def test_length_is_judged_after_removals_and_by_the_whole_paragraph():
    html = "<p>12345<br>67890<p>123456789<p>12345 http://example.com"
    assert cleaned(html, min_line_length=10) == ["12345\n67890"]


def test_selectors_overrule_the_choice():
    html = "<nav id=n>Menu <i>new</i></nav><p>Text"
    for content, remove in (("#n", "i"), ("//nav", "(//i)[1]")):
        assert chosen(html, min_line_length=0, content=(content,), remove=(remove,)) == ["Menu"]
    assert "matched nothing" in parse(html, content=("article",)).problem


def test_encodings():
    body = "<p>Паром отходит в полдень".encode("cp1251")
    text = ["Паром отходит в полдень"]
    assert parse(body, "text/html; charset=windows-1251").paragraphs == text
    assert parse(b"<meta charset=cp1251>" + body, "text/html").paragraphs == text
    assert parse(body, encoding="cp1251").paragraphs == text
    wrong = parse(body)
    assert "ENCODING" in wrong.problem and not wrong.paragraphs


def test_links():
    html = (
        "<base href=/b/><meta http-equiv=refresh content='0; url=r'><a href='a#top'>A</a>"
        "<a href=a>A</a><iframe src=i></iframe><area href=/m><a href='mailto:a@example.com'>"
    )
    paths = ("b/r", "b/a", "b/i", "m")
    assert parse(html).links == [f"http://example.com/{path}" for path in paths]
    assert parse(f"<meta name=robots content=NOFOLLOW>{html}").relations.nofollow


def test_each_dropped_block_names_its_cause():
    html = b"<p id=a>Long enough<p>Short<p>Fog example.com<p>Fog and rain<p class=x>Cut<p hidden>No"
    rules = Cleaning(
        main_content_only=False, min_line_length=8, stop_words=("rain",), remove=(".x",)
    )
    kept, *dropped = textclean.explain(html, "text/html", URL, rules)
    assert (kept.text, kept.where, kept.dropped_by) == ("Long enough", "p#a", "")
    causes = ("MIN_LINE_LENGTH", "REMOVE_SITE_NAMES", "STOP_WORDS", "`remove`", "hidden")
    for verdict, cause in zip(dropped, causes, strict=True):
        assert cause in verdict.dropped_by
