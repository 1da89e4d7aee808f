"""Each file in restore/ appears in restored/ with its diacritics."""

import io
import os
from collections.abc import Iterator
from pathlib import Path

from sitetext.base.clock import Clock
from sitetext.base.digest import digest
from sitetext.base.files import cause_of, replacing
from sitetext.jobs.log import Log
from sitetext.words.db import model
from sitetext.words.db.schema import WordsDatabase
from sitetext.words.language.dictionary import encoding_of
from sitetext.words.restore.restorer import Restorer, is_trained, load_restorer
from sitetext.words.restore.training import model_version, train
from sitetext.words.settings import WordSettings

LARGEST_MB = 10
BLOCK = 200_000  # characters
_LITTER = ("thumbs.db", "desktop.ini")


class RestoreFolder:
    """The folders restore/ and restored/, which lie beside the database."""

    def __init__(self, db: WordsDatabase, options: WordSettings, clock: Clock, log: Log) -> None:
        self._db, self._options, self._clock, self._log = db, options, clock, log
        self._source, self._target = db.path.with_name("restore"), db.path.with_name("restored")
        self._restorer: Restorer | None = None

    def restore_all(self, legacy_encoding: str) -> int:
        """Returns how many were written. A faulty file is reported, and the others go on."""
        written = 0
        for path in self._files():
            try:
                written += self._restore(path, legacy_encoding)
            except OSError as error:
                self._log.problem(f"{path} is not restored: {error.filename}: {cause_of(error)}")
            except ValueError as fault:
                self._log.problem(f"{path} is not restored: {fault}")
        return written

    def _files(self) -> list[Path]:
        if self._options.language.marks:
            self._source.mkdir(exist_ok=True)
        return sorted(
            path
            for path in self._source.rglob("*")
            if path.is_file() and not any(map(_is_litter, path.relative_to(self._source).parts))
        )

    def train(self) -> None:
        """Unless the model is up to date, or the language needs none."""
        is_current = self._db.note("model") == model_version(self._db, self._options)
        if is_trained(self._options.language) and not is_current:
            self._clock.check()
            train(self._db, self._options, self._clock.rest)
            self._clock.advance()
            self._log.detail("words: learned diacritics from the index")

    def _restore(self, path: Path, legacy_encoding: str) -> bool:
        name = path.relative_to(self._source)
        if not self._options.language.marks:
            raise ValueError('diacritics are restored only for the languages "ro" and "ru"')
        if path.stat().st_size > LARGEST_MB << 20:
            raise ValueError(f"it is over {LARGEST_MB} MB; split it")
        data = path.read_bytes()
        if self._is_done(name, digest(data)):
            return False
        encoding = encoding_of(data, legacy_encoding, self._options.language)
        self.train()
        self._clock.check()
        blocks = map(self._restored, _blocks(data, encoding))
        result = b"".join(self._encoded(block, encoding) for block in blocks)
        with replacing(self._target / name, None) as file:
            file.write(result)
        version = model_version(self._db, self._options)
        model.save_restoring(self._db, os.fsencode(name), digest(data), version, digest(result))
        self._clock.advance()
        return True

    def _is_done(self, name: Path, source: str) -> bool:
        """A newer model restores a text again, unless the user has corrected the result."""
        row, target = model.last_restoring(self._db, os.fsencode(name), source), self._target / name
        if not row or not target.is_file():
            return False
        is_current = row[0] == model_version(self._db, self._options)
        return bool(is_current or row[1] != digest(target.read_bytes()))

    def _restored(self, text: str) -> str:
        self._restorer = self._restorer or load_restorer(self._db, self._options)
        assert self._restorer
        result, done = io.StringIO(newline=""), 0
        for token, alternatives in self._restorer.words(text):
            result.write(text[done : token.start] + alternatives[0].text)
            done = token.end
            self._clock.rest()
        return result.getvalue() + text[done:]

    def _encoded(self, text: str, encoding: str) -> bytes:
        try:
            return text.encode(encoding)
        except UnicodeEncodeError:  # windows-1250 and ISO 8859-2 have only the cedilla letters
            return self._options.language.with_cedillas(text).encode(encoding)


def _blocks(data: bytes, encoding: str) -> Iterator[str]:
    """Whole lines, or whole words of a very long line. A large text would not fit in memory."""
    text, rest = io.TextIOWrapper(io.BytesIO(data), encoding, newline=""), ""
    while more := text.read(BLOCK):
        block = rest + more
        end = len(block) if len(more) < BLOCK else block.rfind("\n") + 1 or block.rfind(" ") + 1
        yield block[: end or None]
        rest = block[end:] if end else ""
    yield rest


def _is_litter(name: str) -> bool:
    """What editors and file managers leave beside a user's files."""
    return name.startswith((".", "~$")) or name.endswith("~") or name.lower() in _LITTER
