"""Fetch and authorise."""

from uuid import UUID

from django.shortcuts import get_object_or_404
from rest_framework.request import Request

from playhead_server.removal.models import DELETIONS, Erasure
from playhead_server.tenancy.access import access_tenant
from playhead_server.tenancy.roles import ERASE


def access_erasure(request: Request, erasure_id: UUID) -> Erasure:
    erasure = get_object_or_404(Erasure, id=erasure_id)
    # Whoever deleted a tenant, or a project that they were limited to, has no role there now.
    if not (erasure.scope in DELETIONS and request.auth is None and erasure.requester_id == request.user.pk):
        access_tenant(request, erasure.tenant_id, need=ERASE)
    return erasure
