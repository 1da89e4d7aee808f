"""A folder, an archive or a single file, answering requests as a server would."""

import lzma
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

from sitetext.fetch.messages import FetchError, FetchFailure, Request, Response, too_large
from sitetext.settings.declared import Site
from sitetext.settings.readers import Pairs

HTML_ENDINGS = (".html", ".htm", ".xhtml", ".shtml")
TAR_BATCH_BYTES = 32 * 1024 * 1024

# zipfile raises RuntimeError for an encrypted file and for an unknown compression.
_READ_ERRORS = (
    *(OSError, EOFError, RuntimeError, ValueError),
    *(tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError),
)
Files = dict[str, Callable[[], bytes]]


class LocalSource:
    """The site's own URL lists the URLs of its HTML files, in name order."""

    def __init__(self, site: Site) -> None:
        self._url = site.url
        self._path = Path(_unquoted(site.url.removeprefix("file://")))
        self._max_page_kb = site.fetching.max_page_kb
        self._limit = int(self._max_page_kb * 1024) + 1
        self._open_files = ExitStack()
        self._files: Files | None = None

    def close(self) -> None:
        self._open_files.close()

    def send(self, request: Request, _conditions: Pairs) -> Response:
        try:
            if self._files is None:
                self._files = self._find_files()
            if request.url == self._url:
                urls = (f"{self._url}/{quote(os.fsencode(name))}" for name in sorted(self._files))
                return Response(200, "text/uri-list", "\n".join(urls).encode())
            name = _unquoted(request.url.removeprefix(f"{self._url}/"))
            if name not in self._files:
                raise FetchError(FetchFailure.GONE, "no such file")
            body = self._files[name]()
        except _READ_ERRORS as error:
            cause = getattr(error, "strerror", None) or error
            raise FetchError(FetchFailure.UNUSABLE, f"cannot be read: {cause}") from None
        if len(body) >= self._limit:
            raise too_large(self._max_page_kb)
        return Response(200, "text/html", body)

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
            names = filter(_is_html, archive.namelist())
            return {name: partial(self._read_zipped, archive, name) for name in names}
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

    def _read_zipped(self, archive: zipfile.ZipFile, name: str) -> bytes:
        with archive.open(name) as file:
            return file.read(self._limit)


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


def _is_html(name: str) -> bool:
    """macOS packs "._page.html" beside each page; those are not pages."""
    return name.lower().endswith(HTML_ENDINGS) and not name.rpartition("/")[2].startswith("._")


def _unquoted(text: str) -> str:
    return os.fsdecode(unquote_to_bytes(text))
