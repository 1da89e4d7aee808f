"""Looks words up, lists the unknown ones, and restores the diacritics of pasted text."""

import sqlite3
from contextlib import closing, suppress

from flask import Blueprint, render_template, request

from sitetext.jobs.ledger import Action
from sitetext.panel.masking import asked, asked_date
from sitetext.panel.paging import fetch_part
from sitetext.panel.sources import ledger_for_writing, settings
from sitetext.settings.declared import LEDGER
from sitetext.words import lookup

WORDS_SHOWN = 50

routes = Blueprint("words", __name__, url_prefix="/words")


@routes.context_processor
def _for_every_page() -> dict[str, object]:
    return {"can_restore": lambda: lookup.can_restore(settings())}


@routes.get("")
def look_up() -> str:
    typed = asked("word").strip()
    entry = lookup.look_up(settings(), typed) if typed else None
    return render_template("word.html", typed=typed, entry=entry)


@routes.get("/unknown")
def unknown() -> str:
    wanted, since, total = asked("filter").strip(), str(asked_date("since") or ""), 0

    def fetch(offset: int, limit: int) -> list[lookup.UnknownWord]:
        nonlocal total
        total, words = lookup.unknown_words(settings(), offset, limit, wanted, since)
        return words

    part = fetch_part(fetch, WORDS_SHOWN)
    return render_template("unknown.html", wanted=wanted, since=since, total=total, part=part)


@routes.route("/restore", methods=["GET", "POST"])
def restore() -> str:
    text = request.form.get("text", "").replace("\r\n", "\n")
    is_too_long = len(text) > lookup.LONGEST_TEXT
    pieces = lookup.restore_text(settings(), text) if text and not is_too_long else []
    if text and settings().beside_output(LEDGER).exists():
        # The text is worth showing even if the jobs file cannot take the wish.
        with suppress(sqlite3.DatabaseError), closing(ledger_for_writing()) as ledger:
            ledger.enqueue(Action.LEARN, "diacritics")  # from what has been indexed since
    return render_template(
        "restore.html",
        text=text,
        longest=lookup.LONGEST_TEXT,
        is_too_long=is_too_long,
        pieces=pieces,
    )


@routes.errorhandler(lookup.WordsError)
def _failure(error: lookup.WordsError) -> tuple[str, int]:
    return render_template("error.html", title="Words", cause=str(error)), 503
