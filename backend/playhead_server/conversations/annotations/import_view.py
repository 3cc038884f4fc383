from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead_server.api.bodies import read_json_body
from playhead_server.conversations.annotations.models import AnnotationKind
from playhead_server.conversations.annotations.restoring import restore
from playhead_server.conversations.annotations.serializers import AnnotationImportSerializer, RestoredSerializer
from playhead_server.tenancy.credentials import bearer_secret, project_of_ingest_key


class AnnotationImportView(APIView):
    """Takes an ingest key, like the spans that these belong to. 409 means that those are not indexed yet."""

    authentication_classes = ()
    permission_classes = ()

    def get_authenticate_header(self, request: Request) -> str:
        return "Bearer"

    @extend_schema(operation_id="import_annotations", request=AnnotationImportSerializer, responses=RestoredSerializer)
    def post(self, request: Request) -> Response:
        project = project_of_ingest_key(bearer_secret(request.headers.get("Authorization", "")) or "")
        if project is None:
            raise AuthenticationFailed("Send one of the project's ingest keys as `Authorization: Bearer ...`.")
        sent = read_json_body(request, AnnotationImportSerializer)
        items = {kind: sent.get(f"{kind}s", []) for kind in AnnotationKind}
        new = restore(project, bytes.fromhex(sent["trace_id"]), items)
        return Response({f"{kind}s": new[kind] for kind in AnnotationKind})
