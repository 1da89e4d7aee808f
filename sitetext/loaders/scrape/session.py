"""A loader's requests: logs in when needed, and tells real pages from errors and captchas."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial
from typing import Generic, Protocol, TypeVar
from urllib.parse import parse_qsl

from sitetext.base.budget import PageRefused, cpu_limit
from sitetext.base.urls import host_of, keeps_secrets, origin_of, path_of, share_a_domain
from sitetext.fetch.messages import FetchError, FetchFailure, Request
from sitetext.jobs.context import Progress
from sitetext.jobs.log import Log
from sitetext.loaders.scrape.forms import filled_in
from sitetext.loaders.scrape.view import HtmlView, Unreadable, View, view_of
from sitetext.loaders.settings.declared import Loader
from sitetext.store.client import MOST_FAILURES_IN_A_ROW, Client
from sitetext.store.crash_guard import CrashGuard, KillsProcess
from sitetext.store.journal import FetchResult
from sitetext.store.policy import Freshness, ReplayMode
from sitetext.store.responses import StoredResponse

MOST_VAIN_LOGINS = 2
DENIED = (401, 403)


class Content(Protocol):
    """What was read from a page."""

    @property
    def is_blank(self) -> bool:
        """The page has nothing of what was sought."""

    @property
    def is_wanting(self) -> bool:
        """It lacks something that it should have."""


Sought = TypeVar("Sought", bound=Content)
Read = TypeVar("Read")


class _Nothing:
    """The content of a page that could not be read."""

    is_blank = is_wanting = True


class LoginFailed(FetchError):
    """The login request itself got no good response."""


class _Sign(Enum):
    """That a session has lapsed."""

    NONE = auto()
    WEAK = auto()
    STRONG = auto()


@dataclass(frozen=True)
class LoaderPage(Generic[Sought]):
    """A fetched page and what was read from it. With a problem, that is its last good copy."""

    result: FetchResult
    content: Sought | None = None
    problem: str = ""
    is_refusal: bool = False  # it came with a good status, but is not the page that was asked for


def read_stored(
    page: StoredResponse,
    body: bytes,
    read: Callable[[View], Read],
    loader: Loader,
    crash_guard: CrashGuard,
) -> Read:
    """Raises Unreadable."""
    try:
        with crash_guard.parsing(page), cpu_limit():
            view = view_of(body, page.content_type, page.url, loader.encoding, page.fetched_at)
            return read(view)
    except (KillsProcess, PageRefused) as skip:
        raise Unreadable(str(skip)) from None


class Session:
    """A loader's requests to its site during one run."""

    def __init__(
        self, loader: Loader, crash_guard: CrashGuard, log: Log, progress: Progress, client: Client
    ) -> None:
        self.client, self.pages = client, 0
        self._loader, self._guard, self._log, self._progress = loader, crash_guard, log, progress
        login = None if client.journal.mode is ReplayMode.STORED_ONLY else loader.login
        self._login = login and replace(self.at_home(login.request), types=None)
        self._login_form = login and login.form
        self._has_logged_in = self._login_has_served = False
        self._vain_logins = self._refusals = 0

    @property
    def is_shut_out(self) -> bool:
        """Asking on would only make it worse."""
        return self._refusals >= MOST_FAILURES_IN_A_ROW

    def at_home(self, request: Request) -> Request:
        """Trusts an address that the user wrote, and takes its password out."""
        return replace(request, url=self.client.add_home(request.url))

    def get(
        self, request: Request, read: Callable[[View], Sought], known: str | None = None
    ) -> LoaderPage[Sought]:
        """A page whose digest is `known` is not read again. Raises LoginFailed."""
        if self._login and not self._has_logged_in:
            self._log_in(self._login)
        loaded, sign = self._look(request, self.client.get(request), read, known)
        if self._login and self._is_worth_a_login(sign):
            self._log_in(self._login)
            answer = self.client.get(request, Freshness(answer_seconds=0))
            loaded, sign = self._look(request, answer, read, known)
            self._vain_logins = 0 if sign is _Sign.NONE else self._vain_logins + 1
        self._login_has_served |= sign is _Sign.NONE and not loaded.problem
        is_refused = loaded.is_refusal or loaded.result.status in DENIED
        self._refusals = self._refusals + 1 if is_refused else 0
        if loaded.is_refusal:
            self.reject(request, loaded.result, loaded.problem)
        self.pages += 1
        self._progress(self._loader.job_name, self.pages, 0, request.url)
        return loaded

    def reject(self, request: Request, answer: FetchResult, reason: str) -> None:
        """Keeps a bad page, and the redirect that led to it, from replacing a good copy."""
        for hop in dict.fromkeys([request, answer.request]):
            self.client.journal.reject(hop, FetchError(FetchFailure.UNUSABLE, reason))

    def _look(
        self,
        request: Request,
        answer: FetchResult,
        read: Callable[[View], Sought],
        known: str | None,
    ) -> tuple[LoaderPage[Sought], _Sign]:
        page, problem = answer.page, answer.reason if answer.failure else ""
        sign = _Sign.STRONG if answer.status in DENIED else _Sign.NONE
        if page and page.digest == known:
            return LoaderPage(answer, None, problem), sign
        body = self.client.journal.body(answer)
        if not page or body is None:
            return LoaderPage(answer, None, problem or "the page is no longer stored"), sign
        try:
            look = partial(self._read_and_judge, request, answer, read)
            loaded, own_sign = read_stored(page, body, look, self._loader, self._guard)
        except Unreadable as reason:
            return LoaderPage(answer, None, problem or str(reason)), sign
        if problem:
            return LoaderPage(answer, loaded.content, problem), sign
        return loaded, own_sign

    def _read_and_judge(
        self, request: Request, answer: FetchResult, read: Callable[[View], Sought], view: View
    ) -> tuple[LoaderPage[Sought], _Sign]:
        """Rules for JSON fail on the login page or captcha that comes in its place."""
        content, fault = None, ""
        try:
            content = read(view)
        except Unreadable as reason:
            fault = str(reason)
        refusal, sign = self._judge(request, view, content or _Nothing())
        return LoaderPage(
            answer, None if refusal else content, refusal or fault, bool(refusal)
        ), sign

    def _judge(self, request: Request, view: View, content: Content) -> tuple[str, _Sign]:
        if self._login and self._is_login_page(self._login, request, view, content):
            return "the site asks for a login again; check `login`", _Sign.STRONG
        if view.has(self._loader.error):
            return "an error page or a captcha (it matches `error`)", _Sign.STRONG
        if content.is_blank and view.mentions_captcha():
            return (
                "a captcha, which sitetext does not solve; try a longer delay_seconds",
                _Sign.NONE,
            )
        return "", _Sign.WEAK if content.is_wanting else _Sign.NONE

    def _is_login_page(self, login: Request, asked: Request, view: View, content: Content) -> bool:
        if path_of(asked.url) != path_of(view.url) == path_of(login.url):
            return True
        was_redirected = path_of(asked.url) != path_of(view.url)
        return (content.is_wanting or was_redirected) and view.asks_for_password()

    def _is_worth_a_login(self, sign: _Sign) -> bool:
        """A wrong password is not sent over and over: sites lock accounts for that."""
        if sign is _Sign.STRONG and self._login_has_served:
            return True
        return sign is not _Sign.NONE and self._vain_logins < MOST_VAIN_LOGINS

    def _log_in(self, login: Request) -> None:
        self._log.detail(f"{self._loader.job_name}: logging in")
        try:
            form = self._login_form
            if request := self._filled_form(login, form) if form else login:
                self.client.log_in(request)
        except FetchError as error:
            raise LoginFailed(error.failure, f"the login failed: {error.reason}") from None
        self._has_logged_in, self._login_has_served = True, False

    def _filled_form(self, login: Request, selector: str) -> Request | None:
        """The page is fetched anew each time, as its token is good for one login.

        None if the session is still good: many sites show a member no login form.
        """
        may_be_member = bool(self.client.journal.entries.cookies())
        url, response = self.client.log_in(replace(login, data=None))
        encoding = self._loader.encoding
        typed = parse_qsl(
            (login.data or b"").decode(encoding or "utf-8", "replace"),
            keep_blank_values=True,
            encoding=encoding or "utf-8",
        )
        try:
            view = view_of(response.body, response.content_type, url, encoding, time.time())
            matches = view.in_tree(selector) if isinstance(view, HtmlView) else []
        except (Unreadable, PageRefused) as reason:
            raise FetchError(FetchFailure.UNUSABLE, str(reason)) from None
        if may_be_member and not (matches or view.asks_for_password() or view.mentions_captcha()):
            return None
        if not (request := filled_in(matches[0], view, typed) if matches else None):
            raise FetchError(FetchFailure.UNUSABLE, f"its page has no form at {selector!r}")
        if not _may_have_password(login.url, request.url):
            leak = f"its form would send the password to {origin_of(request.url)}"
            raise FetchError(FetchFailure.UNUSABLE, f"{leak}; if that is right, log in there")
        cookies = login.cookies if keeps_secrets(login.url, request.url) else ()
        return replace(request, cookies=cookies, types=None)


def _may_have_password(login: str, action: str) -> bool:
    """The login's own host, or another of that site by https."""
    is_same_site = share_a_domain(host_of(login), host_of(action))
    return keeps_secrets(login, action) or (is_same_site and action.startswith("https:"))
