"""Sends mail by SMTP. A password travels only over verified TLS."""

import smtplib
import socket
import ssl
from email.message import EmailMessage
from email.utils import formatdate, make_msgid

from sitetext.base.secrets import mask
from sitetext.base.threads import within
from sitetext.base.wording import one_line
from sitetext.settings.declared import Email, Settings

IMPLICIT_TLS_PORT = 465
THIS_MACHINE = ("localhost", "127.0.0.1", "::1")

Refused = dict[str, tuple[int, bytes]]  # an address -> the code and the words of the refusal


class MailError(Exception):
    """A mail did not reach everyone. If it `was_sent` to some, it is not to be sent again."""

    def __init__(self, message: str, was_sent: bool = False) -> None:
        super().__init__(message)
        self.was_sent = was_sent


def send_mail(settings: Settings, subject: str, text: str, html: str | None = None) -> None:
    """`html` is attached as report.html, since mail programs drop inline charts."""
    email, timeout = settings.email, settings.fetching.timeout_seconds
    if not email:
        return
    subject, text = mask(subject, settings.secrets), mask(text, settings.secrets)
    server = f"{email.host}:{email.port}"
    try:
        message = _compose(email, subject, text, html)
        refused = within(timeout, lambda: _deliver(email, message, timeout))
    except smtplib.SMTPRecipientsRefused as error:
        raise MailError(_refusal(server, error.recipients)) from None
    except (OSError, ValueError) as error:
        is_secret = isinstance(error, UnicodeError)  # its text would quote the password
        cause = "the password is not ASCII" if is_secret else str(error) or "timed out"
        raise MailError(f"EMAIL: cannot send through {server}: {cause}") from None
    if refused:
        raise MailError(_refusal(server, refused), was_sent=True)


def _refusal(server: str, refused: Refused) -> str:
    each = (f"{to} ({code} {why.decode(errors='replace')})" for to, (code, why) in refused.items())
    return f"EMAIL: {server} refused the mail for {', '.join(each)}"


def _compose(email: Email, subject: str, text: str, html: str | None) -> EmailMessage:
    message = EmailMessage()
    message["Subject"] = one_line(subject)
    message["From"] = email.from_ or email.to[0]
    message["To"] = ", ".join(email.to)
    message["Date"] = formatdate(localtime=True)
    message["Message-ID"] = make_msgid(domain=socket.gethostname())
    message.set_content("\n".join(map(one_line, text.split("\n"))), cte="quoted-printable")
    if html:
        message.add_attachment(html, subtype="html", filename="report.html", cte="base64")
    return message


def _deliver(email: Email, message: EmailMessage, timeout: float) -> Refused:
    tls = ssl.create_default_context()
    if email.port == IMPLICIT_TLS_PORT:
        server: smtplib.SMTP = smtplib.SMTP_SSL(
            email.host, email.port, timeout=timeout, context=tls
        )
    else:
        server = smtplib.SMTP(email.host, email.port, timeout=timeout)
    with server:
        server.ehlo()
        # A host's own relay seldom has a certificate that can be verified, and needs none.
        wants_tls = server.has_extn("starttls") and email.host not in THIS_MACHINE
        if email.port != IMPLICIT_TLS_PORT and (email.password or wants_tls):
            server.starttls(context=tls)
        if email.user and email.password:
            server.login(email.user, email.password)
        return server.send_message(message)
