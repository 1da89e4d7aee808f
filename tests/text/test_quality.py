"""The model's quality on pages of the usual kinds, which it was not fitted on.

In pages/, what a reader came for is marked `data-wanted`. Headlines may stay or go.
"""

from pathlib import Path

import lxml.html
import pytest
from cleaning import chosen

PAGES = sorted(Path(__file__).with_name("pages").glob("*.html"))


def texts(html, path):
    return [
        " ".join(each.text_content().split()) for each in lxml.html.fromstring(html).xpath(path)
    ]


@pytest.mark.parametrize("file", PAGES, ids=lambda file: file.stem)
def test_a_page_gives_its_own_text_and_nothing_else(file):
    html = file.read_text("utf-8")
    headlines, wanted = texts(html, "//h1"), texts(html, "//*[@data-wanted]")
    found = [text for text in chosen(html, ascii_punctuation=False) if text not in headlines]
    assert wanted and found == wanted
