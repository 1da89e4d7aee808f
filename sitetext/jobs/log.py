"""Where a run's words go: the detailed log, the short log and stderr."""

import logging
import resource
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import IO, Any

from sitetext.base.files import cause_of
from sitetext.base.secrets import mask
from sitetext.base.wording import one_line, say
from sitetext.jobs.status import StatusFile
from sitetext.settings.declared import STATUS, Settings

STAMPS_A_SECOND = 20


def memory_mb() -> int:
    try:
        with open("/proc/self/statm", "rb", buffering=0) as file:
            return int(file.read(100).split()[1]) * resource.getpagesize() >> 20
    except OSError:  # no /proc, as in some jails: the peak is the nearest figure
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        return peak >> (20 if sys.platform == "darwin" else 10)


@lru_cache(maxsize=1)
def _stamp(_moment: int) -> str:
    """Reading the memory in use costs as much as the rest of a line."""
    return f"{time.strftime('%Y-%m-%d %H:%M:%S')} {memory_mb():3} MB  "


class Log:
    """All that a run says. It masks secrets, so that its callers need not."""

    def __init__(self, settings: Settings, handler: logging.Handler) -> None:
        self.broken = ""  # why the detailed log cannot be written
        self._settings, self._handler = settings, handler
        self._status = StatusFile(settings.beside_output(STATUS))
        self.problems: list[str] = []  # for stderr, since they were last taken
        self.recurring: set[str] = set()  # those of them that a schedule would repeat at each start
        self._lock = threading.RLock()
        self._thread = threading.local()
        self._record = logging.LogRecord("", logging.INFO, "", 0, "", None, None)
        self._bar: Any = None
        if settings.short_log and sys.stderr and sys.stderr.isatty():
            from tqdm import tqdm

            shape = "{percentage:3.0f}%|{bar:15}| {elapsed} {desc}"
            self._bar = tqdm(total=1, bar_format=shape, leave=False, dynamic_ncols=True, miniters=0)

    def close(self) -> None:
        self.close_bar()
        self._status.close()
        self._handler.close()

    def close_bar(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None

    def detail(self, text: str) -> None:
        line = _stamp(int(time.time() * STAMPS_A_SECOND)) + self._safe(text)
        if held := getattr(self._thread, "held", None):
            held.write(line + "\n")
        else:
            self._write(line)

    def short(self, text: str, failed: bool = False) -> None:
        self.detail(text)
        self.announce(text, failed)

    def announce(self, text: str, failed: bool = False) -> None:
        """To the short log alone."""
        if self._settings.short_log:
            text = self._safe(text)
            self._status.add("problem" if failed else "line", text)
            if self._bar is not None:
                self._bar.clear()
            say(text, sys.stdout)

    def problem(self, text: str) -> None:
        """Reaches stderr, and so cron's mail, when the run ends."""
        self.detail(text)
        if self._settings.short_log:
            self._status.add("problem", self._safe(text))
        self.hold(text)

    def hold(self, problem: str, every_hours: float = 0) -> None:
        """For stderr alone. The trouble of what has a schedule is told only once a day."""
        self.problems.append(self._safe(problem))
        if every_hours:
            self.recurring.add(self.problems[-1])

    def take_problems(self) -> list[str]:
        problems, self.problems = self.problems, []
        return problems

    def trace(self, error: BaseException) -> None:
        """Without the lines of code: a line of config.py may hold a password."""
        self.detail("Traceback (most recent call last):")
        for frame in traceback.extract_tb(error.__traceback__):
            self.detail(f"  {frame.filename}, line {frame.lineno}, in {frame.name}")
        self.detail(f"{type(error).__name__}: {error}")

    def show_progress(self, share: float, text: str) -> None:
        if self._bar is not None:
            with self._lock:
                self._bar.n = min(share, 1)
                self._bar.set_description_str(self._safe(text))

    @contextmanager
    def together(self) -> Iterator[None]:
        """Keeps this thread's lines in one piece when sites are crawled side by side."""
        if self._settings.parallel_sites == 1:
            yield
            return
        with tempfile.SpooledTemporaryFile(
            100_000, "w+", encoding="utf-8", dir=str(self._settings.data_folder)
        ) as self._thread.held:
            try:
                yield
            finally:
                held, self._thread.held = self._thread.held, None
                self._write_all(held)

    def _safe(self, text: str) -> str:
        return one_line(mask(text, self._settings.secrets))

    def _write_all(self, lines: IO[str]) -> None:
        lines.seek(0)
        with self._lock:
            for line in lines:
                self._write(line.removesuffix("\n"))

    def _write(self, line: str) -> None:
        with self._lock:
            if self.broken:
                return
            try:
                self._record.msg = line
                self._handler.emit(self._record)
            except OSError as error:
                cause = cause_of(error)
                self.broken = f"LOG_FILE = '{self._settings.log_file}' cannot be written: {cause}"
