"""Keep track of what each branch repeats. Write only under the project's lock."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Min, QuerySet

from playhead_server.api.fields import time_at
from playhead_server.conversations import ids
from playhead_server.conversations.arrivals import Arrival
from playhead_server.conversations.models import Branch, Conversation, Descent, Participation, Trace
from playhead_server.conversations.readings import Reader
from playhead_server.db import bulk
from playhead_server.db.among import among

Keys = Collection[UUID] | QuerySet[Any, Any]
_Link = tuple[UUID, UUID, datetime]
"""A branch, a source, and since when."""


def branches_from(sources: Keys, **conditions: Any) -> QuerySet[Any, Any]:
    """The ids of all that descend from these conversations or end users."""
    return Descent.objects.filter(source__in=sources, **conditions).values_list("branch_id", flat=True)


def sources_of(branch_id: UUID) -> QuerySet[Any, Any]:
    return Descent.objects.filter(branch_id=branch_id).values_list("source", flat=True)


def descend(branch_id: UUID, parent: Conversation) -> None:
    since = parent.traces.aggregate(first=Min("received_at"))["first"]
    inherited = Descent.objects.filter(branch_id=parent.id).values_list("source", "since")
    _add(parent.project_id, [(branch_id, *link) for link in (*inherited, (parent.id, since))])


def note_named_conversations(reader: Reader, added: Sequence[tuple[Trace, Arrival]]) -> None:
    """An agent that is run again names its conversation as before. For an imported branch, that is the only link."""
    keyring, project_id = reader.keyring, reader.project_id
    named = {
        (trace.conversation_id, name): min(trace.received_at, time_at(one.time_ns))
        for trace, arrival in added
        if trace.is_branch
        for one in arrival.readings
        if (name := one.identity.conversation_id)
    }
    links = [(key, ids.conversation_key(keyring, project_id, name), since) for (key, name), since in named.items()]
    _add(project_id, links)


def follow_branches(departures: Sequence[tuple[UUID, Trace]], heirs: Mapping[UUID, UUID]) -> None:
    """A branch descends from wherever its ancestors' traces go, and its parent is the heir of one that was emptied."""
    moved, links = defaultdict(list), []
    for former, trace in departures:
        if trace.is_branch and former not in heirs:
            # It only passed through, until the span that marks it came.
            continue
        moved[former].append(trace)
    for branch_id, former in Descent.objects.filter(among("source", moved)).values_list("branch_id", "source"):
        links += [(branch_id, trace.conversation_id, trace.received_at) for trace in moved[former]]
    if links:
        _add(departures[0][1].project_id, links)
        branches = bulk.load(Branch.objects.filter(parent_id__in=heirs))
        for branch in branches:
            branch.parent_id = heirs[branch.parent_id]
        bulk.upsert(branches, unique=["id"], update=["parent_id"])


def hand_down_end_users(project_id: UUID, expiring: Sequence[Trace]) -> None:
    """Branches outlive these turns and repeat what was said in them, though they may name nobody."""
    heirs = defaultdict(list)
    descents = Descent.objects.filter(source__in={trace.conversation_id for trace in expiring})
    for source, branch_id in descents.values_list("source", "branch_id"):
        heirs[source].append(branch_id)
    turns = {trace.id: trace for trace in expiring if trace.conversation_id in heirs}
    named = Participation.objects.filter(trace_id__in=turns).values_list("trace_id", "end_user_id")
    _add(
        project_id,
        (
            (branch_id, end_user_id, turns[number].received_at)
            for number, end_user_id in named
            for branch_id in heirs[turns[number].conversation_id]
        ),
    )


def _add(project_id: UUID, links: Iterable[_Link]) -> None:
    earliest = {(branch_id, source): since for branch_id, source, since in sorted(links, reverse=True)}
    rows = [
        bulk.make(Descent, project_id=project_id, branch_id=branch_id, source=source, since=since)
        for (branch_id, source), since in earliest.items()
    ]
    bulk.upsert(rows, unique=["source", "branch_id"], update=[])
