import pytest

from sitetext.base.secrets import find_secrets, mask

SECRET = "hunter2hunter2"


@pytest.mark.parametrize(
    "name",
    [
        *("token", "access_token", "token_id", "токен", "X-Amz-Signature", "access_code", "appid"),
        *("api_key", "apiKey", "KEY", "consumerkey", "ключ"),
        *("user[pass]", "passphrase", "psw", "password_hash"),
    ],
)
def test_a_parameter_named_like_a_secret_is_hidden(name):
    line = f"http://a.ru/?page=2&{name}={SECRET}: HTTP 500 (see 'a.ru/?{name}={SECRET}&b=1')."
    assert mask(line) == line.replace(SECRET, "***")


@pytest.mark.parametrize("name", ["keyword", "monkey", "author_id", "passage", "code", "side"])
def test_other_parameters_are_shown(name):
    line = f"http://a.ru/?{name}={SECRET} from me@a.ru"
    assert mask(line) == line


def test_a_password_in_an_address_is_hidden():
    assert mask("htp://me:p@ss@a.ru/ failed") == "htp://***@a.ru/ failed"


@pytest.mark.parametrize(
    "config",
    [
        {"SITES": [{"url": "a.ru", "cookies": {"id": SECRET}, "dept": 2}]},
        {"SITES": [{"url": "a.ru", "cokies": {"id": SECRET}}]},
        {"SITES": [{"url": "a.ru", "header": {"X-Client": SECRET}}]},
        {"SITES": [{"url": "a.ru", "headers": {"Authorization": f"Bearer {SECRET}"}}]},
        {"SITES": [{"url": "a.ru", "headers": {"Cookie": f"lang=ru; id={SECRET}"}}]},
        {"SITES": [(f"a.ru/?token={SECRET}", 2)]},
        {"PROXY": f"http://me:{SECRET}@a.ru"},
        {"EMAIL": {"password": SECRET}},
        {"LOADERS": [{"login": {"url": "http://a.ru/login", "data": {"p": SECRET}}}]},
        {"MY_API_KEY": SECRET},
    ],
)
def test_a_configs_secrets_are_found(config):
    line = f"http://a.ru/login said: {SECRET} is wrong"
    assert mask(line, find_secrets(config)) == line.replace(SECRET, "***")


def test_what_is_no_secret_is_not_found():
    headers = {"Referer": "http://example.com/", "Accept-Language": "ro-RO,ro;q=0.9"}
    config = {"SITES": [{"headers": headers, "cookies": {"lang": "ru"}}], "KEEP_PAGES_DAYS": 30}
    config["LOOP"] = config
    assert find_secrets(config) == ()


def test_each_spelling_is_hidden():
    secrets = find_secrets({"PANEL_PASSWORD": "Я <и/ты>"})
    for echo in (
        "я <и/ты>",
        "Я &lt;и/ты&gt;",
        "%D0%AF+%3C%D0%B8%2F%D1%82%D1%8B%3E",
        "Я%20%3Cи/ты%3E",
    ):
        assert mask(echo, secrets) == "***"


@pytest.mark.parametrize("piece", ["?key=", "?key=.", "://a:", "&a", "=", "aA", "://a:@"])
def test_a_long_line_does_not_hang(piece):
    assert mask(piece * 100_000 + f"@= ?token={SECRET}").endswith("=***")
