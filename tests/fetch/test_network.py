import base64
import gzip
import ssl
import time
from itertools import pairwise

import pytest
import trustme

from support import Reply, page, redirect

HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"


def raw(first, repeated=b"", pause=0.0):
    def route(handler):
        handler.wfile.write(first)
        while repeated:
            handler.wfile.write(repeated)
            time.sleep(pause)

    return route


BAD_REPLIES = {
    "dripping headers": (raw(HEAD + b"X: ", b"x", 0.05), "timed out"),
    "dripping body": (raw(HEAD + b"\r\n" + page("Bad").encode(), b" ", 0.05), "timed out"),
    "endless": (raw(HEAD + b"\r\n", b"<p>word" * 9999), "MAX_PAGE_KB"),
    "cut": (raw(HEAD + b"Content-Length: 9999\r\n\r\n" + page("Bad").encode()), "cut short"),
    "not HTTP": (raw(b"hello\r\n\r\n"), "not a valid HTTP"),
    "inflating": (Reply(gzip.compress(b" " * 10**7), 200, {"Content-Encoding": "gzip"}), "MAX_"),
    "false gzip": (Reply(page("Bad"), 200, {"Content-Encoding": "gzip"}), "damaged"),
    "loop": (redirect("/bad"), "too many redirects"),
    "bad target": (redirect("http://[oops/"), "not a web address"),
    "video": (raw(b"HTTP/1.1 200 OK\r\nContent-Type: video/mp4\r\n\r\n", b"x", 1), "not a page"),
}


@pytest.mark.parametrize("kind", BAD_REPLIES)
def test_a_bad_reply_costs_that_page_only(account, serve, kind):
    reply, reason = BAD_REPLIES[kind]
    site = serve({"/": page("Home", ["/bad", "/good"]), "/bad": reply, "/good": page("Good")})
    run = account.configure(site.url, TIMEOUT_SECONDS=1, MAX_PAGE_KB=200).run()
    assert (run.code, run.stderr, account.marks) == (0, "", ["Home", "Good"])
    assert reason in next(line for line in account.log.splitlines() if "/bad:" in line)


def gaps(site):
    return [later.at - earlier.at for earlier, later in pairwise(site.requests)]


def test_a_retry_waits_as_long_as_it_is_asked_to(account, serve):
    replies = iter([Reply("", 429, {"Retry-After": "1.5"}), page("Home")])
    site = serve({"/": lambda _: next(replies)})
    assert account.configure(site.url, RETRIES=1).run().code == 0
    assert gaps(site)[-1] >= 1.5


def test_a_long_wait_leaves_the_site_for_the_next_run(account, serve):
    busy = Reply("", 503, {"Retry-After": "600"})
    site = serve({"/": page("Home", ["/a", "/b"]), "/a": busy, "/b": page("B")})
    run = account.configure(site.url, RETRIES=2).run()
    assert (run.code, site.paths) == (1, ["/", "/a"]) and "600 s" in run.stderr
    site.routes["/a"] = page("A")
    assert (account.run().code, site.paths) == (1, ["/", "/a"])
    account.hours_later = 0.2
    assert account.run().code == 0
    assert account.marks == ["Home", "A", "B"]


def test_a_site_is_given_up_after_ten_failures_in_a_row(account, serve):
    links = [f"/{number}" for number in range(30)]
    site = serve({"/": page("Home", links)} | dict.fromkeys(links, Reply("", 500)))
    run = account.configure(site.url).run()
    assert (run.code, len(site.paths)) == (1, 11) and "given up" in run.stderr


def test_robots_rules_and_crawl_delay(account, serve):
    robots = "User-agent: *\nDisallow: /closed\nCrawl-delay: 0.3"
    routes = {"/": page("Home", ["/closed", "/via"]), "/via": redirect("/closed2")}
    site = serve({"/robots.txt": robots, **routes})
    account.configure(site.url).run()
    assert site.paths == ["/", "/via"] and min(gaps(site)) >= 0.3


@pytest.mark.parametrize(("status", "paths"), [(403, ["/"]), (500, [])])
def test_robots_that_cannot_be_read(account, serve, status, paths):
    site = serve({"/robots.txt": Reply("", status), "/": page("Home")})
    account.configure(site.url).run()
    assert site.paths == paths


