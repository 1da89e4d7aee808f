"""A folder, an archive or a single file, answering requests as a server would."""

import lzma
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

from sitetext.base.urls import is_warc
from sitetext.fetch.messages import FetchError, FetchFailure, Request, Response, too_large
from sitetext.settings.declared import Site
from sitetext.settings.readers import Pairs
from sitetext.store.journal import FetchJournal, FetchResult
from sitetext.store.policy import Freshness
from sitetext.store.texts import Listing

HTML_ENDINGS = (".html", ".htm", ".xhtml", ".shtml")
TAR_BATCH_BYTES = 32 * 1024 * 1024

# zipfile raises RuntimeError for an encrypted file and for an unknown compression.
_READ_ERRORS = (
    *(OSError, EOFError, RuntimeError, ValueError),
    *(tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError),
)
_ZIP_UTF_8 = 0x800
_BESIDE_LATIN = re.compile(rb"[a-zA-Z][\x80-\xa5](?![\x80-\xff]{2})")
Files = dict[str, Callable[[], bytes]]  # by name
Pages = Mapping[str, Callable[[], tuple[str, bytes]]]  # by URL: the Content-Type and the body


class LocalSource:
    """A site on disk. Its own URL lists the URLs of its pages: files by name, a WARC's by site."""

    def __init__(self, site: Site, journal: FetchJournal) -> None:
        self.journal = journal
        self._url = site.url
        self._path = Path(_unquoted(site.url.removeprefix("file://")))
        self._max_page_kb = site.fetching.max_page_kb
        self._limit = int(self._max_page_kb * 1024) + 1
        self._open_files = ExitStack()
        self._pages: Pages | None = None

    def close(self) -> None:
        self._open_files.close()

    def get(self, request: Request, freshness: Freshness, _bars: object) -> FetchResult:
        return self.journal.answer(request, self._send, freshness)

    def _send(self, request: Request, _conditions: Pairs) -> Response:
        try:
            if self._pages is None:
                self._pages = self._find_pages()
            if request.url == self._url:
                return Response(200, "text/uri-list", "\n".join(self._pages).encode())
            if request.url not in self._pages:
                raise FetchError(FetchFailure.GONE, "no such file")
            content_type, body = self._pages[request.url]()
        except _READ_ERRORS as error:
            cause = getattr(error, "strerror", None) or error
            raise FetchError(FetchFailure.UNUSABLE, f"cannot be read: {cause}") from None
        if len(body) >= self._limit:
            raise too_large(self._max_page_kb)
        return Response(200, content_type, body)

    def _find_pages(self) -> Pages:
        if is_warc(self._url):
            from sitetext.site.gather.sources.warc import pages_in_warc

            return pages_in_warc(self._open_files.enter_context(self._path.open("rb")), self._limit)
        return {
            f"{self._url}/{quote(os.fsencode(name))}": partial(_as_html, read)
            for name, read in sorted(self._find_files().items())
        }

    def _find_files(self) -> Files:
        path = self._path
        if path.is_dir():
            return self._in_folder()
        if path.is_file() and _is_html(path.name):
            return {path.name: partial(self._read_file, path)}
        if path.is_file() and tarfile.is_tarfile(path):
            return _Tar(self._open_files.enter_context(tarfile.open(path)), self._limit).files()
        if path.is_file() and zipfile.is_zipfile(path):
            archive = self._open_files.enter_context(zipfile.ZipFile(path))
            members = (member for member in archive.infolist() if _is_html(member.filename))
            return {_name_in_zip(m): partial(self._read_zipped, archive, m) for m in members}
        raise ValueError("it is not a folder, an HTML file, or a whole tar or zip archive")

    def _in_folder(self) -> Files:
        paths: list[Path] = []

        def list_unreadable(error: OSError) -> None:
            if Path(error.filename) == self._path:
                raise error
            paths.append(Path(error.filename))  # reading it fails in turn, and is logged

        for folder, _, names in os.walk(self._path, onerror=list_unreadable):
            found = (Path(folder, name) for name in names if _is_html(name))
            paths += [path for path in found if os.path.isfile(path)]  # a pipe would hang
        return {str(path.relative_to(self._path)): partial(self._read_file, path) for path in paths}

    def _read_file(self, path: Path) -> bytes:
        with path.open("rb") as file:
            return file.read(self._limit)

    def _read_zipped(self, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
        """zipfile inflates all that it has read of bzip2 or LZMA at once, so it gets little."""
        if member.file_size >= self._limit:
            raise too_large(self._max_page_kb)
        with archive.open(member) as file:
            if member.compress_type not in (zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA):
                return file.read(self._limit)
            file.MIN_READ_SIZE = 1  # type: ignore[attr-defined]
            return b"".join(iter(partial(file.read1, 16), b""))  # type: ignore[attr-defined]


class _Tar:
    """Each step back in a compressed tar inflates it from its start, so files come in batches."""

    def __init__(self, archive: tarfile.TarFile, limit: int) -> None:
        self._archive, self._limit = archive, limit
        named = {member.name.removeprefix("./"): member for member in archive if member.isfile()}
        self._members = sorted((name, member) for name, member in named.items() if _is_html(name))
        self._batch: dict[int, bytes] = {}

    def files(self) -> Files:
        return {name: partial(self._read, n) for n, (name, _) in enumerate(self._members)}

    def _read(self, number: int) -> bytes:
        if number not in self._batch:
            self._load_batch(number)
        return zlib.decompress(self._batch.pop(number))

    def _load_batch(self, first: int) -> None:
        end, size = first, 0
        while end < len(self._members) and size < TAR_BATCH_BYTES:
            size += min(self._members[end][1].size, self._limit)
            end += 1
        self._batch.clear()
        for number in sorted(range(first, end), key=lambda n: self._members[n][1].offset):
            file = self._archive.extractfile(self._members[number][1])
            self._batch[number] = zlib.compress(file.read(self._limit) if file else b"", 1)


def parse_file_list(body: bytes, _content_type: str, _url: str) -> Listing:
    return Listing(links=body.decode().split(), problem="" if body else "it has no HTML pages")


def _as_html(read: Callable[[], bytes]) -> tuple[str, bytes]:
    return "text/html", read()


def _name_in_zip(member: zipfile.ZipInfo) -> str:
    """A name that is not marked as UTF-8 is in UTF-8 all the same, or in the OEM code page.

    That is cp866 on Russian Windows, whose words zipfile reads as runs of accents and box lines.
    """
    if member.flag_bits & _ZIP_UTF_8 or member.filename.isascii():
        return member.filename
    raw = member.filename.encode("cp437")
    with suppress(UnicodeDecodeError):
        return raw.decode()
    return member.filename if _BESIDE_LATIN.search(raw) else raw.decode("cp866")


def _is_html(name: str) -> bool:
    """macOS packs "._page.html" beside each page; those are not pages."""
    return name.lower().endswith(HTML_ENDINGS) and not name.rpartition("/")[2].startswith("._")


def _unquoted(text: str) -> str:
    return os.fsdecode(unquote_to_bytes(text))
