"""data.new, and the JSON lines that are published with it."""

import filecmp
import os
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import BinaryIO, Self

from sitetext.base.files import cause_of, copy_access
from sitetext.settings.declared import NEW, Settings
from sitetext.site.compose.site_text import SiteText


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
        self.bytes = 0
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

    def add(self, section: SiteText) -> None:
        section.copy_to(self._text, self._json_lines)
        self.bytes += section.bytes
        section.close()

    def finish(self) -> None:
        for file in filter(None, (self._text, self._json_lines)):
            file.flush()
            os.fsync(file.fileno())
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
