import ssl

import pytest
import trustme
from aiosmtpd.smtp import AuthResult

from support import Reply, page

TASKS = """
import os
def count(fetch, log, state):
    state["runs"] = state.get("runs", 0) + 1
    state.setdefault("seen", []).append(fetch(URL, data={"q": "я"}).text)
    log(f"run {state['runs']}, seen {state['seen']}")
    if "DIE" in os.environ:
        os.kill(os.getpid(), 9)

def fail(fetch, log, state):
    if "WELL" not in os.environ:
        raise KeyError("price")

FUNCTIONS = {"count": count, "fail": fail}
TASKS = [{"name": name, "run": FUNCTIONS[name], "every_hours": HOURS} for name in NAMES]
"""


def with_tasks(account, *names, url="", hours=0, sites=(), **settings):
    code = f"URL, HOURS, NAMES = {url!r}, {hours}, {names}\n{TASKS}"
    return account.configure(*sites, code=code, **settings)


def jobs(account):
    return account.query("SELECT name, outcome, failures FROM jobs", "data/data.jobs.sqlite")


def test_a_task_gets_fetch_log_and_state(account, serve):
    site = serve({"/": lambda asked: asked.body})
    with_tasks(account, "count", url=site.url)
    assert [account.run().code for _ in range(2)] == [0, 0]
    assert "task count: run 2, seen ['q=%D1%8F', 'q=%D1%8F']" in account.log


def test_state_and_pages_survive_a_crash(account, serve):
    site = serve({"/": "yes"})
    with_tasks(account, "count", url=site.url).variables = {"DIE": "1"}
    assert account.run().code == -9
    account.variables = {}
    assert account.run().code == 0
    assert "task count: run 2" in account.log and site.paths == ["/"]


def test_a_tasks_fetch_obeys_robots(account, serve):
    site = serve({"/robots.txt": "User-agent: *\nDisallow: /", "/": "yes"})
    run = with_tasks(account, "count", url=site.url).run()
    assert (run.code, site.paths) == (1, []) and "robots.txt forbids it" in run.stderr


def test_a_task_runs_only_when_it_is_due(account, serve):
    site = serve({"/": "yes"})
    with_tasks(account, "count", url=site.url, hours=6)
    for account.hours_later, requests in ((0, 1), (5, 1), (7, 2)):
        assert (account.run().code, len(site.paths)) == (0, requests)


def test_one_jobs_failure_is_kept_from_the_rest(account, serve):
    site = serve({"/": page("Home")})
    run = with_tasks(account, "fail", "count", url=site.url, sites=[site.url]).run()
    assert (run.code, account.marks) == (1, ["Home"])
    assert "config.py, line" in run.stderr and "KeyError: 'price'" in run.stderr
    assert "Traceback" in account.log
    assert jobs(account) == [("text", "ok", 0), ("task fail", "failed", 1), ("task count", "ok", 0)]


def test_after_five_failures_a_job_rests_for_a_day_or_until_it_is_changed(account, serve):
    site = serve({"/": Reply("", 500)})
    account.configure(site.url)
    runs = [account.run() for _ in range(6)]
    assert len(site.paths) == 5
    assert "once a day" in runs[-1].stdout and not runs[-1].stderr
    account.hours_later = 24
    for _ in range(2):
        account.run()
    assert len(site.paths) == 6
    site.routes["/"] = page("Home")
    assert account.configure((site.url, 3)).run().code == 0
    assert jobs(account) == [("text", "ok", 0)]


def test_one_dead_site_is_not_a_failure_of_the_job(account, serve):
    account.configure(serve({}).url, serve({"/": page("Home")}).url).run()
    assert jobs(account) == [("text", "partly", 0)]


def test_the_first_failure_and_the_recovery_are_mailed(account, smtp):
    mailbox = smtp()
    with_tasks(account, "fail", EMAIL=mailbox.setting)
    for account.variables in ({}, {}, {"WELL": "1"}, {"WELL": "1"}):
        account.run()
    subjects = [message["Subject"] for message in mailbox.messages]
    assert subjects == ["sitetext: task fail failed", "sitetext: task fail works again"]
    assert "KeyError: 'price'" in mailbox.messages[0].get_content()


def test_a_mail_that_could_not_be_sent_is_sent_by_the_next_run(account, serve, smtp):
    mailbox, closed = smtp(), serve({})
    closed.stop()
    setting = mailbox.setting | {"port": closed.server_port}
    assert "EMAIL: cannot send" in with_tasks(account, "fail", EMAIL=setting).run().stderr
    with_tasks(account, "fail", EMAIL=mailbox.setting).run()
    assert len(mailbox.messages) == 1


@pytest.mark.filterwarnings("ignore:Session.login_data")
@pytest.mark.parametrize("tls", ["trusted", "untrusted", "none"])
def test_a_password_travels_only_over_verified_tls(account, smtp, tls):
    authority, context, logins = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), []
    authority.issue_cert("127.0.0.1").configure_cert(context)
    if tls == "trusted":
        authority.cert_pem.write_to_path(account.folder / "authority.pem")
        account.variables["SSL_CERT_FILE"] = str(account.folder / "authority.pem")

    def check(server, session, envelope, mechanism, login):
        logins.append(login.password)
        return AuthResult(success=True)

    offered = None if tls == "none" else context
    mailbox = smtp(tls_context=offered, authenticator=check, auth_require_tls=False)
    setting = mailbox.setting | {"user": "me", "password": "hunter2"}
    run = with_tasks(account, "fail", EMAIL=setting).run()
    assert (logins, len(mailbox.messages)) == (([b"hunter2"], 1) if tls == "trusted" else ([], 0))
    assert "hunter2" not in run.stderr + account.log
