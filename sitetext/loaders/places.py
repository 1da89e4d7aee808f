"""The files that loaders keep in data/records/."""

from pathlib import Path

from sitetext.settings.declared import Settings

DATABASE, REPORT, LOCK = "records.sqlite", "report.html", "matches.lock"
ALL, DAILY, PENDING, MATCHES = "all.csv", "daily.csv", "pending.csv", "matches.csv"
SHARED_TABLES = (ALL, DAILY, PENDING, MATCHES)


def place(settings: Settings, name: str) -> Path:
    return settings.data_folder / "records" / name


def exports(settings: Settings, loader: str) -> list[Path]:
    """A loader's JSON Lines, CSV and XML files."""
    return [place(settings, f"{loader}.{kind}") for kind in ("jsonl", "csv", "xml")]
