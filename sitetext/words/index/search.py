"""Finds the headwords that a typed word stands for."""

from sitetext.words.db import lexicon, unknown
from sitetext.words.db.schema import WordsDatabase
from sitetext.words.language.dictionary import open_dictionary
from sitetext.words.language.lemmas import lemmatiser_for
from sitetext.words.language.segment import is_word
from sitetext.words.settings import WordSettings


def headwords_for(db: WordsDatabase, word: str, options: WordSettings) -> list[str]:
    """A headword stands for itself, and a form for its lexemes. Diacritics may be left out.

    The dictionaries are loaded only for a form that the index does not have.
    """
    if lexicon.forms_of(db, word):
        return [word]
    language = options.language
    seen = lexicon.spellings_of(db, word, language.plain(word))
    if lexicon.is_known(db, word):
        seen = [form for form in seen if form.word == word]
    names = [name for form in seen for name in _filed_under(db, form.id)]
    if not names and is_word(word):
        lemmatiser = lemmatiser_for(open_dictionary(db, options), language)
        names = list(lemmatiser.lexemes_of_any_spelling(word)) or lemmatiser.guesses(word)
    return [name for name in dict.fromkeys(names) if lexicon.forms_of(db, name)]


def _filed_under(db: WordsDatabase, word: int) -> list[str]:
    headword = unknown.headword_of(db, word)
    return [headword] if headword else lexicon.lexemes_of(db, word)
