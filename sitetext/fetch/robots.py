"""robots.txt, as RFC 9309 reads it, with Crawl-delay."""

import re
from dataclasses import dataclass

from protego import Protego

from sitetext.fetch.messages import LONGEST_WAIT_SECONDS, FetchError, FetchFailure, long_wait

CACHE_SECONDS = 24 * 3600


def product_token(user_agent: str) -> str:
    """The name that robots.txt knows us by. Every browser-like name begins with "Mozilla"."""
    found = re.search(r"compatible; *([\w-]+)", user_agent) or re.match(r"([\w-]+)", user_agent)
    return found[1] if found and found[1].lower() != "mozilla" else "sitetext"


def parse_rules(body: bytes) -> Protego:
    return Protego.parse(body.decode("utf-8-sig", "replace"))


@dataclass(frozen=True)
class Robots:
    """One host's rules. With no file, everything is allowed; with an unreachable one, nothing."""

    rules: Protego | None = None
    failure: FetchFailure | None = None
    reason: str = ""

    def admit(self, url: str, token: str) -> float:
        """The Crawl-delay for `url`. Raises FetchError if it may not be fetched now."""
        if self.failure and self.failure.is_outage:
            failure = (
                FetchFailure.WAIT
                if self.failure == FetchFailure.WAIT
                else FetchFailure.NOT_ATTEMPTED
            )
            raise FetchError(failure, f"cannot read robots.txt: {self.reason}")
        if self.rules is None:
            return 0
        if not self.rules.can_fetch(url, token):
            raise FetchError(FetchFailure.BANNED, "robots.txt forbids it")
        delay = max(0.0, self.rules.crawl_delay(token) or 0)
        if delay > LONGEST_WAIT_SECONDS:
            raise long_wait("Crawl-delay in robots.txt", delay)
        return delay
