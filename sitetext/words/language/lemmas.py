"""Files a word under its lexemes: by pymorphy3 for Russian, and by simplemma for other languages.

Each library is loaded when a word of its language is first asked about.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from typing import Any

from sitetext.words.language.dictionary import Dictionary
from sitetext.words.language.rules import Language, rewritten
from sitetext.words.language.segment import parts_of, word_of

LEAST_SHARE = 0.01  # a rarer reading of a form is left out
CACHED = 2000  # words; the index checks them in alphabetical order, so relatives are close
SHORTEST_STEM = 3
USUAL_WEIGHT = 3  # of simplemma's lemma, and of a form that is a headword, against 1 for others
_SIMPLEMMA_CODES = {"bs": "hbs", "hr": "hbs", "sr": "hbs", "no": "nb"}
# pymorphy3 files these under words that dictionaries treat as other ones.
_RUSSIAN_HEADWORDS = {"деньга": "деньги"}

# Each lexeme of a form, with the share of the form's uses that belong to it.
Shares = dict[str, float]


class Lemmatiser:
    """Gives a folded word's lexemes. The user's word list decides, where it names any."""

    def __init__(self, dictionary: Dictionary, language: Language) -> None:
        self._dictionary, self._language = dictionary, language
        self.stems = lru_cache(CACHED)(dictionary.stems)
        self.lemma = lru_cache(CACHED)(self._find_lemma)

    def lexemes(self, word: str) -> Shares:
        """Empty for a word that is in no dictionary, the user's or the lemmatiser's."""
        if listed := self._dictionary.lexemes(word):
            return _evenly(listed)
        if (host := self._without_clitics(word)) != word and (found := self.lexemes(host)):
            return found
        return self._look_up(word) or _evenly(self.stems(word))

    def lexemes_of_any_spelling(self, word: str) -> Shares:
        """Of what a user has typed, perhaps without its marks."""
        spellings = {word, *self._dictionary.spellings(word)}
        return _evenly({lexeme for spelling in spellings for lexeme in self.lexemes(spelling)})

    def guesses(self, word: str) -> list[str]:
        """What the headword of a word that is in no dictionary may be."""
        return self._possible(
            rewritten(word, self._language.inflections) + list(self.predicted(word))
        )

    def predicted(self, word: str) -> Shares:
        """The likeliest lexeme of a word that is in no dictionary, if its ending tells one."""
        return _evenly(self._possible(rewritten(word, self._language.plain_inflections)))

    def _possible(self, headwords: Iterable[str]) -> list[str]:
        return [
            name
            for name in dict.fromkeys(headwords)
            if len(name) >= SHORTEST_STEM and not re.search(self._language.no_headword, name)
        ]

    def _look_up(self, word: str) -> Shares:
        stems, rules, usual = self.stems(word), self._language, self.lemma(word)
        found = {usual}
        if rules.capital_nouns or (stems and not usual and stems != [word]):  # or it may be a name
            found.add(self.lemma(word.capitalize()))
        # simplemma has one lemma for a form. The definite form may show another: copii, copiii.
        found |= set(map(self.lemma, rewritten(word, rules.definite_plurals))) - {word}
        for stem in stems:
            prefix = self._lost_prefix(word, stem)
            if not (prefix and usual):
                found.update(prefix + name for name in self._headwords(word, stem))
        found.discard("")
        if len(found) < 2:
            return dict.fromkeys(found, 1)
        doubtful = found if usual == word else found - {usual}
        found -= {name for name in doubtful if self._is_inflected(name, found)}
        rare = set(rewritten(word, rules.rare_tenses)).intersection(stems)
        found = found.difference(*map(self._infinitives, rare)) or found
        weights = {name: USUAL_WEIGHT if name in (usual, word) else 1 for name in sorted(found)}
        return {name: weight / sum(weights.values()) for name, weight in weights.items()}

    def _headwords(self, word: str, stem: str) -> set[str]:
        """Hunspell's stem may be any form: joc is a headword too, but lucrez is only a form."""
        rules, lemma = self._language, self.lemma(stem)
        is_nominal = re.search(rules.noun_endings, word)
        if stem == self.lemma(word):  # a participle, say, belongs to its verb too
            return {stem} if is_nominal else {stem, lemma or stem}
        # Hunspell lists many an adjective's feminine as a word of its own.
        for masculine in set(rewritten(stem, rules.feminines)).intersection(self.stems(word)):
            is_noun = stem in map(self.lemma, rewritten(stem, rules.definites))
            return {stem} if is_noun else self._headwords(word, masculine)
        if lemma in ("", stem) and not self._infinitives(stem):
            return {stem}
        definite = any(self._is_form(form, stem) for form in rewritten(stem, rules.definites))
        if definite and is_nominal:
            return {stem}
        if not definite:
            is_trusted = lemma and lemma != stem and self.lemma(lemma) == lemma
            return {lemma} if is_trusted else self._infinitives(stem) or {lemma or stem}
        if len(word) > len(stem) + 1 and re.search(rules.verb_endings, word):
            return self._infinitives(stem) or {lemma or stem}
        return {stem, lemma or stem}

    def _is_inflected(self, name: str, others: set[str]) -> bool:
        """simplemma has many a plural as its own lemma, beside the singular."""
        stems = self.stems(name)
        is_of_another = name not in stems and not others.isdisjoint(stems)
        return is_of_another and name not in map(self.lemma, stems)

    def _infinitives(self, stem: str) -> set[str]:
        forms = rewritten(stem, self._language.infinitives)
        return set([form for form in forms if self._is_form(form, stem)][:1])

    def _is_form(self, form: str, stem: str) -> bool:
        return self.lemma(form) == stem or stem in self.stems(form)

    def _find_lemma(self, word: str) -> str:
        lemma = _simplemma(self._language.code)(word)
        return self._language.without_ending(word_of(lemma, self._language)) if lemma else ""

    def _lost_prefix(self, word: str, stem: str) -> str:
        """Hunspell takes off prefixes too, though they make another lexeme."""
        for prefix in self._language.prefixes:
            if word.startswith(prefix + stem[:2]) and not stem.startswith(prefix):
                return prefix
        return ""

    def _without_clitics(self, word: str) -> str:
        rules = self._language
        if "-" not in word or not rules.endings:
            return word
        first, *rest = parts_of(word)
        if not all(part in rules.clitics or part in rules.endings for part in rest):
            return word
        return re.sub(rules.linking, "", first)


