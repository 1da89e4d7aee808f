"""A loader's requests: logs in when needed, and tells real pages from errors and captchas."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Generic, Protocol, TypeVar

from sitetext.base.urls import path_of
from sitetext.fetch.messages import FetchError, FetchFailure, Request
from sitetext.jobs.context import Context
from sitetext.loaders.declared import Loader
from sitetext.loaders.view import View
from sitetext.store.client import MOST_FAILURES_IN_A_ROW, Client
from sitetext.store.crash_guard import KillsProcess
from sitetext.store.db import StoredResponse
from sitetext.store.journal import FetchResult, Freshness

MOST_VAIN_LOGINS = 2
DENIED = ("HTTP 401", "HTTP 403")


class Content(Protocol):
    @property
    def is_blank(self) -> bool:
        """The page has nothing of what was sought."""

    @property
    def is_wanting(self) -> bool:
        """It lacks something that it should have."""


Sought = TypeVar("Sought", bound=Content)


class LoginFailed(FetchError):
    pass


class Unreadable(Exception):
    pass


class _Sign(Enum):
    """That a session has lapsed."""

    NONE = auto()
    WEAK = auto()
    STRONG = auto()


@dataclass(frozen=True)
class Got(Generic[Sought]):
    """With a problem, the content is that of the last good copy, if there is one."""

    answer: FetchResult
    content: Sought | None = None
    problem: str = ""
    is_refusal: bool = False  # it came with a good status, but is not the page that was asked for


def read_stored(
    page: StoredResponse,
    body: bytes,
    read: Callable[[View], Sought],
    loader: Loader,
    context: Context,
) -> tuple[View, Sought]:
    try:
        with context.crash_guard.parsing(page):
            view = View(page, body, loader.encoding)
            return view, read(view)
    except KillsProcess as skip:
        raise Unreadable(str(skip)) from None


class Session:
    def __init__(self, loader: Loader, client: Client, context: Context) -> None:
        self.client, self.pages = client, 0
        self._loader, self._context = loader, context
        self._login = loader.login and replace(self.at_home(loader.login), types=None)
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
    ) -> Got[Sought]:
        """A page whose digest is `known` is not read again. Raises LoginFailed."""
        if self._login and not self._has_logged_in:
            self._log_in(self._login)
        got, sign = self._look(request, self.client.get(request), read, known)
        if self._login and self._is_worth_a_login(sign):
            self._log_in(self._login)
            answer = self.client.get(request, Freshness(answer_seconds=0))
            got, sign = self._look(request, answer, read, known)
            self._vain_logins = 0 if sign is _Sign.NONE else self._vain_logins + 1
        self._login_has_served |= sign is _Sign.NONE and not got.problem
        is_refused = got.is_refusal or got.problem.startswith(DENIED)
        self._refusals = self._refusals + 1 if is_refused else 0
        if got.is_refusal:
            self.reject(request, got.answer, got.problem)
        self.pages += 1
        self._context.progress(self._loader.job_name, self.pages, 0, request.url)
        return got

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
    ) -> tuple[Got[Sought], _Sign]:
        page, problem = answer.page, answer.reason if answer.failure else ""
        sign = _Sign.STRONG if problem.startswith(DENIED) else _Sign.NONE
        if page and page.digest == known:
            return Got(answer, None, problem), sign
        body = self.client.journal.body(answer)
        if not page or body is None:
            return Got(answer, None, problem or "the page is no longer stored"), sign
        try:
            view, content = read_stored(page, body, read, self._loader, self._context)
        except Unreadable as reason:
            return Got(answer, None, str(reason)), sign
        if problem:
            return Got(answer, content, problem), sign
        problem, sign = self._judge(request, view, content)
        return Got(answer, None if problem else content, problem, bool(problem)), sign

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
        self._context.log.detail(f"{self._loader.job_name}: logging in")
        try:
            self.client.log_in(login)
        except FetchError as error:
            raise LoginFailed(error.failure, f"the login failed: {error.reason}") from None
        self._has_logged_in, self._login_has_served = True, False
