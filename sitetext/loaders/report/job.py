"""The report job: writes the files that the loaders share, and mails the report."""

import time
from collections.abc import Sequence
from itertools import islice

from sitetext.base.files import output_stamp, replacing
from sitetext.base.wording import count_of
from sitetext.jobs.context import Context
from sitetext.jobs.job import Outcome, Report
from sitetext.loaders.db import history
from sitetext.loaders.db.index import mark_mailed
from sitetext.loaders.db.schema import day_of, writing
from sitetext.loaders.match.pending_file import decision_faults, rewrite_pending
from sitetext.loaders.match.tables import TableError
from sitetext.loaders.report.alerts import alert_mail
from sitetext.loaders.report.export import write_history, write_joined
from sitetext.loaders.report.page import report_html, report_text, summarise
from sitetext.loaders.settings import declared
from sitetext.loaders.settings.declared import PENDING, REPORT, Loader, exports, place
from sitetext.loaders.settings.load import configured_names
from sitetext.settings.declared import Settings

MOST_FAULTS_TOLD = 20
_WRITTEN, _MAILED_ON = "written", "mailed on"
_WARNINGS = {
    Outcome.PARTLY: "Some pages failed in the last run, so these figures may be incomplete.",
    Outcome.STALE: "The listings could not be read in the last run, so these figures are old.",
    Outcome.FAILED: "The last run failed, so these figures are old. The log says why.",
}


def run_report(loaders: Sequence[Loader], context: Context) -> Report:
    settings, log = context.settings, context.log
    names = configured_names(settings)
    if not any(exports(settings, name)[0].exists() for name in names):
        return Report(Outcome.OK, idle=True)  # the loaders have said why
    outcomes = [context.ledger.record(declared.job_name(name)).outcome or "" for name in names]
    warnings = [_WARNINGS.get(Outcome(outcome or Outcome.OK), "") for outcome in outcomes]
    today = day_of(time.time())
    mail_is_due = settings.email and not settings.offline and context.state.get(_MAILED_ON) != today
    alerts = history.alerts_to_mail(settings) if settings.email and not settings.offline else []
    is_current = context.state.get(_WRITTEN) == _stamp(settings, loaders, warnings)
    if is_current and not (mail_is_due or alerts or context.forced):
        return Report(Outcome.OK, idle=True)
    write_joined(settings, names)
    waiting, problems = _moderation(settings, loaders)
    write_history(settings, names)
    summaries = [summarise(settings, *pair) for pair in zip(names, warnings, strict=True)]
    html, path = report_html(summaries, waiting), place(settings, REPORT)
    with replacing(path) as file:
        file.write(html)
    if alerts and _mail(settings, *alert_mail(alerts), None, problems):
        with writing(settings) as records:
            mark_mailed(records, alerts[-1].id)
    if mail_is_due:
        subject, text = f"sitetext: listings report, {today}", report_text(summaries, waiting)
        if _mail(settings, subject, text, html, problems):
            context.state[_MAILED_ON] = today
    log.short(f"{path.name} was written; {count_of(waiting, 'value')} to decide in {PENDING}")
    for problem in problems:
        log.problem(problem)
    context.state[_WRITTEN] = "" if problems else _stamp(settings, loaders, warnings)
    return Report(Outcome.PARTLY if problems else Outcome.OK)


def _stamp(settings: Settings, loaders: Sequence[Loader], warnings: list[str]) -> str:
    paths = [place(settings, name) for name in (*declared.SHARED_TABLES, REPORT)]
    for loader in loaders:
        paths += [*exports(settings, loader.name), *loader.catalogs]
    return output_stamp(paths, settings.config_digest, warnings)


def _moderation(settings: Settings, loaders: Sequence[Loader]) -> tuple[int, list[str]]:
    """The faults are sought after the rewriting, so that their rows are those the user will see."""
    try:
        waiting = rewrite_pending(settings)
        faults = decision_faults(settings, loaders)
        problems = list(islice(faults, MOST_FAULTS_TOLD))
    except TableError as error:
        return 0, [f"{PENDING} is not brought up to date: {error}"]
    if more := sum(1 for _ in faults):
        problems.append(f"{more} more matches have faults too")
    return waiting, problems


def _mail(
    settings: Settings, subject: str, text: str, html: str | None, problems: list[str]
) -> bool:
    """True if it was sent. Else `problems` gets the cause, and the next run tries again."""
    from sitetext.jobs.mail import MailError, send_mail

    try:
        send_mail(settings, subject, text, html)
    except MailError as error:
        problems += [] if str(error) in problems else [str(error)]
        return False
    return True
