from collections.abc import Mapping
from typing import Any

from rest_framework import serializers as s

from playhead_server.api.fields import FreeTextField
from playhead_server.conversations.readings import MAX_LABEL_LENGTH as MAX_TOOL_NAME_LENGTH
from playhead_server.conversations.serializers import KINDS
from playhead_server.experiments import limits
from playhead_server.experiments.models import NOTHING_HELD, Purpose, Status
from playhead_server.tenancy.models import MAX_NAME_LENGTH

HOLDS = ["all", "tools"]
SHOWN_HOLDS = [*HOLDS, NOTHING_HELD]
EDIT_ACTIONS = ["edit", "skip"]
DECISIONS = ["keep", *EDIT_ACTIONS]
ENDINGS = [Status.FINISHED.value, Status.STOPPED.value, Status.FAILED.value, Status.CANCELLED.value]
RUNNER_KINDS = ["graph", "command"]


class EventIdField(s.RegexField):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(r"^[0-9a-f]{48}$", error_messages={"invalid": "An event id is 48 hex digits."}, **kwargs)


class ValueField(s.JSONField):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(allow_null=True, **kwargs)

    def to_internal_value(self, data: Any) -> Any:
        level = [data]
        for _ in range(limits.MAX_VALUE_DEPTH + 1):
            holders = (
                item.values() if isinstance(item, dict) else item for item in level if isinstance(item, dict | list)
            )
            if not (level := [inner for holder in holders for inner in holder]):
                return data
        raise s.ValidationError(f"It nests more than {limits.MAX_VALUE_DEPTH} deep.")


def label_field(**kwargs: Any) -> Any:
    """Typed as anything, since every field has an attribute of this name."""
    return s.CharField(max_length=limits.MAX_LABEL_LENGTH, allow_blank=True, **kwargs)


class _ChangeSerializer(s.Serializer[Any]):
    output = ValueField(required=False, help_text="Any JSON. Null is a value; leave it out to keep the output.")
    input = ValueField(
        required=False, help_text="Only for a model call: an object to lay over the request's body, or its messages."
    )

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping) and (unknown := sorted(data.keys() - self.fields.keys())):
            problem = f"Unknown field {unknown[0][:50]!r}. Known: {', '.join(self.fields)}."
            raise s.ValidationError({"non_field_errors": [problem]})
        return super().to_internal_value(data)

    def to_representation(self, instance: Any) -> dict[str, Any]:
        """DRF would show a value that was left out as null, which is another edit."""
        return {name: value for name, value in super().to_representation(instance).items() if name in instance}

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        has_value = "output" in attrs or "input" in attrs
        if attrs["action"] == "edit" and not has_value:
            raise s.ValidationError("An edit needs `output` or `input`.")
        if attrs["action"] != "edit" and has_value:
            raise s.ValidationError(f"`{attrs['action']}` takes neither `output` nor `input`.")
        if not isinstance(attrs.get("input", {}), dict | list):
            raise s.ValidationError("`input` must be an object to lay over the request's body, or a list of messages.")
        return attrs


class EditSerializer(_ChangeSerializer):
    """Lists of experiments leave out `output` and `input`."""

    event_id = EventIdField()
    action = s.ChoiceField(EDIT_ACTIONS)


class DecisionSerializer(_ChangeSerializer):
    action = s.ChoiceField(DECISIONS)


class PlanSerializer(s.Serializer[Any]):
    label = label_field(required=False)
    hold = s.ChoiceField(HOLDS, required=False, help_text="`all` unless given. With `tools`, model calls may run live.")
    edits = s.ListField(child=EditSerializer(), max_length=limits.MAX_EDITS, required=False)
    pauses = s.ListField(child=EventIdField(), max_length=limits.MAX_PAUSES, required=False)
    checkpoint_id = s.CharField(max_length=limits.MAX_CHECKPOINT_ID_LENGTH, required=False, allow_null=True)
    runner_id = s.UUIDField(required=False, allow_null=True)
    repeat_of = s.UUIDField(required=False, allow_null=True, help_text="An earlier experiment with the same plan.")


class ExperimentChangeSerializer(s.Serializer[Any]):
    label = label_field()


class StepCountsSerializer(s.Serializer[Any]):
    recorded = s.IntegerField(min_value=0)
    edited = s.IntegerField(min_value=0)
    live = s.IntegerField(min_value=0)


class RunProblemSerializer(s.Serializer[Any]):
    code = s.CharField()
    message = FreeTextField()
    event_id = s.CharField(allow_null=True)
    diff = FreeTextField(allow_null=True, allow_blank=True)


class RunDivergenceSerializer(s.Serializer[Any]):
    code = s.CharField()
    message = FreeTextField()


class RunComparisonSerializer(s.Serializer[Any]):
    event_id = s.CharField()
    step = s.IntegerField(min_value=0, help_text="Its number in the parent's replay.")
    kind = s.ChoiceField(KINDS)
    name = FreeTextField(allow_blank=True)
    tries = s.IntegerField(min_value=0)
    differing = s.IntegerField(min_value=0)
    divergences = RunDivergenceSerializer(many=True)


class OutcomeSerializer(s.Serializer[Any]):
    exit_code = s.IntegerField(allow_null=True)
    counts = StepCountsSerializer()
    is_reconstructed = s.BooleanField()
    problem = RunProblemSerializer(allow_null=True)
    comparisons = RunComparisonSerializer(many=True)


