"""What the trees are told: first about each place on the page, then about each block in doubt.

A row is a tuple of floats. The trees know them by position, so any change here needs a new fit.
"""

from collections.abc import Iterator, Sequence
from operator import mul

from sitetext.text.content.cues import small_print
from sitetext.text.content.measures import Measures, running
from sitetext.text.content.outline import Outline

Row = tuple[float, ...]

_TAG_KINDS = ("h1", "h2", "h3 h4 h5 h6", "p", "blockquote pre", "dd dt", "tr", "td th", "li", "div")
_TAG_CODES = {tag: float(n) for n, tags in enumerate(_TAG_KINDS) for tag in tags.split()}
_ENDINGS = (".。।", "!?", "\"”»)'’", ":", "…]", "0123456789")
_ENDING_CODES = {sign: float(n) for n, signs in enumerate(_ENDINGS) for sign in signs}
_PAGE_TYPES = {"article": 0.0, "": 1.0, "website": 2.0}
_MOST_SMALL_PRINT = 4  # blocks in a place
_OTHER = 10.0
_NO_SUMMARY = -1_000_000
_LEAST_GUESS_IN_OUTLINE = 0.04


def place_rows(page: Measures) -> Iterator[Row]:
    blocks, boxes, headline = page.blocks, page.layout.boxes, page.headline
    lengths, linked = page.length_before, page.linked_before
    prose, dates = page.prose_before, page.dates_before
    all_plain, all_prose = lengths[-1] - linked[-1] + 1, prose[-1] + 1
    most_prose = max([place.prose for place in page.places]) + 1
    headline_hint = page.paths[blocks[headline].box].total
    page_type = _PAGE_TYPES.get(page.layout.page_type, _OTHER)
    for place in page.places:
        first, end, count = place.first, place.last + 1, place.count
        block, plain = blocks[first], place.length - place.linked
        path = page.paths[block.box]
        yield (
            count,
            place.length,
            place.length / count,
            plain / place.length,
            plain / all_plain,
            place.prose / most_prose,
            place.runs / count,
            place.ended / count,
            page.topic.share_in(block.text) if place.prose else -1.0,
            _TAG_CODES.get(boxes[block.box].tag, _OTHER),
            # What stands among its blocks: teasers have links there, comments have dates.
            (linked[end] - linked[first]) / (lengths[end] - lengths[first]),
            (dates[end] - dates[first]) / count,
            # Where it is, and what has come since the headline.
            prose[first] / all_prose,
            float(first - headline),
            float(end - headline),
            float(first - page.opening),
            place.comment_labels,
            place.link_labels,
            prose[first] - prose[headline],
            linked[first] - linked[headline],
            dates[first] - dates[headline],
            # What its boxes are called.
            path.total,
            path.near,
            path.worst,
            path.best,
            path.total - headline_hint,
            path.total - page.usual_hint,
            # The page.
            page.headline_fit,
            all_prose,
            page_type,
        )


def block_rows(page: Measures, guesses: list[float], numbers: list[int]) -> Iterator[Row]:
    """For the blocks with those numbers, given the guess at every block.

    A block's mass is its length times that guess: the content that it is expected to hold.
    """
    boxes, headline, dates = page.layout.boxes, page.headline, page.dates_before
    lengths, linked = page.length_before, page.linked_before
    masses = running(map(mul, guesses, page.lengths))
    main = max(page.places, key=lambda place: place.guess * place.length)
    summary = _NO_SUMMARY if (found := page.summary()) is None else found
    seen = set()
    padded = [0.0, *guesses, 0.0]
    of_page = (
        main.guess * main.length / masses[-1],
        main.runs / main.count,
        float(main.first - headline),
        page.headline_fit,
        page.prose_before[-1],
        float(len(guesses)),
        _PAGE_TYPES.get(page.layout.page_type, _OTHER),
    )
    for number, of_groups in zip(numbers, _group_rows(page, guesses, masses, numbers), strict=True):
        block, place, length = page.blocks[number], page.place_of[number], page.lengths[number]
        text, path = block.text, page.paths[block.box]
        first, end = place.first, place.last + 1
        is_seen = text in seen
        seen.add(text)
        yield (
            length,
            block.linked / length,
            _TAG_CODES.get(boxes[block.box].tag, _OTHER),
            _ENDING_CODES.get("…" if text[-3:] == "..." else text[-1], _OTHER),
            float(page.copies[text]),
            float(is_seen),
            page.topic.share_in(text),
            small_print(text) if place.count <= _MOST_SMALL_PRINT else 0.0,
            float(block.after_image),
            path.own,
            path.near,
            path.worst,
            path.best,
            path.total - page.usual_hint,
            # Its place, and the guesses around it.
            place.count,
            place.length / place.count,
            (linked[end] - linked[first]) / (lengths[end] - lengths[first]),
            place.comment_labels,
            place.link_labels,
            place.guess,
            place.guess / main.guess,
            padded[number],
            padded[number + 2],
            # Where it is.
            float(number - headline),
            float(number - summary),
            float(number - main.first if number < main.first else max(number - main.last, 0)),
            dates[number] - dates[headline],
            masses[number] - masses[headline],
            masses[number] / masses[-1],
            *of_groups,
            *of_page,
        )


def _group_rows(
    page: Measures, guesses: list[float], mass_before: Sequence[float], numbers: list[int]
) -> Iterator[Row]:
    """How much mass a block's groups hold, and how near it is to the core and to the headline."""
    least = _LEAST_GUESS_IN_OUTLINE * max(guesses)  # menus are most of a page, and say nothing here
    likely = [n for n, guess in enumerate(guesses) if guess > least or n == page.headline]
    outline = Outline(page.layout.boxes, {n: page.blocks[n].box for n in likely})
    masses, lengths = outline.totals(mass_before), outline.totals(page.length_before)
    # The F1 that the page would get if a group were taken whole.
    fits = [2 * mass / (length + masses[0]) for mass, length in zip(masses, lengths, strict=True)]
    pulls = _pulls(outline, guesses, page.lengths)
    best_fit, strongest = max(fits), max(pulls)
    core = pulls.index(strongest)
    with_core = outline.meetings(core)
    with_headline = outline.meetings(outline.group_of[page.headline])
    dates = page.dates_before
    for number in numbers:
        group = outline.group_of[number]
        parent = outline.parents[group]
        first, end = outline.spans[group]
        parent_first, parent_end = outline.spans[parent]
        yield (
            masses[group] / lengths[group],
            pulls[group] / strongest,
            pulls[parent] / strongest,
            (dates[end] - dates[first]) / (end - first),
            (dates[parent_end] - dates[parent_first]) / (parent_end - parent_first),
            fits[with_core[group]] / best_fit,
            lengths[with_core[group]] / lengths[core],
            lengths[with_headline[group]] / lengths[0],
            best_fit,
        )


def _pulls(outline: Outline, guesses: list[float], lengths: list[float]) -> list[float]:
    """A group's own sure mass plus half its children's. The strongest is the page's core."""
    own = [0.0] * len(outline.parents)
    for number, group in outline.group_of.items():
        own[group] += lengths[number] * guesses[number] * guesses[number]
    pulls = own[:]
    for parent, mass in zip(outline.parents[1:], own[1:], strict=True):
        pulls[parent] += mass / 2
    return pulls
