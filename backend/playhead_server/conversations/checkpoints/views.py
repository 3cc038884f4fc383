from uuid import UUID

from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead_server.api.bodies import read_query
from playhead_server.api.paging import PageQuerySerializer, page, page_of, slice_of
from playhead_server.conversations.access import access_conversation
from playhead_server.conversations.checkpoints.reading import Checkpoints
from playhead_server.conversations.checkpoints.serializers import CheckpointDetailSerializer, CheckpointSerializer
from playhead_server.conversations.inspection.replay import Replay
from playhead_server.tenancy.keyrings import keyring_of
from playhead_server.tenancy.roles import READ_PAYLOADS


def _open(request: Request, conversation_id: UUID) -> Checkpoints:
    conversation, _ = access_conversation(request, conversation_id, need=READ_PAYLOADS)
    return Checkpoints(Replay.of(conversation, keyring_of(conversation.project.tenant_id)))


class CheckpointListView(APIView):
    """The checkpoints of the conversation's LangGraph graphs, in the order in which they were reached."""

    @extend_schema(
        operation_id="list_checkpoints", parameters=[PageQuerySerializer], responses=page_of(CheckpointSerializer)
    )
    def get(self, request: Request, conversation_id: UUID) -> Response:
        listed = _open(request, conversation_id).listed()
        return page(request, *slice_of(listed, read_query(request, PageQuerySerializer)))


class CheckpointView(APIView):
    """A graph's state at a checkpoint, and how it differs from the one before."""

    @extend_schema(operation_id="get_checkpoint", responses=CheckpointDetailSerializer)
    def get(self, request: Request, conversation_id: UUID, checkpoint_id: str) -> Response:
        if (detail := _open(request, conversation_id).detail(checkpoint_id)) is None:
            raise Http404
        return Response(detail)
