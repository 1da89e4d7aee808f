"""The choice of content, on kinds of pages that are not news articles too."""

import pytest
from cleaning import chosen, parse

MENU = "".join(
    f'<a href="/{n}">Раздел номер {n}: новости и справки для пассажиров</a><br>' for n in range(9)
)
BANNER = "Мы используем файлы cookie, чтобы сайт работал лучше. Оставаясь, вы соглашаетесь."
FOOTER = "© 2027 Паромная переправа. Все права защищены. Перепечатка только со ссылкой."
PROSE = [
    f"В рейсе {n} паром вышел с опозданием: паромщик ждал телегу пекаря, а потом пережидал ветер."
    + " Пассажиры не роптали и грелись чаем из большого термоса." * (n % 3)
    for n in range(8)
]
VERSE = [f"Туман над рекой, переправа {n},<br>Паромщик не спит до утра" for n in range(6)]
ENTRIES = [f"<b>Паром {n}</b>, м. Плоское судно для переправы через реку." for n in range(30)]


def each(pattern, texts=PROSE):
    return "".join(pattern.format(text) for text in texts)


def framed(content):
    return (
        f"<title>Переправа</title><nav>{MENU}</nav><div class=cookie-banner>{BANNER}</div>"
        f"{content}<footer>{FOOTER}</footer>"
    )


BUTTONS = "<a href=/q>Ответить с цитатой</a> <a href=/m>Написать автору личное сообщение</a>"
POST = f"<div><div class=user><a href=/u>Иван</a></div><div>{{}}</div><div>{BUTTONS}</div></div>"
LONG = [f"Глава {n}. {text}" for n in range(100) for text in PROSE]
CHAPTER = "<div class=part><h2>Рейс</h2><ul><li><p>{}</p></ul></div>"
NOTE = f"<div class=sidebar><p>{PROSE[0]}</p></div>"
KINDS = {
    "article": (framed(f"<article><h1>Переправа</h1>{each('<p>{}</p>')}</article>"), PROSE),
    "table": (f"<table><tr><td>{MENU}<td><font>{each('{}<br><br>')}</font></table>", PROSE),
    "forum": (framed(f"<h1>Переправа</h1><div>{each(POST)}</div>"), PROSE),
    "noscript": (f"<div id=app></div><noscript>{each(POST)}</noscript>", PROSE),
    "verse": (framed(f"<div><h1>Переправа</h1>{each('<p>{}</p>', VERSE)}</div>"), VERSE),
    "dictionary": (framed(f"<div><h1>П</h1>{each('<p>{}</p>', ENTRIES)}</div>"), ENTRIES),
    "manual": (framed(f"<h1>Рейсы</h1><dl>{each('<dt>ferry()<dd><p>{}</p></dd>')}</dl>"), PROSE),
    "long manual": (framed(f"<div><h1>Рейсы</h1>{each(CHAPTER, LONG)}</div>"), LONG),
    "notes in a book": (
        "<h1>Рейсы</h1>" + each(f"<p>{{}}</p>{NOTE}<p>{PROSE[1]}</p>", LONG[:16]),
        [text for first in LONG[:16] for text in (first, PROSE[0], PROSE[1])],
    ),
    "short thread": (f"<table><tr><td>{each(POST, PROSE[:3])}</table>", PROSE[:3]),
    "recipe": (framed(f"<div class='post tag-cookies'><p>{PROSE[0]}</p></div>"), PROSE[:1]),
    "open nav": (f"<nav>{MENU}<p>{PROSE[0]}</p>", PROSE[:1]),
    "notice": (framed(f"<div><p>{PROSE[0]}</p></div>"), PROSE[:1]),
    "bare": (PROSE[0], PROSE[:1]),
}


@pytest.mark.parametrize("kind", KINDS)
def test_the_authors_text_stays_and_the_frame_goes(kind):
    html, texts = KINDS[kind]
    wanted = [text.replace("<br>", "\n").replace("<b>", "").replace("</b>", "") for text in texts]
    assert "\n".join(chosen(html)) == "\n".join(wanted)


def test_the_choice_can_be_turned_off():
    assert FOOTER in chosen(KINDS["article"][0], main_content_only=False)


def test_a_page_too_large_to_measure_keeps_its_text_without_its_menu():
    assert chosen(f"<div>{MENU}</div><p>{PROSE[0]}" + "<p>" * 100_000) == PROSE[:1]


def test_a_manuals_asides_and_footnotes_stay():
    steps = [f"Вызов <code>go()</code>, <a href=/{n}>глава {n}</a>. {LONG[n]}" for n in range(24)]
    aside = f"<div class='sidebar related'><p>Врезка. {PROSE[0]}</p></div>"
    footnote = f"<aside class=footnote><p>Сноска. {PROSE[1]}</p></aside>"
    body = each("<p>{}</p>", steps[:4]) + aside + each("<p>{}</p>", steps[4:]) + footnote
    firsts = [text.split()[0] for text in chosen(framed(f"<main><h1>Рейсы</h1>{body}</main>"))]
    assert firsts == [*["Вызов"] * 4, "Врезка.", *["Вызов"] * 20, "Сноска."]


def test_a_link_labelled_with_dots_ends_a_paragraph_only_at_its_end():
    html = f"<p>{PROSE[0]} (<a href=/a>…</a>) {PROSE[1]}</p><p>{PROSE[2]} <a href=/b>…</a></p>"
    assert [each.last_label for each in parse(html).candidates] == ["", "…"]


def test_a_listing_amid_the_text_stays():
    listing = "\n".join(f"SELECT {n} FROM ferries WHERE id = {n}" for n in range(20))
    box = f"<div class=codeblock><pre>{listing}</pre></div>"
    body = each("<p>{}</p>", LONG[:12]) + box + each("<p>{}</p>", LONG[12:24])
    assert chosen(framed(f"<main><h1>Рейсы</h1>{body}</main>"))[12] == listing
