"""Where the sentences of a paragraph end."""

from collections.abc import Iterator

from sitetext.text.patterns import pattern

# The group is how the next sentence begins: a letter, a digit, or the gap that a removal left.
_END = pattern(r"""[.!?…։؟।]["'»”’)\]]{0,3}(?=\s(?:[-—–] )?["'«„“(\[¿¡]?([^\W_]|\0))""")
_ABBREVIATION = pattern(
    r"(?:^|\W)(?:[^\W\d]|(?i:mrs?|ms|dr|prof|st|vs|no|fig|gen|dl|dna|str|nr|art|bd|jud|sf"
    r"|ул|им|см|пр|тел|стр|ст|гл|рис|табл|проф|акад|пос|пер|обл|св))\.$"
)


def sentence_ends(text: str) -> Iterator[int]:
    """The position after each sentence but the last. White space stands there."""
    for found in _END.finditer(text):
        stop = found.start() + 1
        if not found[1].islower() and not ends_with_abbreviation(text[max(stop - 6, 0) : stop]):
            yield found.end()


def sentences(line: str) -> Iterator[str]:
    start = 0
    for end in sentence_ends(line):
        yield line[start:end]
        start = end + 1
    yield line[start:]


def ends_with_abbreviation(text: str) -> bool:
    """An initial, or a short form after which the sentence goes on."""
    return bool(_ABBREVIATION.search(text[-6:]))
