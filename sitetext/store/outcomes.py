"""The words in which a crawl says what became of a page, of its paragraphs and of a site."""

from enum import StrEnum
from typing import NamedTuple

from sitetext.base.database import Row


class PageKind(StrEnum):
    """What a page turned out to be."""

    ARTICLE = "article"
    LIST = "list"  # links to other pages, or excerpts of them
    COPY = "copy"
    STAND_IN = "stand-in"  # an error or a challenge that came with a good status
    SERVICE = "service"  # a page's history, a form and the like
    SHORT = "short"  # nothing long enough to write
    FAILED = "failed"
    SKIPPED = "skipped"  # forbidden, not a page, or a redirect that was not followed


class Fate(StrEnum):
    """What became of a candidate paragraph."""

    WRITTEN = "."  # unless the settings that polish a text left too little of it
    NOT_CONTENT = "-"
    TEMPLATE = "t"
    REPEAT = "r"
    COPY = "c"  # of another paragraph of the page, or on a page that is a copy
    EXCERPT = "e"
    CUT_OFF = "x"  # a teaser, of which the whole sentences are written
    LIST_ROW = "l"
    NO_ROOM = "k"


class Topic(StrEnum):
    """What a note on a site is about."""

    SKIPPED = "skipped"  # subject: a URL shape; count: its addresses that were not asked for
    TEMPLATE = "template"  # subject: a line; count: its pages
    HOST = "host"  # subject: a host out of scope; count: its addresses; reason: the setting
    ADDED = "added"  # this and the next two: subject: a URL; count: its bytes
    CHANGED = "changed"
    LOST = "lost"


class Note(NamedTuple):
    """A row of site_notes."""

    topic: Topic
    subject: str
    number: int
    example: str = ""
    reason: str = ""


class PageOutcome(NamedTuple):
    """How one page ended: a row of outcomes. The logs and the panel are written from these."""

    url: str
    page: int | None
    parser_version: str
    bytes: int
    failed: bool
    note: str
    repeats: str
    cut_at: int | None
    kind: PageKind
    title: str = ""
    fates: str = ""
    digest: int | None = None
    asked: str | None = None
    failed_at: float | None = None


OUTCOME_COLUMNS = """url, page, rules, bytes, failed, note, repeats, cut_at, kind, headline, fates,
    digest, asked, failed_at"""


def outcome_of_row(row: Row) -> PageOutcome:
    outcome = PageOutcome(*row)
    return outcome._replace(kind=PageKind(outcome.kind))
