import fcntl
import logging
import os
import pty
import random
import re
import struct
import subprocess
import sys
import termios
import threading
from contextlib import closing

import pytest

from logrotate import TrimmingHandler
from sitetext.base.wording import one_line
from support import PROJECT, page


def write(handler, text):
    handler.emit(logging.makeLogRecord({"msg": text}))


@pytest.mark.parametrize("seed", range(10))
def test_the_file_is_always_the_newest_whole_lines_within_the_limit(tmp_path, seed):
    chance, path = random.Random(seed), tmp_path / "log"
    limit, written = chance.randint(1024, 4000), []
    handlers = [TrimmingHandler(path, limit) for _ in range(chance.randint(1, 3))]
    for number in range(200):
        written.append(f"{number} {'я' * chance.randint(0, 110)}")
        write(chance.choice(handlers), written[-1])
        lines = path.read_text("utf-8").splitlines()
        assert path.stat().st_size <= limit
        assert lines == written[-len(lines) :]
    assert path.stat().st_size > limit / 2
    for handler in handlers:
        handler.close()


def test_trimming_is_rare(tmp_path, monkeypatch):
    trims, replace = [], os.replace
    monkeypatch.setattr(os, "replace", lambda *names: trims.append(replace(*names)))
    with closing(TrimmingHandler(tmp_path / "log", 10_000)) as handler:
        for _ in range(1000):
            write(handler, "x" * 49)
    assert 1 <= len(trims) <= 20


def test_writers_that_share_a_file_lose_no_line(tmp_path):
    def log(name):
        with closing(TrimmingHandler(tmp_path / "log", 4000)) as handler:
            for number in range(1000):
                write(handler, f"{name} {number}")

    writers = [threading.Thread(target=log, args=(name,)) for name in "abc"]
    for writer in writers:
        writer.start()
    for writer in writers:
        writer.join()
    lines = [line.split() for line in (tmp_path / "log").read_text().splitlines()]
    assert len(lines) > 400
    for name in "abc":
        numbers = [int(number) for writer, number in lines if writer == name]
        assert numbers == list(range(1000 - len(numbers), 1000))


def test_a_line_longer_than_the_file_is_cut_between_letters(tmp_path):
    with closing(TrimmingHandler(tmp_path / "log", 1024)) as handler:
        write(handler, "я" * 5000)
    assert re.fullmatch("я{100,500}\n", (tmp_path / "log").read_text("utf-8"))


def test_crawled_text_cannot_start_a_line_or_steer_a_terminal():
    assert one_line("да\n\x1b[2J\u2028") == r"да\n\x1b[2J\u2028"


def test_what_the_detailed_log_says(account, serve):
    site = serve({"/": page("Home", ["/нет"])})
    account.configure(site.url).run()
    stamp = r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d +\d+ MB  "
    wanted = [
        "=+",
        f"--- {site.url}/ .*",
        f"{site.url}/: 0.2 KB",
        f"{site.url}/нет: HTTP 404 Not Found",
        r"--- .* 0.2 KB \(2 pages, 1 failed\); took 00:\d\d",
        "Total 0.2 KB: data.txt was written",
    ]
    for line, pattern in zip(account.log.splitlines(), wanted, strict=True):
        assert re.fullmatch(stamp + pattern, line)


def test_without_the_short_log_only_problems_are_told(account, serve):
    run = account.configure(serve({"/": page("Home")}).url, serve({}).url, SHORT_LOG=False).run()
    assert (run.code, run.stdout) == (1, "") and "404" in run.stderr


@pytest.mark.parametrize("name", ["config.py/log", "data/data.txt"])
def test_a_log_that_cannot_be_used_does_not_stop_the_run(account, serve, name):
    run = account.configure(serve({"/": page("Home")}).url, LOG_FILE=name).run()
    assert (run.code, account.marks) == (1, ["Home"]) and "LOG_FILE" in run.stderr
    assert " MB " not in account.text


def test_a_terminal_gets_a_progress_bar(account, serve):
    account.configure(serve({"/": page("Home")}).url)
    screen, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 100, 0, 0))
    command = [sys.executable, PROJECT / "crawler.py"]
    subprocess.run(command, env=account.environment, stdout=terminal, stderr=terminal, check=True)
    shown = os.read(screen, 10_000).decode()
    os.close(screen)
    os.close(terminal)
    assert "%|" in shown and "1 page, 0.2 KB" in shown and "data.txt was written" in shown
