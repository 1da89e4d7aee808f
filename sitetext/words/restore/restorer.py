"""Restores a text: Russian by rules and a dictionary, Romanian by a trained model."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple, Protocol

from sitetext.words.db import model
from sitetext.words.db.schema import WordsDatabase
from sitetext.words.language.dictionary import open_dictionary
from sitetext.words.language.rules import RUSSIAN, Language
from sitetext.words.restore.candidates import Candidates
from sitetext.words.restore.regression import TrainedRanker
from sitetext.words.restore.tokens import Ranked, Token, respell, scan
from sitetext.words.restore.weights import StoredWeights
from sitetext.words.restore.yo import YoRanker
from sitetext.words.settings import WordSettings

MODEL_FORMAT = 3  # raise it when the features change
DOUBT = 0.02  # a word is doubtful when a second spelling is this likely


class Alternative(NamedTuple):
    """A spelling that a word may have."""

    text: str  # in the letter case of the input
    probability: float


class Piece(NamedTuple):
    """A stretch of restored text, as the panel shows it."""

    text: str
    alternatives: tuple[Alternative, ...] = ()  # of a doubtful word; the first is `text`


class Ranker(Protocol):
    """What chooses among a word's spellings."""

    def rank(self, tokens: Iterator[Token]) -> Iterator[tuple[Token, Ranked]]:
        """Each word that may take a mark, in order."""


def is_trained(language: Language) -> bool:
    """Whether restoring this language takes a trained model."""
    return bool(language.marks) and language is not RUSSIAN


def model_kind(options: WordSettings) -> str:
    return f"{MODEL_FORMAT} {options.language.code}"


def has_model(db: WordsDatabase, options: WordSettings) -> bool:
    return db.note("model kind") == model_kind(options)


def load_restorer(db: WordsDatabase, options: WordSettings) -> "Restorer | None":
    """None until a model has been learned for this language."""
    if options.language is RUSSIAN:
        crawled = partial(model.taught_spellings, db)
        return Restorer(YoRanker(open_dictionary(db, options), crawled), RUSSIAN)
    if not has_model(db, options):
        return None
    candidates = Candidates(db, open_dictionary(db, options), options.language)
    return Restorer(
        TrainedRanker(candidates, StoredWeights(db), options.language), options.language
    )


class Restorer:
    """Writes a ranker's choices into a text, and changes nothing else."""

    def __init__(self, ranker: Ranker, language: Language) -> None:
        self._ranker, self._language = ranker, language

    def pieces(self, text: str) -> Iterator[Piece]:
        """A doubtful word is a piece of its own; all between two such words is one piece."""
        sure: list[str] = []
        done = 0
        for token, alternatives in self.words(text):
            sure.append(text[done : token.start])
            done = token.end
            if len(alternatives) == 1:
                sure.append(alternatives[0].text)
                continue
            if between := "".join(sure):
                yield Piece(between)
            sure.clear()
            yield Piece(alternatives[0].text, alternatives)
        if rest := "".join(sure) + text[done:]:
            yield Piece(rest)

    def words(self, text: str) -> Iterator[tuple[Token, tuple[Alternative, ...]]]:
        for token, ranked in self._ranker.rank(scan(text, self._language)):
            yield token, _alternatives(text[token.start : token.end], ranked)


def _alternatives(original: str, ranked: Ranked) -> tuple[Alternative, ...]:
    chances: dict[str, float] = {}
    is_doubtful = len(ranked) > 1 and ranked[1][0] >= DOUBT
    for chance, form in ranked if is_doubtful else ranked[:1]:
        text = respell(original, form)
        chances[text] = chances.get(text, 0) + chance
    total = sum(chances.values()) or 1
    return tuple(Alternative(text, chance / total) for text, chance in chances.items())
