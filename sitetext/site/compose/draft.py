"""data.new, and the JSON lines that are published with it."""

import filecmp
import json
import os
import tempfile
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from itertools import groupby
from pathlib import Path
from typing import BinaryIO, Self

from sitetext.base.files import cause_of, copy_access
from sitetext.jobs.job import JobError
from sitetext.settings.declared import NEW, Settings
from sitetext.site.compose.size_limit import LINE_END
from sitetext.store.sites import PageText


def check_writable(settings: Settings) -> list[str]:
    """Makes missing folders and gives the problems, so that no request is spent in vain."""
    problems = []
    for name, path in (("OUTPUT_FILE", settings.output_file), ("JSONL_FILE", settings.jsonl_file)):
        try:
            if path:
                path.parent.mkdir(parents=True, exist_ok=True)
                tempfile.TemporaryFile(dir=path.parent).close()
                if path.exists() and not path.is_file():
                    raise OSError("it is not an ordinary file")
        except OSError as error:
            problems.append(f"{name} = '{path}' cannot be written: {cause_of(error)}")
    return problems


class Draft:
    """Its files are deleted on leaving, unless they were published or keep() was called."""

    def __init__(self, settings: Settings) -> None:
        self.path = settings.beside_output(NEW)
        self._output, self._jsonl_output = settings.output_file, settings.jsonl_file
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        with ExitStack() as self._cleanup:
            self._text = self._create(self.path, self._output)
            self._json_lines = None
            if jsonl := self._jsonl_output:
                self._json_lines = self._create(jsonl.with_name(jsonl.name + NEW), jsonl)
            self._cleanup = self._cleanup.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):  # closing fails again on a full disk
            self._cleanup.close()

    def add(self, pages: Iterable[PageText]) -> None:
        """One entry of SITES. An empty line follows each site."""
        for _, section in groupby(pages, key=lambda page: page.section):
            for page in section:
                self._text.write(f"{page.text}\n".encode().replace(b"\n", LINE_END.encode()))
                if self._json_lines:
                    text = json.dumps(page.text, ensure_ascii=False)
                    self._json_lines.write(f'{page.about[:-1]}, "text": {text}}}\n'.encode())
            self._text.write(LINE_END.encode())

    def finish(self) -> None:
        for file in filter(None, (self._text, self._json_lines)):
            file.flush()
            os.fsync(file.fileno())
            if not os.path.samestat(os.fstat(file.fileno()), os.stat(file.name)):
                self.keep()
                raise JobError(f"{file.name} was replaced while it was being written")
            file.close()

    def keep(self) -> None:
        self._cleanup.pop_all()

    def is_unchanged(self) -> bool:
        return _same_bytes(self.path, self._output)

    def publish_json_lines(self) -> None:
        if self._json_lines and self._jsonl_output:
            new = Path(self._json_lines.name)
            if not _same_bytes(new, self._jsonl_output):
                new.replace(self._jsonl_output)

    def _create(self, path: Path, published: Path) -> BinaryIO:
        path.unlink(missing_ok=True)
        self._cleanup.callback(path.unlink, missing_ok=True)
        file = self._cleanup.enter_context(path.open("xb"))
        copy_access(published, path)
        return file


def _same_bytes(new: Path, old: Path) -> bool:
    return old.exists() and filecmp.cmp(new, old, shallow=False)
