"""The language detector, and the LANGUAGES setting."""

import pytest

from sitetext.text.scrub.language import foreign_paragraphs, is_detectable, sure_language

RUSSIAN = "Паромщик каждое утро проверяет трос, а потом зовёт пассажиров на палубу."
ROMANIAN = "În fiecare dimineață podarul verifică funia, apoi îi cheamă pe călători pe punte."
ENGLISH = "Every morning the ferryman checks the rope, and then calls the passengers on deck."
HEBREW = "בכל בוקר בודק השייט את החבל ואחר כך קורא לנוסעים לעלות אל הסיפון."
NUMBERS = "06:00, 07:30, 09:00, 10:30, 12:00, 13:30, 15:00, 16:30"


@pytest.mark.parametrize(
    "text, code",
    [
        (RUSSIAN, "ru"),
        (ROMANIAN, "ro"),
        (ENGLISH, "en"),
        (HEBREW, "he"),
        (f"\0\x85\ufffe\ud800{RUSSIAN}\U0001ffff", "ru"),
        (NUMBERS, None),
        ("Да, паром.", None),
        (f"{RUSSIAN} {ENGLISH}", None),
        ("", None),
    ],
    ids=range(9),
)
def test_a_language_is_sure_or_in_doubt(text, code):
    assert sure_language(text) == code


def test_an_expected_language_does_not_claim_another():
    assert sure_language(ENGLISH, ["ro", "ru", "qq"]) == "en"
    assert sure_language(HEBREW, ["he"]) == "he"
    assert is_detectable("nb") and not is_detectable("qq")


def test_a_paragraph_in_doubt_follows_its_page():
    assert foreign_paragraphs([RUSSIAN, RUSSIAN, ENGLISH, NUMBERS], ["ru"]) == [0, 0, 1, 0]
    assert foreign_paragraphs([RUSSIAN, ENGLISH, ENGLISH, NUMBERS], ["ru"]) == [0, 1, 1, 1]
    assert foreign_paragraphs([NUMBERS], ["ru"]) == [0]
