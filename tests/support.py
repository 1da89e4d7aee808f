"""A site on loopback, and a folder in which the real script is run against it."""

import csv
import json
import re
import signal
import socket
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

PROJECT = Path(__file__).resolve().parent.parent


def paragraph(mark, number=0):
    return (
        f"Entry {number} of the diary, Mark{mark}, tells how the ferry crossed the river in fog, "
        "and how the passengers helped to pull it ashore."
    )


def page(mark, links=(), paragraphs=2, head=""):
    menu = "".join(f'<a href="{link}">More</a> ' for link in links)
    text = "".join(f"<p>{paragraph(mark, number)}</p>" for number in range(paragraphs))
    return f"<html><head><title>Diary</title>{head}</head><nav>{menu}</nav><main>{text}</main>"


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)


def redirect(target, status=302, **headers):
    return Reply("", status, {"Location": target} | headers)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        seen = {name: getattr(self, name) for name in ("command", "path", "headers", "body")}
        self.server.requests.append(SimpleNamespace(at=time.monotonic(), **seen))
        route = self.server.routes.get(self.path, self.server.otherwise)
        reply = route(self) if callable(route) else route
        if reply is None:  # the route has written to the socket itself
            self.close_connection = True
            return
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        usual = {"Content-Type": "text/html; charset=utf-8", "Content-Length": len(body)}
        self.send_response(reply.status)
        for name, value in (usual | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *args):
        pass


class Server(ThreadingHTTPServer):
    """`routes` maps a path to HTML, a Reply, or a function of the handler that gives either."""

    daemon_threads = True

    def __init__(self, routes, host="example.com", address="127.0.0.1", tls=None):
        super().__init__((address, 0), Handler)
        self.routes, self.otherwise, self.requests = dict(routes), Reply("", 404), []
        self.url = f"{'https' if tls else 'http'}://{host}:{self.server_port}"
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def paths(self):
        return [request.path for request in self.requests if request.path != "/robots.txt"]

    def handle_error(self, *args):
        if not isinstance(sys.exception(), OSError):  # the crawler may hang up
            super().handle_error(*args)

    def stop(self):
        self.shutdown()
        self.server_close()


class Account:
    """A user's folder with config.py. `hours_later` moves time.time() for the runs that follow."""

    def __init__(self, folder):
        folder.mkdir(exist_ok=True)
        self.folder, self.config = folder, folder / "config.py"
        self.output, self.log_file = folder / "data/data.txt", folder / "logs/crawler.log"
        self.hours_later = 0
        self.variables = {}

    def configure(self, *sites, code="", **settings):
        values = {"SITES": list(sites), "DELAY_SECONDS": 0, "RETRIES": 0} | settings
        lines = [f"{name} = {value!r}\n" for name, value in values.items()]
        self.config.write_text("".join(lines) + code, "utf-8")
        return self

    @property
    def environment(self):
        return {
            "PATH": "/usr/bin:/bin",
            "SITETEXT_CONFIG": str(self.config),
            "PYTHONPATH": str(PROJECT / "tests/sandbox"),
            "TEST_HOURS_LATER": str(self.hours_later),
        } | self.variables

    def start(self, *command, **options):
        return subprocess.Popen(
            [sys.executable, *(command or [PROJECT / "crawler.py"])],
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            **{"cwd": "/", "preexec_fn": heed_signals} | options,
        )

    def run(self, *command, **options):
        with self.start(*command, **options) as process:
            try:
                stdout, stderr = process.communicate(timeout=120)
            finally:
                process.kill()
        assert "Traceback" not in stdout + stderr, stderr
        return SimpleNamespace(code=process.returncode, stdout=stdout, stderr=stderr)

    @property
    def text(self):
        return self.output.read_bytes().decode()

    @property
    def marks(self):
        return list(dict.fromkeys(re.findall(r"Mark(\w+)", self.text)))

    @property
    def log(self):
        return self.log_file.read_text("utf-8")

    def table(self, name):
        with (self.folder / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def json_lines(self, name):
        return [json.loads(line) for line in (self.folder / name).read_bytes().splitlines()]

    def query(self, sql, file="data/data.sqlite"):
        with closing(sqlite3.connect(self.folder / file)) as db, db:
            return db.execute(sql).fetchall()


def heed_signals():
    """A shell's `&` and nohup leave these ignored in every child."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.002)
