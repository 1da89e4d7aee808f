"""Submits a page's forms as a browser would: for a pager's button, a postback, or a login."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import unquote, urlencode

from lxml import etree

from sitetext.fetch.messages import Request
from sitetext.loaders.scrape.markup import elements_at, href_of, text_of
from sitetext.loaders.scrape.view import View
from sitetext.loaders.settings.declared import page_request

Pairs = Sequence[tuple[str, str]]

_POSTBACK = re.compile(
    r"""(?:__doPostBack|WebForm_PostBackOptions)\(\s*['"]([^'"]*)['"]\s*,\s*['"]([^'"]*)['"]"""
)
_NOT_FIELDS = ("submit", "image", "button", "reset", "file")


def pressed(element: etree._Element, view: View) -> Request | None:
    """What a click sends, if the element is or holds a form's button or an ASP.NET postback."""
    for control in (*element.iter("a", "button", "input"), element):
        form = _form_of(control)
        script = unquote(f"{href_of(control)} {control.get('onclick', '')}")
        if form is not None and (call := _POSTBACK.search(script)):
            return submit(form, view, [("__EVENTTARGET", call[1]), ("__EVENTARGUMENT", call[2])])
        if form is not None and _is_submit(control):
            return submit(form, view, (), control)
    return None


def filled_in(match: object, view: View, typed: Pairs) -> Request | None:
    """A login: the form at or in `match`, sent with Enter. A password never goes in a URL."""
    if not isinstance(match, etree._Element):
        return None
    form = next(match.iter("form"), _form_of(match))
    if form is None:
        return None
    button = next(filter(_is_submit, form.iter("button", "input")), None)
    return submit(form, view, typed, button, "post")


def submit(
    form: etree._Element,
    view: View,
    typed: Pairs,
    button: etree._Element | None = None,
    method: str = "",
) -> Request | None:
    """`typed` replaces the form's own fields of those names."""
    own = {} if button is None else {str(k): str(v) for k, v in button.items()}
    names = {name for name, _ in typed}
    pairs = [pair for pair in (*_fields(form), *_button(own)) if pair[0] not in names]
    encoding = "utf-8" if view.origin.encoding.startswith("utf") else view.origin.encoding
    query = urlencode([*pairs, *typed], encoding=encoding, errors="xmlcharrefreplace")
    action = (own.get("formaction") or form.get("action", "")).strip().partition("#")[0]
    if not (url := view.absolute(action) if action else view.url):
        return None
    if (method or own.get("formmethod") or form.get("method", "")).lower() == "post":
        return page_request(url, query.encode())
    return page_request(f"{url.partition('?')[0]}?{query}")


def _form_of(control: etree._Element) -> etree._Element | None:
    """A form that opens inside a table has no children in the tree, so it may only precede."""
    forms = elements_at(control, "//form[@id = $id]", id=control.get("form", "")) or elements_at(
        control,
        "ancestor::form[1] | self::*[not(ancestor::form)]/preceding::form[1][not(.//input)]",
    )
    return forms[0] if forms else None


def _is_submit(control: etree._Element) -> bool:
    kind = control.get("type", "submit" if control.tag == "button" else "").lower()
    return control.tag in ("button", "input") and kind in ("submit", "image")


def _button(attributes: dict[str, str]) -> Pairs:
    name = attributes.get("name")
    if attributes.get("type", "").lower() == "image":
        return [(f"{name}.{axis}" if name else axis, "1") for axis in "xy"]
    return [(name, attributes.get("value", ""))] if name else []


def _fields(form: etree._Element) -> Iterator[tuple[str, str]]:
    controls = "*[self::input or self::select or self::textarea][@name][not(@disabled)]"
    place = ".//" if elements_at(form, ".//input") else "following::"
    for field in elements_at(
        form, f"{place}{controls} | //{controls}[@form = $id]", id=form.get("id", "")
    ):
        name, kind = field.get("name", ""), field.get("type", "").lower()
        if field.tag == "select":
            first = (
                [] if field.get("multiple") is not None else elements_at(field, "(.//option)[1]")
            )
            for option in elements_at(field, ".//option[@selected]") or first:
                yield name, option.get("value", text_of(option))
        elif field.tag == "textarea":
            yield name, field.text or ""
        elif kind in ("checkbox", "radio"):
            if field.get("checked") is not None:
                yield name, field.get("value", "on")
        elif kind not in _NOT_FIELDS:
            yield name, field.get("value", "")
