"""The shapes of conversations, turns and events in the API."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s

from playhead_server.api.fields import NanosecondTimeField, ScaledField
from playhead_server.conversations.losses import describe_loss
from playhead_server.conversations.models import Trace
from playhead_server.conversations.texts import Text
from playhead_server.dialects.prices import NANO
from playhead_server.dialects.types import Kind

KINDS = [kind.value for kind in Kind]
STATUSES = ["ok", "error"]


class GapSerializer(s.Serializer[Any]):
    code = s.CharField()
    event_id = s.CharField(allow_null=True)
    message = s.CharField()


class PayloadLossSerializer(s.Serializer[Any]):
    """Why payloads that were recorded are gone."""

    code = s.CharField(help_text="`not_selected` or `damaged`.")
    message = s.CharField()


class FeedbackSerializer(s.Serializer[Any]):
    """How many scores named `feedback` the conversation and its steps have."""

    good = s.IntegerField(help_text="With a value of 0.5 or more.")
    bad = s.IntegerField()


class BranchSerializer(s.Serializer[Any]):
    experiment_id = s.CharField(allow_null=True, help_text="Null for an imported branch, and once it is gone.")
    parent_id = s.CharField(allow_null=True, help_text="Likewise.")
    label = s.CharField(help_text="Empty if it has none, and for an analyst.")  # type: ignore[assignment]
    is_combined = s.BooleanField(help_text="Whether it shows the effect of more than one change.")
    is_reconstructed = s.BooleanField(help_text="Whether it was served from third-party instrumentation.")


class ConversationSerializer(s.Serializer[Any]):
    id = s.CharField(source="row.id")
    project_id = s.CharField(source="row.project_id")
    external_id = s.CharField(allow_null=True, help_text="The sender's id for it.")
    title = s.CharField(allow_null=True, help_text="The start of its first message.")
    user_id = s.CharField(allow_null=True)
    user_ids = s.ListField(child=s.CharField())
    start_time = NanosecondTimeField(source="row.start_ns")
    end_time = NanosecondTimeField(source="row.end_ns")
    duration_ms = ScaledField(1000, source="row.duration_us", help_text="Of its turns, without the pauses between.")
    trace_count = s.IntegerField(source="row.trace_count")
    event_count = s.IntegerField(source="row.event_count")
    llm_calls = s.IntegerField(source="row.llm_calls")
    error_count = s.IntegerField(source="row.error_count")
    input_tokens = s.IntegerField(source="row.input_tokens", allow_null=True, help_text="Cached tokens included.")
    cached_tokens = s.IntegerField(source="row.cached_tokens", allow_null=True)
    output_tokens = s.IntegerField(source="row.output_tokens", allow_null=True)
    cost_usd = ScaledField(NANO, source="row.cost", allow_null=True)
    unpriced_calls = s.IntegerField(source="row.unpriced_calls", help_text="Model calls that cost_usd leaves out.")
    tier = s.ChoiceField(["hot", "warm", "cold"])
    is_pinned = s.BooleanField()
    is_held = s.BooleanField(help_text="Whether it is under a legal hold.")
    is_failure = s.BooleanField(help_text="Whether it is marked as failed.")
    branch = BranchSerializer(allow_null=True, help_text="Null unless it is a branch.")
    gaps = GapSerializer(many=True)
    tags = s.ListField(child=s.CharField())
    feedback = FeedbackSerializer(allow_null=True, help_text="Null for an analyst.")


class SnippetPartSerializer(s.Serializer[Any]):
    text = s.CharField()
    is_match = s.BooleanField()


class SnippetSerializer(s.Serializer[Any]):
    event_id = s.CharField()
    field = s.CharField(help_text="`name`, `input`, `output`, `error` or `attributes`.")
    parts = SnippetPartSerializer(many=True)


class MatchSerializer(s.Serializer[Any]):
    """The step to open at: the slowest that matches the selection, else the first with the text."""

    event_id = s.CharField()
    kind = s.ChoiceField(KINDS)
    name = s.CharField()
    start_time = NanosecondTimeField(source="start_ns")
    duration_ms = ScaledField(10**6, source="duration_ns", allow_null=True)
    status = s.ChoiceField(STATUSES)
    snippets = SnippetSerializer(many=True)


class ListedConversationSerializer(ConversationSerializer):
    match = MatchSerializer(allow_null=True, help_text="Null without a selection or `q`.")


class TurnSerializer(s.Serializer[Any]):
    trace_id = s.SerializerMethodField()
    title = s.SerializerMethodField(help_text="The start of the message that opened it.")
    start_time = NanosecondTimeField(source="start_ns")
    duration_ms = ScaledField(1000, source="duration_us")
    event_count = s.IntegerField()
    error_count = s.IntegerField()
    payload_loss = s.SerializerMethodField()

    @extend_schema_field(PayloadLossSerializer(allow_null=True))
    def get_payload_loss(self, trace: Trace) -> dict[str, str] | None:
        return describe_loss(trace.payload_loss)

    def get_trace_id(self, trace: Trace) -> str:
        return trace.otlp_id.hex()

    def get_title(self, trace: Trace) -> str | None:
        keyring = self.context["keyring"]
        return None if keyring is None else Text.TITLE.decrypt(keyring, trace.key, trace.encrypted_title)


class EventSerializer(s.Serializer[Any]):
    id = s.CharField()
    parent_id = s.CharField(allow_null=True, help_text="Null for a root, and where the parent is missing.")
    trace_id = s.CharField()
    span_id = s.CharField()
    kind = s.ChoiceField(KINDS)
    name = s.CharField()
    status = s.ChoiceField(STATUSES)
    start_time = s.DateTimeField()
    duration_ms = s.FloatField(allow_null=True)
    time_to_first_token_ms = s.FloatField(allow_null=True)
    provenance = s.CharField(allow_null=True, help_text="`recorded`, `edited` or `live`. Null outside a branch.")
    model = s.CharField(allow_null=True)
    tool_name = s.CharField(allow_null=True)
    service = s.CharField(allow_null=True)
    input_tokens = s.IntegerField(allow_null=True)
    cached_tokens = s.IntegerField(allow_null=True)
    cache_write_tokens = s.IntegerField(allow_null=True)
    output_tokens = s.IntegerField(allow_null=True)
    cost_usd = s.FloatField(allow_null=True)
    usage_counts = s.BooleanField(help_text="False where the tokens repeat another event's, or a recording's.")
    cost_counts = s.BooleanField(help_text="The same for the cost.")
    cost_is_reported = s.BooleanField(help_text="By the sender; else it is an estimate.")
    folded_into = s.CharField(
        allow_null=True, help_text="The event that reports the same model call, and stands for it."
    )


class MessageSerializer(s.Serializer[Any]):
    role = s.ChoiceField(["system", "user", "assistant", "tool"])
    parts = s.ListField(child=s.DictField(), help_text="As in OpenTelemetry GenAI. Each has a `type`.")
    name = s.CharField(required=False)
    finish_reason = s.CharField(required=False)


class DocumentSerializer(s.Serializer[Any]):
    id = s.CharField(allow_null=True)
    content = s.CharField(allow_null=True)
    score = s.FloatField(allow_null=True)
    metadata = s.JSONField(allow_null=True)


class StepErrorSerializer(s.Serializer[Any]):
    type = s.CharField(allow_null=True)
    message = s.CharField(allow_null=True)
    stacktrace = s.CharField(allow_null=True)


class SpanEventSerializer(s.Serializer[Any]):
    name = s.CharField()
    time = s.DateTimeField()
    attributes = s.DictField()


class LogRecordSerializer(SpanEventSerializer):
    body = s.JSONField(allow_null=True)


class EventDetailSerializer(EventSerializer):
    payload_loss = PayloadLossSerializer(allow_null=True)
    input = s.JSONField(allow_null=True)
    output = s.JSONField(allow_null=True)
    input_messages = MessageSerializer(many=True, allow_null=True)
    output_messages = MessageSerializer(many=True, allow_null=True)
    documents = DocumentSerializer(many=True, allow_null=True)
    error = StepErrorSerializer(allow_null=True)
    attributes = s.DictField()
    resource = s.DictField()
    scope = s.CharField(allow_null=True, help_text="The instrumentation that wrote the span.")
    span_events = SpanEventSerializer(many=True)
    log_records = LogRecordSerializer(many=True)
