"""Looks words up, lists the unknown ones, and restores the diacritics of pasted text."""

from contextlib import closing

from flask import Blueprint, render_template, request

from sitetext.panel.paging import fetch_part
from sitetext.panel.sources import ledger_for_writing, settings
from sitetext.words import lookup
from sitetext.words.restore.restorer import Piece

WORDS_SHOWN = 50

routes = Blueprint("words", __name__, url_prefix="/words")


@routes.context_processor
def _for_every_page() -> dict[str, object]:
    return {"can_restore": lambda: lookup.can_restore(settings())}


@routes.get("")
def look_up() -> str:
    typed = request.args.get("word", "").strip()
    entry = lookup.look_up(settings(), typed) if typed else None
    return render_template("word.html", typed=typed, entry=entry)


@routes.get("/unknown")
def unknown() -> str:
    total = lookup.unknown_words(settings(), 0, 0)[0]
    part = fetch_part(lambda *window: lookup.unknown_words(settings(), *window)[1], WORDS_SHOWN)
    return render_template("unknown.html", total=total, part=part)


@routes.route("/restore", methods=["GET", "POST"])
def restore() -> str:
    text = request.form.get("text", "").replace("\r\n", "\n")
    is_too_long = len(text) > lookup.LONGEST_TEXT
    pieces = lookup.restore_text(settings(), text) if text and not is_too_long else []
    if pieces:
        with closing(ledger_for_writing()) as ledger:
            ledger.enqueue("learn", "diacritics")  # from what has been indexed since
    return render_template(
        "restore.html",
        text=text,
        longest=lookup.LONGEST_TEXT,
        is_too_long=is_too_long,
        pieces=pieces and [(piece.text, _spellings(piece)) for piece in pieces],
    )


def _spellings(piece: Piece) -> list[tuple[str, int]]:
    return [(text, round(100 * probability)) for text, probability in piece.alternatives]


@routes.errorhandler(lookup.WordsError)
def _failure(error: lookup.WordsError) -> tuple[str, int]:
    return render_template("error.html", title="Words", cause=str(error)), 503
