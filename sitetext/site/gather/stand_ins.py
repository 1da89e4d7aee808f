"""Knows an error, a challenge or a notice that came with a good status in place of a page."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from sitetext.base.urls import site_of
from sitetext.text.html.elements import HEADINGS
from sitetext.text.page import ParsedPage

# In characters of content.
LONGEST = 1500
_LONGEST_UNTITLED = 400  # where neither the title nor a heading says what the page is
_MOST_OTHER_TEXT, _MOST_OTHER_UNTITLED = 200, 100
_LONGEST_NOTICE, _LONGEST_SHARED_NOTICE = 300, 600
_FIRST_WORDS = 70
_MOST_OTHER_WORDS = 4  # in a title

_PHRASES = {
    'a "not found" page': (
        r"^(?:error |ошибка |eroare )?404\b|^not found"
        r"|(?:page|file|article|post|url|content)\b.{0,80}?"
        r" (?:not (?:be )?found|(?:cannot|can.t|couldn.t) be found|does(?: not|n.t) exist)"
        r"|(?:can.?t|couldn.t|could not|cannot|unable to) find (?:the|that|this|what)"
        r"|^nothing (?:was )?found"
        r"|(?:страниц|документ|материал|стать|запис|новост|сторінк|файл)\w*.{0,60}?"
        r" (?:не (?:найден|существует|знайден|існує)|удал[её]н)|нет такой страницы"
        r"|такой страницы нет"
        r"|ничего не найдено|публикаций на сайте не найдено"
        r"|(?:pagin|articol)\w*.{0,60}? (?:nu (?:a (?:putut fi|fost)|poate fi) g[ăa]sit"
        r"|nu (?:mai )?exist|neg[ăa]sit|inexistent)|seite nicht gefunden|page introuvable"
    ),
    "a challenge": (
        r"^just a moment|^attention required|checking (?:your browser|if the site connection)"
        r"|verif\w+ (?:that )?you(?: are|.re) (?:a )?(?:human|not a)|are you a (?:robot|human)"
        r"|^ddos.guard"
        r"|complete the (?:security check|captcha)|unusual traffic"
        r"|^(?:403 )?(?:access denied|forbidden)"
        r"|(?:you have|request has|request was) been blocked|^too many requests"
        r"|провер\w+ (?:ваш\w* )?браузер|вы не робот|запросы отправляли вы|что вы человек"
        r"|доступ (?:к \w+ )?(?:временно )?(?:запрещ[её]н|ограничен|заблокирован)"
        r"|слишком много запросов"
        r"|verific\w+ browser|(?:nu )?(?:sunte[țţt]i|e[șşs]ti) (?:un )?(?:robot|om)\b"
        r"|acces(?:ul)? interzis"
        r"|making sure you.re not a bot|request is being verified|^one moment, please"
    ),
    "a plea to sign in": (
        r"you (?:must|need to|have to) (?:be )?(?:log|sign)(?:ged|ed)? ?in"
        r"|you (?:do not|don.t) have permission to|you are not authori[sz]ed"
        r"|гостям запрещ|(?:должны быть|необходимо|нужно) авториз|у вас нет (?:прав|доступа)"
        r"|trebuie s[ăa] (?:\w+ ){1,2}(?:autentific|conect|log)"
    ),
    "a plea to enable JavaScript": (
        r"(?:enable|turn on|activate|allow|requires?|needs?|without) (?:\w+ ){0,2}javascript"
        r"|javascript (?:is|must be|needs to be|seems to be) (?:required|disabled|enabled|turned)"
        r"|(?:включ|разреш|активир|требуе|необходим|нужен|отключ|выключ|увімкн"
        r"|без)\w* (?:\w+ ){0,3}javascript"
        r"|javascript (?:\w+ ){0,3}(?:отключ|выключ|dezactivat)"
        r"|(?:activ|necesit|nevoie de|f[ăa]r[ăa])\w* (?:\w+ ){0,2}javascript"
    ),
    "an error page": (
        r"error establishing a database"
        r"|^(?:\w+ )?(?:database|db query|db|mysql|sql|fatal|server) error"
        r"|(?:can.?t|could not|cannot|unable to|failed to) connect to (?:\w+ ){0,2}(?:database"
        r"|mysql|db)"
        r"|too many connections|^sqlstate"
        r"|(?:script|site|server) (?:has )?encountered an (?:\w+ )?error"
        r"|^(?:warning|notice|parse error|fatal error): .{0,300} on line \d"
        r"|^(?:50\d )?(?:internal server error|bad gateway|gateway time)"
        r"|^(?:503 )?service (?:is )?(?:temporarily )?unavailable|has been a critical error"
        r"|(?:we are|we.re|site is|briefly) (?:\w+ ){0,2}(?:for|under"
        r"|undergoing) (?:\w+ )?maintenance"
        r"|^(?:site )?(?:under|down for) (?:maintenance|construction)|^maintenance mode"
        r"|ошибка (?:\w+ ){0,4}(?:баз\w+ данных|бд\b|сервера|mysql)|внутренняя ошибка"
        r"|критическая ошибка"
        r"|(?:не удалось|невозможно) (?:\w+ ){1,3}баз\w+ данных"
        r"|^(?:извините, |наш )?(?:сайт|форум) (?:\w+ )?(?:недоступен|закрыт|отключ[её]н)"
        r"|^сайт (?:находится )?(?:на реконструкции|в разработке)"
        r"|^(?:на сайте |извините, )?(?:ведутся |проводятся |идут )?технические работы"
        r"|eroare (?:\w+ ){0,5}(?:baz[aăe]i? de date|server)|eroare intern[ăa]"
        r"|conecta (?:\w+ ){0,2}baza de date"
        r"|site\S* (?:este |se afl[ăa] )?(?:temporar indisponibil|[îi]n (?:mentenan|construc))"
    ),
    "a parked domain": (
        r"(?:^|domain\b.{0,40}?|\.\w{2,6} )(?:is|may be) (?:for sale|parked)|buy this domain"
        r"|domain (?:name )?has expired|account has been suspended"
        r"|домен\w*.{0,40}? (?:прода[её]тся|припаркован|выставлен на продажу|ист[её]к)"
        r"|^домен не (?:прилинкован|привязан|подключ[её]н).{0,60}"
        r"|^welcome to nginx|^apache\d? (?:\w+ )?(?:default|test) page"
        r"|купить этот домен"
        r"|(?:аккаунт|хостинг|сайта?) (?:\w+ )?(?:заблокирован|приостановлен)"
        r"|domeniu\w*.{0,40}? (?:de v[âa]nzare|parcat|expirat)|cont\w* (?:\w+ ){0,2}suspendat"
    ),
}
# One of these is in every phrase above, and few short pages have any: most never compile them.
_CUES = (
    """
