"""Finds config.py and runs it."""

import ast
import os
import traceback
import warnings
from dataclasses import dataclass
from importlib.util import decode_source
from pathlib import Path

from sitetext.base.secrets import find_secrets, mask

PACKAGE = Path(__file__).resolve().parent.parent
_UNKNOWN_WORD = "an unknown word. Text needs quotes; True, False and None need a capital letter."


class ConfigError(Exception):
    """The run cannot start. Each argument is one problem."""


@dataclass(frozen=True)
class Source:
    """A config file's text, and the names that running it has set."""

    text: str
    values: dict[str, object]
    unused: list[str]  # assigned and never read: meant as settings, not as the user's own helpers


def find_config(script: Path | None) -> Path:
    """`script` is None for an installed command."""
    if named := os.environ.get("SITETEXT_CONFIG"):
        return Path(os.path.abspath(os.path.expanduser(named)))
    if script is None:
        return Path.cwd() / "config.py"
    script = script.absolute()
    own = script.with_name(f"{script.stem}_config.py")
    return own if own.exists() else script.with_name("config.py")


def sample_config() -> Path:
    installed = PACKAGE / "starter" / "config.py"
    return installed if installed.exists() else PACKAGE.parent / "config.example.py"


def run_config(path: Path) -> Source:
    text = _read(path)
    values: dict[str, object] = {"__file__": str(path), "__name__": "config"}
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # "\d" in a pattern works as its author meant
            tree = ast.parse(text, str(path))
            exec(compile(tree, str(path), "exec"), values)
    except SyntaxError as error:
        raise ConfigError(f"{path}, line {error.lineno}: {error.msg}") from None
    except (Exception, SystemExit) as error:
        if isinstance(error, NameError):  # the word may be a password that lacks its quotes
            error.args = (_UNKNOWN_WORD,)
        raise ConfigError(mask(describe_error(error, path), find_secrets(values))) from None
    return Source(text, values, [name for name in _unused_names(tree) if name in values])


def describe_error(error: BaseException, config: Path) -> str:
    """An error in the user's own code, with the line of the config that it came from."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == str(config)]
    place = f"{config}, line {lines[-1]}: " if lines else ""
    return f"{place}{type(error).__name__}: {error}"


def _read(path: Path) -> str:
    try:
        text = decode_source(path.read_bytes())
        if "\0" not in text:
            return text
    except OSError as error:
        raise ConfigError(
            f"Cannot read the config {path}: {error.strerror}. Put an edited copy of the sample"
            f" {sample_config()} there, or name your file in SITETEXT_CONFIG."
        ) from None
    except (SyntaxError, UnicodeDecodeError):
        pass
    raise ConfigError(f"{path} is not in UTF-8. Save it again with the encoding UTF-8.")


def _unused_names(tree: ast.Module) -> list[str]:
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    used = {node.id for node in names if isinstance(node.ctx, ast.Load)}
    return list(dict.fromkeys(node.id for node in names if node.id not in used))
