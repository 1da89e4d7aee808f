"""Finds the headwords that a typed word stands for."""

from sitetext.words.db import lexicon, unknown
from sitetext.words.db.schema import WordsDatabase
from sitetext.words.index.examples import MOSTLY
from sitetext.words.language.dictionary import open_dictionary
from sitetext.words.language.lemmas import Lemmatiser, lemmatiser_for
from sitetext.words.language.rules import Language
from sitetext.words.language.segment import is_word
from sitetext.words.settings import WordSettings


def headwords_for(db: WordsDatabase, word: str, options: WordSettings) -> list[str]:
    """The word itself, if it is a headword, and then all of which it may be a form.

    A word with no diacritics stands for each of its spellings: tari is a form of tare, and țări
    of țară. So does a misspelt one.
    """
    language = options.language
    plain = language.plain(word)
    is_exact = word != plain and lexicon.is_known(db, word)
    seen = sorted(lexicon.spellings_of(db, word, plain), key=lambda form: -form.count)
    names = [word]
    for form in seen:
        if form.word == word or not is_exact:
            names += _filed_under(db, form.id)
    if not is_exact and is_word(word):
        lemmatiser = lemmatiser_for(open_dictionary(db, options), language)
        names += lemmatiser.lexemes_of_any_spelling(word) or _guesses(
            db, word, lemmatiser, language
        )
    # Beside a headword, one that the index has only by doubtful forms is noise: три, of тереть.
    least = MOSTLY if lexicon.forms_of(db, word) else 0
    return [
        name
        for name in dict.fromkeys(names)
        if any(name == word or form.share >= least for form in lexicon.forms_of(db, name))
    ]


def _guesses(db: WordsDatabase, word: str, lemmatiser: Lemmatiser, language: Language) -> list[str]:
    """The unknown words of which this may be a form that nobody has written."""
    guesses = [language.without_ending(word), *lemmatiser.guesses(word)]
    return [name for guess in guesses for name in unknown.headwords_like(db, language.plain(guess))]


def _filed_under(db: WordsDatabase, word: int) -> list[str]:
    headword = unknown.headword_of(db, word)
    return [headword] if headword else lexicon.lexemes_of(db, word)
