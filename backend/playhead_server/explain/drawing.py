"""Draw events evenly and repeatably, without reading every row of a large selection."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import NamedTuple

from django.db.models import Q, QuerySet

from playhead_server.conversations.models import Event
from playhead_server.db import bulk

# Up to this many are all listed, and so counted exactly. Of more, only those in some slices of time are.
MAX_LISTED = 10_000
_AIM = 2500
_SLICES = 48
_GOLDEN = 0.6180339887


class Row(NamedTuple):
    trace_id: int
    span_id: int
    kind: str
    name: str
    model: str | None
    service: str | None
    environment: str | None
    release: str | None


class Drawn(NamedTuple):
    rows: list[Row]
    """Shuffled, so that any first part of them is a fair sample."""
    total: int
    is_exact: bool


def draw(events: QuerySet[Event], times: Sequence[range], expected: int) -> Drawn:
    """`expected` is about how many of `events` lie in `times`."""
    if expected > MAX_LISTED:
        share = _AIM / expected
        rows = _listed(events, [part for whole in times for part in _slices(whole, share, _SLICES // len(times))])
        # Slices can miss traffic that comes in bursts, and rollups outlive their events.
        if len(rows) >= _AIM // 3:
            return Drawn(_shuffled(rows), expected, False)
    rows = _listed(events, times)
    is_all = len(rows) < 2 * MAX_LISTED
    return Drawn(_shuffled(rows), len(rows) if is_all else max(expected, len(rows)), is_all)


def _slices(whole: range, share: float, count: int) -> list[range]:
    stride = (whole.stop - whole.start) // count
    width = int(stride * share)
    # Each at another place in its stride, so as not to keep step with a job that runs on the minute.
    starts = (whole.start + at * stride + int((at * _GOLDEN % 1) * (stride - width)) for at in range(count))
    return [range(start, start + width) for start in starts]


def _listed(events: QuerySet[Event], times: Sequence[range]) -> list[Row]:
    within = Q(*(Q(start_ns__gte=part.start, start_ns__lt=part.stop) for part in times), _connector=Q.OR)
    return list(map(Row._make, bulk.fetch(events.filter(within).values_list(*Row._fields)[: 2 * MAX_LISTED])))


def _shuffled(rows: list[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: blake2b(b"%d %d" % (row.trace_id, row.span_id), digest_size=8).digest())
