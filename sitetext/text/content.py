"""Which blocks are the page's own content."""

from sitetext.text.blocks import Block, Layout


def main_content(layout: Layout, blocks: list[Block]) -> list[bool]:
    furniture = [False] * len(layout.boxes)
    for n, box in enumerate(layout.boxes):
        named = box.tag in ("nav", "aside", "footer") or "cookie-" in box.classes
        furniture[n] = furniture[box.parent] or named
    chosen = [not furniture[b.box] and b.linked < 0.5 * len(b.text) for b in blocks]
    return chosen
