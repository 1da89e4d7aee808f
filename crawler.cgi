#!/usr/bin/env python3
"""Shows the latest run's short log in a browser. It never starts a crawl.

It needs only the standard library, of Python 3.6 or later, so it can sit alone in cgi-bin.
"""

import contextlib
import fcntl
import html
import io
import json
import os
import runpy
import sys
from pathlib import Path

# Where config.py is, if it is not beside this file: "/home/me/sitetext/config.py".
# Путь к config.py, если он лежит не рядом с этим файлом.
CONFIG = ""

REFRESH_SECONDS = 5
PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><title>sitetext</title>
<meta name="viewport" content="width=device-width, initial-scale=1">{refresh}
<style>
body {{ font: 16px/1.5 system-ui, sans-serif; max-width: 50em; margin: 2em auto; padding: 0 1em }}
ul {{ padding: 0; list-style: none }}
li {{ padding: .5em 0; border-top: 1px solid #ddd; overflow-wrap: anywhere }}
.problem {{ color: #b00020 }}
</style>
<h1>sitetext</h1><p>{state}</p><ul>{lines}</ul></html>
"""


def find_config() -> Path:
    named = os.environ.get("SITETEXT_CONFIG") or CONFIG
    script = Path(__file__).resolve()
    own = script.with_name(script.stem + "_config.py")
    beside = own if own.exists() else script.with_name("config.py")
    return Path(named).expanduser() if named else beside


def find_status() -> "Path | None":
    """The file with the short log, or None when SHORT_LOG is off."""
    config = find_config()
    with contextlib.redirect_stdout(io.StringIO()):  # a print() there would break the headers
        settings = runpy.run_path(str(config))
    if str(settings.get("SHORT_LOG")).strip().lower() in ("false", "no", "off", "0"):
        return None
    output = Path(str(settings.get("OUTPUT_FILE", "data/data.txt")).strip()).expanduser()
    return Path(os.path.realpath(str(config.parent / output))).with_suffix(".status")


def read_status(path: Path) -> "tuple[list[list[str]], bool]":
    """The pairs of kind and text, and whether their run still holds the file."""
    with path.open("rb") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            is_running = False
        except BlockingIOError:
            is_running = True
        return [json.loads(line) for line in file if line.endswith(b"\n")], is_running


def render(path: Path) -> str:
    if not path.exists():
        return PAGE.format(refresh="", state="There has been no run yet.", lines="")
    entries, is_running = read_status(path)
    times = dict(entries)
    ending = "ended " + times["ended"] if "ended" in times else "was killed before its end"
    state = "The run of {} {}.".format(times.get("started"), "goes on" if is_running else ending)
    lines = "".join(
        f'<li class="{kind}">{html.escape(text)}</li>'
        for kind, text in entries
        if kind in ("line", "problem")
    )
    refresh = f'<meta http-equiv="refresh" content="{REFRESH_SECONDS}">' if is_running else ""
    return PAGE.format(refresh=refresh, state=html.escape(state), lines=lines)


def answer(method: str) -> "tuple[str, str]":
    if method not in ("GET", "HEAD"):
        return "405 Method Not Allowed\r\nAllow: GET, HEAD", ""
    try:
        status = find_status()
        return "200 OK", render(status) if status else ""
    except (Exception, SystemExit) as error:
        print(f"crawler.cgi: {type(error).__name__}: {error}", file=sys.stderr)
        state = "Cannot read the config or the short log. Check CONFIG at the top of crawler.cgi."
        return "500 Internal Server Error", PAGE.format(refresh="", state=state, lines="")


def main() -> None:
    method = os.environ.get("REQUEST_METHOD", "GET")
    status, page = answer(method)
    head = (
        f"Status: {status}\r\nContent-Type: text/html; charset=utf-8\r\nCache-Control: no-store\r\n"
        "Content-Security-Policy: default-src 'none'; style-src 'unsafe-inline'\r\n"
        "X-Robots-Tag: noindex\r\n\r\n"
    )
    sys.stdout.buffer.write((head + ("" if method == "HEAD" else page)).encode())


if __name__ == "__main__":
    main()
