"""Brings the index up to date with the page store and the dictionary.

Every step can be cut short by a kill or a pause, and the next run goes on from its last commit.
"""

from collections.abc import Iterator

from sitetext.base.digest import fingerprint
from sitetext.jobs.context import Context
from sitetext.store.sites import stored_texts
from sitetext.words import counting
from sitetext.words.dictionary import copy_word_list, dictionary_version, open_dictionary
from sitetext.words.index import Index
from sitetext.words.options import Options
from sitetext.words.pages import put_page
from sitetext.words.unknown import check_some_words, forget_checks

NAME = "words"
COUNTING_RULES = 1  # raise it when the same text would be counted differently
# Most pages touch the same parts of the file, so a commit for each would write them many times.
WORDS_IN_A_COMMIT = 30_000
PAGE_AS_WORDS = 30  # what a page costs besides its words


class Indexer:
    def __init__(self, index: Index, context: Context, options: Options) -> None:
        self._index, self._context, self._options = index, context, options
        self._language = options.language
        self.pages = self.bytes = 0  # of what was new or changed

    def update(self) -> None:
        """Pages come first: they are safe from the purge even if the dictionary is faulty."""
        self._follow_language()
        queued = self._context.ledger.queued("index")
        self._index.run_many(
            "UPDATE pages SET version = '', stale = 1 WHERE url = ?", ((url,) for url in queued)
        )
        self._in_commits(self._take_pages())
        self._in_commits(self._count_stale_pages())
        for url in queued:
            self._context.ledger.dequeue("index", url)
        self._in_commits(self._replace_examples())
        self._follow_dictionary()
        self._check_words()

    def step_done(self) -> None:
        clock = self._context.clock
        clock.advance()
        clock.rest()
        clock.check()

    def _in_commits(self, steps: Iterator[int]) -> None:
        """Each step gives the number of words that it read."""
        is_over = False
        while not is_over:
            work = 0
            with self._index.transaction():
                for words in steps:
                    work += words + PAGE_AS_WORDS
                    if work >= WORDS_IN_A_COMMIT:
                        break
                else:
                    is_over = True
            if not is_over:
                self.step_done()

    def _follow_language(self) -> None:
        rules = fingerprint(COUNTING_RULES, self._language.code)
        if self._index.note("counting") != rules:
            with self._index.transaction():
                counting.forget_counts(self._index)
                self._index.set_note("counting", rules)

    def _take_pages(self) -> Iterator[int]:
        index, store = self._index, self._context.store
        seen: set[int] = set()  # a page that two sites reach belongs to the first
        for site in self._context.settings.crawled_sites:
            for stored in stored_texts(store, site.name):
                row = index.one("SELECT id, site, version FROM pages WHERE url = ?", stored.url)
                if row and (row[0] in seen or row[1:] == (site.name, stored.version)):
                    seen.add(row[0])
                    continue
                text = store.text(stored.page, stored.parser_version)
                if text and (row or text.paragraphs):
                    page = put_page(index, stored.url, site.name, stored.version, text.paragraphs)
                    seen.add(page)
                    self.bytes += sum(len(paragraph.encode()) for paragraph in text.paragraphs)
                    is_stale = index.value("SELECT stale FROM pages WHERE id = ?", page)
                    yield self._count(page, stored.url) if is_stale else 0

    def _count_stale_pages(self) -> Iterator[int]:
        while row := self._index.one("SELECT id, url FROM pages WHERE stale LIMIT 1"):
            yield self._count(*row)

    def _count(self, page: int, url: str) -> int:
        words = counting.count_page(self._index, page, self._language)
        self.pages += 1
        self._context.progress(NAME, self.pages, self.bytes, url)
        return words

    def _replace_examples(self) -> Iterator[int]:
        """Goes through pages in order, and notes each, so that a pause loses nothing."""
        index = self._index
        for page, words in counting.pages_with_new_examples(index).items():
            if page > int(index.note("searched") or 0):
                index.set_note("searched", page)
                yield counting.find_examples(index, page, words, self._language)
        index.run("DELETE FROM lost_examples")
        index.run("DELETE FROM notes WHERE name = 'searched'")

    def _follow_dictionary(self) -> None:
        index, version = self._index, dictionary_version(self._options)
        if index.note("dictionary") != version:
            with index.transaction():
                copy_word_list(index, self._options, self._context.settings.csv_encoding)
                open_dictionary(index, self._options)  # a faulty one must not undo the checks
                forget_checks(index)
                index.set_note("dictionary", version)
                index.mark_changed("revision", "lessons")

    def _check_words(self) -> None:
        index = self._index
        while index.one("SELECT 1 FROM words WHERE known IS NULL LIMIT 1"):
            with index.transaction():
                check_some_words(index, open_dictionary(index, self._options), self._language)
            self.step_done()
