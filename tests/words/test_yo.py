"""Russian ё, with nothing crawled."""

import pytest

from sitetext.words.language.rules import RUSSIAN
from sitetext.words.restore.restorer import load_restorer
from sitetext.words.settings import WordSettings

PLAIN = str.maketrans("ёЁ", "еЕ")


def restored(db, text, dictionary=None):
    pieces = load_restorer(db, WordSettings(RUSSIAN, dictionary)).pieces(text)
    return "".join(piece.text for piece in pieces)


@pytest.mark.parametrize("has_dictionary", [False, True])
@pytest.mark.parametrize(
    "text",
    [
        "Её тётя принесла ТЯЖЁЛЫЙ тёмно-зелёный чемодан в трёхэтажный дом.",
        "Собрание было проведено. Сроки перенесены.",
        "Мы вышли на берег озера. Семена взошли. Берет лежал на столе.",
        "Фёдор говорил с Семёном.",
        "Звёзды сияют, а у моей сестры две сестры.",
        "Он знает, о чём речь, и думает о нём. Он выше, чем брат, и нем как рыба.",
        "Все дети знают. Пришли все, кто мог. Все это видели. Все ещё спали.",
        "Ему всё равно. Всё хорошо. Он отдал всё, что имел. Они всё ещё спали.",
        "Пришло 20 чел., и нужна мед. помощь. Он любит мёд.",
        "Пишите на www.ёлка.рф".translate(PLAIN),
    ],
)
def test_yo_is_written_where_it_is_sure(db, hunspell, has_dictionary, text):
    assert restored(db, text.translate(PLAIN), hunspell("ru") if has_dictionary else None) == text


def test_a_typed_yo_stays(db):
    assert restored(db, "Он берёг эти озёра.") == "Он берёг эти озёра."


def test_a_doubtful_word_stays_and_shows_its_other_spelling(db):
    pieces = load_restorer(db, WordSettings(RUSSIAN)).pieces("Вы узнаете его.")
    [doubtful] = [piece for piece in pieces if piece.alternatives]
    assert [each.text for each in doubtful.alternatives] == ["узнаете", "узнаёте"]


def test_crawled_text_teaches_new_names_but_no_misspellings(glossary):
    lessons = [f"Ещё одно собрание у Кренёлкина было проведёно {n} раз." for n in range(5)]
    glossary.to_restore("text.txt", "Собрание у Кренелкина проведено.".encode())
    glossary.write(a=lessons).run({"language": "ru", "dictionary": None})
    assert glossary.file("restored/text.txt").read_text() == "Собрание у Кренёлкина проведено."
