"""Adds what the last run decided, with the whole site in view, to the cleaner's decisions."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from operator import itemgetter

from sitetext.base.database import Database
from sitetext.base.digest import text_key
from sitetext.store.outcomes import Fate, PageKind, PageOutcome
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
    Fate.CUT_OFF: ("the unfinished sentence of a teaser", ""),
    Fate.NO_ROOM: ("the site's max_kb was reached", "max_kb"),
}
_OTHERS_LINES = ("other pages have these lines too (DROP_REPEATS)", "drop_repeats")


def as_composed(
    store: Database,
    outcome: PageOutcome,
    decisions: Iterable[BlockDecision],
    polish: Callable[[list[str]], Iterable[str]],
    written: Sequence[str],
) -> Iterator[BlockDecision]:
    """A paragraph that today's settings have changed since that run is left as the cleaner says.

    `written` has the page's lines in the output. A block of which they hold only a part is split.
    """
    text = load_text(store, outcome.page or 0, outcome.parser_version, with_links=False)
    fates: dict[str, list[str]] = {}  # by the paragraph as it is written, as a decision has it
    if text and len(text.candidates) == len(outcome.fates):
        for candidate, fate in zip(text.candidates, outcome.fates, strict=True):
            if candidate.kept:
                fates.setdefault("".join(polish([candidate.text])), []).append(fate)
    the_rest, to_come = _reason_for_all(outcome), deque(written)
    for decision in decisions:
        if decision.dropped_by:
            yield decision
            continue
        fate = own.pop(0) if (own := fates.get(decision.text)) else ""
        pieces = [(decision.text, False)]
        if not the_rest and fate in (Fate.WRITTEN, Fate.CUT_OFF, ""):
            pieces = _pieces(decision.text, to_come, fate == Fate.CUT_OFF)
            has_ended = outcome.cut_at is not None and written and not to_come
            if has_ended or text_key(decision.text) == outcome.cut_at:
                the_rest = REASONS[Fate.NO_ROOM]
        reason = REASONS.get(fate) or the_rest or (_OTHERS_LINES if len(pieces) > 1 else ("", ""))
        for piece, is_written in pieces:
            why, setting = ("", "") if is_written else reason
            yield replace(decision, text=piece, dropped_by=why, setting=setting)


def _pieces(text: str, to_come: deque[str], is_teaser: bool) -> list[tuple[str, bool]]:
    """The stretches of a paragraph, and whether each is written. Takes those from `to_come`."""
    lines: list[tuple[str, bool]] = []
    for line in text.split("\n"):
        may_be_cut = is_teaser or len(to_come) == 1
        is_next = to_come and (line.startswith(to_come[0]) if may_be_cut else line == to_come[0])
        head = to_come.popleft() if is_next else ""
        rest = line.removeprefix(head).lstrip() if head else line
        lines += filter(itemgetter(0), [(head, True), (rest, False)])
    runs = groupby(lines, key=itemgetter(1))
    return [("\n".join(line for line, _ in run), is_written) for is_written, run in runs]


def _reason_for_all(outcome: PageOutcome) -> tuple[str, str] | None:
    if outcome.fates == Fate.NO_ROOM:
        return REASONS[Fate.NO_ROOM]
    if outcome.fates or outcome.bytes:
        return None
    setting = "skip_service_pages" if outcome.kind is PageKind.SERVICE else ""
    return f"the page gave no text: {outcome.note or outcome.kind}", setting
