"""The panel's own database: the cookie key, wrong guesses and ended sign-ins.

They are on disk because under CGI each request is a new process.
"""

import hmac
import os
import time

from sitetext.base.clock import DAY
from sitetext.base.database import Database

FREE_GUESSES = 3
LONGEST_WAIT_SECONDS = 60
COOKIE_SECONDS = 7 * DAY  # an older cookie is refused, whatever the tables say

_SIGNED_OUT = """
    CREATE TABLE signed_out (
        sign_in TEXT PRIMARY KEY,  -- the random id in a cookie that must no longer work
        at REAL                    -- when Sign out was pressed, in seconds since 1970
    )"""


class TooSoon(Exception):
    """A guess came before the wait that the wrong ones had earned was over."""

    def __init__(self, seconds: float) -> None:
        self.seconds = int(seconds) + 1


class Gate(Database):
    """data.panel.sqlite. Guesses have one count: behind a tunnel, all callers share an address."""

    SCHEMA = f"""
    CREATE TABLE gate (
        id INTEGER PRIMARY KEY,  -- always 1: there is one row
        salt BLOB,               -- random; with the password, it makes the cookie key
        wrong INTEGER,           -- wrong guesses since the last right one
        at REAL                  -- when the last guess was made, in seconds since 1970
    );
    {_SIGNED_OUT}
    """
    MIGRATIONS = (_SIGNED_OUT,)

    def cookie_key(self, password: str) -> bytes:
        """A new password signs everyone out. The salt keeps a cookie from giving it away."""
        if not self.one("SELECT 1 FROM gate"):
            query = "INSERT OR IGNORE INTO gate (id, salt, wrong, at) VALUES (1, ?, 0, 0)"
            self.run(query, os.urandom(32))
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

    def sign_out(self, sign_in: str) -> None:
        now = time.time()
        with self.transaction():
            self.run("DELETE FROM signed_out WHERE at < ?", now - COOKIE_SECONDS - DAY)
            self.run("INSERT OR REPLACE INTO signed_out (sign_in, at) VALUES (?, ?)", sign_in, now)

    def has_signed_out(self, sign_in: str) -> bool:
        return bool(self.one("SELECT 1 FROM signed_out WHERE sign_in = ?", sign_in))
