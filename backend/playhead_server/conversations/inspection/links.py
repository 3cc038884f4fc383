"""What ties one event to others: where its chunks went, where its memories came from, and the state before it."""

from itertools import islice
from typing import Any

from playhead_server.analysis.findings.chunks import ChunkUse
from playhead_server.conversations.inspection.memories import memory_links
from playhead_server.conversations.inspection.replay import Replay
from playhead_server.conversations.models import Conversation
from playhead_server.conversations.originals import Originals
from playhead_server.conversations.timeline import Step
from playhead_server.crypto.keyring import Keyring
from playhead_server.dialects import details
from playhead_server.dialects.interpret import read_content
from playhead_server.dialects.types import Kind
from playhead_server.dialects.view import SpanView

_STATES_SOUGHT_AMONG = 2000


def links_of(conversation: Conversation, keyring: Keyring, step: Step) -> dict[str, Any]:
    links: dict[str, Any] = {"documents": [], "memories": [], "previous_value": None, "state": None}
    view = Originals(keyring, [step]).view(step)
    match step.event.kind:
        case Kind.QUERY_EXECUTE:
            links["documents"] = _uses(Replay.of(conversation, keyring), step)
        case Kind.MEMORY_READ | Kind.MEMORY_WRITE | Kind.MEMORY_DELETE:
            links |= memory_links(conversation, keyring, step, read_content(view))
        case _ if details.is_snapshot(view) or details.is_graph_node(view):
            links["state"] = _state_change(Replay.of(conversation, keyring), step, view)
    return links


def _uses(replay: Replay, step: Step) -> list[dict[str, Any]]:
    turn, use = replay.turn_numbers[step.trace.id], ChunkUse()
    for other in replay.steps:
        distance = replay.turn_numbers[other.trace.id] - turn
        chunks = use.retrievals.get(step.id)
        if distance > 1 or (chunks is not None and not any(chunk.is_awaited for chunk in chunks)):
            break
        is_later_call = chunks is not None and other.event.kind == Kind.LLM_CALL
        if is_later_call or (distance >= -1 and other.event.kind == Kind.QUERY_EXECUTE):
            use.see(replay.seen(other))
    return [{"use": chunk.use, "event_id": chunk.prompt_id} for chunk in use.retrievals.get(step.id, [])]


def _state_change(replay: Replay, step: Step, view: SpanView) -> dict[str, Any]:
    """A snapshot is set against the snapshot before it; a graph's node is given the state, so against the last node."""
    is_alike = details.is_snapshot if details.is_snapshot(view) else details.is_graph_node

    def state(of: SpanView) -> Any:
        content = read_content(of)
        return content.output if is_alike is details.is_snapshot else content.input

    candidates = (one for one in reversed(replay.before(step)) if one.event.kind in (Kind.SPAN, Kind.AGENT_RUN))
    for earlier in islice(candidates, _STATES_SOUGHT_AMONG):
        is_possible = is_alike is details.is_graph_node or earlier.event.name == step.event.name
        if is_possible and is_alike(earlier_view := replay.originals.view(earlier)):
            return {"before": state(earlier_view), "after": state(view), "before_event_id": earlier.id}
    return {"before": None, "after": state(view), "before_event_id": None}
