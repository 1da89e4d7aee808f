import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from support import PROJECT, page

LIST_MODULES = """
import atexit, pathlib, sys
atexit.register(lambda: pathlib.Path(__file__).with_name("modules").write_text(" ".join(sys.modules)))
"""  # noqa: E501
HIDE_EXTRAS = "import sys; sys.modules.update(flask=None, rapidfuzz=None, sentencex=None)\n"


def test_a_plain_run_imports_no_optional_part(account, serve):
    assert account.configure(serve({"/": page("Home")}).url, code=LIST_MODULES).run().code == 0
    loaded = set((account.folder / "modules").read_text().split())
    optional = {"sitetext.loaders", "sitetext.words", "sitetext.panel", "sitetext.tasks"}
    assert "lxml" in loaded and not loaded & {*optional, "bs4", "tqdm", "smtplib", "flask"}


def test_a_missing_extra_says_how_to_install_it_and_the_text_is_still_written(account, serve):
    wanted = {"WORDS": {"language": "ro"}, "LOADERS": [{"name": "cars"}]}
    run = account.configure(serve({"/": page("Home")}).url, code=HIDE_EXTRAS, **wanted).run()
    assert (run.code, account.marks) == (1, ["Home"])
    panel = account.run("-c", f"{HIDE_EXTRAS}import sitetext.command as c; sys.exit(c.panel())")
    assert panel.code == 2
    for library in ("rapidfuzz", "sentencex", "flask"):
        [line] = [line for line in (run.stderr + panel.stderr).splitlines() if library in line]
        assert f"{sys.executable} -m pip install" in line


def copy_of_the_project(folder):
    ignored = shutil.ignore_patterns(".*", "tests", "data", "logs", "__pycache__")
    return shutil.copytree(PROJECT, folder / "checkout", ignore=ignored)


@pytest.mark.skipif(not shutil.which("make"), reason="make is not installed")
def test_make_refuses_an_old_python_and_finds_a_new_one(tmp_path):
    checkout, programs = copy_of_the_project(tmp_path), tmp_path / "bin"
    old_venv = checkout / ".venv/bin"
    for folder, name in ((programs, "python3"), (old_venv, "python"), (old_venv, "pip")):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text('#!/bin/sh\n[ "$1" = -V ] && echo Python 3.6.8\n')
        (folder / name).chmod(0o755)

    def make(*arguments):
        command, variables = [shutil.which("make"), *arguments], {"PATH": str(programs)}
        return subprocess.run(command, cwd=checkout, env=variables, capture_output=True, text=True)

    refused = make("run", "PYTHON=python3")
    assert refused.returncode and "3.11" in refused.stderr and "3.6.8" in refused.stderr
    (programs / f"python3.{sys.version_info.minor}").symlink_to(Path(sys.executable).resolve())
    assert "Making .venv" in make("venv").stdout
    subprocess.run([old_venv / "python", "-c", "import pip, tomllib"], check=True)
    assert "Making .venv" not in make("venv").stdout


def test_the_example_config_is_the_shipped_one():
    assert (PROJECT / "config.example.py").read_text() == (PROJECT / "config.py").read_text()


@pytest.fixture(scope="module")
def unpacked_wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    checkout = copy_of_the_project(folder)
    with (checkout / "config.py").open("a") as config:
        config.write('PANEL_PASSWORD = "hunter2"\n')
    command = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(command, cwd=checkout, check=True, capture_output=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    return folder / "site"


def test_the_wheel_has_the_whole_package_and_nothing_beside_it(unpacked_wheel):
    assert {path.name.partition("-")[0] for path in unpacked_wheel.iterdir()} == {"sitetext"}
    for path in PROJECT.glob("sitetext/**/*"):
        if path.is_file() and path.suffix != ".pyc":
            assert (unpacked_wheel / path.relative_to(PROJECT)).exists()


def test_the_wheel_does_not_carry_the_checkouts_config(unpacked_wheel):
    assert not [path for path in unpacked_wheel.rglob("*.py") if b"hunter2" in path.read_bytes()]


def test_the_command_in_the_wheel_runs_the_config_in_the_current_folder(account, unpacked_wheel):
    account.variables = {"SITETEXT_CONFIG": ""}
    account.variables["PYTHONPATH"] = (
        f"{account.environment['PYTHONPATH']}{os.pathsep}{unpacked_wheel}"
    )
    code = "import sys, sitetext.command as c; c.crawl(); print(sys.modules['filelock'].__file__)"
    run = account.run("-P", "-c", code, cwd=unpacked_wheel / "sitetext/starter")
    *_, total, module = run.stdout.splitlines()
    assert "data.txt was written" in total and Path(module).is_relative_to(unpacked_wheel)
