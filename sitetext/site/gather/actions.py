"""Knows a link that does something: signs out, edits, votes, buys, or switches the language.

The same words also name articles and sections. So a word that may be a noun needs a second sign,
and a label alone counts only where the address is not an article's.
"""

import re

from sitetext.site.gather.address import (
    ACCOUNT,
    COMMAND_KEYS,
    NAME_KEYS,
    VERB_KEYS,
    Address,
    is_number,
    word_pattern,
)
from sitetext.text.html.elements import words
from sitetext.text.html.links import LinkMark

_SIGN_OUT = word_pattern(
    r"(?:\w+:)?(?:my|do|user|[a-z]{2,8}[-_.])?(?:log|sign)[-_]?(?:out|off)(?:[-_](?:user|all))?"
    r"(?:\.html?)?|deconectare|abmelden"
)
_APPLICATIONS = words("blog news")  # folders that may hold a whole engine, with its own sign-out
_EXIT = word_pattern(r"exit|выход|iesire")
_CHANGES = (
    r"edit|modify|del|delete|remove|destroy|revert|undo|rename|purge|(?:un)?subscribe"
    r"|un(?:watch|follow|like)"
    r"|(?:up|down)vote|(?:new)?reply|newthread|newtopic|sharer|mark[-_]?read|add|adauga|sterge"
    r"|add[-_]?(?:to|2)[-_]?\w{3,12}|(?:lost|forgot|reset|resend|send)[-_]?(?:password|pwd)"
    r"|(?:edit|delete|remove|share)[-_]?(?:post|comment|msg|topic|thread|item)"
)
# These name a section more often than a command.
_SUBJECTS = r"editor|rate|watch|follow|quote|buy|report|flag|react|favou?rite|spam"
_NOUNS = rf"{_SUBJECTS}|regist(?:er|ration)|vote|share|bookmark|clear"
_COMMAND = word_pattern(_CHANGES)
_SUBJECT, _NOUN = word_pattern(_SUBJECTS), word_pattern(_NOUNS)
_ANY_VERB = word_pattern(
    rf"{_CHANGES}|{_NOUNS}|(?:wp-|user[-_.]?)?(?:log|sign)[-_]?(?:in|on|up)|create(?:[-_]?account)?"
    r"|(?:dis)?like|posting|checkout"
)
# A word of a command's value may run on into its object: "deletemsg", "post_thanks_add".
_IN_A_COMMAND = re.compile(
    r"(?<![a-z])(?:delete|remove|rename|modify|notify|(?:un)?subscri[bp]|edit(?!or|ion)"
    r"|add(?!ress|ition|on)|mark(?!et|up|down))|^(?:mobile|desktop)$"
)
_VERB_KEY = word_pattern(
    rf"{_CHANGES}|remove_item|replytocom|reply[-_]?to|veaction|share|vote|like|thanks|bookmark"
)
_VERB_OR_NOUN_KEYS = words("watch mark rate follow login register")
_ONE_TO_FIVE = words("1 2 3 4 5")
_TOKEN_KEY = re.compile(
    r"_?(?:wp)?nonce|_?csrf\w*|sesskey|sectok|sesc|authenticity_token|securitytoken|[0-9a-f]{32}"
)
_SIGNATURE_KEYS = words("hash token")
_ROUTE_KEYS = words("q r route _route_")
_READER = re.compile(r"(?:index|doku|(?:view|show|read)\w*|topic|thread|article|news)\.\w{2,4}")
_TITLE_KEYS = words("id title")
_PLACE_KEYS = NAME_KEYS | words("f start page_id")
_YEAR = re.compile(r"(?:19|20)\d\d")

_SWITCH = word_pattern(
    r"(?:set|use|change|switch|select)[-_]?(?:lang(?:uage)?|locale|skin|theme|currency)"
    r"|\w*(?:lang|language|skin|theme)_(?:change|switch)"
)
_PREFERENCES = (["prefs"], ["preferences"])
_SWITCH_KEYS = words("skin styleid langid")
_LOOK_KEYS = words("theme style")
_LANGUAGE_KEYS = words("lang language locale lng hl limba")
_LANGUAGE = re.compile(r"[a-z]{2}(?:[-_][a-z]{2})?|(?:eng|rus|rom|ukr)[a-z]{0,6}(?:-utf8)?")


def does_something(link: Address, mark: int, page: Address) -> bool:
    """`mark` is what `page` says about the link."""
    if link.query and _query_acts(link, mark):
        return True
    if _path_acts(link, mark) or _switches(link, mark, page):
        return True
    if mark & LinkMark.ACTION:
        return not _is_an_articles(link)
    if mark & LinkMark.VERB and not _is_an_articles(link):
        has_object = bool(link.query) or any(map(str.isdigit, link.segments))
        is_file = "".join(link.segments).endswith((".html", ".htm")) and not link.query
        return (has_object or len(link.segments) == 1) and not is_file
    return False


def _is_an_articles(link: Address) -> bool:
    """As "/wiki/Logout", "/2024/05/vote" and "viewtopic.php?t=7" are."""
    query, segments = link.query, link.segments
    if not query:
        return link.ends_with_a_title or any(map(_YEAR.fullmatch, segments[:-1]))
    is_title = len(query) == 1 and query.keys() <= _TITLE_KEYS and link.name.isalpha()
    is_reader = not segments or bool(_READER.fullmatch(segments[-1]))
    return is_title or (is_reader and query.keys() <= _PLACE_KEYS)


