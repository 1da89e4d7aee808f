"""Brings the index up to date with the page store and the dictionary.

Every step can be cut short by a kill or a pause, and the next run goes on from its last commit.
"""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from typing import NamedTuple

from sitetext.base.clock import Clock
from sitetext.base.digest import fingerprint
from sitetext.words.db import counts, examples, lexicon, pages, unknown
from sitetext.words.db.schema import WordsDatabase
from sitetext.words.index.examples import offer_examples
from sitetext.words.index.tally import Tally, tally_page
from sitetext.words.index.unknown import WordChecker
from sitetext.words.language.dictionary import copy_word_list, dictionary_version, open_dictionary
from sitetext.words.language.segment import pieces
from sitetext.words.settings import WordSettings

COUNTING_RULES = 3  # raise it when the same text would be counted differently
# Most pages touch the same parts of the file, so a commit for each would write them many times.
WORDS_IN_A_COMMIT = 60_000
PAGE_AS_WORDS = 30  # what a page costs besides its words
CHECKS_IN_A_COMMIT = 5000


class SourcePage(NamedTuple):
    """A crawled page, whose paragraphs are read only if its version is new to the index."""

    url: str
    site: str
    version: str
    read: Callable[[], Sequence[str] | None]  # None if the store has lost them


class Indexer:
    """One update of the index. `progress` is told the pages and bytes so far, and a URL."""

    def __init__(
        self,
        db: WordsDatabase,
        options: WordSettings,
        clock: Clock,
        progress: Callable[[int, int, str], None],
    ) -> None:
        self._db, self._options, self._clock, self._progress = db, options, clock, progress
        self._language = options.language
        self._counted: dict[int, Tally] = {}  # to be saved at the end of the commit
        self._searched: dict[int, Tally] = {}  # only for their examples
        self.pages = self.bytes = 0  # of what was new or changed

    def count_pages(self, source: Iterable[SourcePage]) -> None:
        """This comes first: the pages are safe from the purge even if the dictionary is faulty."""
        self._follow_language()
        self._in_commits(self._take_pages(source))
        self._in_commits(self._count_stale_pages())

    def describe_words(self, legacy_encoding: str) -> None:
        self._in_commits(self._replace_examples())
        self._follow_dictionary(legacy_encoding)
        self._check_words()
        if self._db.note("unknown") != self._db.note("revision"):
            with self._db.transaction():
                unknown.group_forms(self._db)
                self._db.set_note("unknown", self._db.note("revision"))

    def step_done(self) -> None:
        self._clock.advance()
        self._clock.rest()
        self._clock.check()

    def _in_commits(self, steps: Iterator[int]) -> None:
        """Each step gives the number of words that it read."""
        is_over = False
        while not is_over:
            work = 0
            with self._db.transaction():
                for words in steps:
                    work += words + PAGE_AS_WORDS
                    if work >= WORDS_IN_A_COMMIT:
                        break
                else:
                    is_over = True
                self._save_tallies()
            if not is_over:
                self.step_done()

    def _save_tallies(self) -> None:
        db, tallies = self._db, self._counted | self._searched
        words = counts.save_pages(db, {page: each.counts for page, each in self._counted.items()})
        words |= counts.standing(db, {w for t in self._searched.values() for w in t.counts.count})
        self._counted, self._searched = {}, {}
        if words:
            offer_examples(db, tallies, words, self._language)

    def _follow_language(self) -> None:
        rules = fingerprint(COUNTING_RULES, self._language.code)
        if self._db.note("counting") != rules:
            with self._db.transaction():
                counts.forget_counts(self._db)
                self._db.set_note("counting", rules)

    def _take_pages(self, source: Iterable[SourcePage]) -> Iterator[int]:
        seen: set[int] = set()  # a page that two sites reach belongs to the first
        for url, site, version, read in source:
            row = pages.find_page(self._db, url)
            if row and (row[0] in seen or row[1:] == (site, version)):
                seen.add(row[0])
            elif (paragraphs := read()) is not None and (row or paragraphs):
                texts = [text for whole in paragraphs for text in pieces(whole)]
                page, is_stale = pages.put_page(self._db, url, site, version, texts)
                seen.add(page)
                self.bytes += sum(len(text.encode()) for text in texts)
                yield self._count(page, url) if is_stale else 0

    def _count_stale_pages(self) -> Iterator[int]:
        while row := pages.next_stale_page(self._db):
            yield self._count(*row)

    def _count(self, page: int, url: str) -> int:
        tally = tally_page(pages.own_paragraphs(self._db, page), self._language)
        pages.mark_counted(self._db, page)
        self._counted[page] = tally
        self.pages += 1
        self._progress(self.pages, self.bytes, url)
        return tally.counts.count.total()

    def _replace_examples(self) -> Iterator[int]:
        """Goes through pages in order, and notes each, so that a pause loses nothing."""
        db = self._db
        for page in examples.pages_to_search(db):
            if page > int(db.note("searched") or 0):
                db.set_note("searched", page)
                db.mark_changed("revision")
                self._searched[page] = tally_page(pages.own_paragraphs(db, page), self._language)
                yield self._searched[page].counts.count.total()
        examples.forget_lost(db)

    def _follow_dictionary(self, legacy_encoding: str) -> None:
        db, version = self._db, dictionary_version(self._options)
        if db.note("dictionary") != version:
            with db.transaction():
                copy_word_list(db, self._options, legacy_encoding)
                open_dictionary(db, self._options)  # a faulty one must not undo the checks
                lexicon.forget_checks(db)
                db.set_note("dictionary", version)
                db.mark_changed("revision", "lessons")

    def _check_words(self) -> None:
        db, today = self._db, date.fromtimestamp(time.time()).isoformat()
        checker = None  # the dictionary is not loaded unless a word is new
        while words := lexicon.unchecked_words(db, CHECKS_IN_A_COMMIT):
            checker = checker or WordChecker(open_dictionary(db, self._options), self._language)
            lexicon.save_checks(db, {word: checker.check(text) for word, text in words}, today)
            self.step_done()