404, 50, found, find, exist, moment, attention, check, verif, robot, human, ddos, captcha,
traffic, denied, forbidden, blocked, too many, error, javascript, connect, sql, gateway,
unavailable, maintenance, sale, parked, domain, suspended, найден, существ, існує, удал,
страниц, браузер, робот, запрос, человек, доступ, ошибка, данных, сайт, работы, домен, аккаунт,
хостинг, pagin, articol, seite, introuvable, sunte, ti om, ti un om, acces, eroare, de date,
site, domeniu, suspendat, not a bot, you must, you need, you have, permission, not authori,
гостям, авториз, нет прав, trebuie s, on line, construc, форум, nginx, apache
""".replace("\n", " ")
    .strip()
    .split(", ")
)
_OF_THE_WEB = (
    r"site|page|url|content|account|error|sql|data|script|human|\bbot|robot|access|log|found|\.php"
    r"|сайт|страниц|сторінк|ресурс|форум|раздел|ошибк|данн|робот|найден|материал|пользовател"
    r"|авториз|pagin|eroare|\bcont|g[ăa]sit|exist|seite"
)
_ADVICE = (
    r"sorry|please|try|later|moved|removed|deleted|mistyped|search|home ?page|administrator|browser"
    r"|cookies|second|ray id|request|server|domain|offer|извин|сожал|пожалуйста|попроб|позже|удал"
    r"|перемещ|поиск|главн|администратор|браузер|секунд|запрос|сервер|домен|адрес|ne pare|rug[ăa]m"
    r"|[îi]ncerc|t[âa]rziu|mutat|[șşs]ters|c[ăa]ut|principal|secunde|domeniu|adres"
    r"|support|web server|configur|owner|поддержк|хостинг|владел|панел|reveni|cur[âa]nd"
)


def stand_in(page: ParsedPage) -> str:
    """What the page is by its own words, or "". An article about an error has more to say."""
    if _is_over(LONGEST, page) or page.metadata.published:
        return ""
    kept = [each for each in page.candidates if each.kept]
    size = sum(len(each.text) for each in kept)
    headings = [each.text.lower() for each in kept if each.tag in HEADINGS]
    titles = [*re.split(r" [|–—·»:-]+ ", page.title[:300].lower()), *headings[:2]]
    body = [each.text.lower() for each in kept if each.tag not in HEADINGS]
    said = "\n".join(titles + body if size <= _LONGEST_UNTITLED else titles)
    if size > LONGEST or not any(cue in said for cue in _CUES):
        return ""
    told = "\n".join(body)
    if len(told) > _FIRST_WORDS and not re.search(f"{_OF_THE_WEB}|{_ADVICE}", told):
        return ""  # a news brief may be called "Технические работы" too
    for name, phrases in _PHRASES.items():
        if any(_is_titled(phrases, title) for title in titles):
            most_other = _MOST_OTHER_TEXT
        elif size <= _LONGEST_UNTITLED and any(_opens_with(phrases, t) for t in headings + body):
            most_other = _MOST_OTHER_UNTITLED
        else:
            continue
        if sum(len(text) for text in body if not _is_about_it(phrases, text)) < most_other:
            return name
    return ""


def _is_about_it(phrases: str, text: str) -> bool:
    """Whether a paragraph names the trouble, or tells the visitor what to do."""
    advice = set(re.findall(_ADVICE, text))
    return len(advice) > (len(text) > _FIRST_WORDS) or bool(re.search(phrases, text))


def _is_titled(phrases: str, title: str) -> bool:
    """A headline may begin with the same words, but goes on for several more."""
    found = re.search(phrases, title)
    return found is not None and len(title.split()) - len(found[0].split()) <= _MOST_OTHER_WORDS


def _opens_with(phrases: str, text: str) -> bool:
    found = re.search(phrases, text)
    return found is not None and found.start() <= _FIRST_WORDS


def content_size(page: ParsedPage) -> int:
    return sum(_sizes(page))


def _sizes(page: ParsedPage) -> Iterator[int]:
    return (len(each.text) for each in page.candidates if each.kept and each.link_share < 0.5)


def is_small(page: ParsedPage) -> bool:
    """Whether it could be a notice at all."""
    return not _is_over(_LONGEST_SHARED_NOTICE, page)


def _is_over(most: int, page: ParsedPage) -> bool:
    return any(size > most for size in accumulate(_sizes(page)))


def has_lost_its_text(page: ParsedPage, before: ParsedPage) -> bool:
    """Whether a page that had good text now gives nothing, or a few words that are not from it.

    One with the same title and new links has been edited, and must lead on to them.
    """
    size, same_title = content_size(page), page.title == before.title
    if same_title and not set(page.links) <= set(before.links):
        return False
    longest = min(content_size(before) / 4, _MOST_OTHER_UNTITLED if same_title else _LONGEST_NOTICE)
    return size < longest and not shares_prose(page, before)


def has_left_its_site(page: ParsedPage, before: ParsedPage, url: str) -> bool:
    """Whether its title, its prose and its links to the rest of the site have all gone at once."""

    def leads_on(links: Sequence[str]) -> bool:
        return any(link != url and site_of(link) == site_of(url) for link in links)

    is_other = page.title != before.title and not shares_prose(page, before)
    return is_other and leads_on(before.links) and not leads_on(page.links)


def notice_in(page: ParsedPage, before: ParsedPage) -> str:
    """What pages that one notice has replaced would have in common.

    A notice may vary its heading and its numbers. But so do forecasts, which keep their size.
    """
    if 2 * content_size(page) > content_size(before):
        return "\n".join(page.paragraphs)
    body = (each.text for each in page.candidates if each.kept and each.tag not in HEADINGS)
    return re.sub(r"\w*\d\w*", "0", "\n".join(body))


def shares_prose(page: ParsedPage, other: ParsedPage) -> bool:
    prose = {each.text for each in page.candidates if each.kept and each.tag not in HEADINGS}
    return not prose.isdisjoint(other.paragraphs)
