from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead_server.api.bodies import read_json_body
from playhead_server.api.paging import PageQuerySerializer, page_by_offset, page_of
from playhead_server.conversations.saved_views import actions
from playhead_server.conversations.saved_views.access import access_to_change, may_change
from playhead_server.conversations.saved_views.bodies import body_of
from playhead_server.conversations.saved_views.models import SavedView
from playhead_server.conversations.saved_views.serializers import (
    NewSavedViewSerializer,
    SavedViewChangeSerializer,
    SavedViewSerializer,
)
from playhead_server.crypto.keyring import Keyring
from playhead_server.tenancy.access import Standing, access_project
from playhead_server.tenancy.keyrings import keyring_of
from playhead_server.tenancy.roles import ANNOTATE, READ_PAYLOADS


class SavedViewListView(APIView):
    @extend_schema(
        operation_id="list_saved_views", parameters=[PageQuerySerializer], responses=page_of(SavedViewSerializer)
    )
    def get(self, request: Request, project_id: UUID) -> Response:
        """In the order of their names."""
        project, standing = access_project(request, project_id, need=READ_PAYLOADS)
        keyring = keyring_of(project.tenant_id)
        views = [_show(keyring, view, standing) for view in SavedView.objects.filter(project=project)]
        return page_by_offset(request, sorted(views, key=lambda view: view["name"].casefold()), SavedViewSerializer)

    @extend_schema(operation_id="save_view", request=NewSavedViewSerializer, responses={201: SavedViewSerializer})
    def post(self, request: Request, project_id: UUID) -> Response:
        project, standing = access_project(request, project_id, need=ANNOTATE)
        view = actions.save_view(project, standing.member, **read_json_body(request, NewSavedViewSerializer))
        return Response(SavedViewSerializer(_show(keyring_of(project.tenant_id), view, standing)).data, 201)


class SavedViewView(APIView):
    @extend_schema(operation_id="change_saved_view", request=SavedViewChangeSerializer, responses=SavedViewSerializer)
    def patch(self, request: Request, view_id: UUID) -> Response:
        view, standing = access_to_change(request, view_id)
        keyring = keyring_of(standing.member.tenant_id)
        view = actions.change_view(keyring, view, **read_json_body(request, SavedViewChangeSerializer))
        return Response(SavedViewSerializer(_show(keyring, view, standing)).data)

    @extend_schema(operation_id="delete_saved_view", responses={204: None})
    def delete(self, request: Request, view_id: UUID) -> Response:
        view, _ = access_to_change(request, view_id)
        actions.delete_view(view)
        return Response(status=204)


def _show(keyring: Keyring, view: SavedView, standing: Standing) -> dict[str, Any]:
    columns = {"id": view.id, "created_at": view.created_ns, "may_change": may_change(standing, view)}
    return columns | vars(body_of(keyring, view))
