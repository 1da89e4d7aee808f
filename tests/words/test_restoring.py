import random

import pytest

from glossary import LESSON

PLAIN = str.maketrans("ăâîșțĂÂÎȘȚ", "aaistAAIST")


def restored(glossary, name="text.txt"):
    return glossary.file(f"restored/{name}").read_bytes()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_context_chooses_and_nothing_else_changes(glossary, encoding):
    right = "CÂND fata este pe masa mare\r\n\tși este cu o fată la o masă  mare: www.si.ro\r"
    glossary.to_restore("text.txt", right.translate(PLAIN).encode(encoding))
    assert glossary.write(a=LESSON[:3], b=LESSON[3:]).run().code == 0
    assert restored(glossary) == right.encode(encoding)


@pytest.mark.parametrize("gap", ["\r\n", " "])
def test_a_long_text_is_not_cut_inside_a_word(glossary, gap):
    right = f"când {'7' * 995}{gap}" * 199 + f"când{gap}" * 500
    glossary.to_restore("text.txt", right.translate(PLAIN).encode("utf-16"))
    glossary.write(a=LESSON).run()
    assert restored(glossary) == right.encode("utf-16")


def test_only_marks_are_ever_added(glossary):
    chance = random.Random(1)
    parts = [*LESSON[0].translate(PLAIN).split(), *" \r\n\t-.'5İß\xad\u0301", "SI", "Тот", "tasat"]
    text = "".join(chance.choices([*parts, *" " * 20], k=3000))
    glossary.to_restore("text.txt", text.encode())
    glossary.write(a=LESSON).run()
    result = restored(glossary).decode()
    assert result != text and result.translate(PLAIN) == text


def test_pages_without_diacritics_teach_nothing(glossary):
    careless = [f"Noi suntem {n} in oras si in tara, si in orice oras." for n in range(30)]
    glossary.to_restore("text.txt", b"si in oras")
    glossary.write(a=[*LESSON, "Și în oraș."], b=careless).run()
    assert restored(glossary).decode() == "și în oraș"


def test_russian(glossary):
    glossary.to_restore("text.txt", "Еще идет паром, Елка".encode("cp1251"))
    glossary.write(a=["Паром ещё идёт, и ёлка тоже."]).run({"language": "ru", "dictionary": None})
    assert restored(glossary).decode("cp1251") == "Ещё идёт паром, Ёлка"


def test_it_learns_only_when_needed_and_keeps_a_corrected_result(glossary):
    def lessons():
        return glossary.account.log.count("learned diacritics")

    glossary.write(a=LESSON).run()
    assert lessons() == 0
    for name in ("text.txt", "more.txt"):
        glossary.to_restore(name, b"si")
        glossary.run()
    assert lessons() == 1
    glossary.file("restored/text.txt").write_text("mine")
    glossary.write(b=["Și în oraș."]).run()
    assert (lessons(), restored(glossary)) == (2, b"mine")


def test_a_file_that_is_not_text_is_reported_and_the_rest_go_on(glossary):
    glossary.to_restore("a.docx", b"PK\3\4\0\0")
    glossary.to_restore("text.txt", b"si")
    run = glossary.write(a=LESSON).run()
    assert run.code == 1 and "a.docx is not restored: it is not plain text" in run.stderr
    assert restored(glossary).decode() == "și"


def test_grammar_carries_over_to_words_that_were_never_seen(glossary, hunspell):
    lesson = "Vecinul va {0}a o {1}ă, iar {1}a lui este acolo și el {0}ă în fiecare zi."
    verbs = ["cânt", "ascult", "ajut", "caut", "schimb", "spăl", "urc", "plec"]
    nouns = ["mas", "hain", "lamp", "sticl", "pern", "bluz", "plas", "stof"]
    right = "Vecinul va aduna o scrumieră, iar scrumiera lui este acolo și el adună, ținînd seama."
    glossary.to_restore("text.txt", right.translate(PLAIN).encode())
    pairs = enumerate(zip(verbs, nouns, strict=True))
    glossary.write(**{f"p{n}": [lesson.format(*pair)] for n, pair in pairs})
    glossary.run({"dictionary": str(hunspell("ro"))})
    assert restored(glossary).decode().split()[:-1] == right.split()[:-1]
