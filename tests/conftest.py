import email
import email.policy
import os
import shutil
import subprocess

import pytest
from aiosmtpd.controller import Controller

from glossary import Glossary
from market import Market
from support import Account, Server, free_port, is_listening, wait_until
from visitor import Panel


@pytest.fixture
def account(tmp_path):
    return Account(tmp_path)


@pytest.fixture
def serve():
    servers = []

    def start(routes, **options):
        servers.append(Server(routes, **options))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture
def market(account, serve):
    return Market(account, serve)


@pytest.fixture
def glossary(account, serve):
    return Glossary(account, serve)


@pytest.fixture
def panel(account):
    panel = Panel(account)
    yield panel
    panel.stop()


class Mailbox:
    def __init__(self):
        self.messages = []
        self.setting = {"to": "me@example.com", "host": "127.0.0.1", "port": free_port()}

    async def handle_DATA(self, server, session, envelope):
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        self.messages.append(message)
        return "250 OK"


@pytest.fixture
def smtp():
    """Starts a mail server, and gives its Mailbox, whose `setting` is a value for EMAIL."""
    controllers = []

    def start(**options):
        mailbox = Mailbox()
        controllers.append(Controller(mailbox, "127.0.0.1", mailbox.setting["port"], **options))
        controllers[-1].start()
        return mailbox

    yield start
    for controller in controllers:
        controller.stop()


@pytest.fixture
def mount_cgi(tmp_path):
    """Puts a script alone into the cgi-bin of a real web server, and gives its address."""
    program = shutil.which("lighttpd", path=f"{os.environ['PATH']}:/usr/sbin")
    if not program:
        pytest.skip("lighttpd is not installed")
    port, script = free_port(), tmp_path / "www/cgi-bin/script.cgi"
    script.parent.mkdir(parents=True)
    (tmp_path / "lighttpd.conf").write_text(
        f'server.document-root = "{tmp_path}/www"\nserver.bind = "127.0.0.1"\n'
        f'server.port = {port}\nserver.modules = ("mod_cgi")\ncgi.assign = (".cgi" => "")\n'
    )

    def mount(text):
        script.write_text(text, "utf-8")
        script.chmod(0o755)
        return f"http://127.0.0.1:{port}/cgi-bin/script.cgi"

    with subprocess.Popen([program, "-D", "-f", tmp_path / "lighttpd.conf"]) as server:
        wait_until(lambda: is_listening(port))
        yield mount
        server.terminate()
