"""The CSV files."""

from collections.abc import Callable, Iterable, Sequence

from sitetext.base.files import output_stamp
from sitetext.base.spreadsheet import write_csv
from sitetext.settings.declared import Settings
from sitetext.words.db import counts, examples, lexicon, pages
from sitetext.words.db.schema import WordsDatabase
from sitetext.words.index.examples import (
    UnknownWord,
    best_examples,
    printable_examples,
    unknown_words,
)
from sitetext.words.index.search import headwords_for
from sitetext.words.settings import WordSettings, words_folder

Rows = Iterable[Sequence[object]]


def write_reports(
    db: WordsDatabase, settings: Settings, options: WordSettings, step_done: Callable[[], None]
) -> bool:
    """Writes those that are missing or out of date. Returns whether there were any."""
    sites = [(site.name, site.label, bool(site.depth)) for site in settings.sites]
    reports: list[tuple[str, str, Rows, object]] = [
        ("frequency.csv", "word plain count pages known", counts.frequencies(db), None),
        ("unknown.csv", " ".join(UnknownWord._fields), unknown_words(db), None),
        ("examples.csv", "lexeme sentence url", _examples(db, options), options.lookup),
        ("diacritics.csv", "site words share cedilla_share", _diacritics(db, settings), sites),
    ]
    wrote = False
    for name, header, rows, shaped_by in reports:
        path, inputs = words_folder(settings) / name, (db.note("revision"), shaped_by)
        if db.note(name) != output_stamp([path], inputs):
            write_csv(path, header.split(), rows)
            db.set_note(name, output_stamp([path], inputs))
            wrote = True
            step_done()
    return wrote


def _examples(db: WordsDatabase, options: WordSettings) -> Rows:
    """A word that was asked for gets the best sentences there are, however poor."""
    if options.lookup:
        asked = (options.language.fold(word) for word in options.lookup)
        for name in dict.fromkeys(n for word in asked for n in headwords_for(db, word, options)):
            forms = {form.id: form.share for form in lexicon.forms_of(db, name)}
            for example in best_examples(examples.of_words(db, list(forms)), forms):
                yield name, *example
    else:
        yield from ((name, *example) for name, example in printable_examples(db))


def _diacritics(db: WordsDatabase, settings: Settings) -> Rows:
    totals = pages.site_totals(db)
    for site in settings.sites:
        words, marked, cedillas, commas = totals.get(site.name, (0, 0, 0, 0))
        if site.depth or words:
            yield site.label, words, _share(marked, words), _share(cedillas, cedillas + commas)


def _share(part: int, whole: int) -> float:
    return round(part / whole, 4) if whole else 0.0
