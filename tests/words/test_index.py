"""Counts, unknown words, examples and dictionaries."""

import random
import re
from collections import Counter

import pytest

from sitetext.words.language.rules import LANGUAGES
from sitetext.words.language.segment import sentence_spans
from support import PROJECT


def test_words_are_counted_once_and_before_stop_words(glossary):
    glossary.write(a=["Şi casă, ȘI masă.", "O fată."], b=["O fată.", "Și 5 copii."])
    assert glossary.run(STOP_WORDS=["casă"]).code == 0
    assert glossary.counts == {"și": 3, "casă": 1, "masă": 1, "o": 1, "fată": 1, "copii": 1}
    assert glossary.rows("frequency.csv", "plain", "pages", "known")[0] == ("si", "2", "1")
    assert glossary.rows("diacritics.csv", "words", "share", "cedilla_share") == [
        ("8", "0.75", "0.3333")
    ]
    assert "words: nothing new" in glossary.run(STOP_WORDS=["casă"]).stdout


def test_counts_follow_any_edits(glossary):
    chance = random.Random(1)
    words = ["casă", "masă", "fată", "copil", "vine", "mare"]
    stock = [" ".join(chance.choices(words, k=5)) for _ in range(8)]
    pages = {}
    for _ in range(5):
        pages |= {name: chance.sample(stock, 3) for name in chance.sample("abcd", 2)}
        glossary.write(**pages).run()
        distinct = {text for texts in pages.values() for text in texts}
        assert glossary.counts == Counter(" ".join(distinct).split())


def test_a_kill_counts_no_page_twice(glossary):
    glossary.write(
        **{f"p{n}": [f"{n} {k} " + "casă mare " * 100 for k in range(10)] for n in range(40)}
    )
    code = """
import os
from sitetext.words.db import counts
save_pages = counts.save_pages
def save_or_die(db, pages):
    words = save_pages(db, pages)
    if 35 in pages and "DIE" in os.environ:
        os.kill(os.getpid(), 9)
    return words
counts.save_pages = save_or_die
"""
    glossary.account.variables = {"DIE": "1"}
    assert glossary.run(code=code).code == -9
    glossary.account.variables = {}
    assert re.search(r"words: 1\d pages indexed", glossary.run(code=code).stdout)
    assert glossary.counts == {"casă": 40_000, "mare": 40_000}


def test_the_index_outlasts_the_store(glossary):
    glossary.write(a=["O casă."]).run(KEEP_PAGES_DAYS=0)
    assert glossary.account.query("SELECT count(*) FROM pages") == [(0,)]
    glossary.site.routes.clear()
    glossary.write(b=["O masă."]).run(KEEP_PAGES_DAYS=0)
    assert glossary.counts == {"o": 2, "casă": 1, "masă": 1}


def test_only_new_words_are_unknown(glossary):
    text = "Cînd vine Popescu gândindu-se, sînt si neplecat cu o blogosferă la blogosferă și vlog."
    glossary.write(a=[text]).run()
    rows = glossary.rows("unknown.csv", "word", "count", "example")
    assert rows == [("blogosferă", "2", text), ("vlog", "1", text)]


def test_examples_are_whole_sentences_from_different_pages(glossary):
    many = [f"„Un copil” vine cu Dl. Pop la masa {n} — mare." for n in range(5)]
    glossary.write(
        a=[" ".join(many)],
        b=["Copii mari și mici", "Sunt copii în casa mare și un copil este la masă."],
    )
    glossary.run({"lookup": "copil"})
    rows = glossary.rows("examples.csv", "lexeme", "sentence")
    assert [lexeme for lexeme, _ in rows] == ["copil"] * 3
    assert {text for _, text in rows} - set(many) == {
        "Sunt copii în casa mare și un copil este la masă."
    }
    [query] = re.findall(r"```sql\n(.*?)```", (PROJECT / "docs/words.md").read_text("utf-8"), re.S)
    assert glossary.query(query) == [
        ("copii", "Sunt copii în casa mare și un copil este la masă.", f"{glossary.site.url}/b")
    ]


@pytest.mark.parametrize(
    "language, sentences",
    [
        ("ro", ["Dl. Pop vine la nr. 5.", "I. L. Caragiale nu vine."]),
        ("ru", ["Он ушёл, т. е. уехал на ул. Мира.", "А. С. Пушкин остался."]),
    ],
)
def test_abbreviations_end_no_sentence(language, sentences):
    text = " ".join(sentences)
    assert [text[a:b] for a, b in sentence_spans(text, LANGUAGES[language])] == sentences


def test_a_hunspell_dictionary_gives_stems(glossary):
    (glossary.account.folder / "ru.aff").write_text("SET UTF-8\nSFX A Y 1\nSFX A 0 ы .\n", "utf-8")
    (glossary.account.folder / "ru.dic").write_text("5\nпо\nреке\nпаром/A\nидут\nещё\n", "utf-8")
    glossary.write(a=["Паромы еще идут по реке вразвалочку."])
    assert glossary.run({"language": "ru", "dictionary": "ru.dic"}).code == 0
    assert glossary.rows("unknown.csv", "word") == [("вразвалочку",)]
    assert ("паром",) in glossary.rows("examples.csv", "lexeme")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1251"])
def test_a_word_list_as_windows_saves_it(glossary, encoding):
    (glossary.account.folder / "words.txt").write_bytes("Паромы\tпаром \r\n\r\n".encode(encoding))
    assert glossary.write(a=["паромы идут"]).run({"language": "ru"}).code == 0
    assert glossary.rows("unknown.csv", "word") == [("идти",)]


def test_another_language_gets_counts_and_no_formula(glossary):
    glossary.write(a=["- Ο καφές είναι έτοιμος."]).run({"language": "el", "dictionary": None})
    assert ("καφές", "καφες") in glossary.rows("frequency.csv", "word", "plain")
    assert set(glossary.rows("unknown.csv", "example")) == {("'- Ο καφές είναι έτοιμος.",)}


def test_a_wrong_setting_is_named_and_the_text_is_still_written(glossary):
    run = glossary.write(a=["O casă."]).run({"dictionary": "lost.dic", "lokup": []})
    assert run.code == 1 and "lost.dic" in run.stderr and "lookup" in run.stderr
    assert "O casă." in glossary.account.text


def test_a_damaged_index_is_made_anew(glossary):
    glossary.write(a=["O casă."]).run()
    glossary.file("words.sqlite").write_bytes(b"damage" * 1000)
    run = glossary.run()
    assert run.code == 1 and "set aside" in run.stderr
    assert glossary.counts == {"o": 1, "casă": 1}
