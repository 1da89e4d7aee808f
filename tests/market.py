"""A site of adverts, and a loader for it."""

from support import Reply

CATALOG = "make,model,id\nFord,Focus,1\nFord,Fiesta,2\nВАЗ,2107,3\nВАЗ,Niva,4\n"
FIELDS = {"make": ".make", "model": ".model", "price": {"select": ".price", "type": "number"}}


def advert(make="Ford", model="Focus", price="1 250 000 ₽"):
    return f'<b class="make">{make}</b> <b class="model">{model}</b><p class="price">{price}</p>'


class Market:
    """`offers` maps a number to an item's page. The listing shows `listed`, two to a page."""

    def __init__(self, account, serve):
        self.account, self.site = account, serve({})
        self.site.otherwise = self.answer
        self.offers, self.listed = {}, []
        (account.folder / "cars.csv").write_text(CATALOG, "utf-8")

    def offer(self, *pages):
        for html in pages:
            self.listed.append(len(self.offers) + 1)
            self.offers[self.listed[-1]] = html
        return self

    def answer(self, asked):
        if asked.path.startswith("/offer/"):
            return self.offers[int(asked.path.removeprefix("/offer/"))]
        if not asked.path.startswith("/cars"):
            return Reply("", 404)
        at = int(asked.path.partition("=")[2] or 0)
        links = "".join(f'<a class="offer" href="/offer/{n}">Car</a>' for n in self.listed[at:][:2])
        return f'<h1>Cars</h1>{links}<a rel="next" href="/cars?from={at + 2}">Next</a>'

    def configure(self, settings=None, code="", **changes):
        loader = {"name": "cars", "start": f"{self.site.url}/cars", "next_page": "a[rel=next]"}
        loader |= {"item_links": "a.offer", "fields": FIELDS, "required": ["make"]}
        loader |= {"catalogs": ["cars.csv"], "category": "make"} | changes
        return self.account.configure(code=code, LOADERS=[loader], **settings or {})

    def run(self, settings=None, day=None, code="", **changes):
        if day is not None:
            self.account.hours_later = 24 * day
        self.site.requests.clear()
        return self.configure(settings, code, **changes).run()

    def file(self, name):
        return self.account.folder / "data/records" / name

    def decide(self, *rows):
        text = "\n".join(["loader,field,parent,found,match", *rows, ""])
        self.file("matches.csv").write_text(text, "utf-8")

    def rows(self, name, *columns):
        return [tuple(row[key] for key in columns) for row in self.account.table(self.file(name))]

    @property
    def records(self):
        rows = self.account.json_lines(self.file("cars.jsonl"))
        return {int(row["url"].rpartition("/")[2]): row for row in rows}

    @property
    def pending(self):
        return self.rows("pending.csv", "field", "parent", "found", "match")

    @property
    def daily(self):
        rows = self.rows("daily.csv", "category", "active", "new", "gone")
        return [(category, *map(int, counts)) for category, *counts in rows]

    @property
    def asked_offers(self):
        return [int(path[7:]) for path in self.site.paths if path.startswith("/offer/")]
