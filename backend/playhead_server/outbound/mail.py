"""The mail server is the operator's choice, not a tenant's, so it may be on a private network."""

import smtplib
import ssl
from contextlib import suppress
from email.utils import parseaddr
from uuid import UUID, uuid4

from django.conf import settings
from django.core.mail import EmailMessage
from django.core.mail.backends.smtp import EmailBackend

from playhead_server.outbound.client import TOTAL_SECONDS
from playhead_server.outbound.targets import NotSent

NO_EMAIL = "Email is not set up here. The operator must set PLAYHEAD_EMAIL_URL and PLAYHEAD_EMAIL_FROM."


def send_email(address: str, subject: str, body: str, message_id: UUID | None = None) -> None:
    """Raises NotSent."""
    if settings.EMAIL is None:
        raise NotSent(NO_EMAIL)
    sender = settings.EMAIL.sender
    headers = {
        "Message-ID": f"<{(message_id or uuid4()).hex}@{parseaddr(sender)[1].rpartition('@')[2]}>",
        "Auto-Submitted": "auto-generated",
    }
    email = EmailMessage(f"[Playhead] {subject}", body, sender, [address], headers=headers)
    backend = EmailBackend(timeout=TOTAL_SECONDS, **settings.EMAIL.connection)
    try:
        backend.open()
        backend.send_messages([email])
    except (OSError, ValueError) as error:
        raise NotSent(_trouble(error)) from None
    finally:
        # A message that was accepted is delivered, however the goodbye goes.
        with suppress(OSError):
            backend.close()


def _trouble(error: Exception) -> str:
    """The server's own words may quote the address."""
    match error:
        case smtplib.SMTPAuthenticationError():
            return "The mail server refused the login in PLAYHEAD_EMAIL_URL."
        case smtplib.SMTPRecipientsRefused():
            return "The mail server refused the recipient."
        case smtplib.SMTPResponseException():
            return f"The mail server answered with code {error.smtp_code}."
        case smtplib.SMTPNotSupportedError():
            return "The mail server lacks the TLS or login that PLAYHEAD_EMAIL_URL asks for."
        case ssl.SSLError():
            return "TLS with the mail server failed."
        case ValueError():
            return "The message could not be written as an email."
    return "The mail server could not be reached, or broke off."
