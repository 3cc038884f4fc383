from typing import Any

from rest_framework import serializers as s

from playhead_server.quotas.limits import MOST_BYTES, MOST_PER_SECOND


class QuotasSerializer(s.Serializer[Any]):
    """Those that hold, defaults included. Null is no limit."""

    ingest_spans_per_second = s.IntegerField(allow_null=True, help_text="Log records count as spans.")
    backlog_bytes = s.IntegerField()
    storage_bytes = s.IntegerField(allow_null=True)
    api_requests_per_second = s.IntegerField()


class ChosenQuotasSerializer(s.Serializer[Any]):
    """Null is the install's default."""

    ingest_spans_per_second = s.IntegerField(min_value=1, max_value=MOST_PER_SECOND, allow_null=True)
    backlog_bytes = s.IntegerField(min_value=0, max_value=MOST_BYTES, allow_null=True)
    storage_bytes = s.IntegerField(min_value=0, max_value=MOST_BYTES, allow_null=True)
    api_requests_per_second = s.IntegerField(min_value=1, max_value=MOST_PER_SECOND, allow_null=True)


class QuotaChangeSerializer(ChosenQuotasSerializer):
    """Null is the install's default. One that is left out stays as it is."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        kwargs["partial"] = True
        super().__init__(*args, **kwargs)


REFUSAL_CODES = ["ingest_rate", "backlog", "storage", "api_rate"]


class QuotaWarningsSerializer(s.Serializer[Any]):
    refused_for = s.ListField(
        child=s.ChoiceField(REFUSAL_CODES), help_text="The quotas that turned something away in the last five minutes."
    )
    storage_share = s.FloatField(allow_null=True, help_text="How much of the storage quota is used: 1 is all of it.")


class TenantUsageSerializer(QuotaWarningsSerializer):
    backlog_bytes = s.IntegerField()
    storage_bytes = s.IntegerField(help_text="As last measured, and the backlog.")
    events = s.IntegerField(help_text="As last measured.")
    measured_at = s.DateTimeField(allow_null=True)


class TenantQuotasSerializer(s.Serializer[Any]):
    quotas = QuotasSerializer()
    usage = TenantUsageSerializer()
