"""Sixty days of starts every 15 minutes, with outages, stand-ins, kills and a wrong clock.

The runs are made in this process, as 5,760 interpreters would take half an hour to start.
"""

import os
import random
import re
import signal
import tempfile
import time
from collections import Counter
from pathlib import Path

import pytest

import crawler
from support import Account, Reply, page, redirect

SEED = int(os.environ.get("TEST_SEED", 1))
DAYS, STARTS_A_DAY, PAGES = 60, 96, 24
HOUR, DAY = 3600, 86400
NOTICE = "<p>We are closed for maintenance, and all our pages will be back very soon.</p>"
TROUBLES = {
    "down": lambda path: Reply("", 503),
    "refusing": lambda path: Reply("", 403),
    "challenging": lambda path: Reply(NOTICE, 202),
    "hanging up": lambda path: None,
    "a notice": lambda path: NOTICE,
    "a long wait": lambda path: Reply("", 429, {"Retry-After": "9000"}),
    "moved aside": lambda path: Reply("", 503) if path == "/closed" else redirect("/closed"),
    "gone": lambda path: Reply("", 404),
}


class Site:
    """Its pages are edited now and then. A trouble takes all of them, or those in `only`."""

    def __init__(self, name, serve, world):
        self.name, self.world = name, world
        self.editions = [0] * PAGES
        self.trouble, self.only, self.until = None, (), 0
        self.server = serve({"/robots.txt": "User-agent: *\nDisallow: /no"}, host="127.0.0.1")
        self.server.otherwise = self.answer

    def answer(self, asked):
        self.world.note_request(self.name)
        if self.trouble and (not self.only or asked.path in (*self.only, "/closed")):
            return TROUBLES[self.trouble](asked.path)
        number = int(asked.path[1:] or 0)
        tag = f'"{self.editions[number]}"'
        if asked.headers["If-None-Match"] == tag:
            return Reply("", 304)
        links = [f"/{link}" for link in range(1, PAGES)] if number == 0 else []
        mark = f"{self.name}{number}v{self.editions[number]}"
        return Reply(page(mark, links), 200, {"ETag": tag})

    def live(self, chance, start):
        """Gives True when a trouble begins."""
        if chance.random() < 0.03:
            self.editions[chance.randrange(PAGES)] += 1
        if start >= self.until:
            self.trouble = None
        if start < self.until + 3 * STARTS_A_DAY or chance.random() > 0.005:
            return False
        self.trouble = chance.choice(list(TROUBLES))
        self.until = start + chance.randint(4, 4 * STARTS_A_DAY)
        is_partial = self.trouble not in ("a notice", "gone") and chance.random() < 0.4
        self.only = [f"/{number}" for number in range(3, 15)] if is_partial else ()
        return True


class World:
    def __init__(self, account, capsys):
        self.account, self.capsys = account, capsys
        self.now, self.clock_error, self.day = time.time(), 0, 0
        self.requests, self.mails = Counter(), Counter()
        self.victim, self.requests_to_kill, self.kills = None, 0, 0

    def time(self):
        self.now += 0.001
        return self.now + self.clock_error

    def note_request(self, site):
        self.requests[self.day, site] += 1
        self.requests_to_kill -= 1
        if self.victim and self.requests_to_kill == 0:
            os.kill(self.victim, signal.SIGKILL)

    def start(self):
        code = crawler.run(self.account.config)
        stderr = self.capsys.readouterr().err
        self.mails[self.day] += bool(stderr)
        assert code in (0, 1), stderr
        return code

    def start_and_kill(self, requests):
        self.requests_to_kill = requests
        self.victim = os.fork()
        if not self.victim:
            try:
                crawler.run(self.account.config)
            finally:
                os._exit(0)
        self.kills += os.WIFSIGNALED(os.waitpid(self.victim, 0)[1])
        self.victim = None
        self.now += 10

    def has_work(self):
        return self.account.query("SELECT min(serves_until) FROM visits")[0][0] < self.time() + 600

    def published(self):
        found = re.findall(r"Mark([a-z]+\d+)v(\d+)", self.account.text)
        return {name: int(edition) for name, edition in found}

    def bytes_on_disk(self):
        return sum(path.stat().st_size for path in self.account.output.parent.iterdir())


@pytest.fixture
def account():
    """In memory where the system allows it: each run syncs its databases."""
    with tempfile.TemporaryDirectory(dir="/dev/shm" if os.path.isdir("/dev/shm") else None) as name:
        yield Account(Path(name))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_sixty_days_alone(account, serve, monkeypatch, capsys):
    chance, world = random.Random(SEED), World(account, capsys)
    sites = [Site(name, serve, world) for name in ("daily", "spared")]
    entries = [{"url": site.server.url} for site in sites]
    entries[1]["recheck_days"] = 3
    account.configure(*entries, EVERY_HOURS=24, KEEP_PAGES_DAYS=10, LOG_MAX_KB=50)
    monkeypatch.setattr(time, "time", world.time)
    began, troubles, sizes = world.now, 0, []
    world.start()
    published = world.published()
    assert len(published) == 2 * PAGES
    for start in range(1, DAYS * STARTS_A_DAY):
        world.day = start // STARTS_A_DAY
        world.now = began + start * 900 + chance.uniform(0, 30)
        troubles += sum([site.live(chance, start) for site in sites])
        if chance.random() < 0.002:
            world.clock_error = chance.choice([-HOUR, 0, HOUR, -5 * HOUR])
        leap = 365 * DAY * (chance.random() < 0.001)
        world.clock_error += leap
        if chance.random() < 0.2 and world.has_work():
            world.start_and_kill(chance.randint(1, PAGES))
        else:
            world.start()
        world.clock_error -= leap
        before, published = published, world.published()
        lost = [name for name in before if published.get(name, -1) < before[name]]
        assert not lost and "maintenance" not in account.text, account.log[-3000:]
        if start % STARTS_A_DAY == 0:
            sizes.append(world.bytes_on_disk())

    for site in sites:
        site.trouble = None
    for _ in range(4):
        world.now, world.day = world.now + DAY, world.day + 1
        code = world.start()
    latest = {f"{site.name}{n}": site.editions[n] for site in sites for n in range(PAGES)}
    assert (code, world.published()) == (0, latest)
    assert troubles >= 8 and world.kills >= 5
    assert max(world.requests.values()) <= 10 * PAGES  # 96 crawls a day without a back-off
    assert sum(world.requests.values()) <= 2 * PAGES * DAYS * len(sites)
    assert max(world.mails.values()) <= 5 and 0 < sum(world.mails.values()) <= DAYS
    assert max(sizes[40:]) <= 1.15 * max(sizes[20:40])
