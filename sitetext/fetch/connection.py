"""Connections that obey one deadline for a whole request and go only to allowed addresses.

A socket timeout restarts with every byte, so a dripping server outlasts it. Here each read gets
only the time that is left, which works in any thread and never passes a cut reply for a whole one.
"""

import http.client
import io
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from requests.adapters import HTTPAdapter
from urllib3 import HTTPConnectionPool, HTTPSConnectionPool
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.util.connection import create_connection

Resolver = Callable[[str, float], list[str]]

_limits: ContextVar[tuple[float, Resolver]] = ContextVar("limits")


@contextmanager
def limits(seconds: float, resolve: Resolver) -> Iterator[None]:
    token = _limits.set((time.monotonic() + seconds, resolve))
    try:
        yield
    finally:
        _limits.reset(token)


def seconds_left() -> float:
    left = _limits.get()[0] - time.monotonic()
    if left <= 0:
        raise TimeoutError
    return left


class _TimedReader(io.RawIOBase):
    def __init__(self, sock: socket.socket) -> None:
        self._socket = sock
        self._file = sock.makefile("rb", buffering=0)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int | None:
        self._socket.settimeout(seconds_left())
        return self._file.readinto(buffer)

    def close(self) -> None:
        self._file.close()
        super().close()


class _TimedResponse(http.client.HTTPResponse):
    def __init__(self, sock: socket.socket, *args: Any, **kwargs: Any) -> None:
        super().__init__(sock, *args, **kwargs)
        untimed, self.fp = self.fp, io.BufferedReader(_TimedReader(sock), 65536)
        untimed.close()


class _Connection(HTTPConnection):
    response_class = _TimedResponse

    def _new_conn(self) -> socket.socket:
        """Connects to the very addresses that were checked: a second look-up could differ."""
        addresses = _limits.get()[1](self.host.strip("[]"), seconds_left())
        while True:
            address, *addresses = addresses
            share = seconds_left() / min(len(addresses) + 1, 3)  # a dead one must not use it all
            try:
                sock = create_connection((address, self.port), share, None, self.socket_options)
            except OSError:
                if not addresses:
                    raise
            else:
                sock.settimeout(seconds_left())  # bounds the TLS handshake as a whole
                return sock


class _SecureConnection(_Connection, HTTPSConnection):
    pass


class _Pool(HTTPConnectionPool):
    ConnectionCls = _Connection


class _SecurePool(HTTPSConnectionPool):
    ConnectionCls = _SecureConnection


_POOLS = {"http": _Pool, "https": _SecurePool}


class Adapter(HTTPAdapter):
    """Used without a Session, which would read .netrc, proxy variables and redirects' bodies."""

    def init_poolmanager(self, *args: Any, **kwargs: Any) -> None:
        super().init_poolmanager(*args, **kwargs)
        self.poolmanager.pool_classes_by_scheme = _POOLS

    def proxy_manager_for(self, proxy: str, **kwargs: Any) -> Any:
        manager = super().proxy_manager_for(proxy, **kwargs)
        manager.pool_classes_by_scheme = _POOLS
        return manager
