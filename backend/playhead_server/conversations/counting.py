"""Pure: one real model call counts once, however many spans report it.

Usage counts at the deepest span that reports it. Model-call spans are one call where one wraps just the other, or
where two instrumentations report the same usage at the same time.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct

from playhead_server.conversations.models import Event, Provenance
from playhead_server.conversations.tree import Node
from playhead_server.dialects.types import Kind

# A model call below one of these is another call, not a second report of the one above.
_BOUNDARIES = (Kind.TOOL_CALL, Kind.AGENT_RUN)
_CALL, _EMBEDDING = Kind.LLM_CALL.value, Kind.EMBEDDING.value
# Keeps thousands of identical parallel calls from being compared with each other.
LOOK_BACK = 64


class Verdict(NamedTuple):
    usage_counts: bool = False
    cost_counts: bool = False
    is_call: bool = False
    folded_into: int | None = None


NOTHING = Verdict()


class _Below(Struct):
    """What the events under one parent hold."""

    calls: list[list[Node]] = []
    """Each is the spans that report one call."""
    has_usage: bool = False
    has_model_usage: bool = False
    """Other than that of embeddings."""
    has_cost: bool = False


_NOTHING_BELOW = _Below()


def count(order: Sequence[Node]) -> dict[int, Verdict]:
    """Verdicts by span id, given a trace in replay order. A span that is left out counts for nothing."""
    verdicts: dict[int, Verdict] = {}
    below: dict[int | None, _Below] = defaultdict(_Below)
    settled: list[list[Node]] = []
    for node in reversed(order):
        event = node.event
        is_call, has_tokens = event.kind == _CALL, _has_tokens(event)
        if not (is_call or has_tokens or event.cost is not None or event.span_id in below):
            continue
        inner = below.pop(event.span_id, _NOTHING_BELOW)
        calls = _merge_twins(inner.calls)
        outer = below[node.parent_id]
        outer.has_usage |= inner.has_usage or has_tokens
        outer.has_model_usage |= inner.has_model_usage or (has_tokens and event.kind != _EMBEDDING)
        outer.has_cost |= inner.has_cost or event.cost is not None
        if is_call and len(calls) <= 1:
            calls = calls or [[]]
            calls[0].append(node)
        else:
            verdicts[event.span_id] = _judge_alone(event, inner)
        if event.kind in _BOUNDARIES:
            settled += calls
        else:
            # Further up it only matters whether there is one call or several.
            outer.calls += calls[:2]
            settled += calls[2:]
    for reports in _merge_twins(settled + below[None].calls):
        verdicts |= _judge(reports)
    return verdicts


def _has_tokens(event: Event) -> bool:
    return event.input_tokens is not None or event.output_tokens is not None


def _judge_alone(event: Event, inner: _Below) -> Verdict:
    """For a span that is not itself a model call, and may be repeating what is below it."""
    if not _has_tokens(event):
        return Verdict(cost_counts=event.cost is not None and not inner.has_cost)
    # Embeddings have no output, so a span that has some is not repeating them.
    is_repeat = inner.has_model_usage or (inner.has_usage and not event.output_tokens)
    return Verdict(not is_repeat, not is_repeat)


def _merge_twins(calls: list[list[Node]]) -> list[list[Node]]:
    if len(calls) < 2:
        return calls
    calls = sorted(calls, key=lambda reports: (reports[-1].event.start_ns, reports[-1].event.span_id))
    if len({node.event.scope_hash for reports in calls for node in reports}) == 1:
        return calls  # one instrumentation reports no call twice
    merged: list[list[Node]] = []
    alike: dict[tuple[int | None, ...], list[list[Node]]] = defaultdict(list)
    for reports in calls:
        event = reports[-1].event
        candidates = alike[event.input_tokens, event.output_tokens]
        twin = next((other for other in candidates[-LOOK_BACK:] if _same_call(other, event)), None)
        if twin is None:
            merged.append(reports)
            candidates.append(reports)
        else:
            twin[:0] = reports
    return merged


def _same_call(reports: list[Node], later: Event) -> bool:
    return is_second_report(reports[-1].event, later) and all(
        node.event.scope_hash != later.scope_hash for node in reports
    )


def is_second_report(earlier: Event, later: Event) -> bool:
    """Given two model calls with the same usage."""
    return (
        later.input_tokens is not None
        and later.start_ns < earlier.start_ns + (earlier.duration_ns or 0)
        and earlier.scope_hash != later.scope_hash
        and _same_model(earlier.model or "", later.model or "")
    )


def _same_model(one: str, other: str) -> bool:
    # One instrumentation names the model that was asked for, the other the dated one that answered.
    return one in other or other in one


def _judge(reports: list[Node]) -> dict[int, Verdict]:
    if len(reports) == 1:
        event = reports[0].event
        return {event.span_id: Verdict(_has_tokens(event), event.cost is not None, is_call=True)}
    shown = max(reports, key=_prominence).event

    def deepest(nodes: Iterable[Node]) -> Event | None:
        best = max(nodes, key=_authority, default=None)
        return None if best is None else shown if _usage(best.event) == _usage(shown) else best.event

    counted = deepest(node for node in reports if _has_tokens(node.event))
    priced = deepest(node for node in reports if node.event.cost_is_reported) or counted
    if priced is not None and priced.cost is None:
        priced = deepest(node for node in reports if node.event.cost is not None)
    return {
        event.span_id: Verdict(
            event is counted, event is priced, event is shown, None if event is shown else shown.span_id
        )
        for event, *_ in reports
    }


def _prominence(node: Node) -> tuple[int, ...]:
    """In a branch, only the report that says the call was served knows what really happened."""
    stated = node.event.stated_provenance
    return stated not in (None, Provenance.LIVE), node.event.has_content, node.depth, node.event.span_id


def _authority(node: Node) -> tuple[int, ...]:
    """A report with a count missing or zero, as from a stream that was not read to its end, yields to a whole one."""
    event = node.event
    return bool(event.input_tokens) + bool(event.output_tokens), node.depth, event.cached_tokens or 0, event.span_id


def _usage(event: Event) -> tuple[int | None, ...]:
    return event.input_tokens, event.output_tokens, event.cached_tokens or 0, event.cost
