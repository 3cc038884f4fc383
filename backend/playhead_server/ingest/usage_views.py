from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead_server.ingest.usage import quotas_and_usage_of
from playhead_server.quotas.serializers import QuotaWarningsSerializer, TenantQuotasSerializer
from playhead_server.tenancy.access import access_project, access_tenant
from playhead_server.tenancy.roles import MANAGE_TENANT, SEE_TIMINGS


class TenantQuotasView(APIView):
    @extend_schema(operation_id="get_quotas", responses=TenantQuotasSerializer)
    def get(self, request: Request, tenant_id: UUID) -> Response:
        access_tenant(request, tenant_id, need=MANAGE_TENANT)
        return Response(TenantQuotasSerializer(quotas_and_usage_of(tenant_id)).data)


class QuotaWarningsView(APIView):
    """What everyone in a project should know of its tenant's quotas."""

    @extend_schema(operation_id="get_quota_warnings", responses=QuotaWarningsSerializer)
    def get(self, request: Request, project_id: UUID) -> Response:
        project, _ = access_project(request, project_id, need=SEE_TIMINGS)
        return Response(QuotaWarningsSerializer(quotas_and_usage_of(project.tenant_id)["usage"]).data)