class ExperimentSerializer(s.Serializer[Any]):
    id = s.CharField()
    project_id = s.CharField()
    parent_id = s.CharField()
    branch_id = s.CharField(help_text="The id that the branch's conversation has, or will have.")
    has_branch = s.BooleanField(help_text="Whether that conversation exists.")
    is_indexed = s.BooleanField(help_text="It has ended, and all that was acknowledged before then is indexed.")
    label = label_field()
    author = s.CharField(allow_null=True, help_text="An email address. Null once the member is removed.")
    created_at = s.DateTimeField()
    started_at = s.DateTimeField(allow_null=True)
    ended_at = s.DateTimeField(allow_null=True)
    expires_at = s.DateTimeField(help_text="When it expires, unless it is launched.")
    status = s.ChoiceField(Status.choices)
    purpose = s.ChoiceField(Purpose.choices)
    repeat_of = s.CharField(allow_null=True, help_text="The first run of its series.")
    hold = s.ChoiceField(SHOWN_HOLDS, help_text="`none` only for a verification or a regression run.")
    edits = EditSerializer(many=True)
    pauses = s.ListField(child=s.CharField(), help_text="The event ids of the steps to pause at.")
    checkpoint_id = s.CharField(allow_null=True)
    runner_id = s.CharField(allow_null=True)
    fork_event_id = s.CharField(allow_null=True, help_text="The parent's first step that is changed.")
    changes = s.IntegerField(help_text="Its edits, and the decisions other than `keep`.")
    is_combined = s.BooleanField(help_text="Whether there is more than one change.")
    outcome = OutcomeSerializer(allow_null=True)


class ArmedExperimentSerializer(ExperimentSerializer):
    launch_code = s.CharField(allow_null=True, help_text="Shown this once. Null with a runner, which fetches its own.")


class LaunchSerializer(s.Serializer[Any]):
    run_token = s.CharField()
    branch_name = s.CharField(help_text="The value for `playhead.branch`.")
    taken_trace_ids = s.ListField(child=s.CharField(), help_text="Of the parent and its ancestors, in hex.")
    experiment = ExperimentSerializer()


class FinishSerializer(s.Serializer[Any]):
    status = s.ChoiceField(ENDINGS)
    outcome = OutcomeSerializer()


class PausedCallSerializer(s.Serializer[Any]):
    event_id = EventIdField()
    kind = s.ChoiceField(KINDS)
    name = FreeTextField(allow_blank=True)
    input = ValueField(help_text="The call as the agent has now made it.")
    output = ValueField(help_text="The recorded value, in the form that an edit takes.")
    will_run_live = s.BooleanField(help_text="Whether keeping it makes a real call.")


class PauseSerializer(PausedCallSerializer):
    id = s.CharField()
    experiment_id = s.CharField()
    created_at = s.DateTimeField()
    decision = DecisionSerializer(allow_null=True)
    decided_at = s.DateTimeField(allow_null=True)
    decided_by = s.CharField(allow_null=True, help_text="An email address.")


class RerunQuerySerializer(s.Serializer[Any]):
    hold = s.ChoiceField(HOLDS, default="all")


class ConcernSerializer(s.Serializer[Any]):
    code = s.CharField()
    event_id = s.CharField(allow_null=True)
    tool = s.CharField(allow_null=True)
    message = s.CharField()
    is_blocking = s.BooleanField(help_text="Whether `playhead rerun` refuses to start without `--force`.")


class EditableStepSerializer(s.Serializer[Any]):
    event_id = s.CharField()
    kind = s.ChoiceField(KINDS)
    name = s.CharField()


class RerunCheckSerializer(s.Serializer[Any]):
    is_reconstructed = s.BooleanField()
    concerns = ConcernSerializer(many=True)
    steps = EditableStepSerializer(many=True, help_text="Those that can be edited or paused at.")
    tools = s.ListField(child=s.CharField(), help_text="The names of the tools that it called.")


class EditableSerializer(s.Serializer[Any]):
    input = ValueField(help_text="For a model call, the request's body, or null if that was not recorded.")
    output = ValueField(help_text="For a model call, `{text, tool_calls}`.")


class NewRunnerSerializer(s.Serializer[Any]):
    name = s.CharField(max_length=MAX_NAME_LENGTH)
    target = s.CharField(max_length=limits.MAX_TARGET_LENGTH, help_text="The app or command, for display only.")
    kind = s.ChoiceField(RUNNER_KINDS)
    is_shared = s.BooleanField(default=False, help_text="Whether the project's other members may use it.")
    allow_live = s.ListField(
        child=s.CharField(max_length=MAX_TOOL_NAME_LENGTH),
        max_length=limits.MAX_ALLOWED_TOOLS,
        default=list,
        help_text="The tools that it lets run live, for display only.",
    )


class RunnerSerializer(NewRunnerSerializer):
    id = s.CharField()
    is_shared = s.BooleanField()
    allow_live = s.ListField(child=s.CharField())
    owner = s.CharField(help_text="An email address.")
    is_busy = s.BooleanField()
    last_seen_at = s.DateTimeField()


class PollSerializer(s.Serializer[Any]):
    is_busy = s.BooleanField()


class AssignmentSerializer(s.Serializer[Any]):
    launch_code = s.CharField(allow_null=True, help_text="Of the next experiment, this once. Never for a busy runner.")
