"""The few signs that are read from a block's words. In other languages the markup alone decides."""

from functools import lru_cache

LONGEST_LABEL = 45
_LONGEST_TITLE, _LONGEST_SUMMARY, _LONGEST_READ = 150, 200, 400
_LONGEST_NOTICE = 200
_SHORTEST_TOPIC_WORD = 5


def _stems(text: str) -> tuple[str, ...]:
    return tuple(stem.replace("_", " ") for stem in text.split())


_COMMENTS = _stems(
    "comment komment koment coment коммент комент σχόλ σχολ отзыв обсужд мнени ответить reply"
    " replies răspun reviews păreri"
)
_OTHER_PAGES = _stems(
    "related also more_ popular latest recent recommend you_m trending most_"
    " также по_теме еще ещё похож популяр последн другие новости ссылки також"
    " citește citeşte citeste vezi_ similar recomand ultimele alte_"
    " zobacz czytaj najnow podobn polecam więcej σχετικ διαβάστε δείτε"
    " auch mehr ähnlich weitere aussi también relacion"
)
_SMALL_PRINT = _stems(
    "© @ cookie subscri newsletter sign_up privacy rights_res copyright mail follow_us affiliate"
    " commission terms log_in click javascript browser facebook twitter telegram instagram ctrl"
    " подпис перепечат права_защищ гиперссылк зарегистр авториз abon drepturile"
)


@lru_cache(maxsize=1024)  # a site's labels are the same on every page
def announces(label: str) -> tuple[bool, bool]:
    """Whether a short line speaks of readers' comments, and whether of other pages."""
    has = label.lower().__contains__
    return any(map(has, _COMMENTS)), any(map(has, _OTHER_PAGES))


def small_print(text: str) -> float:
    """How many signs it has of a form, an appeal or a legal notice."""
    return float(sum(map(text[:_LONGEST_NOTICE].lower().__contains__, _SMALL_PRINT)))


class Topic:
    """The stems of the words in a page's title and description. Teasers are about other things."""

    def __init__(self, title: str, description: str) -> None:
        words = f"{title[:_LONGEST_TITLE]} {description[:_LONGEST_SUMMARY]}".split()
        # Without the first letter, which may be a capital, and without the ending.
        self._stems = {word[1:6] for word in words if len(word) >= _SHORTEST_TOPIC_WORD}

    def share_in(self, text: str) -> float:
        return sum(map(text[:_LONGEST_READ].__contains__, self._stems)) / (len(self._stems) + 1)
