"""Reads the one number in a text. Where two readings are possible it gives neither."""

import re
import unicodedata
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from sitetext.loaders.scrape.currencies import MONEY

MOST_DIGITS = 18
RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_LOWERED = {raised: digit for digit, raised in RAISED.items()}
_RAISED_CENTS = re.compile(r"(?<=\d)(,\d{3})?[.,]? ?([⁰¹²³⁴-⁹]{2})")
_SCALES = {
    10**3: r"тыс\w*|тис(?:яч\w*)?|тыщ\w*|т\.? ?(?=(?:р|руб\w*|км)\b|₽)|хил(?:яди)?|mii|mie"
    r"|thousands?|tys(?:i\w+)?|tis(?:íc\w*)?|tsd|tausend|mila|mille|ezer|thous|ths|duizend"
    r"|hiljad\w+|χιλ(?:ιάδες)?|мың",
    10**5: r"lakhs?|lacs?",
    10**6: r"млн\w*|м[иі]лл?[иь]?[ой]+н\w*|лям(?:а|ов)?|mln|mil|mio|mn|mill?i[oó]\w*|millones"
    r"|mill|milh[õã]\w+",
    10**7: r"crores?",
    10**9: r"млрд\w*|м[иі]лл?[иь][ая]рд\w*|mlrd|mld|mrd|bn|mill?iard\w*|billions?",
    10**12: r"трлн|триллион\w*|trilio\w+|trillions?",
}
# These also stand for rooms, kelvins and metres, so they scale only money.
_MONEY_SCALES = {"k": 10**3, "к": 10**3, "m": 10**6, "kk": 10**6, "кк": 10**6, "b": 10**9}
_SCALE = "|".join(f"({words})" for words in _SCALES.values())
# A scale word ends where its word does, except in "тр" and "ткм".
_SCALE_END = r"(?:(?<=т)|(?<=т\.)|(?<= )|(?![^\W\d]))"
_SCALE_AFTER = re.compile(rf"\s*(?:de )?(?:{_SCALE}){_SCALE_END}\.?")
_SCALE_ANYWHERE = re.compile(rf"(?<![^\W\d])(?:{_SCALE}){_SCALE_END}")
_LETTER_AFTER = re.compile(rf" ?({'|'.join(_MONEY_SCALES)})(?![^\W\d])")
_MONEY_BEFORE = re.compile(rf"{MONEY}\.?\s*$")
_MONEY_AFTER = re.compile(rf"\s*(?:de )?{MONEY}")
_PRICED_IN_THOUSANDTHS = re.compile(r"(?:/|\bза |\bper |\bpe ) ?(?:l|л|litr\w*|литр|kwh|квт|gal)\b")
_LEI = re.compile(r"(?<![^\W\d])(?:lei|ron|mdl)(?![^\W\d])")
_WORD_BEFORE_MONEY = re.compile(rf" ?([^\W\d]{{2,7}})\.? {MONEY}(?! ?\d)")
_NO_SCALE = ("de", "us", "ca", "au", "in", "рос", "росс", "net", "netto", "brut", "brutto", "новых")
_PERCENTAGE = re.compile(r"[-−–+]? ?\d+(?:[.,]\d+)? ?%")
_DISCOUNT = re.compile(r"\boff\b|\bsave|\bsale|discount|скидк|выгод|знижк|reducer|raba?t|zniżk")
_SAVING = re.compile(
    rf"(?:\b(?:save|скидка|выгода|экономия|знижка|економія|reducere|economise\w+):? (?:до )?)"
    rf"(?:{MONEY} ?\d[\d.,]*|\d[\d., ]*{MONEY})|(?:{MONEY} ?\d[\d.,]*|\d[\d.,]* ?{MONEY}) off\b"
)
_DIGITS = re.compile(r"(?:(?<![\w.,])[.,])?\d+(?:[.,'’ ]\d+)*")
_POWER_OF_A_UNIT = re.compile(r"(?<![^\W\d])([сcкk]?[мm])[23²³](?![.,]?\d)")
_DASH_BEFORE = re.compile(rf"(\w?)(\s*)([-‐‑‒–—−]|\bминус|\bminus)(\s*)(?:{MONEY} ?)?$")


class Unclear(ValueError):
    """There are digits, but no one number that they surely mean."""


class UnclearMark(Unclear):
    """1.250 is a thousand and more in Bucharest, and a little over one in London."""


class _Amount(NamedTuple):
    """A run of digits with its sign and scale word, and their place in the text."""

    value: Decimal
    scale: int
    start: int
    end: int


def read_number(
    text: str, decimal: str | None = None, is_price: bool = False
) -> int | float | None:
    """None if there are no digits. A line break parts numbers; a space may group thousands."""
    text = _POWER_OF_A_UNIT.sub(r"\1²", re.sub(r"[^\S\n]+", " ", text.lower()))
    text = re.sub(r"(?<=\d)[.,][-–—](?= ?[^\d\s]|\s*$)", "", text)  # "12.500,- €" has no cents
    if is_price:
        text = _RAISED_CENTS.sub(lambda found: _with_cents(found, decimal), text)
    if is_price or _DISCOUNT.search(text):
        text = _without_discounts(text, is_price)
    found = list(_DIGITS.finditer(text))
    if not found:
        return None
    if len(found) > 4:
        raise Unclear("it holds several numbers")
    amounts = [_amount(digits, decimal) for digits in found]
    if len(_SCALE_ANYWHERE.findall(text)) > sum(amount.scale > 1 for amount in amounts):
        raise Unclear("its word for thousands or millions stands apart from the digits")
    value = _combined(amounts, text)
    return int(value) if value == int(value) else float(value)


