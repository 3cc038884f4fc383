from uuid import UUID

from django.http import Http404
from rest_framework.request import Request

from playhead_server.conversations.models import Conversation, FormerConversation, Trace
from playhead_server.tenancy.access import Standing, access_project
from playhead_server.tenancy.roles import Role


def access_conversation(request: Request, conversation_id: UUID, *, need: Role) -> tuple[Conversation, Standing]:
    """An id that a conversation used to have leads to where its trace is now."""
    conversations = Conversation.objects.all()
    conversation = (
        conversations.filter(id=conversation_id).first()
        or conversations.filter(id__in=Trace.objects.filter(key=conversation_id).values("conversation_id")).first()
        or conversations.filter(
            id__in=FormerConversation.objects.filter(id=conversation_id).values("trace__conversation_id")
        ).first()
    )
    if conversation is None:
        raise Http404
    conversation.project, standing = access_project(request, conversation.project_id, need=need)
    return conversation, standing
