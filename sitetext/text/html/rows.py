"""A table row is one line, unless the table lays the page out."""

from sitetext.text.html.blocks import CODE_EDGE, REMOVED, UNSEEN, Block, Layout
from sitetext.text.html.elements import CELLS

_MOST_BREAKS_IN_DATA = 1
_MOST_CELLS = 200  # bounds the work on tables nested without end


def join_cells(layout: Layout, row: int, first: int) -> None:
    """Joins the blocks from `first` on, which are those of the box `row`, if they are data."""
    blocks, boxes = layout.blocks, layout.boxes
    cells: list[Block] = []
    unseen: list[Block] = []
    if len(blocks) - first > _MOST_CELLS:
        return
    for index in range(len(blocks) - 1, first - 1, -1):
        block = blocks[index]
        box = boxes[block.box]
        if (box.state ^ boxes[row].state) & (UNSEEN | REMOVED):
            unseen.append(block)
        elif box.parent == row and box.tag in CELLS and not _is_column(block):
            cells.append(block)
        else:
            return
    if len(cells) > 1:
        text = " ".join([_with_code_closed(cell.text) for cell in reversed(cells)])
        linked = sum([cell.linked for cell in cells])
        blocks[first:] = [*reversed(unseen), Block(text, row, linked, False)]


def _is_column(cell: Block) -> bool:
    """Old layouts put a menu and an article side by side, each parted by br alone."""
    return cell.continues or cell.text.count("\n") > _MOST_BREAKS_IN_DATA


def _with_code_closed(text: str) -> str:
    return text + CODE_EDGE if text.count(CODE_EDGE) % 2 else text
