"""A selection of events. All its conditions must hold for one event."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.db.models import Q, QuerySet
from rest_framework import serializers as s

from playhead_server.analysis.attributes import MAX_KEY_LENGTH, MAX_VALUE_LENGTH
from playhead_server.api.fields import FiniteFloatField, FreeTextField, NanosecondTimeField
from playhead_server.conversations.models import Event
from playhead_server.conversations.readings import MAX_DURATION_NS, label
from playhead_server.conversations.serializers import KINDS, STATUSES
from playhead_server.dialects.types import Kind
from playhead_server.tenancy.models import Project

MAX_ATTRIBUTES = 10
# An agent whose parent is in another system, or was lost, is as near to the turn as there is. Feedback that the SDK
# sends later is a trace of its own, and no turn.
_AGENT, _FEEDBACK = Kind.AGENT_RUN.value, {"kind": Kind.SPAN.value, "name": "score"}
IS_TURN = (Q(parent_span_id__isnull=True) & ~Q(**_FEEDBACK)) | Q(lacks_parent=True, kind=_AGENT)

_PLAIN = {"from": "start_ns__gte", "to": "start_ns__lt", "kind": "kind"}
_LABELS = ("name", "model", "service", "environment", "release")
_MILLISECONDS = {
    "min_duration_ms": "duration_ns__gte",
    "max_duration_ms": "duration_ns__lt",
    "min_first_token_ms": "first_token_ns__gte",
}


def is_turn(event: Event) -> bool:
    """`IS_TURN`, for an event in memory."""
    if event.parent_span_id is None:
        return {"kind": event.kind, "name": event.name} != _FEEDBACK
    return event.lacks_parent and event.kind == _AGENT


def milliseconds_field(help_text: str) -> FiniteFloatField:
    return FiniteFloatField(min_value=0, max_value=MAX_DURATION_NS // 10**6, required=False, help_text=help_text)


class AttributeField(FreeTextField):
    def to_internal_value(self, data: Any) -> str:
        text = super().to_internal_value(data)
        key, equals, value = text.partition("=")
        if not (key and equals) or len(key) > MAX_KEY_LENGTH or len(value) > MAX_VALUE_LENGTH:
            raise s.ValidationError(
                f"Give key=value, with a key of up to {MAX_KEY_LENGTH} characters and a value of up to "
                f"{MAX_VALUE_LENGTH}."
            )
        return text


class LabelsQuerySerializer(s.Serializer[Any]):
    """An empty label matches events that have none."""

    to = NanosecondTimeField(required=False)
    kind = s.ChoiceField(KINDS, required=False)
    name = FreeTextField(required=False, allow_blank=True)
    model = FreeTextField(required=False, allow_blank=True)
    service = FreeTextField(required=False, allow_blank=True)
    environment = FreeTextField(required=False, allow_blank=True)
    release = FreeTextField(required=False, allow_blank=True)
    turns = s.BooleanField(required=False, help_text="Only the outermost step of each turn.")

    def get_fields(self) -> dict[str, Any]:
        return {"from": NanosecondTimeField(required=False)} | super().get_fields()


class SelectionSerializer(LabelsQuerySerializer):
    """All of these must hold for one event. An empty label matches events that have none."""

    status = s.ChoiceField(STATUSES, required=False)
    min_duration_ms = milliseconds_field("Included.")
    max_duration_ms = milliseconds_field("Not included.")
    min_first_token_ms = milliseconds_field("Included.")
    attribute = s.ListField(
        child=AttributeField(),
        max_length=MAX_ATTRIBUTES,
        required=False,
        help_text="Each `key=value`, of the event's span or resource; if they lack the key, of any span of its turn.",
        error_messages={"not_a_list": "Give a list of key=value, in the body of a POST."},
    )


def selected_events(project: Project, selection: Mapping[str, Any]) -> QuerySet[Event]:
    """By everything but `attribute`, which only the payloads can answer. Branches are left out."""
    return Event.objects.filter(event_conditions(selection), project=project, provenance=None)


def event_conditions(selection: Mapping[str, Any]) -> Q:
    """Empty, and so false, if the selection asks nothing of the rows."""
    conditions = {lookup: selection[name] for name, lookup in _PLAIN.items() if name in selection}
    conditions |= {lookup: round(selection[ms] * 10**6) for ms, lookup in _MILLISECONDS.items() if ms in selection}
    conditions |= label_conditions(selection, _LABELS)
    if "status" in selection:
        conditions["failed"] = selection["status"] == "error"
    return Q(**conditions) & IS_TURN if selection.get("turns") else Q(**conditions)


def label_conditions(selection: Mapping[str, Any], names: Iterable[str]) -> dict[str, str | None]:
    """An empty label matches events that have none, which is null but for a name."""
    return {name: label(selection[name]) or ("" if name == "name" else None) for name in names if name in selection}
