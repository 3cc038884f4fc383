from uuid import UUID

from django.shortcuts import get_object_or_404
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request

from playhead_server.quotas.measuring import live_tenants
from playhead_server.tenancy.models import Tenant


def require_operator(request: Request) -> None:
    """A token belongs to one tenant, whose admins can see it made and used. It never acts for the install."""
    if request.auth is not None:
        raise PermissionDenied("This is for an operator's browser. An API token cannot do it.")
    if not getattr(request.user, "is_operator", False):
        raise PermissionDenied("This is for the operators of this install.")


def access_as_operator(request: Request, tenant_id: UUID) -> Tenant:
    require_operator(request)
    return get_object_or_404(live_tenants(), id=tenant_id)
