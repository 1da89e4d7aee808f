"""Looks each new word up, and tells those that a dictionary lacks from those that only look new."""

import re
from collections.abc import Iterator

from sitetext.words.db.lexicon import Check
from sitetext.words.db.unknown import Basis
from sitetext.words.language.dictionary import Dictionary
from sitetext.words.language.lemmas import Shares, lemmatiser_for
from sitetext.words.language.rules import Language
from sitetext.words.language.segment import parts_of

SHORTEST_ROOT = 3
LIKELY_SHARE = 0.9  # of a predicted lexeme, to list a word under it though nobody wrote it
LONGEST_ELISION = 2  # l'homme, it's: in a language with no table of clitics


class WordChecker:
    """Finds out all that the index keeps about a word apart from its counts."""

    def __init__(self, dictionary: Dictionary, language: Language) -> None:
        self._dictionary, self._language = dictionary, language
        self._lemmatiser = lemmatiser_for(dictionary, language)
        self._clitics = set(map(language.plain, language.clitics))

    def check(self, word: str) -> Check:
        plain, lexemes = self._language.plain(word), self._lemmatiser.lexemes(word)
        if self._lemmatiser.stems(word):
            return Check(plain, True, lexemes, [])
        stem = self._language.without_ending(word)
        if any(map(self._lemmatiser.stems, lexemes)) or self._is_explained(stem):
            if not lexemes and self._language.is_native(word):
                lexemes = self._lemmatiser.lexemes_of_any_spelling(word)
            return Check(plain, False, lexemes, [])
        guesses = self._guesses(word, stem, lexemes)
        rows = [(name, self._language.plain(name), basis) for name, basis in guesses.items()]
        return Check(plain, False, lexemes or self._lemmatiser.predicted(word), rows)

    def _guesses(self, word: str, stem: str, lexemes: Shares) -> dict[str, Basis]:
        if stem != word:
            return {stem: Basis.SURE}
        if lexemes:
            return {max(lexemes, key=lexemes.__getitem__): Basis.SURE}
        new = [name for name in self._lemmatiser.guesses(word) if not self._lemmatiser.stems(name)]
        predicted = self._lemmatiser.predicted(word)
        likely = [name for name in new if predicted.get(name, 0) >= LIKELY_SHARE]
        guesses = dict.fromkeys(new, Basis.ENDING) | {word: Basis.WRITTEN}
        return guesses | dict.fromkeys(likely, Basis.LIKELY)

    def _is_explained(self, word: str) -> bool:
        """Whether a word that the dictionary lacks is still of no interest to its makers."""
        language, clitics = self._language, self._clitics
        if len(word) == 1 or not language.is_native(word) or self._is_variant(word):
            return True
        parts = parts_of(word)
        if len(parts) == 1:
            return False
        # A word after a clitic is judged itself, or "e-mail" could never be listed.
        return language.plain(parts[-1]) in clitics or all(
            (language.plain(part) in clitics if clitics else len(part) <= LONGEST_ELISION)
            or part in language.prefixes
            or self._is_variant(part)
            for part in parts
        )

    def _is_variant(self, word: str) -> bool:
        language = self._language
        for _, root in roots(word, language):
            modern = language.plain(root) if language.marks_are_optional else root
            for old, new in language.old_spellings:
                modern = re.sub(old, new, modern)
            if any(self._dictionary.spellings(spelling) for spelling in {root, modern}):
                return True
        return False


def roots(word: str, language: Language) -> Iterator[tuple[str, str]]:
    """The word as it is, and then under each of its possible prefixes."""
    yield "", word
    for prefix in language.prefixes:
        if word.startswith(prefix) and len(word) >= len(prefix) + SHORTEST_ROOT:
            yield prefix, word[len(prefix) :]
