"""The spellings that a word without its marks may stand for."""

import re
from functools import lru_cache
from typing import NamedTuple

from sitetext.words.db import model
from sitetext.words.db.schema import WordsDatabase
from sitetext.words.index.unknown import roots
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


class Candidates:
    """`of(plain)` gives a word's candidates, and remembers them."""

    def __init__(self, db: WordsDatabase, dictionary: Dictionary, language: Language) -> None:
        self._db, self._dictionary, self._language = db, dictionary, language
        self._lemmatiser = lemmatiser_for(dictionary, language)
        self.of = lru_cache(CACHED_WORDS)(self._find)

    def _find(self, plain: str) -> tuple[Candidate, ...]:
        """From the index and the dictionary, the most frequent first."""
        seen = model.form_counts(self._db, plain)
        found = [
            Candidate(
                form, seen.pop(form, 0), self._dictionary.grammar(root), self._relatives(root)
            )
            for form, root in self._known(plain)
        ]
        found += [Candidate(form, count) for form, count in seen.items()]
        return tuple(sorted(found, key=lambda candidate: (-candidate.seen, candidate.form)))

    def _known(self, plain: str) -> list[tuple[str, str]]:
        """Each spelling, with the part of it that the dictionary has."""
        for body in dict.fromkeys((plain, re.sub(self._language.linking, "", plain))):
            for prefix, root in roots(body, self._language):
                if forms := self._dictionary.spellings(root):
                    return [(prefix + form + plain[len(body) :], form) for form in forms]
        return []

    def _relatives(self, form: str) -> int:
        return model.top_lexeme_count(self._db, list(self._lemmatiser.lexemes(form)))


def with_other_endings(form: str, language: Language) -> list[str]:
    """A last letter's mark is often a matter of grammar, which only the context can settle."""
    last = language.plain(form[-1])
    forms = [form[:-1] + letter for letter in last + language.marks.get(last, "")]
    return [other for other in forms if other == form or not re.search(language.never, other[-2:])]
