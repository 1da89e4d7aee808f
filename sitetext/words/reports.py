"""The CSV files."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter

from sitetext.base.digest import fingerprint
from sitetext.base.spreadsheet import write_csv
from sitetext.settings.declared import Settings
from sitetext.words.examples import examples_of, unknown_with_examples
from sitetext.words.index import UNKNOWN, Index
from sitetext.words.options import Options, words_folder

Rows = Iterable[Sequence[object]]
_FREQUENCY = "SELECT word, plain, count, pages, known FROM words ORDER BY count DESC, word"
_HEADWORDS = (
    f"SELECT lexeme, word FROM lexemes UNION ALL SELECT word, id FROM words WHERE {UNKNOWN}"
    " ORDER BY 1"
)


def write_reports(
    index: Index, settings: Settings, options: Options, step_done: Callable[[], None]
) -> bool:
    """Writes those that are missing or out of date. Returns whether there were any."""
    sites = [(site.name, site.label, bool(site.depth)) for site in settings.sites]
    reports: list[tuple[str, str, Rows, object]] = [
        ("frequency.csv", "word plain count pages known", index.rows(_FREQUENCY), None),
        ("unknown.csv", "word count example url", unknown_with_examples(index), None),
        ("examples.csv", "lexeme sentence url", _examples(index, options), options.lookup),
        ("diacritics.csv", "site words share cedilla_share", _diacritics(index, settings), sites),
    ]
    wrote = False
    for name, header, rows, shaped_by in reports:
        path, version = (
            words_folder(settings) / name,
            fingerprint(index.note("revision"), shaped_by),
        )
        if index.note(name) != version or not path.exists():
            write_csv(path, header.split(), rows)
            index.set_note(name, version)
            wrote = True
            step_done()
    return wrote


def _examples(index: Index, options: Options) -> Rows:
    if options.lookup:
        asked = (options.language.fold(word) for word in options.lookup)
        headwords = dict.fromkeys(
            row for word in asked for row in _headwords(index, word, options.language.plain(word))
        )
        rows: Iterable[tuple[str, int]] = headwords
    else:
        rows = index.rows(_HEADWORDS)
    for headword, forms in groupby(rows, itemgetter(0)):
        for example in examples_of(index, [word_id for _, word_id in forms]):
            yield headword, *example


def _headwords(index: Index, word: str, plain: str) -> Iterator[tuple[str, int]]:
    """A lexeme stands for itself, and a form for its lexemes. Diacritics may be left out."""
    forms_of = "SELECT lexeme, word FROM lexemes WHERE lexeme = ?"
    if rows := index.all(forms_of, word):
        yield from rows
        return
    forms = index.all("SELECT word, id FROM words WHERE word = ? AND known", word)
    for form, word_id in forms or index.all("SELECT word, id FROM words WHERE plain = ?", plain):
        lexemes = index.all("SELECT lexeme FROM lexemes WHERE word = ?", word_id)
        for (lexeme,) in lexemes:
            yield from index.all(forms_of, lexeme)
        if not lexemes:
            yield form, word_id


def _diacritics(index: Index, settings: Settings) -> Rows:
    query = "SELECT site, sum(words), sum(marked), sum(cedillas), sum(commas) FROM pages GROUP BY 1"
    totals = {site: numbers for site, *numbers in index.all(query)}
    for site in settings.sites:
        words, marked, cedillas, commas = totals.get(site.name, (0, 0, 0, 0))
        if site.depth or words:
            yield site.label, words, _share(marked, words), _share(cedillas, cedillas + commas)


def _share(part: int, whole: int) -> float:
    return round(part / whole, 4) if whole else 0.0
