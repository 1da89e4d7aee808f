"""Small sites of stories, and what data.txt should hold for them."""

import random

WORDS = [
    "ferry",
    "river",
    "bank",
    "rope",
    "fog",
    "lamp",
    "oar",
    "bell",
    "reed",
    "pier",
    "gull",
    "raft",
    "tide",
    "mast",
    "net",
    "ice",
]


def lines(mark, count=3):
    """Paragraphs of two sentences, which no other mark shares."""
    chance = random.Random(str(mark))

    def sentence():
        return " ".join(chance.choices(WORDS, k=12)).capitalize()

    return [f"{sentence()} by Mark{mark} today. {sentence()} again." for _ in range(count)]


def only(*marks):
    return [line for mark in marks for line in lines(mark)]


def tagged(texts, tag="p"):
    return "".join(f"<{tag}>{text}</{tag}>" for text in texts)


def frame(main, links=(), head="", title="Diary"):
    """`links` are addresses, or a dict of addresses and labels."""
    labels = links if isinstance(links, dict) else dict.fromkeys(links, "Go")
    menu = "".join(f'<li><a href="{link}">{label}</a></li>' for link, label in labels.items())
    return f"<title>{title}</title>{head}<nav><ul>{menu}</ul></nav><main>{main}</main>"


def story(mark, links=(), end="", head=""):
    body = f"<article><h1>Tale {mark}</h1>{tagged(lines(mark))}{end}</article>"
    return frame(body, links, head, f"Tale {mark}")


def flat(count, address="/{}", **parts):
    """A start page that links to `count` stories."""
    routes = {address.format(number): story(number, **parts) for number in range(count)}
    return {"/": story("Home", list(routes))} | routes


def warc_record(url, body, status="200 OK", charset="utf-8"):
    block = f"HTTP/1.1 {status}\r\nContent-Type: text/html; charset={charset}\r\n\r\n{body}"
    data = block.encode(charset)
    head = f"WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: {url}\r\n"
    return f"{head}Content-Length: {len(data)}\r\n\r\n".encode() + data + b"\r\n\r\n"


def crawl(account, site, day=0, settings=None, path="/", **keys):
    account.hours_later = 24 * day
    site.requests.clear()
    return account.configure({"url": site.url + path, "depth": 9} | keys, **settings or {}).run()


def written(account):
    return account.text.split("\r\n")[:-2]
