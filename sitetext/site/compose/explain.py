"""Adds what the last run decided, with the whole site in view, to the cleaner's decisions."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from sitetext.base.database import Database
from sitetext.base.digest import text_key
from sitetext.store.sites import Fate, PageKind, PageOutcome
from sitetext.store.texts import load_text
from sitetext.text.page import BlockDecision

# Why a paragraph is not written, and the site key that would change that.
REASONS: dict[str, tuple[str, str]] = {
    Fate.NOT_CONTENT: ("not main content in the last run", "keep"),
    Fate.TEMPLATE: ("the site's template: many pages have it", "keep"),
    Fate.LIST_ROW: ("a row in a list of other pages", "keep"),
    Fate.REPEAT: ("it is written with another page (DROP_REPEATS)", "drop_repeats"),
    Fate.COPY: ("a second copy on this page (DROP_REPEATS)", "drop_repeats"),
    Fate.EXCERPT: ("an excerpt of a page that was read (DROP_REPEATS)", "drop_repeats"),
    Fate.CUT_OFF: ("a teaser that is cut off: only its whole sentences are written", ""),
    Fate.NO_ROOM: ("the site's max_kb was reached", "max_kb"),
}


def as_composed(
    store: Database,
    outcome: PageOutcome,
    decisions: Iterable[BlockDecision],
    polish: Callable[[list[str]], Iterable[str]],
) -> Iterator[BlockDecision]:
    """A paragraph that today's settings have changed since that run is left as the cleaner says."""
    text = load_text(store, outcome.page or 0, outcome.parser_version, with_links=False)
    fates: dict[str, list[str]] = {}  # by the paragraph as it is written, as a decision has it
    if text and len(text.candidates) == len(outcome.fates):
        for candidate, fate in zip(text.candidates, outcome.fates, strict=True):
            if candidate.kept:
                fates.setdefault("".join(polish([candidate.text])), []).append(fate)
    the_rest = _reason_for_all(outcome)
    for decision in decisions:
        if outcome.cut_at is not None and text_key(decision.text) == outcome.cut_at:
            the_rest = REASONS[Fate.NO_ROOM]
        own = None if decision.dropped_by else fates.get(decision.text)
        reason = REASONS.get(own.pop(0) if own else "") or the_rest
        if reason and not decision.dropped_by:
            decision = replace(decision, dropped_by=reason[0], setting=reason[1])
        yield decision


def _reason_for_all(outcome: PageOutcome) -> tuple[str, str] | None:
    if outcome.fates == Fate.NO_ROOM:
        return REASONS[Fate.NO_ROOM]
    if outcome.fates or outcome.bytes:
        return None
    setting = "skip_service_pages" if outcome.kind is PageKind.SERVICE else ""
    return f"the page gave no text: {outcome.note or outcome.kind}", setting
