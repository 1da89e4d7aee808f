"""Restores Russian ё from a morphological dictionary and the grammar of the neighbouring words.

A wrong ё is worse than a missing one, as е is always a correct spelling. So ё is written only in
a form that the dictionary has, and only when that reading is far likelier than the rest.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from sitetext.text.html.elements import words
from sitetext.words.language.dictionary import Dictionary
from sitetext.words.language.lemmas import russian_morphology
from sitetext.words.restore.tokens import EDGE, Ranked, Token, in_windows

SURE = 0.85  # the probability from which ё is written
LEAST_SIGHTINGS = 2  # of a word with ё that only the crawled text has
REACH = 5
LONGEST_ABBREVIATION = 3  # letters

_GOVERNED = {
    preposition: words(cases)
    for cases, prepositions in {
        "gent gen2": "без для до из от у около возле кроме после среди вокруг ради против",
        "datv": "к ко",
        "accs": "про через сквозь",
        "ablt": "над перед между",
        "loct loc2": "при",
        "accs loct loc2": "в во на о об обо",
        "accs ablt": "за под",
        "gent gen2 ablt": "с со",
    }.items()
    for preposition in words(prepositions)
}
_CASES = words("nomn gent gen2 datv accs ablt loct loc2")
_NAMES = words("Name Surn Patr Geox Orgn Trad")
_PLURAL_NOMINALS = [
    f"{kind} plur {case}" for kind in ("NOUN", "ADJF", "PRTF", "NPRO") for case in ("nomn", "accs")
]
_AFTER_EVERYTHING = words("- равно же еще более менее больше меньше чаще реже")
_WHAT, _WHO = words("что чего чем чему"), words("кто кого кому кем которые")
_SKIPPED = words("не же уже ли бы ведь еще так очень тоже только уж")  # between все and its word
_NUMERALS = ("трёх", "четырёх")
_SENTENCE_ENDS = {EDGE, ".", "!", "?", '"', "—", ":"}


class Reading(NamedTuple):
    """One way to understand a form."""

    spelling: str
    grammemes: frozenset[str]
    score: float


class YoRanker:
    """`crawled` gives how often the index has seen each spelling of a plain word."""

    def __init__(self, dictionary: Dictionary, crawled: Callable[[str], dict[str, int]]) -> None:
        self._crawled, self._stems = lru_cache(10_000)(crawled), lru_cache(10_000)(dictionary.stems)

    def rank(self, tokens: Iterator[Token]) -> Iterator[tuple[Token, Ranked]]:
        for left, token, right in in_windows(tokens, REACH):
            if "е" in token.typed and "ё" not in token.typed:
                chances = self._chances(token, left[::-1], right)
                total = sum(chances.values())
                ranked = sorted(((p / total, form) for form, p in chances.items()), reverse=True)
                if ranked[0][0] < SURE:
                    plain = (chances.get(token.plain, 0) / total, token.plain)
                    ranked = [plain, *(pair for pair in ranked if pair[1] != token.plain)]
                yield token, ranked

    def _chances(
        self, token: Token, before: Sequence[Token], after: Sequence[Token]
    ) -> dict[str, float]:
        """`before` and `after` both start beside the word."""
        word, found = token.plain, _readings(token.plain)
        if word == "все":
            chance = _chance_of_everything(before, after)
            return {"всё": chance, "все": 1 - chance}
        if _is_abbreviation(token, after):
            return {word: 1}
        if not found:
            return self._unlisted(word)
        if after[0].plain == "-" and word.endswith("о"):  # тёмно-синий is from тёмный
            adjectives = _readings(f"{word[:-1]}ый")
            found = [
                each._replace(spelling=f"{each.spelling[:-2]}о") for each in adjectives
            ] or found
        if len({each.spelling for each in found}) > 1:
            found = _fitting(found, token, before, after)
        chances: dict[str, float] = {}
        for each in found:
            chances[each.spelling] = chances.get(each.spelling, 0) + each.score
        return {form: p for form, p in chances.items() if not self._is_refused(form, word)} or {
            word: 1
        }

    def _is_refused(self, form: str, plain: str) -> bool:
        """The user's dictionary cannot vouch for a ё, but one that writes ё can rule it out."""
        stems = self._stems
        return form != plain and not stems(form) and bool(stems(plain) and stems("идёт"))

    def _unlisted(self, word: str) -> dict[str, float]:
        """A name or a coinage."""
        for numeral in _NUMERALS:
            rest = word[len(numeral) :]
            if word.startswith(numeral.replace("ё", "е")) and len(rest) > 4:
                return {numeral + rest: 1}
        seen = {form: n for form, n in self._crawled(word).items() if n >= LEAST_SIGHTINGS}
        return dict(seen) or {word: 1}


@lru_cache(maxsize=20_000)
def _readings(word: str) -> Sequence[Reading]:
    """None for a word that the dictionary lacks: its guesses are often non-words."""
    morphology = russian_morphology()
    found = morphology.parse(word) if word.isalpha() and morphology.word_is_known(word) else ()
    return [Reading(each.word, each.tag.grammemes, each.score) for each in found]


def _share(token: Token, *wanted: str) -> float:
    """How likely the token has one of these sets of grammemes, such as "VERB plur"."""
    found, sets = _readings(token.plain), [set(each.split()) for each in wanted]
    fitting = (each.score for each in found if any(s <= each.grammemes for s in sets))
    return sum(fitting) / (sum(each.score for each in found) or 1)


