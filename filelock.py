"""The run lock, the wait for a busy output file, and the swap."""

import errno
import fcntl
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import portalocker

from sitetext.base.files import copy_access, sync_folder, temporary_name

RETRY_SECONDS = 0.1


class FileLock(portalocker.Lock):
    """For tldextract alone, which imports this name from the PyPI package that this file hides.

    It is never called, as tldextract's cache is off. Our own code imports only names that the
    PyPI package lacks, so that a mix-up fails at import.
    """


class Busy(Exception):
    """Another process holds the file."""


@contextmanager
def run_lock(path: Path) -> Iterator[None]:
    """The file is permanent: a lock on a deleted file would keep nobody out."""
    with path.open("ab") as file:
        if not _try_flock(file):
            raise Busy(f"another run holds {path.name}")
        yield


def swap_in(new: Path, current: Path, backup: Path, timeout: float) -> None:
    """`current` becomes `backup` and `new` becomes `current`, which is never missing or torn."""
    with _when_free(current, timeout):
        if current.exists():
            copy_access(current, new)
            _keep_backup(current, backup)
        new.replace(current)
    sync_folder(current.parent)


def _keep_backup(current: Path, backup: Path) -> None:
    """By a second name for the same file: moving it would leave a moment with no `current`."""
    temporary = temporary_name(backup)
    try:
        try:
            os.link(current, temporary)
        except OSError:  # a file system without hard links
            shutil.copy2(current, temporary)
        temporary.replace(backup)
    finally:
        temporary.unlink(missing_ok=True)  # replace() keeps both names of one file


@contextmanager
def _when_free(path: Path, timeout: float) -> Iterator[None]:
    deadline = time.monotonic() + timeout
    while path.exists():
        with path.open("r+b" if os.access(path, os.W_OK) else "rb") as file:
            if not _has_posix_lock(file) and _try_flock(file):
                yield
                return
        if time.monotonic() >= deadline:
            raise Busy(f"another process kept {path.name} locked for {timeout:g} s")
        time.sleep(RETRY_SECONDS)
    yield


def _try_flock(file: BinaryIO) -> bool:
    try:
        portalocker.lock(file, portalocker.LOCK_EX | portalocker.LOCK_NB)
    except portalocker.AlreadyLocked:
        return False
    return True


def _has_posix_lock(file: BinaryIO) -> bool:
    """flock does not see these. The probe is let go at once: on NFS it would block our flock."""
    kind = fcntl.LOCK_EX if file.writable() else fcntl.LOCK_SH
    try:
        fcntl.lockf(file, kind | fcntl.LOCK_NB)
    except OSError as error:
        if error.errno in (errno.EACCES, errno.EAGAIN):
            return True
        raise
    fcntl.lockf(file, fcntl.LOCK_UN)
    return False
