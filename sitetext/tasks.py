"""TASKS: the user's own functions, run as jobs."""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial

from sitetext.base.urls import absolute, readable
from sitetext.fetch.messages import Request, encode_form
from sitetext.jobs.context import Context
from sitetext.jobs.job import Job, JobError, Outcome, Report
from sitetext.settings import readers
from sitetext.settings.checking import shown
from sitetext.settings.declared import Settings, Task
from sitetext.store.client import Client
from sitetext.store.policy import Ending
from sitetext.text.html.decode import decode


@dataclass(frozen=True)
class TaskPage:
    """What a task's fetch() returns."""

    url: str  # after redirects
    status: int
    content_type: str
    body: bytes
    stale: bool  # the server failed, and this is the last good copy
    encoding: str | None = None

    @property
    def text(self) -> str:
        return decode(self.body, self.content_type, self.url, self.encoding)[1]


class _Fetch:
    """The first address that a task asks for counts as its start URL."""

    def __init__(self, client: Client, context: Context, name: str) -> None:
        self.pages = 0
        self._client, self._context, self._name = client, context, name
        self._has_home = False

    def __call__(
        self,
        url: str,
        data: Mapping[str, object] | str | bytes | None = None,
        cookies: Mapping[str, str] | None = None,
    ) -> TaskPage:
        context = self._context
        context.state.save()
        result = self._client.get(self._request(url, data, cookies))
        self.pages += 1
        context.log.detail(f"{readable(result.url)}: {result.reason or 'fetched'}")
        context.progress(self._name, self.pages, 0, result.url)
        page, body = result.page, self._client.journal.body(result)
        if not page or body is None:
            raise JobError(f"{readable(result.url)}: {result.reason or 'not in the store'}")
        encoding = context.settings.cleaning.encoding
        return TaskPage(
            result.url, page.status, page.content_type, body, bool(result.failure), encoding
        )

    def _request(self, url: str, data: object, cookies: object) -> Request:
        try:
            address = readers.web_address(url)
        except ValueError as allowed:
            raise JobError(f"fetch({shown(url)}) needs {allowed}") from None
        clean = absolute(address, address) or address
        if not self._has_home or clean != address.partition("#")[0]:  # it has a password
            self._client.add_home(address)
            self._has_home = True
        return Request(
            clean, encode_form(data), readers.pairs(cookies), types=None, any_success=True
        )


def task_jobs(settings: Settings) -> list[Job]:
    default = settings.fetching.every_hours
    return [
        Job(
            task.job_name,
            settings.config_digest,
            partial(_run_task, task),
            default if task.every_hours is None else task.every_hours,
        )
        for task in settings.tasks
    ]


def _run_task(task: Task, context: Context) -> Report:
    name = task.job_name
    fetching = replace(context.settings.fetching, every_hours=0)  # the runner has found it due
    with (
        context.journals.open(name, fetching, on_error=Ending.REJECTED) as journal,
        closing(Client(journal, fetching, counts_repeats=True)) as client,
    ):
        fetch = _Fetch(client, context, name)
        try:
            task.run(fetch, lambda text: context.log.detail(f"{name}: {text}"), context.state)
        finally:
            context.state.save()
    context.log.short(f"{name}: done")
    return Report(Outcome.OK, fetch.pages)
