"""Work in daemon threads, which, unlike an executor's, never keep a stopped process alive."""

import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from sitetext.base.clock import Paused

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_RESULTS_WAITING = 200  # each may hold a file open until its turn comes


def _start(work: Callable[[], Result]) -> Future[Result]:
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def within(seconds: float, work: Callable[[], Result]) -> Result:
    """For calls that have no timeout of their own. Raises TimeoutError."""
    return _start(work).result(seconds)


@contextmanager
def side_by_side(
    work: Callable[[Item], Result], items: Sequence[Item], threads: int
) -> Iterator[Iterator[Result]]:
    """Gives the results in the order of `items`."""
    if threads == 1:
        yield map(work, items)
        return
    started: deque[Future[Result]] = deque()
    try:
        yield _in_order(work, deque(items), threads, started)
    except (Exception, Paused):  # a signal does not wait
        wait(started)
        raise


def _in_order(
    work: Callable[[Item], Result], items: deque[Item], threads: int, started: deque[Future[Result]]
) -> Iterator[Result]:
    while items or started:
        running = [future for future in started if not future.done()]
        has_failed = any(future.done() and future.exception() for future in started)
        may_start = len(running) < threads and len(started) < MOST_RESULTS_WAITING
        if started and started[0].done():
            yield started.popleft().result()
        elif items and may_start and not has_failed:
            started.append(_start(partial(work, items.popleft())))
        else:
            wait(running, return_when="FIRST_COMPLETED")
