"""What unknown.csv lists, and what it says of each word."""

from datetime import date, timedelta

import pytest

from sitetext.settings.load import load_settings
from sitetext.words import lookup
from sitetext.words.index.tally import tally_page
from sitetext.words.language.rules import LANGUAGES

HEARD = {"ro": "Elevii au auzit ieri cuvântul {} la școală.", "ru": "Дети услышали слово {} вчера."}
ENGLISH = "We believe that this agreement will bring peace and stability to the whole region."


@pytest.fixture
def unknown(glossary, hunspell):
    """Indexes one page, and gives the forms of each unknown word."""

    def index(code, *paragraphs):
        glossary.write(a=paragraphs).run({"language": code, "dictionary": str(hunspell(code))})
        return {
            word: set(forms.split())
            for word, forms in glossary.rows("unknown.csv", "word", "forms")
        }

    return index


@pytest.mark.parametrize(
    "code, groups",
    [
        (
            "ro",
            {
                "podcast": "podcast podcast-ul podcasturi",
                "selfie": "selfie-uri",
                "vlog": "vlogurile",
                "vlogger": "vlogger",
                "troponină": "troponinei troponinele",
                "anginos": "anginoasă anginoase",
                "biciletă": "biciletă",
            },
        ),
        (
            "ru",
            {
                "коворкинг": "коворкинга коворкинге",
                "локаль": "локаль локали",
                "сниффер": "сниффер снифферы",
                "гибернация": "гибернации",
            },
        ),
    ],
)
def test_the_forms_of_a_new_word_make_one_row(unknown, code, groups):
    texts = [HEARD[code].format(form) for forms in groups.values() for form in forms.split()]
    assert unknown(code, *texts) == {word: set(forms.split()) for word, forms in groups.items()}


def test_what_only_looks_new_is_left_out(unknown):
    found = unknown(
        "ro",
        f"Primarul a citit în ședință un mesaj despre noul podcast. {ENGLISH}",
        f"La sfârșitul ședinței el a spus doar „{ENGLISH}” și a plecat acasă.",
        "Scrieți-i lui @ionutzpop sau la redactzia@exemplutz.ro despre #vacantafaina.",
        "Lista este pe www.exemplutz.ro/pagini/listutza și în raportutz.pdf de ieri.",
        "Cancelarul Otto von Bismarck a deschis site-ul și a cumparat o masina.",
    )
    assert list(found) == ["podcast"]


def test_short_and_doubtful_text_is_indexed(glossary):
    glossary.write(a=["Plouă.", "Vecinul si-a cumparat o masina noua si pleaca la munte.", ENGLISH])
    glossary.run()
    assert {"plouă", "cumparat"} < set(glossary.counts) and "peace" not in glossary.counts


@pytest.mark.parametrize(
    "code, text, is_kept",
    [
        ("ro", "Este casatorit si are doi copii.", True),
        ("ro", "Cuprinde „We Found Love” și piesele „You Da One” sau „Talk That Talk”.", True),
        ("ro", "Nous pensons que cet accord apportera la paix à toute la région.", False),
        ("ru", "Спасибо за то, что обратили внимание на наше детище.", True),
        ("ru", "Ми віримо, що ця угода принесе мир і стабільність усьому регіону.", False),
    ],
)
def test_the_detector_is_not_believed_against_the_languages_own_signs(code, text, is_kept):
    assert bool(tally_page([(1, text)], LANGUAGES[code]).sentences) == is_kept


def test_a_word_in_no_whole_sentence_still_has_an_example(glossary):
    glossary.write(a=["vlog", "o casă mare și " * 100 + "un selfi " + "și o masă " * 100]).run()
    found = dict(glossary.rows("unknown.csv", "word", "example"))
    assert found["vlog"] == "vlog" and " selfi " in found["selfi"] and len(found["selfi"]) < 300


def test_spread_and_date(glossary, serve):
    other = serve({"/": "<p>O casă cu podcast-ul.</p>"}, host="example.org")
    glossary.write(a=["O vlog, o vlog și o podcast."], b=["La podcast și la podcastul mare."])
    glossary.run(SITES=[glossary.site.url, other.url])
    glossary.account.hours_later = 40 * 24
    glossary.write(c=["O podcast cu selfi."]).run(SITES=[glossary.site.url, other.url])
    assert glossary.rows("unknown.csv", "word", "count", "pages", "sites") == [
        ("podcast", "5", "4", "2"),
        ("vlog", "2", "1", "1"),
        ("selfi", "1", "1", "1"),
    ]
    days = [
        date.fromisoformat(day) - date.today()
        for (day,) in glossary.rows("unknown.csv", "first_seen")
    ]
    assert [round(each / timedelta(10)) for each in days] == [0, 0, 4]
    settings = load_settings(glossary.account.config)[0]
    total, rows = lookup.unknown_words(settings, 0, 10, since=str(date.today() + timedelta(30)))
    assert (total, [row.word for row in rows]) == (1, ["selfi"])
