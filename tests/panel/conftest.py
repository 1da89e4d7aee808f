import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest
import trustme
from playwright.sync_api import expect, sync_playwright

from diary import ASIDE, article
from support import PROJECT, Account, free_port, is_listening, page, wait_until

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
NOBODY = 65534
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=[*QUIET, LOOPBACK_ONLY])


@pytest.fixture
def tab(browser):
    context = browser.new_context(
        permissions=["clipboard-read", "clipboard-write"], ignore_https_errors=True
    )
    tab, faults = context.new_page(), []
    tab.on("pageerror", lambda error: faults.append(error.message))
    tab.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    yield tab
    context.close()
    assert faults == []


@pytest.fixture
def diary(serve):
    pages = {f"/{name}": article(name) for name in "abcd"}
    pages["/a"] = article("a", f"<footer><p>{ASIDE}</p></footer>")
    links = [*pages, "/copy", "/lost", "/b?action=delete", "http://other.example.org/ferry"]
    return serve(pages | {"/": page("Home", links), "/copy": article("b")})


class Apache:
    """A shared host: Apache runs the manual's CGI script as the owner of `account`."""

    def __init__(self, program, python, folder):
        self.program, self.python, self.folder, self.process = program, python, folder, None
        self.account = Account(folder / "home")
        self.ports = free_port(), free_port()
        self.http = f"http://127.0.0.1:{self.ports[0]}/cgi-bin/panel.cgi"
        self.https = f"https://127.0.0.1:{self.ports[1]}/cgi-bin/panel.cgi"

    def start(self):
        self._write_script()
        trustme.CA().issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(
            self.folder / "tls.pem"
        )
        modules = ("mpm_prefork", "authz_core", "alias", "cgi", "env", "ssl")
        lines = [f"LoadModule {m}_module /usr/lib/apache2/modules/mod_{m}.so" for m in modules]
        lines += [f"Listen 127.0.0.1:{port}" for port in self.ports]
        lines += ["ServerName 127.0.0.1", "PidFile apache.pid", "ErrorLog errors.log"]
        lines += [f"DocumentRoot {self.folder}/cgi-bin"]
        lines += [f"SetEnv PYTHONPATH {PROJECT}:{sysconfig.get_path('purelib')}"]
        lines += [f"ScriptAlias /cgi-bin/ {self.folder}/cgi-bin/"]
        lines += [f"<VirtualHost *:{self.ports[1]}>", "SSLEngine on", "SSLCertificateFile tls.pem"]
        lines += ["</VirtualHost>"]
        if os.getuid() == 0:  # Apache never serves as root
            lines += [f"User #{NOBODY}", f"Group #{NOBODY}"]
            for path in (self.folder, *self.folder.rglob("*")):
                os.chown(path, NOBODY, NOBODY)
        (self.folder / "apache.conf").write_text("\n".join(lines) + "\n")
        command = [self.program, "-DFOREGROUND", "-d", self.folder, "-f", "apache.conf"]
        # As it stops, Apache signals its whole process group.
        self.process = subprocess.Popen(command, env={}, start_new_session=True)
        wait_until(lambda: is_listening(self.ports[1]) or self.process.poll() is not None)

    def _write_script(self):
        text = re.search(r"#!/bin/sh.*?\n.*?\n", (PROJECT / "docs/panel.md").read_text("utf-8"))[0]
        text = text.replace("/home/you/sitetext/config.py", str(self.account.config))
        commands = Path(sys.executable).parent
        text = text.replace("/home/you/sitetext/.venv/bin", f"{self.python} {commands}")
        script = self.folder / "cgi-bin/panel.cgi"
        script.parent.mkdir()
        script.write_text(text)
        script.chmod(0o755)


def runs_for_apache(python):
    """Root's own Python may lie in a folder that is closed to other users."""
    user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.getuid() == 0 else {}
    probe = ["sh", "-c", '"$0" -c "" && test -r "$1"', python, PROJECT / "crawler.py"]
    return subprocess.run(probe, capture_output=True, **user).returncode == 0


@pytest.fixture
def apache():
    if not (program := shutil.which("apache2", path=f"{os.environ['PATH']}:/usr/sbin")):
        pytest.skip("apache2 is not installed")
    pythons = (sys.executable, f"/usr/bin/python{sysconfig.get_python_version()}")
    if not (python := next(filter(runs_for_apache, pythons), None)):
        pytest.skip("only root can run this checkout, and Apache never serves as root")
    with tempfile.TemporaryDirectory() as folder:  # pytest's own folders are closed to others
        host = Apache(program, python, Path(folder))
        yield host
        if host.process:
            host.process.terminate()
            host.process.wait()
            assert "Traceback" not in (host.folder / "errors.log").read_text()
