"""The jobs beside the text crawl. A part is imported only when the config asks for it."""

from importlib import import_module

from sitetext.base.extras import missing_extra
from sitetext.jobs.job import Job
from sitetext.settings.declared import Settings


def optional_jobs(settings: Settings) -> tuple[list[Job], list[str]]:
    """The jobs, and the problems with their settings."""
    jobs: list[Job] = []
    problems: list[str] = []
    for name, part, extra, value in (
        ("WORDS", "words", "words", settings.words),
        ("LOADERS", "loaders", "records", settings.loaders),
    ):
        if not value:
            continue
        if missing := missing_extra(extra, name):
            problems.append(missing)
            continue
        more_jobs, more_problems = import_module(f"sitetext.{part}.job").make_jobs(settings)
        jobs += more_jobs
        problems += more_problems
    if settings.tasks:
        from sitetext.tasks import task_jobs

        jobs += task_jobs(settings)
    return jobs, problems
