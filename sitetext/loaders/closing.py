"""The job that follows the loaders: writes the files that they share, and mails the report."""

import time
from collections.abc import Sequence
from itertools import islice

from sitetext.base.digest import fingerprint
from sitetext.base.files import replacing
from sitetext.base.spreadsheet import write_csv
from sitetext.base.wording import count_of
from sitetext.jobs.context import Context
from sitetext.jobs.job import Outcome, Report
from sitetext.loaders import places
from sitetext.loaders.declared import Loader
from sitetext.loaders.export import write_joined
from sitetext.loaders.history import DailyRow
from sitetext.loaders.loaders import configured_names
from sitetext.loaders.pending import decision_faults, rewrite_pending
from sitetext.loaders.report import report_html, report_text, summarise
from sitetext.loaders.schema import day_of, query
from sitetext.loaders.tables import TableError
from sitetext.settings.declared import Settings

NAME = "records report"
MOST_FAULTS_TOLD = 20
_WRITTEN, _MAILED_ON = "written", "mailed on"
_WARNINGS = {
    Outcome.PARTLY: "Some pages failed in the last run, so these figures may be incomplete.",
    Outcome.STALE: "The listings could not be read in the last run, so these figures are old.",
    Outcome.FAILED: "The last run failed, so these figures are old. The log says why.",
}


def close_loaders(loaders: Sequence[Loader], context: Context) -> Report:
    settings, log = context.settings, context.log
    names = configured_names(settings)
    if not any(places.exports(settings, name)[0].exists() for name in names):
        return Report(Outcome.OK, idle=True)  # the loaders have said why
    outcomes = [context.ledger.record(f"loader {name}").outcome or "" for name in names]
    warnings = [_WARNINGS.get(Outcome(outcome or Outcome.OK), "") for outcome in outcomes]
    today = day_of(time.time())
    mail_is_due = settings.email and not settings.offline and context.state.get(_MAILED_ON) != today
    is_current = context.state.get(_WRITTEN) == _stamp(settings, loaders, warnings)
    if is_current and not (mail_is_due or context.forced):
        return Report(Outcome.OK, idle=True)
    write_joined(settings, names)
    waiting, problems = _moderation(settings, loaders)
    _write_daily(settings)
    summaries = [summarise(settings, *pair) for pair in zip(names, warnings, strict=True)]
    html, path = report_html(summaries, waiting), places.place(settings, places.REPORT)
    with replacing(path) as file:
        file.write(html)
    if mail_is_due:
        problems += _mail(context, today, report_text(summaries, waiting), html)
    log.short(
        f"{path.name} was written; {count_of(waiting, 'value')} to decide in {places.PENDING}"
    )
    for problem in problems:
        log.problem(problem)
    context.state[_WRITTEN] = "" if problems else _stamp(settings, loaders, warnings)
    return Report(Outcome.PARTLY if problems else Outcome.OK)


def _stamp(settings: Settings, loaders: Sequence[Loader], warnings: list[str]) -> str:
    paths = [places.place(settings, name) for name in (*places.SHARED_TABLES, places.REPORT)]
    for loader in loaders:
        paths += [*places.exports(settings, loader.name), *loader.catalogs]
    files = [path.exists() and (path.stat().st_size, path.stat().st_mtime_ns) for path in paths]
    return fingerprint(settings.config_digest, warnings, files)


def _moderation(settings: Settings, loaders: Sequence[Loader]) -> tuple[int, list[str]]:
    """The faults are sought after the rewriting, so that their rows are those the user will see."""
    try:
        waiting = rewrite_pending(settings)
        faults = decision_faults(settings, loaders)
        problems = list(islice(faults, MOST_FAULTS_TOLD))
    except TableError as error:
        return 0, [f"{places.PENDING} is not brought up to date: {error}"]
    if more := sum(1 for _ in faults):
        problems.append(f"{more} more matches have faults too")
    return waiting, problems


def _write_daily(settings: Settings) -> None:
    days = query(settings, "SELECT DISTINCT substr(day, 1, 7) FROM days ORDER BY 1")
    a_month = """SELECT day, loader, category, active, new, gone FROM daily
        WHERE loader IN (SELECT loader FROM days) AND day BETWEEN ?1 AND ?1 || '-31'
        ORDER BY day, loader, category"""
    rows = (row for (month,) in days for row in query(settings, a_month, month))
    write_csv(places.place(settings, places.DAILY), DailyRow._fields, rows)


def _mail(context: Context, today: str, text: str, html: str) -> list[str]:
    from sitetext.jobs.mail import MailError, send_mail

    try:
        send_mail(context.settings, f"sitetext: listings report, {today}", text, html)
    except MailError as error:
        return [str(error)]
    context.state[_MAILED_ON] = today
    return []
