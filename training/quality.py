"""Precision, recall and F1 of chosen blocks, each benchmark measured in its own way."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from training.pages import Page, runs_of, words_of

Result = tuple[Page, Sequence[bool]]


def report(results: Sequence[Result]) -> str:
    lines, f1s = [], []
    for name in sorted({page.benchmark for page, _ in results}):
        own = [result for result in results if result[0].benchmark == name]
        has_texts = all(page.text is not None for page, _ in own)
        precision, recall = _by_text(own) if has_texts else _by_snippets(own)
        f1s.append(2 * precision * recall / (precision + recall or 1))
        lines.append(
            f"{name:12} {len(own):4} pages  P {precision:.3f}  R {recall:.3f}  F1 {f1s[-1]:.3f}"
        )
    return "\n".join([*lines, f"mean F1 {fmean(f1s):.3f}"])


def _chosen_words(page: Page, chosen: Sequence[bool]) -> list[str]:
    return [word for words, kept in zip(page.words, chosen, strict=True) if kept for word in words]


def _by_text(results: Sequence[Result]) -> tuple[float, float]:
    """Means over pages."""
    precisions, recalls = [], []
    for page, chosen in results:
        wanted = Counter(runs_of(words_of(page.text or "")))
        found = Counter(runs_of(_chosen_words(page, chosen)))
        common = (wanted & found).total()
        if found:
            precisions.append(common / found.total())
        if wanted:
            recalls.append(common / wanted.total())
    return fmean(precisions or [0]), fmean(recalls or [0])


def _by_snippets(results: Sequence[Result]) -> tuple[float, float]:
    """Counts pooled over pages."""
    right = wrong = wanted = 0
    for page, chosen in results:
        text = " ".join(_chosen_words(page, chosen))
        right += sum(phrase in text for phrase in page.wanted)
        wrong += sum(phrase in text for phrase in page.unwanted)
        wanted += len(page.wanted)
    return right / max(right + wrong, 1), right / max(wanted, 1)
