"""Whose the data is, what stays queued, and what never reaches a reader."""

import resource
import signal

import pytest

from support import Account, Reply, heed_signals, page, wait_until

JOBS, SECRET = "data/data.jobs.sqlite", "hunter2hunter2"


@pytest.fixture
def site(serve):
    return serve({"/": page("Home", ["/a", "/b"]), "/a": page("A"), "/b": page("B")})


def task(*lines):
    body = "".join(f"    {line}\n" for line in lines)
    return f"def work(fetch, log, state):\n{body}TASKS = [dict(name='t', run=work)]\n"


@pytest.mark.parametrize(
    ("setting", "own"), [("OUTPUT_FILE", {}), ("JSONL_FILE", {"OUTPUT_FILE": "data/news.txt"})]
)
def test_another_configs_file_is_left_alone_until_that_config_is_gone(
    account, serve, site, setting, own
):
    account.configure(site.url, JSONL_FILE="all.jsonl").run()
    second = Account(account.folder)
    second.config = account.folder / "news.py"
    run = second.configure(serve({"/": page("News")}).url, JSONL_FILE="all.jsonl", **own).run()
    assert run.code == 2 and setting in run.stderr and "config.py" in run.stderr
    assert len(account.json_lines("all.jsonl")) == len(account.marks) == 3
    account.config.unlink()
    assert (second.run().code, len(account.json_lines("all.jsonl"))) == (0, 1)


def test_a_stalled_lock_holder_is_reported_after_an_hour(account, serve):
    site = serve({"/": lambda _: holder.send_signal(signal.SIGSTOP)})
    with account.configure(site.url).start() as holder:
        try:
            wait_until(lambda: site.paths)
            soon, late = (account.run() for account.hours_later in (0.5, 1.5))
        finally:
            holder.kill()
    assert (soon.code, soon.stderr, late.code) == (3, "", 2) and str(holder.pid) in late.stderr


def test_a_full_disk_never_puts_a_job_off(account, site):
    def small_disk():
        heed_signals()
        resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))

    account.configure(code=task("open(__file__ + '.out', 'wb', 0).truncate(10**6)"))
    assert {account.run(preexec_fn=small_disk).code for _ in range(6)} == {1}
    assert account.run().code == 0


def test_a_bad_setting_under_a_schedule_is_told_once_a_day(account, site):
    account.configure(site.url, EVERY_HOURS=72, RETRIES="many")
    runs = [account.run() for account.hours_later in (0, 0.25, 24)]
    assert [(run.code, bool(run.stderr)) for run in runs] == [(1, True), (1, False), (1, True)]


def enqueue(account, action, target):
    account.query(f"INSERT INTO queue (action, target) VALUES ('{action}', '{target}')", JOBS)


def test_fetch_again_stays_queued_until_the_server_answers(account, site):
    account.configure(site.url, EVERY_HOURS=24).run()
    for path in ("/a", "/unknown"):
        enqueue(account, "fetch", site.url + path)
    site.routes["/a"] = Reply("", 503)
    account.run()
    assert account.query("SELECT reason FROM queue", JOBS) == [("HTTP 503 Service Unavailable",)]
    site.routes["/a"] = page("New")
    account.run()
    assert account.query("SELECT reason FROM queue", JOBS) == []
    assert (site.paths[3:], account.marks) == (["/a", "/a"], ["Home", "New", "B"])


def test_run_at_next_start_is_not_used_up_by_a_paused_run(account, site):
    assert account.configure(site.url, EVERY_HOURS=24, MAX_RUN_MINUTES=0.0001).run().code == 3
    site.routes["/"] = page("New", ["/a", "/b"])
    enqueue(account, "run", "text")
    account.configure(site.url, EVERY_HOURS=24)
    assert [account.run().code for _ in range(3)] == [0, 0, 0]
    assert (account.marks[0], len(site.paths)) == ("New", 6)
    assert account.query("SELECT action FROM queue", JOBS) == []


def test_a_paused_task_stays_signed_in_and_each_repeat_is_a_new_request(account, serve):
    site = serve({"/me": lambda asked: "member" if asked.headers["Cookie"] else "guest"})
    site.routes["/in"] = Reply("", 303, {"Set-Cookie": "id=1", "Location": "/me"})
    calls = [f"fetch('{site.url}/{rest}).text" for rest in ("me'", "in', data='a'", "me'")]
    account.configure(code=task(f"log(' '.join([{', '.join(calls)}]))"), MAX_RUN_MINUTES=0.0001)
    assert any(account.run().code == 0 for _ in range(6))
    assert "guest member member" in account.log and site.paths == ["/me", "/in", "/me", "/me"]


def test_a_secret_reaches_no_log_status_or_mail(account, serve, smtp):
    mailbox, url = smtp(), f"{serve({}).url}/?token={SECRET}"
    code = task(f"raise ValueError('the ferry {SECRET} \\x1b[2J')")
    run = account.configure(url, "htp" + url[4:], EMAIL=mailbox.setting, code=code).run()
    mails = "".join(message.get_content() for message in mailbox.messages)
    status = account.output.with_suffix(".status").read_text()
    for said in (run.stdout, run.stderr, account.log, status, mails):
        assert "token=***" in said and "the ferry ***" in said
        assert SECRET not in said and "\x1b" not in said


def test_a_refused_recipient_is_reported_and_the_others_get_one_mail(account, smtp, monkeypatch):
    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return "550 no such user" if "nobody" in address else "250 OK"

    monkeypatch.setattr(type(smtp()), "handle_RCPT", handle_RCPT, raising=False)
    mailbox = smtp()
    setting = mailbox.setting | {"to": ["me@example.com", "nobody@example.com"]}
    account.configure(EMAIL=setting, code=task("raise ValueError"))
    assert "nobody@example.com (550 no such user)" in account.run().stderr
    account.run()
    assert len(mailbox.messages) == 1
