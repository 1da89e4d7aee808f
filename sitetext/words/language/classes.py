"""Tells a Romanian form's word classes from its ending and its lexemes.

They are rough, but they let the restorer apply what it learned of one noun or verb to all others.
"""

import re
from enum import StrEnum
from functools import lru_cache

from sitetext.text.html.elements import words
from sitetext.words.language.lemmas import Lemmatiser
from sitetext.words.language.rules import rewrites, rewritten


class WordClass(StrEnum):
    """A part of speech, in one of its forms."""

    INDEFINITE = "noun"  # casă, oraș
    DEFINITE = "noun definite"  # casa, orașul
    PLURAL = "noun plural"  # case
    DEFINITE_PLURAL = "noun definite plural"  # casele
    GENITIVE = "genitive"  # casei, orașelor
    ADJECTIVE = "adjective"  # bun, bune
    FEMININE = "adjective feminine"  # bună
    LEADING = "leading"  # buna: an adjective that takes its noun's article
    PARTICIPLE = "participle"  # lucrat
    INFINITIVE = "verb infinitive"  # lucra, which is the imperfect too
    GERUND = "verb gerund"
    PAST = "verb past"  # lucrau, lucrase
    FINITE = "verb"


_CLOSED = {
    word: name
    for name, members in {
        "preposition": "în la pe din prin pentru despre după fără sub spre către între dintre"
        " printre lângă peste până",
        "of": "asupra împotriva contra deasupra înaintea datorită conform potrivit grație",
        "determiner": "o un niște acest această acești aceste acel acea orice fiecare nicio niciun"
        " vreo vreun alt altă alte aceeași același câțiva câteva cealaltă unei unui unor acestei"
        " acestui acestor",
        "possessive": "mea meu mei mele ta tău tăi tale sa său săi sale lui ei lor noastră nostru"
        " noștri noastre voastră vostru acestuia acesteia acestora dumneavoastră",
        "article": "al ale",
        "demonstrative": "aceasta acesta aceea acela asta aia cea cel cei cele",
        "auxiliary": "va vor vom voi veți vei ar aș poate pot putea putem puteți putut poți",
        "perfect": "am au ați",
        "copula": "este e sunt fi fie fost fiind devine devenit rămâne pare",
        WordClass.PAST: "era erau avea aveau",
        "clitic": "se mă te ne vă îl îi își îmi îți le mi ți li l i m s v n",
        "subject": "eu tu el ea noi ele cine nimeni cineva",
        "conjunction": "că dacă deși deoarece când unde încât fiindcă dar iar însă cum",
        "coordinator": "și sau ori nici",
        "degree": "mai foarte prea atât destul extrem cât",
        "adverb": "doar numai chiar deja încă acum apoi astfel aici acolo atunci azi ieri mereu"
        " niciodată întotdeauna totuși tot așa bine",
        "numeral": "doi două trei patru cinci șase șapte opt zece mulți multe",
        **{word: word for word in words("a de cu să nu ca care ce")},
    }.items()
    for word in words(members)
}
# Classes and signs that may stand between a verb and what governs it, and after a noun.
BEFORE_VERB = {"clitic", "adverb", "degree", "nu", "-", '"'}
AFTER_NOUN = {WordClass.ADJECTIVE, WordClass.FEMININE, "adverb", "degree", '"'}
CLAUSE_SIGNS = {WordClass.FINITE, WordClass.PAST, WordClass.INFINITIVE} | words(
    "auxiliary perfect copula clitic conjunction să care . , ? ! : ; ¶"
)
_GENITIVES = ("lui", "lor", "ei")
_VERB_FORMS = rewrites("a>ând a>ind a>ăm ea>ând ea>em e>ând e>em e>eam i>ind i>im î>ând")
_FEMININES = rewrites(">ă os>oasă or>oare esc>ească iu>ie u>ă")


class Classifier:
    """Gives the class of a form, as a form of one of its lexemes."""

    def __init__(self, lemmatiser: Lemmatiser) -> None:
        self._lemmatiser = lemmatiser
        self._part = lru_cache(10_000)(self._find_part)

    def class_of(self, form: str, lexeme: str) -> str:
        if form in _CLOSED:
            return _CLOSED[form]
        part = self._part(lexeme)
        if part is WordClass.FINITE:
            return _verb_class(form, lexeme)
        return (
            _adjective_class(form, lexeme)
            if part is WordClass.ADJECTIVE
            else _noun_class(form, lexeme)
        )

    def _find_part(self, lexeme: str) -> WordClass:
        """By the forms that the lemmatiser has for it."""
        lemma = self._lemmatiser.lemma
        if lexeme in map(lemma, rewritten(lexeme, _VERB_FORMS)):
            return WordClass.FINITE
        if lexeme in map(lemma, rewritten(lexeme, _FEMININES)):
            return WordClass.ADJECTIVE
        return WordClass.INDEFINITE


def _verb_class(form: str, lexeme: str) -> WordClass:
    if form == lexeme:
        return WordClass.INFINITIVE
    if form.endswith(("ând", "ind")):
        return WordClass.GERUND
    participle = "(?:[up]t|s)[ăa]?$" if lexeme.endswith("e") else "[aiuâ]t(?:[ăae]|ul|ei|ele)?$"
    if re.search(participle, form[len(lexeme) - 2 :]):
        return WordClass.PARTICIPLE if form[-1] in "ts" else _adjective_class(form, lexeme)
    return WordClass.PAST if re.search("(?:ea|au|[aiu]se)$", form) else WordClass.FINITE


def _adjective_class(form: str, lexeme: str) -> WordClass:
    if form != lexeme and form.endswith(_GENITIVES):
        return WordClass.GENITIVE
    if form != lexeme and form.endswith(("a", "ul", "ele", "ii")):
        return WordClass.LEADING
    return WordClass.FEMININE if form.endswith(("ă", "oare")) else WordClass.ADJECTIVE


def _noun_class(form: str, lexeme: str) -> WordClass:
    if form == lexeme or form.endswith("ă"):
        return WordClass.INDEFINITE
    if form.endswith(_GENITIVES):
        return WordClass.GENITIVE
    if form.endswith(("a", "ul")):
        return WordClass.DEFINITE
    if form.endswith("ii") and not lexeme.endswith(("ie", "iu")):
        return WordClass.GENITIVE if lexeme[-1] in "ăe" else WordClass.DEFINITE_PLURAL
    return WordClass.DEFINITE_PLURAL if form.endswith(("ele", "ile")) else WordClass.PLURAL
