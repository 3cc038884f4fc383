from uuid import UUID

from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead_server.api.bodies import read_query
from playhead_server.api.paging import offset_of, page, page_of
from playhead_server.api.rendering import saved_as
from playhead_server.tenancy.access import access_tenant
from playhead_server.tenancy.audit.files import as_csv, as_json_lines
from playhead_server.tenancy.audit.finding import find_entries, in_batches
from playhead_server.tenancy.audit.serializers import AuditEntrySerializer, AuditExportSerializer, AuditQuerySerializer
from playhead_server.tenancy.roles import READ_AUDIT

_FORMATS = {"csv": (as_csv, "text/csv"), "jsonl": (as_json_lines, "application/x-ndjson")}


class AuditView(APIView):
    @extend_schema(
        operation_id="list_audit_entries", parameters=[AuditQuerySerializer], responses=page_of(AuditEntrySerializer)
    )
    def get(self, request: Request, tenant_id: UUID) -> Response:
        """The newest first."""
        access_tenant(request, tenant_id, need=READ_AUDIT)
        query = read_query(request, AuditQuerySerializer)
        entries, limit = find_entries(tenant_id, query), query["limit"]
        found = list((entries.filter(id__lte=offset_of(query)) if "cursor" in query else entries)[: limit + 1])
        cursor = str(found[limit].id) if len(found) > limit else None
        return page(request, AuditEntrySerializer(found[:limit], many=True).data, cursor)


class AuditExportView(APIView):
    @extend_schema(
        operation_id="export_audit_entries",
        parameters=[AuditExportSerializer],
        responses={(200, media_type): OpenApiTypes.BINARY for _, media_type in _FORMATS.values()},
    )
    def get(self, request: Request, tenant_id: UUID) -> StreamingHttpResponse:
        access_tenant(request, tenant_id, need=READ_AUDIT)
        query = read_query(request, AuditExportSerializer)
        write, media_type = _FORMATS[query["format"]]
        return StreamingHttpResponse(
            write(in_batches(find_entries(tenant_id, query))),
            content_type=f"{media_type}; charset=utf-8",
            headers=saved_as(f"audit.{query['format']}"),
        )
