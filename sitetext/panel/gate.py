"""The cookie key and the count of wrong guesses: on disk, as each CGI request is a new process."""

import hmac
import os
import time

from sitetext.base.database import Database

FREE_GUESSES = 3
LONGEST_WAIT_SECONDS = 60


class TooSoon(Exception):
    def __init__(self, seconds: float) -> None:
        self.seconds = int(seconds) + 1


class Gate(Database):
    """One count for all callers: behind a tunnel, they all have the same address."""

    SCHEMA = "CREATE TABLE gate (id INTEGER PRIMARY KEY, salt BLOB, wrong INTEGER, at REAL)"

    def cookie_key(self, password: str) -> bytes:
        """A new password signs everyone out. The salt keeps a cookie from giving it away."""
        if not self.one("SELECT 1 FROM gate"):
            self.run("INSERT OR IGNORE INTO gate VALUES (1, ?, 0, 0)", os.urandom(32))
        return hmac.digest(self.value("SELECT salt FROM gate"), password.encode(), "sha256")

    def admits(self, guess: str, password: str) -> bool:
        """Raises TooSoon, without looking at the guess, while the last wait lasts."""
        with self.transaction():
            wrong, at = self.one("SELECT wrong, at FROM gate") or (0, 0)
            wait = min(2 ** min(wrong - FREE_GUESSES + 1, 10), LONGEST_WAIT_SECONDS)
            if wrong >= FREE_GUESSES and 0 <= (passed := time.time() - at) < wait:
                raise TooSoon(wait - passed)
            is_right = hmac.compare_digest(guess.encode(), password.encode())
            self.run("UPDATE gate SET wrong = ?, at = ?", 0 if is_right else wrong + 1, time.time())
        return is_right
