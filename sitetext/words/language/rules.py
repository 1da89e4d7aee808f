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

Rewrites = tuple[tuple[str, str], ...]  # endings, each with what replaces it


def rewrites(table: str) -> Rewrites:
    return tuple((old, new) for old, new in (pair.split(">") for pair in table.split()))


def rewritten(word: str, table: Rewrites) -> list[str]:
    """The word with each of its endings that the table has, replaced."""
    return [word[: len(word) - len(old)] + new for old, new in table if word.endswith(old)]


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
    own_words: frozenset[str] = frozenset()  # common ones that other languages hardly have
    lookalikes: frozenset[str] = frozenset()  # languages that differ by letters beyond `alphabet`
    marks_are_optional: bool = False  # so dictionaries list a word with them, without, or both
    prefixes: tuple[str, ...] = ()
    clitics: frozenset[str] = frozenset()  # what a hyphen joins to a word in a contraction
    endings: frozenset[str] = frozenset()  # what a hyphen joins to a loanword: podcast-ul
    linking: str = "(?!)"  # a pattern for the ending that a word takes only before a clitic
    old_spellings: tuple[tuple[str, str], ...] = ()  # patterns and their replacements
    inflections: Rewrites = ()  # from a form of a new word to what its headword may be
    plain_inflections: Rewrites = ()  # those that hardly any headword could be mistaken for
    no_headword: str = "(?!)"  # a pattern for what `inflections` may give, but no word is like
    definites: Rewrites = ()  # from a noun's or adjective's headword to forms that no verb has
    definite_plurals: Rewrites = ()  # from a plural to its definite form
    feminines: Rewrites = ()  # from an adjective's feminine to its masculine
    infinitives: Rewrites = ()  # from Hunspell's stem of a verb to its headword
    rare_tenses: Rewrites = ()  # from a form to the stem of a verb that it is hardly ever used for
    noun_endings: str = "(?!)"  # a pattern for endings that no verb has
    verb_endings: str = "(?!)"  # and for those that a noun seldom adds to its stem
    pointers: str = "(?!)"  # a pattern for folded openings that point back to earlier text
    pronouns: str = "(?!)"  # and for words, anywhere in a sentence, that may do so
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

    def without_ending(self, folded: str) -> str:
        """A loanword, without the ending that a hyphen joins to it."""
        stem, _, ending = folded.rpartition("-")
        return stem if stem and ending in self.endings else folded

    def with_cedillas(self, text: str) -> str:
        return text.translate(self._to_cedillas)

    def is_native(self, folded: str) -> bool:
        return bool(re.fullmatch(f"(?:{self.alphabet}|[-'])+", folded))

    @cached_property
    def marked_letter(self) -> re.Pattern[str]:
        return re.compile(f"[{''.join(self.marks.values())}]") if self.marks else _ACCENTED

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
    never=(
        r"\bâ|â\b|\Bî[^nm]|[cdfgjklnv]î|[ăâi][ăâ]|[ăâ]a|â[eo]|oâ|[ăâî]î(?![nm])"
        r"|ț[bdfghjklnrsștțxz]|(?<!su|de)sț|[sș]ș|șs"
    ),
    cedillas={"ş": "ș", "ţ": "ț"},
    same={"ǎ": "ă", "Ǎ": "Ă"} | _STRESS,
    usual_share=0.3,
    telltales=words("și în după fără când cât decât între însă încă așa către își îi îl"),
    own_words=words(
        "și si în cu pe din să că nu este sunt fost pentru sau iar unei unui după dupa către catre"
    ),
    prefixes=("nemai", "ne", "re", "anti"),
    clitics=words(
        "a ai al am ar aș ați au c d de dintr e i într l le m mă mi n ne o printr s se și te ți"
        " v vă vi li ni mai lea"
    ),
    endings=words("ul ului uri urile urilor lui lor ii ilor"),
    linking=r"(?<=[aâîi]nd)u$",
    old_spellings=((r"^s[îâ]nt(?=(em|eți)?$)", "sunt"), (r"\Bî\B", "â")),
    inflections=rewrites(
        "ului> ul> urilor> urile> uri> ilor> ii> i> elor> ele> e> ă> lui> l> lor> le> ri> rile>"
        " rilor> a>ă ii>ă ei>ă e>ă ele>ă elor>ă ia>ie iei>ie ii>ie iile>ie iilor>ie ea>e ii>e i>e"
        " ile>e ilor>e ăți>ate ății>ate ățile>ate ăților>ate ări>are ării>are ările>are ărilor>are"
        " ți>t ții>t ților>t ști>st știi>st știlor>st oare>or oasă>os oase>os oși>os ească>esc"
        " ești>esc ează>a ez>a ezi>a eze>a ăm>a at>a ată>a ate>a ând>a ește>i esc>i ești>i it>i"
    ),
    plain_inflections=rewrites(
        "ului> ul> urilor> urile> itatea>itate ității>itate itățile>itate ităților>itate iei>ie"
        " ația>ație emia>emie izarea>izare izării>izare"
    ),
    no_headword=r"(?:ățe|ăre|iă|^..ă|[^aeiouflrm]f)$",
    definites=rewrites("ă>a ă>ei ă>ii ie>ia ie>iei e>ea e>ele ea>eaua u>ul >ul"),
    definite_plurals=rewrites("ii>iii"),
    feminines=rewrites("ă> oasă>os oare>or ească>esc ie>iu"),
    infinitives=rewrites("ez>a chez>ca ghez>ga esc>i iesc>i ăsc>î"),
    rare_tenses=rewrites("ă>ez ă>hez"),
    noun_endings="(ul|ului|uri|urile|ele|lor|ei)$",
    verb_endings="([âi]nd|[aiu]t[ăe]?|[aeiu]ți|[ai]se|[ăaei]m|au|[ai]ră)$",
    pointers=(
        r"acea?st\w*|aceșt\w+|acel\w*|ace[ei]a\w*|asta|ăsta|astfel|totuși|așadar|deci|dar|iar|și"
        r"|însă|ci|sau|apoi|atunci|acolo|aici|ulterior|totodată|altfel|adică|căci|tot|ambele|ambii"
        r"|cel[ăe]l\w+|ceilalți|cealaltă|alt[ăe]?|alți|de (?:aceea|asemenea|exemplu|altfel|fapt)"
        r"|\w{2,8} (?:acea?st\w*|acel\w*|aceea\w*|asta|aici|atunci)|cu toate|prin urmare"
        r"|ca urmare|în (?:plus|schimb|consecință|concluzie|rest)|pe de altă|la rândul|un alt"
        r"|între timp|în (?:același|cele din)|mai mult(?! de)|la fel"
    ),
    pronouns=r"^(?:el|ea|ei|ele|îl|îi|le|l-\w+|i-\w+|le-\w+)|acea?st\w*|aceșt\w+|respectiv[ăe]|(?:menționat|amintit)\w*|totuși",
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
    lookalikes=words("sr mk be uk"),
    marks_are_optional=True,
    prefixes=("не", "анти", "сверх", "супер", "псевдо", "полу"),
    clitics=words("то либо нибудь кое ка таки де"),
    inflections=rewrites("а> у> ом> е> ы> ов> ам> ами> ах> и>ь ью>ь ей>ь ям>ь ями>ь ях>ь"),
    pointers=(
        r"эт\w{1,3}|так(?:ой|ая|ое|ие|ом|их|ую|им|же)?|поэтому|однако|но|а|и|или|зато|тогда|там"
        r"|тут|здесь|затем|потом|далее|итак|впрочем|например|наконец|прич[её]м|следовательно|иначе"
        r"|оба|обе|данн(?:ый|ая|ое)|друг(?:ой|ая|ое|ие|ими?)|тем не менее"
        r"|наоборот|напротив|разумеется|конечно|кстати|втор(?:ой|ая|ое)"
        r"|во-(?:первых|вторых)|последн(?:ий|ее)"
        r"|[\w-]{1,9} (?:эт\w{1,3}|того|н[её]м|ней|них)|в (?:результате|итоге|частности|противном)"
        r"|то есть|с другой|теперь|да|нет|столь|первые|опять\S*"
        r"|в заключение|\w+ же|в том? же|ещ[её]"
    ),
    pronouns=(
        r"^(?:\w+ ){0,5}(?:он[аои]?|е[её]|его|их|ему|ей|им)"
        r"|(?:из|к|о|с|в|на) н(?:их|ей|[её]м|ему|ими?)"
        r"|эт(?:от|а|и|ого|ой|ому?|их|у|ими?)|это \w+(?:ие|ство)|данн(?:ый|ая|ое|ого|ой|ом|ую)"
        r"|так(?:ом|их|ую|ого|ой|ие)(?! как)|таков\w*|подобн\w+|аналогичн\w+|об[ае]|(?:того|той) же"
        r"|также|поэтому|однако|выше|ниже|здесь|тут|примере|(?:первом|втором|последнем) случае"
    ),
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
