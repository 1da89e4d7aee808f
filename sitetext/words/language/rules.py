"""All that differs between languages. One that is not listed gets the defaults."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import cached_property

from sitetext.text.html.elements import words

_ONE_JOINER = {"‐": "-", "‑": "-", "’": "'"}
_STRESS = {"\u0301": "", "\u0300": ""}
# Past Greek, a letter that Unicode can take apart (й, ї) is a letter of its own.
_ACCENTED = re.compile("[\xc0-\u03ff\u1e00-\u1fff]")


@dataclass(frozen=True, eq=False)
class Language:
    """How a language is spelt. A mark is a diacritic, and a plain word is one without marks."""

    code: str
    alphabet: str = "."  # a pattern for one letter; a word with others is foreign
    marks: dict[str, str] = field(default_factory=dict)  # a plain letter -> its marked forms
    never: str = "(?!)"  # a pattern for marked letters in places where they cannot stand
    cedillas: dict[str, str] = field(default_factory=dict)  # an old letter -> today's
    same: dict[str, str] = field(default_factory=dict)  # other characters to replace in words
    usual_share: float = 0  # of words with a mark, in text that writes them
    telltales: frozenset[str] = frozenset()  # common words that are wrong without their marks
    marks_are_optional: bool = False  # so dictionaries list a word with them, without, or both
    homographs: frozenset[str] = frozenset()  # optional marks: common words that need none
    prefixes: tuple[str, ...] = ()
    clitics: frozenset[str] = frozenset()  # what a hyphen joins to a word in a contraction
    linking: str = "(?!)"  # a pattern for the ending that a word takes only before a clitic
    old_spellings: tuple[tuple[str, str], ...] = ()  # patterns and their replacements
    abbreviations: frozenset[str] = frozenset()  # those that seldom end a sentence
    last_letters: frozenset[str] = frozenset()  # single letters that often do
    capital_nouns: bool = False  # so a capital does not show a name

    def fold(self, word: str) -> str:
        """The word as the index keeps it."""
        return unicodedata.normalize("NFC", word).translate(self._folding).lower()

    def plain(self, folded: str) -> str:
        if self.marks:
            return folded.translate(self._stripping)
        return _ACCENTED.sub(lambda found: unicodedata.normalize("NFD", found[0])[0], folded)

    def with_cedillas(self, text: str) -> str:
        return text.translate(self._to_cedillas)

    def is_native(self, folded: str) -> bool:
        return bool(re.fullmatch(f"(?:{self.alphabet}|[-'])+", folded))

    @cached_property
    def bare_telltales(self) -> frozenset[str]:
        return frozenset(map(self.plain, self.telltales))

    @cached_property
    def _folding(self) -> dict[int, str]:
        return str.maketrans(_ONE_JOINER | self.same | _both_cases(self.cedillas))

    @cached_property
    def _to_cedillas(self) -> dict[int, str]:
        return str.maketrans(_both_cases({new: old for old, new in self.cedillas.items()}))

    @cached_property
    def _stripping(self) -> dict[int, str]:
        return {ord(marked): plain for plain, forms in self.marks.items() for marked in forms}


def _both_cases(letters: dict[str, str]) -> dict[str, str]:
    return letters | {old.upper(): new.upper() for old, new in letters.items()}


ROMANIAN = Language(
    "ro",
    alphabet="[a-zà-öø-ž\u0219\u021b]",
    marks={"a": "ăâ", "i": "î", "s": "ș", "t": "ț"},
    never=r"\bâ|â\b|\Bî[^nm]|[ăâ][aăâ]|[ăâî]î(?![nm])|ț[rlsștț]|sț|[sș]ș|șs",
    cedillas={"ş": "ș", "ţ": "ț"},
    same={"ǎ": "ă", "Ǎ": "Ă"} | _STRESS,
    usual_share=0.3,
    telltales=words("și în după fără când cât decât între însă încă așa către își îi îl"),
    prefixes=("nemai", "ne", "re", "anti"),
    clitics=words(
        "a ai al am ar aș ați au c d de dintr e i într l le m mă mi n ne o printr s se și te ți"
        " v vă vi li ni mai ul ului uri urile urilor lui lor ii ilor lea"
    ),
    linking=r"(?<=[aâîi]nd)u$",
    old_spellings=((r"^s[îâ]nt(?=(em|eți)?$)", "sunt"), (r"\Bî\B", "â")),
    abbreviations=words(
        "dl dlui dna dnei dra d-l d-na d-nul d-ra dr prof conf ing av ec pr sf gen col lt acad"
        " str bd nr art alin lit pct cap vol pag fig tab jud com mun cca aprox ex cf vs sec"
    ),
    last_letters=words("e"),
)
RUSSIAN = Language(
    "ru",
    alphabet="[а-яё]",
    marks={"е": "ё"},
    same=_STRESS,
    usual_share=0.012,
    telltales=words(
        "ещё её неё моё твоё своё своём идёт даёт придётся остаётся трёх четырёх причём"
    ),
    marks_are_optional=True,
    homographs=words(
        "все всем чем нем небо неба небе небу небом берет осел мел шлем слез слезы села сел"
        " лет лета лету летом жены сестры звезды стекла весны тема теме тепло далеко черт черта"
        " черту падеж крестный совершенный совершенно совершенной совершенные совершенного"
        " узнает узнаем узнаете признает признаем отсек вселенная вселенной чета перед"
    ),
    prefixes=("не", "анти", "сверх", "супер", "псевдо", "полу"),
    clitics=words("то либо нибудь кое ка таки де"),
    abbreviations=words("им ул пер просп пос обл проф акад доц тов св см ср рис табл гл стр напр"),
    last_letters=words("я д п"),
)
_DOTLESS = {"I": "ı", "İ": "i"}
LANGUAGES = {
    "ro": ROMANIAN,
    "ru": RUSSIAN,
    "de": Language("de", capital_nouns=True),
    "tr": Language("tr", same=_DOTLESS),
    "az": Language("az", same=_DOTLESS),
}
_OTHER_NAMES = dict.fromkeys(("ron", "rum", "mo", "romanian", "română"), "ro")
_OTHER_NAMES |= dict.fromkeys(("rus", "russian", "русский"), "ru")


def language_of(value: object) -> Language:
    """Reads the setting. A region, as in "ro_RO", is passed over."""
    code = re.split("[-_]", str(value).strip().lower())[0]
    code = _OTHER_NAMES.get(code, code)
    if not isinstance(value, str) or not re.fullmatch("[a-z]{2,3}", code):
        raise ValueError('a language code such as "ro" or "ru"')
    return LANGUAGES.get(code) or Language(code)
