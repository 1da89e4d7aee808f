"""kill -9 at seeded random steps. The config plants the kill, as it runs inside the script."""

import random
import shutil

import pytest

from support import Account, page

KILLER = """
import atexit as _atexit, pathlib as _pathlib, os as _os, sys as _sys
_left = [int(_os.environ.get("KILL_AT", 0))]
_files = tuple(_os.environ.get("KILL_IN", "").split())

def _step(frame, event, arg):
    if event == "line":
        _left[0] -= 1
        if not _left[0]:
            _os.kill(_os.getpid(), 9)
    return _step

def _enter(frame, event, arg):
    return _step if frame.f_code.co_qualname.startswith(_files) else None

if _left[0]:
    _sys.settrace(_enter)
    _atexit.register(lambda: _pathlib.Path(__file__ + ".left").write_text(str(_left[0])))
"""
ANYWHERE = "Database. FetchJournal. Entries. SiteText. Draft. Ledger. Fetcher. run_job publish"
SWAP = "publish swap_in _keep_backup _when_free"
# A kill after the last job has ended leaves nothing to resume: the next run is a new crawl.
OPEN_JOBS = "SELECT name FROM jobs WHERE attempt OR in_open_run"
TRIM = "TrimmingHandler._trim replacing"
STEPS = {}


@pytest.fixture
def site(serve):
    return serve(version("Old"))


def version(name):
    links = [f"/{number}" for number in range(12)]
    pages = {link: page(name + link[1:], links[::-3]) for link in links}
    return {"/": page(name, links), **pages}


def prepare(account, site):
    """Publishes the old text, and gives it with the text that an unbroken run writes next."""
    account.configure((site.url, 3), LOG_MAX_KB=1, code=KILLER).run()
    site.routes = version("New")
    unbroken = Account(account.folder / "unbroken")
    unbroken.configure((site.url, 3)).run()
    site.requests.clear()
    return account.text, unbroken.text


def kill_at(account, step, functions):
    account.variables = {"KILL_AT": str(step), "KILL_IN": functions}
    code = account.run().code
    account.variables = {}
    return code


def count_steps(account, site, functions):
    """In a copy of the folder, so that kills reach all steps, however the code changes."""
    trial = Account(account.folder / "trial")
    shutil.copy(account.config, trial.folder)
    for folder in ("data", "logs"):
        shutil.copytree(account.folder / folder, trial.folder / folder)
    assert kill_at(trial, 10**9, functions) == 0
    site.requests.clear()
    return 10**9 - int((trial.folder / "config.py.left").read_text())


@pytest.mark.parametrize(
    ("functions", "seed"),
    [(ANYWHERE, seed) for seed in range(8)]
    + [(SWAP, seed) for seed in range(8)]
    + [(TRIM, seed) for seed in range(4)],
)
def test_the_next_run_finishes_the_work(account, site, functions, seed):
    old, new = prepare(account, site)
    if functions not in STEPS:
        STEPS[functions] = count_steps(account, site, functions)
    step = 1 + int(random.Random(seed).random() * 0.98 * STEPS[functions])
    assert kill_at(account, step, functions) == -9
    was_finished = (
        not any(account.query(OPEN_JOBS, "data/data.jobs.sqlite")) and account.text == new
    )
    assert account.text in (old, new)
    assert account.log.endswith("\n") and account.log.startswith("20")
    assert account.log_file.stat().st_size <= 1024
    run = account.run()
    assert (run.code, run.stderr, account.text) == (0, "", new)
    assert account.output.with_suffix(".bak").read_bytes() == old.encode()
    assert len(site.paths) <= (2 * len(site.routes) if was_finished else len(site.routes) + 1)
    assert not [*account.folder.glob("*/*.tmp"), *account.folder.glob("*/*.new")]


def test_a_run_that_is_killed_again_and_again_still_ends(account, site):
    _, new = prepare(account, site)
    chance, kills = random.Random(0), 0
    while kill_at(account, chance.randint(1, 4), "Fetcher.send") and kills < 3:
        kills += 1
    while kill_at(account, 30, "Fetcher.send") == -9:
        kills += 1
        assert kills < 30
    assert account.text == new and kills > 4
    assert len(site.paths) <= len(site.routes) + kills


def test_a_page_that_kills_twice_is_skipped_and_reported(account, serve):
    fatal_page = """
import os, textclean
parse = textclean.parse
textclean.parse = lambda body, *rest: os.kill(os.getpid(), 9) if b"Bad" in body else parse(body, *rest)
"""  # noqa: E501
    site = serve({"/": page("Home", ["/bad", "/b"]), "/bad": page("Bad"), "/b": page("B")})
    account.configure(site.url, code=fatal_page)
    assert [account.run().code for _ in range(2)] == [-9, -9]
    assert "/bad: skipped" in account.run().stderr
    assert account.marks == ["Home", "B"]
