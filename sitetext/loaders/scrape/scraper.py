"""A loader's time on the site: the listing pass, the item pages, and how well they went."""

from collections import Counter
from dataclasses import dataclass, field, replace

from sitetext.base.digest import fingerprint
from sitetext.base.urls import readable
from sitetext.base.wording import count_of
from sitetext.jobs.job import JobError, Outcome
from sitetext.jobs.log import Log
from sitetext.loaders.db.items import Items
from sitetext.loaders.scrape.item_pages import ItemPages
from sitetext.loaders.scrape.listing import Listing
from sitetext.loaders.scrape.numbers import Unclear, UnclearMark
from sitetext.loaders.scrape.session import LoginFailed, Session
from sitetext.loaders.settings.declared import Loader
from sitetext.store.policy import Ending

# Fewer pages than this say little about a site: one or two are always odd.
TELLING_PAGES = 10


def check_required(items: Items) -> None:
    """Raises JobError if most pages lack a required field.

    The latest pages are judged apart too: after a redesign, older readings would outvote them
    for days, while their records dropped out one by one.
    """
    for total, lacking in map(items.lacking, (None, TELLING_PAGES)):
        if 2 * len(lacking) > total:
            counts = Counter(name for lacks, _ in lacking for name in lacks)
            fields = " and ".join(f"{name} ({count})" for name, count in counts.most_common())
            raise JobError(
                f"{len(lacking)} of {count_of(total, 'page')} lack a required field: {fields},"
                f" as on {readable(lacking[0][1])}. Mend `fields`; the stored pages are then read"
                " again without a download. The earlier results are kept."
            )


def fetch_troubles(item_pages: ItemPages, items: Items) -> list[str]:
    """A few failed pages are a normal day. A captcha is not, nor is a site that mostly fails."""
    others = item_pages.failures - item_pages.refusals
    is_telling = others >= TELLING_PAGES or 2 * others > items.count_active()
    return [
        f"{count_of(item_pages.refusals if loaded.is_refusal else others, 'item page')} failed and"
        f" will be tried again, such as {readable(url)}: {loaded.problem}"
        for url, loaded in item_pages.failed
        if loaded.is_refusal or (is_telling and others > item_pages.fetched)
    ]


def tell_doubts(item_pages: ItemPages, loader: Loader, log: Log) -> None:
    """What one key of the config would mend goes to stderr; the rest to the short log."""
    for (name, kind), (count, url, doubt) in item_pages.doubts.items():
        line = (
            f"{loader.job_name}: {name} is left empty on {count_of(count, 'page')},"
            f" such as {readable(url)}: {doubt.cause}"
        )
        is_common = 2 * count > item_pages.read and (count > 1 or kind is not Unclear)
        if kind is UnclearMark or is_common:
            log.problem(line)
        else:
            log.short(line)
    for name, count in item_pages.empty.items():
        if count == item_pages.read >= TELLING_PAGES:
            log.short(f"{loader.job_name}: {name} is empty on all {count} pages that were read")


MOST_FAULTS_TOLD = 5


@dataclass
class ScrapeResult:
    """How a loader's time on the site ended."""

    outcome: Outcome = Outcome.OK
    ending: Ending = Ending.DONE
    troubles: list[str] = field(default_factory=list)
    pages: int = 0


def scrape(listing: Listing, item_pages: ItemPages, session: Session, items: Items) -> ScrapeResult:
    result = ScrapeResult()
    try:
        _list(listing, session, result)
        _fetch_item_pages(session, items, item_pages, result)
    except LoginFailed as error:
        result.troubles.append(error.reason)
        result.outcome = Outcome.STALE if error.failure.is_outage else Outcome.FAILED
        result.ending = Ending.CUT
    return replace(result, pages=session.pages)


def _list(listing: Listing, session: Session, result: ScrapeResult) -> None:
    listing.run()
    if not listing.faults:
        listing.sightings.expire()
        return
    told = "the listing pass is incomplete, so nothing expires"
    result.troubles += [f"{told}: {fault}" for fault in listing.faults[:MOST_FAULTS_TOLD]]
    if more := len(listing.faults[MOST_FAULTS_TOLD:]):
        result.troubles.append(f"the log has {count_of(more, 'more fault')} of the listing pass")
    result.outcome = Outcome.PARTLY if listing.has_result else Outcome.STALE
    may_resume = listing.was_told_to_wait and session.client.journal.got_further
    result.ending = Ending.WAITING if may_resume else Ending.CUT


def _fetch_item_pages(
    session: Session, items: Items, item_pages: ItemPages, result: ScrapeResult
) -> None:
    item_pages.fetch_due(session)
    troubles = fetch_troubles(item_pages, items)
    if item_pages.left and session.is_shut_out:
        troubles.append(
            f"the site keeps refusing, so {count_of(item_pages.left, 'page')} must wait"
        )
    result.troubles += troubles
    if troubles and result.outcome is Outcome.OK:
        result.outcome = Outcome.PARTLY
        # An outage is worth another try before the next pass is due. A captcha is not.
        result.ending = Ending.DONE if item_pages.refusals or session.is_shut_out else Ending.CUT


def listing_version(loader: Loader) -> str:
    """When these change, the listings are gone over again without waiting for the schedule."""
    start = "a function" if callable(loader.start) else loader.start
    selectors = (loader.item_links, loader.next_page, loader.empty, loader.error)
    return fingerprint(start, selectors, loader.fetching.headers, loader.fetching.cookies)
