"""Asks for https and the password on every page, and for the form's token with every change."""

import hmac
import ipaddress
import secrets
from collections.abc import Iterator
from contextlib import closing, contextmanager

from flask import Blueprint, Flask, abort, g, redirect, render_template, request, session, url_for
from flask.sessions import SecureCookieSessionInterface
from flask.typing import ResponseReturnValue

from sitetext.base.database import Damaged
from sitetext.base.digest import fingerprint
from sitetext.panel.gate import COOKIE_SECONDS, Gate, TooSoon
from sitetext.panel.masking import asked
from sitetext.panel.sources import settings
from sitetext.settings.declared import GATE, Settings

routes = Blueprint("access", __name__)


class _OwnCookie(SecureCookieSessionInterface):
    """Under CGI, the cookie is for the panel's address alone, and for https if that is in use."""

    def get_cookie_path(self, app: Flask) -> str:
        return request.script_root or "/"

    def get_cookie_secure(self, app: Flask) -> bool:
        return _is_https()


def guard(app: Flask, settings: Settings) -> None:
    app.session_interface = _OwnCookie()
    app.config.update(
        # Cookies ignore the port, so two panels on 127.0.0.1 need two names.
        SESSION_COOKIE_NAME=f"sitetext-{fingerprint(settings.config_file)[:8]}",
        SESSION_COOKIE_SAMESITE="Lax",
        PERMANENT_SESSION_LIFETIME=int(COOKIE_SECONDS),
    )
    app.jinja_env.globals.update(form_token=_form_token, is_signed_in=is_signed_in)
    app.before_request(_check)
    app.register_blueprint(routes)


def cookie_key(settings: Settings) -> bytes:
    """Ask before each request: a file that has lost its sign-outs must lose its key with them."""
    with _gate(settings) as gate:
        return gate.cookie_key(settings.panel_password or "")


def is_signed_in() -> bool:
    return bool(g.get("is_signed_in"))


def go_back() -> ResponseReturnValue:
    """Redirects to the path that the form names as `back`, which cannot lead out of the panel."""
    path = asked("back")
    inside = path.lstrip("/\\") if path.isprintable() else ""
    return redirect(f"{request.script_root}/{inside}", 303)


@routes.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> ResponseReturnValue:
    """The password is its own proof, so this form has no token that another tab could outdate."""
    if request.method == "POST" and not is_signed_in():
        if request.headers.get("Sec-Fetch-Site") == "cross-site":
            abort(400, "The form is from another site.")
        guess, password = request.form.get("password", ""), settings().panel_password or ""
        try:
            with _gate(settings()) as gate:
                if not gate.admits(guess, password):
                    return _ask("That is not the password.")
        except TooSoon as wait:
            return _ask(f"Too many wrong guesses. Try again in {wait.seconds} s.", 429)
        session.clear()
        session.update(signed_in=True, id=secrets.token_hex(16), token=secrets.token_hex(32))
    return go_back()


@routes.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    with _gate(settings()) as gate:
        gate.sign_out(session.get("id", ""))
    session.clear()
    return redirect(url_for("status.overview"), 303)


@contextmanager
def _gate(settings: Settings) -> Iterator[Gate]:
    """A damaged file is started anew. A newer or busy one raises, and is left as it is."""
    settings.data_folder.mkdir(parents=True, exist_ok=True)
    with closing(Gate(settings.beside_output(GATE))) as gate:
        try:
            gate.open()
        except Damaged:
            gate.set_aside()
        yield gate


def _check() -> ResponseReturnValue | None:
    if request.endpoint == "static":
        return None
    if not (_is_https() or _is_from_this_machine()):
        address = f"https://{request.host.removesuffix(':80')}{request.script_root}/"
        return render_template("sign_in.html", https_address=address), 403
    if session.get("signed_in"):
        with _gate(settings()) as gate:
            g.is_signed_in = not gate.has_signed_out(session.get("id", ""))
    if request.endpoint == "access.sign_in":
        return None
    if not is_signed_in():
        return _ask()
    sent = request.form.get("token", "")
    if request.method == "POST" and not hmac.compare_digest(sent.encode(), _form_token().encode()):
        abort(400, "The form is out of date, or from another site. Go back and reload it.")
    return None


def _is_https() -> bool:
    """On shared hosts a proxy often ends the TLS. A faked header exposes only the sender."""
    forwarded = request.headers.get("X-Forwarded-Proto", "").partition(",")[0]
    return request.is_secure or forwarded.strip().lower() == "https"


def _is_from_this_machine() -> bool:
    """Behind a proxy every request comes from loopback, so the proxy's headers count too."""
    forwarded = [request.headers.get(name, "") for name in ("X-Forwarded-For", "X-Real-IP")]
    named = ",".join([request.remote_addr or "", *forwarded]).replace("::ffff:", "").split(",")
    try:
        return all(ipaddress.ip_address(one.strip()).is_loopback for one in named if one)
    except ValueError:
        return False


def _form_token() -> str:
    return str(session.setdefault("token", secrets.token_hex(32)))


def _ask(problem: str = "", status: int = 401) -> tuple[str, int]:
    is_page = request.method == "GET" and request.endpoint
    back = request.full_path.rstrip("?") if is_page else request.form.get("back", "/")
    return render_template("sign_in.html", problem=problem, back=back), status
