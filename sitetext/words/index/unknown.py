"""Tells the words that a dictionary lacks from those that only look new."""

import re
from collections.abc import Iterator

from sitetext.words.language.dictionary import Dictionary
from sitetext.words.language.rules import Language
from sitetext.words.language.segment import parts_of

SHORTEST_ROOT = 3
LONGEST_ELISION = 2  # l'homme, it's: in a language with no table of clitics


def is_explained(word: str, dictionary: Dictionary, language: Language) -> bool:
    """Whether a word that the dictionary lacks is still of no interest to its makers."""
    if len(word) == 1 or not language.is_native(word) or _is_variant(word, dictionary, language):
        return True
    parts = parts_of(word)
    if len(parts) == 1:
        return False
    clitics = set(map(language.plain, language.clitics))
    # A word after a clitic is judged itself, or "e-mail" could never be listed.
    return language.plain(parts[-1]) in clitics or all(
        (language.plain(part) in clitics if clitics else len(part) <= LONGEST_ELISION)
        or part in language.prefixes
        or _is_variant(part, dictionary, language)
        for part in parts
    )


def roots(word: str, language: Language) -> Iterator[tuple[str, str]]:
    """The word as it is, and then under each of its possible prefixes."""
    yield "", word
    for prefix in language.prefixes:
        if word.startswith(prefix) and len(word) >= len(prefix) + SHORTEST_ROOT:
            yield prefix, word[len(prefix) :]


def _is_variant(word: str, dictionary: Dictionary, language: Language) -> bool:
    for _, root in roots(word, language):
        modern = language.plain(root) if language.marks_are_optional else root
        for old, new in language.old_spellings:
            modern = re.sub(old, new, modern)
        if any(dictionary.spellings(spelling) for spelling in {root, modern}):
            return True
    return False
