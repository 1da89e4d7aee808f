import fcntl
import os
import resource
import signal
import threading

import pytest

from filelock import swap_in
from support import Reply, page, wait_until


@pytest.fixture
def site(account, serve):
    """Published once, and changed since."""
    site = serve({"/": page("Old")})
    account.configure(site.url, LOCK_TIMEOUT_SECONDS=0.3).run()
    site.routes["/"] = page("New")
    return site


def names(account):
    return {path.name for path in account.output.parent.iterdir()}


def test_the_old_file_becomes_the_backup_and_passes_on_its_mode(account, site):
    old, new = account.output.read_bytes(), account.output.with_suffix(".new")
    account.output.chmod(0o640)
    new.write_text("left by a dead run")
    before = names(account)
    assert "data.txt was written" in account.run().stdout
    assert account.marks == ["New"] and account.output.stat().st_mode & 0o777 == 0o640
    assert account.output.with_suffix(".bak").read_bytes() == old
    assert names(account) == before - {"data.new"} | {"data.bak"}


@pytest.mark.parametrize("lock", [fcntl.flock, fcntl.lockf])
def test_a_locked_output_is_left_alone(account, site, lock):
    with account.output.open("rb") as reader:
        lock(reader, fcntl.LOCK_SH)
        run = account.run()
    assert (run.code, account.marks) == (2, ["Old"]) and "locked" in run.stderr
    assert "MarkNew" in account.output.with_suffix(".new").read_text()


def test_a_lock_that_is_let_go_in_time(account, site):
    account.configure(site.url, LOCK_TIMEOUT_SECONDS=60)
    with account.output.open("rb") as reader:
        fcntl.flock(reader, fcntl.LOCK_SH)
        process = account.start()
        assert "parsed" in process.stdout.readline()
        assert account.marks == ["Old"]
    process.communicate()
    assert (process.returncode, account.marks) == (0, ["New"])


def test_a_second_run_steps_back_quietly(account, site):
    site.requests.clear()
    with account.output.with_suffix(".lock").open("rb") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        run = account.run()
    assert (run.code, run.stderr, site.requests) == (3, "", [])


def test_a_run_with_no_text_replaces_nothing(account, site):
    site.routes["/"] = Reply("", 404)
    account.output.with_suffix(".sqlite").unlink()
    run = account.run()
    assert (run.code, account.marks) == (2, ["Old"]) and "was not written" in run.stderr
    assert not {"data.new", "data.bak"} & names(account)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
@pytest.mark.parametrize("threads", [1, 2])
def test_a_signal_replaces_nothing(account, site, number, threads):
    site.requests.clear()
    release = threading.Event()
    site.routes["/"] = lambda _: release.wait(60) and None
    process = account.configure(site.url, f"{site.url}/?2", PARALLEL_SITES=threads).start()
    wait_until(lambda: site.paths)
    process.send_signal(number)
    _, stderr = process.communicate(timeout=20)
    release.set()
    assert (process.returncode, account.marks) == (2, ["Old"])
    assert stderr.startswith(f"Stopped by {number.name}") and "data.new" not in names(account)


def test_no_room_replaces_nothing(account, site):
    site.routes["/"] = page("New", paragraphs=3000)
    run = account.run(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200_000,) * 2))
    assert (run.code, account.marks) == (2, ["Old"]) and run.stderr
    assert not any("damaged" in name for name in names(account))
    assert (account.run().code, account.marks) == (0, ["New"])


def test_an_output_that_cannot_be_written_costs_no_request(account, serve):
    site = serve({"/": page("Home")})
    run = account.configure(site.url, OUTPUT_FILE="config.py/data.txt").run()
    assert (run.code, site.requests) == (2, []) and "OUTPUT_FILE" in run.stderr


def test_a_reader_always_finds_a_whole_file(tmp_path):
    new, current, backup = (tmp_path / name for name in ("new", "txt", "bak"))
    current.write_text("0" * 5000)

    def swap_often():
        for number in range(100):
            new.write_text(str(number % 10) * 5000)
            swap_in(new, current, backup, 1)

    writer = threading.Thread(target=swap_often)
    writer.start()
    while writer.is_alive():
        text = current.read_text()
        assert text == text[0] * 5000
    assert (backup.read_text()[0], current.read_text()[0]) == ("8", "9")


def test_a_file_system_without_hard_links(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(os, "link", refuse)
    new, current, backup = (tmp_path / name for name in ("new", "txt", "bak"))
    new.write_text("new")
    current.write_text("old")
    swap_in(new, current, backup, 0)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        "txt": "new",
        "bak": "old",
    }