def _query_acts(link: Address, mark: int) -> bool:
    is_signed = not _SIGNATURE_KEYS.isdisjoint(link.query)
    is_doubted = bool(mark & LinkMark.HEADLINE) and not is_signed
    for key, value in link.query.items():
        if _SIGN_OUT.fullmatch(key) or _VERB_KEY.fullmatch(key) or _TOKEN_KEY.fullmatch(key):
            return True
        is_flag = value in ("", "y", "yes", "true") or (key != "mark" and value in _ONE_TO_FIVE)
        if key in _VERB_OR_NOUN_KEYS and (is_signed or is_flag) and not is_doubted:
            return True
        if key in VERB_KEYS and _is_a_command(value, key in COMMAND_KEYS, is_doubted):
            return True
        if key in _ROUTE_KEYS and _route_acts(link, value, mark):
            return True
        # A wiki's "Special:UserLogout" is no title.
        is_title = key in _TITLE_KEYS and ":user" not in value
        if _SIGN_OUT.fullmatch(value) and not is_title:
            return True
        if key not in NAME_KEYS and _COMMAND.fullmatch(value) and "id" in link.query:
            return True
    return False


def _is_a_command(value: str, is_surely_a_verb: bool, is_doubted: bool) -> bool:
    """Routers write "user.logout" and "account/login"."""
    last = re.split(r"[./|]", value)[-1]
    if _SIGN_OUT.fullmatch(last) or _COMMAND.fullmatch(last):
        return True
    if is_surely_a_verb and (_IN_A_COMMAND.search(value) or _EXIT.fullmatch(last)):
        return True
    is_doubted = is_doubted or bool(_SUBJECT.fullmatch(last))
    return bool(_ANY_VERB.fullmatch(last)) and (is_surely_a_verb or not is_doubted)


def _route_acts(link: Address, route: str, mark: int) -> bool:
    """For a path that is written as a parameter: "?q=node/7/edit"."""
    segments = route.split("/")
    is_switch = segments[-1] in ("language", "currency") and "code" in link.query
    return is_switch or _path_acts(Address(link.origin, segments, {}), mark)


def _path_acts(link: Address, mark: int) -> bool:
    for index, segment in enumerate(link.segments):
        if _ANY_VERB.fullmatch(segment):
            if _verb_acts(link, index, mark):
                return True
        elif _SIGN_OUT.fullmatch(segment):
            is_title = link.ends_with_a_title and not link.query and "user" not in segment
            return not is_title or link.segments[index - 1] in _APPLICATIONS
        elif _EXIT.fullmatch(segment) and index == len(link.segments) - 1:
            return not index or _is_a_tool(link, index)
    return False


def _verb_acts(link: Address, index: int, mark: int) -> bool:
    """A verb in the path counts beside an account, a script, a query or its object's number."""
    before, verb, after = link.segments[:index], link.segments[index], link.segments[index + 1 :]
    is_signed = not _SIGNATURE_KEYS.isdisjoint(link.query)
    if mark & LinkMark.HEADLINE and not (_COMMAND.fullmatch(verb) or is_signed):
        return False
    if not after and not link.query and link.ends_with_a_title:
        return False
    if len(before) > 1 and any(map(_YEAR.fullmatch, before)) and before[-1].isdigit():
        return False  # /2024/05/delete
    is_marked = bool(mark & (LinkMark.NOFOLLOW | LinkMark.VERB)) and not link.ends_with_a_title
    if is_marked or is_signed or any(map(_is_an_id, before[-1:])):
        return True
    if _SUBJECT.fullmatch(verb):
        return False
    is_section = not before and _NOUN.fullmatch(verb)  # /vote/7
    has_object = any(map(_is_an_id, after[:2])) or (link.query and not after)
    return bool(has_object and not is_section) or _is_a_tool(link, index)


def _is_an_id(segment: str) -> bool:
    return is_number(segment) and not _YEAR.fullmatch(segment)


def _is_a_tool(link: Address, index: int) -> bool:
    segment = link.segments[index]
    is_in_account = index > 0 and link.segments[index - 1] in ACCOUNT
    return segment[0] in "_@+" or "." in segment or is_in_account


def _switches(link: Address, mark: int, page: Address) -> bool:
    """Whether the link sets the language or the skin, which a cookie would then keep."""
    segments, query = link.segments, link.query
    if any(map(_SWITCH.fullmatch, (*segments, *query))) or segments[:1] in _PREFERENCES:
        return True
    folders = [each for each in segments[:-1] if each not in ("set", "switch", "change")]
    if folders and folders[-1] in _LANGUAGE_KEYS and _LANGUAGE.fullmatch(segments[-1]):
        return len(folders) == 1 or bool(mark & LinkMark.LANGUAGE)
    if not query:
        return False
    if segments and segments[-1] in ("language", "style") and f"{segments[-1]}_id" in query:
        return True
    changed = {key for key, value in query.items() if page.query.get(key) != value}
    is_in_place = segments == page.segments or not segments or mark & LinkMark.LANGUAGE
    if len(changed) != 1 or not is_in_place:
        return False
    [key] = changed
    if key in _LANGUAGE_KEYS or key == "l":
        is_here = segments == page.segments
        return bool(mark & LinkMark.LANGUAGE or (is_here and _LANGUAGE.fullmatch(query[key])))
    return key in _SWITCH_KEYS or (key in _LOOK_KEYS and query[key] in ("dark", "light", "mobile"))
