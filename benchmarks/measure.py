"""Runs a command against a loopback site, and measures its CPU time and peak memory."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

PROJECT = Path(__file__).resolve().parent.parent
CRAWLER = (sys.executable, PROJECT / "crawler.py")


class Cost(NamedTuple):
    cpu_seconds: float
    peak_mb: float

    def __str__(self) -> str:
        return f"{self.cpu_seconds:.1f} s of CPU, {self.peak_mb:.0f} MB"


def measure(command: Sequence[str | Path], variables: Mapping[str, str]) -> Cost:
    """The peak is polled from /proc, since rusage would count this process's memory too."""
    process = subprocess.Popen(command, env=variables, stdout=subprocess.DEVNULL)
    peak_kb = 0
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        if found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
            peak_kb = int(found[1])
        time.sleep(0.02)
    _, process.returncode, usage = ended
    if process.returncode:
        sys.exit(f"{command} failed")
    return Cost(usage.ru_utime + usage.ru_stime, peak_kb / 1024)


def configure(folder: Path, settings: Mapping[str, object]) -> dict[str, str]:
    """Writes a config with no delay between requests, and gives the variables that name it."""
    folder.mkdir(exist_ok=True)
    config = folder / "config.py"
    lines = (f"{name} = {value!r}\n" for name, value in {"DELAY_SECONDS": 0, **settings}.items())
    config.write_text("".join(lines), "utf-8")
    return {"SITETEXT_CONFIG": str(config)}


def run_config(folder: Path, settings: Mapping[str, object]) -> Cost:
    return measure(CRAWLER, configure(folder, settings))


def whole(start: str) -> tuple[str, int, bool, int]:
    """An entry of SITES that no limit stops."""
    return (start, 100_000, True, 10**7)


def crawl(folder: Path, start: str, **settings: object) -> Cost:
    """The whole site, with default settings. A second call is a rerun."""
    return run_config(folder, {"SITES": [whole(start)], **settings})
