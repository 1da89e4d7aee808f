"""A config with every part on, and the site that it reads.

The folder format_1 holds what commit 9dfd190 stored after running it on days 0 and 1. To record a
later release: `PYTHONPATH=tests python tests/upgrade/village.py ITS_CHECKOUT NEW_FOLDER`.
"""

import os
import sqlite3
import subprocess
import sys
import tempfile
import time
import zlib
from contextlib import closing
from pathlib import Path

from support import Account, Reply, Server

DAY_ZERO = 1767268800  # noon of 1 January 2026, in UTC
DATABASES = ["data", "data.jobs", "data.panel", "records/records", "words/words"]
TEXTS = {
    "/": "Satul nostru se află lângă un râu liniștit, iar oamenii cresc vite și lucrează lemnul.",
    "/moara": "Moara cea veche macină grâu și astăzi, iar doi copii îl ajută pe morar după amiază.",
}
MAKES = {1: "Ford", 2: "Lada", 3: "Fort"}
MATCHES = "loader,field,parent,found,match\ncars,make,,Lada,ВАЗ\n"
TASK = """
def count_runs(fetch, log, state):
    state["runs"] = state.get("runs", 0) + 1
    log(f"run number {state['runs']}")

TASKS = [dict(name="counter", run=count_runs)]
"""


class Village:
    """The site answers as a proxy, so the stored addresses do not depend on its port."""

    def __init__(self, account, server):
        self.account, self.server, self.downloads = account, server, []
        self.listed = [1, 2, 3]
        server.otherwise = self.answer
        account.variables["TZ"] = "UTC"
        (account.folder / "cars.csv").write_text("make\nFord\nВАЗ\n", "utf-8")
        (account.folder / "known.txt").write_text("satul\nnostru\nmoara\n", "utf-8")
        loader = {"name": "cars", "start": "http://example.com/cars", "item_links": "a"}
        loader |= {"fields": {"make": "b"}, "catalogs": ["cars.csv"], "category": "make"}
        account.configure(
            "http://example.com/",
            PROXY=f"http://127.0.0.1:{server.server_port}",
            LOADERS=[loader | {"expire_days": 0}],
            WORDS={"language": "ro", "dictionary": "known.txt"},
            code=TASK,
        )

    def answer(self, asked):
        path = asked.path.removeprefix("http://example.com")
        pages = {f"/ad/{number}": f"<b>{make}</b>" for number, make in MAKES.items()}
        pages["/cars"] = "".join(f'<a href="/ad/{number}">Car</a>' for number in self.listed)
        for own, text in TEXTS.items():
            pages[own] = f'<nav><a href="/moara">Moara</a></nav><main><p>{text}</p></main>'
        if path not in pages:
            return Reply("", 404)
        tag = f'"{zlib.crc32(pages[path].encode())}"'
        if asked.headers["If-None-Match"] == tag:
            return Reply("", 304)
        self.downloads.append(path)
        return Reply(pages[path], headers={"ETag": tag})

    def run(self, day, *command):
        self.account.hours_later = (DAY_ZERO - time.time()) / 3600 + 24 * day
        self.listed = [1, 2, 3] if day < 1 else [2, 3]
        return self.account.run(*command)

    def file(self, name):
        path = self.account.folder / "data" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def restore(self, folder):
        self.file("records/matches.csv").write_text(MATCHES, "utf-8")
        for name in DATABASES:
            with closing(sqlite3.connect(self.file(f"{name}.sqlite"))) as db:
                db.executescript((folder / f"{Path(name).name}.sql").read_text("utf-8"))


def record(checkout, target):
    village = Village(Account(Path(tempfile.mkdtemp())), Server({}))
    village.file("records/matches.csv").write_text(MATCHES, "utf-8")
    for day in (0, 1):
        assert village.run(day, checkout / "crawler.py").code == 0
    with village.account.config.open("a") as config:  # a run would then store a large model
        config.write("PANEL_PASSWORD = 'a long password'")
    request = {"GATEWAY_INTERFACE": "CGI/1.1", "REQUEST_METHOD": "GET", "SERVER_PORT": "443"}
    request |= {"SERVER_NAME": "localhost", "SERVER_PROTOCOL": "HTTP/1.1"}
    panel = [sys.executable, "-c", "import sitetext.command as command; command.panel()"]
    variables = village.account.environment | request
    subprocess.run(panel, cwd=checkout, env=variables, check=True, capture_output=True)
    target.mkdir()
    for name in DATABASES:
        with closing(sqlite3.connect(village.file(f"{name}.sqlite"))) as db:
            [version] = db.execute("PRAGMA user_version").fetchone()
            lines = ["PRAGMA journal_mode = WAL;", *db.iterdump()]
        text = "\n".join([*lines, f"PRAGMA user_version = {version};", ""])
        text = text.replace(os.fspath(village.account.folder), "")
        (target / f"{Path(name).name}.sql").write_text(text, "utf-8")


if __name__ == "__main__":
    record(*map(Path, sys.argv[1:]))
