"""Keeps the manual in step with the product."""

import ast
import re
from contextlib import closing
from dataclasses import MISSING

import pytest

from sitetext.loaders.settings.declared import Loader
from sitetext.settings.checking import declarations
from sitetext.settings.declared import Cleaning, Fetching, Site
from sitetext.settings.load import NAMES, OPTIONS, load_settings
from sitetext.store.db import Store
from support import PROJECT, page

PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]


def doc(name):
    return (PROJECT / name).read_text("utf-8")


def examples(name, language):
    return re.findall(rf"```{language}\n(.*?)```", doc(name), re.DOTALL)


def test_every_setting_is_listed_with_its_default():
    listed = dict(re.findall(r"^\| `(\w+)` \| `?(.*?)`? ?\|", doc("docs/settings.md"), re.M))
    own = declarations(Site, Fetching, Cleaning)
    declared = OPTIONS | {key: field for key, field in own.items() if key.upper() not in OPTIONS}
    assert set(listed) == {*NAMES, *declared} - {"SITES"}
    for name, field in declared.items():
        if field.default is not MISSING:
            assert field.metadata["read"](ast.literal_eval(listed[name])) == field.default, name


def test_every_key_of_a_loader_is_listed_with_its_default():
    table = doc("docs/loaders.md").partition("## Keys")[2].partition("## Fields")[0]
    listed = dict(re.findall(r"^\| `(\w+)` \| `?(.*?)`? ?\|", table, re.M))
    assert set(listed) == set(declarations(Loader))
    for name, field in declarations(Loader).items():
        if field.default is not MISSING:
            assert field.metadata["read"](ast.literal_eval(listed[name])) == field.default, name


@pytest.mark.parametrize(
    "name", ["README.md", *(f"docs/{name}.md" for name in ("settings", "running", "jobs", "ru"))]
)
def test_the_example_configs_load(tmp_path, name):
    assert examples(name, "python")
    for example in examples(name, "python"):
        (tmp_path / "config.py").write_text(f"SITES = 'http://example.com'\n{example}", "utf-8")
        assert load_settings(tmp_path / "config.py")[1] == []


def test_the_example_task_works(account, serve):
    site = serve({"/timetable": "Every hour"})
    code = examples("docs/jobs.md", "python")[0].replace("https://example.com", site.url)
    for account.hours_later in (0, 7):
        assert account.configure(code=code).run().code == 0
    assert (len(site.paths), account.log.count("the timetable has changed")) == (2, 1)


def test_the_stores_columns_are_listed(tmp_path):
    rows = dict(re.findall(r"^\| `(\w+)` \| .* \| (.*) \|$", doc("docs/store.md"), re.M))
    query = "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c"
    with closing(Store(tmp_path / "store").open()) as store:
        columns = set(store.all(f"{query} WHERE t.name NOT LIKE 'sqlite%'"))
    assert columns == {(name, word) for name in rows for word in re.findall("`(.*?)`", rows[name])}


def test_the_example_queries_work(account, serve):
    site = serve({"/": page("Home", ["/gone"])})
    account.configure(site.url).run()
    failed, largest = map(account.query, examples("docs/store.md", "sql"))
    assert failed == [(f"{site.url}/gone", "HTTP 404 Not Found")]
    assert largest == [(f"{site.url}/", "Diary", len(account.text) - 2)]


def test_the_readme_shows_what_the_shipped_config_gives(account):
    account.config.write_text(doc("config.py"), "utf-8")
    (account.folder / "sample").symlink_to(PROJECT / "sample")
    run = account.run()
    assert (run.code, run.stderr) == (0, "")
    shown = {line for line in examples("README.md", "console")[0].splitlines() if line[0] != "$"}
    assert shown > set(run.stdout.splitlines())
    assert shown <= set((run.stdout + account.text).splitlines())


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for target, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", doc(path)):
        file = path.parent / target if target else path
        assert file.exists(), target
        if anchor:
            assert re.search(rf"^#+ {anchor.replace('-', '.')}$", doc(file), re.M | re.I), anchor
