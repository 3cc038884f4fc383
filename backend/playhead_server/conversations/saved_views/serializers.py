from typing import Any

import msgspec
from rest_framework import serializers as s

from playhead_server.api.fields import NanosecondTimeField
from playhead_server.conversations.annotations.serializers import WordsField
from playhead_server.conversations.saved_views.limits import MAX_FILTER_BYTES, MAX_NAME_LENGTH
from playhead_server.conversations.search.serializers import ConversationFilterSerializer


class SavedFiltersSerializer(ConversationFilterSerializer):
    range = s.ChoiceField(
        ["15m", "1h", "6h", "24h", "7d", "30d", "all"],
        required=False,
        help_text="Counts back from when the view is opened, in place of `from` and `to`.",
    )

    def to_internal_value(self, data: Any) -> Any:
        # A misspelt filter that was dropped would leave a view of everyone's conversations.
        if isinstance(data, dict) and (unknown := sorted(data.keys() - self.fields.keys())):
            raise s.ValidationError({unknown[0][:50]: "There is no such filter."})
        return super().to_internal_value(data)

    def validate_q(self, text: str) -> Any:
        """Checked as the list checks it, but kept as it was typed."""
        super().validate_q(text)
        return text

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "range" in attrs and attrs.keys() & {"from", "to"}:
            raise s.ValidationError("Give `range`, or `from` and `to`, but not both.")
        if (size := len(msgspec.json.encode(attrs))) > MAX_FILTER_BYTES:
            raise s.ValidationError(f"These are {size:,} bytes long. The limit is {MAX_FILTER_BYTES:,}.")
        return super().validate(attrs)


class NameField(WordsField):
    def to_internal_value(self, data: Any) -> str:
        return " ".join(super().to_internal_value(data).split())


class NewSavedViewSerializer(s.Serializer[Any]):
    name = NameField(MAX_NAME_LENGTH)
    filters = SavedFiltersSerializer()


class SavedViewChangeSerializer(s.Serializer[Any]):
    name = NameField(MAX_NAME_LENGTH, required=False)
    filters = SavedFiltersSerializer(required=False, help_text="They replace all that it had.")


class SavedViewSerializer(s.Serializer[Any]):
    id = s.UUIDField()
    name = s.CharField()
    filters = SavedFiltersSerializer()
    author = s.CharField(help_text="The email of the member who saved it.")
    created_at = NanosecondTimeField()
    may_change = s.BooleanField(help_text="Whether the caller may change and delete it.")