class RussianLemmatiser(Lemmatiser):
    """pymorphy3 has every reading of a form, and how likely it is."""

    def guesses(self, word: str) -> list[str]:
        return self._possible([*self._shares(word), *rewritten(word, self._language.inflections)])

    def predicted(self, word: str) -> Shares:
        name, share = next(iter(self._shares(word).items()))
        # It takes many a loanword for a plural with no ending: сниффер, of сниффера.
        return {word if name.startswith(word) else name: share}

    def _look_up(self, word: str) -> Shares:
        is_known = self.stems(word) or russian_morphology().word_is_known(word)
        return self._shares(word) if is_known else {}

    def _shares(self, word: str) -> Shares:
        readings, stems = _readings(word), self.stems(word)
        nouns = {each.normal_form for each in readings if each.tag.POS == "NOUN"}
        # Of two nouns with the same form, pymorphy3 cannot tell the rare one: мере is not меря.
        rare = nouns.difference(stems) if nouns.intersection(stems) - {word} else set()
        scores: Counter[str] = Counter()
        for each in readings:
            scores[_russian_headword(each)] += each.score / (10 if each.normal_form in rare else 1)
        least = LEAST_SHARE * scores.total()
        kept = {name: score for name, score in scores.most_common() if score >= least}
        return {name: score / sum(kept.values()) for name, score in kept.items()}


@lru_cache(maxsize=1)
def _readings(word: str) -> list[Any]:
    return list(russian_morphology().parse(word))


def _russian_headword(reading: Any) -> str:
    """Dictionaries list счастье, лучший and должен, not счастие, хороший and должный for them."""
    name, grammemes = reading.normal_form, reading.tag.grammemes
    if name.endswith("ие") and reading.word.startswith(f"{name[:-2]}ь"):
        return f"{name[:-2]}ье"
    if "Supr" in grammemes and (own := reading.inflect({"masc", "sing", "nomn"})):
        return str(own.word)
    if "ADJS" in grammemes and name == "должный":
        return "должен"
    return str(_RUSSIAN_HEADWORDS.get(name, name))


def lemmatiser_for(dictionary: Dictionary, language: Language) -> Lemmatiser:
    return (RussianLemmatiser if language.code == "ru" else Lemmatiser)(dictionary, language)


@cache
def russian_morphology() -> Any:
    import pymorphy3

    return pymorphy3.MorphAnalyzer()


@cache
def _simplemma(code: str) -> Callable[[str], str | None]:
    """Its dictionary alone, kept packed: unpacked, Polish or German would take over 150 MB."""
    from simplemma.strategies import DictionaryLookupStrategy, StreamDictionaryFactory

    code, factory = _SIMPLEMMA_CODES.get(code, code), StreamDictionaryFactory()
    try:
        factory.get_dictionary(code)
    except ValueError:  # it lacks the language
        return lambda _: None
    lookup = DictionaryLookupStrategy(factory)
    return lambda word: lookup.exact_lemma(word, code)


def _evenly(lexemes: Iterable[str]) -> Shares:
    names = sorted(lexemes)
    return {name: 1 / len(names) for name in names}
