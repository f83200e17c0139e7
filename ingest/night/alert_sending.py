"""Delivers a message by e-mail and by webhook."""

import socket

from ingest.config.credentials import variable
from ingest.config.quality import Alerts
from ingest.errors import IngestError

TIMEOUT = 20
TLS_PORT = 465  # speaks TLS from the first byte


def send(settings: Alerts, subject: str, lines: list[str]) -> list[str]:
    """Tries each way that is set up, and returns why any failed."""
    failures = []
    for is_wanted, deliver in ((settings.to, _mail), (settings.webhook_env, _post)):
        try:
            if is_wanted:
                deliver(settings, f"vivo-ingest: {subject}", lines)
        except IngestError as error:
            failures.append(str(error))
    return failures


def _mail(settings: Alerts, subject: str, lines: list[str]) -> None:
    import smtplib
    import ssl
    from email.message import EmailMessage
    from email.utils import formatdate, make_msgid, parseaddr

    # Relays turn away a greeting that is no full host name, and mail without a Message-ID.
    own_name = name if "." in (name := socket.gethostname()) else parseaddr(settings.sender)[1].rpartition("@")[2]
    host, port, context = settings.smtp_host or "", settings.smtp_port, ssl.create_default_context()
    try:
        message = EmailMessage()
        message["Subject"], message["Date"], message["Message-ID"] = subject, formatdate(), make_msgid(domain=own_name)
        message["From"], message["To"] = settings.sender, ", ".join(settings.to)
        message.set_content("\n\n".join(lines), cte="quoted-printable")
        with (
            smtplib.SMTP_SSL(host, port, own_name, timeout=TIMEOUT, context=context)
            if port == TLS_PORT
            else smtplib.SMTP(host, port, own_name, TIMEOUT)
        ) as server:
            if settings.encrypts and port != TLS_PORT:
                server.starttls(context=context)
            if settings.user_env and settings.password_env:
                server.login(variable(settings.user_env), variable(settings.password_env))
            refused = server.send_message(message)
    except (OSError, ValueError) as error:
        raise IngestError(f"the mail server {host} did not take it: {error}") from error
    if refused:
        raise IngestError(f"the mail server {host} did not take it for {', '.join(refused)}")


def _post(settings: Alerts, subject: str, lines: list[str]) -> None:
    """The address may be a secret, so no message repeats it. `text` is what chat services show."""
    import requests

    address = variable(settings.webhook_env or "")
    body = {"subject": subject, "lines": lines, "text": "\n".join([subject, *lines])}
    try:
        status = requests.post(address, json=body, timeout=TIMEOUT, allow_redirects=False).status_code
    except requests.RequestException as error:
        raise IngestError(f"the webhook cannot be reached ({type(error).__name__})") from None
    if not 200 <= status < 300:
        raise IngestError(f"the webhook answered with status {status}")
