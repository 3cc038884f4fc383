from typing import Any
from uuid import UUID

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead_server.api.bodies import read_json_body
from playhead_server.api.fields import PeriodField
from playhead_server.lifecycle.retention.preview import preview_project, preview_tenant
from playhead_server.tenancy.access import access_project, access_tenant
from playhead_server.tenancy.roles import MANAGE_PROJECT, MANAGE_TENANT
from playhead_server.tenancy.serializers import TenantPeriodsSerializer


class ProjectPeriodSerializer(s.Serializer[Any]):
    retention_seconds = PeriodField()


class RetentionPreviewSerializer(s.Serializer[Any]):
    """What would go now."""

    projects = s.IntegerField(help_text="Those that would lose something.")
    conversations = s.IntegerField(help_text="Those that would go whole.")
    shortened_conversations = s.IntegerField(help_text="Those that would lose their earlier turns.")
    kept_conversations = s.IntegerField(help_text="Those with turns old enough to go, which are kept all the same.")
    turns = s.IntegerField()
    events = s.IntegerField()
    stored_bytes = s.IntegerField(help_text="Of warm and cold payloads.")
    metric_days = s.IntegerField(help_text="Days that would lose metrics.")


class ProjectPreviewView(APIView):
    @extend_schema(
        operation_id="preview_project_retention", request=ProjectPeriodSerializer, responses=RetentionPreviewSerializer
    )
    def post(self, request: Request, project_id: UUID) -> Response:
        project, _ = access_project(request, project_id, need=MANAGE_PROJECT)
        seconds = read_json_body(request, ProjectPeriodSerializer)["retention_seconds"]
        return Response(RetentionPreviewSerializer(preview_project(project, seconds, timezone.now())).data)


class TenantPreviewView(APIView):
    """Turns are counted in the projects that follow the tenant's period."""

    @extend_schema(
        operation_id="preview_tenant_retention", request=TenantPeriodsSerializer, responses=RetentionPreviewSerializer
    )
    def post(self, request: Request, tenant_id: UUID) -> Response:
        tenant = access_tenant(request, tenant_id, need=MANAGE_TENANT).member.tenant
        vars(tenant).update(read_json_body(request, TenantPeriodsSerializer))
        return Response(RetentionPreviewSerializer(preview_tenant(tenant, timezone.now())).data)
