"""A conversation as the calls that a run of it would be served. The SDK reads it, as it will when it runs."""

from collections.abc import Iterator, Sequence
from typing import Any

from playhead._rerun.concerns import concerns_of
from playhead._rerun.recorded import RecordedCall
from playhead._rerun.script import Script, read_script
from playhead_server.api.problems import Conflict, Unprocessable
from playhead_server.conversations.gaps import gaps_of
from playhead_server.conversations.models import Conversation
from playhead_server.conversations.originals import Originals
from playhead_server.conversations.payloads import event_detail
from playhead_server.conversations.timeline import Step, steps_in, steps_of
from playhead_server.dialects.types import Kind
from playhead_server.experiments.limits import MAX_SCRIPT_BYTES
from playhead_server.tenancy.keyrings import keyring_of


class NotEditable(Exception):
    """The message says why."""


def script_of(conversation: Conversation, steps: Sequence[Step]) -> Script:
    return read_script(list(_details(conversation, steps)))


def editable_call(script: Script, event_id: str) -> RecordedCall:
    if (call := script.by_id.get(event_id)) is None:
        raise NotEditable("It is no model, tool, retrieval or memory call, or it only repeats another step.")
    if call.why_not_editable:
        raise NotEditable(call.why_not_editable)
    return call


def shown_id(call: RecordedCall) -> str:
    """That of the step which stands for it in the replay."""
    return str(call.event["folded_into"] or call.event_id)


def rerun_check(conversation: Conversation, hold: str) -> dict[str, Any]:
    script = script_of(conversation, steps_of(conversation))
    gaps = [gap._asdict() for gap in gaps_of([conversation])[conversation.id]]
    shown = {shown_id(call): script.by_id[shown_id(call)] for call in script.calls}
    return {
        "is_reconstructed": script.is_reconstructed,
        "concerns": [concern._asdict() for concern in concerns_of(script, gaps, hold)],
        "steps": [
            {"event_id": event_id, "kind": call.kind, "name": call.name}
            for event_id, call in shown.items()
            if call.why_not_editable is None
        ],
        "tools": sorted({call.name for call in script.calls if call.kind == Kind.TOOL_CALL}),
    }


def editable_values(conversation: Conversation, step: Step) -> dict[str, Any]:
    try:
        # Its own turn says all about a call.
        call = editable_call(script_of(conversation, steps_in([step.trace])), step.id)
    except NotEditable as reason:
        raise Conflict(f"This step cannot be changed. {reason}") from None
    return {"input": call.editable_input, "output": call.editable_output}


def _details(conversation: Conversation, steps: Sequence[Step]) -> Iterator[dict[str, Any]]:
    originals, size = Originals(keyring_of(conversation.project.tenant_id), steps), 0
    for step in steps:
        size += len(originals.raw(step)[0].body)
        if size > MAX_SCRIPT_BYTES:
            raise Unprocessable(
                f"The conversation's spans are over {MAX_SCRIPT_BYTES // 2**20} MiB, the most in which steps can be "
                "checked, edited or paused at."
            )
        yield event_detail(step, originals)
