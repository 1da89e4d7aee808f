"""Under which lexemes a form is filed, and what a lookup finds."""

import pytest

from sitetext.settings.load import load_settings
from sitetext.words import lookup
from sitetext.words.language.classes import Classifier
from sitetext.words.language.dictionary import open_dictionary
from sitetext.words.language.lemmas import lemmatiser_for
from sitetext.words.language.rules import language_of
from sitetext.words.settings import WordSettings


def lemmatiser(db, code, dictionary=None):
    options = WordSettings(language_of(code), dictionary)
    return lemmatiser_for(open_dictionary(db, options), options.language)


@pytest.mark.parametrize(
    "code, form, lexemes",
    [
        ("ro", "sunt", "fi"),
        ("ro", "oamenilor", "om"),
        ("ro", "lucrează", "lucra"),  # Hunspell's stem is lucrez
        ("ro", "joc", "joc juca"),
        ("ro", "copii", "copie copil"),
        ("ro", "gândindu-se", "gândi"),
        ("ro", "weekend-ul", "weekend"),
        ("ru", "людей", "человек"),
        ("ru", "шел", "идти"),
        ("ru", "стали", "сталь стать"),
        ("ru", "счастья", "счастье"),
    ],
)
def test_a_form_has_its_lexemes(db, hunspell, code, form, lexemes):
    shares = lemmatiser(db, code, hunspell(code)).lexemes(form)
    assert sorted(shares) == lexemes.split() and sum(shares.values()) == pytest.approx(1)


@pytest.mark.parametrize(
    "code, form, lexemes",
    [("de", "häusern", ["haus"]), ("fr", "chevaux", ["cheval"]), ("tok", "kili", [])],
)
def test_other_languages_need_no_dictionary(db, code, form, lexemes):
    assert list(lemmatiser(db, code).lexemes(form)) == lexemes


@pytest.mark.parametrize(
    "form, lexeme, word_class",
    [
        ("casa", "casă", "noun definite"),
        ("casă", "casă", "noun"),
        ("orașelor", "oraș", "genitive"),
        ("frumoasă", "frumos", "adjective feminine"),
        ("frumoasa", "frumos", "leading"),
        ("lucra", "lucra", "verb infinitive"),
        ("lucrată", "lucra", "adjective feminine"),
        ("lasă", "lăsa", "verb"),
        ("privea", "privi", "verb past"),
        ("despre", "despre", "preposition"),
    ],
)
def test_romanian_word_classes(db, form, lexeme, word_class):
    assert Classifier(lemmatiser(db, "ro")).class_of(form, lexeme) == word_class


def test_a_word_list_decides_where_it_names_lexemes(glossary):
    (glossary.account.folder / "words.txt").write_text("oameni ins\nmerg\n", "utf-8")
    glossary.write(a=["Oameni merg."]).run()
    found = glossary.query("SELECT lexeme FROM lexemes ORDER BY 1")
    assert found == [("ins",), ("merge",)]


def test_any_form_finds_all_forms(glossary, hunspell):
    glossary.write(
        a=["Țara noastră are o casă mare, iar casa are păduri și o pădure."],
        b=["Vecinii vin la un workshop și vor veni cu vinul țărilor calde."],
    )
    glossary.run({"dictionary": str(hunspell("ro"))})
    settings = load_settings(glossary.account.config)[0]
    wanted = {
        "PĂDURILOR": "păduri pădure",
        "padurilor": "păduri pădure",
        "casa": "casa casă",  # a verb's headword too
        "tari": "țara țărilor",  # a word as it is, too
        "vin": "vin veni vinul",
        "workshop-urile": "workshop",
        "workshopului": "workshop",
        "munte": "",
        "%": "",
    }
    for typed, forms in wanted.items():
        found = lookup.look_up(settings, typed).forms
        assert {form.word for form in found} == set(forms.split()), typed


def test_only_the_languages_own_dictionary_is_loaded(glossary):
    glossary.account.variables = {"PYTHONPROFILEIMPORTTIME": "1"}
    romanian = glossary.write(a=["O casă. Один дом."]).run().stderr
    russian = glossary.run({"language": "ru"}).stderr
    assert "simplemma" in romanian and "pymorphy" not in romanian
    assert "pymorphy" in russian and "simplemma" not in russian


@pytest.mark.parametrize("word", ["susține", "neînțeles", "înfățișează", "creând", "coborî"])
def test_a_word_is_found_from_its_plain_form(db, hunspell, word):
    language = language_of("ro")
    dictionary = open_dictionary(db, WordSettings(language, hunspell("ro")))
    assert word in dictionary.spellings(language.plain(word))
