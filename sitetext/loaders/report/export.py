"""Writes the records as JSON Lines, CSV and XML, and the history as CSV, row by row."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from lxml import etree

from sitetext.base.files import replacing
from sitetext.base.spreadsheet import write_csv
from sitetext.loaders.db import history
from sitetext.loaders.db.schema import day_of
from sitetext.loaders.report.series import CSV_HEADER
from sitetext.loaders.settings.declared import ALERTS, ALL, CHANGES, DAILY, exports, place
from sitetext.loaders.values import as_words, tidy
from sitetext.settings.declared import Settings

Record = dict[str, object]
SEEN = ("first_seen", "last_seen", "read_at")


def write_exports(
    settings: Settings, loader: str, columns: Sequence[str], records: Iterable[Record]
) -> None:
    lines, table, xml = exports(settings, loader)
    with replacing(lines) as file:
        file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    header = list(dict.fromkeys(["url", *columns, *SEEN]))
    write_csv(table, header, (_cells(record, header) for record in read_records(lines)))
    _write_xml(xml, loader, read_records(lines))


def write_joined(settings: Settings, loaders: Sequence[str]) -> None:
    """all.csv, from what each loader last published. Fields of one name share a column."""
    files = {name: path for name in loaders if (path := exports(settings, name)[0]).exists()}
    firsts = (next(read_records(path), {}) for path in files.values())
    names = dict.fromkeys(chain(["loader", "url"], *firsts))
    header = [*(name for name in names if name not in SEEN), *SEEN]
    records = ({"loader": name} | one for name, path in files.items() for one in read_records(path))
    write_csv(place(settings, ALL), header, (_cells(record, header) for record in records))


def write_history(settings: Settings, loaders: Sequence[str]) -> None:
    """daily.csv, changes.csv and alerts.csv."""
    write_csv(place(settings, DAILY), CSV_HEADER, history.all_counts(settings))
    changes = (
        (day_of(at), *item, _cell(json.loads(old)), _cell(json.loads(new)))
        for at, *item, old, new in history.all_changes(settings)
    )
    header = ("date", "loader", "url", "field", "old", "new")
    write_csv(_free_place(settings, CHANGES, loaders), header, changes)
    alerts = (
        (day_of(alert.at), alert.name, alert.loader, alert.url)
        for alert in history.all_alerts(settings)
    )
    write_csv(_free_place(settings, ALERTS, loaders), ("date", "alert", "loader", "url"), alerts)


def _free_place(settings: Settings, table: str, loaders: Sequence[str]) -> Path:
    """A loader called "alerts" keeps alerts.csv. No loader's name can have brackets."""
    path = place(settings, table)
    is_taken = path.stem in map(str.lower, loaders)
    return path.with_stem(f"{path.stem} (all)") if is_taken else path


def read_records(path: Path) -> Iterator[Record]:
    with path.open("rb") as file:
        yield from map(json.loads, file)


def _cells(record: Record, header: Sequence[str]) -> list[object]:
    return [_cell(record.get(name)) for name in header]


def _cell(value: object) -> object:
    return value if type(value) in (int, float) else as_words(value)


def _write_xml(path: Path, loader: str, records: Iterable[Record]) -> None:
    with replacing(path) as file:
        # A loader's name has no character that XML would need escaped.
        file.write(f'<?xml version="1.0" encoding="UTF-8"?>\n<records loader="{loader}">\n')
        for record in records:
            element = etree.Element("record")
            for name, value in record.items():
                text = as_words(value)  # a catalogue or an old reading may hold a control
                _add_field(element, name).text = (
                    text if text.isprintable() else tidy(text)
                ) or None
            file.write(etree.tostring(element, encoding="unicode") + "\n")
        file.write("</records>\n")


def _add_field(record: etree._Element, name: str) -> etree._Element:
    """A name that XML does not allow for an element, such as "fuel type", goes in an attribute."""
    if name.isidentifier():
        try:
            return etree.SubElement(record, name)
        except ValueError:
            pass
    return etree.SubElement(record, "field", name=name)
