"""Find a step's call, make it ready, and send it."""

from dataclasses import replace

import msgspec
from django.db.models import Q
from rest_framework.request import Request

from playhead._providers import Api
from playhead_server.conversations.losses import loss_message
from playhead_server.conversations.models import Conversation, Event
from playhead_server.conversations.originals import Originals
from playhead_server.conversations.timeline import Step
from playhead_server.dialects.prices import OwnPrice
from playhead_server.dialects.types import Kind
from playhead_server.experiments.again.calling import Outgoing
from playhead_server.experiments.again.drafts import Draft, Unsendable
from playhead_server.experiments.again.harmless import made_harmless
from playhead_server.experiments.again.limits import MAX_NOTES
from playhead_server.experiments.again.recorded import RecordedCall, read_call
from playhead_server.experiments.again.room import taking_places
from playhead_server.experiments.again.shapes import translated
from playhead_server.experiments.again.tries import Tries
from playhead_server.gateway.limits import MAX_REQUEST_BYTES
from playhead_server.gateway.upstreams import Upstream
from playhead_server.tenancy.audit.models import Action
from playhead_server.tenancy.audit.recording import record
from playhead_server.tenancy.keyrings import keyring_of

_MOST_REPORTS = 8


def call_at(conversation: Conversation, step: Step) -> RecordedCall:
    """Where several instrumentations report one call, the step on screen need not be the one with its request."""
    if step.event.kind != Kind.LLM_CALL:
        raise Unsendable("Only a model call can be sent again.")
    shown = step.event.folded_into or step.event.span_id
    others = Event.objects.filter(Q(span_id=shown) | Q(folded_into=shown), trace=step.trace)
    others = others.exclude(span_id=step.event.span_id).order_by("start_ns")
    reports = [step, *(Step(step.trace, event, None) for event in others[:_MOST_REPORTS])]
    originals = Originals(keyring_of(conversation.project.tenant_id), [step])
    views = list(map(originals.view, reports))
    if loss := originals.loss(step):
        raise Unsendable(loss_message(loss, "this turn"))
    return read_call(views)


def ready(draft: Draft, api: Api | None) -> Draft:
    draft = translated(made_harmless(draft), api or draft.api)
    notes = list(dict.fromkeys(draft.notes))
    more = [f"And {len(notes) - MAX_NOTES:,} more."] if len(notes) > MAX_NOTES else []
    return replace(draft, notes=(*notes[:MAX_NOTES], *more))


def outgoing_of(draft: Draft, upstream: Upstream, key: str) -> Outgoing:
    if not isinstance(model := draft.request.get("model"), str) or not model:
        raise Unsendable("The request names no model. Give one.")
    if len(body := msgspec.json.encode(draft.request)) > MAX_REQUEST_BYTES:
        raise Unsendable(f"The request is over {MAX_REQUEST_BYTES // 2**20} MiB.")
    return Outgoing(upstream, draft.api, model, body, key)


def send_again(
    caller: Request, conversation: Conversation, call: RecordedCall, outgoing: Outgoing, count: int
) -> Tries:
    """The audit entry is committed before any payload leaves."""
    project = conversation.project
    prices = tuple(OwnPrice(**price) for price in project.prices)
    with taking_places(project.tenant_id, count):
        details = {"upstream": outgoing.upstream.name, "tries": count}
        record(caller, project, Action.CALL_SENT_AGAIN, conversation.id, **details)
    return Tries(outgoing, count, project.tenant_id, call.answer, prices)
