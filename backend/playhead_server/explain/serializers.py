from typing import Any

from rest_framework import serializers as s

from playhead_server.api.fields import ScaledField
from playhead_server.conversations.serializers import KINDS, ConversationSerializer
from playhead_server.dialects.prices import NANO
from playhead_server.metrics.serializers import WithFrom


class FactorFilterSerializer(s.Serializer[Any]):
    """The field of a selection that keeps only the events with a factor."""

    attribute = s.ListField(child=s.CharField(), required=False)
    model = s.CharField(required=False)
    service = s.CharField(required=False)
    environment = s.CharField(required=False)
    release = s.CharField(required=False)


class FactorSerializer(s.Serializer[Any]):
    attribute = s.CharField(help_text="Its key as it was sent, or else the name of a label.")
    value = s.CharField()
    share_selected = s.FloatField()
    share_baseline = s.FloatField()
    count_selected = s.IntegerField()
    count_baseline = s.IntegerField()
    filter = FactorFilterSerializer()


class NarrowingSerializer(s.Serializer[Any]):
    kind = s.ChoiceField(KINDS)
    name = s.CharField()
    status = s.CharField(required=False)
    min_duration_ms = s.FloatField(required=False)


class ExplanationSerializer(s.Serializer[Any]):
    factors = FactorSerializer(many=True, help_text="The strongest first.")
    selected = s.IntegerField(help_text="How many events of the selection were compared.")
    baseline = s.IntegerField(help_text="How many from outside it.")
    selected_total = s.IntegerField()
    is_total_exact = s.BooleanField()
    narrowed_to = NarrowingSerializer(
        allow_null=True, help_text="Conditions that were added, to explain only the slow or failed part of a window."
    )
    note = s.CharField(allow_null=True)


class EndUserCostSerializer(s.Serializer[Any]):
    user_id = s.CharField()
    conversations = s.IntegerField()
    cost_usd = ScaledField(NANO, source="cost")
    input_tokens = s.IntegerField(allow_null=True)
    output_tokens = s.IntegerField(allow_null=True)


class CostliestSerializer(s.Serializer[Any]):
    conversations = ConversationSerializer(many=True)
    end_users = EndUserCostSerializer(many=True, help_text="Empty for an analyst.")
    ignores_labels = s.BooleanField(help_text="True if the range has too many events to filter by label.")


class DistributionSerializer(s.Serializer[Any]):
    counts = s.ListField(child=s.IntegerField(), help_text="From quick to slow, on a logarithmic scale.")
    position = s.IntegerField(help_text="Which of them holds this step.")


class IncidentSerializer(WithFrom):
    to = s.DateTimeField()
    metric = s.CharField(help_text="`latency` or `errors`.")
    min_duration_ms = s.FloatField(allow_null=True, help_text="What counted as slow.")
    share = s.FloatField(help_text="Of the peers at that time, those that were slow, or failed.")
    baseline_share = s.FloatField()


class PeersSerializer(WithFrom):
    to = s.DateTimeField()
    kind = s.ChoiceField(KINDS)
    name = s.CharField()
    model = s.CharField(allow_null=True)
    verdict = s.ChoiceField(["usual", "isolated", "incident", "too_few"])
    count = s.IntegerField(help_text="The operation's events in the window, this one included.")
    error_count = s.IntegerField()
    p50_ms = s.FloatField(allow_null=True)
    p95_ms = s.FloatField(allow_null=True)
    share_quicker = s.FloatField(allow_null=True, help_text="Null for a step with no duration.")
    distribution = DistributionSerializer(allow_null=True)
    incident = IncidentSerializer(allow_null=True, help_text="One at the step's time, even if it spared the step.")
