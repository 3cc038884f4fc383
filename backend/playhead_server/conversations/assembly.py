"""Add arrivals to the index. The outcome depends on neither their order, their grouping, nor repeats."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from operator import attrgetter
from typing import NamedTuple
from uuid import UUID

from playhead_server.conversations.annotations.following import follow_annotations
from playhead_server.conversations.annotations.models import Annotation
from playhead_server.conversations.arrivals import Arrival, prepare_arrival
from playhead_server.conversations.branches.descent import follow_branches, note_named_conversations
from playhead_server.conversations.capacity import count_logs, divide_at_capacity
from playhead_server.conversations.keeps.following import follow_keeps
from playhead_server.conversations.lone_calls import settle_lone_calls
from playhead_server.conversations.memory_index import index_memory_writes
from playhead_server.conversations.models import Event, FormerConversation, LogEntry, Trace
from playhead_server.conversations.participation import record_end_users
from playhead_server.conversations.readings import Reader
from playhead_server.conversations.texts import Text
from playhead_server.conversations.totals import REVISED_COLUMNS, refresh_conversations, settle_trace
from playhead_server.db import bulk
from playhead_server.db.among import among
from playhead_server.otlp.spans import Record


@dataclass
class _Stored:
    """What the index already has of one trace."""

    events: list[Event] = field(default_factory=list)
    log_entries: list[LogEntry] = field(default_factory=list)


_NOTHING_STORED = _Stored()


class Excess(NamedTuple):
    """Records for which their trace has no room."""

    trace: Trace
    records: list[Record]
    received_at: datetime


@dataclass
class Additions:
    """What adding some arrivals would change, given the traces as they were when this was worked out."""

    trace_keys: list[UUID]
    versions: dict[UUID, tuple[object, ...]]
    added: list[tuple[Trace, Arrival]] = field(default_factory=list)
    revised: list[Event] = field(default_factory=list)
    touched: dict[UUID, bytes | None] = field(default_factory=dict)
    moved: list[UUID] = field(default_factory=list)
    """The traces that joined a conversation, new ones too: their scores may have come before them."""
    departures: list[tuple[UUID, Trace]] = field(default_factory=list)
    """Each stored trace that moved, after the conversation that it left."""
    excess: list[Excess] = field(default_factory=list)
    """Whoever applies the plan must keep these."""

    def still_hold(self) -> bool:
        return _versions(_load_traces(self.trace_keys)) == self.versions


def plan_additions(reader: Reader, arrivals: Sequence[Arrival]) -> Additions:
    """Only reads. With `apply_additions`, it makes the same few queries however many arrivals there are."""
    keys = [arrival.trace_key for arrival in arrivals]
    known = _load_traces(keys)
    plan = Additions(keys, _versions(known))
    fitting = _within_capacity(reader, plan, arrivals, known)
    stored = _load_stored([trace.id for trace, _ in fitting if trace.key in known])
    touched = plan.touched
    for trace, sent in fitting:
        earlier = stored.get(trace.id, _NOTHING_STORED)
        if (arrival := sent if earlier is _NOTHING_STORED else _without_repeats(reader, sent, earlier)) is None:
            continue
        former_id = trace.conversation_id
        external_id = _adopt_conversation(reader, trace, arrival)
        key = trace.conversation_id
        if touched.setdefault(key, None) is None and external_id is not None:
            touched[key] = Text.CONVERSATION_ID.encrypt(reader.keyring, key, external_id)
        if former_id != key:
            plan.moved.append(trace.key)
            if trace.key in known:
                touched.setdefault(former_id, None)
                plan.departures.append((former_id, trace))
        _note_arrival(trace, arrival)
        plan.added.append((trace, arrival))
    for trace, arrival in plan.added:
        earlier = stored.get(trace.id, _NOTHING_STORED)
        plan.revised += settle_trace(trace, earlier.events + arrival.events, earlier.log_entries + arrival.log_entries)
    return plan


def apply_additions(reader: Reader, plan: Additions, tally: Callable[[Sequence[Event]], None]) -> None:
    """Call it under the project's lock, with a plan that was made under it or that still holds.

    `tally` is given every new or changed event before its row is written.
    """
    tally([*plan.revised, *(event for _, arrival in plan.added for event in arrival.events)])
    bulk.upsert([one.trace for one in plan.excess if not one.trace._state.adding], unique=["key"])
    _write_rows(plan.added, plan.revised)
    record_end_users(reader, plan.added)
    index_memory_writes(reader, [reading for _, arrival in plan.added for reading in arrival.readings])
    settle_lone_calls(plan.touched, tally)
    left_by = dict(plan.departures)
    emptied = {key: left_by[key] for key in refresh_conversations(reader.project_id, plan.touched)}
    # A trace's own key resolves without a row of its own.
    former = [FormerConversation(id=key, trace_id=trace.id) for key, trace in emptied.items() if key != trace.key]
    bulk.upsert(former, unique=["id"])
    heirs = {key: trace.conversation_id for key, trace in emptied.items()}
    follow_annotations(_scores(plan.added), plan.moved, heirs)
    follow_keeps(heirs)
    follow_branches(plan.departures, heirs)
    note_named_conversations(reader, plan.added)


def _within_capacity(
    reader: Reader, plan: Additions, arrivals: Sequence[Arrival], known: dict[UUID, Trace]
) -> list[tuple[Trace, Arrival]]:
    """The rest goes into the plan's excess. A full trace is left out, so that its rows are not read again."""
    logs = count_logs([known[sent.trace_key].id for sent in arrivals if sent.trace_key in known and sent.log_entries])
    fitting = []
    for sent in arrivals:
        trace = known.get(sent.trace_key) or _new_trace(reader.project_id, sent)
        if (divided := divide_at_capacity(trace, logs.get(trace.id, 0), sent.readings)) is None:
            fitting.append((trace, sent))
            continue
        (records, excess), received_at = divided, sent.received_at
        if records:
            fitting.append((trace, prepare_arrival(reader, records, received_at)))
        if excess:
            plan.excess.append(Excess(trace, excess, received_at))
            trace.gap_count += not trace.is_overfull
            trace.is_overfull = True
            if trace.key in known:
                plan.touched.setdefault(trace.conversation_id, None)
    return fitting


