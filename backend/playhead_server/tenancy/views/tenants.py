from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead_server.api.bodies import read_json_body
from playhead_server.api.paging import PageQuerySerializer, page_by_offset, page_of
from playhead_server.tenancy.access import access_tenant, reaches
from playhead_server.tenancy.models import Tenant
from playhead_server.tenancy.provisioning import change_tenant
from playhead_server.tenancy.roles import MANAGE_TENANT, OWN_TENANT
from playhead_server.tenancy.serializers import OwnTenantSerializer, TenantChangeSerializer, with_standing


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
