"""What the cleaner says about a page. Importing this does not load the parser."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple


class Candidate(NamedTuple):
    """A paragraph that may be content. With the whole site in view, compose has the last word."""

    text: str  # scrubbed; its lines joined by "\n"
    kept: bool = True  # the choice on this page alone
    chance: float = 1.0  # of being content; 1 where the model was not asked
    place: int = 0  # a digest of the elements around it, the same on every page of a template
    tag: str = ""
    link_share: float = 0.0
    source: str = ""  # the page whose linked headline it stands under, or that its end links to
    last_label: str = ""  # of the link that it ends with
    pinned: bool = False  # by the site's `keep`, so that no other page speaks against it


class Metadata(NamedTuple):
    """What a page declares about itself. None where it does not."""

    language: str | None = None
    published: str | None = None  # YYYY-MM-DD
    author: str | None = None
    site: str | None = None


class Relations(NamedTuple):
    """How a page stands to other addresses."""

    marks: Mapping[str, int] = {}  # LinkMarks by URL
    canonical: str = ""
    refresh: str = ""  # where it sends a browser after a moment
    translations: Mapping[str, str] = {}  # language codes by URL
    noindex: bool = False
    nofollow: bool = False


@dataclass(frozen=True)
class ParsedPage:
    """All that is kept of a page after its one parse."""

    title: str = ""
    candidates: Sequence[Candidate] = ()
    links: Sequence[str] = ()
    visible_digest: str = ""  # of all visible text, menus included; "" when there is none
    problem: str = ""  # why the text must not be written, or ""
    relations: Relations = field(default_factory=Relations)
    metadata: Metadata = field(default_factory=Metadata)

    @property
    def paragraphs(self) -> list[str]:
        return [candidate.text for candidate in self.candidates if candidate.kept]


@dataclass(frozen=True)
class BlockDecision:
    """One paragraph of a page, and why it is not written, for the panel."""

    text: str
    where: str  # a CSS selector for the block's element
    dropped_by: str  # "" when the block is kept
    setting: str = ""  # the site key that would change that


@cache
def cleaner_version() -> str:
    """A digest of the cleaner's code and weights, so that stored results follow them."""
    package = Path(__file__).resolve().parent.parent
    # textclean.py is beside the package in a checkout, and in a folder inside it in a wheel.
    pipeline = [*package.parent.glob("textclean.py"), *package.glob("*/textclean.py")]
    files = [path for path in package.glob("text/**/*.*") if path.parent.name != "__pycache__"]
    files += [package / "base/urls.py", package / "base/selectors.py", package / "base/markup.py"]
    digest = hashlib.blake2b(digest_size=8)
    for file in sorted(files):
        digest.update(str(file.relative_to(package)).encode() + file.read_bytes())
    for file in pipeline:
        digest.update(file.read_bytes())
    return digest.hexdigest()
