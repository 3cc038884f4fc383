from uuid import UUID

from django.shortcuts import get_object_or_404
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request

from playhead_server.conversations.saved_views.models import SavedView
from playhead_server.tenancy.access import Standing, access_project
from playhead_server.tenancy.roles import ANNOTATE, MODERATE


def may_change(standing: Standing, view: SavedView) -> bool:
    return standing.may(ANNOTATE if view.author_id == standing.member.id else MODERATE)


def access_to_change(request: Request, view_id: UUID) -> tuple[SavedView, Standing]:
    view = get_object_or_404(SavedView, id=view_id)
    _, standing = access_project(request, view.project_id, need=ANNOTATE)
    if not may_change(standing, view):
        raise PermissionDenied("Only its author or an admin may change or delete a saved view.")
    return view, standing
