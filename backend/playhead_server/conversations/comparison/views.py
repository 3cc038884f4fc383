from uuid import UUID

from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead_server.conversations.access import access_conversation
from playhead_server.conversations.comparison.comparing import compare_conversations
from playhead_server.conversations.comparison.serializers import ComparisonSerializer
from playhead_server.tenancy.roles import READ_PAYLOADS


class ComparisonView(APIView):
    """This conversation is A, and the other is B. They may be in different projects of one tenant."""

    @extend_schema(operation_id="compare_conversations", responses=ComparisonSerializer)
    def get(self, request: Request, conversation_id: UUID, other_id: UUID) -> Response:
        a, _ = access_conversation(request, conversation_id, need=READ_PAYLOADS)
        b, _ = access_conversation(request, other_id, need=READ_PAYLOADS)
        # A member may belong to both tenants.
        if a.project.tenant_id != b.project.tenant_id:
            raise Http404
        return Response(compare_conversations(a, b).to_dict())
