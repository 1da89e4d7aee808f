import threading

import requests

from support import PROJECT, page, wait_until


def show(account, method="GET"):
    account.variables["REQUEST_METHOD"] = method
    return account.run("-S", PROJECT / "crawler.cgi").stdout  # -S hides every installed library


def test_before_the_first_run_it_starts_no_crawl(account, serve):
    site = serve({"/": page("Home")})
    account.configure(site.url)
    assert "no run yet" in show(account) and "405" in show(account, "POST")
    assert not site.requests


def test_it_refreshes_only_while_a_run_goes_on(account, serve):
    release = threading.Event()
    site = serve({"/": lambda _: release.wait(60) and None})
    process = account.configure(site.url).start()
    wait_until(lambda: site.paths)
    assert 'http-equiv="refresh"' in show(account)
    process.kill()
    process.communicate()
    release.set()
    assert "refresh" not in show(account) and "was killed" in show(account)


def test_it_shows_nothing_when_the_short_log_is_off(account, serve):
    site = serve({"/": page("Home")})
    account.configure(site.url).run()
    account.configure(site.url, SHORT_LOG=False)
    assert show(account).partition("\n\n")[2] == ""


def test_alone_in_cgi_bin_under_a_real_server(account, serve, mount_cgi):
    site = serve({"/": page("Home")})
    account.configure(site.url, "<b>я</b>").run()
    script = (PROJECT / "crawler.cgi").read_text("utf-8")
    url = mount_cgi(script.replace('CONFIG = ""', f'CONFIG = "{account.config}"'))
    reply = requests.get(url, timeout=30)
    assert f"{site.url}/ parsed to depth 2: 0.2 KB" in reply.text
    assert "&lt;b&gt;я" in reply.text and "<b>" not in reply.text
