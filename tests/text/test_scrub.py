"""What removals leave, and the settings that drop whole paragraphs."""

import pytest
from cleaning import cleaned

REST = "паром снова ходит через реку"


@pytest.mark.parametrize(
    "text, left",
    [
        (f"Как сообщает Example.ru, {REST}.", "Паром снова ходит через реку."),
        (f"Example.ru пишет, что {REST}.", "Паром снова ходит через реку."),
        (f"Теперь {REST}, сообщает Example.ru.", f"Теперь {REST}."),
        (f"Теперь, по данным example.ru, {REST}.", f"Теперь {REST}."),
        (f"Теперь {REST}. Об этом сообщает Example.ru. Ура!", f"Теперь {REST}. Ура!"),
        ("Пишут со ссылкой на Example.ru и РБК.", "Пишут со ссылкой на РБК."),
        ("Так пишут РБК, Example.ru и ТАСС.", "Так пишут РБК и ТАСС."),
        ("Так пишут сегодня РБК и Example.ru.", "Так пишут сегодня РБК."),
        ("Наш сайт, example.ru, закрыт.", "Наш сайт закрыт."),
        ("Our site, example.com, is closed.", "Our site is closed."),
        ("Телефон: 123, e-mail: a@example.ru, факс: 45.", "Телефон: 123, факс: 45."),
        ("Так пишут РБК, Example.ru, ТАСС.", "Так пишут РБК, ТАСС."),
        ("Компания Example.ru, основанная давно, растёт.", "Компания, основанная давно, растёт."),
        ("According to example.com, the boat is late.", "The boat is late."),
        ("Bacul circulă iar, scrie exemplu.ro.", "Bacul circulă iar."),
        ("The boat is late. Read more about it at example.com.", "The boat is late."),
        ("По материалам сайта example.ru", ""),
        ("Sursa: https://example.ro/bac", ""),
        (f"Теперь {REST}<br>Фото: example.ru", f"Теперь {REST}"),
        ("<pre>wget https://example.com/a</pre>", "wget"),
        ("详情见example.com网站", "详情见网站"),
    ],
    ids=range(21),
)
def test_the_words_that_only_led_to_an_address_go_with_it(text, left):
    assert "".join(cleaned(text)) == left


def test_the_sentence_mode_drops_whole_sentences():
    text = "It sails. Dr. A. Pop wrote on example.com, e.g. in May. “It sank!” See a@example.com"
    assert cleaned(text, remove_site_names="sentence") == ['It sails. "It sank!"']


@pytest.mark.parametrize(
    "text, left",
    [
        ("Это, конечно, неправда.", "Это неправда."),
        ("Говорят, конечно, что он ходит.", "Говорят, что он ходит."),
        ("Когда лёд сойдёт, конечно, он пойдёт.", "Когда лёд сойдёт, он пойдёт."),
        ("Он встал. Конечно, лёд мешает.", "Он встал. Лёд мешает."),
        ("Везут яблоки, груши, сливы и мёд.", "Везут яблоки, сливы и мёд."),
        ("Везут сливы и груши.", "Везут сливы."),
        ("Он ЕЩЁ ходит, еще́ как.", "Он ходит, как."),
        ("Рекламный щит, антиреклама и реклам нет", "щит, антиреклама и нет"),
        ("Тут на правах продажи, а на праве нет", "Тут, а на праве нет"),
        ("2 * 3", "2 * 3"),
    ],
    ids=range(10),
)
def test_stop_words(text, left):
    words = ("конечно", "груши", "еще", "реклам*", "на прав* прода*")
    assert cleaned(text, stop_words=words) == [left]


def test_a_stop_paragraph_goes_whole():
    html = "<p>Sponsored  POSTS<br>are here<p>A sponsor posts<p>Sponsored"
    assert cleaned(html, stop_paragraphs=("sponsored post*",)) == ["A sponsor posts", "Sponsored"]


@pytest.mark.parametrize(
    "html, is_code",
    [
        ("<pre>x = boat(1)\nprint(x)</pre>", True),
        ("<pre>sudo apt install ferry</pre>", True),
        ("<pre>SELECT name, seats FROM boats;</pre>", True),
        ("<pre>x = 1  # число паромов\nprint(x)</pre>", True),
        ("<p><code>boat.sail(north)</code></p>", True),
        ("<div class=highlight><div>int seats = 4;</div></div>", True),
        ("<p>if (late) {<br>wait();<br>}</p>", True),
        ("<p>Call <code>boat.sail(north)</code> at six</p>", False),
        ("<pre><code>The boat is late, and we must wait.</code></pre>", False),
        ("<pre>Над рекой туман\n  спит паром</pre>", False),
        ("<pre>Mist on the river\nRope in the reeds\nNobody calling\nNobody leaves</pre>", False),
        ("<div class=highlight>Fares from 5 lei</div>", False),
    ],
    ids=range(12),
)
def test_code_can_be_left_out(html, is_code):
    assert cleaned(html)
    assert cleaned(html, keep_code=False) == ([] if is_code else cleaned(html))
