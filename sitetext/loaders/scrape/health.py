"""Judges a loader's pass and its item pages, and words what the user must know about them."""

from collections import Counter

from sitetext.base.clock import DAY
from sitetext.base.urls import readable
from sitetext.base.wording import count_of
from sitetext.jobs.job import JobError
from sitetext.jobs.log import Log
from sitetext.loaders.db.items import Items
from sitetext.loaders.scrape.dates import VagueDate
from sitetext.loaders.scrape.item_pages import ItemPages
from sitetext.loaders.scrape.numbers import Unclear, UnclearMark
from sitetext.loaders.scrape.updates import Tally
from sitetext.loaders.values import Found

# Fewer pages than this say little about a site: one or two are always odd.
TELLING_PAGES = 10
DAYS_TO_ACCEPT_A_SHORT_PASS = 7


def short_pass_fault(items: Items, starts: str, pages: int, at: float) -> str:
    """For a pass with no other fault. `starts` is a fingerprint: others have their own usual."""
    state = items.records.state(items.loader)
    usual = state.usual_pages or 0 if state.starts == starts else 0
    since = min(state.short_since or at, at)
    # A site may have put more on each page.
    is_short = 2 * pages < usual and 10 * items.count_unseen() > items.count_active()
    if not is_short or at - since >= DAYS_TO_ACCEPT_A_SHORT_PASS * DAY:
        items.records.set_state(items.loader, starts=starts, usual_pages=pages, short_since=None)
        return ""
    items.records.set_state(items.loader, short_since=since)
    return (
        f"it ended after {count_of(pages, 'page')}, where {usual} are usual. If the site has"
        " changed its pager, mend next_page; if the market has shrunk, that is accepted after"
        f" {DAYS_TO_ACCEPT_A_SHORT_PASS} days"
    )


def lost_fields(cards: list[tuple[Found, Found]]) -> list[str]:
    """From each card's old and new values: the fields that most had, and that none has now."""
    had = Counter(name for old, _ in cards for name, value in old.items() if value is not None)
    has = {name for _, new in cards for name, value in new.items() if value is not None}
    least = max(TELLING_PAGES, len(cards) / 2)
    return [name for name, count in had.items() if count >= least and name not in has]


def sold_cards_fault(sold: int, active: int, others: int) -> str:
    """`sold` active items have a card that matches `gone`, and `others` are all that do not."""
    if (sold > 1 and 2 * sold > active) or not (others or active):
        return "most cards match `gone`. That is taken for a wrong selector, so no item goes"
    return ""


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


def fetch_troubles(pages: ItemPages, active_items: int) -> list[str]:
    """A few failed pages are a normal day. A captcha is not, nor is a site that mostly fails."""
    others = pages.failures - pages.refusals
    is_telling = others >= TELLING_PAGES or 2 * others > active_items
    troubles = [
        f"{count_of(pages.refusals if is_refusal else others, 'item page')} failed and will be"
        f" tried again, such as {example}"
        for is_refusal, example in pages.failed.items()
        if is_refusal or (is_telling and others > pages.fetched)
    ]
    if pages.false_sales:
        troubles.append(
            f"most item pages ({len(pages.false_sales)}) say that the item is gone, such as"
            f" {pages.false_sales[0]}. That is taken for an outage, so the items stay"
        )
    return troubles


def tell_doubts(tally: Tally, job: str, log: Log) -> None:
    """What one key of the config would mend goes to stderr; the rest to the short log."""
    for (field, kind), (count, url, doubt) in tally.doubts.items():
        line = (
            f"{job}: {field} is left empty on {count_of(count, 'page')},"
            f" such as {readable(url)}: {doubt.cause}"
        )
        is_common = 2 * count > tally.read[field] and (count > 1 or kind is not Unclear)
        if kind is UnclearMark or (is_common and kind is not VagueDate):
            log.problem(line)
        else:
            log.short(line)
    for field, count in tally.empty.items():
        if count == tally.read[field] >= TELLING_PAGES:
            log.short(f"{job}: {field} is empty on all {count} pages that were read")
