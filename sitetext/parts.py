"""Which jobs a config asks for, and their names. A part is imported only when it is asked for."""

from importlib import import_module

from sitetext.base.extras import missing_extra
from sitetext.base.urls import is_warc
from sitetext.jobs.job import Job
from sitetext.jobs.ownership import claim
from sitetext.settings.declared import Settings

TEXT_JOB = "text"


def optional_jobs(settings: Settings) -> tuple[list[Job], list[str]]:
    """The jobs beside the text job, and the problems with their settings."""
    jobs: list[Job] = []
    problems: list[str] = []
    # An extra's name is also that of its folder.
    for name, package, extra, value in (
        ("WORDS", "words", "words", settings.words),
        ("LOADERS", "loaders", "records", settings.loaders),
    ):
        if not value:
            continue
        folder = settings.data_folder / extra
        if problem := missing_extra(extra, name) or claim(settings, folder, name):
            problems.append(problem)
            continue
        more_jobs, more_problems = import_module(f"sitetext.{package}.job").make_jobs(settings)
        jobs += more_jobs
        problems += more_problems
    if settings.tasks:
        from sitetext.tasks import task_jobs

        jobs += task_jobs(settings)
    return jobs, problems


def job_names(settings: Settings) -> list[str]:
    """Also of jobs whose settings are at fault."""
    names = [TEXT_JOB] if settings.crawled_sites else []
    if settings.words:
        names.append("words")
    if settings.loaders:
        from sitetext.loaders.settings import load

        names += load.job_names(settings)
    return names + [task.job_name for task in settings.tasks]


def missing_for_sites(settings: Settings) -> list[str]:
    """What the sites need and lack. Going on without it would replace good text."""
    sites = settings.crawled_sites
    needs = {
        ("languages", "LANGUAGES"): any(site.cleaning.languages for site in sites),
        ("warc", "A WARC file"): any(site.is_local and is_warc(site.url) for site in sites),
    }
    lacking = [missing_extra(*need) for need, is_used in needs.items() if is_used]
    codes = {code for site in sites for code in site.cleaning.languages}
    return list(filter(None, lacking)) or _unknown_languages(codes)


def _unknown_languages(codes: set[str]) -> list[str]:
    if not codes:
        return []
    from sitetext.text.scrub.language import is_detectable

    return [
        f'LANGUAGES has "{code}", which is no language that can be detected. It takes the codes of'
        ' languages, not of countries: "ro" for Moldova, "uk" for Ukraine.'
        for code in sorted(codes)
        if not is_detectable(code)
    ]
