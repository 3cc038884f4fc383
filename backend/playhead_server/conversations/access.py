from uuid import UUID

from django.http import Http404
from rest_framework.request import Request

from playhead_server.conversations import ids
from playhead_server.conversations.models import Conversation, FormerConversation, Trace
from playhead_server.conversations.timeline import Step, find_step
from playhead_server.tenancy.access import Standing, access_project
from playhead_server.tenancy.audit.models import Action
from playhead_server.tenancy.audit.recording import record_reading
from playhead_server.tenancy.keyrings import keyring_of
from playhead_server.tenancy.roles import READ_PAYLOADS, Ability


def find_conversation(conversation_id: UUID) -> Conversation | None:
    """An id that a conversation used to have leads to where its trace is now."""
    conversations = Conversation.objects.all()
    return (
        conversations.filter(id=conversation_id).first()
        or conversations.filter(id__in=Trace.objects.filter(key=conversation_id).values("conversation_id")).first()
        or conversations.filter(
            id__in=FormerConversation.objects.filter(id=conversation_id).values("trace__conversation_id")
        ).first()
    )


def first_turn_of(conversation: Conversation) -> int | None:
    return conversation.traces.order_by("received_at").values_list("id", flat=True).first()


def find_again(conversation: Conversation, first_turn: int | None) -> Conversation:
    """Under the project's lock, after reading it outside: it may have joined another, or lost what was read."""
    if (current := find_conversation(conversation.id)) is None or not current.traces.filter(
        id=first_turn or 0
    ).exists():
        raise Http404
    return current


def access_conversation(request: Request, conversation_id: UUID, *, need: Ability) -> tuple[Conversation, Standing]:
    """To need its payloads is to open it, and goes into the audit log."""
    if (conversation := find_conversation(conversation_id)) is None:
        raise Http404
    conversation.project, standing = access_project(request, conversation.project_id, need=need)
    if need is READ_PAYLOADS:
        record_reading(request, conversation.project, Action.CONVERSATION_OPENED, conversation.id)
    return conversation, standing


def access_step(conversation: Conversation, event_id: str) -> Step:
    """Of a conversation that came from `access_conversation`."""
    if (wanted := ids.split_event_id(event_id)) is None:
        raise Http404
    trace_id, span_id = wanted
    keyring = keyring_of(conversation.project.tenant_id)
    step = find_step(conversation, ids.trace_key(keyring, conversation.project_id, trace_id), span_id)
    if step is None:
        raise Http404
    return step
