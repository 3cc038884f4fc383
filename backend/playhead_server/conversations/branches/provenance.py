"""Pure: whether a branch's step was recorded, edited or live, and so whether anyone paid for it."""

from collections import defaultdict
from collections.abc import Sequence

from playhead._wire import CALL_KINDS, PROVENANCE, WAS_SENT
from playhead_server.conversations.models import Event, Provenance
from playhead_server.conversations.tree import Node
from playhead_server.dialects.types import Kind
from playhead_server.otlp.values import Attributes

SERVED = (Provenance.RECORDED.value, Provenance.EDITED.value)
"""The agent was handed these values, and no call was made."""
_LABELS = dict(Provenance.choices)
_MODELS = frozenset({Kind.LLM_CALL.value, Kind.EMBEDDING.value})
_CALLS = _MODELS.union(CALL_KINDS)


def stated_provenance(attributes: Attributes) -> int | None:
    if PROVENANCE not in attributes.names:
        return None
    stated = attributes.first(PROVENANCE)
    if stated == Provenance.EDITED.label and attributes.first(WAS_SENT) is True:
        return Provenance.EDITED_AND_SENT.value
    return next((code for code, label in _LABELS.items() if label == stated), None)


def provenance_of(event: Event) -> str | None:
    return None if event.provenance is None else str(_LABELS[event.provenance])


def cost_of(event: Event) -> int | None:
    if event.provenance in SERVED and (event.cost is not None or event.kind == Kind.LLM_CALL):
        return 0
    return event.cost


def settle_provenance(order: Sequence[Node]) -> None:
    """For a branch's trace that has been counted. Other instrumentations take a served call for a real one."""
    reports: dict[int, list[Event]] = defaultdict(list)
    for event, *_ in order:
        reports[event.span_id if event.folded_into is None else event.folded_into].append(event)
    for span_id, events in reports.items():
        of_call = next(event.stated_provenance for event in events if event.span_id == span_id)
        for event in events:
            event.provenance = of_call or Provenance.LIVE.value
            if of_call in SERVED and (event.is_call or event.folded_into is not None):
                # Its tokens still say how large the prompt was. Its cost counts, as nothing.
                event.usage_counts, event.cost_counts = False, event.is_call

    served_below: dict[int | None, set[str]] = defaultdict(set)
    for event, parent_id, _ in reversed(order):
        kinds = served_below.pop(event.span_id, set())
        if not event.is_call and (event.kind in kinds or kinds & _MODELS):
            # Its figures include calls that were never made.
            event.usage_counts = event.cost_counts = False
        is_served_call = event.provenance in SERVED and event.kind in _CALLS
        served_below[parent_id] |= kinds | ({event.kind} if is_served_call else set())