def _scores(added: list[tuple[Trace, Arrival]]) -> list[Annotation]:
    """Without those that a branch gives to a turn outside it: an agent that is run again may score its parent."""
    about = {key for trace, sent in added if trace.is_branch for score in sent.scores if (key := score.trace_key)}
    homes: dict[UUID | None, UUID] = {}
    if about:
        homes.update(Trace.objects.filter(key__in=about).values_list("key", "conversation_id"))
    return [
        score
        for trace, arrival in added
        for score in arrival.scores
        if not trace.is_branch or homes.get(score.trace_key) in (None, trace.conversation_id)
    ]


def _load_traces(keys: list[UUID]) -> dict[UUID, Trace]:
    return {trace.key: trace for trace in bulk.load(Trace.objects.filter(among("key", keys)))}


def _versions(traces: dict[UUID, Trace]) -> dict[UUID, tuple[object, ...]]:
    """Indexing, sealing, re-encrypting or removing anything of a trace changes one of these."""
    columns = ("id", "event_count", "hot_weight", "hot_since", "last_received_at", "llm_calls", "payload_loss")
    version = attrgetter(*columns, "encrypted_title", "is_overfull")
    return {key: version(trace) for key, trace in traces.items()}


def _new_trace(project_id: UUID, arrival: Arrival) -> Trace:
    return bulk.make(
        Trace,
        key=arrival.trace_key,
        project_id=project_id,
        conversation_id=arrival.trace_key,
        otlp_id=arrival.readings[0].raw.trace_id,
        received_at=arrival.received_at,
        last_received_at=arrival.received_at,
    )


