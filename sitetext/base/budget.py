"""A bound on the CPU time of one page, in any thread.

A signal reaches only the main thread, so a watchdog raises the exception in the thread that has
run over. It arrives when Python code next runs there: long calls into C must be cut into pieces.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

PAGE_SECONDS = 9.0  # with the watchdog's pause and the unwinding, a page stays under ten
_PAUSE_SECONDS = 0.25


class PageRefused(Exception):
    """A page is past a stated limit. The message says which, and reads on from its address."""


class _TooSlow(PageRefused):
    def __init__(self) -> None:
        super().__init__("it takes over 10 s of CPU to read, with its selectors")


_lock = threading.Lock()
_deadlines: dict[int, tuple[Callable[[], float], float]] = {}  # by thread: its clock, and when
_watchdog: threading.Thread | None = None


@contextmanager
def cpu_limit(seconds: float | None = None) -> Iterator[None]:
    """Raises PageRefused in the block once it has used that much. An outer limit stays in force."""
    thread = threading.get_ident()
    if thread in _deadlines:
        yield
        return
    clock = _cpu_clock(thread)
    with _lock:
        _deadlines[thread] = clock, clock() + (PAGE_SECONDS if seconds is None else seconds)
        _start_watchdog()
    try:
        yield
    finally:
        try:
            _release(thread)
        except _TooSlow:  # it came just as the block ended
            _release(thread)
            raise


def _release(thread: int) -> None:
    with _lock:
        _deadlines.pop(thread, None)


def _cpu_clock(thread: int) -> Callable[[], float]:
    if hasattr(time, "pthread_getcpuclockid"):
        return partial(time.clock_gettime, time.pthread_getcpuclockid(thread))
    return time.process_time  # macOS and Windows show no thread's time to another


def _start_watchdog() -> None:
    global _watchdog
    if not (_watchdog and _watchdog.is_alive()):
        _watchdog = threading.Thread(target=_watch, daemon=True)
        with suppress(RuntimeError):  # a host that allows no more threads still gets its text
            _watchdog.start()


def _watch() -> None:
    while True:
        time.sleep(_PAUSE_SECONDS)
        with _lock:
            for thread, (clock, deadline) in list(_deadlines.items()):
                if (now := clock()) > deadline:
                    _deadlines[thread] = clock, now + _PAUSE_SECONDS  # in case it is swallowed
                    _interrupt(thread)


def _interrupt(thread: int) -> None:
    import ctypes

    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(_TooSlow))
