"""What an address says before any request."""

import pytest

from sitetext.settings.declared import Site
from sitetext.site.gather.address import address_of
from sitetext.site.gather.patterns import pattern_of
from sitetext.site.gather.scope import Scope
from sitetext.site.gather.service import Refusal, is_service_name, refusal
from sitetext.text.html.links import RawLinks, resolve_links

HOME = "http://example.com"


def refused(path, label="Go", **attributes):
    raw = RawLinks(labels={path: label})
    raw.note("a", {"href": path} | attributes)
    [url], relations = resolve_links(raw, lambda href: href and HOME + href)
    return refusal(address_of(url), relations.marks.get(url, 0), address_of(f"{HOME}/news/a"))


@pytest.mark.parametrize(
    ("path", "label"),
    [
        ("/logout", ""),
        ("/ucp.php?mode=logout", ""),
        ("/index.php?option=com_users&task=user.logout", ""),
        ("/x7", "Выйти"),
        ("/wiki/Special:UserLogout?returnto=A", "Log out"),
        ("/wp-login.php", ""),
        ("/account/login", "Login"),
        ("/posts/7/edit", ""),
        ("/_delete/Ferry", ""),
        ("/catalog/?action=ADD2BASKET&id=7", ""),
        ("/cart/add/7", ""),
        ("/k.php?c=7", "Удалить"),
        ("/posting.php?mode=reply&t=7", ""),
        ("/run?_wpnonce=4f2a", ""),
        ("/language/ro", ""),
        ("/set_language?to=ru", ""),
        ("/news/a?lang=ru", ""),
        ("/news/a?useskin=plain", ""),
        ("/lang/rus", ""),
        ("/prefs/localization", ""),
        ("/comments/7/spam", ""),
        ("/?p=logout", ""),
        ("/index.php?page=logout", ""),
        ("/index.php?go=logout", ""),
        ("/?a=logout", ""),
        ("/index.php?mod=logout", ""),
        ("/index.php?id=5&logintype=logout", ""),
        ("/session/destroy", ""),
        ("/my-account/customer-logout/", ""),
        ("/logout-user", ""),
        ("/doLogout", ""),
        ("/auth/logout_all", ""),
        ("/index.php?a=delete&id=3", ""),
        ("/cart/clear", ""),
        ("/news/7/dislike", ""),
        ("/?q=user/logout", ""),
        ("/?q=logout", ""),
        ("/logout.html", ""),
        ("/logout.bml", ""),
        ("/blog/logout", ""),
        ("/pmwiki.php?n=Main.Page?action=logout", ""),
        ("/?mylogout=", ""),
        ("/cont/iesire", ""),
        ("/exit.php", ""),
        ("/?do=exit", ""),
        ("/wiki/Special:UserLogout", ""),
        ("/ucp.php?mode=delete_cookies", "Удалить cookies"),
        ("/index.php?action=deletemsg;topic=7.0;msg=9;a1b2c3d=4f2a", ""),
        ("/index.php?action=removetopic2;topic=7.0", "Удалить тему"),
        ("/index.php?action=markasread;sa=all;a1b2c3d=4f2a", "Отметить все прочитанными"),
        ("/index.php?action=modifykarma;sa=applaud;uid=3", "[+]"),
        ("/index.php?action=notify;sa=on;topic=7.0", "Уведомлять"),
        ("/editpost.php?do=editpost&p=9", ""),
        ("/subscription.php?do=addsubscription&t=7", "Подписаться на эту тему"),
        ("/post_thanks.php?do=post_thanks_add&p=9", ""),
        ("/Page?action=DeletePage", ""),
        ("/Page?action=RenamePage", ""),
        ("/catalog/?action=DELETE_FROM_COMPARE_LIST&id=3", ""),
        ("/catalog/x/?action=SUBSCRIBE_PRODUCT&id=3", ""),
        ("/delete-comment.g?blogID=1&postID=2", ""),
        ("/share-post.g?blogID=1&postID=2&target=email", ""),
        ("/index.php?do=favorites&doaction=add&id=7", ""),
        ("/?q=node/7/edit", ""),
        ("/?q=comment/reply/7", ""),
        ("/pmwiki.php?n=Main.Page?action=edit", ""),
        ("/index.php?route=checkout/cart|add&product_id=3", ""),
        ("/viewtopic.php?t=7&watch=topic&hash=1a2b3c4d", "Подписаться на тему"),
        ("/viewtopic.php?t=7&bookmark=1&hash=1a2b3c4d", "Добавить в закладки"),
        (
            "/index.php?hash=1a2b3c4d&mark=forums&mark_time=1700000000",
            "Отметить форумы как прочтённые",
        ),
        ("/viewtopic.php?f=2&p=9&thanks=9&to_id=3", ""),
        ("/news/7?vote=up", "+"),
        ("/news/7?like=1", ""),
        ("/news/7?rate=5", "5"),
        ("/poll.php?answer=3&vote=1", ""),
        ("/cos?add=1&id_product=3&token=abcdef", ""),
        ("/auth/?register=yes", ""),
        ("/posts/9/react?reaction_id=1", "Нравится"),
        ("/posts/9/bookmark", ""),
        ("/posts/9/report", "Жалоба"),
        ("/threads/slug.7/watch", "Отслеживать"),
        ("/news/like/7", ""),
        ("/news/delete/7", ""),
        ("/cos/adauga/7", ""),
        ("/flag/flag/bookmarks/7?destination=node/7&token=abcdefabcdefabcdefabcdef", "В закладки"),
        ("/comment/reply/node/7/comment", "Добавить комментарий"),
        ("/?langid=2", "English (US)"),
        ("/?styleid=3", "Тёмный"),
        ("/misc/style?style_id=2", ""),
        ("/misc/language?language_id=2&t=17,abc", "English (US)"),
        ("/language/switch/ru", "RU"),
        ("/limba/ru", "RU"),
        ("/index.php?route=common/language/language&code=en-gb", ""),
        ("/index.php?action=mobile", "Мобильная версия"),
        ("/index.php?action_skin_change=yes&skin_name=x", ""),
        ("/news/a?language=english-utf8", ""),
        ("/posts/7/delete", "Удалить эту запись из моего блога"),
    ],
)
def test_a_link_that_does_something(path, label):
    assert refused(path, label) is Refusal.ACTION


