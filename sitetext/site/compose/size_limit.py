"""Keeps a site's text within max_kb, and ends a text that is cut with a whole sentence."""

import re

from sitetext.text.scrub.sentences import sentence_ends

LINE_END = "\r\n"

_CLOSED = re.compile(r"""[.!?։؟।]["'»”’)\]]{0,3}$""")


def output_size(paragraph: str) -> int:
    return len(paragraph.encode()) + paragraph.count("\n") + len(LINE_END)


def fitting(paragraphs: list[str], room: int, shortest: int) -> tuple[list[str], str | None]:
    """What fits into `room` bytes of output, and the first paragraph that does not."""
    for number, paragraph in enumerate(paragraphs):
        if (size := output_size(paragraph)) > room:
            beginning = whole_sentences(paragraph, room)
            return paragraphs[:number] + [beginning] * (len(beginning) >= shortest), paragraph
        room -= size
    return paragraphs, None


def whole_sentences(paragraph: str, room: int) -> str:
    """The most sentences from the start of `paragraph` that fit into `room` bytes of output."""
    fitting = paragraph.replace("\n", LINE_END).encode()[: max(room - len(LINE_END), 0)]
    longest = len(fitting.decode("utf-8", "ignore").replace(LINE_END, "\n").rstrip("\r"))
    ends = [end for end in sentence_ends(paragraph[: longest + 10]) if end <= longest]
    return paragraph[: ends[-1]] if ends else ""


def without_cut_sentence(text: str) -> str:
    return text if _CLOSED.search(text[-5:]) else whole_sentences(text, output_size(text))
