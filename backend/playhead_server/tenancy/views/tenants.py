from typing import Any, TypeVar
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead_server.api.bodies import read_json_body
from playhead_server.api.fields import PeriodField
from playhead_server.api.paging import PageQuerySerializer, page_by_offset, page_of
from playhead_server.tenancy.access import Standing, access_tenant, reaches
from playhead_server.tenancy.models import MAX_NAME_LENGTH, Project, Tenant
from playhead_server.tenancy.provisioning import change_tenant
from playhead_server.tenancy.roles import ABILITY_NAMES, MANAGE_TENANT, OWN_TENANT, Role

Row = TypeVar("Row", Tenant, Project)


class NamedSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    slug = serializers.CharField()
    name = serializers.CharField()


class TenantSerializer(NamedSerializer):
    retention_seconds = PeriodField()
    metrics_retention_seconds = PeriodField()


class OwnTenantSerializer(TenantSerializer):
    role = serializers.ChoiceField(
        Role.choices, allow_null=True, help_text="The caller's. Null if limited to projects."
    )
    abilities = serializers.ListField(child=serializers.ChoiceField(ABILITY_NAMES), help_text="The caller's.")


class TenantPeriodsSerializer(serializers.Serializer[Any]):
    retention_seconds = PeriodField(required=False)
    metrics_retention_seconds = PeriodField(required=False)


class TenantChangeSerializer(TenantPeriodsSerializer):
    name = serializers.CharField(max_length=MAX_NAME_LENGTH, required=False, help_text="For an owner.")


class TenantListView(APIView):
    @extend_schema(
        operation_id="list_tenants", parameters=[PageQuerySerializer], responses=page_of(OwnTenantSerializer)
    )
    def get(self, request: Request) -> Response:
        mine = reaches(request)
        tenants = Tenant.objects.filter(id__in=mine).order_by("slug")
        shown = [with_standing(tenant, mine[tenant.id].standing()) for tenant in tenants]
        return page_by_offset(request, shown, OwnTenantSerializer)


class TenantView(APIView):
    @extend_schema(operation_id="get_tenant", responses=OwnTenantSerializer)
    def get(self, request: Request, tenant_id: UUID) -> Response:
        standing = access_tenant(request, tenant_id, need=None)
        return Response(OwnTenantSerializer(with_standing(standing.member.tenant, standing)).data)

    @extend_schema(operation_id="change_tenant", request=TenantChangeSerializer, responses=OwnTenantSerializer)
    def patch(self, request: Request, tenant_id: UUID) -> Response:
        standing = access_tenant(request, tenant_id, need=MANAGE_TENANT)
        changes = read_json_body(request, TenantChangeSerializer)
        if "name" in changes:
            standing.require(OWN_TENANT)
        change_tenant(request, tenant_id, changes)
        return Response(OwnTenantSerializer(with_standing(Tenant.objects.get(id=tenant_id), standing)).data)


def with_standing(row: Row, standing: Standing) -> Row:
    vars(row).update(role=standing.role, abilities=standing.abilities)
    return row
