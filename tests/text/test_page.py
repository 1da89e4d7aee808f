"""What is said about a whole page: its charset, its metadata, its selectors and its version."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from cleaning import URL, chosen, parse

import textclean
from sitetext.settings.declared import Cleaning

PROJECT = Path(textclean.__file__).parent
TEXTS = {
    "ru": "Паромщик ждёт у берега. Утром он перевозит школьников, а вечером чинит свои сети.",
    "de": "Die Fähre wartet am Ufer. Früh bringt sie die Schüler über den großen Fluss.",
    "ro": "Podarul aşteaptă la mal. Dimineaţa îi trece pe şcolari, iar seara îşi coase plasele.",
    "pl": "Przewoźnik czeka na łodzi. Rano wiezie uczniów, a później długo łata zieloną sieć.",
    "el": "Ο βαρκάρης περιμένει στην όχθη. Το πρωί περνά τους μαθητές απέναντι.",
    "fr": "Le passeur, déjà âgé, s'arrête là où l'été a créé un îlot : « À bientôt ! »",
}
CHARSETS = {
    "ru": ("cp1251", "koi8-r", "cp866"),
    "de": ("cp1252",),
    "ro": ("cp1250", "iso-8859-2"),
    "pl": ("cp1250", "iso-8859-2"),
    "el": ("cp1253",),
    "fr": ("cp1252",),
}
RIGHT = [(code, name) for code, names in CHARSETS.items() for name in (*names, "utf-8")]
WRONG = [
    *[(code, name, "utf-8") for code, name in RIGHT if name != "utf-8"],
    *[(code, "utf-8", name) for code, name in RIGHT if name != "utf-8"],
    *[("ru", real, said) for real in CHARSETS["ru"] for said in CHARSETS["ru"] if real != said],
    *[(code, CHARSETS[code][0], "latin1") for code in ("ru", "ro", "pl", "el")],
    ("de", "cp1252", "cp1251"),
]


@pytest.mark.parametrize("code, charset", RIGHT)
def test_a_page_in_its_declared_charset_is_written(code, charset):
    page = parse(TEXTS[code].encode(charset), f"text/html; charset={charset}")
    assert page.paragraphs == [TEXTS[code]]


@pytest.mark.parametrize("code, real, declared", WRONG)
def test_a_page_in_another_charset_is_refused(code, real, declared):
    page = parse(TEXTS[code].encode(real), f"text/html; charset={declared}")
    assert "ENCODING" in page.problem and not page.paragraphs


def test_a_page_that_its_own_site_has_garbled_is_refused_but_one_cut_letter_is_not():
    assert parse(TEXTS["ru"].encode().decode("cp1251", "ignore")).problem
    assert not parse(f"<p>{TEXTS['ru']}".encode() + "<p>Паром".encode()[:-1] + b"...").problem


def linked(value):
    return f"<script type=application/ld+json>{json.dumps(value)}</script>"


GRAPH = [
    {"@type": "WebSite", "name": "River News"},
    {"@type": "Person", "@id": "#ana", "name": "Ana Pop"},
    {"@type": ["BlogPosting"], "author": [{"@id": "#ana"}, "Ion"], "datePublished": "2029-11-05"},
]
COMMENT = "<div itemprop=comment><b itemprop=author>Bob</b></div>"


@pytest.mark.parametrize(
    "html, facts",
    [
        ("<p>By Ana Pop, 5 November 2029", {}),
        ("<html lang=ro-MD>", {"language": "ro"}),
        ("<meta property=og:locale content=ru_RU>", {"language": "ru"}),
        (
            linked({"@graph": GRAPH}),
            {"published": "2029-11-05", "author": "Ana Pop, Ion", "site": "River News"},
        ),
        (linked({"@type": "Article", "author": 5, "datePublished": [{}]}) + linked(None), {}),
        ("<meta name=date content='Mon, 5 Nov 2029 23:00'>", {"published": "2029-11-05"}),
        ("<meta name=date content=05.11.2029>", {"published": "2029-11-05"}),
        ("<meta name=date content=05/11/2029><meta name=pubdate content=2029-13-01>", {}),
        ("<meta property=article:author content=https://example.com/ana>", {}),
        (f"{COMMENT}<p itemprop=author>By <b itemprop=name>Ana</b></p>", {"author": "Ana"}),
        (
            "<time datetime=2029-11-05></time><aside><time datetime=2030-01-01>",
            {"published": "2029-11-05"},
        ),
        ("<time datetime=2029-11-05></time><time datetime=2030-01-01></time>", {}),
    ],
    ids=range(12),
)
def test_metadata_is_what_the_page_declares(html, facts):
    assert {key: value for key, value in parse(html).metadata._asdict().items() if value} == facts


SITE = "<meta property=og:site_name content='River News'>"


@pytest.mark.parametrize(
    "html, title",
    [
        (f"<title>Ice - at last - River News</title>{SITE}", "Ice - at last"),
        (f"<title>River News: Ice</title>{SITE}", "Ice"),
        (f"<title>River News</title>{SITE}<h1>Ice</h1>", "Ice"),
        ("<title>Ice — River News</title><h1>Ice</h1>", "Ice"),
        ("<title>Ice closes the ferry | River News</title>", "Ice closes the ferry"),
        ("<title>Ice - at last</title>", "Ice - at last"),
        ("<title>Ice: at last</title><h1>Ice</h1>", "Ice: at last"),
        ("<title>Ice closes the ferry - News</title><h1>News</h1>", "Ice closes the ferry - News"),
    ],
    ids=range(8),
)
def test_the_title_is_the_headline(html, title):
    assert parse(html).title == title


STORY = [
    f"On day {n} of the thaw the ferryman tarred his boat, and then he mended the rope."
    for n in range(9)
]
ASIDE = "All rights reserved by the ferry company and its heirs."
PAGE = (
    f"<body class=post-17><article>{''.join(f'<p>{text}</p>' for text in STORY)}</article>"
    f"<div class='x:y 1a'><a href=/><div>Home page of the ferry company, with its news</div></a>"
    f"<p hidden>A hidden paragraph, long enough to be written.</p></div>"
    f"<footer><o:p><table><tr><td>A row in a table of fares,<td>in its two cells</table></o:p>"
    f"<p>{ASIDE}</p></footer></body></html><nav>What follows the end of the page is read too.</nav>"
)


def explain(html, **rules):
    return textclean.explain(html.encode(), "text/html; charset=utf-8", URL, Cleaning(**rules))


def test_the_selector_beside_a_paragraph_changes_that_paragraph_alone():
    decisions = explain(PAGE)
    assert [each.text for each in decisions if not each.dropped_by] == STORY
    assert len(decisions) == len(STORY) + 5
    for each in decisions:
        if each.dropped_by:
            assert each.setting == "keep" and "`keep`" in each.dropped_by
            assert set(chosen(PAGE, keep=(each.where,))) == {*STORY, each.text}
        else:
            assert set(STORY) - set(chosen(PAGE, remove=(each.where,))) == {each.text}


def test_keep_adds_to_content_and_yields_to_remove():
    rules = {"content": ("article > p:first-child",), "keep": ("footer",), "remove": ("table",)}
    page = parse(PAGE, **rules)
    assert [(each.text, each.pinned) for each in page.candidates] == [(STORY[0], 0), (ASIDE, 1)]


def test_each_decision_names_its_setting():
    html = f"<p>{TEXTS['ru']}<p>{TEXTS['de']}<p>{TEXTS['ru']} Реклама<pre>x = f(1)</pre>"
    rules = {"languages": ("ru",), "stop_paragraphs": ("реклам*",), "keep_code": False}
    decisions = explain(html, main_content_only=False, **rules)
    assert [each.setting for each in decisions] == ["", "languages", "stop_paragraphs", "keep_code"]
    assert chosen(html, main_content_only=False, **rules) == [TEXTS["ru"]]


def python(code, folder=PROJECT):
    return subprocess.check_output([sys.executable, "-B", "-c", code], cwd=folder, text=True)


def test_a_moved_a_new_or_an_edited_file_changes_the_cleaners_version(tmp_path):
    shutil.copytree(PROJECT / "sitetext", tmp_path / "sitetext")
    shutil.copy(PROJECT / "textclean.py", tmp_path)
    text = tmp_path / "sitetext/text"
    changes = [
        lambda: (text / "more").mkdir() or (text / "more/rule.py").write_text(""),
        lambda: (text / "more/rule.py").rename(text / "scrub/rule.py"),
        lambda: (text / "scrub/rule.py").write_text("RULE = 1"),
        lambda: (text / "scrub/table.txt").write_text("a table"),
        lambda: (tmp_path / "sitetext/base/markup.py").write_text(""),
        lambda: (tmp_path / "textclean.py").write_text(""),
    ]
    code = "from sitetext.text.page import cleaner_version; print(cleaner_version())"
    versions = {python(code, tmp_path)}
    assert versions == {python(code)}
    for change in changes:
        change()
        versions.add(python(code, tmp_path))
    assert len(versions) == len(changes) + 1


def test_importing_the_cleaner_loads_no_parser():
    loaded = python("import sys, textclean; print(*sys.modules)").split()
    assert not {"lxml", "w3lib", "tldextract", "pycld2", "sitetext.text.content"} & set(loaded)


def test_a_paragraph_knows_the_headline_of_another_page_but_not_a_posts_own_anchor():
    html = "".join(f"<h2><a href='{href}'>Ferry</a></h2><p>It sails." for href in ("a", "?p=2#p2"))
    found = parse(html, main_content_only=False).candidates
    assert [each.source for each in found if each.tag == "p"] == [URL + "a", ""]


def test_a_comments_author_and_date_are_not_the_pages():
    html = """<p>It sails.<div itemscope itemtype=https://schema.org/Comment>
        <span itemprop=author>Ion</span><time itemprop=datePublished datetime=2026-05-03></time>"""
    assert not any(parse(html).metadata)


def test_linked_data_may_have_a_comma_after_its_last_item():
    html = '<script type=application/ld+json>{"@type": "Article", "author": "Ion",\n}</script>'
    assert parse(html).metadata.author == "Ion"
