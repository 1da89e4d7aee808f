"""Keeps a site's text within max_kb, and ends a text that is cut with a whole sentence."""

import re

LINE_END = "\r\n"

_SENTENCE_END = re.compile(r"""[.!?…։؟।]["'»”’)\]]{0,3}(?=\s+(?:[-—–] )?["'«„“(\[¿¡]?(\w))""")
_ABBREVIATION = re.compile(r"(?:^|[\s.(])(\w{1,4})$")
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
    ends = [
        found.end()
        for found in _SENTENCE_END.finditer(paragraph, 0, longest + 10)
        if found.end() <= longest and _ends_sentence(paragraph, found)
    ]
    return paragraph[: ends[-1]] if ends else ""


def without_cut_sentence(text: str) -> str:
    return text if _CLOSED.search(text[-5:]) else whole_sentences(text, output_size(text))


def _ends_sentence(paragraph: str, mark: re.Match[str]) -> bool:
    """In doubt, no: stopping a sentence early costs less than "by Prof." or "на ул."."""
    if mark[1].islower() or mark[1].isdigit():
        return False
    word = _ABBREVIATION.search(paragraph[max(mark.start() - 6, 0) : mark.start()])
    return mark[0] != "." or not word or (len(word[1]) > 3 and not word[1].istitle())
