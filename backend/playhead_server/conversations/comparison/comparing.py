"""Stream two conversations' payloads through the comparison, which keeps none of them."""

from collections.abc import Iterator
from dataclasses import fields
from typing import Any

from playhead._comparison import Comparison, compare
from playhead_server.api.problems import Unprocessable
from playhead_server.conversations.models import Conversation
from playhead_server.conversations.originals import Originals
from playhead_server.conversations.payloads import event_fields
from playhead_server.conversations.timeline import steps_of
from playhead_server.dialects.interpret import read_failure
from playhead_server.dialects.view import SpanView
from playhead_server.tenancy.keyrings import keyring_of

MAX_EVENTS = 20_000
MAX_MIB = 512
_INSTEAD = "Compare them in Python, with playhead.Replayer.diff."


def compare_conversations(a: Conversation, b: Conversation) -> Comparison:
    if (most := max(a.event_count, b.event_count)) > MAX_EVENTS:
        raise Unprocessable(f"One conversation has {most:,} events, and the limit is {MAX_EVENTS:,}. {_INSTEAD}")
    return compare(_events(a), _events(b))


def _events(conversation: Conversation) -> Iterator[dict[str, Any]]:
    steps = steps_of(conversation)
    originals = Originals(keyring_of(conversation.project.tenant_id), steps)
    size = 0
    for step in steps:
        if step.event.folded_into is not None:
            yield event_fields(step)
            continue
        size += len(originals.raw(step)[0].body)
        if size > MAX_MIB * 2**20:
            raise Unprocessable(f"One conversation's spans are over the limit of {MAX_MIB} MiB. {_INSTEAD}")
        yield event_fields(step) | _payload(originals.view(step), originals)


def _payload(view: SpanView, originals: Originals) -> dict[str, Any]:
    """As in `event_detail`, but attributes stay undecoded until asked for: they hold each prompt a second time."""
    content, failure = originals.content(view), read_failure(view)
    return {field.name: getattr(content, field.name) for field in fields(content)} | {
        "error": failure and {"type": failure.type, "message": failure.message},
        "attributes": view.attributes,
    }
