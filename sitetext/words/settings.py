"""Reads WORDS."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from sitetext.settings import readers as read
from sitetext.settings.checking import read_dict
from sitetext.settings.declared import Settings, setting
from sitetext.words.language.rules import Language, language_of


@dataclass(frozen=True)
class WordSettings:
    """The keys of WORDS."""

    language: Language = setting(language_of)
    dictionary: Path | None = setting(read.optional(read.file_path), None)
    lookup: tuple[str, ...] = setting(read.words, ())


def words_folder(settings: Settings) -> Path:
    return settings.data_folder / "words"


def read_options(settings: Settings) -> tuple[WordSettings | None, list[str]]:
    """The options, or all of their faults."""
    [values], faults = read_dict(settings.words, WordSettings)
    dictionary = values.get("dictionary") and settings.folder / values["dictionary"]
    if dictionary and (fault := _dictionary_fault(dictionary)):
        faults.append(f"dictionary = '{dictionary}': {fault}")
    if faults:
        return None, [f"WORDS is not used: {fault}" for fault in faults]
    return replace(WordSettings(**values), dictionary=dictionary), []


def _dictionary_fault(path: Path) -> str:
    if path.suffix == ".aff":
        return "it must be the .dic file that goes with this one"
    if not _is_readable(path):
        return "there is no such file, or it may not be read"
    if path.suffix == ".dic" and not _is_readable(path.with_suffix(".aff")):
        return f"Hunspell needs {path.stem}.aff beside it; name a plain word list {path.stem}.txt"
    return ""


def _is_readable(path: Path) -> bool:
    return os.path.isfile(path) and os.access(path, os.R_OK)
