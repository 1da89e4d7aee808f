"""Why a site gave little or no text, and which setting would change that."""

from collections.abc import Iterator

from sitetext.base.wording import count_of
from sitetext.site.compose.site_text import SiteText
from sitetext.site.gather.gathering import Gathering
from sitetext.site.gather.stand_ins import content_size
from sitetext.store.outcomes import Topic

FEW_PAGES = 2  # with text: the site is nearly empty
SHORT_SHARE = 0.2
_LEAST_LINKS_TO_A_HOST = 3


def why_no_text(gathering: Gathering, text: SiteText, failure: str) -> str:
    start, tally = gathering.start, gathering.space.tally
    hints = list(_why_few_pages(gathering))
    if start.text and (start.text.problem or start.stand_in):
        reason = start.text.problem or f"the start page is a stand-in: {start.stand_in}"
    elif text.is_full:
        reason = "its first sentence does not fit into max_kb"
    elif failure and "404" not in failure:
        reason = failure
    elif start.text and not content_size(start.text) and not text.short_bytes:
        reason = "its pages have no text of their own; it may need JavaScript, which is not run"
    elif tally.hits:
        reason = "STOP_WORDS, STOP_PARAGRAPHS or LANGUAGES leave nothing of it"
    else:
        shortest = gathering.site.cleaning.min_line_length
        reason = f"no paragraph of MIN_LINE_LENGTH ({shortest}) on {count_of(tally.pages, 'page')}"
    return "; ".join([f"gave no text: {reason}", *hints])


def why_little_text(gathering: Gathering, text: SiteText) -> Iterator[str]:
    tally = gathering.space.tally
    if not text.is_full and tally.hits <= FEW_PAGES:
        yield from _why_few_pages(gathering)
        if tally.repeating_pages > tally.hits:
            yield "its pages all show the same, so it may need JavaScript, which is not run"
    share = text.short_bytes / (text.short_bytes + text.bytes)
    if share > SHORT_SHARE:
        shortest = gathering.site.cleaning.min_line_length
        yield f"MIN_LINE_LENGTH ({shortest}) drops {share:.0%} of its text; 1 keeps short lines"


def _why_few_pages(gathering: Gathering) -> Iterator[str]:
    walk, tally = gathering.walk, gathering.space.tally
    if gathering.site.depth < 2 or gathering.is_at_max_pages:
        return
    if tally.nofollow_pages:
        yield "its robots nofollow forbids following links; OBEY_ROBOTS = False overrules that"
    host = next((note for note in walk.notes() if note.topic is Topic.HOST), None)
    if host and host.number >= max(_LEAST_LINKS_TO_A_HOST, tally.pages):
        yield f"{host.number} links lead to {host.subject}; if it is the site's, add it to `hosts`"
    if tally.pages <= 1 and (settings := walk.settings_that_bar()):
        yield f"only the start page is in scope, see {' and '.join(settings)}"
