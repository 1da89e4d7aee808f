"""Reads the day that a text names, in the ways that adverts write it."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta

from sitetext.base.clock import DAY, HOUR
from sitetext.loaders.scrape.numbers import Unclear

# Russian, Ukrainian, Romanian, English, German and Polish.
_MONTHS = (
    r"янв\w*|січ\w*|ian(?:uarie)?|jan(?:uary?)?|sty(?:cz\w+)?",
    r"фев\w*|лют\w*|feb(?:r\w*)?|lut(?:y|ego)?",
    r"мар(?:та?)?|бер(?:ез\w+)?|mar(?:t|tie|ch|ca|zec)?|märz?",
    r"апр\w*|кві\w*|apr(?:il\w*)?|kwi(?:e\w+)?",
    r"ма[йя]|трав?(?:ня|ень)?|ma[iy]|maja?",
    r"июн\w*|чер(?:в\w*)?|iun(?:ie)?|jun[ei]?|cze(?:rw\w+)?",
    r"июл\w*|лип(?:ня|ень)?|iul(?:ie)?|jul[yi]?|lip(?:ca|iec)?",
    r"авг\w*|сер(?:п\w*)?|aug(?:ust)?|sie(?:rp\w+)?",
    r"сен(?:т\w*)?|вер(?:ес\w*)?|sep(?:t\w*)?|wrz\w*",
    r"окт\w*|жов\w*|o[ck]t(?:o\w+)?|paź\w*",
    r"ноя\w*|лис(?:т|топад\w*)?|noi(?:embrie)?|nov(?:ember)?|lis(?:topad\w*)?",
    r"дек(?:абр\w+)?|гру(?:д\w*)?|de[cz](?:emb\w+)?|gru(?:d\w+)?",
)
_MONTH = f"(?P<month>{'|'.join(_MONTHS)})"
_YEAR = r"(?:\.?,?[ -]['’]?(?P<year>(?:19|20)\d\d(?!\d| просм| view| vizual)|\d\d(?=$|,| г\b)))?"
_SPELT = [
    re.compile(rf"(?<![\d:])(?P<day>\d\d?)(?:\.|-?го|st|nd|rd|th)?[ -]?(?:of )?{_MONTH}\b{_YEAR}"),
    re.compile(rf"\b{_MONTH}\.? (?P<day>\d\d?)(?:st|nd|rd|th)?(?![\d:]){_YEAR}"),
]
_ISO = re.compile(r"(?<!\d)(\d{4})([-./])(\d\d?)\2(\d\d?)(?!\d)")
_NUMERIC = re.compile(r"(?<![\d.:])(\d\d?)([-./])(\d\d?)\2(\d{4}|\d\d)(?![\d:])")
_DAY_AND_MONTH = re.compile(r"(\d\d?)\.(\d\d)\.?(?:,? (?:в |la )?\d\d?:\d\d)?")
_DAYS_BACK = {
    r"позавч[ео]ра|alalt[aă]ieri|day before yesterday|vorgestern|przedwczoraj": 2,
    r"[ву]ч[ео]ра|ieri|yesterday|gestern|wczoraj": 1,
    r"сегодня|сьогодні|только что|щойно|azi|ast[aă]zi|today|just now|heute|dzi(?:ś|siaj)": 0,
    r"завтра|m[aâî]ine|tomorrow|jutro": -1,
}
_SECONDS = {
    r"сек\w*|se[ck]\w*": 1,
    r"мин\w*|хв\w*|min\w*|m": 60,
    r"ч|час\w*|годин\w*|or[aăe]|h|hrs?|hours?|stunden?|godz\w*": HOUR,
    r"д|дн\w*|день|сут\w+|zi|zile|d|days?|tag(?:en)?|dni|dzień": DAY,
    r"нед\w*|тиж\w*|s[aă]pt\w*|w|weeks?|wochen?|ty[dg]\w*": 7 * DAY,
    r"мес\w*|міс\w*|lun[aăi]|mo|months?|monat\w*|miesi\w+": 31 * DAY,
    r"г|года?|лет|р[іо]к\w*|ani|(?<=un )an|(?<=\d )an|y|years?|jahr\w*|rok|lata?": 366 * DAY,
}
_AGO = re.compile(r"\b(?:назад|тому|acum|[iî]n urm[aă]|ago|vor|temu)\b")
_OVER = re.compile(r"\d\+|\b(?:более|больше|понад|peste|over|more than|über|ponad)\b")
_UNTIL = re.compile(r"\b(?:до|p[aâî]n[aă]|expir\w+|until|till|bis)\b")


class RoughDate(str):
    """The likeliest day for words such as "3 days ago", with the first and last that may fit."""

    days: tuple[str, str]


class VagueDate(Unclear):
    """Words such as "2 weeks ago" give only the first and last day that may fit."""

    def __init__(self, days: tuple[str, str]) -> None:
        super().__init__("it names no one day")
        self.days = days


def read_date(text: str, now: float) -> str | None:
    """As YYYY-MM-DD, or None if the text names no day. `now` is when the page was fetched."""
    text, moment = " ".join(text.lower().split()), datetime.fromtimestamp(now)
    try:
        day = _stated(text, moment.date()) or _relative(text, moment)
    except Unclear:
        raise
    except (ValueError, OverflowError):
        raise Unclear("there is no such day") from None
    return day.isoformat() if isinstance(day, date) else day


def _stated(text: str, today: date) -> date | None:
    if re.fullmatch(r"1\d{9}(?:\d{3}|\.\d+)?", text):  # Unix time, in seconds or milliseconds
        return date.fromtimestamp(int(text[:10]))
    if found := _ISO.search(text):
        return date(int(found[1]), int(found[3]), int(found[4]))
    if found := _NUMERIC.search(text):
        first, second = int(found[1]), int(found[3])
        if found[2] == "/" and first != second and max(first, second) <= 12:
            raise Unclear("its day and month may be either way round")
        day, month = (second, first) if second > 12 else (first, second)
        return date(_full_year(found[4]), month, day)
    if found := _SPELT[0].search(text) or _SPELT[1].search(text):
        month = next(n for n, names in enumerate(_MONTHS, 1) if re.fullmatch(names, found["month"]))
        if found["year"]:
            return date(_full_year(found["year"]), month, int(found["day"]))
        return _nearest(month, int(found["day"]), today, bool(_UNTIL.search(text[: found.start()])))
    if found := _DAY_AND_MONTH.fullmatch(text):
        return _nearest(int(found[2]), int(found[1]), today, is_ahead=False)
    return None


def _full_year(digits: str) -> int:
    return int(digits if len(digits) > 2 else f"20{digits}")


def _nearest(month: int, day: int, today: date, is_ahead: bool) -> date:
    """A day with no year is the last such day, give or take a time zone; a deadline is the next."""
    sign = 1 if is_ahead else -1
    for years in range(-1, 9):
        with suppress(ValueError):
            found = date(today.year + sign * years, month, day)
            if sign * (found - today).days >= -1:
                return found
    raise ValueError


def _relative(text: str, now: datetime) -> date | str | None:
    for words, days in _DAYS_BACK.items():
        if re.search(rf"\b(?:{words})\b", text):
            return now.date() - timedelta(days)
    if not _AGO.search(text):
        return now.date() if re.fullmatch(r"\d\d?:\d\d", text) else None
    spans = [
        (int(found[1] or 1), seconds)
        for units, seconds in _SECONDS.items()
        if (found := re.search(rf"(?:(\d+)\+? ?(?:de )?|\b)(?:{units})\b", text))
    ]
    return _ago(spans, bool(_OVER.search(text)), now) if spans else None


def _ago(spans: list[tuple[int, int]], is_over: bool, now: datetime) -> str:
    """`spans` has counts and their units, the finest first. A site may round either way."""
    age, unit = sum(count * seconds for count, seconds in spans), spans[0][1]
    slack = min(unit, DAY)  # an earlier reading was rough too
    ages = (age + unit + slack, age, age - unit / 2 - slack)
    first, day, last = ((now - timedelta(seconds=one)).date().isoformat() for one in ages)
    if is_over or unit > DAY:
        raise VagueDate(("" if is_over else first, last))
    rough = RoughDate(day)
    rough.days = first, last
    return rough
