"""A small Romanian site and a word list for it."""

WORD_LIST = """\
și\nîn\npe\ncu\neste\no\nla\nmare\nmasa masă\nmasă\nfata fată\nfată\nfața față
copii copie copil\ncopil\nvine veni\ngândind gândi\ncând\nsunt fi\nplecat pleca\ncasă\ncasa casă
"""
LESSON = [
    f"{name} vine în casă și este cu o fată la o masă mare când fata este pe masa mare."
    for name in ("Ana", "Ion", "Dan", "Vlad", "Maria", "Radu")
]


class Glossary:
    def __init__(self, account, serve):
        self.account, self.site = account, serve({})
        (account.folder / "words.txt").write_text(WORD_LIST, "utf-8")

    def write(self, **pages):
        for name, paragraphs in pages.items():
            self.site.routes[f"/{name}"] = "".join(f"<p>{text}</p>" for text in paragraphs)
        names = [path for path in self.site.routes if path != "/"]
        self.site.routes["/"] = "".join(f'<a href="{name}"></a>' for name in names)
        return self

    def configure(self, words=None, **settings):
        words = {"language": "ro", "dictionary": "words.txt"} | (words or {})
        usual = {"MAIN_CONTENT_ONLY": False, "MIN_LINE_LENGTH": 0, "WORDS": words}
        return self.account.configure(self.site.url, **usual | settings)

    def run(self, words=None, **settings):
        return self.configure(words, **settings).run()

    def file(self, name):
        return self.account.folder / "data/words" / name

    def rows(self, name, *columns):
        return [tuple(row[key] for key in columns) for row in self.account.table(self.file(name))]

    def query(self, sql):
        return self.account.query(sql, self.file("words.sqlite"))

    @property
    def counts(self):
        return {word: int(count) for word, count in self.rows("frequency.csv", "word", "count")}

    def to_restore(self, name, data):
        self.file("restore").mkdir(parents=True, exist_ok=True)
        self.file(f"restore/{name}").write_bytes(data)
