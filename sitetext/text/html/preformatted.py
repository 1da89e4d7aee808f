"""Text whose lines are its own: hard-wrapped prose is joined, and verse and code are not."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, pairwise

from sitetext.text.html.blocks import CODE_EDGE, PREFORMATTED, Block, Box, collapse
from sitetext.text.patterns import pattern

_EMPTY_LINE = pattern(r"\n[^\S\n]*\n")
_BULLET = pattern(r"(?:[-*•–—]|\d{1,3}[.)]) ")
_COMMAND = pattern(r"[$#>]{1,3} |--?[a-z]")  # or an option in a list of them
_PLAIN_WORD = pattern(
    r"""[(«"“„'‘\[_*]{0,2}(?:[^\W\d_]{1,40}(?:[-'’.\u0301][^\W\d_]{1,40}){0,3}-?|\d[\d.,:%-]{0,12})"""
    r"""[)»"”“'’\]_*.,;:!?…]{0,4}|--?|[–—]"""
)
_CODE_SIGNS = pattern(r"[={}|$\\<>#]|\w[(_]\w|\(\)")
_SENTENCE_SIGN = pattern(r"[^\W\d_][.,!?…](?:\s|$)|[^\0-\u02ff\W]")
_KEYWORDS = pattern(r"^(?:[A-Z]{2,} .*;$|SELECT |from \S+ import |import \S+$)", re.MULTILINE)
_CODE_CLASS = pattern(
    r"highlight(?!ed|s)|hljs|prettyprint|programlisting|brush:|language-|source-?code|blob-code|crayon"
    r"|codemirror|code-?block|(?:^| )(?:code|gist|screen|synopsis)(?: |$)",
    re.IGNORECASE,
)
_NARROWEST, _WIDEST = 45, 135  # columns that prose is wrapped at
_SLACK = 0.85  # typists and proportional fonts break a line a little early
_LEAST_WORD_SHARE = 0.85
_SAMPLE_LENGTH = 1500
_MOST_ANCESTORS = 6


def unwrapped(text: str) -> list[str] | None:
    """The paragraphs of hard-wrapped prose, or None if the text is anything else."""
    if len(text) < 1.5 * _NARROWEST or not _is_wording(text):
        return None
    lines = [line.rstrip() for line in text.expandtabs().split("\n")]
    lengths = sorted(len(line) for line in lines if line)
    width = lengths[-1 - len(lengths) // 10] if lengths else 0
    if not _NARROWEST <= width <= _WIDEST:
        return None
    wraps = [(line, below) for line, below in pairwise(lines) if _is_full(line, below, width)]
    mid_sentence = sum(line[-1].isalpha() or line[-1] == "-" for line, _ in wraps)
    in_lower_case = sum(_goes_on(below.lstrip()[0]) for _, below in wraps)
    if not wraps or mid_sentence < 0.4 * len(wraps) or in_lower_case < 0.4 * len(wraps):
        return None  # verse ends its lines with its phrases, or begins them with capitals
    indents = sorted(len(line) - len(line.lstrip()) for line in lines if line)
    runs = (list(run) for is_text, run in groupby(lines, bool) if is_text)
    return [text for run in runs for text in _paragraphs(run, width, indents[len(indents) // 4])]


def plain_paragraphs(text: str) -> Iterator[str]:
    """Of a plain-text page, where empty lines part paragraphs and some of those may be code."""
    whole = unwrapped(text)
    for piece in whole or _EMPTY_LINE.split(text):
        yield from (None if whole else unwrapped(piece)) or filter(None, [collapse(piece)])


def is_code(block: Block, boxes: Sequence[Box]) -> bool:
    """Whether the whole block is program code, a command or a program's output."""
    text, box = block.text, boxes[block.box]
    is_marked = bool(box.state & PREFORMATTED) or not "".join(text.split(CODE_EDGE)[::2]).strip()
    sample = text[:_SAMPLE_LENGTH].replace(CODE_EDGE, "")
    if not is_marked and is_named_code(block.box, boxes):
        return not _is_wording(sample)
    if not is_marked:  # forums and plain text set code off with nothing but its lines
        lines = sample.split("\n")
        coded = sum(line.endswith(("{", "}", ");")) or " = " in line for line in lines)
        return len(lines) > 2 and 2 * coded > len(lines) and not _is_wording(sample)
    if not _is_wording(sample) or _KEYWORDS.search(sample):
        return True
    is_verse = sample.count("\n") > 2 and all(line[:1].isupper() for line in sample.split("\n"))
    return not (is_verse or _SENTENCE_SIGN.search(sample))


def is_named_code(index: int, boxes: Sequence[Box]) -> bool:
    """Whether the classes of the box, or of one near it, are those of a listing."""
    for _ in range(_MOST_ANCESTORS):
        if _names_code(boxes[index].classes):
            return True
        index = boxes[index].parent
    return False


@lru_cache(maxsize=512)
def _names_code(classes: str) -> bool:
    return bool(_CODE_CLASS.search(classes[:200]))


def _is_wording(text: str) -> bool:
    """Whether nearly all of it is plain words. A long text is judged by its middle."""
    start = max(len(text) - _SAMPLE_LENGTH, 0) // 2
    sample = text[start : start + _SAMPLE_LENGTH]
    words = sample.split()
    most_odd = (1 - _LEAST_WORD_SHARE) * len(words)
    if len(_CODE_SIGNS.findall(sample)) > most_odd / 2:
        return False
    return sum(not (word.isalpha() or _PLAIN_WORD.fullmatch(word)) for word in words) <= most_odd


def _goes_on(first: str) -> bool:
    return first.isalpha() and not first.isupper()


def _is_full(line: str, below: str, width: int) -> bool:
    """Whether the first word below would not have fitted on the line."""
    if not line or not below or len(line) > 1.2 * width:
        return False
    return len(line) + 1 + len(below.split(None, 1)[0]) > _SLACK * width


def _paragraphs(lines: list[str], width: int, usual: int) -> Iterator[str]:
    """Of lines with no empty one among them. `usual` is the indent of most lines of the text."""
    text = "\n".join(lines)
    is_verse = len(lines) > 2 and all(line[usual : usual + 1].isupper() for line in lines)
    if is_verse or len(_CODE_SIGNS.findall(text)) > text.count(" ") / 4:
        yield collapse(text)
        return
    indents = [len(line) - len(line.lstrip()) for line in lines]
    pieces: list[str] = []
    was_joined = False
    for number, (line, below) in enumerate(pairwise([*lines, ""])):
        pieces.append(line.strip())
        start = below.lstrip()
        is_indented = bool(below) and indents[number + 1] > usual
        is_same_run = was_joined and bool(below) and indents[number + 1] == indents[number]
        starts_anew = bool(_BULLET.match(start)) and (is_indented or line[-1:] in ".:;!?")
        starts_anew = starts_anew or bool(_COMMAND.match(start))
        starts_anew = starts_anew or (is_indented and not is_same_run and not start[0].islower())
        if _is_full(line, below, width) and not starts_anew and line[-1] not in "{}":
            is_cut_word = line[-1] == "-" and line[-2:-1].isalpha() and start[0].isalpha()
            pieces.append("" if is_cut_word else " ")
            was_joined = True
            continue
        if below and not was_joined and not (starts_anew and len(line) > width / 2):
            pieces.append("\n")  # short lines stay together, as a stanza or a list
        elif text := collapse("".join(pieces)):
            yield text
            pieces = []
        was_joined = False
