import random

import pytest

from sitetext.loaders.scrape.numbers import Unclear, read_number


@pytest.mark.parametrize(
    "text, number",
    [
        ("1 250 000 ₽", 1_250_000),
        ("1\u00a0250\u202f000 руб.", 1_250_000),
        ("1,250.50", 1250.5),
        ("1.250,50", 1250.5),
        ("$1,250", 1250),
        ("12.500 €", 12_500),
        ("0.125", 0.125),
        ("-5", -5),
        ("−5 °C", -5),
        ("Цена - 500", 500),
        ("1,2 млн ₽", 1_200_000),
        ("1 млн 250 тыс", 1_250_000),
        ("2,5 milioane de lei", 2_500_000),
        ("$15k", 15_000),
        ("54,3 м2", 54.3),
        ("45 тис. грн", 45_000),
        ("45 tys. zł", 45_000),
        ("1,5 mln zł", 1_500_000),
        ("350 Tsd. €", 350_000),
        ("45 mii lei", 45_000),
        ("1,2 mil. lei", 1_200_000),
        ("R$ 45 mil", 45_000),
        ("2 мільйони грн", 2_000_000),
        ("120 miles", 120),
        ("45 бел. руб.", 45),
        ("450 ₽ скидка 10%", 450),
        ("40%", 40),
        ("договорная", None),
        ("12.500,- EUR", 12_500),
        ("120,000 miles", 120_000),
        ("₹ 5.5 Lakh", 550_000),
        ("45 milhões", 45_000_000),
        ("Скидка 5 000 ₽", 5000),
    ],
)
def test_numbers_as_sites_write_them(text, number):
    assert read_number(text) == number


@pytest.mark.parametrize(
    "text", ["100-200", "1 200 ₽ 990 ₽", "1.250", "31.12.2026", "A4", "1½", "2к квартира", "12 34"]
)
def test_a_doubtful_number_is_not_read(text):
    with pytest.raises(Unclear):
        read_number(text)


@pytest.mark.parametrize(
    "text", ["45 mil €", "45 bin TL", "45 tūkst. €", "40% OFF", "-40%", "$20 OFF", "Скидка 5 000 ₽"]
)
def test_a_price_is_the_true_amount_or_nothing(text):
    with pytest.raises(Unclear):
        read_number(text, is_price=True)


@pytest.mark.parametrize(
    "text", ["$80 Save $20", "80 ₽ скидка 1 000 ₽", "Скидка\n80 ₽", "80 € -20%"]
)
def test_a_discount_beside_a_price_is_passed_over(text):
    assert read_number(text, is_price=True) == 80


def test_any_grouping_gives_the_number_back():
    chance = random.Random(1)
    for _ in range(500):
        number = chance.randint(-(10 ** chance.randint(1, 11)), 10**11) / 100
        group, decimal = chance.choice([",.", ".,", " ,", " .", "'."])
        text = f"{number:,.2f}".translate({ord(","): group, ord("."): decimal})
        assert read_number(text) == read_number(text, decimal) == number, text
