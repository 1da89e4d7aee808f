"""The real panel on loopback, and someone who uses it over HTTP."""

import lxml.html
import requests

from support import free_port, is_listening, wait_until

PASSWORD = "open sesame, паром"
COMMAND = ("-c", "import sys, sitetext.command; sys.exit(sitetext.command.panel())")


class Panel:
    def __init__(self, account):
        self.account, self.process = account, None
        self.settings = {"PANEL_PASSWORD": PASSWORD, "PANEL_PORT": free_port()}

    def start(self, signed_in=True):
        port, self.process = self.settings["PANEL_PORT"], self.account.start(*COMMAND)
        wait_until(lambda: is_listening(port) or self.process.poll() is not None)
        visitor = Visitor(f"http://127.0.0.1:{port}")
        return visitor.sign_in() if signed_in else visitor

    def stop(self):
        if self.process:
            self.process.kill()
            errors = self.process.communicate()[1]
            assert "Traceback" not in errors, errors


class Visitor:
    def __init__(self, url):
        self.url, self.session = url, requests.Session()
        self.session.trust_env = False

    def get(self, path="/", **query):
        return self.session.get(self.url + path, params=query, timeout=60)

    def find(self, xpath, path="/", **query):
        reply = self.get(path, **query)
        assert reply.status_code == 200, reply.text
        found = lxml.html.fromstring(reply.text).xpath(xpath)
        return [" ".join(getattr(one, "text_content", one.__str__)().split()) for one in found]

    def post(self, path, **form):
        token = lxml.html.fromstring(self.get().text).xpath("//input[@name='token']/@value")[0]
        return self.session.post(self.url + path, {"token": token} | form, timeout=60)

    def sign_in(self):
        assert self.post("/sign-in", password=PASSWORD).status_code == 200
        return self
