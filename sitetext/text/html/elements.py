"""What HTML's elements mean for the text."""


def words(names: str) -> frozenset[str]:
    return frozenset(names.split())


HEADINGS = words("h1 h2 h3 h4 h5 h6")
PREFORMATTED_TAGS = words("pre xmp listing plaintext")
CELLS = words("td th")
BLOCK_TAGS = (
    HEADINGS
    | PREFORMATTED_TAGS
    | CELLS
    | words(
        """html body main article section nav aside header footer hgroup search address div center
        p blockquote hr ul ol dir menu li dl dt dd table caption thead tbody tfoot tr figure
        figcaption form fieldset details summary dialog marquee"""
    )
)
CODE_TAGS = words("code kbd samp tt var")
# Never text. embed, source and track are absent: libxml2 puts the text after them inside them.
SILENT_TAGS = words(
    """script style template svg title canvas iframe video audio applet noembed select datalist
    option textarea meter progress rt rp annotation annotation-xml xml"""
)
# Not text either, unless the page has nothing else: one left unclosed swallows the whole page.
FALLBACK_TAGS = words("noscript noframes object legend")
# Text only inside a sentence, or as the title of a folded section.
CONTROL_TAGS = words("button label")
LINK_TAGS = words("area frame iframe base link meta")
# They style letters, and so may stand inside a word.
FORMATTING_TAGS = words("b strong i em u font mark big ins nobr abbr acronym dfn q bdi bdo ruby rb")
STRUCK_TAGS = words("del s strike")
# libxml2 puts the text that follows some of these inside them.
EMPTY_TAGS = words("img input embed source track wbr param col")
# All that is in them is text to the parser, tags too.
RAW_TAGS = words("script style textarea title iframe xmp noembed noframes plaintext")
