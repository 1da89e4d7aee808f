"""Adds what the last run decided, with the whole site in view, to the cleaner's decisions."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from sitetext.base.database import Database
from sitetext.base.digest import text_key
from sitetext.site.index import line_key
from sitetext.store.sites import Fate, PageKind, PageOutcome
from sitetext.store.texts import load_text
from sitetext.text.page import BlockDecision

NO_ROOM = "the site's max_kb was reached"
REASONS = {
    Fate.NOT_CONTENT: "not main content, by what the site's other pages show (`keep` can name it)",
    Fate.TEMPLATE: "the site's template: many pages have it (`keep` can name it)",
    Fate.REPEAT: "it is written with another page (DROP_REPEATS)",
    Fate.COPY: "a second copy on this page (DROP_REPEATS)",
    Fate.EXCERPT: "an excerpt of a page that was read (DROP_REPEATS)",
    Fate.CUT_OFF: "a teaser that is cut off: only its whole sentences are written",
    Fate.LIST_ROW: "a row in a list of other pages (`keep` can name it)",
}


def as_composed(
    store: Database, outcome: PageOutcome, decisions: Iterable[BlockDecision]
) -> Iterator[BlockDecision]:
    """A paragraph that today's settings have changed since that run is left as the cleaner says."""
    text = load_text(store, outcome.page or 0, outcome.parser_version, with_links=False)
    fates: dict[int, list[str]] = {}
    for candidate, fate in zip(text.candidates if text else (), outcome.fates, strict=False):
        fates.setdefault(line_key(candidate.text), []).append(fate)
    whole_page = NO_ROOM if outcome.fates == Fate.NO_ROOM else ""
    if not outcome.fates and outcome.kind in (PageKind.COPY, PageKind.STAND_IN, PageKind.SERVICE):
        whole_page = f"the page is {outcome.note}"
    for decision in decisions:
        own = fates.get(line_key(decision.text))
        fate = own.pop(0) if own else ""
        if outcome.cut_at is not None and text_key(decision.text) == outcome.cut_at:
            whole_page = NO_ROOM
        reason = decision.dropped_by or whole_page or (fate and REASONS.get(Fate(fate), ""))
        yield replace(decision, dropped_by=reason)
