from contextlib import closing
from pathlib import Path

import pytest

from sitetext.words.db.schema import WordsDatabase

HUNSPELL = Path("/usr/share/hunspell")


@pytest.fixture
def hunspell():
    """Gives the path of Debian's dictionary for a language."""

    def path_of(code):
        path = HUNSPELL / f"{code}_{code.upper()}.dic"
        if not path.exists():
            pytest.skip(f"needs Debian's hunspell-{code}")
        return path

    return path_of


@pytest.fixture
def db(tmp_path):
    with closing(WordsDatabase(tmp_path / "words.sqlite").open()) as opened:
        yield opened
