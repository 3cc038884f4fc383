from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead_server.lifecycle.tiering.usage import usage_of
from playhead_server.tenancy.access import access_project
from playhead_server.tenancy.roles import MANAGE_PROJECT


class TierUsageSerializer(s.Serializer[Any]):
    blobs = s.IntegerField(help_text="Chunks, segments or objects.")
    sent_bytes = s.IntegerField(help_text="As uncompressed OTLP protobuf.")
    stored_bytes = s.IntegerField(help_text="Compressed and encrypted.")


class StorageSerializer(s.Serializer[Any]):
    """Payloads alone: the index is not counted."""

    hot = TierUsageSerializer()
    warm = TierUsageSerializer()
    cold = TierUsageSerializer()
    oldest_received_at = s.DateTimeField(allow_null=True)
    object_store = s.ChoiceField(["s3", "folder"], allow_null=True, help_text="With none, nothing goes cold.")
    awaiting_upload = s.IntegerField(help_text="Segments that are old enough to go cold.")
    awaiting_deletion = s.IntegerField(help_text="Objects whose keys are already destroyed.")
    problem = s.CharField(allow_null=True, help_text="What is wrong with the object store.")


class StorageView(APIView):
    @extend_schema(operation_id="get_storage", responses=StorageSerializer)
    def get(self, request: Request, project_id: UUID) -> Response:
        project, _ = access_project(request, project_id, need=MANAGE_PROJECT)
        return Response(StorageSerializer(usage_of(project)).data)