def test_a_link_that_a_script_sends_as_a_form_does_something():
    assert refused("/seven", **{"data-method": "delete"}) is Refusal.ACTION


@pytest.mark.parametrize("path", ["/w/index.php?oldid=7", "/Ferry?revision=a1", "/d?id=a&do=diff"])
def test_a_revision_is_another_address(path):
    assert refused(path) is Refusal.OTHER_ADDRESS


@pytest.mark.parametrize(
    ("path", "label"),
    [
        ("/wiki/Logout", "Logout"),
        ("/blog/login", "Login"),
        ("/doku.php?id=delete", "delete"),
        ("/docs/api/delete/", "delete"),
        ("/2024/05/vote/", "Vote"),
        ("/sql-delete.html", "DELETE"),
        ("/quote/15", ""),
        ("/history", "History"),
        ("/index.php?action=history", ""),
        ("/?rev=7", ""),
        ("/news/b?lang=ru", ""),
        ("/ru/", "RU"),
        ("/courses/react/1", "Урок 1"),
        ("/react/?page=2", "2"),
        ("/tag/react/page/2", "2"),
        ("/catalog/watch/123", "Casio"),
        ("/catalog/watch/?page=2", "2"),
        ("/realty/buy/123", "2-комн., 54 м²"),
        ("/realty/buy/?page=2", "2"),
        ("/auto/?mark=7&model=3", "Веста"),
        ("/report.php?id=7", "Отчёт 2023"),
        ("/index.php?view=report&id=7", "Отчёт"),
        ("/quotes/quote.php?id=7", "#7"),
        ("/flag.php?country=ro", "Румыния"),
        ("/viewtopic.php?f=2&t=7", "Регистрация"),
        ("/showthread.php?t=7", "Купить"),
        ("/index.php?topic=7.0", "Вход"),
        ("/node/12", "Регистрация"),
        ("/?p=12", "Выход"),
        ("/2024/05/vyhod/", "Выход"),
        ("/2024/05/iesire.html", "Ieșire"),
        ("/books/выход/глава-1", "Глава 1"),
        ("/services/registration.php", "Регистрация фирм в Москве под ключ"),
        ("/registration/2024/rules.html", "Правила"),
        ("/rate/2024/", "Курсы валют за 2024 год"),
        ("/watch/123", "Фильм о том, как мы жили летом"),
        ("/watch?v=abc", "Фильм о том, как мы жили зимой"),
        ("/editor/12/", "Колонка редактора"),
        ("/buy/123/", "Квартира на Ленина, 3 комнаты"),
        ("/share/123/", "Акция: скидки на всё до конца мая"),
        ("/blog.php?login=vasya&post=3", "Как я провёл это лето в деревне"),
        ("/index.php?module=quote&id=7", "Цитата дня: о пользе чтения книг"),
        ("/index.php?view=export&id=3", "Экспорт зерна вырос втрое за год"),
        ("/stdlib/exit", "exit"),
        ("/index.php?do=editorial&id=7", ""),
        ("/?action=market", ""),
    ],
)
def test_an_article_is_not_refused_for_its_name(path, label):
    assert refused(path, label) is None


@pytest.mark.parametrize(
    ("path", "is_doubted"),
    [("/a?sort=date", True), ("/a/feed/", True), ("/wiki/Search", False), ("/?p=12", False)],
)
def test_a_name_raises_a_doubt(path, is_doubted):
    assert is_service_name(address_of(HOME + path)) == is_doubted


@pytest.mark.parametrize(
    ("path", "pattern"),
    [
        ("/tag/rivers/page/2/", "/tag/*/page/N"),
        ("/2024/05/the-ferry.html", "/N/N/*.html"),
        ("/tag/rivers2.html", "/tag/*N.html"),
        ("/index.php/Special:Log/Ferry", "/index.php/special:*/*"),
        ("/view.php?t=7&do=info", "/view.php?do=info&t"),
    ],
)
def test_patterns(path, pattern):
    assert pattern_of(address_of(HOME + path)) == HOME + pattern


@pytest.mark.parametrize(
    ("typed", "reached", "inside", "outside"),
    [
        ("/blog/", "/blog", "/blog/a", "/shop"),
        ("/docs", "/docs/intro/", "/docs/usage/", "/shop"),
        ("/docs/a.html", "/docs/v2/a.html", "/docs/v1/", "/shop"),
        ("/old/", "/new/a.html", "/new/b.html", "/old/b.html"),
    ],
)
def test_the_folder_after_a_redirect(typed, reached, inside, outside):
    scope = Scope(Site(HOME + typed), HOME + reached)
    assert (scope.bars_link(HOME + inside), scope.bars_link(HOME + outside)) == ("", "below_start")


def test_further_hosts_and_a_start_that_is_a_public_suffix():
    scope = Scope(Site("http://gov.uk/", hosts=("example.org",)), "http://gov.uk/")
    hosts = ["www.gov.uk", "www.example.org", "town.gov.uk", "shop.example.org"]
    assert [scope.bars_link(f"http://{host}/") for host in hosts] == ["", "", *["same_domain"] * 2]
