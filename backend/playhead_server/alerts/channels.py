"""One attempt to hand over one message. Nothing here touches the database."""

import hmac
import html
import json
import time
from base64 import b64encode
from dataclasses import dataclass, field
from uuid import UUID

from playhead_server.alerts.messages import Message
from playhead_server.alerts.models import Channel
from playhead_server.outbound.client import post
from playhead_server.outbound.mail import send_email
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
    message = letter.message
    send_email(letter.address, message.title, f"{message.summary}\n\nOpen the dashboard:\n{message.url}\n", letter.id)
