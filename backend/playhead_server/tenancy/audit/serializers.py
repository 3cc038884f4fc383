from typing import Any

from rest_framework import serializers as s

from playhead_server.api.fields import NanosecondTimeField
from playhead_server.api.paging import PageQuerySerializer
from playhead_server.tenancy.audit.models import Action

ACTIONS = Action.values
_ACTIONS_AND_KINDS = sorted({*ACTIONS, *(action.partition(".")[0] for action in ACTIONS)})


class AuditEntrySerializer(s.Serializer[Any]):
    id = s.CharField()
    time = s.DateTimeField()
    actor = s.CharField(help_text="An email address, or `command line`. For a token, that of the member who made it.")
    token_id = s.CharField(allow_null=True)
    address = s.CharField(allow_null=True, help_text="The caller's IP address.")
    action = s.ChoiceField(ACTIONS)
    target = s.CharField(help_text="The object's id. For a payload that was read, its conversation's.")
    project_id = s.CharField(allow_null=True)
    details = s.DictField()


class AuditFilterSerializer(s.Serializer[Any]):
    actor = s.CharField(required=False, max_length=254)
    action = s.ChoiceField(_ACTIONS_AND_KINDS, required=False, help_text="Or only the part before its dot.")
    target = s.UUIDField(required=False, help_text="Also finds the searches and exports that held a conversation.")
    project_id = s.UUIDField(required=False)
    token_id = s.UUIDField(required=False)

    def get_fields(self) -> dict[str, s.Field[Any, Any, Any, Any]]:
        return super().get_fields() | {name: NanosecondTimeField(required=False) for name in ("from", "to")}


class AuditQuerySerializer(AuditFilterSerializer, PageQuerySerializer):
    pass


class AuditExportSerializer(AuditFilterSerializer):
    format = s.ChoiceField(["csv", "jsonl"], default="csv")
