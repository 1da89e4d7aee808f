"""The word index as a job: index, write the reports, restore."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial

from sitetext.base.database import Damaged
from sitetext.base.digest import fingerprint
from sitetext.base.wording import count_of
from sitetext.jobs.context import Context
from sitetext.jobs.job import Job, Outcome, Report
from sitetext.jobs.ledger import Action
from sitetext.settings.declared import Settings
from sitetext.store.db import Store
from sitetext.store.site_queries import paragraphs_of, stored_texts
from sitetext.words.db import counts, pages, unknown
from sitetext.words.db.schema import FILE_NAME, WordsDatabase
from sitetext.words.index.indexer import Indexer, SourcePage
from sitetext.words.index.reports import write_reports
from sitetext.words.language.dictionary import dictionary_version
from sitetext.words.restore.folder import RestoreFolder
from sitetext.words.restore.restorer import has_model
from sitetext.words.settings import WordSettings, read_options, words_folder

NAME = "words"


def make_jobs(settings: Settings) -> tuple[list[Job], list[str]]:
    options, problems = read_options(settings)
    if not options:
        return [], problems
    version = fingerprint(dictionary_version(options), options.lookup, settings.csv_encoding)
    return [Job(NAME, version, partial(_run, options))], []


def _run(options: WordSettings, context: Context) -> Report:
    folder = words_folder(context.settings)
    folder.mkdir(parents=True, exist_ok=True)
    with closing(WordsDatabase(folder / FILE_NAME)) as db:
        try:
            return _work(db.open(), context, options)
        except Damaged as damage:
            if damage.path != db.path:
                raise
            aside = db.set_aside()
            context.log.problem(
                f"{damage}; it is set aside as {aside.name} and made anew from the stored pages"
            )
        return _work(db, context, options)


def _work(db: WordsDatabase, context: Context, options: WordSettings) -> Report:
    settings, log, ledger = context.settings, context.log, context.ledger
    db.use_large_cache()
    indexer = Indexer(db, options, context.clock, partial(context.progress, NAME))
    pages.forget_versions(db, queued := ledger.queued(Action.INDEX))
    indexer.count_pages(_source(context.store, [site.name for site in settings.crawled_sites]))
    for url in queued:
        ledger.dequeue(Action.INDEX, url)
    indexer.describe_words(settings.csv_encoding)
    is_new = write_reports(db, settings, options, indexer.step_done)
    log.short(f"{NAME}: {_summary(db, indexer.pages) if is_new else 'nothing new'}")

    folder = RestoreFolder(db, options, context.clock, log)
    if restored := folder.restore_all(settings.csv_encoding):
        log.short(f"{NAME}: diacritics restored in {count_of(restored, 'file')}")
    # The panel cannot wait for training: it gets a first model, and asks for more when it is used.
    if (settings.panel_password and not has_model(db, options)) or ledger.queued(Action.LEARN):
        folder.train()
        ledger.dequeue(Action.LEARN, "diacritics")
    outcome = Outcome.PARTLY if log.problems else Outcome.OK
    is_idle = not (is_new or restored or log.problems)
    return Report(outcome, indexer.pages, indexer.bytes, idle=is_idle)


def _source(store: Store, sites: Iterable[str]) -> Iterator[SourcePage]:
    """All that the index reads from the page store."""
    for site in sites:
        for each in stored_texts(store, site):
            yield SourcePage(each.url, site, each.version, partial(paragraphs_of, store, each))


def _summary(db: WordsDatabase, new_pages: int) -> str:
    (all_pages, words), distinct = counts.totals(db), counts.count_different(db)
    return (
        f"{count_of(new_pages, 'page')} indexed; {count_of(words, 'word')} on"
        f" {count_of(all_pages, 'page')} in all, {distinct} different,"
        f" {unknown.count_rows(db)} unknown"
    )
