"""Puts the panel's pages together, and turns whatever goes wrong into a page that says so."""

import sqlite3
import time
from importlib import import_module
from pathlib import Path

from flask import Flask, Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup, escape
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from sitetext.base.database import OlderVersion
from sitetext.base.extras import missing_extra
from sitetext.base.urls import readable
from sitetext.base.wording import count_of, kilobytes
from sitetext.jobs.job import JobError
from sitetext.panel import access, log, pages, sites, status
from sitetext.panel.masking import address, line_name, masked, printed, sealed
from sitetext.panel.paging import NoSuchPart, note_action, part_link
from sitetext.panel.sources import Sources, close_databases, notice_for

MOST_FORM_BYTES = 1_000_000
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src data:; base-uri 'none'; form-action 'self';"
        " frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}


def create_app(sources: Sources, only_path: str | None) -> Flask:
    """With `only_path`, it is to answer one request, and imports no optional part for others."""
    app = Flask(__name__)
    app.config.update(
        SOURCES=sources,
        MAX_CONTENT_LENGTH=MOST_FORM_BYTES,
        MAX_FORM_MEMORY_SIZE=MOST_FORM_BYTES,
        SEND_FILE_MAX_AGE_DEFAULT=365 * 86400,  # a file's address changes with the file
    )
    _prepare_templates(app)
    access.guard(app, sources.settings)
    for part in (status, sites, pages, log):
        app.register_blueprint(part.routes)
    app.jinja_env.globals["parts"] = names = _optional_parts(sources)
    for name in names:
        if only_path is None or only_path.lstrip("/").startswith(name):
            app.register_blueprint(import_module(f"sitetext.panel.{name}").routes)
    app.after_request(_add_headers)
    app.after_request(note_action)
    app.teardown_appcontext(close_databases)
    app.register_error_handler(HTTPException, _refusal)
    for failure in (sqlite3.DatabaseError, OSError, JobError):
        app.register_error_handler(failure, _failure)
    return app


def _prepare_templates(app: Flask) -> None:
    templates = app.jinja_env
    templates.trim_blocks = templates.lstrip_blocks = True
    templates.finalize = printed
    templates.filters.update(
        kb=kilobytes,
        when=_when,
        count_of=count_of,
        line_name=line_name,
        readable=lambda url: readable(masked(url)),
        sealed=lambda value: escape(sealed(str(value))),
    )
    templates.tests["secret"] = lambda text: masked(text) != text
    templates.globals.update(
        url_for=lambda endpoint, **values: escape(address(endpoint, **values)),
        part_link=part_link,
        static=_static,
    )


def _optional_parts(sources: Sources) -> list[str]:
    """Those that the config asks for. Each is the name of a module, and begins its pages' paths."""
    names: list[str] = []
    for name, extra, value, modules in (
        ("LOADERS", "records", sources.settings.loaders, ("moderation", "reports")),
        ("WORDS", "words", sources.settings.words, ("words",)),
    ):
        if value and (missing := missing_extra(extra, name)):
            sources.problems.append(missing)
        elif value:
            names += modules
    return names


def _when(moment: float | None) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(moment)) if moment else "never"


def _static(name: str) -> Markup:
    changed_at = Path(__file__).with_name("static").joinpath(name).stat().st_mtime
    return escape(url_for("static", filename=name, v=int(changed_at)))


def _add_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def _refusal(error: HTTPException) -> ResponseReturnValue:
    if isinstance(error, MethodNotAllowed) and request.method == "GET":  # a form's own address
        return redirect(url_for("status.overview"), 303)
    is_list = isinstance(error, NoSuchPart)
    page = render_template("error.html", title=error.name, cause=error.description, is_list=is_list)
    return page, error.code or 500


def _failure(error: Exception) -> tuple[str, int]:
    cause = notice_for(error) if access.is_signed_in() else "The panel cannot use its data folder."
    if isinstance(error, OlderVersion):
        page = render_template("error.html", title="After the next run", cause=cause, is_plain=True)
        return page, 200 if request.method == "GET" else 409
    return render_template("error.html", title="A file cannot be used", cause=cause), 503
