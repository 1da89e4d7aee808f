"""Turns config.py into Settings and a list of problems."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from sitetext.base.digest import fingerprint
from sitetext.base.secrets import find_secrets, mask
from sitetext.settings.checking import declarations, nearest, read_dict, read_value, unknown_name
from sitetext.settings.declared import (
    NEW,
    OWN_SUFFIXES,
    Cleaning,
    Email,
    Fetching,
    Settings,
    Task,
)
from sitetext.settings.readers import as_list
from sitetext.settings.sites import read_sites
from sitetext.settings.source import ConfigError, Source, run_config

OPTIONS = {
    key.upper(): field
    for key, field in declarations(Settings, Fetching, Cleaning).items()
    if not field.metadata["site_only"]
}
NAMES = ["SITES", *OPTIONS, "TASKS", "EMAIL", "LOADERS", "WORDS"]
SURELY_MEANT = 0.8


class _Problems:
    """The config's mistakes so far, and whether any of them forbids a run."""

    def __init__(self) -> None:
        self.messages: list[str] = []
        self.fatal = False

    def add(self, *messages: str, fatal: bool = False) -> None:
        self.messages += messages
        self.fatal |= fatal


def load_settings(path: Path) -> tuple[Settings, list[str]]:
    """Raises ConfigError, with every problem, when it would be unsafe or useless to go on."""
    source, problems = run_config(path), _Problems()
    given = source.values
    _check_names(source, problems)
    settings = _place_files(
        Settings(
            config_file=path,
            config_digest=fingerprint(source.text),
            secrets=find_secrets(given),
            fetching=Fetching(**_read_options(Fetching, given, problems), folder=path.parent),
            cleaning=Cleaning(**_read_options(Cleaning, given, problems)),
            tasks=_read_tasks(given.get("TASKS"), problems),
            email=_read_email(given.get("EMAIL"), problems),
            loaders=given.get("LOADERS"),
            words=given.get("WORDS"),
            **_read_options(Settings, given, problems),
        ),
        problems,
    )
    sites, site_problems = read_sites(given.get("SITES"), settings)
    problems.add(*site_problems)
    for file in {settings.fetching.authorities, *(site.fetching.authorities for site in sites)}:
        if file and not os.path.isfile(file):
            problems.add(f"CA_FILE = '{file}': there is no such file")
    if not (sites or settings.loaders or settings.tasks):
        example = 'SITES = [("https://example.com/", 2, True, 1024)]'
        problems.add(f"{path}: SITES has no site to crawl. Example: {example}", fatal=True)
    messages = [mask(message, settings.secrets) for message in problems.messages]
    if problems.fatal:
        raise ConfigError(*messages)
    return replace(settings, sites=sites), messages


def _check_names(source: Source, problems: _Problems) -> None:
    for name in source.unused:
        if name in NAMES or name.startswith("_"):
            continue
        meant = nearest(name.upper(), NAMES, SURELY_MEANT)
        if not (name.isupper() or meant):
            continue
        is_vital = meant in OPTIONS and OPTIONS[meant].metadata["vital"]
        problems.add(unknown_name(name, NAMES), fatal=is_vital and meant not in source.values)


def _read_options(cls: type, given: dict[str, object], problems: _Problems) -> dict[str, Any]:
    values = {}
    for key, field in declarations(cls).items():
        name = key.upper()
        if name in given and name in OPTIONS:
            try:
                values[key] = read_value(name, field, given[name])
            except ValueError as fault:
                is_vital = field.metadata["vital"]
                outcome = "Nothing is crawled." if is_vital else "The default is used."
                problems.add(f"{fault}. {outcome}", fatal=is_vital)
    return values


def _read_tasks(value: object, problems: _Problems) -> tuple[Task, ...]:
    tasks: dict[str, Task] = {}
    for number, entry in enumerate(as_list(value), 1):
        [values], faults = read_dict(entry, Task)
        if values.get("name") in tasks:
            faults.append(f"name = {values['name']!r}: another task has that name")
        problems.add(*(f"TASKS, entry {number}, is skipped: {fault}" for fault in faults))
        if not faults:
            tasks[values["name"]] = Task(**values)
    return tuple(tasks.values())


def _read_email(value: object, problems: _Problems) -> Email | None:
    if not value:
        return None
    [values], faults = read_dict(value, Email)
    if not faults and not (values["to"] and all(values["to"])):
        faults.append("to must name at least one address")
    if not faults and bool(values.get("user")) != bool(values.get("password")):
        faults.append("user and password go together")
    problems.add(*(f"EMAIL is not used: {fault}" for fault in faults))
    return None if faults else Email(**values)


def _place_files(settings: Settings, problems: _Problems) -> Settings:
    """Makes the paths absolute, and keeps one file from being written over another."""

    def place(path: Path) -> Path:
        return Path(os.path.realpath(settings.folder / path))

    output, log = place(settings.output_file), place(settings.log_file)
    jsonl = settings.jsonl_file and place(settings.jsonl_file)
    taken = {place(settings.config_file), *(output.with_suffix(end) for end in OWN_SUFFIXES)}
    for name, path in (("OUTPUT_FILE", output), ("JSONL_FILE", jsonl)):
        if path in taken:
            problems.add(f"{name} = '{path}': that file has another use", fatal=True)
        if path:
            taken |= {path, path.with_name(path.name + NEW)}
    if log in taken:
        problems.add(f"LOG_FILE = '{log}': that file has another use. The default is used.")
        log = place(Settings.log_file)
        if log in taken:
            problems.add("LOG_FILE's default has another use too", fatal=True)
    return replace(settings, output_file=output, jsonl_file=jsonl, log_file=log)
