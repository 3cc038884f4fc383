from typing import Any
from uuid import UUID

from django.db.models import Count, Sum
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead_server.ingest.models import Batch, Quarantined
from playhead_server.tenancy.access import access_project
from playhead_server.tenancy.roles import SEE_TIMINGS


class StatsSerializer(serializers.Serializer[Any]):
    events = serializers.IntegerField()
    conversations = serializers.IntegerField()
    pending = serializers.IntegerField(help_text="Batches that are acknowledged and not yet indexed.")
    quarantined = serializers.IntegerField(help_text="Spans that are kept but could not be indexed.")


class StatsView(APIView):
    @extend_schema(operation_id="get_stats", responses=StatsSerializer)
    def get(self, request: Request, project_id: UUID) -> Response:
        project, _ = access_project(request, project_id, need=SEE_TIMINGS)
        # Read first, so that when nothing is pending the other numbers are complete.
        pending = Batch.objects.filter(project=project).count()
        held = Quarantined.objects.filter(project=project).aggregate(quarantined=Sum("span_count", default=0))
        indexed = project.conversations.aggregate(events=Sum("event_count", default=0), conversations=Count("id"))
        return Response(StatsSerializer({"pending": pending, **held, **indexed}).data)
