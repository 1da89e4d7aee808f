"""Connections that obey one deadline for a whole request and go only to allowed addresses.

A socket timeout restarts with every byte, so a dripping server outlasts it. Here each read gets
only the time that is left, which works in any thread and never takes a cut body for a whole one.
"""

import http.client
import io
import re
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any, cast

import requests
from requests.adapters import HTTPAdapter
from urllib3 import HTTPConnectionPool, HTTPSConnectionPool
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.util.connection import create_connection

from sitetext.base.urls import origin_of
from sitetext.fetch import tls

MOST_HEADER_BYTES = 256 * 1024  # as in Chromium
POOLS_KEPT = 10

Resolver = Callable[[str, float], list[str]]  # a host and the seconds left -> where to connect

_HEADERS_READ = {
    *("content-type", "content-encoding", "transfer-encoding", "location"),
    *("etag", "last-modified", "retry-after", "refresh", "set-cookie", "x-robots-tag"),
}
_SPACES = " \t\r\n"  # strip() would also take the last byte of a raw "х" or "Р"
_BARE_PERCENT = re.compile(r"%(?![0-9a-fA-F]{2})")
_limits: ContextVar[tuple[float, Resolver]] = ContextVar("limits")


@contextmanager
def limits(seconds: float, resolve: Resolver) -> Iterator[None]:
    token = _limits.set((time.monotonic() + seconds, resolve))
    try:
        yield
    finally:
        _limits.reset(token)


def hurry(seconds: float) -> None:
    """Leaves the request at most this much more time."""
    deadline, resolve = _limits.get()
    _limits.set((min(deadline, time.monotonic() + seconds), resolve))


def seconds_left() -> float:
    left = _limits.get()[0] - time.monotonic()
    if left <= 0:
        raise TimeoutError
    return left


class _TimedReader(io.RawIOBase):
    """Gives each read of a socket only the time that is left of the request."""

    def __init__(self, sock: socket.socket) -> None:
        self._socket = sock
        self._file = sock.makefile("rb", buffering=0)

    def makefile(self, _mode: str) -> io.BufferedReader:
        """Lets it stand in for the socket."""
        return io.BufferedReader(self, 65536)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int | None:
        self._socket.settimeout(seconds_left())
        return self._file.readinto(buffer)

    def close(self) -> None:
        self._file.close()
        super().close()


class _Response(http.client.HTTPResponse):
    """Reads its head as browsers do. http.client's e-mail parser is stricter, and slow."""

    def __init__(self, sock: socket.socket, *args: Any, **kwargs: Any) -> None:
        super().__init__(cast(socket.socket, _TimedReader(sock)), *args, **kwargs)
        self._room = MOST_HEADER_BYTES

    def begin(self) -> None:
        self.status = 100
        while self.status < 200:  # such as 103 Early Hints
            if self.fp.peek(1).startswith((b"\r", b"\n")):  # left over from the last response
                self.fp.readline(2)
            version, self.status, self.reason = self._read_status()  # type: ignore[attr-defined]
            self._room -= len(self.reason)
            fields = self._read_fields()
        self.code, self.version = self.status, 10 if version == "HTTP/1.0" else 11
        named = dict(fields)
        self.chunked = named.get("transfer-encoding", "").lower().endswith("chunked")
        self.chunk_left = None
        self.length = self._length(named.get("content-length", "").partition(",")[0])
        wish = named.get("connection", "").lower()
        is_kept = "keep-alive" in wish if self.version == 10 else "close" not in wish
        self.will_close = not is_kept or (self.length is None and not self.chunked)
        self.headers = self.msg = http.client.HTTPMessage()
        for name, value in fields:
            if name in _HEADERS_READ:  # urllib3 copies and checks each one several times
                self.msg.set_raw(name, value)
        if self.length is not None:
            self.msg.set_raw("content-length", str(self.length))
        if self.length == 0:
            self.close()  # which leaves the connection open

    def _length(self, declared: str) -> int | None:
        if self.status in (204, 304):
            self.chunked = False
            return 0
        return int(declared) if declared.isdecimal() and not self.chunked else None

    def _read_fields(self) -> list[tuple[str, str]]:
        """A line that is not a field is passed over."""
        fields: list[tuple[str, str]] = []
        while True:
            line = self.fp.readline(max(self._room, 1)).decode("latin-1")
            self._room -= len(line)
            if self._room <= 0:
                raise http.client.LineTooLong("the headers")
            if not line.endswith("\n"):
                raise http.client.IncompleteRead(b"")
            if line in ("\r\n", "\n"):
                return fields
            name, colon, value = line.partition(":")
            if line[0] in " \t" and fields:
                fields[-1] = (fields[-1][0], f"{fields[-1][1]} {line.strip(_SPACES)}")
            elif colon:
                fields.append((name.strip(_SPACES).lower(), value.strip(_SPACES)))


class _Connection(HTTPConnection):
    """Keeps to `limits`. The three classes below only make urllib3 use it."""

    response_class = _Response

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
    """Used without a Session, which would read .netrc, proxy variables and redirects' bodies.

    It takes addresses made by `absolute`, so it can skip most of the parsing that requests does.
    """

    def __init__(self, proxy: str | None, ca_file: Path | None) -> None:
        super().__init__(pool_connections=POOLS_KEPT)
        self._proxy, self._ca_file = proxy, ca_file
        self._latest: tuple[str, Any] = ("", None)

    def init_poolmanager(self, *args: Any, **kwargs: Any) -> None:
        super().init_poolmanager(*args, **kwargs)
        self.poolmanager.pool_classes_by_scheme = _POOLS

    def proxy_manager_for(self, proxy: str, **kwargs: Any) -> Any:
        if proxy.startswith("https:"):
            kwargs["proxy_ssl_context"] = tls.context_for(self._ca_file)
        manager = super().proxy_manager_for(proxy, **kwargs)
        manager.pool_classes_by_scheme = _POOLS
        return manager

    def get_connection_with_tls_context(self, request: Any, *_: Any, **__: Any) -> Any:
        origin = origin_of(request.url)
        if origin != self._latest[0]:
            proxies = {"all": self._proxy} if self._proxy else None
            self._latest = (origin, super().get_connection_with_tls_context(request, True, proxies))
        return self._latest[1]

    def build_connection_pool_key_attributes(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        host, options = super().build_connection_pool_key_attributes(request, *args, **kwargs)
        if host["scheme"] == "https":
            options["ssl_context"] = tls.context_for(self._ca_file)
        return host, options

    def cert_verify(self, *_: Any, **__: Any) -> None:
        """The shared context verifies. requests would have each connection read certifi again."""

    def request_url(self, request: Any, proxies: Any) -> str:
        """With a bare % in it, urllib3 would escape the address's other escapes again."""
        url: str = _BARE_PERCENT.sub("%25", request.url)
        return url if self._proxy and url.startswith("http:") else url[len(origin_of(url)) :]

    def build_response(self, req: Any, resp: Any) -> requests.Response:
        """Only `raw` is read, so the copies of its headers and cookies are not made."""
        response = requests.Response.__new__(requests.Response)
        response.raw = resp
        return response
