"""Pure: the shape of one trace, whatever parts of it are missing or tangled."""

import heapq
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from playhead_server.conversations.models import Event


class Node(NamedTuple):
    event: Event
    parent: Event | None
    """None for a root, an orphan, and the event at which a loop of parents is cut."""
    depth: int


def replay_order(events: Iterable[Event]) -> list[Node]:
    """By time, except that a parent comes before its children even when their clocks disagree."""
    by_id = {event.span_id: event for event in events}
    parents = _parents(by_id)
    children: dict[int | None, list[Event]] = defaultdict(list)
    for span_id, parent in parents.items():
        children[parent and parent.span_id].append(by_id[span_id])

    # Where a coarse clock ties, what was begun is finished first.
    ready = [(event.start_ns, 0, event.duration_ns or 0, event.span_id) for event in children[None]]
    heapq.heapify(ready)
    order = []
    while ready:
        _, height, _, span_id = heapq.heappop(ready)
        order.append(Node(by_id[span_id], parents[span_id], -height))
        for child in children.get(span_id, ()):
            heapq.heappush(ready, (child.start_ns, height - 1, child.duration_ns or 0, child.span_id))
    return order


def _parents(by_id: dict[int, Event]) -> dict[int, Event | None]:
    parents = {span_id: by_id.get(event.parent_span_id or 0) for span_id, event in by_id.items()}
    walked_from: dict[int, int] = {}
    for start in by_id:
        path = []
        event: Event | None = by_id[start]
        while event is not None and event.span_id not in walked_from:
            walked_from[event.span_id] = start
            path.append(event)
            event = parents[event.span_id]
        if event is not None and walked_from[event.span_id] == start:
            loop = path[[member.span_id for member in path].index(event.span_id) :]
            parents[min(loop, key=lambda member: (member.start_ns, member.span_id)).span_id] = None
    return parents