def _load_stored(trace_ids: list[int]) -> dict[int, _Stored]:
    stored: dict[int, _Stored] = defaultdict(_Stored)
    for event in bulk.load(Event.objects.filter(among("trace_id", trace_ids))):
        stored[event.trace_id].events.append(event)
    for entry in bulk.load(LogEntry.objects.filter(among("trace_id", trace_ids))):
        stored[entry.trace_id].log_entries.append(entry)
    return stored


def _without_repeats(reader: Reader, arrival: Arrival, earlier: _Stored) -> Arrival | None:
    span_ids, digests = {event.span_id for event in earlier.events}, {entry.digest for entry in earlier.log_entries}
    fresh = [
        one.raw
        for one in arrival.readings
        if not (one.row.digest in digests if isinstance(one.row, LogEntry) else one.row.span_id in span_ids)
    ]
    if len(fresh) == len(arrival.readings):
        return arrival
    return prepare_arrival(reader, fresh, arrival.received_at) if fresh else None


def _adopt_conversation(reader: Reader, trace: Trace, arrival: Arrival) -> str | None:
    """A trace belongs to the conversation that its root names, else its earliest span, or else log, that names any.

    A record that names a branch outranks all that do not. If one of these records now decides, returns the id that it
    names.
    """
    claims = [(one.rank(_naming_priority(one.row)), one.branch) for one in arrival.readings if one.branch]
    if claims and not trace.is_branch:
        trace.is_branch, trace.naming_rank = True, None
    if not trace.is_branch:
        claims = [
            (one.rank(_naming_priority(one.row)), one.identity.conversation_id)
            for one in arrival.readings
            if one.identity.conversation_id is not None
        ]
    if not claims:
        return None
    rank, external_id = min(claims)
    if not _outranks(rank, trace.naming_rank):
        return None
    trace.naming_rank = rank
    trace.conversation_id = (reader.branch_key if trace.is_branch else reader.conversation_key)(external_id)
    return external_id


def _naming_priority(row: Event | LogEntry) -> int:
    return 2 if isinstance(row, LogEntry) else 0 if row.parent_span_id is None else 1


def _note_arrival(trace: Trace, arrival: Arrival) -> None:
    if arrival.title_rank is not None and _outranks(arrival.title_rank, trace.title_rank):
        trace.title_rank, trace.encrypted_title = arrival.title_rank, arrival.encrypted_title
    received_at = arrival.received_at
    trace.received_at = min(trace.received_at, received_at)
    trace.last_received_at = max(trace.last_received_at, received_at)
    trace.hot_since = min(trace.hot_since or received_at, received_at)
    trace.hot_weight += sum([chunk.weight for chunk in arrival.chunks])


def _outranks(rank: bytes, holder: bytes | memoryview | None) -> bool:
    return holder is None or rank < bytes(holder)


def _write_rows(added: list[tuple[Trace, Arrival]], revised: list[Event]) -> None:
    new = [trace for trace, _ in added if trace._state.adding]
    bulk.insert(new)
    bulk.upsert([trace for trace, _ in added if not trace._state.adding], unique=["key"])
    inserted = Trace.objects.filter(among("key", [trace.key for trace in new]))
    numbers = dict(bulk.fetch(inserted.values_list("otlp_id", "id")))
    for trace in new:
        trace.id = numbers[trace.otlp_id]
    for trace, arrival in added:
        bulk.assign([*arrival.events, *arrival.log_entries], trace_id=trace.id)
    bulk.insert([event for _, arrival in added for event in arrival.events])
    bulk.insert([entry for _, arrival in added for entry in arrival.log_entries])
    bulk.upsert(revised, unique=["trace_id", "span_id"], update=REVISED_COLUMNS)
    bulk.insert([chunk for _, arrival in added for chunk in arrival.chunks])
