from typing import Any

from rest_framework import serializers as s

from playhead_server.api.paging import PageQuerySerializer
from playhead_server.conversations.keeps.actions import MAX_REASON_LENGTH


class NewHoldSerializer(s.Serializer[Any]):
    reason = s.CharField(max_length=MAX_REASON_LENGTH)


class HoldQuerySerializer(PageQuerySerializer):
    conversation_id = s.UUIDField(required=False)


class HoldSerializer(s.Serializer[Any]):
    id = s.CharField()
    conversation_id = s.CharField()
    reason = s.CharField()
    author = s.CharField(allow_null=True, help_text="Null once they have left the tenant.")
    created_at = s.DateTimeField()
    is_erasure_waiting = s.BooleanField(help_text="The conversation is erased once its last hold is released.")
