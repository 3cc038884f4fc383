"""A call that two instrumentations report in two traces of one conversation counts once too.

LangChain's instrumentors do not make their spans current, so a provider's span begins a trace of its own. That lone
span is kept as a turn, and its usage stops counting.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from uuid import UUID

from django.db.models import Q

from playhead_server.conversations.branches.provenance import SERVED
from playhead_server.conversations.counting import LOOK_BACK, is_second_report
from playhead_server.conversations.models import Event, Provenance, Trace
from playhead_server.conversations.totals import REVISED_COLUMNS, add_up, settle_trace
from playhead_server.db import bulk
from playhead_server.db.among import among
from playhead_server.dialects.types import Kind

_LONE = Q(trace__event_count=1, parent_span_id=None, kind=Kind.LLM_CALL, input_tokens__isnull=False)


def settle_lone_calls(conversation_ids: Collection[UUID], tally: Callable[[Sequence[Event]], None]) -> None:
    """Call it under the project's lock, once these conversations' traces are written and before they are added up."""
    events = Event.objects.filter(among("trace__conversation_id", conversation_ids))
    lone = dict(events.filter(_LONE).values_list("trace_id", "trace__conversation_id"))
    if not lone:
        return
    calls = Event.objects.filter(_LONE | Q(is_call=True), trace__conversation_id__in=set(lone.values()))
    by_conversation = defaultdict(list)
    for call in calls.select_related("trace"):
        by_conversation[call.trace.conversation_id].append(call)

    changed, served = [], []
    for group in by_conversation.values():
        repeats = _repeats(group, lone.keys())
        served += [pair for both in repeats.values() for pair in (both, both[::-1]) if _is_unaware(*pair)]
        for call in group:
            if call.trace_id in lone and call.is_call == (call.trace_id in repeats):
                _recount(call, is_repeat=call.is_call)
                changed.append(call)
    tally(changed)
    bulk.upsert(changed, unique=["trace_id", "span_id"], update=REVISED_COLUMNS)
    bulk.upsert([call.trace for call in changed], unique=["key"])
    _hand_on_provenance(served)


def _repeats(calls: Sequence[Event], lone: Collection[int]) -> dict[int, tuple[Event, Event]]:
    """The lone traces whose call another trace reports, each with its own report and the other."""
    unpaired: dict[tuple[int | None, ...], list[Event]] = defaultdict(list)
    repeats = {}
    for call in sorted(calls, key=lambda call: (call.start_ns, bytes(call.trace.otlp_id), call.span_id)):
        alike = unpaired[call.input_tokens, call.output_tokens]
        for earlier in alike[-LOOK_BACK:]:
            # Of two lone spans, the one with the messages stands for the call.
            spare = [one for one in (call, earlier) if one.trace_id in lone]
            if spare and is_second_report(earlier, call):
                repeat = min(spare, key=lambda one: (one.provenance in SERVED, one.has_content))
                repeats[repeat.trace_id] = repeat, earlier if repeat is call else call
                alike.remove(earlier)
                break
        else:
            alike.append(call)
    return repeats


def _recount(call: Event, *, is_repeat: bool) -> None:
    trace: Trace = call.trace
    if is_repeat:
        call.usage_counts = call.cost_counts = call.is_call = call.lacks_content = False
        add_up(trace, [call])
    else:
        settle_trace(trace, [call])


def _is_unaware(report: Event, other: Event) -> bool:
    return report.provenance == Provenance.LIVE and other.provenance in SERVED


def _hand_on_provenance(pairs: Sequence[tuple[Event, Event]]) -> None:
    """To each report in a branch that took a served call for a real one, from the report that knows better."""
    if not pairs:
        return
    stated = {(report.trace_id, report.span_id): other.provenance for report, other in pairs}
    traces = {report.trace_id: report.trace for report, _ in pairs}
    events = defaultdict(list)
    for event in bulk.load(Event.objects.filter(trace_id__in=traces)):
        event.stated_provenance = stated.get((event.trace_id, event.span_id), event.stated_provenance)
        events[event.trace_id].append(event)
    for trace_id, own in events.items():
        is_repeat = len(own) == 1 and not own[0].is_call
        settle_trace(traces[trace_id], own)
        if is_repeat:
            own[0].trace = traces[trace_id]
            _recount(own[0], is_repeat=True)
    revised = [event for own in events.values() for event in own]
    bulk.upsert(revised, unique=["trace_id", "span_id"], update=REVISED_COLUMNS)
    bulk.upsert(list(traces.values()), unique=["key"])
