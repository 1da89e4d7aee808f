import email
import email.policy
import socket

import pytest
from aiosmtpd.controller import Controller

from support import Account, Server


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


class Mailbox:
    def __init__(self):
        self.messages = []
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.setting = {"to": "me@example.com", "host": "127.0.0.1", "port": port}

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
