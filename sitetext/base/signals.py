"""Turns a request to stop into an exception, so that every `finally` runs."""

import signal
from types import FrameType

_STOPPING = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGXCPU)


class Stopped(BaseException):
    """Not an Exception, so that nothing mistakes it for a failed page or job."""


def stop_on_signals() -> None:
    for number in _STOPPING:
        if signal.getsignal(number) != signal.SIG_IGN:  # nohup means what it says
            signal.signal(number, _stop)


def _stop(number: int, _frame: FrameType | None) -> None:
    for other in _STOPPING:
        if signal.getsignal(other) is _stop:
            signal.signal(other, signal.SIG_DFL)  # a second signal ends the process at once
    raise Stopped(f"Stopped by {signal.Signals(number).name}")
