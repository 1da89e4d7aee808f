"""One request at a time, against a server that writes exactly these bytes."""

import gzip
import random
import ssl
import zlib
from contextlib import closing

import pytest
import trustme

from sitetext.base.clock import Clock
from sitetext.fetch.cookies import MOST_COOKIES, Cookies
from sitetext.fetch.fetcher import Fetcher
from sitetext.fetch.messages import JSON, FetchError, FetchFailure, Request
from sitetext.settings.declared import Fetching
from support import Reply, redirect

BODY = "".join(f"<p>Паром {number}</p>" for number in range(500)).encode()
GZIP, OK = gzip.compress(BODY), b"HTTP/1.1 200 OK\r\n"
CHUNKS = b"%x\r\n%b\r\n0\r\n\r\n" % (len(BODY), BODY)


def fetcher(url, cookies=None, **settings):
    fetching = Fetching(delay_seconds=0, retries=0, **settings)
    made = Fetcher(fetching, Clock(), cookies or Cookies("", lambda state: None))
    made.add_home(url + "/", fetching)
    return closing(made)


@pytest.fixture
def get(serve):
    site = serve({}, host="127.0.0.1")

    def send(reply, path="/", **request):
        site.otherwise = (
            (lambda to: to.wfile.write(reply) and None) if type(reply) is bytes else reply
        )
        with fetcher(site.url) as client:
            return client.send(Request(site.url + path, **request))

    send.site = site
    return send


def encoded(name, body):
    return OK + b"Content-Encoding: %b\r\n\r\n%b" % (name, body)


READABLE = {
    "a space before the colon": OK + b"A : 1\r\nTransfer-Encoding: chunked\r\n\r\n" + CHUNKS,
    "a line with no colon": OK + b"oops\r\nTransfer-Encoding: Chunked\r\n\r\n" + CHUNKS,
    "a folded line": OK + b"Transfer-Encoding:\r\n chunked\r\n\r\n" + CHUNKS,
    "bare line feeds": b"HTTP/1.0 200\nA: 1\n\n" + BODY,
    "early hints": b"HTTP/1.1 103 Hints\r\nLink: </a>\r\n\r\n" * 2 + OK + b"\r\n" + BODY,
    "an empty line first": b"\r\n" + OK + b"\r\n" + BODY,
    "many headers": OK + b"A: 1\r\n" * 500 + b"\r\n" + BODY,
    "two lengths": OK + b"Content-Length: %d\r\n" % len(BODY) * 2 + b"\r\n" + BODY + b"more",
    "gzip": encoded(b"gzip", GZIP),
    "gzip with a tail": encoded(b"x-gzip", GZIP + b"\n\n"),
    "gzip in two members": encoded(b"gzip", gzip.compress(BODY[:99]) + gzip.compress(BODY[99:])),
    "gzip twice": encoded(b"gzip, gzip", gzip.compress(GZIP)),
    "zlib": encoded(b"deflate", zlib.compress(BODY)),
    "bare deflate": encoded(b"deflate", zlib.compress(BODY)[2:-4]),
    "a charset as the encoding": encoded(b"UTF-8", BODY),
}


@pytest.mark.parametrize("kind", READABLE)
def test_what_a_browser_reads_is_read(get, kind):
    response = get(READABLE[kind])
    assert response.body == BODY
    assert bool(response.packed) == (kind == "gzip")
    assert not response.packed or zlib.decompress(response.packed) == BODY


NOT_THE_PAGE = {
    "202": (Reply(BODY, 202), 202),
    "204": (Reply("", 204), 204),
    "206": (Reply(BODY, 206), 206),
    "403": (Reply(BODY, 403), 403),
    "cut gzip": (encoded(b"gzip", GZIP[:-30]), 0),
    "empty gzip": (encoded(b"gzip", b""), 0),
    "brotli": (encoded(b"br", BODY), 0),
    "cut chunks": (OK + b"Transfer-Encoding: chunked\r\n\r\n" + CHUNKS[:-99], 0),
    "cut headers": (OK + b"Content-Type: text/html\r\n", 0),
    "endless headers": (OK + b"A: 1\r\n" * 50_000 + b"\r\n" + BODY, 0),
    "endless hints": (b"HTTP/1.1 103 Hints\r\n\r\n" * 50_000 + OK + b"\r\n" + BODY, 0),
}


@pytest.mark.parametrize("kind", NOT_THE_PAGE)
def test_what_is_not_the_page_is_a_failure_that_keeps_the_last_good_one(get, kind):
    reply, status = NOT_THE_PAGE[kind]
    with pytest.raises(FetchError) as caught:
        get(reply)
    assert (caught.value.status, caught.value.failure.removes_page) == (status, False)


def test_a_damaged_response_is_never_anything_but_a_fetch_error(get):
    chance, failures = random.Random(1), 0
    for _ in range(150):
        reply = bytearray(chance.choice(list(READABLE.values())))
        for _ in range(3):
            at = chance.randrange(90)
            reply[at : at + chance.randrange(3)] = chance.choice(
                [b"\r", b"\n", b":", b"\xb2", b"9"]
            )
        try:
            get(bytes(reply))
        except FetchError:
            failures += 1
    assert 0 < failures < 150


