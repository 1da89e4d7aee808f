"""Hands a page's bytes to the parser: mends what libxml2 misreads, and skips what is not text."""

import re

from sitetext.base.markup import Feeder
from sitetext.text.html.blocks import CODE_EDGE
from sitetext.text.html.leaves import Leaves
from sitetext.text.html.reader import BlockReader
from sitetext.text.html.seams import OUTER_CODE_EDGE, RARE, SOFT_BREAK
from sitetext.text.patterns import pattern

_SOFT_BREAK = SOFT_BREAK.encode()
# Where no block's edge comes next.
_PARAGRAPH_END = re.compile(rb"</p>(?!\s{0,40}</?(?:p|div|td|li|dd|h\d|ul|pre)[\s>])")
_MARKED_PARAGRAPH_END = b"</p>" + _SOFT_BREAK
# libxml2 sends no event for a stray </p> or </br>, and passes over the other end tags here while
# a div or a cell inside them is open. A browser does neither.
_STOP = re.compile(
    rb"<(?:(script|style|svg|S(?i:tyle)|xmp|XMP|plaintext|PLAINTEXT)(?=[\s>])[^<>]{0,2000}>"
    rb"|/(P|(?i:br|noscript|button|dialog|template|svg|select|object|video|label))\s{0,9}>)"
)
_ENDS = {
    b"script": pattern(rb"</(?i:script)[\s/>]"),
    b"style": pattern(rb"</(?i:style)[\s/>]"),
    # Or else a sign that the picture has a link, holds another, or was left open.
    b"svg": pattern(rb"<(?:/svg|(?i:a|svg|p|div|h\d|ul|ol|li|table|br|script|style))[\s>/]"),
}
_PIECE = 60_000  # bytes that are rewritten at once; each tag in them takes memory
_LEAST_SKIPPED = 300  # bytes; the parser is faster through fewer


def feed(markup: bytes, reader: BlockReader, target: object) -> None:
    """`target` passes the events on to the reader. If it is another, it counts all elements."""
    for mark in (CODE_EDGE, OUTER_CODE_EDGE, RARE):  # a page's own would be taken for ours
        markup = markup.replace(mark.encode(), b"")
    feeder = Feeder(target, reader.checked_depth)
    leaves = Leaves(reader) if target is reader else None
    done = position = searched = 0

    def feed_up_to(end: int) -> None:
        nonlocal done
        while done < end:
            cut = markup.find(b"<", done + _PIECE, end)
            piece = markup[done : cut if cut > 0 else end]
            done += len(piece)
            piece = leaves.replaced(piece) if leaves else piece
            feeder.feed(_MARKED_PARAGRAPH_END.join(_PARAGRAPH_END.split(piece)))

    while found := _STOP.search(markup, position):
        position = found.end()
        if closed := found[2]:
            tag = closed.decode().lower()
            if tag in ("p", "br"):
                feed_up_to(position)
                feeder.feed(_SOFT_BREAK)
            else:
                feed_up_to(found.start())
                feeder.feed("".join([f"</{name}>" for name in reader.left_open_in(tag)]).encode())
        elif (opened := found[1].lower()) not in _ENDS:  # tags are text in it
            feed_up_to(position)
            leaves = None
        elif position > searched and (opened != b"svg" or target is reader):
            searched, is_plain = _end_of(opened, markup, position)
            if is_plain and (searched - position > _LEAST_SKIPPED or opened == b"style"):
                feed_up_to(found.start())
                reader.just_passed = ""
                feed_up_to(position)
                if reader.is_passing(opened.decode()):  # not in a comment or an attribute
                    reader.take_skipped(markup[position:searched])
                    done = position = searched
                if leaves and opened == b"style":
                    leaves = Leaves(reader)
    feed_up_to(len(markup))
    feeder.close()
    reader.finish()


def _end_of(tag: bytes, markup: bytes, start: int) -> tuple[int, bool]:
    """How far the element's content was searched, and whether it surely ends there."""
    found = _ENDS[tag].search(markup, start)
    if not found:
        return len(markup), False
    end = found.start()
    if tag == b"svg":
        return end, found[0] == b"</svg>"
    # After "<!--<script", the first end tag of a script does not count.
    return end, markup.find(b"<!--", start, end) < 0 or tag == b"style"
