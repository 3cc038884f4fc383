"""Keep what was erased from coming back. Call these under the project's lock."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from uuid import UUID

from django.db.models import Exists, OuterRef
from msgspec.structs import replace

from playhead_server.api.fields import nanoseconds
from playhead_server.conversations.arrivals import Arrival
from playhead_server.conversations.keeps.models import Keep, KeepKind
from playhead_server.conversations.models import Branch, Trace
from playhead_server.conversations.readings import Reader
from playhead_server.db import bulk
from playhead_server.db.among import among
from playhead_server.removal.burial import bury, bury_branches_of
from playhead_server.removal.models import Buried, Progress, Stage, Tombstone
from playhead_server.removal.sightings import Sighting, sighting_of
from playhead_server.removal.turns import erase_turns
from playhead_server.tenancy.models import Project


class _Stone(NamedTuple):
    kind: str
    erasure_id: UUID
    erased_ns: int


@dataclass
class Screened:
    erased: set[UUID] = field(default_factory=set)
    """The keys of traces of which nothing may be stored."""
    counts: Counter[str] = field(default_factory=Counter)


def admit(reader: Reader, project: Project, arrivals: list[Arrival]) -> list[Arrival]:
    """The very same list, unless something of it was erased or is for a closed branch. It usually costs two queries."""
    scored = {score.trace_key for arrival in arrivals for score in arrival.scores if score.trace_key}
    sightings = [sighting_of(reader, arrival) for arrival in arrivals]
    erased = screen(project, sightings, scored).erased
    refused = erased | _bound_for_closed_branches(project, sightings)
    if not refused:
        return arrivals
    return [
        replace(arrival, scores=[score for score in arrival.scores if score.trace_key not in erased])
        for arrival in arrivals
        if arrival.trace_key not in refused
    ]


def screen(project: Project, sightings: Sequence[Sighting], other_traces: Collection[UUID] = ()) -> Screened:
    """A turn that began before an erasure, and now turns out to belong to it, goes with all that is stored of it."""
    stones = _stones({*other_traces, *(key for sighting in sightings for key in _keys(sighting))})
    if not stones:
        return Screened()
    erased = {key for key, found in stones.items() if any(stone.kind == Buried.TRACE for stone in found)}
    suspects = [one for one in sightings if one.trace_key not in erased and not stones.keys().isdisjoint(_keys(one))]
    if not suspects:
        return Screened(erased)
    stored = {t.key: t for t in bulk.load(Trace.objects.filter(key__in=[one.trace_key for one in suspects]))}
    homes = {one.trace_key: _homes(one, stored.get(one.trace_key)) for one in suspects}
    holds = Keep.objects.filter(kind=KeepKind.HOLD, conversation_id__in=set().union(*homes.values()))
    held = set(holds.values_list("conversation_id", flat=True))

    late: dict[UUID, set[UUID]] = defaultdict(set)
    spared: dict[UUID, set[UUID]] = defaultdict(set)
    for one in suspects:
        for stone in _covering(one, stored.get(one.trace_key), stones):
            if kept := homes[one.trace_key] & held:
                spared[stone.erasure_id] |= kept
            else:
                late[stone.erasure_id].add(one.trace_key)
    for erasure_id, keys in spared.items():
        bury(erasure_id, project.id, Buried.CONVERSATION, keys, Progress.DUE)
    of_branches = {one.trace_key for one in suspects if one.branches}
    for erasure_id, keys in late.items():
        # Part of a branch's trace may be passing through its parent, whose other branches do not repeat it.
        repeated = [stored[key] for key in keys & stored.keys() if stored[key].is_branch or key not in of_branches]
        bury_branches_of(erasure_id, project.id, repeated)
        # Still due, for what may be filed under their keys with no trace row: the erasure's job sees to that.
        bury(erasure_id, project.id, Buried.TRACE, keys, Progress.DUE)
        erased |= keys
    doomed = [trace for key, trace in stored.items() if key in erased]
    return Screened(erased, erase_turns(project, doomed) if doomed else Counter())


def _bound_for_closed_branches(project: Project, sightings: Sequence[Sighting]) -> set[UUID]:
    """The keys of traces that name one, or are in one."""
    closed = Branch.objects.filter(project=project, is_closed=True)
    if not closed.exists():
        return set()
    named = set(closed.filter(id__in={key for one in sightings for key in one.branches}).values_list("id", flat=True))
    stored = Trace.objects.filter(key__in=[one.trace_key for one in sightings], is_branch=True)
    within = stored.filter(Exists(closed.filter(id=OuterRef("conversation_id")))).values_list("key", flat=True)
    return {*within, *(one.trace_key for one in sightings if one.branches & named)}


def _keys(sighting: Sighting) -> list[UUID]:
    return [sighting.trace_key, *sighting.conversations, *sighting.end_users, *sighting.branches]


def _stones(keys: Collection[UUID]) -> dict[UUID, list[_Stone]]:
    # While an erasure waits, the inbox is indexed as usual, so that it finds every conversation that those spans name.
    rows = Tombstone.objects.filter(among("key", keys)).exclude(erasure__stage=Stage.WAITING)
    stones = defaultdict(list)
    for key, kind, erasure_id, at in rows.values_list("key", "kind", "erasure_id", "erasure__requested_at"):
        stones[key].append(_Stone(kind, erasure_id, nanoseconds(at)))
    return dict(stones)


def _covering(sighting: Sighting, stored: Trace | None, stones: dict[UUID, list[_Stone]]) -> list[_Stone]:
    began_ns = _began_ns(sighting, stored)
    return [
        stone
        for key in _keys(sighting)
        for stone in stones.get(key, ())
        if began_ns <= stone.erased_ns or key in sighting.branches
    ]


def _homes(sighting: Sighting, stored: Trace | None) -> set[UUID]:
    if stored and stored.is_branch:
        return sighting.branches | {stored.conversation_id}
    if sighting.branches:
        return sighting.branches
    return sighting.conversations | ({stored.conversation_id} if stored else set())


def _began_ns(sighting: Sighting, stored: Trace | None) -> int:
    if stored is None:
        return sighting.began_ns
    return min(sighting.began_ns, nanoseconds(stored.received_at), *([stored.start_ns] if stored.event_count else []))
