"""Asks for the password on every page, and for the form's token with every change."""

import hmac
import secrets
from contextlib import closing
from datetime import timedelta

from flask import Blueprint, Flask, abort, redirect, render_template, request, session, url_for
from flask.sessions import SecureCookieSessionInterface
from flask.typing import ResponseReturnValue

from sitetext.base.database import Damaged
from sitetext.base.digest import fingerprint
from sitetext.panel.gate import Gate, TooSoon
from sitetext.panel.sources import settings
from sitetext.settings.declared import GATE, Settings

routes = Blueprint("access", __name__)


class _OwnCookie(SecureCookieSessionInterface):
    """Under CGI, the cookie is for the panel's address alone, and for https if that is in use."""

    def get_cookie_path(self, app: Flask) -> str:
        return request.script_root or "/"

    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure


def guard(app: Flask, settings: Settings) -> None:
    settings.data_folder.mkdir(parents=True, exist_ok=True)
    with closing(Gate(settings.beside_output(GATE))) as gate:
        try:
            gate.open()
        except Damaged:
            gate.set_aside()
        app.secret_key = gate.cookie_key(settings.panel_password or "")
    app.session_interface = _OwnCookie()
    app.config.update(
        # Cookies ignore the port, so two panels on 127.0.0.1 need two names.
        SESSION_COOKIE_NAME=f"sitetext-{fingerprint(settings.config_file)[:8]}",
        SESSION_COOKIE_SAMESITE="Lax",
        PERMANENT_SESSION_LIFETIME=timedelta(days=7),
    )
    app.jinja_env.globals.update(form_token=_form_token, is_signed_in=is_signed_in)
    app.before_request(_check)
    app.register_blueprint(routes)


def is_signed_in() -> bool:
    return bool(session.get("signed_in"))


def _form_token() -> str:
    return str(session.setdefault("token", secrets.token_urlsafe()))


def _check() -> ResponseReturnValue | None:
    if request.endpoint == "static":
        return None
    if not is_signed_in() and request.endpoint != "access.sign_in":
        return _ask()
    if request.method == "POST":
        sent = request.form.get("token", "")
        if not hmac.compare_digest(sent.encode(), _form_token().encode()):
            abort(400, "The form is out of date, or from another site. Go back and reload it.")
    return None


def _ask(problem: str = "", status: int = 401) -> tuple[str, int]:
    is_page = request.method == "GET" and request.endpoint
    wanted = request.full_path.rstrip("?") if is_page else request.form.get("wanted", "/")
    return render_template("sign_in.html", problem=problem, wanted=wanted), status


@routes.post("/sign-in")
def sign_in() -> ResponseReturnValue:
    try:
        with closing(Gate(settings().beside_output(GATE)).open()) as gate:
            if not gate.admits(request.form.get("password", ""), settings().panel_password or ""):
                return _ask("That is not the password.")
    except TooSoon as wait:
        return _ask(f"Too many wrong guesses. Try again in {wait.seconds} s.", 429)
    session.clear()
    session["signed_in"] = True
    return redirect(own_address(request.form.get("wanted", "")), 303)


@routes.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    session.clear()
    return redirect(url_for("status.overview"), 303)


def own_address(path: str) -> str:
    """A path from a form, made into an address that cannot lead out of the panel."""
    return f"{request.script_root}/" + (path.lstrip("/\\") if path.isprintable() else "")
