"""Each file in restore/ appears in restored/ with its diacritics."""

import io
import os
from pathlib import Path

from sitetext.base.digest import digest
from sitetext.base.files import cause_of, replacing
from sitetext.jobs.context import Context
from sitetext.words.index import Index
from sitetext.words.options import Options, words_folder
from sitetext.words.restore.learning import learn, model_version
from sitetext.words.restore.restorer import Restorer, has_model, load_restorer
from sitetext.words.textfile import encoding_of

LARGEST_MB = 10
_LITTER = ("thumbs.db", "desktop.ini")


def restore_files(index: Index, context: Context, options: Options) -> int:
    """Returns how many were written. A faulty file is reported, and the others go on."""
    folder = _Folder(index, context, options)
    written = 0
    for path in folder.files():
        try:
            written += folder.restore(path)
        except OSError as error:
            context.log.problem(f"{path} is not restored: {error.filename}: {cause_of(error)}")
        except ValueError as fault:
            context.log.problem(f"{path} is not restored: {fault}")
    # The panel cannot wait for learning: it gets a first model, and asks for more when it is used.
    needs_a_first = context.settings.panel_password and not has_model(index, options)
    if needs_a_first or context.ledger.queued("learn"):
        if options.language.marks:
            folder.learn()
        context.ledger.dequeue("learn", "diacritics")
    return written


class _Folder:
    def __init__(self, index: Index, context: Context, options: Options) -> None:
        self._index, self._context, self._options = index, context, options
        self._source = words_folder(context.settings) / "restore"
        self._target = words_folder(context.settings) / "restored"
        self._restorer: Restorer | None = None

    def files(self) -> list[Path]:
        if self._options.language.marks:
            self._source.mkdir(exist_ok=True)
        return sorted(
            path
            for path in self._source.rglob("*")
            if path.is_file() and not any(map(_is_litter, path.relative_to(self._source).parts))
        )

    def learn(self) -> None:
        clock = self._context.clock
        if self._index.note("model") != model_version(self._index, self._options):
            clock.check()
            learn(self._index, self._options, clock.rest)
            clock.advance()
            self._context.log.detail("words: learned diacritics from the index")

    def restore(self, path: Path) -> bool:
        name = path.relative_to(self._source)
        if not self._options.language.marks:
            raise ValueError('diacritics are restored only for the languages "ro" and "ru"')
        if path.stat().st_size > LARGEST_MB << 20:
            raise ValueError(f"it is over {LARGEST_MB} MB; split it")
        data = path.read_bytes()
        if self._is_done(name, digest(data)):
            return False
        encoding = encoding_of(data, self._context.settings.csv_encoding, self._options.language)
        text = data.decode(encoding)
        self.learn()
        self._context.clock.check()
        result = self._encoded(self._restored(text), encoding)
        with replacing(self._target / name, None) as file:
            file.write(result)
        self._index.run(
            "INSERT OR REPLACE INTO restored VALUES (?, ?, ?, ?)",
            *(os.fsencode(name), digest(data), self._index.note("model"), digest(result)),
        )
        self._context.clock.advance()
        return True

    def _is_done(self, name: Path, source: str) -> bool:
        """A newer model restores a text again, unless the user has corrected the result."""
        query = "SELECT model, result FROM restored WHERE name = ? AND source = ?"
        row, target = self._index.one(query, os.fsencode(name), source), self._target / name
        if not row or not target.is_file():
            return False
        is_current = row[0] == model_version(self._index, self._options)
        return bool(is_current or row[1] != digest(target.read_bytes()))

    def _restored(self, text: str) -> str:
        self._restorer = self._restorer or load_restorer(self._index, self._options)
        assert self._restorer
        result, done = io.StringIO(newline=""), 0
        for token, alternatives in self._restorer.words(text):
            result.write(text[done : token.start] + alternatives[0].text)
            done = token.end
            self._context.clock.rest()
        return result.getvalue() + text[done:]

    def _encoded(self, text: str, encoding: str) -> bytes:
        try:
            return text.encode(encoding)
        except UnicodeEncodeError:  # windows-1250 and ISO 8859-2 have only the cedilla letters
            return self._options.language.with_cedillas(text).encode(encoding)


def _is_litter(name: str) -> bool:
    """What editors and file managers leave beside a user's files."""
    return name.startswith((".", "~$")) or name.endswith("~") or name.lower() in _LITTER
