"""Which sentences become examples."""

from collections import defaultdict

import pytest

from sitetext.words.index.examples import FLAW, score_of
from sitetext.words.index.tally import tally_page
from sitetext.words.language.rules import LANGUAGES

GOOD = {
    "ro": "Bunica lucrează în grădină de dimineață până la apusul soarelui.",
    "ru": "Бабушка работает в саду с раннего утра до самого вечера.",
}


def score(code, text, rare=()):
    [sentence] = tally_page([(1, text)], LANGUAGES[code]).sentences
    return score_of(sentence, defaultdict(float, dict.fromkeys(rare, 1)), LANGUAGES[code])


@pytest.mark.parametrize(
    "code, text",
    [
        ("ro", "și apoi bunica lucrează în grădină până la apusul soarelui,"),
        ("ro", "Bunica lucrează în grădină."),
        ("ro", "Bunica lucrează în grădină" + " și apoi se odihnește" * 6 + "."),
        ("ro", "Bunica lucrează în grădină cu Maria Ionescu și cu Vasile."),
        ("ro", "Bunica lucrează în grădină de la 6 până la 11 dimineața."),
        ("ro", "De aceea bunica lucrează în grădină până la apusul soarelui."),
        ("ro", "Bunica lucrează în această grădină până la apusul soarelui."),
        ("ro", "Bunica lucrează (uneori) în grădină până la apusul soarelui."),
        ("ro", "Bunica lucrează în grădină de dimineață până la apusul..."),
        ("ru", "Из-за этого бабушка работает в саду с утра до вечера."),
        ("ro", "Bunica lucrează la CAP de dimineață până la apusul soarelui."),
        ("ru", "Она работает в саду с раннего утра до самого вечера."),
        ("ru", "Для работы в саду запустите программу с ключом --all утром."),
    ],
)
def test_a_flaw_costs_more_than_any_rare_words(code, text):
    worst_flawless = score(code, GOOD[code], rare=GOOD[code][:-1].lower().split())
    assert score(code, GOOD[code]) > worst_flawless > score(code, text)


def test_a_small_thing_is_no_flaw():
    text = "Bunica lucrează în grădină cu Maria, de dimineață până la apusul soarelui."
    assert 0 < score("ro", GOOD["ro"]) - score("ro", text) < FLAW


def examples_of(glossary, lexeme):
    rows = glossary.rows("examples.csv", "lexeme", "sentence")
    return [sentence for name, sentence in rows if name == lexeme]


def test_the_headword_is_not_part_of_a_name(glossary):
    named = "Copiii se joacă în fiecare seară la Grădină până la apusul soarelui."
    glossary.write(a=[named, GOOD["ro"]]).run()
    assert examples_of(glossary, "grădină") == [GOOD["ro"]]
    assert examples_of(glossary, "seară") == [named]


def test_a_doubtful_form_does_not_serve_its_rarer_lexeme(glossary, hunspell):
    became = "Дети стали чаще гулять в парке после школьных уроков."
    steel = "Мастер покрыл старую дверь тонкой сталью с обеих сторон."
    glossary.write(a=[became, steel]).run({"language": "ru", "dictionary": str(hunspell("ru"))})
    assert (examples_of(glossary, "сталь"), examples_of(glossary, "стать")) == ([steel], [became])


def test_a_form_that_is_a_headword_serves_only_itself(glossary, hunspell):
    text = "Profitul fabricii a făcut un salt mare în prima parte a anului."
    glossary.write(a=[text]).run({"dictionary": str(hunspell("ro"))})
    assert (examples_of(glossary, "salt"), examples_of(glossary, "sălta")) == ([text], [])


def test_a_poor_sentence_is_given_only_when_asked_for(glossary):
    poor = "Totuși, la 6 și la 11 vine un copil."
    glossary.write(a=[poor]).run()
    assert examples_of(glossary, "copil") == []
    glossary.run({"lookup": ["copii"]})
    assert examples_of(glossary, "copil") == [poor]


def test_examples_are_replaced_when_their_page_changes(glossary):
    best = [GOOD["ro"].replace("Bunica", name) for name in ("Mama", "Sora", "Vecina", "Bunica")]
    spare = "Un om sapă în grădină."
    glossary.write(a=best, b=[spare]).run({"lookup": "grădină"})
    assert spare not in examples_of(glossary, "grădină")
    glossary.write(a=[text.replace("grădină", "curte") for text in best]).run({"lookup": "grădină"})
    assert examples_of(glossary, "grădină") == [spare]
