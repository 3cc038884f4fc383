"""One attempt to hand over one message. Nothing here touches the database."""

import hmac
import html
import json
import smtplib
import ssl
import time
from base64 import b64encode
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parseaddr
from uuid import UUID

from django.conf import settings
from django.core.mail import EmailMessage
from django.core.mail.backends.smtp import EmailBackend

from playhead_server.alerts.destinations import NO_EMAIL
from playhead_server.alerts.messages import Message
from playhead_server.alerts.models import Channel
from playhead_server.outbound.client import TOTAL_SECONDS, post
from playhead_server.outbound.targets import NotSent


@dataclass(frozen=True)
class Letter:
    id: UUID
    """The same in every attempt, so that a receiver can drop a repeat."""
    message: Message
    channel: str
    address: str = field(repr=False)
    secret: bytes = field(repr=False)


def send(letter: Letter) -> str | None:
    """The cause, if it failed."""
    try:
        (_send_webhook if letter.channel == Channel.WEBHOOK else _send_email)(letter)
    except NotSent as error:
        return str(error)
    return None


def signature(secret: bytes, message_id: str, timestamp: str, body: bytes) -> str:
    """As Standard Webhooks specifies."""
    return "v1," + b64encode(hmac.digest(secret, f"{message_id}.{timestamp}.".encode() + body, "sha256")).decode()


def _send_webhook(letter: Letter) -> None:
    message = letter.message
    # Slack gives a meaning to exactly &, < and >.
    title, summary, url = (html.escape(text, quote=False) for text in (message.title, message.summary, message.url))
    fields = {
        "text": f"*{title}*\n{summary}\n<{url}|Open the dashboard>",
        "type": message.type,
        "timestamp": message.timestamp,
        "data": message.data | {"summary": message.summary, "url": message.url},
    }
    body, message_id, timestamp = json.dumps(fields).encode(), f"msg_{letter.id.hex}", str(int(time.time()))
    headers = {
        "Content-Type": "application/json",
        "webhook-id": message_id,
        "webhook-timestamp": timestamp,
        "webhook-signature": signature(letter.secret, message_id, timestamp, body),
    }
    status = post(letter.address, body, headers).status
    if status // 100 != 2:
        hint = " Redirects are not followed." if status // 100 == 3 else ""
        raise NotSent(f"The receiver answered with status {status}.{hint}")


def _send_email(letter: Letter) -> None:
    """The mail server is the operator's choice, not a tenant's, so it may be on a private network."""
    if settings.EMAIL is None:
        raise NotSent(NO_EMAIL)
    message, sender = letter.message, settings.EMAIL.sender
    headers = {
        "Message-ID": f"<{letter.id.hex}@{parseaddr(sender)[1].rpartition('@')[2]}>",
        "Auto-Submitted": "auto-generated",
    }
    body = f"{message.summary}\n\nOpen the dashboard:\n{message.url}\n"
    email = EmailMessage(f"[Playhead] {message.title}", body, sender, [letter.address], headers=headers)
    backend = EmailBackend(timeout=TOTAL_SECONDS, **settings.EMAIL.connection)
    try:
        backend.open()
        backend.send_messages([email])
    except (OSError, ValueError) as error:
        raise NotSent(_email_trouble(error)) from None
    finally:
        # A message that was accepted is delivered, however the goodbye goes.
        with suppress(OSError):
            backend.close()


def _email_trouble(error: Exception) -> str:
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
