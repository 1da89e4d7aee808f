"""Judges a loader's detail pages, and words what the user must know about them."""

import json
from collections import Counter

from sitetext.base.urls import readable
from sitetext.base.wording import count_of
from sitetext.jobs.job import JobError
from sitetext.jobs.log import Log
from sitetext.loaders.declared import Loader
from sitetext.loaders.details import Details
from sitetext.loaders.numbers import Unclear, UnclearMark
from sitetext.loaders.schema import Records

# Fewer pages than this say little about a site: one or two are always odd.
TELLING_PAGES = 10
_READ = "FROM items WHERE loader = ? AND gone_at IS NULL AND read_in >= ?"


def check_required(loader: Loader, records: Records) -> None:
    """Raises JobError if most pages lack a required field.

    The latest pages are judged apart too: after a redesign, older readings would outvote them
    for days, while their records dropped out one by one.
    """
    latest = f"SELECT read_in {_READ} ORDER BY read_in DESC LIMIT 1 OFFSET {TELLING_PAGES - 1}"
    for since in (0, records.value(latest, loader.name, 0) or 0):
        total = records.value(f"SELECT count(*) {_READ}", loader.name, since)
        lacking = records.all(
            f"SELECT lacks, url {_READ} AND lacks IS NOT NULL", loader.name, since
        )
        if 2 * len(lacking) > total:
            counts = Counter(name for lacks, _ in lacking for name in json.loads(lacks))
            fields = " and ".join(f"{name} ({count})" for name, count in counts.most_common())
            raise JobError(
                f"{len(lacking)} of {count_of(total, 'page')} lack a required field: {fields},"
                f" as on {readable(lacking[0][1])}. Mend `fields`; the stored pages are then read"
                " again without a download. The earlier results are kept."
            )


def fetch_troubles(details: Details, loader: Loader, records: Records) -> list[str]:
    """A few failed pages are a normal day. A captcha is not, nor is a site that mostly fails."""
    active = "SELECT count(*) FROM items WHERE loader = ? AND gone_at IS NULL"
    others = details.failures - details.refusals
    is_telling = others >= TELLING_PAGES or 2 * others > records.value(active, loader.name)
    return [
        f"{count_of(details.refusals if got.is_refusal else others, 'detail page')} failed and"
        f" will be tried again, such as {readable(url)}: {got.problem}"
        for url, got in details.failed
        if got.is_refusal or (is_telling and others > details.fetched)
    ]


def tell_doubts(details: Details, loader: Loader, log: Log) -> None:
    """What one key of the config would mend goes to stderr; the rest to the short log."""
    for (field, kind), (count, url, doubt) in details.doubts.items():
        line = (
            f"{loader.job_name}: {field} is left empty on {count_of(count, 'page')},"
            f" such as {readable(url)}: {doubt.cause}"
        )
        is_common = 2 * count > details.read and (count > 1 or kind is not Unclear)
        if kind is UnclearMark or is_common:
            log.problem(line)
        else:
            log.short(line)
    for field, count in details.empty.items():
        if count == details.read >= TELLING_PAGES:
            log.short(f"{loader.job_name}: {field} is empty on all {count} pages that were read")
