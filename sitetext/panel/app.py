"""Puts the panel's pages together."""

import sqlite3
import time
from importlib import import_module

from flask import Flask, Response, render_template
from werkzeug.exceptions import HTTPException

from sitetext.base.extras import missing_extra
from sitetext.base.urls import readable
from sitetext.base.wording import kilobytes
from sitetext.jobs.job import JobError
from sitetext.panel import access, actions, pages, status
from sitetext.panel.masking import masker
from sitetext.panel.paging import page_link
from sitetext.panel.sources import Sources, close_databases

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


def create_app(sources: Sources) -> Flask:
    app, settings = Flask(__name__), sources.settings
    app.config.update(
        SOURCES=sources,
        MAX_CONTENT_LENGTH=MOST_FORM_BYTES,
        MAX_FORM_MEMORY_SIZE=MOST_FORM_BYTES,
        SEND_FILE_MAX_AGE_DEFAULT=3600,
    )
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters.update(kb=kilobytes, when=_when, readable=readable)
    app.jinja_env.filters["masked"] = masker(settings)
    app.jinja_env.globals.update(page_link=page_link, parts=app.blueprints)
    access.guard(app, settings)
    for part in (status, pages, actions):
        app.register_blueprint(part.routes)
    _add_optional_parts(app, sources)
    app.after_request(_add_headers)
    app.teardown_appcontext(close_databases)
    app.register_error_handler(HTTPException, _refusal)
    for failure in (sqlite3.DatabaseError, OSError, JobError):
        app.register_error_handler(failure, _failure)
    return app


def _add_optional_parts(app: Flask, sources: Sources) -> None:
    for name, extra, value, modules in (
        ("LOADERS", "records", sources.settings.loaders, ("moderation", "reports")),
        ("WORDS", "words", sources.settings.words, ("words",)),
    ):
        if value and (missing := missing_extra(extra, name)):
            sources.problems.append(missing)
        elif value:
            for module in modules:
                app.register_blueprint(import_module(f"sitetext.panel.{module}").routes)


def _when(moment: float | None) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(moment)) if moment else "never"


def _add_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def _refusal(error: HTTPException) -> tuple[str, int]:
    page = render_template("error.html", title=error.name, cause=error.description)
    return page, error.code or 500


def _failure(error: Exception) -> tuple[str, int]:
    cause = str(error) if access.is_signed_in() else "The panel cannot use its data folder."
    return render_template("error.html", title="A file cannot be used", cause=cause), 503
