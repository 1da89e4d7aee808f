"""Looks host names up within a time limit, and keeps pages from leading to private addresses."""

import ipaddress
import socket
import time
from contextlib import suppress

from sitetext.base.threads import within
from sitetext.fetch.messages import FetchError, FetchFailure

REMEMBER_SECONDS = 300
REMEMBER_HOSTS = 100
_CARRIES_IPV4 = [ipaddress.ip_network(net) for net in ("::ffff:0:0/96", "64:ff9b::/96", "::/96")]


def is_public(text: str) -> bool:
    address = ipaddress.ip_address(text)
    if isinstance(address, ipaddress.IPv6Address):
        if any(address in network for network in _CARRIES_IPV4):
            address = ipaddress.IPv4Address(address.packed[-4:])
        elif address.sixtofour:
            address = address.sixtofour
        elif address.is_site_local:
            return False
    return address.is_global and not address.is_multicast


def look_up(host: str, seconds: float) -> list[str]:
    try:
        found = within(seconds, lambda: socket.getaddrinfo(host, None, type=socket.SOCK_STREAM))
    except (socket.gaierror, UnicodeError):
        found = []
    if not found:
        raise OSError(f"the host {host} is not found")
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


class Addresses:
    """The addresses that one site may lead to: public ones, and those of its own hosts."""

    def __init__(self, allow_private: bool) -> None:
        self._allow_private = allow_private
        self._own_hosts: dict[str, list[str] | None] = {}
        self._recent: dict[str, tuple[float, list[str]]] = {}

    def trust(self, host: str) -> None:
        self._own_hosts.setdefault(host, None)

    def of(self, host: str, seconds: float) -> list[str]:
        """Where to connect for `host`. Raises FetchError if none of its addresses is allowed."""
        found = self.unchecked(host, seconds)
        allowed = [address for address in found if self._is_allowed(address, seconds)]
        if not allowed:
            reason = f"{found[0]} is a private address (see ALLOW_PRIVATE_ADDRESSES)"
            raise FetchError(FetchFailure.PRIVATE, reason)
        return allowed

    def check_behind_proxy(self, host: str, seconds: float) -> None:
        """The proxy has the last word on names; refuse those that are known to be private."""
        if not self._allow_private and host not in self._own_hosts:
            with suppress(OSError):
                self.of(host, seconds)

    def unchecked(self, host: str, seconds: float) -> list[str]:
        if host not in self._recent or self._recent[host][0] < time.monotonic():
            if len(self._recent) >= REMEMBER_HOSTS:
                self._recent.clear()
            self._recent[host] = (time.monotonic() + REMEMBER_SECONDS, look_up(host, seconds))
        return self._recent[host][1]

    def _is_allowed(self, address: str, seconds: float) -> bool:
        # The first answer for an own host is kept, so that it cannot turn private later.
        for host, known in self._own_hosts.items():
            if known is None and (host in self._recent or not is_public(address)):
                with suppress(OSError):
                    self._own_hosts[host] = self.unchecked(host, seconds)
        is_own = any(address in (known or ()) for known in self._own_hosts.values())
        return self._allow_private or is_own or is_public(address)
