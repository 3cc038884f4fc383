"""Pure: the shape of one trace, whatever parts of it are missing or tangled."""

import heapq
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from playhead_server.conversations.models import Event


class Node(NamedTuple):
    event: Event
    parent_id: int | None
    """None for a root, an orphan, and the event at which a loop of parents is cut."""
    depth: int


def replay_order(events: Iterable[Event]) -> list[Node]:
    """By time, except that a parent comes before its children even when their clocks disagree."""
    by_id = {event.span_id: event for event in events}
    parents = _parents(by_id)
    children: dict[int | None, list[Event]] = defaultdict(list)
    for span_id, parent_id in parents.items():
        children[parent_id].append(by_id[span_id])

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


def _parents(by_id: dict[int, Event]) -> dict[int, int | None]:
    parents = {key: event.parent_span_id if event.parent_span_id in by_id else None for key, event in by_id.items()}
    walked_from: dict[int, int] = {}
    # Only a parent can be part of a loop.
    for start in by_id.keys() & parents.values():
        path = []
        span_id: int | None = start
        while span_id is not None and span_id not in walked_from:
            walked_from[span_id] = start
            path.append(span_id)
            span_id = parents[span_id]
        if span_id is not None and walked_from[span_id] == start:
            loop = path[path.index(span_id) :]
            parents[min(loop, key=lambda member: (by_id[member].start_ns, member))] = None
    return parents
