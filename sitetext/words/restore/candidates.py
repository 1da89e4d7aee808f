"""The spellings that a word without its marks may stand for."""

import re
from functools import lru_cache
from typing import NamedTuple

from sitetext.words.db import model
from sitetext.words.db.schema import WordsDatabase
from sitetext.words.index.unknown import roots
from sitetext.words.language.classes import Classifier
from sitetext.words.language.dictionary import Dictionary
from sitetext.words.language.lemmas import lemmatiser_for
from sitetext.words.language.rules import Language

CACHED_WORDS = 25_000


class Candidate(NamedTuple):
    """One spelling of a word, with the evidence for it."""

    form: str
    seen: int  # in text that teaches
    grammar: str = ""  # empty when the dictionary lacks the word
    relatives: int = 0  # how often its most frequent lexeme was seen, in any form
    classes: tuple[str, ...] = ()  # its word classes, the likeliest first
    is_common: bool = False  # the lemmatiser has it too; a spelling dictionary has many rarities

    @property
    def label(self) -> str:
        return f"{self.grammar}/{self.form[-1]}"


class Candidates:
    """`of(plain)` gives a word's candidates, and remembers them."""

    def __init__(self, db: WordsDatabase, dictionary: Dictionary, language: Language) -> None:
        self._db, self._dictionary, self._language = db, dictionary, language
        self._lemmatiser = lemmatiser_for(dictionary, language)
        self._classifier = Classifier(self._lemmatiser)
        self.of = lru_cache(CACHED_WORDS)(self._find)

    def _find(self, plain: str) -> tuple[Candidate, ...]:
        """From the index and the dictionary, the most frequent first."""
        seen = model.form_counts(self._db, plain)
        found = [self._describe(form, root, seen.pop(form, 0)) for form, root in self._known(plain)]
        found += [Candidate(form, count) for form, count in seen.items()]
        return tuple(sorted(found, key=lambda candidate: (-candidate.seen, candidate.form)))

    def _known(self, plain: str) -> list[tuple[str, str]]:
        """Each spelling, with the part of it that the dictionary has."""
        for body in dict.fromkeys((plain, re.sub(self._language.linking, "", plain))):
            for prefix, root in roots(body, self._language):
                if forms := self._dictionary.spellings(root):
                    return [(prefix + form + plain[len(body) :], form) for form in forms]
        return self._old_spellings(plain)

    def _old_spellings(self, plain: str) -> list[tuple[str, str]]:
        """Some still write î for â."""
        places = [found.start() for found in re.finditer(r"\Bi\B", plain)]
        return [
            (f"{form[:at]}î{form[at + 1 :]}", form)
            for at in places
            for form in self._dictionary.spellings(f"{plain[:at]}â{plain[at + 1 :]}")
        ]

    def _describe(self, form: str, root: str, seen: int) -> Candidate:
        shares = self._lemmatiser.lexemes(root)
        counts = model.lexeme_counts(self._db, list(shares))
        likeliest = sorted(shares, key=lambda name: -shares[name] * (counts.get(name, 0) + 1))
        classes = dict.fromkeys(self._classifier.class_of(root, name) for name in likeliest)
        relatives = max(counts.values(), default=0)
        grammar, is_common = self._dictionary.grammar(root), bool(self._lemmatiser.lemma(root))
        return Candidate(form, seen, grammar, relatives, tuple(classes), is_common)


def with_other_endings(form: str, language: Language) -> list[str]:
    """A last letter's mark is often a matter of grammar, which only the context can settle."""
    last = language.plain(form[-1])
    forms = [form[:-1] + letter for letter in last + language.marks.get(last, "")]
    return [other for other in forms if other == form or not re.search(language.never, other[-2:])]
