"""Reads LOADERS, and names every fault in it."""

import os
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from sitetext.fetch.messages import JSON, Request
from sitetext.loaders.settings import declared
from sitetext.loaders.settings.declared import (
    DECLARED,
    OWN_COLUMNS,
    Field,
    FieldType,
    Loader,
    Login,
    Source,
    file_stem,
    read_request,
)
from sitetext.settings import readers as read
from sitetext.settings.checking import nearest, read_dict
from sitetext.settings.declared import Fetching, Settings
from sitetext.settings.readers import as_list


def read_loaders(settings: Settings) -> tuple[list[Loader], list[str]]:
    """The good loaders, and a problem for each fault of the others."""
    loaders: dict[str, Loader] = {}
    problems = []
    for number, entry in enumerate(as_list(settings.loaders), 1):
        values, faults = _read_loader(entry, settings)
        name = values.get("name", "")
        if name.casefold() in loaders:
            faults.append(f"name = {name!r}: another loader has that name")
        label = f"entry {number} ({name})" if name else f"entry {number}"
        problems += [f"LOADERS, {label}, is skipped: {fault}" for fault in faults]
        if not faults:
            loaders[name.casefold()] = Loader(**values, config_file=settings.config_file)
    return list(loaders.values()), problems


def configured_names(settings: Settings) -> list[str]:
    """Of skipped loaders too: a slip in the config must not take their rows out of all.csv."""
    names: dict[str, str] = {}
    for entry in as_list(settings.loaders):
        for key, value in entry.items() if isinstance(entry, Mapping) else ():
            if str(key).strip().lower() == "name":
                with suppress(ValueError):
                    names.setdefault(file_stem(value).casefold(), file_stem(value))
    return list(names.values())


def job_names(settings: Settings) -> list[str]:
    return [*map(declared.job_name, configured_names(settings)), declared.REPORT_JOB]


def _read_loader(entry: object, settings: Settings) -> tuple[dict[str, Any], list[str]]:
    (values, fetching), faults = read_dict(entry, Loader, Fetching)
    values["fetching"] = replace(settings.fetching, **fetching)
    encoding = values.setdefault("encoding", settings.cleaning.encoding)
    if "start" in values and not callable(values["start"]):
        starts = as_list(values["start"])
        values["start"] = tuple(_request("start", start, encoding, faults) for start in starts)
        if not starts:
            faults.append("start must name at least one address")
    login = values.get("login")
    values["login"] = _login(login, encoding, faults) if login else None
    values["catalogs"] = tuple(settings.folder / path for path in values.get("catalogs", ()))
    faults += _overwritten_catalogs(values, settings)
    if "fields" in values:
        values["fields"] = _read_fields(values["fields"], values.get("price"), faults)
        faults += _unknown_fields(values) + _unfit_fields(values)
    alerts = Counter(alert.name for alert in values.get("alerts", ()))
    faults += [f"alerts: two are called {name!r}" for name, count in alerts.items() if count > 1]
    return values, faults


def _request(key: str, entry: object, encoding: str | None, faults: list[str]) -> Request | None:
    try:
        return read_request(entry, encoding)
    except ValueError as error:
        faults += [f"{key}: {fault}" for fault in error.args]
        return None


def _login(entry: object, encoding: str | None, faults: list[str]) -> Login | None:
    form = None
    if isinstance(entry, Mapping):
        given = {str(key).strip().lower(): value for key, value in entry.items()}
        try:
            form = read.optional(read.selector)(given.pop("form", None))
        except ValueError as allowed:
            faults.append(f"login: form must be {allowed}")
        entry = given
    request = _request("login", entry, encoding, faults)
    if request and form and request.content_type == JSON:
        faults.append("login: a form is filled in from data, not from json")
    return Login(request, form) if request else None


def _read_fields(given: object, price: str | None, faults: list[str]) -> tuple[Field, ...]:
    if not isinstance(given, Mapping) or not given:
        faults.append('fields must be a dict such as {"price": ".price"}')
        return ()
    fields: dict[str, Field] = {}
    for key, rule in given.items():
        name = str(key).strip()
        [values], own = read_dict(rule if isinstance(rule, Mapping) else {"select": rule}, Field)
        values.setdefault("type", DECLARED.get(values.get("declared", ""), FieldType.TEXT))
        field = Field(**values, name=name, is_price=name == price or name.casefold() == "price")
        if not (own or field.select or field.declared or field.pattern):
            own.append("select is missing")
        if field.select and field.declared:
            own.append("it has both select and declared; keep one")
        if field.decimal and not field.is_number:
            own.append('decimal needs "type": "number"')
        if not name or not name.isprintable() or name.casefold() in (*OWN_COLUMNS, *fields):
            own.append("it needs another name, as that one is taken or unprintable")
        faults += [f"field {name!r}: {fault}" for fault in own]
        fields[name.casefold()] = field
    return tuple(fields.values())


def _unfit_fields(values: dict[str, Any]) -> list[str]:
    faults = []
    for field in values["fields"]:
        if field.from_ is Source.CARD and not values.get("card"):
            faults.append(f'field {field.name!r}: "from": "card" needs the key card')
        if field.name == values.get("price") and (field.many or not field.is_number):
            faults.append(f'price names {field.name!r}, which needs "type": "number" and one value')
    return faults


def _unknown_fields(values: dict[str, Any]) -> list[str]:
    names = [field.name for field in values["fields"]]
    used = [("required", name) for name in values.get("required", ())]
    if values.get("price"):
        used.append(("price", values["price"]))
    if values.get("category") and not values["catalogs"]:  # else it may be a catalogue's column
        used.append(("category", values["category"]))
    return [no_such_field(key, name, names) for key, name in used if names and name not in names]


def no_such_field(key: str, name: str, names: list[str]) -> str:
    guess = nearest(name.lower(), names)
    hint = f"did you mean {guess}?" if guess else f"the fields are {', '.join(names)}"
    return f"{key} names {name!r}, which is not a field; {hint}"


def _overwritten_catalogs(values: dict[str, Any], settings: Settings) -> list[str]:
    written = [declared.place(settings, name) for name in declared.SHARED_TABLES]
    for name in configured_names(settings):
        written += declared.exports(settings, name)
    taken = {os.path.realpath(path) for path in written}
    return [
        f"catalogs: a run writes its results to {path}, so keep the catalogue elsewhere"
        for path in values["catalogs"]
        if os.path.realpath(path) in taken
    ]
