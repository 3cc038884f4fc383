"""What was changed, and what ran live, on the way from the failed conversation to a run's result."""

from playhead_server.analysis.validators.claims import Conditions
from playhead_server.conversations.ids import split_event_id
from playhead_server.conversations.models import Event, Provenance
from playhead_server.crypto.keyring import Keyring
from playhead_server.experiments.models import Experiment, Pause, Purpose
from playhead_server.experiments.plans import Position
from playhead_server.experiments.secrecy import ExperimentSecret
from playhead_server.failures.evidence.steps import TOOL_KINDS, Steps
from playhead_server.failures.models import Run
from playhead_server.failures.secrecy import FailureSecret

_SENT = (Provenance.LIVE, Provenance.EDITED_AND_SENT)


def conditions_of(keyring: Keyring, run: Run, steps: Steps | None) -> Conditions:
    if run.purpose != Purpose.EXPERIMENT:
        origin = FailureSecret.ORIGIN.decrypt(keyring, run.id, run.encrypted_origin)
        return Conditions(is_held=False, revision=origin["revision"], is_dirty=origin["is_dirty"])
    sent = [step.event for step in (steps.own if steps else ()) if step.event.provenance in _SENT]
    has_live_tools = any(event.kind in TOOL_KINDS for event in sent)
    changes = run.inherited_changes + run.own_changes
    return Conditions(
        is_held=True,
        changes=changes,
        sole_change=_sole_change(keyring, run) if changes == 1 else None,
        has_live_calls=has_live_tools or any(event.is_call for event in sent) or bool((run.counts or {}).get("live")),
        has_live_tools=has_live_tools,
    )


def _sole_change(keyring: Keyring, run: Run) -> tuple[str, str] | None:
    while run.inherited_changes and run.previous:
        run = run.previous
    experiment = Experiment.objects.select_related("branch").filter(id=run.experiment_id).first()
    if experiment is None or experiment.fork_event_id is None:
        return None
    decided = Pause.objects.filter(experiment=experiment).values_list("id", "encrypted_decision")
    changes = [
        *ExperimentSecret.EDITS.decrypt(keyring, experiment.id, experiment.encrypted_edits),
        *(ExperimentSecret.DECISION.decrypt(keyring, *row) for row in decided),
    ]
    change = next(change for change in changes if change and change["action"] != "keep")
    parts = change.keys() & {"input", "output"}
    sort = "both" if len(parts) > 1 else next(iter(parts), "skip")
    return sort, _title(experiment, experiment.fork_event_id)


def _title(experiment: Experiment, event_id: str) -> str:
    trace_id, span_id = split_event_id(event_id) or (b"", 0)
    events = Event.objects.filter(trace__conversation_id=experiment.branch.parent_id, trace__otlp_id=trace_id)
    names = events.filter(span_id=span_id).values_list("tool_name", "name").first()
    number = Position(*experiment.positions[event_id]).number
    return f"step {number} ({names[0] or names[1]})" if names else f"step {number}"
