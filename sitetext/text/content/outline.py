"""How a page's blocks nest: the tree of boxes, less those that only wrap one other."""

from dataclasses import dataclass

from sitetext.text.html.blocks import Block, Box


@dataclass(slots=True)
class Outline:
    """Groups are boxes that hold several blocks. Group 0 is the page; a parent precedes its own."""

    spans: list[tuple[int, int]]  # of each group: its first block, and the one after its last
    parents: list[int]  # of each group
    depths: list[int]  # of each group
    group_of: list[int]  # of each block: the smallest group around it

    def shared_with(self, first: int, end: int) -> list[int]:
        """For each group: itself, or the nearest one above it, that holds those blocks."""
        common = [0] * len(self.spans)
        for group, (start, stop) in enumerate(self.spans):
            holds = start <= first and end <= stop
            common[group] = group if holds else common[self.parents[group]]
        return common


def outline_of(blocks: list[Block], boxes: list[Box]) -> Outline:
    starts, ends = [len(blocks)] * len(boxes), [0] * len(boxes)
    for n, block in enumerate(blocks):
        if not ends[block.box]:
            starts[block.box] = n
        ends[block.box] = n + 1
    for n in range(len(boxes) - 1, 0, -1):
        parent = boxes[n].parent
        if starts[n] < starts[parent]:
            starts[parent] = starts[n]
        if ends[n] > ends[parent]:
            ends[parent] = ends[n]

    spans, parents, depths = [(0, len(blocks))], [0], [0]
    group_of_box = [0] * len(boxes)
    for n, box in enumerate(boxes):
        group = group_of_box[box.parent]
        if ends[n] - starts[n] > 1 and spans[group] != (span := (starts[n], ends[n])):
            parents.append(group)
            depths.append(depths[group] + 1)
            group = len(spans)
            spans.append(span)
        group_of_box[n] = group
    return Outline(spans, parents, depths, [group_of_box[block.box] for block in blocks])
