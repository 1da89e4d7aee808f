"""Starts the panel: as a server on 127.0.0.1, or for one request when a web server runs it."""

import os
import sqlite3
import sys
import threading
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from pathlib import Path
from wsgiref.handlers import CGIHandler
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, Response

from sitetext.base.database import OtherVersion
from sitetext.base.files import cause_of
from sitetext.base.wording import say
from sitetext.panel.access import cookie_key
from sitetext.panel.app import create_app
from sitetext.panel.sources import Cleaner, Sources
from sitetext.settings.load import load_settings
from sitetext.settings.source import ConfigError, find_config

HOST = "127.0.0.1"
FAILURES = (ConfigError, OSError, sqlite3.DatabaseError)


class Panel:
    """The application for the config as it is now, so that an edit needs no restart."""

    def __init__(
        self, config: Path, load_cleaner: Callable[[], Cleaner], only_path: str | None
    ) -> None:
        self._config, self._load_cleaner, self._only_path = config, load_cleaner, only_path
        self._lock = threading.Lock()
        self._loaded: tuple[bytes, Flask] | None = None

    def load(self) -> Flask:
        """Raises one of FAILURES."""
        with self._lock:
            text = self._config.read_bytes() if self._config.is_file() else b""
            if not self._loaded or self._loaded[0] != text:
                self._loaded = (text, self._create())
            app = self._loaded[1]
            app.secret_key = cookie_key(app.config["SOURCES"].settings)
            return app

    def __call__(self, environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        try:
            app = self.load()
        except FAILURES as error:
            _report(error)
            return Response(_public_cause(error), 503, mimetype="text/plain")(environ, start)
        return app(environ, start)

    def _create(self) -> Flask:
        with redirect_stdout(sys.stderr):  # a print() in the config would break CGI's headers
            settings, problems = load_settings(self._config)
        if not settings.panel_password:
            needed = f'The panel needs a password. Set PANEL_PASSWORD = "..." in {self._config}.'
            raise ConfigError(*problems, needed)
        return create_app(Sources(settings, problems, self._load_cleaner), self._only_path)


def main(load_cleaner: Callable[[], Cleaner]) -> int:
    is_cgi = "GATEWAY_INTERFACE" in os.environ
    only_path = os.environ.get("PATH_INFO", "") if is_cgi else None
    panel = Panel(find_config(None), load_cleaner, only_path)
    if is_cgi:
        CGIHandler().run(panel)
        return 0
    try:
        if sys.argv[1:]:
            raise ConfigError("sitetext-panel takes no arguments. Its port is PANEL_PORT.")
        _listen(panel, panel.load().config["SOURCES"].settings.panel_port)
    except FAILURES as error:
        _report(error)
        return 2
    return 0


def _listen(panel: Panel, port: int) -> None:
    from waitress.server import create_server

    try:
        server = create_server(panel, host=HOST, port=port, max_request_body_size=2**24)
    except OSError as error:
        raise ConfigError(f"PANEL_PORT = {port}: {cause_of(error)}. Choose another.") from None
    say(f"The panel is at http://{HOST}:{port}/ until you press Ctrl+C", sys.stdout)
    server.run()


def _report(error: Exception) -> None:
    for problem in error.args if isinstance(error, ConfigError) else [str(error)]:
        say(problem, sys.stderr)


def _public_cause(error: Exception) -> str:
    """Anyone may see this, so it names no path and nothing from the config."""
    if isinstance(error, OtherVersion):
        return "The panel's own file is from a newer version of sitetext. Install that again."
    if getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY:
        return "The panel's own file is busy: another program has locked it. Try again later."
    return "The panel cannot start. Run sitetext-panel in a shell to see why."
