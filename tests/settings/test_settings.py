import runpy

import pytest

from sitetext.settings.declared import Cleaning, Fetching
from sitetext.settings.load import NAMES, OPTIONS, load_settings
from sitetext.settings.source import ConfigError, find_config
from support import PROJECT, page

SITE = 'SITES = ["http://example.com/"]\n'


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "config.py").write_bytes(text.encode(encoding))
        return load_settings(tmp_path / "config.py")

    return load


def test_the_shipped_config_has_every_setting_at_its_default():
    shipped = runpy.run_path(PROJECT / "config.py")
    assert {name for name in shipped if name.isupper()} == set(NAMES)
    for name, declared in OPTIONS.items():
        assert declared.metadata["read"](shipped[name]) == declared.default, name


def test_each_shipped_setting_has_a_comment_in_both_languages():
    lines = (PROJECT / "config.py").read_text("utf-8").split("\n\n")
    for name in NAMES:
        [block] = [block for block in lines if f"\n{name} = " in block]
        first, *_, last = block.partition(f"\n{name} = ")[0].splitlines()
        assert first.isascii() and not last.isascii(), name


@pytest.mark.parametrize(
    "sites",
    [
        '[("http://example.com/", 2, True, 1024)]',
        '[["  HTTP://Example.COM  ", "2", 1, 1024.0]]',
        '("http://example.com/", 2, True, 1024)',
        '{"url": "http://example.com/#top"}',
        '[{"URL": "http://example.com:80/", "same_domain": "yes"}]',
        '"http://example.com"',
    ],
)
def test_a_site_may_be_typed_in_many_ways(load, sites):
    assert load(f"SITES = {sites}")[0].sites == load(SITE)[0].sites


def test_a_site_takes_the_common_settings_unless_it_has_its_own(load):
    settings, problems = load(
        'SITES = [{"url": "http://a.example/", "retries": 5, "stop_words": "да"}]\n'
        "RETRIES = 1\nDELAY_SECONDS = 3\nDROP_REPEATS = 0\n"
    )
    assert not problems
    assert settings.sites[0].fetching == Fetching(retries=5, delay_seconds=3)
    assert settings.sites[0].cleaning == Cleaning(stop_words=("да",), drop_repeats=False)


def test_every_bad_setting_is_reported_at_once_and_the_rest_stands(load):
    settings, problems = load(
        'SITES = [("http://a.example/", -1, "maybe", 5), {"url": "http://b.example/", "deep": 1},'
        ' "c.example", "http://d.example/"]\nRETRIES = "many"\nDELAY_SECOND = 2\nshort_log = 0\n'
    )
    assert [site.url for site in settings.sites] == ["http://d.example/"]
    assert settings.fetching.retries == 2
    text = "\n".join(problems)
    for words in (
        "depth = -1",
        "same_domain = 'maybe': it must be True or False",
        "deep is not a setting",
        "starts with http://",
        "RETRIES = 'many': it must be a whole number from 0 to 10",
        "did you mean DELAY_SECONDS?",
        "did you mean SHORT_LOG?",
    ):
        assert words in text


def test_the_users_own_names_are_not_taken_for_settings(load):
    assert load('HOME = "http://example.com/"\nSITES = [HOME]\nnote = 1\n')[1] == []


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("OUTPUT_FILE = 5", "OUTPUT_FILE"),
        ('OUTPUT_FILE = "config.py"', "another use"),
        ('OUTPUT_FILE = "data.bak"', "another use"),
        ('JSONL_FILE = "data/data.txt"', "another use"),
        ('PROXY = "host:3128"', "PROXY"),
        ('PROXI = "http://host:3128"', "did you mean PROXY?"),
        ('OFFLINE = "perhaps"', "OFFLINE"),
        ("SITES = []", "SITES has no site"),
        ("DELAY_SECONDS = 1 2", "line 2"),
        ("SHORT_LOG = true", "line 2: NameError"),
        ("PANEL_PASSWORD = hunter2", "line 2: NameError: an unknown word."),
    ],
)
def test_an_unsafe_config_stops_the_run(load, line, words):
    with pytest.raises(ConfigError) as caught:
        load(SITE + line)
    assert words in "\n".join(caught.value.args)


@pytest.mark.parametrize(
    "line",
    [
        'SITES += [("http://me:hunter2@bad host/", 1)]',
        'SITES += [("http://me:hunter2@example.org/", "deep")]',
        'SITES += [{"url": "http://example.org/", "cookies": "id=hunter2"}]',
        'SITES += [{"url": "http://example.org/", "proxy": "me:hunter2@host"}]',
        'EMAIL = {"to": "me@example.com", "user": "me", "password": ["hunter2"]}',
        'PANEL_PASSWORD = ["hunter2"]',
    ],
)
def test_a_report_never_shows_a_secret(load, line):
    [problem] = load(SITE + line)[1]
    assert "hunter2" not in problem


def test_a_config_from_a_windows_editor(load):
    text = (SITE + 'STOP_WORDS = ["реклама"]\n').replace("\n", "\r\n")
    for saved in (load(text, "utf-8-sig"), load("# coding: cp1251\n" + text, "cp1251")):
        assert saved[0].cleaning.stop_words == ("реклама",)
    for encoding in ("cp1251", "utf-16"):
        with pytest.raises(ConfigError, match="not in UTF-8"):
            load(text, encoding)


def test_where_the_config_is_looked_for(tmp_path, monkeypatch):
    monkeypatch.delenv("SITETEXT_CONFIG", raising=False)
    monkeypatch.chdir(tmp_path)
    script = tmp_path / "bin/news.py"
    assert find_config(None) == tmp_path / "config.py"
    assert find_config(script) == tmp_path / "bin/config.py"
    script.parent.mkdir()
    script.with_name("news_config.py").touch()
    assert find_config(script) == tmp_path / "bin/news_config.py"
    monkeypatch.setenv("SITETEXT_CONFIG", "other.py")
    assert find_config(script) == tmp_path / "other.py"


def test_a_missing_config_names_the_path_and_the_sample(account):
    run = account.run()
    assert run.code == 2
    assert str(account.config) in run.stderr and str(PROJECT / "config.example.py") in run.stderr


def test_an_argument_crawls_nothing(account, serve):
    site = serve({"/": page("Home")})
    run = account.configure(site.url).run(PROJECT / "crawler.py", "--help")
    assert (run.code, site.requests) == (2, [])
    assert "no arguments" in run.stderr and "SITETEXT_CONFIG" in run.stderr


def test_a_bad_option_is_mailed_and_the_run_goes_on(account, serve):
    run = account.configure(serve({"/": page("Home")}).url, MIN_LINE_LENGTH=-1).run()
    assert (run.code, account.marks) == (1, ["Home"])
    assert "MIN_LINE_LENGTH = -1" in run.stderr
