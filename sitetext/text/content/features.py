"""What the model knows about each block. Nothing here depends on the page's language.

A feature is a column, with one float for each block. Columns are lazy, to spare memory, and
may run on past the last block.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain, repeat
from operator import sub, truediv

from sitetext.text.content.outline import outline_of
from sitetext.text.html.blocks import Block, Layout

Columns = dict[str, Iterable[float]]

_PROSE_LENGTH = 70
_WINDOW = 5  # blocks on each side
_TAG_KINDS = ("h1", "h2", "h3 h4 h5 h6", "p", "blockquote pre", "dd dt", "tr", "td th", "li", "div")
_TAG_CODES = {tag: float(n) for n, tags in enumerate(_TAG_KINDS) for tag in tags.split()}
_ENDINGS = (".。।", "!?", "\"”»)'’", ":", "…]", "0123456789")
_ENDING_CODES = {sign: float(n) for n, signs in enumerate(_ENDINGS) for sign in signs}
_OTHER = 10.0
_HEADLINE_BONUS = {"h1": 0.4, "h2": 0.1}
_TITLE_PREFIX = 24


class Measures:
    """The blocks of one page (at least one), measured alone and in their surroundings."""

    def __init__(self, layout: Layout, blocks: list[Block]) -> None:
        self.boxes, self.blocks = layout.boxes, blocks
        self.outline = outline_of(blocks, layout.boxes)
        self.tags = [layout.boxes[block.box].tag for block in blocks]
        self.lengths = [float(len(block.text)) for block in blocks]
        self.link_shares = [block.linked / len(block.text) for block in blocks]
        # Prose is the unlinked text of long blocks that are not mostly links.
        self.prose = [
            plain if (plain := length - block.linked) >= _PROSE_LENGTH and plain > block.linked
            else 0.0
            for block, length in zip(blocks, self.lengths, strict=True)
        ]  # fmt: skip
        # With running totals, the total of any run of blocks is one subtraction.
        self._length_before = _running(self.lengths)
        self._linked_before = _running([block.linked for block in blocks])
        self._prose_before = _running(self.prose)
        self._all_prose = self._prose_before[-1] + 1
        self._headline, self._headline_fit = self._find_headline(layout.title)

    def columns(self) -> Columns:
        return (
            self._own() | self._neighbours() | self._place() | self._lookalikes() | self._groups()
        )

    def _find_headline(self, title: str) -> tuple[int, float]:
        """The block that is most like the page's title, or else its first h1."""
        title = title[:300]
        fits = [
            _HEADLINE_BONUS.get(tag, 0.0)
            - 0.2 * link_share
            + (
                min(len(block.text) / len(title), len(title) / len(block.text))
                if block.text[:_TITLE_PREFIX] in title
                else 0.0
            )
            for block, tag, link_share in zip(self.blocks, self.tags, self.link_shares, strict=True)
        ]
        best = max(fits)
        return fits.index(best), best

    def _own(self) -> Columns:
        texts = [block.text for block in self.blocks]
        copies = Counter(texts)
        return {
            "length": self.lengths,
            "prose": self.prose,
            "link_share": self.link_shares,
            "tag": map(_TAG_CODES.get, self.tags, repeat(_OTHER)),
            "ending": [
                4.0 if t.endswith("...") else _ENDING_CODES.get(t[-1], _OTHER) for t in texts
            ],
            "copies": map(float, map(copies.__getitem__, texts)),
        }

    def _neighbours(self) -> Columns:
        lengths, linked = _windows(self._length_before), _windows(self._linked_before)
        return {
            "nearby_prose": _windows(self._prose_before),
            "nearby_link_share": map(truediv, linked, lengths),
        }

    def _place(self) -> Columns:
        count, headline = len(self.blocks), self._headline
        prose, linked = self._prose_before, self._linked_before
        return {
            "position": map((1 / count).__mul__, range(count)),
            "prose_position": map((1 / self._all_prose).__mul__, prose),
            "blocks_from_headline": map(float, range(-headline, count - headline)),
            "prose_from_headline": map(sub, prose, repeat(prose[headline])),
            "links_from_headline": map(sub, linked, repeat(linked[headline])),
            "headline_fit": repeat(self._headline_fit),
            "page_blocks": repeat(float(count)),
            "page_prose": repeat(self._all_prose),
            "page_prose_density": repeat(self._all_prose / self._length_before[-1]),
        }

    def _lookalikes(self) -> Columns:
        """Totals over blocks that are marked up alike: all posts of a thread, all teasers."""
        numbers: dict[tuple[str, str, str, int], int] = {}
        boxes, depths = self.boxes, self.outline.depths
        kinds = []
        for block, group in zip(self.blocks, self.outline.group_of, strict=True):
            box = boxes[block.box]
            markup = box.tag, box.classes, boxes[box.parent].classes, depths[group]
            kinds.append(numbers.setdefault(markup, len(numbers)))
        counts, lengths, linked, prose = ([0.0] * len(numbers) for _ in range(4))
        for kind, block, own_prose in zip(kinds, self.blocks, self.prose, strict=True):
            counts[kind] += 1.0
            lengths[kind] += len(block.text)
            linked[kind] += block.linked
            prose[kind] += own_prose
        return {
            "alike_count": _pick(counts, kinds),
            "alike_length": _pick(_ratios(lengths, counts), kinds),
            "alike_link_share": _pick(_ratios(linked, lengths), kinds),
            "alike_prose_share": _pick([total / self._all_prose for total in prose], kinds),
        }

    def _groups(self) -> Columns:
        """Totals of the three nearest groups around a block, and its ties to the main ones."""
        spans, parents, group_of = self.outline.spans, self.outline.parents, self.outline.group_of
        lengths = self._totals(self._length_before)
        sizes = [length / lengths[0] for length in lengths]
        pulls = self._pulls()
        strongest = max(pulls)
        first, end = spans[pulls.index(strongest)]
        of_groups = {
            "size": sizes,
            "pull": [pull / (strongest + 1) for pull in pulls],
            "link_share": _ratios(self._totals(self._linked_before), lengths),
        }
        columns: Columns = {
            "core_share": repeat(strongest / self._all_prose),
            "blocks_from_core": map(
                float,
                chain(range(-first, 0), [0] * (end - first), range(1, len(group_of) - end + 1)),
            ),
        }
        groups = group_of
        for level in ("group", "parent", "grandparent"):
            columns |= {f"{level}_{name}": _pick(of, groups) for name, of in of_groups.items()}
            groups = [parents[group] for group in groups]
        for name, span in (
            ("core", (first, end)),
            ("headline", (self._headline, self._headline + 1)),
        ):
            common = self.outline.shared_with(*span)
            columns[f"size_with_{name}"] = _pick([sizes[group] for group in common], group_of)
        return columns

    def _pulls(self) -> list[float]:
        """A group's own prose plus half its children's. The strongest group is the page's core."""
        own = [0.0] * len(self.outline.spans)
        for group, prose in zip(self.outline.group_of, self.prose, strict=True):
            own[group] += prose
        pulls = own[:]
        for parent, prose in zip(self.outline.parents[1:], own[1:], strict=True):
            pulls[parent] += prose / 2
        return pulls

    def _totals(self, before: list[float]) -> list[float]:
        return [before[end] - before[first] for first, end in self.outline.spans]


def _running(values: Iterable[float]) -> list[float]:
    return list(accumulate(values, initial=0.0))


def _windows(before: list[float]) -> Iterable[float]:
    """For each block, the total over it and its neighbours."""
    ends = chain(before[_WINDOW + 1 :], repeat(before[-1]))
    return map(sub, ends, chain([0.0] * _WINDOW, before))


def _ratios(parts: Sequence[float], wholes: Sequence[float]) -> list[float]:
    return [part / whole for part, whole in zip(parts, wholes, strict=True)]


def _pick(values: list[float], indexes: list[int]) -> Iterable[float]:
    return map(values.__getitem__, indexes)
