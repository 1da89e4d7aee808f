"""What the cleaner says about a page. Importing this does not load the parser."""

import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path


@dataclass(frozen=True)
class ParsedPage:
    title: str
    paragraphs: list[str]  # each is its lines joined by "\n"
    links: list[str]
    visible_digest: str  # of all visible text, menus included; "" when there is none
    problem: str  # why the text must not be written, or ""


@dataclass(frozen=True)
class BlockDecision:
    text: str
    where: str  # a CSS selector for the block's element
    dropped_by: str  # "" when the block is kept


@cache
def cleaner_version() -> str:
    """A digest of the cleaner's code and weights, so that stored results follow them."""
    package = Path(__file__).resolve().parent.parent
    # textclean.py is beside the package in a checkout, and in a folder inside it in a wheel.
    pipeline = [*package.parent.glob("textclean.py"), *package.glob("*/textclean.py")]
    files = [path for path in package.glob("text/**/*.*") if path.suffix in (".py", ".json")]
    files += [package / "base/urls.py", package / "base/selectors.py"]
    digest = hashlib.blake2b(digest_size=8)
    for file in sorted(files):
        digest.update(str(file.relative_to(package)).encode() + file.read_bytes())
    for file in pipeline:
        digest.update(file.read_bytes())
    return digest.hexdigest()
