"""A loader's time on the site: the listing pass, expiry, and the detail pages that are due."""

import time
from contextlib import closing
from dataclasses import dataclass, field, replace

from sitetext.base.digest import fingerprint
from sitetext.base.wording import count_of
from sitetext.jobs.context import Context
from sitetext.jobs.job import Outcome
from sitetext.loaders.declared import Loader
from sitetext.loaders.details import Details
from sitetext.loaders.listing import Listing
from sitetext.loaders.schema import Records
from sitetext.loaders.session import LoginFailed, Session
from sitetext.loaders.sightings import Sightings
from sitetext.loaders.verdict import fetch_troubles
from sitetext.store.client import Client
from sitetext.store.journal import last_journal
from sitetext.store.policy import Ending, ReplayMode, replay_mode

MOST_FAULTS_TOLD = 5
_LISTED_BY = "listed by"


@dataclass
class Trip:
    outcome: Outcome = Outcome.OK
    ending: Ending = Ending.DONE
    troubles: list[str] = field(default_factory=list)
    pages: int = 0


def is_time_to_go(loader: Loader, context: Context) -> bool:
    if context.settings.offline:
        return False
    last = last_journal(context.store, loader.job_name)
    plan = replay_mode(last, context.attempt, loader.fetching.every_hours, time.time())
    has_changed = context.state.get(_LISTED_BY) != _listing_rules(loader)
    return context.forced or has_changed or plan is not ReplayMode.NOT_DUE


def go_online(loader: Loader, records: Records, details: Details, context: Context) -> Trip:
    trip = Trip()
    with (
        context.journals.open(loader.job_name, loader.fetching, on_error=Ending.CUT) as journal,
        closing(Client(journal, loader.fetching)) as client,
    ):
        session = Session(loader, client, context)
        try:
            _list(loader, session, Sightings(records, loader, context.attempt), context, trip)
            _fetch_details(loader, session, records, details, trip)
        except LoginFailed as error:
            trip.troubles.append(error.reason)
            trip.outcome = Outcome.STALE if error.failure.is_outage else Outcome.FAILED
            trip.ending = Ending.CUT
        journal.ending = trip.ending
    context.state[_LISTED_BY] = _listing_rules(loader)
    return replace(trip, pages=session.pages)


def _list(
    loader: Loader, session: Session, sightings: Sightings, context: Context, trip: Trip
) -> None:
    listing = Listing(loader, session, sightings, context)
    listing.run()
    if not listing.faults:
        sightings.expire()
        return
    told = "the listing pass is incomplete, so nothing expires"
    trip.troubles += [f"{told}: {fault}" for fault in listing.faults[:MOST_FAULTS_TOLD]]
    if more := len(listing.faults[MOST_FAULTS_TOLD:]):
        trip.troubles.append(f"the log has {count_of(more, 'more fault')} of the listing pass")
    trip.outcome = Outcome.PARTLY if listing.has_result else Outcome.STALE
    may_resume = listing.was_told_to_wait and session.client.journal.got_further
    trip.ending = Ending.WAITING if may_resume else Ending.CUT


def _fetch_details(
    loader: Loader, session: Session, records: Records, details: Details, trip: Trip
) -> None:
    details.fetch_due(session)
    troubles = fetch_troubles(details, loader, records)
    if details.left and session.is_shut_out:
        troubles.append(f"the site keeps refusing, so {count_of(details.left, 'page')} must wait")
    trip.troubles += troubles
    if troubles and trip.outcome is Outcome.OK:
        trip.outcome = Outcome.PARTLY
        # An outage is worth another try before the next pass is due. A captcha is not.
        trip.ending = Ending.DONE if details.refusals or session.is_shut_out else Ending.CUT


def _listing_rules(loader: Loader) -> str:
    """When these change, the listings are gone over again without waiting for the schedule."""
    start = "a function" if callable(loader.start) else loader.start
    selectors = (loader.item_links, loader.next_page, loader.empty, loader.error)
    return fingerprint(start, selectors, loader.fetching.headers, loader.fetching.cookies)
