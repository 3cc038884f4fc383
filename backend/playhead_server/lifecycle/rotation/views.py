from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from playhead_server.lifecycle.rotation.data_keys import latest_rotation, start_rotation
from playhead_server.tenancy.access import access_tenant
from playhead_server.tenancy.models import DataKey
from playhead_server.tenancy.roles import OWN_TENANT


class KeyRotationSerializer(s.Serializer[Any]):
    """The tenant's data key, and the rotation that made it."""

    version = s.IntegerField()
    older_versions = s.IntegerField(help_text="How many are still kept. Each goes a day after nothing needs it.")
    started_at = s.DateTimeField(allow_null=True, help_text="Null if the key has never been rotated.")
    completed_at = s.DateTimeField(allow_null=True, help_text="Null until everything is under this version.")
    reencrypted = s.IntegerField(help_text="Stored values, so far.")
    unreadable = s.IntegerField(help_text="Damaged values, for whose sake older versions are kept.")


class KeyRotationView(APIView):
    @extend_schema(operation_id="get_key_rotation", responses=KeyRotationSerializer)
    def get(self, request: Request, tenant_id: UUID) -> Response:
        access_tenant(request, tenant_id, need=OWN_TENANT)
        return Response(_state(tenant_id))

    @extend_schema(operation_id="start_key_rotation", request=None, responses={202: KeyRotationSerializer})
    def post(self, request: Request, tenant_id: UUID) -> Response:
        """Adds a version of the data key. What is stored is then re-encrypted in the background."""
        access_tenant(request, tenant_id, need=OWN_TENANT)
        start_rotation(request, tenant_id)
        return Response(_state(tenant_id), status=202)


def _state(tenant_id: UUID) -> dict[str, Any]:
    rotation = latest_rotation(tenant_id)
    never = {"version": 1, "started_at": None, "completed_at": None, "reencrypted": 0, "unreadable": 0}
    state: dict[str, Any] = vars(rotation) if rotation else never
    older = DataKey.objects.filter(tenant_id=tenant_id, version__lt=state["version"]).count()
    return KeyRotationSerializer(state | {"older_versions": older}).data
