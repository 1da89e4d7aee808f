"""Tells the currency of a price from its sign, word or ISO code."""

import re

# In lower case. A longer spelling comes before a shorter one that begins it.
_SPELLINGS = {
    "BYN": r"бел(?:\.|орусск\w+) ?руб\w*|br|byn",
    "RUB": r"₽|руб\w*|р|rub|rur",
    "EUR": r"€|евро|євро|eur|euros?",
    "BRL": r"r\$",
    "CAD": r"ca?\$",
    "AUD": r"au?\$",
    "NZD": r"nz\$",
    "HKD": r"hk\$",
    "USD": r"(?:us ?)?\$|долл\w*|у\. ?е|usd|dolari?|dollars?",
    "GBP": r"£|gbp",
    "UAH": r"₴|грн|грив\w+|uah",
    "KZT": r"₸|тенге|тг",
    "MDL": r"lei moldovenești|ле[ийя]|леев|mdl",
    "RON": r"lei|leu|ron",
    "PLN": r"zł|zl|złot\w+|pln",
    "CZK": r"kč|czk",
    "BGN": r"лв|лева",
    "CHF": r"chf",
    "TRY": r"₺|tl",
    "GEL": r"₾|лари",
    "AMD": r"֏|драм(?:ов)?",
    "AZN": r"₼|манат(?:ов)?",
    "KGS": r"сом(?:ов)?",
    "UZS": r"сум(?:ов)?",
    "RSD": r"дин|din",
    "INR": r"₹",
    "ILS": r"₪",
    "KRW": r"₩",
    "CNY": r"юан[ьяе]й?|元",
    "JPY": r"[¥￥円]",
    "SEK": r"kr",
}
_CODES = {*_SPELLINGS, "AED", "ARS", "CLP", "COP", "DKK", "EGP", "HUF", "IDR", "ISK", "MKD", "MXN"}
_CODES |= {"MYR", "NOK", "PHP", "PKR", "SAR", "SGD", "THB", "TJS", "TMT", "TWD", "VND", "ZAR"}
# Several countries call their money by one name, and each site means its own.
_AT_HOME = {
    ("RON", "md"): "MDL",
    ("MDL", "ro"): "RON",
    ("RUB", "by"): "BYN",
    ("JPY", "cn"): "CNY",
    ("SEK", "no"): "NOK",
    ("SEK", "dk"): "DKK",
    ("SEK", "is"): "ISK",
    ("USD", "ca"): "CAD",
    ("USD", "au"): "AUD",
    ("USD", "nz"): "NZD",
    ("USD", "mx"): "MXN",
}
_SHARED_NAME = re.compile(r"le[iu]|ле[ийя]|леев|руб\w*|р|[¥￥$]|kr")
# A word must not be part of a longer one, but a sign may touch a word: "цена$5".
_EDGE = r"(?:(?<![^\W\d])|(?![^\W\d]))"
MONEY = rf"(?:{_EDGE}(?:{'|'.join(_SPELLINGS.values())}){_EDGE})"
_NAMED = "|".join(f"(?P<{code}>{spellings})" for code, spellings in _SPELLINGS.items())
_CURRENCY = re.compile(rf"{_EDGE}(?:{_NAMED}){_EDGE}")
_CODE = re.compile(rf"(?<![^\W\d])(?:{'|'.join(sorted(_CODES))}|Ft)(?![^\W\d])")


def read_currency(text: str, host: str) -> str | None:
    """The ISO code of the first one in the text. The site's country tells whose lei or $ it is."""
    named, coded = _CURRENCY.search(text.lower()), _CODE.search(text)
    is_shared = bool(named and _SHARED_NAME.fullmatch(named[0]))
    # "$5 CAD" is Canadian, and "$5 (400 RUB)" is not in roubles.
    is_beside = named and coded and re.fullmatch(r"[\d\s.,]*", text[named.end() : coded.start()])
    if coded and (not named or coded.start() <= named.start() or (is_shared and is_beside)):
        return "HUF" if coded[0] == "Ft" else coded[0]
    if not named:
        return None
    code = named.lastgroup or ""
    return _AT_HOME.get((code, host.rpartition(".")[2]), code) if is_shared else code