def test_parallel_sites_of_one_domain_share_its_delay(account, serve):
    site = serve({"/a/": page("A"), "/b/": page("B")})
    sites = (f"{site.url}/a/", site.url.replace("//", "//other.") + "/b/")
    account.configure(*sites, PARALLEL_SITES=2, DELAY_SECONDS=0.2).run()
    assert len(site.requests) == 4 and min(gaps(site)) >= 0.2


def test_a_page_cannot_lead_to_a_private_address(account, serve):
    inner = serve({"/": page("Inner")}, host="127.0.0.2", address="127.0.0.2")
    site = serve({"/": page("Home", [inner.url, "/via"]), "/via": redirect(inner.url + "/?2")})
    account.configure((site.url, 2, False)).run()
    assert not inner.requests and "private address" in account.log
    account.configure((site.url, 2, False), ALLOW_PRIVATE_ADDRESSES=True).run()
    assert account.marks == ["Home", "Inner"]


def test_secrets_go_to_their_own_site_and_into_no_file(account, serve):
    other = serve({"/": page("Other"), "/2": page("Two")}, host="example.org")
    site = serve({"/": page("Home", [other.url, "/via"]), "/via": redirect(other.url + "/2")})
    entry = {"url": site.url.replace("//", "//me:hunter1@"), "same_domain": False}
    entry |= {"headers": {"X-Key": "hunter2"}, "cookies": {"id": "hunter3"}}
    run = account.configure(entry, JSONL_FILE="data/pages.jsonl").run()
    sent = site.requests[-1].headers
    assert sent["Authorization"] == "Basic " + base64.b64encode(b"me:hunter1").decode()
    assert (sent["X-Key"], sent["Cookie"]) == ("hunter2", "id=hunter3")
    assert account.marks == ["Home", "Other", "Two"]
    for request in other.requests:
        assert not {"Authorization", "X-Key", "Cookie"} & set(request.headers)
    written = [path.read_bytes() for path in account.folder.glob("*/*")]
    assert b"hunter" not in b"".join(written) + run.stdout.encode()


def test_a_cookie_check_that_sends_us_back_is_passed(account, serve):
    def home(asked):
        is_known = asked.headers["Cookie"] == "seen=1"
        return page("Home") if is_known else redirect("/", **{"Set-Cookie": "seen=1"})

    account.configure(serve({"/": home}).url).run()
    assert account.marks == ["Home"]


def test_the_proxy_is_used_and_the_environments_is_not(account, serve):
    proxy = serve({"http://example.org/": page("Proxied")}, host="127.0.0.1")
    unwanted = serve({}, host="127.0.0.1")
    account.variables["http_proxy"] = unwanted.url
    account.configure({"url": "http://example.org/", "proxy": proxy.url}, serve({}).url).run()
    assert account.marks == ["Proxied"] and not unwanted.requests


def test_an_unknown_host_fails_its_site_alone(account, serve):
    run = account.configure("http://nowhere.invalid/", serve({"/": page("Home")}).url).run()
    assert (run.code, account.marks) == (1, ["Home"])
    assert "the host nowhere.invalid is not found" in run.stderr


@pytest.fixture
def secure(account, serve):
    """Starts an HTTPS site, whose authority the script under test trusts."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(account.folder / "authority.pem")

    def start(routes, name="example.com"):
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert(name).configure_cert(tls)
        return serve(routes, tls=tls)

    account.variables["SSL_CERT_FILE"] = str(account.folder / "authority.pem")
    return start


def test_https_with_a_dripping_page(account, secure):
    drip = BAD_REPLIES["dripping body"][0]
    site = secure({"/": page("Home", ["/bad", "/good"]), "/bad": drip, "/good": page("Good")})
    account.configure(site.url, TIMEOUT_SECONDS=1.5).run()
    assert account.marks == ["Home", "Good"]


def test_a_certificate_for_another_name_is_refused(account, secure):
    site = secure({"/": page("Home")}, name="example.org")
    run = account.configure(site.url).run()
    assert (run.code, site.requests) == (2, []) and "bad TLS certificate" in run.stderr
