"""Checks given values against their declarations, and words what is wrong with them."""

from collections.abc import Iterable, Mapping
from dataclasses import MISSING, Field, fields
from typing import Any

from sitetext.base.secrets import mask

LONGEST_SHOWN = 120


def declarations(*classes: type) -> dict[str, Field[Any]]:
    """The settings of these dataclasses by key. `from_` is the key "from"."""
    return {
        field.name.rstrip("_"): field
        for cls in classes
        for field in fields(cls)
        if "read" in field.metadata
    }


def read_value(name: str, declared: Field[Any], value: object) -> Any:
    """The clean value, or a ValueError that is a whole message."""
    try:
        return declared.metadata["read"](value)
    except ValueError as allowed:
        if declared.metadata["secret"]:
            raise ValueError(f"{name} must be {allowed}") from None
        raise ValueError(f"{name} = {shown(value)}: it must be {allowed}") from None


def read_dict(entry: object, *classes: type) -> tuple[list[dict[str, Any]], list[str]]:
    """The keyword arguments that `entry` gives for each dataclass, and all of its faults."""
    declared = declarations(*classes)
    if not isinstance(entry, Mapping):
        return [{} for _ in classes], [f"it must be a dict with the keys {', '.join(declared)}"]
    given = {str(key).strip().lower(): value for key, value in entry.items()}
    faults = [unknown_name(key, declared) for key in given if key not in declared]
    values = {}
    for key, field in declared.items():
        if key in given:
            try:
                values[field] = read_value(key, field, given[key])
            except ValueError as fault:
                faults.append(str(fault))
        elif field.default is MISSING:
            faults.append(f"{key} is missing")
    return [{f.name: values[f] for f in fields(cls) if f in values} for cls in classes], faults


def nearest(name: str, known: Iterable[str], likeness: float = 0.6) -> str | None:
    import difflib

    return next(iter(difflib.get_close_matches(name, list(known), 1, likeness)), None)


def unknown_name(name: str, known: Iterable[str]) -> str:
    names = list(known)
    guess = nearest(name.upper() if names[0].isupper() else name, names)
    hint = f"did you mean {guess}?" if guess else f"the settings here are {', '.join(names)}"
    return f"{name} is not a setting; {hint}"


def shown(value: object) -> str:
    """A value for a message: short, on one line, and with no password."""
    if isinstance(value, str):
        text = repr(mask(without_password(value)))
    elif isinstance(value, Mapping):
        text = "{...}"
    elif isinstance(value, list | tuple | set | frozenset):
        text = f"[{', '.join(shown(item) for item in list(value)[:20])}]"
    else:
        text = mask(without_password(repr(value)))
    return text if len(text) <= LONGEST_SHOWN else text[:LONGEST_SHOWN] + "..."


def without_password(text: str) -> str:
    """Works on addresses too broken to parse, as those are the ones that get reported."""
    before, at, host = text.rpartition("@")
    scheme, slashes, login = before.partition("://")
    if not at or ":" not in before or (slashes and ":" not in login and "/" in login):
        return text
    return f"{scheme}://***@{host}" if slashes else f"***@{host}"