def _with_cents(found: re.Match[str], decimal: str | None) -> str:
    """Shops write 1.299⁹⁹ and 1,299⁹⁹, with no decimal mark."""
    thousands, cents = found[1] or "", found[2].translate(_LOWERED)
    return thousands + (decimal or ("." if thousands else ",")) + cents


def _without_discounts(text: str, is_price: bool) -> str:
    """A discount beside a price, or in its place, is no amount."""
    rest = _PERCENTAGE.sub("\n", text)
    if rest != text and not _DIGITS.search(rest):
        raise Unclear('it is a percentage; a pattern such as r"(\\d+)%" would read that')
    if is_price and _SAVING.search(rest) and not _DIGITS.search(rest := _SAVING.sub("\n", rest)):
        raise Unclear("it is a discount")
    return rest


def _combined(amounts: list[_Amount], text: str) -> Decimal:
    """Adds up "1 млн 250 тыс", and takes a price that a page shows twice as one."""
    first = amounts[0].value
    if all(
        left.scale > right.scale > 1 and right.value < left.scale
        and not text[left.end : right.start].strip()
        for left, right in pairwise(amounts)
    ):  # fmt: skip
        return sum((abs(amount.value) for amount in amounts), Decimal(0)).copy_sign(first)
    if all(
        right.value == first and _MONEY_AFTER.match(text, left.end)
        for left, right in pairwise(amounts)
    ):
        return first
    raise Unclear("it holds several numbers")


def _amount(digits: re.Match[str], decimal: str | None) -> _Amount:
    before, after = digits.string[: digits.start()][-40:], digits.string[digits.end() :]
    has_money_before = bool(_MONEY_BEFORE.search(before))
    if before[-1:].isalpha() and not has_money_before:
        raise Unclear("its digits are part of a word")
    if after[:1].isnumeric() or unicodedata.name(after.lstrip()[:1] or " ", "").startswith("VULG"):
        raise Unclear("it has a fraction or a power")
    scale, length = _scale(before, after, has_money_before)
    if not decimal and re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits[0]):
        decimal = _decimal_mark(digits[0], after, scale, has_money_before)
    value = _sign(before) * _value(digits[0], decimal) * scale
    return _Amount(value, scale, digits.start(), digits.end() + length)


def _scale(before: str, after: str, has_money_before: bool) -> tuple[int, int]:
    """What the word after the digits multiplies them by, and its length."""
    if word := _SCALE_AFTER.match(after):
        if re.search(r"mil\.?$", word[0]):
            return _mil(before, after), word.end()
        return list(_SCALES)[(word.lastindex or 1) - 1], word.end()
    if letter := _LETTER_AFTER.match(after):
        if has_money_before or _MONEY_AFTER.match(after, letter.end()):
            return _MONEY_SCALES[letter[1]], letter.end()
        if letter[1] != "m" or (letter[0] == "m" and after[1:2] != "²"):
            raise Unclear(f'"{letter[1]}" may or may not multiply it')
    word = None if _MONEY_AFTER.match(after) else _WORD_BEFORE_MONEY.match(after)
    if word and word[1] not in _NO_SCALE:  # such as "bin" in "45 bin TL"
        raise Unclear(f'"{word[1]}" may or may not multiply it')
    return 1, 0


def _mil(before: str, after: str) -> int:
    """A thousand in Spanish and Portuguese, a million in Romanian and Czech."""
    if "r$" in before or re.search(r"reais|pesos", after):
        return 10**3
    if _LEI.search(after) or "kč" in after:
        return 10**6
    raise Unclear('"mil" may be a thousand or a million')


def _decimal_mark(digits: str, after: str, scale: int, has_money_before: bool) -> str:
    """For one mark before three digits, where only the unit can tell what it is."""
    mark, other = (",", ".") if "," in digits else (".", ",")
    if scale > 1:
        if mark == "," and re.match(r"\s*(?:[а-я]|mii|mil[i.]|tys|tsd|mio|mln)", after):
            return mark  # these languages write a decimal comma
    elif has_money_before or _MONEY_AFTER.match(after):
        if not _PRICED_IN_THOUSANDTHS.search(after):
            return other
    elif re.match(r"\s*(?:de )?(?:km|км)\b" if mark == "." else r"\s*miles\b", after):
        return other
    raise UnclearMark(f'"{mark}" may mark thousands or decimals')


def _value(digits: str, decimal: str | None) -> Decimal:
    last = next((mark for mark in reversed(digits) if not mark.isdigit()), "")
    decimal = decimal or (last if last in (".", ",") and digits.count(last) == 1 else None)
    whole, _, fraction = digits.partition(decimal) if decimal else (digits, "", "")
    is_grouped = re.fullmatch(r"[1-9]\d{0,2}(\D)\d{3}(?:\1\d{3})*", whole)
    if not (is_grouped or re.fullmatch(r"\d*", whole)) or not re.fullmatch(r"\d*", fraction):
        raise Unclear("its digits are not grouped as those of one number")
    whole = re.sub(r"\D", "", whole)
    if len(whole + fraction) > MOST_DIGITS:
        raise Unclear("it has too many digits")
    return Decimal(f"{whole or 0}.{fraction or 0}")


def _sign(before: str) -> int:
    if not (found := _DASH_BEFORE.search(before)):
        return 1
    word, gap_before, dash, gap_after = found.groups()
    if word and not gap_before:
        raise Unclear("it is a range, or part of a word")
    if dash == "−" or dash.isalpha() or not (gap_after or dash == "—"):
        return -1
    if word and gap_after:  # "Цена - 500"
        return 1
    raise Unclear("its dash may or may not be a minus")