def test_a_request_may_take_any_success_and_name_its_type_and_limit(get):
    assert get(Reply("", 204), data=b"{}", content_type=JSON, any_success=True).status == 204
    assert get.site.requests[-1].headers["Content-Type"] == JSON
    with pytest.raises(FetchError, match=r"\(1 KB\)"):
        get(Reply(BODY), max_kb=1)


@pytest.mark.parametrize(
    ("lines", "path"),
    [("Location: /стих\r\n", "/%D1%81%D1%82%D0%B8%D1%85"), ("Location: /a\r\n" * 2, "/a")],
)
def test_a_location_is_taken_as_it_was_sent(get, lines, path):
    assert get(f"HTTP/1.1 301 Moved\r\n{lines}\r\n".encode()).location == get.site.url + path


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("text/html; charset=utf-8", "text/html; charset=cp1251"),
        ("text/html; charset=cp1251", "text/html"),
    ],
)
def test_of_two_content_types_the_last_charset_counts(get, first, second):
    head = f"Content-Type: {first}\r\nContent-Type: {second}\r\n\r\n"
    assert get(OK + head.encode()).content_type == "text/html; charset=cp1251"


def test_robots_and_refresh_headers_are_kept(get):
    headers = {"X-Robots-Tag": "sitetext: nofollow", "Refresh": "0; url=/\xf5"}
    response = get(Reply(BODY, 200, headers))
    assert (response.nofollow, response.noindex, response.refresh) == (True, False, "0; url=/%F5")


def test_a_bare_percent_sign_leaves_the_other_escapes_alone(get):
    get(Reply(BODY), "/?a=%D1%8F-50%")
    assert get.site.paths == ["/?a=%D1%8F-50%25"]


def test_redirects_and_errors_do_not_cost_the_connection(serve):
    ports = set()
    replies = iter([redirect("/a"), Reply(BODY, 404), Reply("", 304), Reply(BODY), Reply(BODY)])
    site = serve({"/": lambda to: ports.add(to.client_address) or next(replies)}, host="127.0.0.1")
    with fetcher(site.url) as client:
        for _ in range(5):
            try:
                client.send(Request(site.url + "/"))
            except FetchError as error:
                assert error.failure is FetchFailure.GONE
    assert (len(ports), len(site.paths)) == (1, 5)


def test_cookies_keep_to_their_paths_and_their_number_and_can_be_saved(serve):
    site, saved = serve({}, host="127.0.0.1"), []
    site.otherwise = lambda to: Reply("", 200, {"Set-Cookie": to.path.partition("?")[2]})
    with fetcher(site.url, Cookies("", saved.append)) as client:
        for query in ["id=1", "deep=2;Path=/a", *(f"c{n}=1" for n in range(200))]:
            client.send(Request(f"{site.url}/?{query}"))
    with fetcher(site.url, Cookies(saved[-1], saved.append)) as client:
        for path in ("/a/b", "/b"):
            client.send(Request(site.url + path))
    deep, other = (request.headers["Cookie"].split("; ") for request in site.requests[-2:])
    assert len(deep) == MOST_COOKIES and set(deep) - set(other) == {"deep=2"} and "id=1" in other


@pytest.mark.parametrize("form", ["pem", "der", "pem with a comment"])
def test_ca_file_adds_an_authority_for_its_own_site_only(serve, tmp_path, form):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    site, pem = serve({"/": "yes"}, host="127.0.0.1", tls=tls), authority.cert_pem.bytes().decode()
    content = ("\ufeffМинцифры\r\n" * (form != "pem") + pem).encode()
    (tmp_path / "ca").write_bytes(ssl.PEM_cert_to_DER_cert(pem) if form == "der" else content)
    with fetcher(site.url, ca_file=tmp_path / "ca") as client:
        assert client.send(Request(site.url + "/")).body == b"yes"
    with fetcher(site.url) as client, pytest.raises(FetchError, match="CA_FILE"):
        client.send(Request(site.url + "/"))


def test_a_ca_file_with_no_certificate_is_named(tmp_path, serve):
    (tmp_path / "ca").write_text("<html>Not found")
    url = serve({}, host="127.0.0.1").url.replace("http", "https")
    with (
        fetcher(url, ca_file=tmp_path / "ca") as client,
        pytest.raises(FetchError, match="no cert"),
    ):
        client.send(Request(url + "/"))


@pytest.mark.parametrize("value", ["text/html charset=utf-8", "charset=utf-8", "TEXT/HTML, x"])
def test_a_sloppy_content_type_is_still_a_page(get, value):
    assert get(Reply(BODY, 200, {"Content-Type": value})).body == BODY


def test_only_a_post_names_its_origin(get):
    get(Reply(BODY))
    get(Reply(BODY), data=b"a=1")
    assert [sent.headers["Origin"] for sent in get.site.requests] == [None, get.site.url]
