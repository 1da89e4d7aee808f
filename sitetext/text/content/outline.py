"""How blocks nest: the tree of boxes, less those that only wrap one other."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from sitetext.text.html.blocks import Box


class Outline:
    """The tree of a page's groups, which are the boxes where neighbouring blocks part ways.

    Group 0 is the page, and a parent precedes its children.
    """

    def __init__(self, boxes: Sequence[Box], box_of: Mapping[int, int]) -> None:
        """`box_of` gives the box of each block that is to be in the outline, by its number."""
        forks = [0]
        for previous, box in pairwise(box_of.values()):
            while box > previous:  # boxes are numbered as they open
                box = boxes[box].parent
            forks.append(box)
        numbers = {box: number for number, box in enumerate(sorted(set(forks)))}
        forks = [*map(numbers.__getitem__, forks), 0]
        nearest = [a if a > b else b for a, b in pairwise(forks)]
        self.group_of = dict(zip(box_of, nearest, strict=True))  # by the block's number
        self.parents: list[int] = []
        for box in numbers:
            while (box := boxes[box].parent) not in numbers:
                pass
            self.parents.append(numbers[box])
        self.spans = self._spans()  # of each group: its first block, and the one after its last

    def totals(self, before: Sequence[float]) -> list[float]:
        """Of each group, from running totals over the blocks."""
        return [before[end] - before[first] for first, end in self.spans]

    def meetings(self, group: int) -> list[int]:
        """For each group: the smallest one that holds both it and that group."""
        meetings = [0] * len(self.parents)
        while group:
            meetings[group] = group
            group = self.parents[group]
        for group, parent in enumerate(self.parents):
            meetings[group] = meetings[group] or meetings[parent]
        return meetings

    def _spans(self) -> list[tuple[int, int]]:
        parents, count = self.parents, max(self.group_of) + 1
        firsts, ends = [count] * len(parents), [0] * len(parents)
        for number, group in self.group_of.items():
            if not ends[group]:
                firsts[group] = number
            ends[group] = number + 1
        for group in range(len(parents) - 1, 0, -1):
            parent = parents[group]
            if firsts[group] < firsts[parent]:
                firsts[parent] = firsts[group]
            if ends[group] > ends[parent]:
                ends[parent] = ends[group]
        return list(zip(firsts, ends, strict=True))