def _is_abbreviation(token: Token, after: Sequence[Token]) -> bool:
    """As in "мед. помощь"."""
    if len(token.plain) > LONGEST_ABBREVIATION:
        return False
    goes_on = after[1].shape == "aa" or after[1].plain in (",", "/")
    return after[0].plain == "." and goes_on and _share(token, "NOUN") > 0.5


def _fitting(
    found: Sequence[Reading], token: Token, before: Sequence[Token], after: Sequence[Token]
) -> Sequence[Reading]:
    """Leaves out the readings that the letter case or the neighbours rule out."""

    def keep(test: Callable[[frozenset[str]], object]) -> None:
        nonlocal found
        found = [each for each in found if test(each.grammemes)] or found

    keep(lambda tags: tags.isdisjoint({"Arch", "Erro", "Dist", "Infr"}))
    if token.shape == "aa":
        keep(_NAMES.isdisjoint)
    elif token.shape == "Aa" and before[0].plain not in _SENTENCE_ENDS:
        keep(_NAMES.intersection)
    if all("Name" in each.grammemes for each in found):  # Фёдор is not several women called Федора
        keep({"sing"}.issubset)
    if _share(after[0], "VERB") > SURE:  # Берет лежал
        keep(lambda tags: "VERB" not in tags)
    if any(not each.grammemes.isdisjoint({"NOUN", "ADJF"}) for each in found):
        keep(lambda tags: tags.isdisjoint({"1per", "impr"}))  # разъём, четвёртую
    if any("PRTS" in each.grammemes for each in found):  # сохранён
        keep(lambda tags: "ADJS" not in tags)
    if cases := _GOVERNED.get(before[0].plain):
        keep(cases.intersection)
        keep(lambda tags: "Abbr" not in tags)  # which fits any case
    elif before[0].plain in ("два", "две", "три", "четыре", "оба", "обе"):
        keep({"sing", "gent"}.issubset)
    elif not before[0].typed and _share(after[0], "VERB plur") > SURE:  # Звёзды сияют
        keep({"plur", "nomn"}.issubset)
    elif _share(before[0], "ADJF", "PRTF") > SURE and all(
        "NOUN" in each.grammemes for each in found
    ):
        agreeing = _CASES | {"sing", "plur"}
        forms = [each.grammemes & agreeing for each in _readings(before[0].plain)]
        keep(lambda tags: tags & agreeing in forms)
    return found


def _chance_of_everything(before: Sequence[Token], after: Sequence[Token]) -> float:
    """That все is всё, "everything", and not the plural "all". Half means that nothing tells."""
    last, first, second = before[0], after[0].plain, after[1].plain
    following = next((each for each in after if not _is_modifier(each)), after[-1])
    if first != "-" and _may_be_subject(last, after):
        return 0.4
    if first in _AFTER_EVERYTHING or (first == "," and second in _WHAT):
        return 0.97
    if first == "0" or _share(following, "NUMR") > 0.5 or (first == "," and second in _WHO):
        return 0.01
    neuter = _share(following, "neut sing nomn", "neut sing accs")
    if following.plain in ("это", "то") or neuter > 0.5:
        return 0.95
    if _share(following, *_PLURAL_NOMINALS) > neuter:
        return 0.01
    if _share(following, "VERB plur", "ADJS plur", "PRTS plur") > 0.5:
        return 0.5 if _share(last, "NPRO plur nomn") > 0.5 else 0.05  # они всё знают
    if _share(following, "VERB sing", "ADJS neut", "PRTS neut", "PRED", "COMP", "INFN") > 0.5:
        return 0.5 if _share(last, "NPRO plur nomn", "ADJS plur") > 0.5 else 0.95
    phrase = list(takewhile(lambda each: each.typed, after))
    if any(_share(each, "ADJS neut") > 0.1 for each in phrase[: after.index(following)]):
        return 0.9 if not any(_share(each, "plur") > 0.5 for each in (last, *phrase)) else 0.5
    if following.typed[:1].isalpha() and following.typed.isascii():
        return 0.4
    if _share(last, "plur") > 0.5 or _share(following, "NOUN plur") > 0.5:
        return 0.4
    if any(_share(each, "VERB plur", "ADJF plur accs", "PRTF plur accs") > 0.1 for each in phrase):
        return 0.4
    if any(_share(each, "VERB sing neut", "VERB sing 3per") > 0.5 for each in phrase):
        return 0.9
    if first in ("из", "без") or (following.typed and not _readings(following.plain)):
        return 0.4
    # After a singular verb it is an object, and "everybody" would then be всех.
    is_object = _share(last, "VERB sing", "INFN", "GRND") > 0.5 or last.plain in _GOVERNED
    return 0.9 if is_object or last.plain == "это" else 0.5


def _may_be_subject(last: Token, after: Sequence[Token]) -> bool:
    """A plural verb follows, and has no other subject: Все это знают. Все ещё спали."""
    between = ("это", "равно", "больше")
    verb = next((t for t in after if not (_is_modifier(t) or t.plain in between)), after[-1])
    is_first = not last.typed or _share(last, "CONJ") > 0.5
    return is_first and _share(verb, "VERB plur") > 0.5 and verb.plain != "были"


def _is_modifier(token: Token) -> bool:
    """A word that may stand between все and the one that shows its number."""
    is_neutral = _share(token, "ADVB", "PRCL") > 0.5 and token.plain not in ("это", "то")
    return is_neutral or token.plain in _SKIPPED
