from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead_server.api.bodies import read_json_body
from playhead_server.api.fields import PeriodField
from playhead_server.tenancy.access import access_tenant
from playhead_server.tenancy.models import Tenant
from playhead_server.tenancy.roles import MANAGE_PROJECTS, SEE_TIMINGS


class NamedSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    slug = serializers.CharField()
    name = serializers.CharField()


class TenantSerializer(NamedSerializer):
    retention_seconds = PeriodField()
    metrics_retention_seconds = PeriodField()


class TenantChangeSerializer(serializers.Serializer[Any]):
    retention_seconds = PeriodField(required=False)
    metrics_retention_seconds = PeriodField(required=False)


class TenantView(APIView):
    @extend_schema(operation_id="get_tenant", responses=TenantSerializer)
    def get(self, request: Request, tenant_id: UUID) -> Response:
        return Response(TenantSerializer(access_tenant(request, tenant_id, need=SEE_TIMINGS).member.tenant).data)

    @extend_schema(operation_id="change_tenant", request=TenantChangeSerializer, responses=TenantSerializer)
    def patch(self, request: Request, tenant_id: UUID) -> Response:
        access_tenant(request, tenant_id, need=MANAGE_PROJECTS)
        tenant = Tenant.objects.filter(id=tenant_id)
        tenant.update(**read_json_body(request, TenantChangeSerializer))
        return Response(TenantSerializer(tenant.get()).data)
