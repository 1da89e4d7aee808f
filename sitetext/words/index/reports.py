"""The CSV files."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from operator import itemgetter

from sitetext.base.files import output_stamp
from sitetext.base.spreadsheet import write_csv
from sitetext.settings.declared import Settings
from sitetext.words.db import lexicon, pages
from sitetext.words.db.schema import WordsDatabase
from sitetext.words.settings import WordSettings, words_folder

Rows = Iterable[Sequence[object]]


def write_reports(
    db: WordsDatabase, settings: Settings, options: WordSettings, step_done: Callable[[], None]
) -> bool:
    """Writes those that are missing or out of date. Returns whether there were any."""
    sites = [(site.name, site.label, bool(site.depth)) for site in settings.sites]
    reports: list[tuple[str, str, Rows, object]] = [
        ("frequency.csv", "word plain count pages known", lexicon.frequencies(db), None),
        ("unknown.csv", "word count example url", lexicon.unknown_with_examples(db), None),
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
    asked = [
        (word, options.language.plain(word)) for word in map(options.language.fold, options.lookup)
    ]
    found = dict.fromkeys(row for word in asked for row in lexicon.headwords_for(db, *word))
    rows = found if asked else lexicon.all_headwords(db)
    for headword, forms in groupby(rows, itemgetter(0)):
        for example in lexicon.examples_of(db, [word_id for _, word_id in forms]):
            yield headword, *example


def _diacritics(db: WordsDatabase, settings: Settings) -> Rows:
    totals = pages.site_totals(db)
    for site in settings.sites:
        words, marked, cedillas, commas = totals.get(site.name, (0, 0, 0, 0))
        if site.depth or words:
            yield site.label, words, _share(marked, words), _share(cedillas, cedillas + commas)


def _share(part: int, whole: int) -> float:
    return round(part / whole, 4) if whole else 0.0
