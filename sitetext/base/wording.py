"""Figures and crawled text, as they are put into messages."""

from contextlib import suppress
from typing import TextIO


def kilobytes(size: int) -> str:
    return f"{size / 1024:.1f} KB"


def count_of(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def one_line(text: str) -> str:
    """Crawled text must not start a line of its own or steer a terminal."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def say(text: str, stream: TextIO | None) -> None:
    """A closed pipe or a narrow locale is no reason to stop a run."""
    if stream:
        with suppress(OSError):
            fitting = one_line(text).encode(stream.encoding, "backslashreplace")
            stream.write(fitting.decode(stream.encoding) + "\n")
            stream.flush()
