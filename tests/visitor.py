"""The real panel on loopback, and someone who uses it over HTTP or in a browser."""

import lxml.html
import requests

from support import PROJECT, free_port, is_listening, wait_until

PASSWORD = "open sesame, паром"
START = f"import sys; sys.path.insert(0, {str(PROJECT)!r}); import sitetext.command"
COMMAND = ("-c", f"{START}; sys.exit(sitetext.command.panel())")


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
            errors, self.process = self.process.communicate()[1], None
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
        token = lxml.html.fromstring(self.get().text).xpath("string(//input[@name='token']/@value)")
        return self.session.post(self.url + path, {"token": token} | form, timeout=60)

    def sign_in(self):
        assert self.post("/sign-in", password=PASSWORD).status_code == 200
        return self


def enter(tab, panel, path="/"):
    """Starts the panel and signs in on the way to `path`. Gives the panel's address."""
    home = panel.start(signed_in=False).url
    sign_in(tab, home + path)
    return home


def sign_in(tab, url=None):
    if url:
        tab.goto(url)
    tab.get_by_label("Password").fill(PASSWORD)
    press(tab, "Enter")


def press(tab, key):
    """A key that leads to another page."""
    with tab.expect_navigation():
        tab.keyboard.press(key)
    tab.evaluate("new Promise(requestAnimationFrame)")  # autofocus comes with the first frame


def click(tab, name, within=None):
    """A button or a link that leads to another page."""
    place = within or tab.locator("body")
    with tab.expect_navigation():
        place.get_by_role("button", name=name).or_(place.get_by_role("link", name=name)).click()
