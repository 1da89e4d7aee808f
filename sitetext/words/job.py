"""The word index as a job: index, write the reports, restore."""

from contextlib import closing
from functools import partial

from sitetext.base.database import Damaged
from sitetext.base.digest import fingerprint
from sitetext.base.wording import count_of
from sitetext.jobs.context import Context
from sitetext.jobs.job import Job, Outcome, Report
from sitetext.settings.declared import Settings
from sitetext.words.dictionary import dictionary_version
from sitetext.words.index import FILE_NAME, UNKNOWN, Index
from sitetext.words.indexing import NAME, Indexer
from sitetext.words.options import Options, read_options, words_folder
from sitetext.words.reports import write_reports
from sitetext.words.restore.folder import restore_files

CACHE_KB = 16_000


def make_jobs(settings: Settings) -> tuple[list[Job], list[str]]:
    options, problems = read_options(settings)
    if not options:
        return [], problems
    version = fingerprint(dictionary_version(options), options.lookup, settings.csv_encoding)
    return [Job(NAME, version, partial(_run, options))], []


def _run(options: Options, context: Context) -> Report:
    folder = words_folder(context.settings)
    folder.mkdir(parents=True, exist_ok=True)
    with closing(Index(folder / FILE_NAME)) as index:
        try:
            return _work(index.open(), context, options)
        except Damaged as damage:
            if damage.path != index.path:
                raise
            aside = index.set_aside()
            context.log.problem(
                f"{damage}; it is set aside as {aside.name} and made anew from the stored pages"
            )
        return _work(index, context, options)


def _work(index: Index, context: Context, options: Options) -> Report:
    index.run(f"PRAGMA cache_size = -{CACHE_KB}")
    indexer = Indexer(index, context, options)
    indexer.update()
    is_new = write_reports(index, context.settings, options, indexer.step_done)
    context.log.short(f"{NAME}: {_summary(index, indexer.pages) if is_new else 'nothing new'}")
    restored = restore_files(index, context, options)
    if restored:
        context.log.short(f"{NAME}: diacritics restored in {count_of(restored, 'file')}")
    outcome = Outcome.PARTLY if context.log.problems else Outcome.OK
    is_idle = not (is_new or restored or context.log.problems)
    return Report(outcome, indexer.pages, indexer.bytes, idle=is_idle)


def _summary(index: Index, new_pages: int) -> str:
    [(pages, words)] = index.all("SELECT count(*), coalesce(sum(words), 0) FROM pages")
    distinct = index.value("SELECT count(*) FROM words")
    unknown = index.value(f"SELECT count(*) FROM words WHERE {UNKNOWN}")
    return (
        f"{count_of(new_pages, 'page')} indexed; {count_of(words, 'word')} on"
        f" {count_of(pages, 'page')} in all, {distinct} different, {unknown} unknown"
    )
