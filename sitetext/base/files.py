"""Replacing files so that a reader finds the old one or the new one, and never a part."""

import glob
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from sitetext.base.digest import fingerprint


def cause_of(error: OSError) -> str:
    if isinstance(error, FileExistsError | NotADirectoryError):
        return "a file is in the place of its folder"
    return error.strerror or str(error)


def output_stamp(paths: Iterable[Path], *inputs: object) -> str:
    """Noted when the files are written, it stays the same until they or the `inputs` change."""
    files = [path.exists() and (path.stat().st_size, path.stat().st_mtime_ns) for path in paths]
    return fingerprint(inputs, files)


def temporary_name(path: Path) -> Path:
    """A unique name beside `path`. The caller holds a lock, so older ones are litter."""
    for stale in path.parent.glob(f".{glob.escape(path.name)}.{'?' * 12}.tmp"):
        stale.unlink(missing_ok=True)
    return path.with_name(f".{path.name}.{os.urandom(6).hex()}.tmp")


def copy_access(old: Path, new: Path) -> None:
    """Whoever could read the old file can read the new one, and nobody else."""
    with suppress(FileNotFoundError):
        with suppress(PermissionError):
            os.chown(new, -1, old.stat().st_gid)
        shutil.copymode(old, new)


def sync_folder(folder: Path) -> None:
    with suppress(OSError):  # some network file systems cannot
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def replacing(path: Path, encoding: str | None = "utf-8") -> Iterator[IO[Any]]:
    """A file that takes the place of `path` if the block ends well. No encoding means bytes."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = temporary_name(path)
    mode, newline = ("x", "") if encoding else ("xb", None)
    try:
        with temporary.open(mode, encoding=encoding, newline=newline) as file:
            copy_access(path, temporary)
            yield file
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
