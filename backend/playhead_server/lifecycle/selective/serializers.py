from typing import Any

from rest_framework import serializers as s

from playhead_server.api.fields import FiniteFloatField

MAX_GRACE_SECONDS = 365 * 24 * 3600


class RecordingPolicySerializer(s.Serializer[Any]):
    is_selective = s.BooleanField()
    sampled_share = s.FloatField()
    grace_seconds = s.IntegerField()
    applies_since = s.DateTimeField(allow_null=True, help_text="Conversations that began earlier keep their payloads.")


class RecordingChangeSerializer(s.Serializer[Any]):
    """What is left out stays as it is."""

    is_selective = s.BooleanField()
    sampled_share = FiniteFloatField(min_value=0, max_value=1, required=False)
    grace_seconds = s.IntegerField(
        min_value=0,
        max_value=MAX_GRACE_SECONDS,
        required=False,
        help_text="How long a conversation must have received nothing before it is decided.",
    )


class RecordingPreviewQuerySerializer(s.Serializer[Any]):
    sampled_share = FiniteFloatField(min_value=0, max_value=1, required=False, help_text="By default, the project's.")


class RecordingPreviewSerializer(s.Serializer[Any]):
    """Each conversation that would be kept is counted under the first reason that applies."""

    conversations = s.IntegerField(help_text="How many of the latest were looked at.")
    kept = s.IntegerField()
    with_error = s.IntegerField()
    with_bad_feedback = s.IntegerField()
    pinned_or_held = s.IntegerField()
    sampled = s.IntegerField()
