import re
from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s

from playhead_server.conversations.selection import LabelsQuerySerializer
from playhead_server.conversations.serializers import KINDS
from playhead_server.dialects.prices import NANO
from playhead_server.metrics.models import LABELS

_UNITS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86_400}


class WithFrom(s.Serializer[Any]):
    """Adds `from` beside `to`, since Python cannot name it."""

    def get_fields(self) -> dict[str, Any]:
        return {"from": s.DateTimeField()} | super().get_fields()


@extend_schema_field(OpenApiTypes.STR)
class StepField(s.Field[int, str, str, Any]):
    def to_internal_value(self, data: Any) -> int:
        if not (found := re.fullmatch(r"([1-9][0-9]{0,8})([smhd]?)", str(data))):
            raise s.ValidationError("Give whole seconds, or a number with s, m, h or d, such as 300 or 5m.")
        return int(found[1]) * _UNITS[found[2]] * NANO


class MetricsQuerySerializer(LabelsQuerySerializer):
    step = StepField(required=False, help_text="A bucket's length. Buckets then count from the minute of `from`.")
    group_by = s.ChoiceField(LABELS, required=False)


class DashboardQuerySerializer(MetricsQuerySerializer):
    compare = s.BooleanField(default=False, help_text="Give the buckets of the period before, too.")


class MeasuresSerializer(s.Serializer[Any]):
    count = s.IntegerField(help_text="Events, with each model call counted once.")
    errors = s.IntegerField()  # type: ignore[assignment]
    p50_ms = s.FloatField(allow_null=True)
    p95_ms = s.FloatField(allow_null=True)
    p99_ms = s.FloatField(allow_null=True)
    first_token_p50_ms = s.FloatField(allow_null=True)
    first_token_p95_ms = s.FloatField(allow_null=True)
    input_tokens = s.IntegerField(allow_null=True)
    cached_tokens = s.IntegerField(allow_null=True)
    output_tokens = s.IntegerField(allow_null=True)
    cost_usd = s.FloatField(allow_null=True)


class BucketSerializer(MeasuresSerializer):
    start = s.DateTimeField()


class PeriodSerializer(WithFrom):
    to = s.DateTimeField()
    step = s.IntegerField(help_text="Seconds.")


class MetricsGroupSerializer(s.Serializer[Any]):
    label = s.CharField(allow_null=True)  # type: ignore[assignment]
    total = MeasuresSerializer()
    buckets = BucketSerializer(many=True)


class MetricsSerializer(PeriodSerializer):
    total = MeasuresSerializer()
    buckets = BucketSerializer(many=True)
    groups = MetricsGroupSerializer(many=True, help_text="The busiest, with `group_by`.")


class LineSerializer(s.Serializer[Any]):
    label = s.CharField(allow_null=True)  # type: ignore[assignment]
    total = MeasuresSerializer()
    buckets = MeasuresSerializer(many=True, help_text="One for each of `starts`.")
    previous_total = MeasuresSerializer(help_text="Of the period before.")
    previous_buckets = MeasuresSerializer(many=True, allow_null=True)


class HeatMapSerializer(s.Serializer[Any]):
    edges_ms = s.ListField(child=s.FloatField(), help_text="Row n is from edge n up to edge n + 1. The first is 0.")
    counts = s.ListField(child=s.ListField(child=s.IntegerField()), help_text="By bucket, then by row.")


class SparkSerializer(s.Serializer[Any]):
    count = s.IntegerField()
    errors = s.IntegerField()  # type: ignore[assignment]
    p95_ms = s.FloatField(allow_null=True)


class OperationSerializer(s.Serializer[Any]):
    kind = s.ChoiceField(KINDS)
    name = s.CharField()
    total = MeasuresSerializer()
    previous_total = MeasuresSerializer()
    sparkline = SparkSerializer(many=True)


class DepartureSerializer(WithFrom):
    to = s.DateTimeField()
    kind = s.ChoiceField(KINDS)
    name = s.CharField()
    metric = s.CharField(help_text="`latency` or `errors`.")
    min_duration_ms = s.FloatField(allow_null=True, help_text="What counted as slow.")
    affected = s.IntegerField(help_text="Events that were slow, or failed.")
    share = s.FloatField()
    baseline_share = s.FloatField()
    during = MeasuresSerializer()
    baseline = MeasuresSerializer()
    evidence = s.FloatField(help_text="A log-likelihood ratio.")


class DashboardSerializer(PeriodSerializer):
    starts = s.ListField(child=s.DateTimeField())
    subject = s.CharField(help_text="Of `latency` and `heat_map`: `turns`, or `steps` given a kind, name or model.")
    latency = LineSerializer()
    heat_map = HeatMapSerializer()
    steps = LineSerializer(help_text="Every event that matches.")
    groups = LineSerializer(many=True)
    models = LineSerializer(many=True)
    operations = OperationSerializer(many=True)
    departures = DepartureSerializer(many=True, help_text="The strongest first.")
    labels = s.DictField(child=s.ListField(child=s.CharField()), help_text="The values that each filter can take.")
