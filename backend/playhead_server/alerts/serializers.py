from typing import Any

from rest_framework import serializers as s

from playhead_server.alerts import limits
from playhead_server.alerts.destinations import address_of
from playhead_server.alerts.messages import dashboard_path, summary_of
from playhead_server.alerts.models import Change, Channel, Destination, Metric, Notification, Outcome, Rule, State
from playhead_server.api.fields import FiniteFloatField, NanosecondTimeField
from playhead_server.conversations.serializers import KINDS
from playhead_server.outbound.targets import MAX_URL_LENGTH

_THRESHOLD = "Milliseconds, a share below 1, or US dollars. Null for silence."


def _label() -> s.CharField:
    return s.CharField(required=False, allow_blank=True, trim_whitespace=False, max_length=limits.MAX_LABEL_LENGTH)


class AlertFiltersSerializer(s.Serializer[Any]):
    """An empty label matches events that have none."""

    kind = s.ChoiceField(KINDS, required=False)
    name = _label()
    model = _label()
    service = _label()
    environment = _label()
    release = _label()
    turns = s.BooleanField(required=False, help_text="Only the outermost step of each turn.")

    def to_internal_value(self, data: Any) -> dict[str, Any]:
        if isinstance(data, dict) and (unknown := sorted(data.keys() - self.fields.keys())):
            raise s.ValidationError(f"Unknown filter {unknown[0][:50]!r}. Known: {', '.join(self.fields)}.")
        return {name: value for name, value in super().to_internal_value(data).items() if value is not False}


class NewAlertRuleSerializer(s.Serializer[Any]):
    name = s.CharField(max_length=limits.MAX_NAME_LENGTH)
    metric = s.ChoiceField(Metric.choices)
    threshold = FiniteFloatField(min_value=0, max_value=10**9, allow_null=True, default=None, help_text=_THRESHOLD)
    filters = AlertFiltersSerializer(default=dict)
    window_minutes = s.IntegerField(min_value=1, max_value=limits.MAX_WINDOW_MINUTES, default=5)
    min_events = s.IntegerField(min_value=1, max_value=10**9, default=10, help_text="For latency and error rate.")
    delay_minutes = s.IntegerField(
        min_value=0, max_value=limits.MAX_WAIT_MINUTES, default=1, help_text="How long to wait for late spans."
    )
    recovery_minutes = s.IntegerField(
        min_value=0, max_value=limits.MAX_WAIT_MINUTES, default=3, help_text="How long it must be healthy to recover."
    )
    destination_ids = s.ListField(child=s.UUIDField(), max_length=limits.MAX_DESTINATIONS, default=list)
    paused = s.BooleanField(default=False)


class AlertRuleChangeSerializer(NewAlertRuleSerializer):
    """What is left out stays as it is."""

    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields()
        for field in fields.values():
            field.required, field.default = False, s.empty
        return fields


class _ConditionSerializer(s.Serializer[Any]):
    name = s.CharField()
    metric = s.ChoiceField(Metric.choices)
    threshold = s.FloatField(allow_null=True, help_text=_THRESHOLD)
    filters = AlertFiltersSerializer()
    window_minutes = s.IntegerField()
    value = s.FloatField(allow_null=True, help_text="In the threshold's units; for silence, a count of events.")
    events = s.IntegerField(allow_null=True)
    dashboard_path = s.SerializerMethodField()

    def get_dashboard_path(self, row: Rule | Notification) -> str | None:
        start, end = row.window_start, row.window_end
        return None if start is None or end is None else dashboard_path(row, start, end)


class AlertRuleSerializer(_ConditionSerializer):
    id = s.UUIDField()
    min_events = s.IntegerField()
    delay_minutes = s.IntegerField()
    recovery_minutes = s.IntegerField()
    destination_ids = s.SerializerMethodField()
    state = s.ChoiceField(State.choices)
    firing_since = s.DateTimeField(source="firing.created_at", allow_null=True)
    evaluated_at = s.DateTimeField(allow_null=True)
    evaluated_to = NanosecondTimeField(source="window_end", allow_null=True, help_text="The latest window's end.")

    def get_destination_ids(self, rule: Rule) -> list[str]:
        return sorted(str(destination.id) for destination in rule.destinations.all())


class AlertDeliverySerializer(s.Serializer[Any]):
    id = s.UUIDField(source="message_id")
    destination_id = s.UUIDField(allow_null=True)
    destination_name = s.CharField()
    status = s.ChoiceField(Outcome.choices)
    attempts = s.IntegerField()
    error = s.CharField(allow_null=True, help_text="Why the last attempt failed.")
    attempted_at = s.DateTimeField(allow_null=True)
    next_attempt_at = s.DateTimeField(source="due_at", allow_null=True)


class AlertNotificationSerializer(_ConditionSerializer):
    id = s.UUIDField(source="public_id")
    rule_id = s.UUIDField()
    alert_id = s.UUIDField(help_text="The same for a firing and its end.")
    change = s.ChoiceField(Change.choices)
    summary = s.SerializerMethodField()
    created_at = s.DateTimeField()
    deliveries = AlertDeliverySerializer(many=True)

    def get_summary(self, entry: Notification) -> str:
        return summary_of(entry)


class NewAlertDestinationSerializer(s.Serializer[Any]):
    name = s.CharField(max_length=limits.MAX_NAME_LENGTH)
    channel = s.ChoiceField(Channel.choices)
    address = s.CharField(max_length=MAX_URL_LENGTH, help_text="A URL, or one email address.")


class AlertDestinationChangeSerializer(s.Serializer[Any]):
    name = s.CharField(max_length=limits.MAX_NAME_LENGTH, required=False)
    address = s.CharField(max_length=MAX_URL_LENGTH, required=False)


class AlertDestinationSerializer(s.Serializer[Any]):
    id = s.UUIDField()
    name = s.CharField()
    channel = s.ChoiceField(Channel.choices)
    address = s.SerializerMethodField(help_text="Null unless the caller is an admin.")

    def get_address(self, destination: Destination) -> str | None:
        return address_of(destination) if self.context["is_admin"] else None


class AddedAlertDestinationSerializer(AlertDestinationSerializer):
    secret = s.SerializerMethodField(help_text="Signs a webhook's messages. It is shown only this once.")

    def get_secret(self, destination: Destination) -> str | None:
        secret: str | None = self.context["secret"]
        return secret


class AlertTestSerializer(s.Serializer[Any]):
    delivered = s.BooleanField()
    error = s.CharField(allow_null=True)
