"""Precision, recall and F1 of the written text, each benchmark measured in its own way."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from statistics import fmean

from sitetext.text.content.model import Model
from training.pages import Page, runs_of, words_of
from training.sites import parsed_pages, written_words

WHOLE_SITES = "sites"  # the benchmark whose pages are composed together, by their `url`

Result = tuple[Sequence[Page], list[str]]  # a page or a site, and the words that it gives


def report(pages: Sequence[Page], model_for: Callable[[Page], Model]) -> Iterator[str]:
    """A line for each benchmark, and for each language of the whole sites."""
    units = defaultdict(list)
    for page in pages:
        units[page.benchmark, page.url if page.benchmark == WHOLE_SITES else page.id].append(page)
    results: dict[str, list[Result]] = defaultdict(list)
    for (name, _), unit in units.items():
        result = unit, written_words(parsed_pages(unit, model_for(unit[0])))
        results[name].append(result)
        if name == WHOLE_SITES:
            results[f"{name}, {unit[0].language}"].append(result)
    for name, own in sorted(results.items()):
        has_texts = all(page.text is not None for unit, _ in own for page in unit)
        precision, recall = _by_text(own) if has_texts else _by_snippets(own)
        f1 = 2 * precision * recall / (precision + recall or 1)
        yield f"{name:12} {len(own):4}  P {precision:.3f}  R {recall:.3f}  F1 {f1:.3f}"


def _by_text(results: Sequence[Result]) -> tuple[float, float]:
    """Means over pages or sites. What several pages of a site have is wanted once."""
    precisions, recalls = [], []
    for pages, words in results:
        wanted: Counter[tuple[str, ...]] = Counter()
        for page in pages:
            wanted |= Counter(runs_of(words_of(page.text or "")))
        found = Counter(runs_of(words))
        common = (wanted & found).total()
        if found:
            precisions.append(common / found.total())
        if wanted:
            recalls.append(common / wanted.total())
    return fmean(precisions or [0]), fmean(recalls or [0])


def _by_snippets(results: Sequence[Result]) -> tuple[float, float]:
    """Counts pooled over pages."""
    right = wrong = wanted = 0
    for pages, words in results:
        text = " ".join(words)
        for page in pages:
            right += sum(phrase in text for phrase in page.wanted)
            wrong += sum(phrase in text for phrase in page.unwanted)
            wanted += len(page.wanted)
    return right / max(right + wrong, 1), right / max(wanted, 1)
