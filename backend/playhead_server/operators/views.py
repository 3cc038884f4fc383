from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead_server.api.bodies import read_json_body, read_query
from playhead_server.api.paging import PageQuerySerializer, page, page_of, slice_of
from playhead_server.ingest.usage import with_usage
from playhead_server.operators import actions
from playhead_server.operators import serializers as shapes
from playhead_server.operators.access import access_as_operator, require_operator
from playhead_server.operators.overview import overview
from playhead_server.quotas.limits import set_quotas
from playhead_server.quotas.measuring import live_tenants
from playhead_server.quotas.serializers import QuotaChangeSerializer
from playhead_server.tenancy.models import Tenant
from playhead_server.tenancy.team.invitation_views import deliver
from playhead_server.tenancy.team.serializers import SentInvitationSerializer

_BROWSER_ONLY: Any = [{"cookieAuth": []}]


class HostedTenantListView(APIView):
    @extend_schema(
        operation_id="list_hosted_tenants",
        auth=_BROWSER_ONLY,
        parameters=[PageQuerySerializer],
        responses=page_of(shapes.HostedTenantSerializer),
    )
    def get(self, request: Request) -> Response:
        require_operator(request)
        found, cursor = slice_of(with_usage(live_tenants()).order_by("slug"), read_query(request, PageQuerySerializer))
        return page(request, shapes.HostedTenantSerializer(overview(found), many=True).data, cursor)

    @extend_schema(
        operation_id="create_tenant",
        auth=_BROWSER_ONLY,
        request=shapes.NewTenantSerializer,
        responses={201: shapes.CreatedTenantSerializer},
    )
    def post(self, request: Request) -> Response:
        require_operator(request)
        invitation, path = actions.create_tenant(request, **read_json_body(request, shapes.NewTenantSerializer))
        return Response({"tenant": _shown(invitation.tenant_id), "invitation": deliver(request, invitation, path)}, 201)


class FirstOwnerView(APIView):
    @extend_schema(
        operation_id="invite_first_owner",
        auth=_BROWSER_ONLY,
        request=shapes.FirstOwnerSerializer,
        responses={201: SentInvitationSerializer},
    )
    def post(self, request: Request, tenant_id: UUID) -> Response:
        tenant = access_as_operator(request, tenant_id)
        email = read_json_body(request, shapes.FirstOwnerSerializer)["owner_email"]
        return Response(deliver(request, *actions.invite_first_owner(request, tenant, email)), 201)


class HostedQuotasView(APIView):
    @extend_schema(
        operation_id="set_quotas",
        auth=_BROWSER_ONLY,
        request=QuotaChangeSerializer,
        responses=shapes.HostedTenantSerializer,
    )
    def patch(self, request: Request, tenant_id: UUID) -> Response:
        access_as_operator(request, tenant_id)
        set_quotas(request, tenant_id, read_json_body(request, QuotaChangeSerializer))
        return Response(_shown(tenant_id))


def _shown(tenant_id: UUID) -> dict[str, Any]:
    [tenant] = overview([with_usage(Tenant.objects.all()).get(id=tenant_id)])
    return shapes.HostedTenantSerializer(tenant).data
